// The calls that reduce a tensor, or each group of its lanes, to the sum, the largest or the smallest element.
#include "asc_sim/calls/reductions.h"

#include "vector/elementwise.h"
#include "vector/reducer.h"
#include "vector/type_rules.h"

namespace asc_sim::vector {
namespace {

// What the register holds after a search for the largest or the smallest element.
template <typename Number>
void keep_extreme(Unit& unit, Number value, uint32_t index, Type type, LaneState state) {
    uint64_t bits = 0;
    narrow(&bits, type, &value, 1);
    unit.special.extreme = state == LaneState::defined ? std::optional(bits | uint64_t(index) << 32) : std::nullopt;
}

// How a chip carries out ReduceSum, ReduceMax or ReduceMin. Users see that in the last bits of a sum, in the work
// tensor, and in the waits that the call has inside it.
struct Method {
    enum { tree, repeat_by_repeat, lane_by_lane } order = tree;
    size_t work_count = 0;  // elements
    bool ends_in_scalar_code = false;
};

// `count` is 0 for the form with a mask.
Method method_on_910b(ReduceType kind, bool gives_index, size_t count, size_t repeats, size_t per_repeat) {
    if (kind == ReduceType::SUM) {
        return count ? Method{Method::repeat_by_repeat, 0, true} : Method{Method::tree, repeats, repeats <= per_repeat};
    }
    bool has_tail = count > per_repeat && count % per_repeat;  // which is searched by itself
    size_t found = 2 * (repeats - has_tail);                   // each repeat leaves a value and an index
    if (!gives_index) {
        return {Method::tree, found, true};
    }
    if (repeats == 1) {
        return {};
    }
    // To trace the index back, it keeps what each round finds, from the start of a block.
    size_t per_block = per_repeat * block_size / repeat_size, kept = 0;
    for (; found > 2; found = 2 * ((found + per_repeat - 1) / per_repeat)) {
        kept += (found + per_block - 1) / per_block * per_block;
    }
    return {Method::tree, kept + found, true};
}

Method method_on_950(ReduceType kind, Type type, const Lanes& lanes, bool is_counter_mode, size_t repeats) {
    if (kind != ReduceType::SUM) {
        return {};
    }
    bool has_count = lanes.kind == Lanes::count, keeps_sum = has_count && is_float(type);
    if (bits_of(type) == 64 || repeats <= (has_count || is_counter_mode ? 4 : 1)) {
        return {Method::lane_by_lane, 0, keeps_sum};
    }
    return {Method::tree, repeats, keeps_sum};
}

// Returns whether scalar code then waits for the result.
template <typename Number>
bool reduce_all_as(Call& call, ReduceType kind, const Local& target, const Operand& source, const Local& work,
                   const Lanes& lanes, bool gives_index) {
    Unit& unit = call.unit;
    size_t size = size_of(1, source.type);
    View to = call.view(target, size, size);
    Walk walk(call, lanes, {&source}, Walk::Joining::across_repeats, INT32_MAX);
    Reducer<Number> reducer(call, kind, source, walk);
    if (!reducer.size()) {
        return false;
    }
    size_t per_repeat = walk.lanes_per_repeat(), repeats = reducer.size() / per_repeat;
    size_t count = lanes.kind == Lanes::count ? lanes.low : lanes.kind == Lanes::kept ? reducer.size() : 0;
    Method method = Unit::is_910b() ? method_on_910b(kind, gives_index, count, repeats, per_repeat)
                                    : method_on_950(kind, source.type, lanes, unit.modes.is_counter_mode, repeats);
    use_as_scratch(call, work, size, method.work_count);

    LaneState state = reducer.state_of(0, reducer.size());
    uint32_t lane = 0;
    Number result = kind != ReduceType::SUM ? reducer.extreme(0, reducer.size(), gives_index ? &lane : nullptr)
                    : method.order == Method::repeat_by_repeat ? reducer.sum_repeat_by_repeat(per_repeat)
                    : method.order == Method::lane_by_lane     ? reducer.sum_lane_by_lane(per_repeat)
                                                               : reducer.sum_as_tree();
    uint64_t bits = 0, index = lane / per_repeat * source.repeat_stride * block_size / size + lane % per_repeat;
    narrow(&bits, source.type, &result, 1);
    char* place = call.write(to, 0, (1 + gives_index) * size);
    std::memcpy(place, &bits, size);
    std::memcpy(place + size, &index, gives_index * size);
    to.set_defined(0, (1 + gives_index) * size, state == LaneState::defined);

    if (kind != ReduceType::SUM) {
        keep_extreme(unit, result, index, source.type, state);
    } else if (count) {
        unit.special.sum = state == LaneState::defined ? std::optional(bits) : std::nullopt;
    }
    return method.ends_in_scalar_code;
}

// Where the value and the index lie in the result for one group.
struct ResultLayout {
    ResultLayout(ReduceOrder order, size_t element_size)
        : value_size(order == ReduceOrder::ORDER_ONLY_INDEX ? 0 : element_size),
          index_size(order == ReduceOrder::ORDER_ONLY_VALUE ? 0
                     : value_size                           ? value_size
                                                            : sizeof(uint32_t)),
          value_offset(order == ReduceOrder::ORDER_INDEX_VALUE ? index_size : 0),
          index_offset(value_offset ? 0 : value_size) {}

    size_t size() const { return value_size + index_size; }

