#include "registers/rows.h"

namespace asc_sim::registers {
namespace {

// These steps are never worth the code that vectorising them takes.
template <size_t size>
__attribute__((noinline)) void copy_each(Span to, size_t to_step, Span from, size_t from_step, size_t count) {
    for (; count; --count, to = to + to_step, from = from + from_step) {
        std::memcpy(to.bytes, from.bytes, size);
        std::memcpy(to.states, from.states, size);
    }
}

// From a word whose elements are each 0 or 1.
uint64_t all_ones_where_set(uint64_t word, size_t element) { return (word << 4 * element << 4 * element) - word; }

}  // namespace

void copy_lanes(Span to, size_t to_step, Span from, size_t from_step, size_t size, size_t count) {
    if (to_step == size && from_step == size) {
        std::memcpy(to.bytes, from.bytes, size * count);
        std::memcpy(to.states, from.states, size * count);
        return;
    }
    switch (size) {
        case 1: return copy_each<1>(to, to_step, from, from_step, count);
        case 2: return copy_each<2>(to, to_step, from, from_step, count);
        case 4: return copy_each<4>(to, to_step, from, from_step, count);
        case 8: return copy_each<8>(to, to_step, from, from_step, count);
        default: return copy_each<vector::block_size>(to, to_step, from, from_step, count);
    }
}

void spread_first_bits(uint8_t* to, const uint8_t* from, size_t element, size_t size) {
    for (size_t i = 0; i < size / 8; ++i) {
        set_word(to, i, all_ones_where_set(word_at<uint64_t>(from, i) & first_bytes(element), element));
    }
}

void spread_undefined(uint8_t* states, size_t element, size_t size) {
    for (size_t i = 0; i < size / 8; ++i) {
        uint64_t word = word_at<uint64_t>(states, i);
        word |= element > 1 ? word >> 8 : 0;
        word |= element > 2 ? word >> 16 : 0;
        word |= element > 4 ? word >> 32 : 0;
        set_word(states, i, all_ones_where_set(word & first_bytes(element), element) & first_bytes(1));
    }
}

void undefine(Contents& contents) { fill(span_of(contents), register_size, poison, undefined); }

void declare(Register& variable) {
    undefine(variable);
    variable.load.function = 0;
    variable.declared_at = __builtin_return_address(0);
}

}  // namespace asc_sim::registers
