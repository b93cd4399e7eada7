// SoftMax and its kin. The padding of a row has no part in its totals, but gets results like any other column.
#include <numeric>

#include "asc_sim/calls/statistics.h"
#include "library/routine.h"

namespace asc_sim::library {
namespace {

void require_plain_rows(const Routine& routine, Type type, const Grid& grid, bool is_in_fractals) {
    routine.require_type(type, types::floats, types::floats);
    if (is_in_fractals) {
        report("mode not simulated", routine.origin()).text("mode", "isDataFormatNZ");
        stop_here();
    }
    routine.require_grid(grid, type, "srcK");
}

// A row's total fills a block.
Reals load_totals(Routine& routine, const Operand& source, int64_t rows) {
    return routine.load_rows(source, {rows, 1, int64_t(per_block(source.type))});
}

void store_totals(Routine& routine, const Operand& target, const Reals& totals) {
    Reals blocks;
    for (Real total : totals) {
        blocks.insert(blocks.end(), per_block(target.type), total);
    }
    routine.store(target, 0, blocks);
}

// The 910B's code widens a row of halves into scratch space, and reduces rows there.
void use_scratch_for_rows(Routine& routine, const Softmax& call, const Scratch& scratch) {
    bool widens = call.source.type == Type::float16;
    size_t size = widens ? call.grid.pitch * sizeof(float) : call.kind == Softmax::from_totals ? 0 : sizeof(float);
    routine.use_scratch(scratch, Unit::is_910b() ? size : 0);
}

void forward(Routine& routine, const Softmax& call, Reals values, const Scratch& scratch) {
    auto [rows, columns, pitch] = call.grid;
    bool has_totals = call.kind == Softmax::from_totals;
    Reals sums = has_totals ? load_totals(routine, call.sums, rows) : Reals(rows);
    Reals maxima = has_totals ? load_totals(routine, call.maxima, rows) : Reals(rows, -INFINITY);
    for (int64_t row = 0; row < rows; ++row) {
        Real *first = &values[row * pitch], &sum = sums[row], &maximum = maxima[row];
        if (!has_totals) {
            maximum = std::accumulate(first, first + columns, maximum, [](Real a, Real b) { return larger(a, b); });
        }
        std::for_each(first, first + pitch, [&](Real& value) { value = (value - maximum).through(std::exp); });
        if (!has_totals) {
            sum = std::accumulate(first, first + columns, sum);
        }
        std::for_each(first, first + pitch, [&](Real& value) {
            value = call.kind == Softmax::log10_of_it ? (value / sum).through(std::log10) : value / sum;
        });
    }
    use_scratch_for_rows(routine, call, scratch);
    routine.store(call.target, 0, values);
    if (!has_totals && call.kind != Softmax::alone) {
        store_totals(routine, call.sums, sums);
        store_totals(routine, call.maxima, maxima);
    }
}

void backward(Routine& routine, const Softmax& call, Reals values, const Scratch& scratch) {
    auto [rows, columns, pitch] = call.grid;
    Reals gradient = routine.load(call.sums, 0, values.size()), sums;
    for (int64_t row = 0; row < rows; ++row) {
        Real *first = &values[row * pitch], *slopes = &gradient[row * pitch];
        Real sum = sums.emplace_back(std::inner_product(first, first + columns, slopes, Real()));
        std::transform(first, first + pitch, slopes, first,
                       [&](Real value, Real slope) { return (slope - sum) * value; });
    }
    use_scratch_for_rows(routine, call, scratch);
    call.kind == Softmax::gradient ? routine.store(call.target, 0, values) : store_totals(routine, call.target, sums);
}

}  // namespace

void softmax(const Softmax& call, const Scratch& scratch) {
    Unit& unit = Unit::calling_from(ASC_SIM_CALLER);
    bool is_backward = call.kind == Softmax::gradient || call.kind == Softmax::gradient_front;
    if (is_backward && Unit::is_910b()) {
        unit.wait_inside_call({Pipe::V, Pipe::S});
    }
    Routine routine(unit, Barriers::also_first);
    require_plain_rows(routine, call.source.type, call.grid, call.is_in_fractals);
    Reals values = routine.load(call.source, 0, call.grid.rows * call.grid.pitch);
    (is_backward ? backward : forward)(routine, call, std::move(values), scratch);
}

bool replace_rows(const Operand& results, const Grid& grid, bool is_in_fractals, const Operand& maxima, int64_t step,
                  uint32_t bits, Scalar value) {
    Routine routine(Unit::calling_from(ASC_SIM_CALLER));
    require_plain_rows(routine, results.type, grid, is_in_fractals);
    bool are_halves = maxima.type == Type::float16, has_found = false;
    Operand patterns{maxima.local, are_halves ? Type::uint16 : Type::uint32};
    Values<Integer> found = routine.load_rows<Integer>(patterns, {grid.rows, 1, step});
    for (int64_t row = 0; row < grid.rows; ++row) {
        if (!found[row].is_defined) {
            routine.spoil(results, row * grid.pitch, grid.columns);
        } else if (found[row].number == (are_halves ? uint16_t(bits) : bits)) {
            routine.store(results, row * grid.pitch, Reals(grid.columns, decode<double>(&value, results.type, 1)[0]));
            has_found = true;
        }
    }
    routine.unit.wait_inside_call({Pipe::V, Pipe::S});
    return has_found;
}

}  // namespace asc_sim::library
