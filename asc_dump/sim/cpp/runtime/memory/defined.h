// Which bytes of a buffer are defined: written, with a value that does not come from unwritten memory.
#pragma once

#include <cstddef>
#include <cstdint>

namespace asc_sim {

// What undefined memory holds. It is what g++ gives an unset variable: NaN as a half, and -1.7e38 as a float.
constexpr uint8_t poison = 0xFE;

class DefinedBytes {
public:
    DefinedBytes() = default;
    DefinedBytes(const DefinedBytes&) = delete;
    ~DefinedBytes() { release(); }

    // All start undefined.
    void reserve(size_t capacity);
    void release();

    // A bit for each of up to 56 bytes, the first lowest.
    uint64_t get(size_t offset, size_t size) const {
        return (are_all_defined_ ? ~uint64_t(0) : load(offset / 8) >> offset % 8) & low_bits(size);
    }

    bool all(size_t offset, size_t size) const {
        return size <= widest ? get(offset, size) == low_bits(size) : find(false, offset, size) == offset + size;
    }

    // The offset of the first byte that is, or is not, defined. Without one, it is that of the range's end.
    size_t find(bool is_defined, size_t offset, size_t size) const;

    void define(size_t offset, size_t size) {
        if (!are_all_defined_) {
            size <= 8 ? define_few(offset, size) : fill(offset, size, true);
        }
    }

    void define_all() { are_all_defined_ = true; }
    void undefine(size_t offset, size_t size) { fill(offset, size, false); }

    // The counterpart of `get`.
    void put(size_t offset, size_t size, uint64_t bits);

    // The ranges may overlap.
    void copy(size_t offset, const DefinedBytes& source, size_t source_offset, size_t size);

    static constexpr size_t widest = 56;
    static constexpr uint64_t low_bits(size_t count) { return (uint64_t(1) << count) - 1; }

private:
    uint64_t load(size_t byte) const {
        uint64_t word;
        __builtin_memcpy(&word, bits_ + byte, sizeof word);
        return word;
    }

    // Wider stores would overlap those for the next element, and make the processor wait.
    void define_few(size_t offset, size_t size) {
        uint32_t bits = low_bits(size) << offset % 8;
        bits_[offset / 8] |= bits;
        if (bits >> 8) {
            bits_[offset / 8 + 1] |= bits >> 8;
        }
    }

    void fill(size_t offset, size_t size, bool is_defined);
    void spell_out();

    uint8_t* bits_ = nullptr;
    size_t mapped_ = 0;
    bool are_all_defined_ = false;  // the bits then mean nothing, so an input never touches their memory
};

}  // namespace asc_sim