    size_t value_size, index_size, value_offset, index_offset;
};

// `results` has `size` bytes for each group. Neighbours that are alike are written together.
void write_results(Call& call, const View& to, const std::vector<char>& results, const std::vector<LaneState>& states,
                   size_t per_repeat, size_t repeat_stride) {
    size_t size = results.size() / states.size();
    for (size_t first = 0, end; first < states.size(); first = end) {
        for (end = first + 1;
             end < states.size() && states[end] == states[first] && (end % per_repeat || repeat_stride == 1);) {
            ++end;
        }
        if (states[first] == LaneState::masked && Unit::is_910b()) {  // the 950 writes the neutral value
            continue;
        }
        int64_t offset = (first / per_repeat * repeat_stride * per_repeat + first % per_repeat) * size;
        std::memcpy(call.write(to, offset, (end - first) * size), &results[first * size], (end - first) * size);
        to.set_defined(offset, (end - first) * size, states[first] != LaneState::undefined);
    }
}

template <typename Number>
void reduce_groups_as(Call& call, Group group, ReduceType kind, const Operand& target, const Operand& source,
                      const Lanes& lanes, ReduceOrder order) {
    Walk walk(call, lanes, {&source});
    size_t per_block = block_size / size_of(1, source.type);
    size_t per_group = group == Group::pair ? 2 : group == Group::block ? per_block : walk.lanes_per_repeat();
    size_t groups_per_repeat = walk.lanes_per_repeat() / per_group;
    ResultLayout layout(order, size_of(1, target.type));
    View to = call.view(target, std::min<size_t>(block_size, groups_per_repeat * layout.size()));
    Reducer<Number> reducer(call, kind, source, walk);
    if (!reducer.size()) {
        return;
    }
    std::vector<LaneState> states(reducer.size() / per_group);
    std::vector<char> results(states.size() * layout.size());
    for (size_t i = 0; i < states.size(); ++i) {
        states[i] = reducer.state_of(i * per_group, per_group);
    }
    if (kind == ReduceType::SUM) {
        narrow(results.data(), target.type, reducer.sums(per_group).data(), states.size());
    }
    for (size_t i = 0; kind != ReduceType::SUM && i < states.size(); ++i) {
        uint32_t index = 0;
        Number value = reducer.extreme(i * per_group, per_group, layout.index_size ? &index : nullptr);
        char* result = &results[i * layout.size()];
        narrow(result + layout.value_offset, target.type, &value, layout.value_size ? 1 : 0);
        std::memcpy(result + layout.index_offset, &index, layout.index_size);
    }
    if (kind != ReduceType::SUM && group == Group::repeat) {
        uint32_t index = 0;
        Number value = reducer.extreme(0, reducer.size(), &index);
        keep_extreme(call.unit, value, index, source.type, *std::max_element(states.begin(), states.end()));
    }
    write_results(call, to, results, states, groups_per_repeat, target.repeat_stride);
}

uint64_t read_register(Unit& unit, std::optional<uint64_t> contents, const char* writer) {
    if (!contents && process.settings.checks) {
        report("undefined register", origin_on(Pipe::S, unit.scalar)).text("writer", writer);
    }
    return contents.value_or(0x0101010101010101U * uint64_t(poison));
}

}  // namespace

void reduce_all(ReduceType kind, const Local& target, const Operand& source, const Local& work, const Lanes& lanes,
                bool gives_index) {
    using namespace types;
    Unit& unit = Unit::calling_from(ASC_SIM_CALLER);
    bool ends_in_scalar_code;
    {
        Call call(unit, Pipe::V);
        call.require_type(source.type, floats, floats | longs | (kind == ReduceType::SUM ? i32 | u32 : words));
        require_count_for(call, source.type, lanes);
        auto reduce = is_float(source.type) ? reduce_all_as<float> : reduce_all_as<int64_t>;
        ends_in_scalar_code = reduce(call, kind, target, source, work, lanes, gives_index);
    }
    if (ends_in_scalar_code) {
        unit.wait_inside_call({Pipe::V, Pipe::S});
    }
}

void reduce_groups(Group group, ReduceType kind, const Operand& target, const Operand& source, const Lanes& lanes,
                   ReduceOrder order) {
    using namespace types;
    Call call(Unit::calling_from(ASC_SIM_CALLER), Pipe::V);
    call.require_type(source.type, floats, group == Group::repeat ? floats | words : floats);
    Types of_sum = source.type == Type::int16 ? i32 : source.type == Type::uint16 ? u32 : only(source.type);
    require_pair(call, target.type, source.type, kind == ReduceType::SUM ? of_sum : only(source.type));
    call.require("dstRepStride", int32_t(target.repeat_stride), 0, UINT16_MAX);
    auto reduce = is_float(source.type) ? reduce_groups_as<float> : reduce_groups_as<int64_t>;
    reduce(call, group, kind, target, source, lanes, order);
}

uint64_t last_sum() {
    Unit& unit = Unit::calling_from(ASC_SIM_CALLER);
    return read_register(unit, unit.special.sum, "ReduceSum with a count");
}

uint64_t last_extreme() {
    Unit& unit = Unit::calling_from(ASC_SIM_CALLER);
    if (!Unit::is_910b()) {
        unit.refuse("register for the largest or smallest element");
    }
    return read_register(unit, unit.special.extreme, "WholeReduceMax or WholeReduceMin");
}

}  // namespace asc_sim::vector
