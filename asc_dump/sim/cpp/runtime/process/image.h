// The user's executable, as it lies in memory.
#pragma once

#include <cstddef>
#include <cstdint>

namespace asc_sim {

// An offset into the executable, or 0 for code outside it.
using Address = uint32_t;

// A global or static variable.
struct Variable {
    uintptr_t start;
    size_t size;
    const char* name;  // mangled
};

class Image {
public:
    Image();

    bool holds(uintptr_t address) const { return address - start_ < size_; }
    uintptr_t writable_start() const { return writable_start_; }
    uintptr_t end() const { return start_ + size_; }

    // A return address lies just after its call, and may belong to the next line.
    Address of_call(const void* return_address) const {
        uintptr_t offset = reinterpret_cast<uintptr_t>(return_address) - 1 - start_;
        return offset < size_ ? offset : 0;
    }

    // Where no variable lies, as in a string literal, this is a nameless one of one byte.
    Variable variable_at(uintptr_t address);

private:
    uintptr_t start_ = 0, writable_start_ = 0, size_ = 0;
    const char* file_ = nullptr;  // mapped when its symbols are first needed, since the loader leaves them out
};

}  // namespace asc_sim
