#include "vector/elementwise.h"

#include "vector/control.h"
#include "vector/numbers.h"

namespace asc_sim::vector {
namespace {

// Without a second tensor, `scalar` is the second source, or has no data.
void apply_to_runs(Unit& unit, Operation operation, const Operand& target, const Operand& first, const Operand* second,
                   Source scalar, const Lanes& lanes) {
    Call call(unit, Pipe::V);
    const OperationInfo& info = info_of(operation);
    call.require_type(target.type, info.on_910b, info.on_950);
    call.require_type(first.type, is_float(target.type) ? types::floats | types::bf16 : only(target.type),
                      is_float(target.type) ? types::floats | types::bf16 : only(target.type));
    View to = call.view(target), a = call.view(first), b = second ? call.view(*second) : a;
    for (const Run& run : Walk(call, lanes, {&target, &first, second})) {
        Source x{call.read(a, run.offset[1], size_of(run.count, first.type)), first.type}, y = scalar;
        if (second) {
            y = {call.read(b, run.offset[2], size_of(run.count, second->type)), second->type};
        }
        compute(operation, call.write(to, run.offset[0], size_of(run.count, target.type)), target.type, x, y, run.count,
                saturates_arithmetic(unit, target.type));
        Stretch result{to, target.type, run.offset[0]}, from_a{a, first.type, run.offset[1]};
        pass_on_definedness(
            result,
            {from_a, second ? Stretch{b, second->type, run.offset[2]} : from_a, info.reads_target ? result : from_a},
            run.count);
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

void apply(Operation operation, const Operand& target, const Operand& first, const Operand* second,
           const Lanes& lanes) {
    apply_to_runs(Unit::calling_from(ASC_SIM_CALLER), operation, target, first, second, {}, lanes);
}

void apply(Operation operation, const Operand& target, const Operand& source, Scalar scalar, const Lanes& lanes) {
    apply_to_runs(Unit::calling_from(ASC_SIM_CALLER), operation, target, source, nullptr,
                  {&scalar.bits, source.type, true}, lanes);
}

void duplicate(const Operand& target, Scalar value, const Lanes& lanes) {
    using namespace types;
    Call call(Unit::calling_from(ASC_SIM_CALLER), Pipe::V);
    call.require_type(target.type, floats | bf16 | i16 | u16 | i32 | u32, ~only(Type::other));
    View to = call.view(target);
    size_t element_size = size_of(1, target.type);
    for (const Run& run : Walk(call, lanes, {&target})) {
        size_t size = size_of(run.count, target.type);
        fill(call.write(to, run.offset[0], size), value, element_size, size / element_size);
        to.set_defined(run.offset[0], size, true);
    }
}

}  // namespace asc_sim::vector
