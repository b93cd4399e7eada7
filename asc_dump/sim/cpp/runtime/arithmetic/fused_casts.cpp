// The calls that compute in the type of their sources, and cast the result to another.
#include "arithmetic/casts.h"
#include "vector/control.h"
#include "vector/feeds.h"
#include "vector/type_rules.h"

namespace asc_sim::vector {
namespace {

Operation operation_of(FusedCast fused) {
    switch (fused) {
        case FusedCast::AddReluCast: return Operation::AddRelu;
        case FusedCast::SubReluCast: return Operation::SubRelu;
        case FusedCast::AddDeqRelu: return Operation::Add;
        default: return Operation::Mul;
    }
}

// What the call can make of this type, on this chip.
Types targets_of(FusedCast fused, Type source) {
    using namespace types;
    auto from = [&](Types sources, Types targets) { return sources & only(source) ? targets : none; };
    Types from_longs = Unit::is_910b() ? none : from(i64, f32 | i32);
    switch (fused) {
        case FusedCast::MulCast: return from(f16, bytes) | from_longs;
        case FusedCast::MulsCast: return Unit::is_910b() ? none : from(f32, f16);
        case FusedCast::AddDeqRelu: return from(i32, f16);
        default: return from(f16 | i16, i8) | from(f32, f16) | from_longs;
    }
}

}  // namespace

void apply(FusedCast fused, const Operand& target, const Arguments& sources, const Lanes& lanes) {
    Call call(Unit::calling_from(ASC_SIM_CALLER), Pipe::V);
    Type type = sources.a.operand.type;
    require_pair(call, target.type, type, targets_of(fused, type));
    bool is_scaled = fused == FusedCast::AddDeqRelu;
    if (is_scaled && Unit::is_910b()) {
        call.unit.use_top_of_buffer();
    }
    RoundMode rounding = fused == FusedCast::MulsCast ? RoundMode::CAST_ROUND : RoundMode::CAST_RINT;
    Conversion conversion{target.type, type, rounding, saturation_of_cast(call.unit, target.type)};
    View to = call.view(target);
    Feeds feeds(call, sources);
    for (const Run& run : Walk(call, lanes, {&target, &sources.a.operand, &sources.b.operand})) {
        Source a = feeds.a.read(run.offset[1], run.count), b = feeds.b.read(run.offset[2], run.count);
        std::vector<char> uncast(size_of(run.count, type));
        compute(operation_of(fused), uncast.data(), type, a, b, run.count);
        char* results = call.write(to, run.offset[0], size_of(run.count, target.type));
        if (is_scaled) {
            convert_scaled(results, uncast.data(), scale_for(call), conversion.saturation, run.count,
                           /*drops_negatives=*/true);
        } else {
            convert(results, uncast.data(), conversion, run.count);
        }
        feeds.pass_on_definedness({to, target.type, run.offset[0]}, run.count);
    }
}

}  // namespace asc_sim::vector
