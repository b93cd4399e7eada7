#include "registers/operands.h"

#include "registers/distributions.h"

namespace asc_sim::registers {
namespace {

// The bytes that `used` adds to those checked so far are read from UB now.
void complete_load(Function& function, Load& load, Extent used) {
    if (load.function != function.serial || used.is_empty() ||
        (used.start >= load.checked_from && used.end <= load.checked_to)) {
        return;
    }
    load.checked_from = std::min<size_t>(load.checked_from, used.start);
    load.checked_to = std::max<size_t>(load.checked_to, used.end);
    if (auto distribution = LoadDist(load.distribution); distribution != LoadDist::DIST_NORM) {
        Spread spread = spread_of(distribution);
        used = {spread.offset_for(used.start), spread.offset_for(used.end - 1) + spread.element * spread.step};
    }
    if (used.start < load.size) {
        function.note_read(load.source + used.start, std::min<size_t>(used.end, load.size) - used.start,
                           load.element_size, load.site);
    }
}

void join_pair(Span row, Operand pair) {
    size_t half = element_size(pair) / 2;
    for (size_t part = 0; part < 2; ++part) {
        copy_lanes(row + part * half, 2 * half, span_of(pair.registers[part]), half, half, lane_count(pair));
    }
}

void set_contents(Operand target, const Row& row) {
    if (target.count() == 1) {
        return copy_register(span_of(*target.registers), row);
    }
    size_t half = element_size(target) / 2;
    for (size_t part = 0; part < 2; ++part) {
        copy_lanes(span_of(target.registers[part]), half, row + part * half, 2 * half, half, lane_count(target));
    }
}

}  // namespace

Selection::Selection(Function& function, const Mask& mask, size_t element, size_t registers)
    : size(registers * register_size), is_counted(mask.source == Mask::count) {
    if (mask.source == Mask::unset && process.settings.checks) {
        report("unset mask", function.call.origin());
    }
    size_t lane = registers == 1 ? element : element / 2;
    uint64_t sure_bits = ~uint64_t(0);
    for (size_t i = 0; i < register_size / 8; ++i) {
        sure_bits &= word_at<uint64_t>(mask.bytes, i) & ~word_at<uint64_t>(mask.states, i);
    }
    if ((is_whole = (sure_bits & first_bytes(lane)) == first_bytes(lane))) {
        fill(*this, size, 0xFF, 0);
        return;
    }
    Span bits = span_of(mask);
    if (registers > 1) {
        fill(*this, size, 0, 0);
        copy_lanes(*this, element, bits, lane, 1, register_size / lane);
        bits = *this;
    }
    spread_first_bits(bytes, bits.bytes, element, size);
    spread_first_bits(states, bits.states, element, size);
}

Selection::Selection(size_t row_size, size_t first, size_t end)
    : size(row_size), is_whole(end - first == row_size), is_counted(!is_whole) {
    fill(*this, size, 0, 0);
    std::memset(bytes + first, 0xFF, end - first);
}

void Selection::invert() {
    is_whole = is_counted = false;
    std::transform(bytes, bytes + size, bytes, std::bit_not());
}

void Selection::keep_in_each(size_t lane, size_t offset, size_t count) {
    for (size_t i = 0; count < lane && i < size; ++i) {
        bytes[i] &= -((i & (lane - 1)) - offset < count);
    }
    is_whole &= count == lane;
}

Extent Selection::extent() const {
    size_t first = 0, end = size;
    for (; end && !word_at<uint64_t>(bytes, end / 8 - 1); end -= 8) {
    }
    for (; end && !bytes[end - 1]; --end) {
    }
    for (; first < end && !bytes[first]; ++first) {
    }
    return {first, end};
}

Input::Input(Function& function, const Operand* source, const Selection& selection) {
    if (!source) {
        return;
    }
    bool may_be_loaded = source->registers->load.function == function.serial || source->count() > 1;
    read(function, *source, may_be_loaded ? selection.extent() : Extent());
    if (state_bits > undefined) {
        function.accuse(span.states, selection.bytes, size_of(*source), selection.is_counted);
    }
}

Input::Input(Function& function, Operand source, Extent used) { read(function, source, used); }

void Input::read(Function& function, Operand source, Extent used) {
    if (source.count() == 1) {
        complete_load(function, source.registers->load, used);
        span = span_of(*source.registers);
    } else {
        for (size_t part = 0; part < 2; ++part) {
            complete_load(function, source.registers[part].load, {used.start / 2, used.end / 2});
        }
        join_pair(span = joined_, source);
    }
    state_bits = bits_in(span.states, size_of(source));
}

void inherit_states(Row& result, Operand target, std::initializer_list<const Input*> sources) {
    size_t size = size_of(target);
    std::memset(result.states, 0, size);
    for (const Input* source : sources) {
        if (source->state_bits & undefined) {
            std::transform(result.states, result.states + size, source->span.states, result.states, std::bit_or());
            spread_undefined(result.states, element_size(target), size);
        }
    }
}

void put(Operand target, Row& result, const Selection& selection, bool merges) {
    if (selection.is_whole) {
        return put(target, result);
    }
    Row old;
    if (!merges) {
        fill(old, selection.size, 0, 0);
    } else if (target.count() == 1) {
        copy_register(old, span_of(*target.registers));
    } else {
        join_pair(old, target);
    }
    for (size_t i = 0; i < selection.size; ++i) {
        uint8_t selected = selection.bytes[i];
        result.bytes[i] = (result.bytes[i] & selected) | (old.bytes[i] & ~selected);
        result.states[i] = ((result.states[i] & selected) | selection.states[i]) & undefined;
        result.states[i] |= old.states[i] & ~selected;
    }
    merges ? set_contents(target, result) : put(target, result);  // after a merge, the rest may still be as loaded
}

void put(Operand target, const Row& result) {
    set_contents(target, result);
    for (size_t part = 0; part < target.count(); ++part) {
        target.registers[part].load.function = 0;
    }
}

void put(Mask& target, Operand source, const uint8_t* bits, const Row& result, const Selection& selection) {
    size_t element = element_size(source), lane = element / source.count();
    fill(span_of(target), register_size, 0, 0);
    for (size_t i = 0, at = 0; at < selection.size; ++i, at += element) {
        target.bytes[i * lane] = bits[i] & selection.bytes[at];
        target.states[i * lane] = ((result.states[at] & selection.bytes[at]) | selection.states[at]) & undefined;
    }
    target.source = Mask::other;
}

}  // namespace asc_sim::registers
