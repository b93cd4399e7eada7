#include "vector/walk.h"

#include "asc_sim/calls/arithmetic.h"

namespace asc_sim::vector {
namespace {

constexpr size_t most_lanes = 128;  // that a mask has bits for. The 256 lanes of bytes are all on or all off

void fill_mask(uint64_t (&mask)[2], uint64_t lanes) {
    auto low_bits = [](int64_t count) {
        return count >= 64 ? ~uint64_t(0) : count <= 0 ? 0 : (uint64_t(1) << count) - 1;
    };
    mask[0] = low_bits(lanes);
    mask[1] = low_bits(int64_t(lanes) - 64);
}

void keep_mask(Unit& unit, const Lanes& lanes, size_t lanes_per_repeat, Pipe pipe) {
    Modes& modes = unit.modes;
    if (lanes.kind == Lanes::bits || (lanes.kind == Lanes::continuous && modes.is_counter_mode)) {
        modes.mask[0] = lanes.low;
        modes.mask[1] = lanes.high;
    } else if (lanes.kind == Lanes::continuous) {
        unit.require("mask", lanes.low, 0, lanes_per_repeat, pipe);
        fill_mask(modes.mask, lanes.low);
    }
}

}  // namespace

Walk::Walk(Call& call, const Lanes& lanes, std::initializer_list<const Operand*> operands, Joining joining,
           int64_t most_repeats)
    : runs_(call.unit.runs), joining_(joining) {
    runs_.clear();
    uint32_t widest = 0, widest_strided = 0;
    for (const Operand* operand : operands) {
        if (operand) {
            operands_[operand_count_++] = operand;
            widest = std::max(widest, bits_of(operand->type));
            widest_strided = std::max(widest_strided, operand->block_stride == 1 ? 0 : bits_of(operand->type));
        }
    }
    lanes_per_repeat_ = 8 * repeat_size / widest;
    lanes_in_row_ = widest_strided ? 8 * block_size / widest_strided : lanes_per_repeat_;

    Modes& modes = call.unit.modes;
    if (lanes.kind == Lanes::count) {
        call.require("count", lanes.low, 0, INT32_MAX);
        if (Unit::is_910b()) {  // there such a call works in counter mode, and then puts the defaults back
            fill_mask(modes.mask, most_lanes);
            modes.is_counter_mode = false;
        }
        if (lanes.low) {
            runs_.push_back({lanes.low, 0, 0, {}});
        }
        return;
    }
    keep_mask(call.unit, lanes, lanes_per_repeat_, call.pipe);
    if (modes.is_counter_mode || (lanes.kind == Lanes::continuous && lanes_per_repeat_ > most_lanes)) {
        size_t each = modes.is_counter_mode ? lanes_per_repeat_ : lanes.low;
        uint64_t count = modes.is_counter_mode ? modes.mask[0] : each * lanes.repeats;
        call.require("the count in the mask", count, 0, 8 * process.settings.chip.unified_buffer);
        for (size_t repeat = 0; repeat * each < count; ++repeat) {
            add(repeat, 0, std::min(each, count - repeat * each));
        }
        return;
    }
    call.require("repeatTimes", lanes.repeats, 0, most_repeats);
    for (int64_t repeat = 0; repeat < lanes.repeats; ++repeat) {
        add_repeat(repeat, modes.mask);
    }
}

void Walk::add_repeat(size_t repeat, const uint64_t (&mask)[2]) {
    auto bits = __uint128_t(mask[1]) << 64 | mask[0];
    auto count_low_zeros = [](__uint128_t word) {
        return uint64_t(word) ? __builtin_ctzll(word) : word ? 64 + __builtin_ctzll(word >> 64) : int(most_lanes);
    };
    if (!~bits) {
        return add(repeat, 0, lanes_per_repeat_);
    }
    for (size_t lane = count_low_zeros(bits); lane < std::min(lanes_per_repeat_, most_lanes);) {
        size_t count = std::min<size_t>(count_low_zeros(~(bits >> lane)), lanes_per_repeat_ - lane);
        add(repeat, lane, count);
        lane += count;
        lane += lane < most_lanes ? count_low_zeros(bits >> lane) : 0;
    }
}

void Walk::add(size_t repeat, size_t lane, size_t count) {
    for (size_t end = lane + count; lane < end;) {
        Run run{std::min(end, (lane / lanes_in_row_ + 1) * lanes_in_row_) - lane, repeat, lane, {}};
        bool joins = !runs_.empty() && (joining_ == Joining::across_repeats || runs_.back().repeat == repeat);
        if (joins) {  // so that `repeat` and `lane` still tell where each element of the run is
            const Run& last = runs_.back();
            joins = last.repeat * lanes_per_repeat_ + last.lane + last.count == repeat * lanes_per_repeat_ + lane;
        }
        for (size_t i = 0; i < operand_count_; ++i) {
            const Operand& operand = *operands_[i];
            size_t byte = lane * bits_of(operand.type) / 8;
            run.offset[i] = (repeat * operand.repeat_stride + byte / block_size * operand.block_stride) * block_size +
                            byte % block_size;
            joins =
                joins && runs_.back().offset[i] + int64_t(size_of(runs_.back().count, operand.type)) == run.offset[i];
        }
        joins ? void(runs_.back().count += run.count) : runs_.push_back(run);
        lane += run.count;
    }
}

void set_mask(const Lanes& lanes, Type type) {
    keep_mask(Unit::calling_from(ASC_SIM_CALLER), lanes, std::max<size_t>(most_lanes, 8 * repeat_size / bits_of(type)),
              Pipe::V);
}

void set_counter_mode(bool is_on) { Unit::calling_from(ASC_SIM_CALLER).modes.is_counter_mode = is_on; }
void reset_state() { Unit::calling_from(ASC_SIM_CALLER).modes = {}; }

}  // namespace asc_sim::vector
