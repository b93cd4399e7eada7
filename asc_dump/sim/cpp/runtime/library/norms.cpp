// LayerNorm, RmsNorm and their parts.
#include <numeric>

#include "asc_sim/calls/statistics.h"
#include "library/routine.h"

namespace asc_sim::library {
namespace {

// The older functions also work out the padding of each row.
bool is_older(Norm::Kind kind) { return kind == Norm::root_mean_square || kind == Norm::layer; }

// The 950 reads and writes single statistics, wherever they lie.
Tensor statistics(const Operand& operand) { return {operand, !Unit::is_910b()}; }

Real sum_of_squares(const Real* first, size_t count, Real centre) {
    auto add_square = [&](Real sum, Real value) { return sum + (value - centre) * (value - centre); };
    return std::accumulate(first, first + count, Real(), add_square);
}

}  // namespace

void normalize(const Norm& call, const Scratch& scratch) {
    Unit& unit = Unit::calling_from(ASC_SIM_CALLER);
    if (Unit::is_910b() && call.kind != Norm::layer) {  // scalar code reads the statistics of each row
        unit.wait_inside_call({Pipe::V, Pipe::S});
    }
    Routine routine(unit, is_older(call.kind) ? Barriers::after_steps : Barriers::also_first);
    routine.require_type(call.source.type, types::floats, is_older(call.kind) ? types::floats : types::reals);
    routine.require_grid(call.grid, call.source.type, "the length of a padded row");
    auto [rows, columns, pitch] = call.grid;
    Grid grid{rows, is_older(call.kind) ? pitch : columns, pitch};
    int64_t summed = call.kind == Norm::layer ? pitch : columns;  // as on a device, so its padding must be zeros
    bool is_given = call.kind == Norm::given_statistics;

    Reals values = routine.load_rows(call.source, grid), rstds;
    Reals gamma = call.gamma ? routine.load(*call.gamma, 0, grid.columns) : Reals(grid.columns, 1);
    Reals beta = call.beta ? routine.load(*call.beta, 0, grid.columns) : Reals(grid.columns);
    Reals means = is_given ? routine.load(statistics(call.means), 0, rows) : Reals(rows);
    Reals variances = is_given ? routine.load(statistics(call.variances), 0, rows) : Reals(rows);
    for (int64_t row = 0; row < rows; ++row) {
        Real* first = &values[row * grid.columns];
        if (!is_given) {
            bool is_centred = call.kind != Norm::root_mean_square;
            means[row] = is_centred ? std::accumulate(first, first + summed, Real()) / columns : 0;
            variances[row] = sum_of_squares(first, summed, means[row]) / columns;
        }
        Real rstd = rstds.emplace_back(1 / (variances[row] + call.epsilon).through(std::sqrt));
        for (int64_t column = 0; column < grid.columns; ++column) {
            first[column] = (first[column] - means[row]) * rstd * gamma[column] + beta[column];
        }
    }

    if (Unit::is_910b()) {
        routine.use_scratch(scratch, sizeof(float));
        if (call.reuses_source && call.source.type == Type::float32) {
            routine.spoil(call.source, 0, values.size());
        }
        if (call.kind != Norm::root_mean_square && !is_given) {
            unit.use_top_of_buffer();
        }
    }
    routine.store_rows(call.target, grid, values);
    if (call.kind != Norm::root_mean_square && !is_given) {
        routine.store(statistics(call.means), 0, means);
    }
    if (call.kind == Norm::layer || call.kind == Norm::layer_variance) {
        routine.store(statistics(call.variances), 0, variances);
    } else if (call.kind != Norm::root_mean_square) {
        routine.store(statistics(call.rstds), 0, rstds);
    }
}

void add_to_moments(const Moments& targets, const Moments& sources, const Operand& row, int64_t used, int64_t carried,
                    float weight, const Scratch& scratch) {
    Routine routine(Unit::calling_from(ASC_SIM_CALLER), Barriers::also_first);
    routine.require_type(row.type, types::floats, types::reals);
    size_t columns = std::max(used, carried);
    Reals values = routine.load(row, 0, used);
    Reals means = routine.load(sources.means, 0, columns), squares = routine.load(sources.squares, 0, columns);
    for (int64_t i = 0; i < used; ++i) {
        Real deviation = values[i] - means[i];
        means[i] = means[i] + deviation * weight;
        squares[i] = squares[i] + deviation * (values[i] - means[i]);
    }
    routine.use_scratch(scratch, Unit::is_910b() ? sizeof(float) : 0);
    routine.store(targets.means, 0, means);
    routine.store(targets.squares, 0, squares);
}

void merge_moments(const Moments& targets, const Moments& sources, const Counts& counts, float mean_scale,
                   float variance_scale, const Scratch& scratch) {
    Routine routine(Unit::calling_from(ASC_SIM_CALLER));
    Reals means = routine.load(sources.means, 0, counts.columns);
    Reals squares = routine.load(sources.squares, 0, counts.columns);
    Reals weights = counts.each ? routine.load(*counts.each, 0, counts.columns) : Reals(counts.columns, counts.tail);
    if (!counts.each) {
        std::fill_n(weights.begin(), std::min(counts.head_columns, counts.columns), counts.head);
    }
    Real mean = std::inner_product(means.begin(), means.end(), weights.begin(), Real()) * mean_scale, total;
    for (int64_t i = 0; i < counts.columns; ++i) {
        total = total + squares[i] + weights[i] * (means[i] - mean) * (means[i] - mean);
    }
    routine.use_scratch(scratch, sizeof(float));
    for (auto [target, result] : {std::pair{targets.means, mean}, {targets.squares, total * variance_scale}}) {
        Reals block(Unit::is_910b() ? per_block(target.type) : 1);
        block[0] = result;
        routine.store(statistics(target), 0, block);
    }
}

}  // namespace asc_sim::library
