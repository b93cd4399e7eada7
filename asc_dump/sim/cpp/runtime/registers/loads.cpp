// From UB to registers and masks.
#include "registers/distributions.h"
#include "registers/indices.h"

namespace asc_sim::registers {
namespace {

using vector::block_size;

void spread_over(Span target, Span elements, const Spread& spread) {
    if (spread.lane > spread.element) {
        fill(target, register_size, 0, 0);
    }
    size_t span = spread.lane * spread.repeats, step = spread.step * spread.element;
    if (spread.repeats <= spread.elements()) {
        for (size_t repeat = 0; repeat < spread.repeats; ++repeat) {
            copy_lanes(target + repeat * spread.lane, span, elements, step, spread.element, spread.elements());
        }
    } else {
        for (size_t i = 0; i < spread.elements(); ++i) {
            copy_lanes(target + i * span, spread.lane, elements + i * step, 0, spread.element, spread.repeats);
        }
    }
}

// With a second target, the first gets the even elements.
void load_from(Function& function, const Place& place, LoadDist distribution, Register& target, Register* second) {
    size_t room;
    if (distribution == LoadDist::DIST_NORM) {
        room = function.fetch(span_of(target), place, 0, register_size, &target);
    } else {
        Spread spread = spread_of(distribution);
        Row elements;
        room = function.fetch(elements, place, 0, spread.size_in_ub(), &target);
        spread_over(span_of(target), elements, spread);
        if (second) {
            spread_over(span_of(*second), elements + spread.element, spread);
        }
    }
    target.load = {place.view.data(),
                   function.serial,
                   place.site,
                   uint16_t(room),
                   register_size,
                   0,
                   uint8_t(distribution),
                   uint8_t(place.element_size)};
    if (second) {
        second->load = target.load;
    }
}

// A pair always parts its elements' halves, whatever mode the call names.
void load_whole(Function& function, Operand target, Pointer source, LoadDist distribution, bool is_aligned) {
    size_t element = element_size(target);
    if (target.count() == 2) {
        distribution = element == 8 ? LoadDist::DIST_DINTLV_B32 : LoadDist::DIST_DINTLV_B16;
    }
    Place place = function.find(source, element, is_aligned ? spread_of(distribution).alignment() : element);
    load_from(function, place, distribution, target.registers[0], target.count() == 2 ? &target.registers[1] : nullptr);
}

// The loads that have a mask know at once which of their bytes are used.
void fetch_now(Function& function, Span target, const Place& place, size_t offset, size_t size, Operand registers) {
    size_t room = function.fetch(target, place, offset, size, registers.registers);
    function.note_read(place.view.data() + offset, room, place.element_size, place.site);
}

void put_fetched(Function& function, Operand target, Row& row, const Selection& selection) {
    if (bits_in(row.states, selection.size) > undefined) {
        function.accuse(row.states, selection.bytes, selection.size, selection.is_counted);
    }
    put(target, row);
}

}  // namespace

void load(Operand target, Pointer source, LoadDist distribution) {
    load_whole(Function::calling_from(ASC_SIM_CALLER), target, source, distribution, true);
}

void load(Operand even, Operand odd, Pointer source, LoadDist distribution) {
    Function& function = Function::calling_from(ASC_SIM_CALLER);
    Place place = function.find(source, element_size(even), block_size);
    load_from(function, place, distribution, *even.registers, odd.registers);
}

void load(Mask& target, Pointer source, MaskDist distribution) {
    Function& function = Function::calling_from(ASC_SIM_CALLER);
    size_t size = distribution == MaskDist::DIST_US ? 16 : distribution == MaskDist::DIST_DS ? 64 : 32;
    Place place = function.find(source, 1, std::min<size_t>(size, block_size));
    Row packed;
    function.note_read(place.view.data(), function.fetch(packed, place, 0, size, &target), 1, place.site);
    function.accuse(packed.states, Selection(size, 0, size).bytes, size, false);
    for (size_t i = 0; i < register_size; ++i) {
        size_t bit = i * size / 32;
        target.bytes[i] = packed.bytes[bit / 8] >> bit % 8 & 1;
        target.states[i] = packed.states[bit / 8] & undefined;
    }
    target.source = Mask::other;
}

void load_blocks(Operand target, Pointer source, uint16_t block_stride, const Mask& mask) {
    Function& function = Function::calling_from(ASC_SIM_CALLER);
    Selection selection(function, mask, target);
    Place place = function.find(source, element_size(target), block_size);
    Row row;
    fill(row, register_size, 0, 0);
    for (size_t at = 0; at < register_size; at += block_size) {
        if (bits_in(selection.bytes + at, block_size)) {
            fetch_now(function, row + at, place, at * block_stride, block_size, target);
        }
    }
    put_fetched(function, target, row, selection);
}

void gather(Operand target, Pointer base, size_t size, Operand indices, const Mask& mask) {
    Function& function = Function::calling_from(ASC_SIM_CALLER);
    Selection selection(function, mask, target);
    Indices chosen(function, indices, element_size(target), selection);
    Place place = function.find(base, size, size);
    Row row;
    fill(row, selection.size, 0, 0);
    for (size_t lane = 0, at = 0; at < selection.size; ++lane, at += element_size(target)) {
        if (selection.states[at] || (selection.bytes[at] && !chosen.is_defined(lane))) {
            fill(row + at, element_size(target), poison, undefined);
        } else if (selection.bytes[at]) {
            fetch_now(function, row + at, place, chosen[lane] * size, size, target);
        }
    }
    put_fetched(function, target, row, selection);
}

// Unlike load_blocks(), it takes a block's bit from that of its offset.
void gather_blocks(Operand target, Pointer base, Operand offsets, const Mask& mask) {
    constexpr size_t blocks = register_size / block_size, word = sizeof(uint32_t);
    Function& function = Function::calling_from(ASC_SIM_CALLER);
    Selection selection(function, mask, word);
    selection.keep_in_each(register_size, 0, blocks * word);
    Input chosen(function, offsets, selection);
    Place place = function.find(base, element_size(target), block_size);
    Row row;
    fill(row, register_size, 0, 0);
    for (size_t block = 0; block < blocks; ++block) {
        size_t at = block * word, offset = word_at<uint32_t>(chosen.span.bytes, block);
        if (selection.states[at] || (selection.bytes[at] && state_of(chosen.span + at, word))) {
            fill(row + block * block_size, block_size, poison, undefined);
        } else if (selection.bytes[at]) {
            function.call.require_multiple("an offset", offset, block_size);
            fetch_now(function, row + block * block_size, place, offset, block_size, target);
        }
    }
    put(target, row);
}

void prepare_load(Remainder& remainder, Pointer source) {
    remainder = {Function::calling_from(ASC_SIM_CALLER).serial, reinterpret_cast<uintptr_t>(source)};
}

void load_unaligned(Operand target, Remainder* remainder, Pointer source, size_t step) {
    Function& function = Function::calling_from(ASC_SIM_CALLER);
    if (auto address = reinterpret_cast<uintptr_t>(source); remainder) {
        bool has_block =
            remainder->function == function.serial && remainder->address / block_size == address / block_size;
        if (address % block_size && !has_block && process.settings.checks) {
            report("unprepared load", function.call.origin()).number("size", -address % block_size);
        }
        *remainder = {function.serial, address + step};
    }
    load_whole(function, target, source, LoadDist::DIST_NORM, false);
}

}  // namespace asc_sim::registers
