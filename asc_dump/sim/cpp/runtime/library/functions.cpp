// The element-wise functions of calls/functions.inc.
#include "library/formulas.h"
#include "library/routine.h"

namespace asc_sim::library {
namespace {

using vector::Types;

// What the vendor's code for a function does besides computing. It is that for the 910B, unless the name says 950.
enum Habit {
    own_type = 1,      // its slices have the source's type, and not float. The precise variant has one more, of floats
    packed = 2,        // see `Slices`
    reuse = 4,         // with isReuseSource, a source of floats serves as one of the slices
    top = 8,           // it uses the top 8 KiB of UB
    also_950 = 16,     // most of the 950's functions work in registers, but this one uses scratch space
    precise_950 = 32,  // the same, in its precise variant only
};

struct Needs {
    constexpr Needs(int for_halves = 0, int for_floats = 0, int habits = 0)
        : for_halves(for_halves), for_floats(for_floats), habits(habits) {}

    bool has(Habit habit) const { return habits & habit; }

    int for_halves, for_floats, habits;
};

template <typename Number>
using Formula = Number (*)(Number a, Number b, Number c);

struct Row {
    Types on_910b, on_950;
    Needs needs;
    Formula<double> of_reals = nullptr;
    Formula<Integer> of_integers = nullptr;
};

// `result` is instantiated only for the kinds of number that the function takes.
template <Types on_910b, Types on_950, typename Result>
constexpr Row row_of(Needs needs, Result) {
    Row row{on_910b, on_950, needs};
    if constexpr (bool((on_910b | on_950) & types::reals)) {
        row.of_reals = Result::template of<double>;
    }
    if constexpr (bool((on_910b | on_950) & types::integers)) {
        row.of_integers = Result::template of<Integer>;
    }
    return row;
}

namespace table {
using namespace formulas;
using namespace types;

#define ASC_SIM_FUNCTION(name, form, on_910b, on_950, needs, result)                       \
    struct name {                                                                          \
        template <typename Number>                                                         \
        static Number of(Number a, [[maybe_unused]] Number b, [[maybe_unused]] Number c) { \
            return result;                                                                 \
        }                                                                                  \
    };
#include "asc_sim/calls/functions.inc"
#undef ASC_SIM_FUNCTION

constexpr Row rows[] = {
#define ASC_SIM_FUNCTION(name, form, on_910b, on_950, needs, result) row_of<(on_910b), (on_950)>(Needs needs, name()),
#include "asc_sim/calls/functions.inc"
#undef ASC_SIM_FUNCTION
};
}  // namespace table

bool reuses(Needs needs, Variant variant, Type type) {
    return Unit::is_910b() && needs.has(reuse) && variant.reuses_source && type == Type::float32;
}

Slices slices_of(Needs needs, Variant variant, Type type) {
    if (!variant.needs_scratch) {
        return {0};
    }
    if (!Unit::is_910b()) {
        bool uses_any = needs.has(also_950) || (needs.has(precise_950) && variant.is_precise);
        return {uses_any, sizeof(float), true};
    }
    size_t size = size_of(1, type);
    size_t count = size == sizeof(float) ? needs.for_floats - reuses(needs, variant, type) : needs.for_halves;
    if (needs.has(own_type) && variant.is_precise && size < sizeof(float)) {
        return {count + 1};
    }
    return {count, needs.has(own_type) ? size : sizeof(float), needs.has(packed)};
}

template <typename Number>
Values<Number> evaluate(Routine& routine, Formula<Number> formula, std::initializer_list<Input> inputs, size_t count) {
    std::vector<Values<Number>> sources;
    for (const Input& input : inputs) {
        sources.push_back(routine.load<Number>(input, count));
    }
    Values<Number>& a = sources.front();
    const Values<Number>&b = sources[sources.size() > 1], &c = sources.back();
    for (size_t i = 0; i < count; ++i) {
        a[i] = {formula(a[i].number, b[i].number, c[i].number), a[i].is_defined && b[i].is_defined && c[i].is_defined};
    }
    return std::move(a);
}

}  // namespace

void apply(Function function, const Operand& target, std::initializer_list<Input> inputs, int64_t count,
           const Scratch& scratch, Variant variant) {
    Routine routine(Unit::calling_from(ASC_SIM_CALLER));
    const Row& row = table::rows[int(function)];
    auto is_tensor = [](const Input& input) { return input.kind == Input::tensor; };
    const Operand& source = std::find_if(inputs.begin(), inputs.end() - 1, is_tensor)->operand;
    routine.require_type(source.type, row.on_910b, row.on_950);
    routine.require("count", count, 0, process.settings.chip.unified_buffer);
    if (Unit::is_910b() && row.needs.has(top)) {
        routine.unit.use_top_of_buffer();
    }
    auto compute = [&](auto formula) {
        auto results = evaluate(routine, formula, inputs, count);
        routine.use_scratch(scratch, slices_of(row.needs, variant, target.type), count);
        if (reuses(row.needs, variant, source.type)) {
            routine.spoil(source, 0, count);
        }
        routine.store(target, 0, results);
    };
    is_float(source.type) ? compute(row.of_reals) : compute(row.of_integers);
}

}  // namespace asc_sim::library
