// Whole sorts, and TopK. All are stable. An undefined key could belong anywhere, so it leaves the whole order
// undefined.
#include <numeric>

#include "asc_sim/calls/arrangements.h"
#include "library/routine.h"

namespace asc_sim::library {
namespace {

constexpr size_t records_in_group = 32;

struct Order {
    Cargo::Indices indices;
    bool is_defined;

    Cargo applied_to(const Cargo& elements, size_t element_size) const {
        Cargo result = elements.picked(indices, element_size);
        if (!is_defined) {
            result.undefine(0, result.size());
        }
        return result;
    }
};

enum class Direction { down, up, up_after_nan };  // in the first two, NaN counts as the largest

// The keys are the first `count` of every `step` elements. One sort serves all types, through keys that are integers.
Order order_of(const Cargo& elements, Type type, size_t count, size_t step, Direction direction) {
    std::vector<std::pair<Integer, uint32_t>> keys;
    bool is_defined = true;
    Reals reals = decode<double>(elements.data(), type, is_float(type) ? count * step : 0);
    Values<Integer> integers = decode<Integer>(elements.data(), type, is_float(type) ? 0 : count * step);
    for (size_t i = 0; i < count; ++i) {
        Integer key;
        if (!is_float(type)) {
            key = integers[i * step].number;
        } else if (double real = reals[i * step].number; std::isnan(real)) {
            key = direction == Direction::up_after_nan ? INT64_MIN : INT64_MAX;
        } else {  // the bits of a magnitude are in the order of its value
            key = __builtin_bit_cast(int64_t, std::fabs(real)) * (real < 0 ? -1 : 1);
        }
        keys.emplace_back(direction == Direction::down ? -key : key, i);
        is_defined &= elements.is_defined(size_of(i * step, type), size_of(1, type));
    }
    std::sort(keys.begin(), keys.end());
    Order order{Cargo::Indices(count), is_defined};
    std::transform(keys.begin(), keys.end(), order.indices.begin(), [](auto& key) { return key.second; });
    return order;
}

// Those that the kernel has given, or else 0, 1, 2 and so on.
Cargo load_indices(Routine& routine, const Operand* given, size_t first, size_t count) {
    if (given) {
        return routine.load_bytes(*given, first, count);
    }
    Cargo::Indices numbers(count);
    std::iota(numbers.begin(), numbers.end(), 0);
    Cargo indices;
    indices.append(numbers.data(), count * sizeof(uint32_t));
    return indices;
}

Cargo::Indices every(size_t step, size_t first, size_t count) {
    Cargo::Indices indices(count);
    for (size_t i = 0; i < count; ++i) {
        indices[i] = first + i * step;
    }
    return indices;
}

}  // namespace

void merge_groups(const Operand& records, const Local& scratch, int64_t groups) {
    Routine routine(Unit::calling_from(ASC_SIM_CALLER), Barriers::also_first);
    routine.final_mask.reset();
    Operand whole{records.local, Type::uint64};
    size_t count = groups * records_in_group, size = sizeof(uint64_t);
    Cargo unsorted = routine.load_bytes(whole, 0, count);
    Order order = order_of(unsorted, records.type, count, size / size_of(1, records.type), Direction::down);
    routine.use_scratch({true, scratch}, Unit::is_910b() || groups > 1 ? count * size : 0);
    routine.store_bytes(whole, 0, order.applied_to(unsorted, size));
}

void split_records(const Operand& scores, const Operand& indices, const Local& records, int64_t groups) {
    Routine routine(Unit::calling_from(ASC_SIM_CALLER));
    routine.require_type(scores.type, types::floats, types::floats);
    routine.require("repeatTimes", groups, 0, 255);
    size_t count = groups * records_in_group, score_size = size_of(1, scores.type);
    Cargo both = routine.load_bytes(Operand{records, Type::uint64}, 0, count);
    routine.store_bytes(scores, 0, both.picked(every(sizeof(uint64_t) / score_size, 0, count), score_size));
    routine.store_bytes(indices, 0, both.picked(every(2, 1, count), sizeof(uint32_t)));
}

void sort_values(const Ranking& target, const Ranking& source, int64_t count, bool is_descending, bool reuses_source,
                 const Scratch& scratch) {
    Routine routine(Unit::calling_from(ASC_SIM_CALLER));
    Type type = source.values.type;
    routine.require_type(type, types::none, types::all_numbers);
    Cargo values = routine.load_bytes(source.values, 0, count);
    Cargo indices = load_indices(routine, source.indices, 0, count);
    Order order = order_of(values, type, count, 1, is_descending ? Direction::down : Direction::up);
    routine.use_scratch(scratch, count ? block_size : 0);
    if (reuses_source && size_of(1, type) > 1) {
        routine.spoil(source.values, 0, count);
    }
    routine.store_bytes(target.values, 0, order.applied_to(values, size_of(1, type)));
    if (target.indices) {
        routine.store_bytes(*target.indices, 0, order.applied_to(indices, size_of(1, target.indices->type)));
    }
}

void find_top(const Ranking& target, const Ranking& source, const Grid& grid, const Top& top, const Scratch& scratch) {
    Routine routine(Unit::calling_from(ASC_SIM_CALLER), Barriers::also_first);
    Type type = source.values.type;
    routine.require_type(type, types::floats, types::all_numbers);
    routine.require_grid(grid, type, "inner");
    routine.require("k", top.count, 1, grid.columns);
    Values<Integer> finished =
        top.finished ? routine.load<Integer>(*top.finished, 0, grid.rows) : Values<Integer>(grid.rows);
    std::vector<std::pair<Cargo, Cargo>> results;
    for (int64_t row = 0; row < grid.rows; ++row) {
        Cargo values = routine.load_bytes(source.values, row * grid.pitch, grid.columns);
        Cargo indices = load_indices(routine, source.indices, top.is_compact ? row * grid.pitch : 0, grid.columns);
        Order order =
            order_of(values, type, grid.columns, 1, top.is_largest ? Direction::down : Direction::up_after_nan);
        order.indices.resize(top.count);
        Cargo best_values = order.applied_to(values, size_of(1, type));
        if (finished[row].number) {  // each index is then n, the one after the last
            indices.append(&grid.columns, sizeof(int32_t));
            order = {Cargo::Indices(top.count, grid.columns), true};
        }
        results.emplace_back(std::move(best_values), order.applied_to(indices, sizeof(int32_t)));
    }
    routine.use_scratch(scratch, Unit::is_910b() ? grid.pitch * sizeof(uint64_t) : 0);
    auto pitch_of = [&](Type type) { return top.is_compact ? top.count : round_up(top.count, per_block(type)); };
    for (int64_t row = 0; row < grid.rows; ++row) {
        routine.store_bytes(target.values, row * pitch_of(type), std::move(results[row].first));
        routine.store_bytes(*target.indices, row * pitch_of(Type::int32), std::move(results[row].second));
    }
}

}  // namespace asc_sim::library
