// Compare and Select, and the register that can carry bits from one to the other.
//
// Definedness is known for bytes, and not for bits. So that a tail's last lanes can be used, a byte of bits counts as
// defined if its first bit is.
#include "asc_sim/calls/comparisons.h"

#include "vector/feeds.h"
#include "vector/type_rules.h"

namespace asc_sim::vector {
namespace {

constexpr size_t compare_register_size = SpecialRegisters::compare_size;

LaneBits read_bits(Call& call, const View& view, size_t size) {
    const char* bytes = call.read(view, 0, size);
    LaneBits bits{{bytes, bytes + size}, std::vector<uint8_t>(size, true)};
    for (size_t i = view.is_defined(0, size) ? size : 0; i < size; ++i) {
        bits.is_defined[i] = view.is_defined(i, 1);
    }
    return bits;
}

void write_bits(Call& call, const View& view, const LaneBits& bits) {
    size_t size = bits.bytes.size();
    std::copy_n(bits.bytes.data(), size, call.write(view, 0, size));
    view.set_defined(0, size, true);
    for (size_t i = 0; i < size; ++i) {
        if (!bits.is_defined[i]) {
            view.set_defined(i, 1, false);
        }
    }
}

const LaneBits& compare_register(Unit& unit) {
    unit.special.compare.resize(compare_register_size);
    return unit.special.compare;
}

// The 910B compares whole repeats, so correct code lets the last one run past a short tensor, and ignores those bits.
size_t lanes_to_compare(const Feeds& feeds, const Run& run, size_t lanes_per_repeat) {
    size_t room = std::min(feeds.a.room_from(run.offset[0]), feeds.b.room_from(run.offset[1]));
    bool is_cut_short = Unit::is_910b() && room && room < run.count && run.count - room < lanes_per_repeat;
    return is_cut_short ? room : run.count;
}

// For whole repeats. A lane that the mask leaves out gives 0.
LaneBits compare_lanes(Call& call, const Arguments& sources, CMPMODE mode, const Lanes& lanes) {
    Feeds feeds(call, sources);
    Walk walk(call, lanes, {&sources.a.operand, &sources.b.operand});
    std::vector<uint8_t> results;
    LaneBits bits;
    for (const Run& run : walk) {
        size_t first = walk.position_of(run), count = lanes_to_compare(feeds, run, walk.lanes_per_repeat());
        Source a = feeds.a.read(run.offset[0], count), b = feeds.b.read(run.offset[1], count);
        results.resize(walk.whole_repeats_for(first + run.count));
        bits.is_defined.resize(results.size() / 8, true);
        compare(&results[first], mode, a, b, count);
        bool is_all_defined = count == run.count && feeds.a.is_defined(0, count) && feeds.b.is_defined(0, count);
        for (size_t i = -first % 8; !is_all_defined && i < run.count; i += 8) {
            bits.is_defined[(first + i) / 8] = i < count && feeds.a.is_defined(i, 1) && feeds.b.is_defined(i, 1);
        }
    }
    bits.bytes.resize(results.size() / 8);
    for (size_t i = 0; i < bits.bytes.size(); ++i) {
        uint64_t eight;
        std::memcpy(&eight, &results[8 * i], sizeof eight);
        bits.bytes[i] = eight * 0x0102040810204080 >> 56;  // the product has each byte's lowest bit in its top byte
    }
    return bits;
}

// On the 910B, a comparison into a tensor neither uses the mask nor changes it.
LaneBits compare_whole_repeats(Call& call, const Arguments& sources, CMPMODE mode, const Lanes& lanes) {
    size_t per_repeat = repeat_size / size_of(1, sources.a.operand.type);
    Lanes whole{Lanes::kept, 0, 0, lanes.repeats};
    if (lanes.kind == Lanes::count) {
        whole = {Lanes::count, lanes.low - lanes.low % per_repeat};
        if (whole.low != lanes.low && process.settings.checks) {
            report("partial repeat compared", call.origin()).number("count", lanes.low).number("lanes", per_repeat);
        }
    }
    Modes modes = std::exchange(call.unit.modes, {});
    LaneBits bits = compare_lanes(call, sources, mode, whole);
    call.unit.modes = modes;
    return bits;
}

// `bits_for` gives the bits for so many bytes. With `restarts`, each repeat uses those of the first.
template <typename BitsFor>
void select_lanes(Call& call, const Operand& target, const Arguments& sources, const Lanes& lanes, bool restarts,
                  BitsFor bits_for) {
    using namespace types;
    call.require_type(target.type, floats, all_numbers | complexes);
    require_count_for(call, target.type, lanes);
    View to = call.view(target);
    Feeds feeds(call, sources);
    Walk walk(call, lanes, {&target, &sources.a.operand, &sources.b.operand});
    size_t used = walk.begin() == walk.end() ? 0 : walk.position_of(walk.end()[-1]) + walk.end()[-1].count;
    size_t period = restarts ? std::min(used, walk.lanes_per_repeat()) : used, size = size_of(1, target.type);
    LaneBits bits = bits_for((period + 7) / 8);
    bool are_bits_defined = std::find(bits.is_defined.begin(), bits.is_defined.end(), 0) == bits.is_defined.end();
    size_t position_mask = restarts ? walk.lanes_per_repeat() - 1 : SIZE_MAX;

    for (const Run& run : walk) {
        Source a = feeds.a.read(run.offset[1], run.count), b = feeds.b.read(run.offset[2], run.count);
        char* results = call.write(to, run.offset[0], run.count * size);
        constexpr size_t step = 128;  // an undefined tail makes only one such step slow
        for (size_t done = 0; done < run.count; done += step) {
            size_t count = std::min(step, run.count - done), first = walk.position_of(run) + done;
            uint8_t choices[step];
            for (size_t i = 0; i < count; ++i) {
                choices[i] = bits.bytes[((first + i) & position_mask) / 8] >> (first + i) % 8 & 1;
            }
            choose(results + done * size, choices, a.from(done), b.from(done), count);
            if (are_bits_defined && feeds.a.is_defined(done, count) && feeds.b.is_defined(done, count)) {
                to.set_defined(run.offset[0] + done * size, count * size, true);
                continue;
            }
            for (size_t i = 0; i < count; ++i) {
                bool is_choice_defined = bits.is_defined[((first + i) & position_mask) / 8];
                bool is_defined = is_choice_defined && (choices[i] ? feeds.a : feeds.b).is_defined(done + i, 1);
                to.set_defined(run.offset[0] + (done + i) * size, size, is_defined);
            }
        }
    }
}

void select_by_tensor(Call& call, const Operand& target, const Local& bits, const Arguments& sources,
                      const Lanes& lanes, bool restarts) {
    View view = call.view(bits, 1);
    select_lanes(call, target, sources, lanes, restarts, [&](size_t size) { return read_bits(call, view, size); });
}

// The register's low bytes, for a call that finds a scalar or an address there.
Scalar scalar_in_register(Call& call, size_t size) {
    const LaneBits& contents = compare_register(call.unit);
    if (std::count(&contents.is_defined[0], &contents.is_defined[size], 0) && process.settings.checks) {
        report("undefined register", call.origin()).text("writer", "SetCmpMask");
        stop_here();
    }
    Scalar scalar{0};
    std::memcpy(&scalar, contents.bytes.data(), size);
    return scalar;
}

// The 950 has no such register. Scalar code keeps the bits, between barriers.
void move_compare_register(Unit& unit, const Local& tensor, bool is_load) {
    Pipes waiting = Unit::is_910b() ? 0 : every_pipe;
    unit.barrier(waiting);
    {
        Call call(unit, Pipe::V);
        View view = call.view(tensor, 1, compare_register_size);
        if (is_load) {
            unit.special.compare = read_bits(call, view, compare_register_size);
        } else {
            write_bits(call, view, compare_register(unit));
        }
    }
    unit.barrier(waiting);
}

}  // namespace

void compare(const Local& bits, const Arguments& sources, CMPMODE mode, const Lanes& lanes) {
    using namespace types;
    Call call(Unit::calling_from(ASC_SIM_CALLER), Pipe::V);
    Type type = sources.a.operand.type;
    call.require_type(type, floats | i32, all_numbers | f64);
    require_count_for(call, type, lanes);
    if (Unit::is_910b() && type == Type::int32 && mode != CMPMODE::EQ) {
        call.unit.refuse("comparison of int32 tensors but CMPMODE::EQ", Pipe::V);
    }
    View to = call.view(bits, 1);
    write_bits(call, to, (Unit::is_910b() ? compare_whole_repeats : compare_lanes)(call, sources, mode, lanes));
}

void compare_into_register(const Arguments& sources, CMPMODE mode, const Lanes& lanes) {
    Call call(Unit::calling_from(ASC_SIM_CALLER), Pipe::V);
    call.require_type(sources.a.operand.type, types::floats, types::floats);
    LaneBits& contents = call.unit.special.compare = compare_lanes(call, sources, mode, lanes);
    contents.is_defined.resize(compare_register_size, true);  // floats fill only half, and leave zeros
}

void load_compare_register(const Local& source) {
    move_compare_register(Unit::calling_from(ASC_SIM_CALLER), source, true);
}
void store_compare_register(const Local& target) {
    move_compare_register(Unit::calling_from(ASC_SIM_CALLER), target, false);
}

void select(const Operand& target, const Local& bits, const Arguments& sources, SELMODE mode, const Lanes& lanes) {
    Unit& unit = Unit::calling_from(ASC_SIM_CALLER);
    bool has_scalar = sources.a.kind == Argument::number || sources.b.kind == Argument::number;
    bool restarts = mode == SELMODE::VSEL_CMPMASK_SPR && !has_scalar;
    if (Unit::is_910b()) {
        if (has_scalar != (mode == SELMODE::VSEL_TENSOR_SCALAR_MODE)) {
            report("wrong select mode", origin_on(Pipe::V, unit.scalar)).number("has_scalar", has_scalar);
            stop_here();
        }
        // It first loads the register, through the top of UB unless the bits themselves go there, and waits for that.
        if (!restarts) {
            unit.use_top_of_buffer();
        }
        unit.barrier(bit_of(Pipe::V));
    }
    {
        Call call(unit, Pipe::V);
        select_by_tensor(call, target, bits, sources, lanes, restarts);
    }
    if (Unit::is_910b() && lanes.kind == Lanes::count && !has_scalar) {
        unit.barrier(bit_of(Pipe::V));
    }
}

void select_by_register(const Operand& target, const Arguments& sources, SELMODE mode, const Lanes& lanes) {
    Call call(Unit::calling_from(ASC_SIM_CALLER), Pipe::V);
    if (mode == SELMODE::VSEL_CMPMASK_SPR) {
        select_lanes(call, target, sources, lanes, true, [&](size_t) { return compare_register(call.unit); });
    } else if (mode == SELMODE::VSEL_TENSOR_TENSOR_MODE) {
        char* bits = call.unit.unified_buffer().data() + scalar_in_register(call, sizeof(uint32_t)).bits;
        select_by_tensor(call, target, {bits, {}}, sources, lanes, false);
    } else {
        report("wrong select mode", call.origin()).number("has_scalar", false);
        stop_here();
    }
}

void select_or_register(const Operand& target, const Local& bits, const Operand& source, const Lanes& lanes) {
    Call call(Unit::calling_from(ASC_SIM_CALLER), Pipe::V);
    Argument scalar{Argument::number, {{}, source.type}, scalar_in_register(call, size_of(1, source.type))};
    select_by_tensor(call, target, bits, {{Argument::tensor, source, {}}, scalar}, lanes, false);
}

}  // namespace asc_sim::vector
