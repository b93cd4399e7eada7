// Bytes with their states, and the few loops that move them. Registers, pairs, masks and results all take this form.
#pragma once

#include <cstring>

#include "asc_sim/calls/registers.h"
#include "memory/buffer.h"

namespace asc_sim::registers {

// A state is 0 for a defined byte. Its other bits can hold the number of one of the function's `Suspect`s.
constexpr uint8_t undefined = 1;

struct Span {
    uint8_t *bytes, *states;

    Span operator+(size_t offset) const { return {bytes + offset, states + offset}; }
};

inline Span span_of(const Contents& contents) {
    return {const_cast<uint8_t*>(contents.bytes), const_cast<uint8_t*>(contents.states)};
}

// It has room for a pair's elements, each in one piece.
struct Row {
    static constexpr size_t capacity = 2 * register_size;

    alignas(32) uint8_t bytes[capacity], states[capacity];

    operator Span() const { return {const_cast<uint8_t*>(bytes), const_cast<uint8_t*>(states)}; }
    Span operator+(size_t offset) const { return Span(*this) + offset; }
};

template <typename Word>
Word word_at(const uint8_t* bytes, size_t index) {
    Word word;
    std::memcpy(&word, bytes + index * sizeof word, sizeof word);
    return word;
}

template <typename Word>
void set_word(uint8_t* bytes, size_t index, Word word) {
    std::memcpy(bytes + index * sizeof word, &word, sizeof word);
}

// Left to itself, the compiler makes a slow `rep movs` or a call of a copy whose size it does not know.
inline void copy_register(Span to, Span from) {
    for (size_t offset = 0; offset < register_size; offset += 32) {
        std::memcpy(to.bytes + offset, from.bytes + offset, 32);
        std::memcpy(to.states + offset, from.states + offset, 32);
    }
}

inline void fill(Span span, size_t size, uint8_t byte, uint8_t state) {
    std::memset(span.bytes, byte, size);
    std::memset(span.states, state, size);
}

// The bits that any of a whole number of registers' bytes has.
inline uint8_t bits_in(const uint8_t* bytes, size_t size) {
    uint64_t bits = 0;
    for (size_t i = 0; i < size / 8; ++i) {
        bits |= word_at<uint64_t>(bytes, i);
    }
    bits |= bits >> 32;
    bits |= bits >> 16;
    return bits | bits >> 8;
}

// An element is defined if all its bytes are.
inline uint8_t state_of(Span element, size_t size) {
    uint8_t state = 0;
    for (size_t i = 0; i < size; ++i) {
        state |= element.states[i];
    }
    return state & undefined;
}

// Copies `count` elements of `size` bytes. Each step is in bytes, from one element's start to the next's.
void copy_lanes(Span to, size_t to_step, Span from, size_t from_step, size_t size, size_t count);

// Each element's bytes become 0xFF if its first byte is odd, and else 0.
void spread_first_bits(uint8_t* to, const uint8_t* from, size_t element, size_t size);

// Each element's bytes become undefined if any is, and lose their suspects.
void spread_undefined(uint8_t* states, size_t element, size_t size);

// A word with a 1 in the first byte of each element.
constexpr uint64_t first_bytes(size_t element) {
    return element == 1 ? 0x0101010101010101 : element == 2 ? 0x0001000100010001 : element == 4 ? 0x100000001 : 1;
}

}  // namespace asc_sim::registers
