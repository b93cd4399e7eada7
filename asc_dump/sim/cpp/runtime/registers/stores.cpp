// From registers and masks to UB.
#include "registers/indices.h"

namespace asc_sim::registers {
namespace {

using vector::block_size;

// Which part of each lane a mode stores.
struct Packing {
    size_t lane, element;
    bool is_of_first_lane = false;
};

Packing packing_of(StoreDist distribution, size_t element) {
    switch (distribution) {
        case StoreDist::DIST_NORM_B8:
        case StoreDist::DIST_INTLV_B8: return {1, 1};
        case StoreDist::DIST_NORM_B16:
        case StoreDist::DIST_INTLV_B16: return {2, 2};
        case StoreDist::DIST_NORM_B32:
        case StoreDist::DIST_INTLV_B32: return {4, 4};
        case StoreDist::DIST_FIRST_ELEMENT_B8: return {1, 1, true};
        case StoreDist::DIST_FIRST_ELEMENT_B16: return {2, 2, true};
        case StoreDist::DIST_FIRST_ELEMENT_B32: return {4, 4, true};
        case StoreDist::DIST_PACK_B16: return {2, 1};
        case StoreDist::DIST_PACK_B32: return {4, 2};
        case StoreDist::DIST_PACK_B64: return {8, 4};
        case StoreDist::DIST_PACK4_B32: return {4, 1};
        default: return {element, element};
    }
}

// Each stretch of selected bytes is one store. What is stored by an undefined bit is undefined.
void store_selected(Function& function, const Place& place, size_t offset, Span source, Span selection, size_t size,
                    Variable variable) {
    Row row;
    for (size_t i = 0; i < size; ++i) {
        row.states[i] = source.states[i] | (selection.states[i] & undefined);
    }
    const uint8_t *bits = selection.bytes, *end = bits + size;
    for (const uint8_t *first, *last = bits; (first = std::find(last, end, 0xFF)) != end;) {
        last = std::find(first, end, 0);
        function.store(place, offset + (first - bits), Span{source.bytes, row.states} + (first - bits), last - first,
                       variable);
    }
}

void store_first_bytes(Function& function, Pointer target, Operand source, size_t size, size_t alignment) {
    Input input(function, source, Selection(size_of(source), 0, size));
    if (size) {
        function.store(function.find(target, element_size(source), alignment), 0, input.span, size, source.registers);
    }
}

// It takes every `step`th bit. A byte counts as defined if its first bit is, so that a tail's last lanes can be used.
void store_bits(Function& function, Pointer target, const Mask& source, size_t step) {
    size_t size = register_size / step / 8;
    Row packed;
    fill(packed, size, 0, 0);
    for (size_t bit = 0; bit < 8 * size; ++bit) {
        packed.bytes[bit / 8] |= (source.bytes[bit * step] & 1) << bit % 8;
        packed.states[bit / 8] |= bit % 8 ? 0 : source.states[bit * step];
    }
    function.store(function.find(target, 1, size), 0, packed, size, &source);
}

// A device stores whole blocks only, and keeps the rest for the next store. Here all is stored at once, and the
// function reports any rest that a device would have been left with.
void note_rest(Function& function, Remainder& remainder, Pointer target, size_t size) {
    auto start = reinterpret_cast<uintptr_t>(target);
    if (!process.settings.checks) {
        return;
    }
    bool goes_on = remainder.function == function.serial && remainder.address == start;
    bool had_rest = goes_on && function.unfinished_stores.erase(start);
    remainder = {function.serial, start + size};
    if (remainder.address % block_size && (size || had_rest)) {
        function.unfinished_stores[remainder.address] = function.call.unit.scalar.calls.site();
    }
}

}  // namespace

void store(Pointer target, Operand source, StoreDist distribution, const Mask& mask) {
    Function& function = Function::calling_from(ASC_SIM_CALLER);
    size_t element = element_size(source);
    Packing packing = packing_of(distribution, element);
    if (packing.is_of_first_lane) {
        return store_first_bytes(function, target, source, packing.element, packing.element);
    }
    // The mode says how wide the mask's lanes are, but the wide types always have one bit for each element.
    Selection selection(function, mask, element == 8 || source.count() == 2 ? element : packing.lane, source.count());
    selection.keep_in_each(packing.lane, 0, packing.element);
    Input input(function, source, selection);
    if (!selection.is_whole && !bits_in(selection.bytes, selection.size)) {
        return;
    }
    Place place = function.find(target, packing.lane == packing.element ? element : packing.element, block_size);
    if (selection.is_whole) {
        return function.store(place, 0, input.span, selection.size, source.registers);
    }
    Row packed, selected;
    size_t count = selection.size / packing.lane;
    copy_lanes(packed, packing.element, input.span, packing.lane, packing.element, count);
    copy_lanes(selected, packing.element, selection, packing.lane, packing.element, count);
    store_selected(function, place, 0, packed, selected, count * packing.element, source.registers);
}

void store(Pointer target, Operand even, Operand odd, StoreDist distribution) {
    Function& function = Function::calling_from(ASC_SIM_CALLER);
    size_t element = packing_of(distribution, element_size(even)).element;
    Selection all(register_size, 0, register_size);
    Row row;
    copy_lanes(row, 2 * element, Input(function, even, all).span, element, element, register_size / element);
    copy_lanes(row + element, 2 * element, Input(function, odd, all).span, element, element, register_size / element);
    function.store(function.find(target, element_size(even), block_size), 0, row, Row::capacity, even.registers);
}

void store(Pointer target, const Mask& source, MaskDist distribution) {
    store_bits(Function::calling_from(ASC_SIM_CALLER), target, source, distribution == MaskDist::DIST_PACK ? 2 : 1);
}

void store_blocks(Pointer target, Operand source, uint16_t block_stride, const Mask& mask) {
    Function& function = Function::calling_from(ASC_SIM_CALLER);
    Selection selection(function, mask, source);
    Input input(function, source, selection);
    Place place = function.find(target, element_size(source), block_size);
    for (size_t at = 0; at < register_size; at += block_size) {
        store_selected(function, place, at * block_stride, input.span + at, selection + at, block_size,
                       source.registers);
    }
}

// Of a register of bytes, it takes the even ones.
void scatter(Pointer base, Operand source, Operand indices, const Mask& mask) {
    Function& function = Function::calling_from(ASC_SIM_CALLER);
    size_t element = element_size(source), lane_size = std::max<size_t>(element, 2);
    Selection selection(function, mask, lane_size, source.count());
    Indices chosen(function, indices, lane_size, selection);
    selection.keep_in_each(lane_size, 0, element);
    Input input(function, source, selection);
    Place place = function.find(base, element, element);

    // In the order of their places, the lanes that go to one place are neighbours.
    std::vector<std::pair<size_t, size_t>> moves;
    for (size_t lane = 0, at = 0; at < selection.size; ++lane, at += lane_size) {
        if (selection.bytes[at] && chosen.is_defined(lane)) {
            moves.emplace_back(chosen[lane] * element, at);
        } else if (selection.bytes[at] && !selection.states[at] && process.settings.checks) {
            report("undefined index", function.call.origin()).number("lane", lane);
        }
    }
    std::sort(moves.begin(), moves.end());
    uint8_t states[sizeof(uint64_t)];
    bool is_in_doubt = false;
    for (auto move = moves.begin(); move != moves.end(); ++move) {
        auto [offset, at] = *move;
        bool is_again = move != moves.begin() && move[-1].first == offset;
        is_in_doubt =
            is_again && (is_in_doubt || std::memcmp(input.span.bytes + at, place.view.data() + offset, element));
        std::memset(states, is_in_doubt || selection.states[at] || state_of(input.span + at, element), element);
        function.store(place, offset, {input.span.bytes + at, states}, element, source.registers);
    }
}

void store_unaligned(Pointer target, Operand source, Remainder* remainder, size_t size) {
    Function& function = Function::calling_from(ASC_SIM_CALLER);
    function.call.require("the number of elements", size / element_size(source), 0, lane_count(source));
    store_first_bytes(function, target, source, size, element_size(source));
    if (remainder) {
        note_rest(function, *remainder, target, size);
    }
}

void store_unaligned(Pointer target, const Mask& source, Remainder& remainder, size_t lane) {
    Function& function = Function::calling_from(ASC_SIM_CALLER);
    store_bits(function, target, source, lane);
    note_rest(function, remainder, target, register_size / lane / 8);
}

void finish_stores(Remainder& remainder) {
    Function& function = Function::calling_from(ASC_SIM_CALLER);
    if (std::exchange(remainder.function, 0) == function.serial) {
        function.unfinished_stores.erase(remainder.address);
    }
}

void store_squeezed(Pointer base, Operand source, Remainder& remainder, bool advances) {
    Function& function = Function::calling_from(ASC_SIM_CALLER);
    vector::SpecialRegisters& special = function.call.unit.special;
    Pointer target = static_cast<const volatile char*>(base) + special.squeezed_so_far;
    store_first_bytes(function, target, source, special.last_squeezed, element_size(source));
    note_rest(function, remainder, target, special.last_squeezed);
    special.squeezed_so_far += advances ? special.last_squeezed : 0;
}

int64_t squeezed_so_far() { return Unit::calling_from(ASC_SIM_CALLER).special.squeezed_so_far; }
void restart_squeezing() { Unit::calling_from(ASC_SIM_CALLER).special.squeezed_so_far = 0; }

}  // namespace asc_sim::registers
