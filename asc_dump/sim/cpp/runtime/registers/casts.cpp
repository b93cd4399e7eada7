// The register calls whose result has another type than their source.
#include "asc_sim/calls/register_arithmetic.h"
#include "registers/operands.h"
#include "vector/control.h"
#include "vector/numbers.h"
#include "vector/type_rules.h"

namespace asc_sim::registers {
namespace {

using AscendC::Reg::MaskMergeMode, AscendC::Reg::SatMode, vector::Saturation;

Types targets_of(Type source) {
    using namespace vector::types;
    constexpr Types hif8 = only(Type::hifloat8), e8m0 = only(Type::float8_e8m0);
    constexpr Types f8 = only(Type::float8_e4m3) | only(Type::float8_e5m2);
    constexpr Types f4 = only(Type::float4_e2m1) | only(Type::float4_e1m2);
    switch (source) {
        case Type::float32: return hif8 | f8 | f16 | bf16 | i16 | i32 | i64;
        case Type::float16: return i4 | i8 | u8 | hif8 | i16 | bf16 | i32 | f32;
        case Type::bfloat16: return f4 | e8m0 | f16 | i32 | f32;
        case Type::hifloat8: return floats;
        case Type::float8_e4m3:
        case Type::float8_e5m2: return f32;
        case Type::float8_e8m0:
        case Type::float4_e2m1:
        case Type::float4_e1m2: return bf16;
        case Type::int4: return i16 | f16 | bf16;
        case Type::int8: return i16 | i32 | f16;
        case Type::uint8: return u16 | u32 | f16;
        case Type::int16: return i4 | u8 | i32 | u32 | floats;
        case Type::uint16: return u8 | u32;
        case Type::int32: return u8 | i16 | u16 | i64 | f32;
        case Type::uint32: return u8 | i16 | u16;
        case Type::int64: return i32 | f32;
        default: return none;
    }
}

// The control register chooses, unless it leaves that to each cast. A cast that has no choice says UNKNOWN.
Saturation saturation_for(const Unit& unit, SatMode asked, Type target, Type source) {
    bool is_overridden = unit.modes.control >> vector::control_bit::overrides_casts & 1;
    if (source == Type::int16 && target == Type::uint32) {
        return Saturation::on;
    }
    if (!is_overridden && (asked == SatMode::NO_SAT || (asked == SatMode::UNKNOWN && vector::is_float(target)))) {
        return Saturation::off;
    }
    return vector::saturation_of_cast(unit, target);
}

// The lanes of a call between two widths. A lane is as wide as the wider type, and the layout says where in it the
// narrower lies. Beside a pair, the narrower type fills its register. The mask's bits are those of the source.
class Resizing {
public:
    Resizing(Function& function, Operand target, Operand source, RegLayout layout, const Mask& mask)
        : function_(function), target_(target), selection_(function, mask, source) {
        // A 4-bit type's lane has two elements.
        per_lane_ = std::min(vector::bits_of(target.type()), vector::bits_of(source.type())) == 4 ? 2 : 1;
        auto size_in_lane = [&](Operand operand) { return per_lane_ * vector::bits_of(operand.type()) / 8; };
        size_t wider = std::max(size_in_lane(target), size_in_lane(source));
        size_t narrower = std::min(size_in_lane(target), size_in_lane(source));
        bool has_pair = target.count() == 2 || source.count() == 2;
        if (!has_pair && narrower < wider) {
            function.call.require("the layout", int(layout), 0, wider / narrower - 1);
        }
        auto side_of = [&](Operand operand) {
            size_t size = size_in_lane(operand);
            return has_pair || size == wider ? Side{size, size, 0} : Side{size, wider, size * int(layout)};
        };
        from_ = side_of(source), to_ = side_of(target);
        lanes_ = size_of(source) / from_.step;
        selection_.keep_in_each(from_.step, from_.offset, from_.size);
    }

    size_t count() const { return lanes_ * per_lane_; }

    // The source's elements, in a row.
    Row take(Operand source) const {
        Row row;
        copy_lanes(row, from_.size, Input(function_, source, selection_).span + from_.offset, from_.step, from_.size,
                   lanes_);
        return row;
    }

