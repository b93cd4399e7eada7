// Reductions along one axis of a matrix, and running sums.
#include "asc_sim/calls/statistics.h"
#include "library/routine.h"

namespace asc_sim::library {
namespace {

// Any and All take only 0 and 1.
template <typename Number>
Value<Number> combined(Fold fold, Value<Number> a, Value<Number> b) {
    switch (fold) {
        case Fold::max:
        case Fold::any: return larger(a, b);
        case Fold::min:
        case Fold::all: return smaller(a, b);
        case Fold::product: return a * b;
        default: return a + b;
    }
}

template <typename Number>
Values<Number> folded(Fold fold, const Values<Number>& matrix, const Grid& grid, Axis axis) {
    bool is_last = axis == Axis::last;
    size_t length = is_last ? grid.columns : grid.rows, step = is_last ? 1 : grid.columns;
    Values<Number> results(is_last ? grid.rows : grid.columns);
    for (size_t i = 0; i < results.size() && length; ++i) {
        const Value<Number>* line = &matrix[is_last ? i * grid.columns : i];
        Value<Number> result = line[0];
        for (size_t j = 1; j < length; ++j) {
            result = combined(fold, result, line[j * step]);
        }
        results[i] = fold == Fold::mean ? result / Number(length) : result;
    }
    return results;
}

void require_type_of(const Routine& routine, Fold fold, Type type) {
    using namespace types;
    switch (fold) {
        case Fold::sum: return routine.require_type(type, f32, f32 | i32 | u32 | longs);
        case Fold::max:
        case Fold::min: return routine.require_type(type, floats, all_numbers);
        case Fold::any:
        case Fold::all: return routine.require_type(type, f32 | u8, f32 | u8);
        default: return routine.require_type(type, f32, f32);
    }
}

// The bytes that the vendor's code writes at the least, in scratch space or else in the source. It folds a matrix in
// two until one instruction can reduce what is left, so a small one needs none.
size_t partial_results(Fold fold, const Grid& grid, Type type, Axis axis) {
    size_t row_size = size_of(grid.columns, type);
    if (axis == Axis::first) {
        return grid.rows > 1 ? row_size : 0;
    }
    if (!Unit::is_910b() || fold == Fold::sum || fold == Fold::mean) {
        return row_size > vector::repeat_size ? vector::repeat_size * (Unit::is_910b() ? grid.rows : 1) : 0;
    }
    bool is_extreme = fold == Fold::max || fold == Fold::min;
    return row_size <= block_size ? 0
           : is_extreme           ? grid.rows * (row_size < vector::repeat_size ? block_size : vector::repeat_size)
                                  : block_size;
}

}  // namespace

void reduce_axis(Fold fold, const Operand& target, const Operand& source, int64_t rows, int64_t columns, Axis axis,
                 bool reuses_source, const Scratch& scratch) {
    Routine routine(Unit::calling_from(ASC_SIM_CALLER));
    require_type_of(routine, fold, source.type);
    bool is_910b = Unit::is_910b();
    Grid grid{rows, columns, is_910b ? int64_t(round_up(columns, per_block(source.type))) : columns};
    routine.require_grid(grid, source.type);
    auto reduce = [&](auto zero) {
        auto results = folded(fold, routine.load_rows<decltype(zero)>({source, !is_910b}, grid), grid, axis);
        size_t partial = partial_results(fold, grid, source.type, axis);
        for (int64_t row = 0; reuses_source && partial && row < rows; ++row) {
            routine.spoil({source, !is_910b}, row * grid.pitch, columns);
        }
        routine.use_scratch(scratch, reuses_source || (!is_910b && axis == Axis::first) ? 0 : partial);
        routine.store({target, !is_910b || axis == Axis::last}, 0, results);
    };
    is_float(source.type) ? reduce(0.0) : reduce(Integer(0));
}

void reduce_rows(Fold fold, const Operand& target, const Operand& source, const Grid& grid, const Scratch& scratch) {
    Routine routine(Unit::calling_from(ASC_SIM_CALLER));
    routine.require_type(source.type, types::floats, types::floats);
    routine.require_grid(grid, source.type, "inner");
    Reals results = folded(fold, routine.load_rows(source, grid), grid, Axis::last);
    size_t repeats = round_up(size_of(grid.columns, source.type), vector::repeat_size) / vector::repeat_size;
    if (Unit::is_910b() && repeats > 1) {
        routine.use_scratch(scratch, size_of(repeats, source.type));
        routine.final_mask = fold == Fold::mean ? grid.rows : repeats;  // its last count, now taken for bits
    }
    routine.store({target, true}, 0, results);
}

void sum_up(const Operand& target, const Operand* last_row, const Operand& source, const Grid& grid, Axis axis,
            const Scratch& scratch) {
    Routine routine(Unit::calling_from(ASC_SIM_CALLER));
    routine.require_type(source.type, types::floats, types::floats);
    routine.require_grid(grid, source.type, "inner");
    routine.require("outter", grid.rows, 1, INT32_MAX);
    Reals sums = routine.load_rows(source, grid);
    size_t step = axis == Axis::last ? 1 : grid.columns;
    for (size_t i = step; i < sums.size(); ++i) {
        if (axis == Axis::first || i % grid.columns) {
            sums[i] = sums[i] + sums[i - step];
        }
    }
    // The 910B widens halves. To sum along rows, it transposes 16 at a time there and back.
    bool is_widened = source.type == Type::float16;
    if (Unit::is_910b() && (axis == Axis::last || is_widened)) {
        size_t least = axis == Axis::last ? 16 * size_of(grid.columns, source.type) * (is_widened ? 3 : 2) : 0;
        routine.use_scratch(scratch, grid.columns * sizeof(float), least);
    }
    routine.store(target, 0, sums);
    if (last_row) {
        routine.store(*last_row, 0, Reals(sums.end() - grid.columns, sums.end()));
    }
}

}  // namespace asc_sim::library
