#include "arithmetic/casts.h"

#include <array>
#include <cmath>

#include "vector/control.h"
#include "vector/elementwise.h"
#include "vector/numbers.h"
#include "vector/type_rules.h"

namespace asc_sim::vector {
namespace {

namespace routes {
using namespace types;

// A bit for each `RoundMode`.
using RoundModes = uint32_t;
constexpr RoundModes mode(RoundMode mode) { return 1u << std::min(int(mode), 31); }

constexpr RoundModes absent = 0, any = ~absent;
constexpr RoundModes plain = mode(RoundMode::CAST_NONE), to_even = mode(RoundMode::CAST_RINT);
constexpr RoundModes away = mode(RoundMode::CAST_ROUND), to_zero = mode(RoundMode::CAST_TRUNC);
constexpr RoundModes to_odd = mode(RoundMode::CAST_ODD), hybrid = mode(RoundMode::CAST_HYBRID);
constexpr RoundModes usual = to_even | away | to_zero | mode(RoundMode::CAST_FLOOR) | mode(RoundMode::CAST_CEIL);

constexpr Types hif8 = only(Type::hifloat8), f8 = only(Type::float8_e4m3) | only(Type::float8_e5m2);
constexpr Types f4 = only(Type::float4_e2m1) | only(Type::float4_e1m2);

struct Route {
    Types from, to;
    RoundModes on_910b, on_950;
};

// clang-format off
constexpr Route all[] = {
//   from           to                          2201                        3510
    {f32,           f16,                        usual | plain | to_odd,     usual | plain | to_odd},
    {f32,           f32 | bf16 | i16 | i32 | i64, usual,                    usual},
    {f32,           f8,                         absent,                     to_even},
    {f32 | f16,     hif8,                       absent,                     away | hybrid},
    {f16 | bf16,    f32,                        plain,                      plain},
    {f16,           i4 | i8 | u8,               usual | plain,              usual | plain},
    {f16,           i16 | i32,                  usual,                      usual},
    {f16,           bf16,                       absent,                     usual},
    {bf16,          i32,                        usual,                      usual},
    {bf16,          f16 | f4,                   absent,                     usual},
    {f64,           f32 | bf16,                 absent,                     usual},
    {f64,           i32 | i64,                  absent,                     to_zero},
    {f8,            f32,                        absent,                     plain},
    {hif8,          f32 | f16,                  absent,                     plain},
    {f4,            bf16,                       absent,                     plain},
    {i4 | i8 | u8,  f16,                        plain,                      plain},
    {i4,            i16 | bf16,                 absent,                     plain},
    {i8,            i16 | i32,                  absent,                     plain},
    {u8,            u16 | u32,                  absent,                     plain},
    {i16,           f16,                        usual | plain,              usual | plain},
    {i16,           f32,                        plain,                      plain},
    {i16,           i4 | u8 | i32 | u32,        absent,                     plain},
    {u16,           u8 | u32,                   absent,                     plain},
    {i32,           f32,                        usual | plain,              usual | plain},
    {i32,           f16,                        any,                        any},
    {i32,           i16 | i64,                  plain,                      plain},
    {i32,           u8 | u16,                   absent,                     plain},
    {u32,           u8 | u16 | i16,             absent,                     plain},
    {i64,           f32,                        usual,                      usual},
    {i64,           i32,                        plain,                      plain},
    {i64,           f64,                        absent,                     usual},
    {c32,           c64,                        absent,                     plain},
    {c64,           c32,                        absent,                     usual | plain | to_odd},
    {c64,           c64,                        absent,                     usual},
};
// clang-format on
}  // namespace routes

void require_route(const Call& call, Type target, Type source, RoundMode mode) {
    Types targets = types::none;
    routes::RoundModes modes = routes::absent;
    for (const routes::Route& route : routes::all) {
        routes::RoundModes on_this_chip = Unit::is_910b() ? route.on_910b : route.on_950;
        if (route.from & only(source) && on_this_chip) {
            targets |= route.to;
            modes = route.to & only(target) ? on_this_chip : modes;
        }
    }
    require_pair(call, target, source, targets);
    if (!(modes & routes::mode(mode))) {
        report("wrong rounding mode", call.origin())
            .number("target", int(target))
            .number("source", int(source))
            .number("mode", int(mode))
            .number("modes", modes);
        stop_here();
    }
}

void require_whole_bytes(const Call& call, const Run& run, Type target, Type source) {
    if (run.lane % 2 && std::min(bits_of(target), bits_of(source)) == 4) {
        report("mask splits a byte", call.origin()).number("lane", run.lane);
        stop_here();
    }
}

// `convert_some` takes a target, a source and a count.
template <typename Convert>
void convert_runs(Call& call, const Operand& target, const Operand& source, const Lanes& lanes, Convert convert_some) {
    View to = call.view(target), from = call.view(source);
    Walk walk(call, lanes, {&target, &source});
    for (const Run& run : walk) {
        require_whole_bytes(call, run, target.type, source.type);
        size_t source_size = size_of(run.count, source.type), target_size = size_of(run.count, target.type);
        const char* elements = call.read(from, run.offset[1], source_size);
        char* results = call.write(to, run.offset[0], target_size);
        expect_source_to_last(call, {to, target.type, run.offset[0]}, {from, source.type, run.offset[1]}, run.count,
                              walk.lanes_per_repeat());

        // A device converts one repeat at a time. That shows if results overwrite elements that are still to come.
        bool overlaps = results < elements + source_size && elements < results + target_size;
        size_t step = overlaps && target_size > source_size ? walk.lanes_per_repeat() : run.count;
        for (size_t done = 0; done < run.count; done += step) {
            size_t count = std::min(step, run.count - done);
            int64_t written = size_of(done, target.type), read = size_of(done, source.type);
            convert_some(results + written, elements + read, count);
            pass_on_definedness({to, target.type, run.offset[0] + written}, {{from, source.type, run.offset[1] + read}},
                                count);
        }
    }
}

void convert_tensor(Call& call, const Operand& target, const Operand& source, RoundMode mode, const Lanes& lanes) {
    Conversion conversion{target.type, source.type, mode, saturation_of_cast(call.unit, target.type)};
    convert_runs(call, target, source, lanes, [&](void* results, const void* elements, size_t count) {
        convert(results, elements, conversion, count);
    });
}

void convert_tensor_scaled(Call& call, const Operand& target, const Operand& source, const Lanes& lanes) {
    float scale = scale_for(call);
    Saturation saturation = saturation_of_cast(call.unit, target.type);
    convert_runs(call, target, source, lanes, [&](void* results, const void* elements, size_t count) {
        convert_scaled(results, elements, scale, saturation, count);
    });
}

[[noreturn]] void stop_for_lack_of(const Call& call, const char* setting) {
    report("no scale", call.origin()).text("setting", setting);
    stop_here();
}

uint8_t quantized(int16_t value, const Quantization& how) {
    constexpr uint32_t used_bits = 0xFFFFE000;  // of the scale: a device takes ten of its fraction
    float product = value * __builtin_bit_cast(float, __builtin_bit_cast(uint32_t, how.scale) & used_bits);
    int sum = int(product != product ? 0 : std::clamp(std::rint(product), -256.0f, 255.0f)) + how.offset;
    return how.is_signed ? std::clamp(sum, INT8_MIN, INT8_MAX) : std::clamp(sum, 0, UINT8_MAX);
}

// For each lane of a block.
std::array<Quantization, Quantization::per_table> quantizations_for(Call& call, bool uses_table) {
    std::array<Quantization, Quantization::per_table> each;
    const SpecialRegisters& special = call.unit.special;
    if (uses_table && special.quantization_table) {
        View table = call.view(*special.quantization_table, sizeof(Quantization));
        std::memcpy(&each, call.read(table, 0, sizeof each), sizeof each);
    } else if (!uses_table && special.quantization) {
        each.fill(*special.quantization);
    } else {
        stop_for_lack_of(call, uses_table ? "SetDeqScale(table, info)" : "SetDeqScale(scale, offset, signMode)");
    }
    return each;
}

}  // namespace

// The 950 starts with a scale of 1, and the 910B with whatever an earlier kernel left.
float scale_for(const Call& call) {
    if (!call.unit.special.scale && Unit::is_910b()) {
        stop_for_lack_of(call, "SetDeqScale(half(1))");
    }
    return call.unit.special.scale.value_or(1);
}

void convert_scaled(void* target, const void* source, float scale, Saturation saturation, size_t count,
                    bool drops_negatives) {
    float products[chunk_size];
    for (size_t done = 0; done < count; done += chunk_size) {
        size_t size = std::min(chunk_size, count - done);
        for (size_t i = 0; i < size; ++i) {
            float product = static_cast<const int32_t*>(source)[done + i] * scale;
            products[i] = drops_negatives && product <= 0 ? 0 : product;
        }
        convert(static_cast<uint16_t*>(target) + done, products,
                {Type::float16, Type::float32, RoundMode::CAST_RINT, saturation}, size);
    }
}

void cast(const Operand& target, const Operand& source, RoundMode mode, const Lanes& lanes) {
    Call call(Unit::calling_from(ASC_SIM_CALLER), Pipe::V);
    // A device skips a cast in a mode that it lacks. Generic code relies on that, when it casts a float onto itself.
    if (target.type == source.type && target.local.data == source.local.data && mode == RoundMode::CAST_NONE) {
        return;
    }
    require_route(call, target.type, source.type, mode);
    require_count_for(call, source.type, lanes, types::f64 | types::complexes);
    require_count_for(call, target.type, lanes, types::f64);
    if (source.type == Type::int32 && target.type == Type::float16) {
        convert_tensor_scaled(call, target, source, lanes);
    } else {
        convert_tensor(call, target, source, mode, lanes);
    }
}

void round_to_whole(const Operand& target, const Operand& source, RoundMode mode, const Lanes& lanes) {
    Call call(Unit::calling_from(ASC_SIM_CALLER), Pipe::V);
    call.require_type(source.type, types::none, types::floats | types::bf16);
    call.require("roundMode", int(mode), int(RoundMode::CAST_RINT), int(RoundMode::CAST_TRUNC));
    convert_tensor(call, target, source, mode, lanes);
}

void quantize(const Operand& target, const Operand& source, const Lanes& lanes, bool uses_table, bool fills_high_half) {
    using namespace types;
    Call call(Unit::calling_from(ASC_SIM_CALLER), Pipe::V);
    call.require_type(source.type, i16 | i32, i16 | i32);
    require_pair(call, target.type, source.type, source.type == Type::int32 ? f16 : i8 | u8);
    if (source.type == Type::int32) {
        return convert_tensor_scaled(call, target, source, lanes);
    }
    auto each = quantizations_for(call, uses_table);
    View to = call.view(target), from = call.view(source);
    Operand blocks{target.local, Type::int16, target.block_stride, target.repeat_stride};
    for (const Run& run : Walk(call, lanes, {&blocks, &source})) {
        auto values = reinterpret_cast<const int16_t*>(call.read(from, run.offset[1], 2 * run.count));
        for (size_t done = 0, count; done < run.count; done += count) {
            size_t lane = (run.lane + done) % each.size();
            count = std::min(each.size() - lane, run.count - done);
            int64_t offset = run.offset[0] + 2 * (done - lane) + fills_high_half * each.size() + lane;
            uint8_t bytes[Quantization::per_table];
            std::transform(values + done, values + done + count, &each[lane], bytes, quantized);
            std::memcpy(call.write(to, offset, count), bytes, count);
            pass_on_definedness({to, target.type, offset}, {{from, source.type, int64_t(run.offset[1] + 2 * done)}},
                                count);
        }
    }
}

void set_scale(float scale) { Unit::calling_from(ASC_SIM_CALLER).special.scale = scale; }

void set_quantization(const Quantization& for_all_lanes) {
    Unit::calling_from(ASC_SIM_CALLER).special.quantization = for_all_lanes;
}

void set_quantization_table(const Local& table) {
    Unit::calling_from(ASC_SIM_CALLER).special.quantization_table = table;
}

}  // namespace asc_sim::vector