    // From results in a row to their lanes. Each is defined if that element of both sources is.
    Row laid_out(Row& results, const Row& a, const Row& b) const {
        size_t size = lanes_ * from_.size;
        bool are_all_defined = !((bits_in(a.states, size) | bits_in(b.states, size)) & undefined);
        std::memset(results.states, 0, lanes_ * to_.size);
        for (size_t lane = 0; lane < lanes_; ++lane) {
            size_t bit = lane * from_.step + from_.offset, at = lane * from_.size;
            if (!selection_.bytes[bit] || selection_.states[bit]) {
                fill(results + lane * to_.size, to_.size, 0, selection_.states[bit] & undefined);
            } else if (!are_all_defined && (state_of(a + at, from_.size) || state_of(b + at, from_.size))) {
                std::memset(results.states + lane * to_.size, undefined, to_.size);
            }
        }
        Row row;
        fill(row, size_of(target_), 0, 0);
        copy_lanes(row + to_.offset, to_.step, results, to_.size, to_.size, lanes_);
        return row;
    }

private:
    // In bytes.
    struct Side {
        size_t size, step, offset;
    };

    Function& function_;
    Operand target_;
    Selection selection_;
    Side from_, to_;
    size_t lanes_, per_lane_;
};

Row converted(Function& function, Operand target, Operand source, RegLayout layout, RoundMode rounding,
              Saturation saturation, const Mask& mask) {
    Resizing lanes(function, target, source, layout, mask);
    Row elements = lanes.take(source), results;
    vector::convert(results.bytes, elements.bytes, {target.type(), source.type(), rounding, saturation}, lanes.count());
    return lanes.laid_out(results, elements, elements);
}

}  // namespace

void cast(Operand target, Operand source, AscendC::Reg::PackedCastTrait packed, const Mask& mask) {
    CastTrait trait = CastTrait::from(packed);
    Function& function = Function::calling_from(ASC_SIM_CALLER);
    vector::require_pair(function.call, target.type(), source.type(), targets_of(source.type()));
    Saturation saturation = saturation_for(function.call.unit, trait.satMode, target.type(), source.type());
    Row row = converted(function, target, source, trait.layoutMode, trait.roundMode, saturation, mask);
    if (trait.mrgMode == MaskMergeMode::MERGING) {
        return put(target, row, Selection(function, mask, target), true);
    }
    put(target, row);
}

void round_to_whole(Operand target, Operand source, RoundMode mode, const Mask& mask) {
    Function& function = Function::calling_from(ASC_SIM_CALLER);
    require_type(function, source, vector::types::floats | vector::types::bf16);
    Saturation saturation =
        vector::saturates_arithmetic(function.call.unit, source.type()) ? Saturation::on : Saturation::off;
    put(target, converted(function, target, source, RegLayout::ZERO, mode, saturation, mask));
}

void multiply_and_cast(Operand target, Operand source, float factor, RegLayout layout, const Mask& mask) {
    Function& function = Function::calling_from(ASC_SIM_CALLER);
    require_type(function, source, vector::types::f32);
    vector::require_pair(function.call, target.type(), source.type(), vector::types::f16);
    Resizing lanes(function, target, source, layout, mask);
    Row elements = lanes.take(source), results;
    vector::compute(Operation::Muls, elements.bytes, source.type(), {elements.bytes, source.type()},
                    {&factor, source.type(), true}, lanes.count());
    Saturation saturation = saturation_for(function.call.unit, SatMode::UNKNOWN, target.type(), source.type());
    vector::convert(results.bytes, elements.bytes, {target.type(), source.type(), RoundMode::CAST_ROUND, saturation},
                    lanes.count());
    put(target, lanes.laid_out(results, elements, elements));
}

void exp_of_difference(Operand target, Operand a, Operand b, RegLayout layout, const Mask& mask) {
    Function& function = Function::calling_from(ASC_SIM_CALLER);
    require_type(function, a, vector::types::floats);
    vector::require_pair(function.call, target.type(), a.type(), vector::types::f32);
    Resizing lanes(function, target, a, layout, mask);
    Row first = lanes.take(a), second = lanes.take(b), results;
    vector::compute(Operation::ExpSub, results.bytes, target.type(), {first.bytes, a.type()}, {second.bytes, a.type()},
                    lanes.count());
    put(target, lanes.laid_out(results, first, second));
}

// The results lie in a row, so those of a single register fill half of the target.
void modulus(Operand target, Operand source, const Mask& mask) {
    Function& function = Function::calling_from(ASC_SIM_CALLER);
    vector::require_pair(function.call, target.type(), source.type(), vector::only(vector::part_type(source.type())));
    Selection selection(function, mask, source), of_results(register_size, 0, 0);
    Input input(function, source, selection);
    size_t size = element_size(target), count = lane_count(source);
    Row wide, result;
    inherit_states(wide, source, {&input});
    fill(result, register_size, 0, 0);
    copy_lanes(result, size, wide, 2 * size, size, count);
    copy_lanes(of_results, size, selection, 2 * size, size, count);
    vector::compute(Operation::Modulus, result.bytes, target.type(), {input.span.bytes, source.type()}, {}, count);
    put(target, result, of_results);
}

}  // namespace asc_sim::registers
