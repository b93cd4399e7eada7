// The arithmetic of reductions: it reads a call's lanes, and finds their sums and extremes as a device would.
#pragma once

#include <limits>

#include "asc_sim/calls/reductions.h"
#include "vector/control.h"
#include "vector/numbers.h"
#include "vector/walk.h"

namespace asc_sim::vector {

// Of a lane, or of a group of lanes. A group has the last of these that any of its lanes has.
enum class LaneState : uint8_t { masked, defined, undefined };

// A plain loop over integers vectorises, unlike std::minmax_element.
template <typename Number, typename Key>
auto range_of_keys(const Number* values, size_t count, Key key) {
    auto lowest = key(values[0]), highest = lowest;
    for (size_t i = 0; i < count; ++i) {
        lowest = std::min(lowest, key(values[i]));
        highest = std::max(highest, key(values[i]));
    }
    return std::pair(lowest, highest);
}

inline std::pair<int64_t, int64_t> range_of(const int64_t* values, size_t count) {
    return range_of_keys(values, count, [](int64_t value) { return value; });
}

// With the magnitudes of the negative ones inverted, floats compare as integers do. NaNs lie beyond the infinities.
inline std::pair<float, float> range_of(const float* values, size_t count) {
    auto inverted = [](int32_t bits) { return bits ^ (bits >> 31 & INT32_MAX); };
    auto [lowest, highest] =
        range_of_keys(values, count, [&](float value) { return inverted(__builtin_bit_cast(int32_t, value)); });
    return {__builtin_bit_cast(float, inverted(lowest)), __builtin_bit_cast(float, inverted(highest))};
}

// All the lanes of a call's repeats, in a row, as float or int64_t. A masked lane holds a value that changes no result.
template <typename Number>
class Reducer {
public:
    Reducer(Call& call, ReduceType kind, const Operand& source, const Walk& walk)
        : kind_(kind), type_(source.type), saturates_(saturates_arithmetic(call.unit, source.type)) {
        View from = call.view(source);
        size_t size = size_of(1, type_);
        for (const Run& run : walk) {
            const char* elements = call.read(from, run.offset[0], run.count * size);
            size_t first = walk.position_of(run);
            values_.resize(walk.whole_repeats_for(first + run.count), neutral());
            states_.resize(values_.size(), LaneState::masked);
            widen(&values_[first], elements, type_, run.count);
            order_as_signed(&values_[first], run.count);
            std::fill_n(&states_[first], run.count, LaneState::defined);
            for (size_t i = from.is_defined(run.offset[0], run.count * size) ? run.count : 0; i < run.count; ++i) {
                states_[first + i] =
                    from.is_defined(run.offset[0] + i * size, size) ? LaneState::defined : LaneState::undefined;
            }
        }
    }

    // Of a register, which has a state for each lane.
    Reducer(const Unit& unit, ReduceType kind, Source lanes, std::vector<LaneState> states)
        : kind_(kind),
          type_(lanes.type),
          saturates_(saturates_arithmetic(unit, type_)),
          values_(states.size()),
          states_(std::move(states)) {
        widen(values_.data(), lanes.data, type_, size());
        order_as_signed(values_.data(), size());
        std::transform(values_.begin(), values_.end(), states_.begin(), values_.begin(),
                       [masked = neutral()](Number value, LaneState state) {
                           return state == LaneState::masked ? masked : value;
                       });
    }

    size_t size() const { return states_.size(); }

    LaneState state_of(size_t first, size_t count) const {
        uint8_t state = 0;
        for (size_t i = first; i < first + count; ++i) {
            state = std::max(state, uint8_t(states_[i]));
        }
        return LaneState(state);
    }

    // The largest or the smallest. A NaN beats both. If `index` is given, it gets the first place of that value.
    Number extreme(size_t first, size_t count, uint32_t* index = nullptr) const {
        const Number* lanes = &values_[first];
        auto [lowest, highest] = range_of(lanes, count);
        Number best = lowest != lowest ? lowest : highest != highest || kind_ == ReduceType::MAX ? highest : lowest;
        for (size_t i = 0; index && i < count; ++i) {
            if (states_[first + i] != LaneState::masked && (lanes[i] == best || lanes[i] != lanes[i])) {
                *index = i;
                break;
            }
        }
        order_as_signed(&best, 1);
        return best;
    }

    // One for each group, whose size is a power of two. A device adds neighbours first. This uses the lanes up.
    const std::vector<Number>& sums(size_t group) {
        for (; group > 1; group /= 2) {
            values_.resize(values_.size() + values_.size() % 2);
            Number* level = values_.data();
            size_t count = values_.size() / 2;
#pragma omp simd
            for (size_t i = 0; i < count; ++i) {
                level[i] = level[2 * i] + level[2 * i + 1];
            }
            values_.resize(count);
            round_sums(level, count);
        }
        return values_;
    }

    // The three orders in which a device adds everything up.

    Number sum_as_tree() {
        while (values_.size() > 1) {
            sums(2);
        }
        return values_[0];
    }

    Number sum_repeat_by_repeat(size_t lanes_per_repeat) {
        Number total = 0;
        for (Number sum : sums(lanes_per_repeat)) {
            total += sum;
            round_sums(&total, 1);
        }
        return total;
    }

    Number sum_lane_by_lane(size_t lanes_per_repeat) {
        for (size_t apart = lanes_per_repeat; apart < values_.size(); apart *= 2) {
            for (size_t first = 0; first + apart < values_.size(); first += 2 * apart) {
                Number* lanes = &values_[first];
                std::transform(lanes, lanes + lanes_per_repeat, lanes + apart, lanes, std::plus());
                round_sums(lanes, lanes_per_repeat);
            }
        }
        values_.resize(lanes_per_repeat);
        return sum_as_tree();
    }

private:
    Number neutral() const {
        using Limits = std::numeric_limits<Number>;
        Number highest = Limits::has_infinity ? Limits::infinity() : Limits::max();
        Number lowest = Limits::has_infinity ? -highest : Limits::min();
        return kind_ == ReduceType::SUM ? 0 : kind_ == ReduceType::MAX ? lowest : highest;
    }

    // With its top bit flipped, a uint64_t compares as an int64_t. To flip it again undoes that.
    void order_as_signed(Number* values, size_t count) const {
        if constexpr (std::is_integral_v<Number>) {
            for (size_t i = 0; type_ == Type::uint64 && kind_ != ReduceType::SUM && i < count; ++i) {
                values[i] ^= INT64_MIN;
            }
        }
    }

    // Each sum of halves is a half.
    void round_sums(Number* sums, size_t count) const {
        for (size_t done = 0; type_ == Type::float16 && done < count; done += chunk_size) {
            uint16_t halves[chunk_size];
            size_t size = std::min(chunk_size, count - done);
            if (saturates_) {
                saturate(sums + done, type_, size);
            }
            narrow(halves, type_, sums + done, size);
            widen(sums + done, halves, type_, size);
        }
    }

    ReduceType kind_;
    Type type_;
    bool saturates_;
    std::vector<Number> values_;
    std::vector<LaneState> states_;
};

}  // namespace asc_sim::vector
