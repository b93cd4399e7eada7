// The control register. Its fields for copies and masks are another view of the unit's `Modes`.
#include "vector/control.h"

#include "asc_sim/calls/control.h"

namespace asc_sim::vector {
namespace {

// In the order of their codes, which start at 1. With 0, copies do not accumulate.
constexpr Type accumulation_types[] = {Type::float32, Type::float16, Type::int16,
                                       Type::int32,   Type::int8,    Type::bfloat16};

}  // namespace

uint64_t get_control() {
    const Unit& unit = Unit::calling_from(ASC_SIM_CALLER);
    const Modes& modes = unit.modes;
    uint64_t bits = modes.control | uint64_t(modes.is_counter_mode) << control_bit::counter_mode |
                    uint64_t(!unit.saturates_floats) << control_bit::floats_overflow;
    if (modes.accumulation != Accumulation::none) {
        const Type* type = std::find(accumulation_types, std::end(accumulation_types), modes.accumulation_type);
        bits |= (type - accumulation_types + 1) << control_bit::accumulation_type;
        bits |= (int(modes.accumulation) - 1) << control_bit::accumulation;
    }
    return bits;
}

void set_control(uint64_t bits) {
    Unit& unit = Unit::calling_from(ASC_SIM_CALLER);
    Modes& modes = unit.modes;
    auto take = [&](int first, int width) {
        uint64_t field = bits >> first & ((1 << width) - 1);
        bits ^= field << first;
        return field;
    };
    modes.is_counter_mode = take(control_bit::counter_mode, 1);
    unit.saturates_floats = !take(control_bit::floats_overflow, 1);
    uint64_t type = take(control_bit::accumulation_type, 3), kind = take(control_bit::accumulation, 2);
    unit.require("CTRL[8:6]", type, 0, std::size(accumulation_types));
    unit.require("CTRL[10:9]", kind, 0, 2);
    modes.accumulation = type ? Accumulation(kind + 1) : Accumulation::none;
    modes.accumulation_type = type ? accumulation_types[type - 1] : modes.accumulation_type;
    modes.control = bits;
}

Saturation saturation_of_cast(const Unit& unit, Type target) {
    auto is_set = [&](int bit) { return unit.modes.control >> bit & 1; };
    bool is_integer = only(target) & (types::integers | types::i4);
    bool overflows = is_integer ? is_set(control_bit::casts_wrap) : !unit.saturates_floats;
    if (overflows && is_set(control_bit::overrides_casts)) {  // left to itself, a tensor's cast saturates
        return Saturation::off;
    }
    return is_set(control_bit::fp8_keeps_nan) ? Saturation::on_but_for_nan : Saturation::on;
}

bool saturates_arithmetic(const Unit& unit, Type type) {
    if (only(type) & types::integers) {
        return unit.modes.control >> control_bit::integers_saturate & 1;
    }
    return unit.saturates_floats && type == Type::float16;
}

uint32_t asked_buffer_size() { return Unit::calling_from(ASC_SIM_CALLER).core.launch().dynamic_shared_bytes(); }

void check_kernel_type(const char* name) {
    if (std::strstr(name, "_AIC_")) {
        Unit::calling_from(ASC_SIM_CALLER).refuse_cube("asks for cube cores");
    }
}

void require_950(const char* feature) {
    if (Unit::is_910b()) {
        Unit::calling_from(ASC_SIM_CALLER).refuse(feature);
    }
}

}  // namespace asc_sim::vector
