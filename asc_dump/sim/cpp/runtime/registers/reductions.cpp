// The register calls that reduce lanes to sums, extremes or counts.
#include <numeric>

#include "asc_sim/calls/register_arithmetic.h"
#include "registers/operands.h"
#include "vector/reducer.h"
#include "vector/type_rules.h"

namespace asc_sim::registers {
namespace {

using vector::LaneState;

template <typename Number>
void reduce_as(Function& function, ReduceType kind, Group group, Operand target, Operand source, const Mask& mask) {
    Selection selection(function, mask, source);
    Input input(function, source, selection);
    size_t element = element_size(source), count = lane_count(source), result_size = element_size(target);
    std::vector<LaneState> states(count, LaneState::defined);
    for (size_t lane = 0; (!selection.is_whole || input.state_bits) && lane < count; ++lane) {
        size_t at = lane * element;
        bool is_undefined = selection.states[at] || (selection.bytes[at] && state_of(input.span + at, element));
        states[lane] = is_undefined          ? LaneState::undefined
                       : selection.bytes[at] ? LaneState::defined
                                             : LaneState::masked;
    }
    vector::Reducer<Number> reducer(function.call.unit, kind, {input.span.bytes, source.type()}, std::move(states));

    size_t lanes = group == Group::pair ? 2 : group == Group::block ? vector::block_size / element : count;
    size_t groups = count / lanes;
    Row row;
    fill(row, size_of(target), 0, 0);
    for (size_t i = 0; i < groups; ++i) {
        std::memset(row.states + i * result_size, reducer.state_of(i * lanes, lanes) == LaneState::undefined,
                    result_size);
    }
    if (kind == ReduceType::SUM) {
        vector::narrow(row.bytes, target.type(), reducer.sums(lanes).data(), groups);
        return put(target, row);
    }
    uint32_t index = 0;
    for (size_t i = 0; i < groups; ++i) {
        Number extreme = reducer.extreme(i * lanes, lanes, group == Group::repeat ? &index : nullptr);
        if constexpr (std::is_integral_v<Number>) {  // with no lanes, it is the limit of this type
            vector::saturate(&extreme, target.type(), 1);
        }
        vector::narrow(row.bytes + i * result_size, target.type(), &extreme, 1);
    }
    if (group == Group::repeat) {
        std::memcpy(row.bytes + result_size, &index, std::min(result_size, sizeof index));
        std::memset(row.states + result_size, row.states[0], result_size);
    }
    put(target, row);
}

}  // namespace

void reduce(ReduceType kind, Group group, Operand target, Operand source, const Mask& mask) {
    using namespace vector::types;
    Function& function = Function::calling_from(ASC_SIM_CALLER);
    require_type(function, source,
                 floats | (group == Group::pair ? none : words) | (group == Group::repeat ? longs : none));
    Types widened = source.type() == Type::int16 ? i32 : source.type() == Type::uint16 ? u32 : none;
    Types own = vector::only(source.type());
    Types targets = kind != ReduceType::SUM || !widened ? own : group == Group::block ? own | widened : widened;
    vector::require_pair(function.call, target.type(), source.type(), targets);
    if (vector::is_float(source.type())) {
        reduce_as<float>(function, kind, group, target, source, mask);
    } else {
        reduce_as<int64_t>(function, kind, group, target, source, mask);
    }
}

void add_to_histogram(Operand counts, Operand source, const Mask& mask, uint32_t first_value, bool is_running) {
    Function& function = Function::calling_from(ASC_SIM_CALLER);
    require_type(function, source, vector::types::u8);
    vector::require_pair(function.call, counts.type(), source.type(), vector::types::u16);
    Selection selection(function, mask, source);
    Input values(function, source, selection), old(function, counts, Selection(register_size, 0, register_size));
    uint16_t found[UINT8_MAX + 1] = {};
    uint8_t state = 0;
    for (size_t i = 0; i < register_size; ++i) {
        found[values.span.bytes[i]] += selection.bytes[i] & 1;
        state |= (values.span.states[i] & selection.bytes[i]) | selection.states[i];
    }
    if (is_running) {
        std::partial_sum(found, std::end(found), found);
    }
    Row row;
    vector::compute(Operation::Add, row.bytes, counts.type(), {old.span.bytes, counts.type()},
                    {found + first_value, counts.type()}, lane_count(counts));
    inherit_states(row, counts, {&old});
    if (state & undefined) {
        std::memset(row.states, undefined, register_size);
    }
    put(counts, row);
}

}  // namespace asc_sim::registers
