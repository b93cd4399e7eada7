// The runtime's side of the library's functions that work along rows: reductions, SoftMax and normalisation.
#pragma once

#include "asc_sim/calls/library.h"

#pragma GCC visibility push(default)
namespace asc_sim::library {

enum class Fold : uint8_t { sum, mean, max, min, product, any, all };
enum class Axis : uint8_t { first, last };

// ReduceSum and its kin with a pattern. The 910B's rows are padded to whole blocks, and the 950's are not.
void reduce_axis(Fold fold, const Operand& target, const Operand& source, int64_t rows, int64_t columns, Axis axis,
                 bool reuses_source, const Scratch& scratch);

// Sum and Mean.
void reduce_rows(Fold fold, const Operand& target, const Operand& source, const Grid& grid, const Scratch& scratch);

void sum_up(const Operand& target, const Operand* last_row, const Operand& source, const Grid& grid, Axis axis,
            const Scratch& scratch);

struct Softmax {
    enum Kind : uint8_t {
        alone,           // it has no sums and maxima
        with_totals,     // it writes them, a block for each row
        from_totals,     // it reads them
        log10_of_it,     // as with_totals
        gradient,        // `sums` is the gradient that comes in
        gradient_front,  // the same, but the result is a block for each row
    };

    Kind kind;
    Operand target, source;
    Grid grid;
    bool is_in_fractals = false;
    Operand sums = {}, maxima = {};
};

void softmax(const Softmax& call, const Scratch& scratch);

// Fills each row whose maximum has these bits, and says whether there was one. The maxima are `step` elements apart.
bool replace_rows(const Operand& results, const Grid& grid, bool is_in_fractals, const Operand& maxima, int64_t step,
                  uint32_t bits, Scalar value);

// Each row of the result is (source - mean) / sqrt(variance + epsilon) * gamma + beta.
struct Norm {
    enum Kind : uint8_t {
        root_mean_square,  // it takes the mean to be 0, and has no statistics
        layer,             // it writes the means and variances, in the source's type
        layer_variance,    // the same, as floats
        layer_rstd,        // it writes the means and rstds, which are 1 / sqrt(variance + epsilon)
        given_statistics,  // it reads the means and variances, and writes only the rstds
    };

    Kind kind;
    Operand target, source;
    Grid grid;
    float epsilon;
    const Operand *gamma, *beta;  // null where the kernel leaves them out
    Operand means = {}, variances = {}, rstds = {};
    bool reuses_source = false;
};

void normalize(const Norm& call, const Scratch& scratch);

// Welford's method keeps a mean and a sum of squared deviations for each column, and merges the columns at the end.
struct Moments {
    Operand means, squares;
};

// Columns from `used` to `carried` are copied.
void add_to_moments(const Moments& targets, const Moments& sources, const Operand& row, int64_t used, int64_t carried,
                    float weight, const Scratch& scratch);

// How many values each column has seen.
struct Counts {
    const Operand* each;  // without it, the first `head_columns` have seen `head`, and the others `tail`
    int64_t columns, head_columns, head, tail;
};

void merge_moments(const Moments& targets, const Moments& sources, const Counts& counts, float mean_scale,
                   float variance_scale, const Scratch& scratch);

}  // namespace asc_sim::library
#pragma GCC visibility pop
