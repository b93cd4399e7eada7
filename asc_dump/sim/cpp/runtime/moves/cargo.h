// Bytes on their way to a place in UB, together with which of them are defined.
//
// A call that rearranges elements loads its sources, picks the elements in their new order, and stores them. So what is
// undefined travels with each element, and a target may overlap a source.
#pragma once

#include <vector>

#include "asc_sim/calls/arithmetic.h"
#include "vector/transfer.h"

namespace asc_sim::vector {

// A call that only moves elements takes its types by their size.
constexpr Types types_of_width(uint32_t bits) {
    Types types = 0;
    for (int code = 0; code < int(Type::other); ++code) {
        types |= bits_of(Type(code)) == bits ? only(Type(code)) : 0;
    }
    return types;
}

namespace types {
constexpr Types of_8_bits = types_of_width(8), of_16_bits = types_of_width(16), of_32_bits = types_of_width(32);
constexpr Types of_whole_bytes = of_8_bits | of_16_bits | of_32_bits | types_of_width(64);
constexpr Types movable_on_910b = of_16_bits | i32 | u32 | f32;
}  // namespace types

class Cargo {
public:
    using Indices = std::vector<uint32_t>;

    Cargo() = default;
    Cargo(Call& call, const View& source, int64_t offset, size_t size) { load(call, source, offset, size); }

    // Each of these adds bytes at the end.
    void load(Call& call, const View& source, int64_t offset, size_t size);
    void load(const Transfer& transfer, int64_t global_offset, size_t size);
    void load_unchecked(const View& source, int64_t offset, size_t size);
    void append(const void* bytes, size_t size);
    void append_undefined(size_t size);

    // The elements of `element_size` bytes that have these indices.
    Cargo picked(const Indices& indices, size_t element_size) const;

    // Stores the next `size` bytes.
    void unload(Call& call, const View& target, int64_t offset, size_t size);
    void skip(size_t size) { unloaded_ += size; }

    const char* data() const { return bytes_.data(); }
    size_t size() const { return bytes_.size(); }
    bool is_defined(size_t offset, size_t size) const;
    void undefine(size_t offset, size_t size);

private:
    void append_from(const Buffer& buffer, size_t start, size_t size);

    std::vector<char> bytes_;
    std::vector<char> is_undefined_;  // for each byte, or empty while all are defined
    size_t unloaded_ = 0;
};

// The order in which to pick the elements of a matrix, to transpose it.
Cargo::Indices transposing(size_t rows, size_t columns);

}  // namespace asc_sim::vector
