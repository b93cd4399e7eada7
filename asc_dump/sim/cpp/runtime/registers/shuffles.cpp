// The calls that fill registers, and that move lanes between registers or between masks.
#include "asc_sim/calls/register_shuffles.h"
#include "registers/operands.h"
#include "vector/numbers.h"

namespace asc_sim::registers {
namespace {

// Two sources of `size` bytes give two results of that size.
struct Weaving {
    Row first, second;

    void interleave(Span a, Span b, size_t element, size_t size) {
        for (size_t half = 0; half < 2; ++half) {
            Span result = half ? second : first;
            copy_lanes(result, 2 * element, a + half * size / 2, element, element, size / 2 / element);
            copy_lanes(result + element, 2 * element, b + half * size / 2, element, element, size / 2 / element);
        }
    }

    void deinterleave(Span a, Span b, size_t element, size_t size) {
        for (size_t odd = 0; odd < 2; ++odd) {
            Span result = odd ? second : first;
            copy_lanes(result, element, a + odd * element, 2 * element, element, size / 2 / element);
            copy_lanes(result + size / 2, element, b + odd * element, 2 * element, element, size / 2 / element);
        }
    }
};

size_t start_of(HighLowPart part) { return part == HighLowPart::HIGHEST ? register_size / 2 : 0; }

// The low halves of `count` elements, from `start` on.
Row packed(Span source, size_t narrow, size_t count, size_t start) {
    Row row;
    fill(row, register_size, 0, 0);
    copy_lanes(row + start, narrow, source, 2 * narrow, narrow, count);
    return row;
}

Row unpacked(Span source, size_t narrow, size_t count) {
    Row row;
    fill(row, Row::capacity, 0, 0);
    copy_lanes(row, 2 * narrow, source, narrow, narrow, count);
    return row;
}

void set_mask(Mask& target, const Row& row, Mask::Source source = Mask::other) {
    copy_register(span_of(target), row);
    target.source = source;
}

void fill_lanes(Operand target, Scalar value, uint8_t state, const Selection& selection, bool merges) {
    Row row;
    vector::fill(row.bytes, value, element_size(target), lane_count(target));
    std::memset(row.states, state, selection.size);
    put(target, row, selection, merges);
}

}  // namespace

void interleave(Mask& low, Mask& high, const Mask& a, const Mask& b, size_t lane) {
    Weaving results;
    results.interleave(span_of(a), span_of(b), lane, register_size);
    set_mask(low, results.first);
    set_mask(high, results.second);
}

void deinterleave(Mask& even, Mask& odd, const Mask& a, const Mask& b, size_t lane) {
    Weaving results;
    results.deinterleave(span_of(a), span_of(b), lane, register_size);
    set_mask(even, results.first);
    set_mask(odd, results.second);
}

void pack(Mask& target, const Mask& source, HighLowPart part) {
    set_mask(target, packed(span_of(source), 1, register_size / 2, start_of(part)));
}

void unpack(Mask& target, const Mask& source, HighLowPart part) {
    set_mask(target, unpacked(span_of(source) + start_of(part), 1, register_size / 2));
}

void duplicate(Operand target, Scalar value, const Mask* mask, bool merges) {
    Function& function = Function::calling_from(ASC_SIM_CALLER);
    size_t size = size_of(target);
    fill_lanes(target, value, 0, mask ? Selection(function, *mask, target) : Selection(size, 0, size), merges);
}

void duplicate(Operand target, Operand source, HighLowPart end, const Mask& mask, bool merges) {
    Function& function = Function::calling_from(ASC_SIM_CALLER);
    size_t element = element_size(source), at = end == HighLowPart::HIGHEST ? size_of(source) - element : 0;
    Input input(function, source, Selection(size_of(source), at, at + element));
    Scalar value{0};
    std::memcpy(&value, input.span.bytes + at, element);
    fill_lanes(target, value, state_of(input.span + at, element), Selection(function, mask, target), merges);
}

void merge(Operand target, Operand source, const Mask& mask) {
    Function& function = Function::calling_from(ASC_SIM_CALLER);
    Selection selection(function, mask, target);
    Row row;
    copy_lanes(row, 1, Input(function, source, selection).span, 1, 1, selection.size);
    put(target, row, selection, true);
}

// Every lane comes from one source or the other, whether or not the kernel needs it. So suspects are only passed on.
void select(Operand target, Operand if_set, Operand if_clear, const Mask& mask) {
    Function& function = Function::calling_from(ASC_SIM_CALLER);
    Selection selection(function, mask, target), others = selection;
    others.invert();
    Input a(function, if_set, selection.extent()), b(function, if_clear, others.extent());
    Row row;
    for (size_t i = 0; i < selection.size; ++i) {
        uint8_t is_set = selection.bytes[i];
        row.bytes[i] = (a.span.bytes[i] & is_set) | (b.span.bytes[i] & ~is_set);
        row.states[i] = (a.span.states[i] & is_set) | (b.span.states[i] & ~is_set) | (selection.states[i] & undefined);
    }
    put(target, row);
}

void interleave(Operand low, Operand high, Operand a, Operand b) {
    Function& function = Function::calling_from(ASC_SIM_CALLER);
    Weaving results;
    results.interleave(Input(function, a).span, Input(function, b).span, element_size(a), size_of(a));
    put(low, results.first);
    put(high, results.second);
}

void deinterleave(Operand even, Operand odd, Operand a, Operand b) {
    Function& function = Function::calling_from(ASC_SIM_CALLER);
    Weaving results;
    results.deinterleave(Input(function, a).span, Input(function, b).span, element_size(a), size_of(a));
    put(even, results.first);
    put(odd, results.second);
}

void pack(Operand target, Operand source, HighLowPart part) {
    Input input(Function::calling_from(ASC_SIM_CALLER), source);
    put(target, packed(input.span, element_size(target), lane_count(source), source.count() == 1 ? start_of(part) : 0));
}

void unpack(Operand target, Operand source, HighLowPart part) {
    size_t narrow = element_size(source), start = target.count() == 1 ? start_of(part) : 0;
    Input input(Function::calling_from(ASC_SIM_CALLER), source, Extent{start, start + size_of(target) / 2});
    Row row = unpacked(input.span + start, narrow, lane_count(target));
    for (size_t high = narrow; vector::is_signed(source.type()) && high < size_of(target); high += 2 * narrow) {
        fill(row + high, narrow, row.bytes[high - 1] & 0x80 ? 0xFF : 0, row.states[high - 1]);
    }
    put(target, row);
}

// An index wraps at the number of lanes, so only its first byte counts.
void permute(Operand target, Operand source, Operand indices) {
    Function& function = Function::calling_from(ASC_SIM_CALLER);
    Input chosen(function, indices);
    size_t element = element_size(source);
    Extent used;
    for (size_t at = 0; at < register_size; at += element) {
        if (!(chosen.span.states[at] & undefined)) {
            used.add(chosen.span.bytes[at] * element % register_size, element);
        }
    }
    Input input(function, source, used);
    Row row;
    for (size_t i = 0; i < register_size; ++i) {
        size_t at = i & -element, from = chosen.span.bytes[at] * element % register_size + i - at;
        row.bytes[i] = input.span.bytes[from];
        row.states[i] = chosen.span.states[at] ? chosen.span.states[at] : input.span.states[from];
    }
    put(target, row);
}

// After an undefined bit of the mask, it is not known which lane lands where.
void squeeze(Operand target, Operand source, const Mask& mask, bool keeps_size) {
    Function& function = Function::calling_from(ASC_SIM_CALLER);
    Selection selection(function, mask, source);
    Input input(function, source, selection);
    Row row;
    fill(row, selection.size, 0, 0);
    size_t size = 0, certain = selection.size;
    for (size_t i = 0; i < selection.size; ++i) {
        certain = selection.states[i] ? std::min(certain, size) : certain;
        if (selection.bytes[i]) {
            row.bytes[size] = input.span.bytes[i];
            row.states[size++] = input.span.states[i] & undefined;
        }
    }
    std::memset(row.states + certain, undefined, selection.size - certain);
    put(target, row);
    if (keeps_size) {
        function.call.unit.special.last_squeezed = size;
    }
}

void count_selected(Operand target, const Mask& mask) {
    Function& function = Function::calling_from(ASC_SIM_CALLER);
    require_type(function, target, vector::types::integers & ~vector::types::longs);
    Selection selection(function, mask, target);
    size_t element = element_size(target);
    Row row;
    uint32_t count = 0;
    uint8_t state = 0;
    for (size_t at = 0; at < register_size; at += element) {
        std::memcpy(row.bytes + at, &count, element);
        std::memset(row.states + at, state, element);
        count += selection.bytes[at] & 1;
        state |= selection.states[at] & undefined;
    }
    put(target, row);
}

}  // namespace asc_sim::registers
