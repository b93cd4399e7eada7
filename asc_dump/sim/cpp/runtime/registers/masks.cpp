// The calls that make masks, and their logic.
#include "asc_sim/calls/register_shuffles.h"
#include "registers/operands.h"

namespace asc_sim::registers {
namespace {

Mask first_lanes(size_t count, size_t lane, Mask::Source source) {
    Mask mask(Mask::Blank{});
    for (size_t i = 0; i < register_size / 8; ++i) {
        set_word(mask.bytes, i, first_bytes(lane));
        set_word(mask.states, i, uint64_t(0));
    }
    if (count * lane < register_size) {
        std::memset(mask.bytes + count * lane, 0, register_size - count * lane);
    }
    mask.source = source;
    return mask;
}

// Each bit fills a lane.
void spread_bits(Mask& target, Span packed, size_t lane) {
    for (size_t i = 0; i < register_size; ++i) {
        size_t bit = i / lane;
        target.bytes[i] = packed.bytes[bit / 8] >> bit % 8 & 1;
        target.states[i] = packed.states[bit / 8] & undefined;
    }
    target.source = Mask::other;
}

}  // namespace

Mask make_mask(MaskPattern pattern, size_t lane) {
    size_t all = register_size / lane;
    const size_t counts[] = {all, 1, 2, 3, 4, 8, 16, 32, 64, 128, all, all, all / 2, all / 4, 0, 0};
    Mask mask = first_lanes(counts[int(pattern)], lane, Mask::other);
    for (size_t i = 0; (pattern == MaskPattern::M3 || pattern == MaskPattern::M4) && i < all; ++i) {
        mask.bytes[i * lane] = i % (pattern == MaskPattern::M3 ? 3 : 4) == 0;
    }
    return mask;
}

Mask take_from_count(uint32_t& count, size_t lane) {
    uint32_t taken = std::min<uint32_t>(count, register_size >> __builtin_ctz(lane));
    count -= taken;
    return first_lanes(taken, lane, Mask::count);
}

Mask mask_of_tensor_calls(size_t lane) {
    Function& function = Function::calling_from(ASC_SIM_CALLER);
    function.call.require("the size of the type", lane, 2, 4);
    Row packed;
    fill(packed, register_size, 0, 0);
    std::memcpy(packed.bytes, function.call.unit.modes.mask, sizeof function.call.unit.modes.mask);
    Mask mask;
    spread_bits(mask, packed, lane);
    return mask;
}

void make_mask_from_bits(Mask& target, Operand source, size_t stretch) {
    Function& function = Function::calling_from(ASC_SIM_CALLER);
    function.call.require("the size of the type", element_size(source), 2, 4);
    size_t size = lane_count(source) / 8;
    Input input(function, source, Selection(register_size, stretch * size, (stretch + 1) * size));
    spread_bits(target, input.span + stretch * size, element_size(source));
}

// A result is defined if it is the same for all values that its undefined bits might have.
void combine(Mask& target, uint8_t truth_table, const Mask& a, const Mask& b, const Mask& mask) {
    auto possible_rows = [](const Mask& input, size_t i, uint8_t rows_if_set) -> uint8_t {
        return input.states[i] ? 0xFF : input.bytes[i] & 1 ? rows_if_set : ~rows_if_set;
    };
    Row result;
    for (size_t i = 0; i < register_size; ++i) {
        uint8_t rows = possible_rows(mask, i, 0xF0) & possible_rows(a, i, 0xCC) & possible_rows(b, i, 0xAA);
        result.states[i] = bool(rows & truth_table) & bool(rows & ~truth_table);
        result.bytes[i] = truth_table >> (4 * (mask.bytes[i] & 1) + 2 * (a.bytes[i] & 1) + (b.bytes[i] & 1)) & 1;
    }
    copy_register(span_of(target), result);
    target.source = Mask::other;
}

}  // namespace asc_sim::registers
