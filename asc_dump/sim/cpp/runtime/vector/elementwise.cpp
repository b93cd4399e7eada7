#include "vector/elementwise.h"

#include "vector/control.h"
#include "vector/feeds.h"
#include "vector/type_rules.h"

namespace asc_sim::vector {
namespace {

void require_types(const Call& call, const OperationInfo& info, Type target, Type source, const Lanes& lanes) {
    call.require_type(is_complex(source) ? source : target, info.on_910b, info.on_950);
    require_count_for(call, source, lanes);
    if (target != source && !is_complex(source)) {
        require_pair(call, target, source, only(source) | (source == Type::float16 ? types::f32 : types::none));
    }
}

// Code may clear integers in this way without having written them. A float could be a NaN, and would stay one.
bool always_gives_zero(Operation operation, const Argument& factor) {
    return (operation == Operation::Muls || operation == Operation::Ands) && factor.kind == Argument::number &&
           factor.value.bits == 0 && only(factor.operand.type) & types::integers;
}

void apply_to_runs(Unit& unit, Operation operation, const Operand& target, const Arguments& sources,
                   const Lanes& lanes) {
    Call call(unit, Pipe::V);
    const OperationInfo& info = info_of(operation);
    require_types(call, info, target.type, sources.a.operand.type, lanes);
    bool saturates = saturates_arithmetic(unit, target.type);
    View to = call.view(target);
    Feeds feeds(call, sources);
    Walk walk(call, lanes, {&target, &sources.a.operand, &sources.b.operand});
    for (const Run& run : walk) {
        Source a = feeds.a.read(run.offset[1], run.count), b = feeds.b.read(run.offset[2], run.count);
        Stretch result{to, target.type, run.offset[0]};
        for (const Feed* feed : {&feeds.a, &feeds.b}) {
            if (feed->is_tensor()) {
                expect_source_to_last(call, result, feed->stretch(), run.count, walk.lanes_per_repeat());
            }
        }
        size_t size = size_of(run.count, target.type);
        compute(operation, call.write(to, run.offset[0], size), target.type, a, b, run.count, saturates);
        if (always_gives_zero(operation, sources.b)) {
            to.set_defined(run.offset[0], size, true);
        } else {
            feeds.pass_on_definedness(result, run.count, info);
        }
    }
}

void fill_runs(Call& call, const Operand& target, Scalar value, bool is_defined, const Lanes& lanes) {
    View to = call.view(target);
    size_t element_size = size_of(1, target.type);
    for (const Run& run : Walk(call, lanes, {&target})) {
        size_t size = size_of(run.count, target.type);
        fill(call.write(to, run.offset[0], size), value, element_size, size / element_size);
        to.set_defined(run.offset[0], size, is_defined);
    }
}

}  // namespace

// From one undefined stretch to the next, so that a tensor with an undefined tail costs little more than one without.
void pass_on_definedness(const Stretch& target, std::initializer_list<Stretch> sources, size_t count) {
    auto find = [&](const Stretch& source, bool is_defined, size_t from) {
        size_t start = source.view.start() + source.offset, bits = bits_of(source.type);
        size_t first = from * bits / 8, size = size_of(count, source.type) - first;
        size_t byte = source.view.buffer().defined.find(is_defined, start + first, size) - start;
        return std::min(count, is_defined ? (8 * byte + bits - 1) / bits : std::max(from, 8 * byte / bits));
    };
    auto set = [&](size_t from, size_t to, bool is_defined) {
        size_t first = from * bits_of(target.type) / 8;
        target.view.set_defined(target.offset + first, size_of(to, target.type) - first, is_defined);
    };
    for (size_t done = 0; done < count;) {
        size_t undefined = count, defined_again = count;
        const Stretch* last = nullptr;
        for (const Stretch& source : sources) {
            bool is_repeat = std::any_of(sources.begin(), &source, [&](auto& other) {
                return &other.view == &source.view && other.offset == source.offset;
            });
            if (size_t found = is_repeat ? count : find(source, false, done); found < undefined) {
                undefined = found;
                last = &source;
            }
        }
        if (last) {
            defined_again =
                std::max(undefined + 1, find(*last, true, undefined + 1 < count ? undefined + 1 : undefined));
        }
        if (undefined > done) {
            set(done, undefined, true);
        }
        if (last) {
            set(undefined, defined_again, false);
        }
        done = defined_again;
    }
}

void expect_source_to_last(const Call& call, const Stretch& target, const Stretch& source, size_t count,
                           size_t lanes_per_repeat) {
    const char *results = target.view.data() + target.offset, *elements = source.view.data() + source.offset;
    bool is_apart =
        results >= elements + size_of(count, source.type) || elements >= results + size_of(count, target.type);
    bool stays_ahead = elements >= results && bits_of(source.type) >= bits_of(target.type);
    if (is_apart || stays_ahead || !process.settings.checks) {
        return;
    }
    // The 950 takes 64-bit elements two registers at a time.
    size_t lanes = Unit::is_910b() ? lanes_per_repeat : std::max<size_t>(lanes_per_repeat, 64);
    for (size_t done = lanes; done < count; done += lanes) {
        const char* first_lost = std::max(results, elements + size_of(done, source.type));
        const char* end_of_repeat = elements + size_of(std::min(done + lanes, count), source.type);
        if (first_lost < std::min(end_of_repeat, results + size_of(done, target.type))) {
            const Buffer& buffer = source.view.buffer();
            Event event = report("source overwritten", call.origin());
            return add_spot(event.number("lanes", lanes),
                            {buffer, first_lost - buffer.data(), size_of(1, source.type)});
        }
    }
}

void use_as_scratch(Call& call, const Local& work, size_t element_size, size_t count) {
    if (size_t size = count * element_size) {
        View view = call.view(work, element_size);
        std::memset(call.write(view, 0, size), poison, size);
        view.set_defined(0, size, false);
    }
}

void apply(Operation operation, const Operand& target, const Operand& source, const Lanes& lanes) {
    Arguments sources{{Argument::tensor, source, {}}, {Argument::none, source, {}}};
    apply_to_runs(Unit::calling_from(ASC_SIM_CALLER), operation, target, sources, lanes);
}

void apply(Operation operation, const Operand& target, const Arguments& sources, const Lanes& lanes) {
    Unit& unit = Unit::calling_from(ASC_SIM_CALLER);
    bool is_shift = operation == Operation::ShiftLeft || operation == Operation::ShiftRight;
    if (Unit::is_910b() && is_shift && sources.b.kind == Argument::tensor) {
        unit.refuse("shift by a tensor", Pipe::V);
    }
    // With a count, these take any type there. But they treat it as int16_t, so the count is of those.
    if (Unit::is_910b() && (operation == Operation::And || operation == Operation::Or) && lanes.kind == Lanes::count) {
        Arguments retyped = sources;
        retyped.a.operand.type = retyped.b.operand.type = Type::int16;
        return apply_to_runs(unit, operation, {target.local, Type::int16}, retyped, lanes);
    }
    apply_to_runs(unit, operation, target, sources, lanes);
}

void multiply_wide(const Operand& low, const Operand& high, const Arguments& sources, int64_t count) {
    Call call(Unit::calling_from(ASC_SIM_CALLER), Pipe::V);
    call.require_type(low.type, types::none, info_of(Operation::HighProduct).on_950);
    call.require("count", count, 0, INT32_MAX);
    View lows = call.view(low), highs = call.view(high);
    Feeds feeds(call, sources);
    Source a = feeds.a.read(0, count), b = feeds.b.read(0, count);
    size_t size = size_of(count, low.type);
    std::vector<char> high_halves(size);  // kept aside, since either target may be a source too
    compute(Operation::HighProduct, high_halves.data(), high.type, a, b, count);
    compute(Operation::Mul, call.write(lows, 0, size), low.type, a, b, count);
    std::copy_n(high_halves.data(), size, call.write(highs, 0, size));
    feeds.pass_on_definedness({lows, low.type, 0}, count);
    highs.copy_defined(0, lows, 0, size);
}

void duplicate(const Operand& target, Scalar value, const Lanes& lanes) {
    using namespace types;
    Call call(Unit::calling_from(ASC_SIM_CALLER), Pipe::V);
    call.require_type(target.type, floats | bf16 | words, ~only(Type::other));
    require_count_for(call, target.type, lanes);
    fill_runs(call, target, value, true, lanes);
}

void duplicate_first(const Operand& target, const Operand& source, const Lanes& lanes) {
    Call call(Unit::calling_from(ASC_SIM_CALLER), Pipe::V);
    if (Unit::is_910b()) {
        call.unit.refuse("Duplicate from a tensor", Pipe::V);
    }
    Feed first(call, {Argument::element, source, {}});
    fill_runs(call, target, *static_cast<const Scalar*>(first.read(0, 1).data), first.is_defined(0, 1), lanes);
}

}  // namespace asc_sim::vector
