// The calls that move elements within UB by a fixed rule.
#include "asc_sim/calls/moves.h"

#include "moves/blocks.h"
#include "vector/numbers.h"
#include "vector/scalar_steps.h"
#include "vector/walk.h"

namespace asc_sim::vector {
namespace {

// Numbers in a row, from `first` plus `skipped` on. Each is rounded once.
std::vector<char> numbers_from(Scalar first, Type type, size_t skipped, size_t count) {
    std::vector<char> bytes(size_of(count, type));
    auto fill_in = [&](auto start) {
        widen(&start, &first.bits, type, 1);
        std::vector<decltype(start)> numbers(count);
        for (size_t i = 0; i < count; ++i) {
            numbers[i] = start + int32_t(skipped + i);
        }
        narrow(bytes.data(), type, numbers.data(), count);
    };
    is_float(type) ? fill_in(float()) : fill_in(int64_t());
    return bytes;
}

}  // namespace

void copy_lanes(const Operand& target, const Operand& source, const Lanes& lanes) {
    Call call(Unit::calling_from(ASC_SIM_CALLER), Pipe::V);
    if (lanes.kind == Lanes::count && Unit::is_910b()) {
        call.unit.refuse("Copy with a count", call.pipe);
    }
    call.require_type(target.type, types::movable_on_910b, ~only(Type::other));
    call.require("dstRepeatSize", target.repeat_stride, 0, 4095);
    call.require("srcRepeatSize", source.repeat_stride, 0, 4095);
    View to = call.view(target), from = call.view(source);

    // In counter mode a repeat can be any length. So each is a walk of its own, whose blocks all lie evenly apart.
    bool is_counted = lanes.kind != Lanes::count && call.unit.modes.is_counter_mode;
    Operand within[] = {target, source};
    for (Operand& operand : within) {
        operand.repeat_stride = is_counted ? blocks_per_repeat * operand.block_stride : operand.repeat_stride;
    }
    call.require("repeatTimes", lanes.repeats, 0, 255);
    Walk walk(call, lanes, {&within[0], &within[1]});
    for (int64_t repeat = 0; repeat < (is_counted ? lanes.repeats : 1); ++repeat) {
        for (const Run& run : walk) {
            int64_t to_offset = run.offset[0] + repeat * target.repeat_stride * block_size;
            int64_t from_offset = run.offset[1] + repeat * source.repeat_stride * block_size;
            size_t size = size_of(run.count, target.type);
            const char* bytes = call.read(from, from_offset, size);
            std::memmove(call.write(to, to_offset, size), bytes, size);
            to.copy_defined(to_offset, from, from_offset, size);
        }
    }
}

void spread_to_blocks(const Operand& target, const Local& source, int64_t repeats) {
    Call call(Unit::calling_from(ASC_SIM_CALLER), Pipe::V);
    call.require_type(target.type, types::movable_on_910b, types::of_whole_bytes);
    call.require("repeatTimes", repeats, 0, 255);
    reset_mask(call.unit);
    size_t element_size = size_of(1, target.type), count = blocks_per_repeat * repeats;
    Cargo::Indices indices;
    for (size_t element = 0; element < count; ++element) {
        indices.insert(indices.end(), block_size / element_size, element);
    }
    Cargo elements(call, call.view(source, element_size), 0, count * element_size);
    unload_repeats(call, elements.picked(indices, element_size), target);
}

void count_up(const Operand& target, Scalar first, const Lanes& lanes) {
    using namespace types;
    Unit& unit = Unit::calling_from(ASC_SIM_CALLER);
    size_t element_size = size_of(1, target.type), per_repeat = repeat_size / element_size;
    std::vector<Run> runs;
    {
        Call call(unit, Pipe::V);
        call.require_type(target.type, numbers, numbers | i8 | i64);
        call.view(target);
        Walk walk(call, lanes, {&target});
        runs.assign(walk.begin(), walk.end());
    }
    auto numbers_of = [&](const Run& run) {
        return numbers_from(first, target.type, run.repeat * per_repeat + run.lane, run.count);
    };

    // The 910B's scalar code sets the first block, or with a mask of bits the first repeat. Pipe V does the rest.
    size_t scalar_lanes = !Unit::is_910b() ? 0 : lanes.kind == Lanes::bits ? per_repeat : block_size / element_size;
    for (Run& run : runs) {
        if (run.repeat == 0 && run.lane < scalar_lanes) {
            View to(unit, Pipe::S, target.local, element_size);
            size_t count = std::min(run.count, scalar_lanes - run.lane);
            std::vector<char> bytes = numbers_of({count, 0, run.lane, {}});
            for (size_t done = 0; done < bytes.size(); done += element_size) {
                set_value(unit, to, run.offset[0] + done, &bytes[done], element_size);
            }
            run = {run.count - count, 0, run.lane + count, {run.offset[0] + int64_t(bytes.size())}};
        }
    }
    if (scalar_lanes) {
        unit.wait_inside_call({Pipe::S, Pipe::V});
    }
    Call call(unit, Pipe::V);
    View to = call.view(target);
    for (const Run& run : runs) {
        std::vector<char> bytes = numbers_of(run);
        std::copy(bytes.begin(), bytes.end(), call.write(to, run.offset[0], bytes.size()));
        to.set_defined(run.offset[0], bytes.size(), true);
    }
}

void weave(Weave way, const Operand (&targets)[2], const Local& first, const Local* second, int64_t count) {
    Call call(Unit::calling_from(ASC_SIM_CALLER), Pipe::V);
    call.require_type(targets[0].type, types::none, types::of_whole_bytes);
    call.require("count", count, 0, INT32_MAX);
    call.require_multiple("count", count, 2);
    size_t element_size = size_of(1, targets[0].type);
    Cargo sources(call, call.view(first, element_size), 0, count * element_size);
    if (second) {
        sources.load(call, call.view(*second, element_size), 0, count * element_size);
    }
    size_t pairs = sources.size() / element_size / 2;
    Cargo woven = sources.picked(way == Weave::merge ? transposing(2, pairs) : transposing(pairs, 2), element_size);
    for (const Operand& target : targets) {
        woven.unload(call, call.view(target), 0, pairs * element_size);
    }
}

}  // namespace asc_sim::vector
