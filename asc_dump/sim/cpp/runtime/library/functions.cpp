// The element-wise functions of calls/functions.inc.
#include "library/formulas.h"
#include "library/routine.h"

namespace asc_sim::library {
namespace {

using vector::Types;

// What the vendor's code for a function does besides computing. It is that for the 910B, unless the name says 950.
enum Habit {
    own_type = 1 << 0,      // its slices have the source's type. The precise variant has one more, and they are floats
    packed = 1 << 1,        // see `Slices`
    uneven = 1 << 2,        // see `Slices`
    reuse = 1 << 3,         // with isReuseSource, a source of floats serves as one of the slices
    top = 1 << 4,           // it uses the top 8 KiB of UB
    waits = 1 << 5,         // it starts with a barrier
    one_step = 1 << 6,      // it is one vector call, with no barrier
    apart_a = 1 << 7,       // it writes its target while it still needs `a`, unless it has widened that
    apart_b = 1 << 8,       // the same for `b`
    also_950 = 1 << 9,      // most of the 950's functions work in registers, but this one uses scratch space
    precise_950 = 1 << 10,  // the same, in its precise variant only
    apart = apart_a | apart_b,
};

struct Needs {
    int for_halves, for_floats, habits = 0;

    bool has(Habit habit) const { return habits & habit; }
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

#define ASC_SIM_FUNCTION(name, form, on_910b, on_950, result, ...)                         \
    struct name {                                                                          \
        template <typename Number>                                                         \
        static Number of(Number a, [[maybe_unused]] Number b, [[maybe_unused]] Number c) { \
            return result;                                                                 \
        }                                                                                  \
    };
#include "asc_sim/calls/functions.inc"
#undef ASC_SIM_FUNCTION

constexpr Row rows[] = {
#define ASC_SIM_FUNCTION(name, form, on_910b, on_950, result, ...) row_of<(on_910b), (on_950)>({__VA_ARGS__}, name()),
#include "asc_sim/calls/functions.inc"
#undef ASC_SIM_FUNCTION
};
}  // namespace table

// What a function needs on this chip, in this variant.
Needs needs_of(const Row& row, Variant variant, Type type) {
    Needs needs = row.needs;
    if (!variant.needs_scratch) {
        return {0, 0, one_step};
    }
    if (!Unit::is_910b()) {
        int slices = needs.has(also_950) || (needs.has(precise_950) && variant.is_precise);
        return {slices, slices, packed};
    }
    if (needs.has(reuse) && variant.reuses_source && type == Type::float32) {
        return {0, needs.for_floats - 1, needs.habits | apart_a};
    }
    needs.habits &= ~reuse;
    if (type == Type::float16 && needs.has(own_type) && variant.is_precise) {
        return {needs.for_halves + 1, 0};
    }
    if (size_of(1, type) < sizeof(float) && needs.for_halves && !needs.has(own_type)) {
        needs.habits &= ~apart;
    }
    return needs;
}

Slices slices_of(Needs needs, Type type) {
    size_t size = size_of(1, type);
    return {size_t(size == sizeof(float) ? needs.for_floats : needs.for_halves),
            needs.has(own_type) ? size : sizeof(float),
            needs.has(packed)   ? Slices::packed
            : needs.has(uneven) ? Slices::uneven
                                : Slices::spread};
}

// A device gives wrong results for these, and no error.
void check_overlaps(const Routine& routine, Needs needs, const Operand& target, std::initializer_list<Input> inputs,
                    size_t count) {
    for (size_t i = 0; i < std::min<size_t>(2, inputs.size()); ++i) {
        const Input& input = inputs.begin()[i];
        size_t distance = std::abs(input.operand.local.data - target.local.data);
        if (needs.has(i ? apart_b : apart_a) && input.kind == Input::tensor && distance < size_of(count, target.type)) {
            report("target overlaps source", routine.origin());
        }
    }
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
    Unit& unit = Unit::calling_from(ASC_SIM_CALLER);
    auto is_tensor = [](const Input& input) { return input.kind == Input::tensor; };
    const Operand& source = std::find_if(inputs.begin(), inputs.end() - 1, is_tensor)->operand;
    bool is_whole_power = function == Function::Power && !is_float(source.type);
    const Row& row = table::rows[int(is_whole_power ? Function::WholePower : function)];
    Needs needs = needs_of(row, variant, source.type);

    Routine routine(unit, needs.has(waits)      ? Barriers::also_first
                          : needs.has(one_step) ? Barriers::none
                                                : Barriers::after_steps);
    routine.require_type(source.type, row.on_910b, row.on_950);
    routine.require("count", count, 0, process.settings.chip.unified_buffer);
    if (needs.has(top)) {
        unit.use_top_of_buffer();
    }
    if (process.settings.checks) {
        check_overlaps(routine, needs, target, inputs, count);
    }
    auto compute = [&](auto formula) {
        auto results = evaluate(routine, formula, inputs, count);
        routine.use_scratch(scratch, slices_of(needs, target.type), count);
        if (needs.has(reuse)) {
            routine.spoil(source, 0, count);
        }
        routine.store(target, 0, results);
    };
    is_float(source.type) ? compute(row.of_reals) : compute(row.of_integers);
}

}  // namespace asc_sim::library
