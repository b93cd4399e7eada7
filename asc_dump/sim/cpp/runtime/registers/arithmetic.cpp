// The register calls that compute lane by lane.
#include "asc_sim/calls/register_arithmetic.h"
#include "registers/operands.h"
#include "vector/control.h"
#include "vector/numbers.h"

namespace asc_sim::registers {
namespace {

using vector::Source;

bool flushes_subnormals(const Instruction& instruction, Type type) {
    switch (instruction.operation) {
        case Operation::Div:
        case Operation::Sqrt:
        case Operation::Exp:
        case Operation::Ln:
        case Operation::Log2:
        case Operation::Log10: return !instruction.keeps_subnormals && vector::is_float(type);
        default: return false;
    }
}

template <typename Bits, Bits exponent>
void flush_each(uint8_t* to, const uint8_t* from) {
    constexpr Bits sign = Bits(1) << (8 * sizeof(Bits) - 1);
    for (size_t i = 0; i < register_size / sizeof(Bits); ++i) {
        Bits bits = word_at<Bits>(from, i);
        set_word<Bits>(to, i, bits & exponent ? bits : bits & sign);
    }
}

const uint8_t* flush_subnormals(uint8_t* to, const void* from, Type type) {
    auto flush = type == Type::float16 ? flush_each<uint16_t, 0x7C00> : flush_each<uint32_t, 0x7F800000>;
    flush(to, static_cast<const uint8_t*>(from));
    return to;
}

// Without a second register, `scalar` is the second source, or has no data.
void apply_to_lanes(Function& function, const Instruction& instruction, Operand target, Operand a, const Operand* b,
                    Source scalar, const Mask& mask) {
    require_type(function, target, instruction.types);
    Selection selection(function, mask, target);
    bool reads_target = vector::info_of(instruction.operation).reads_target;
    Input first(function, a, selection), second(function, b, selection);
    Input old(function, reads_target ? &target : nullptr, selection);
    Row result;
    if (reads_target) {
        std::memcpy(result.bytes, old.span.bytes, selection.size);
    }
    Source x{first.span.bytes, a.type()}, y = b ? Source{second.span.bytes, b->type()} : scalar;
    uint8_t flushed[2][register_size];
    bool flushes = flushes_subnormals(instruction, target.type());
    if (flushes) {
        x.data = flush_subnormals(flushed[0], x.data, x.type);
        y.data = b ? flush_subnormals(flushed[1], y.data, y.type) : nullptr;
    }
    vector::compute(instruction.operation, result.bytes, target.type(), x, y, lane_count(target),
                    vector::saturates_arithmetic(function.call.unit, target.type()));
    if (flushes) {
        flush_subnormals(result.bytes, result.bytes, target.type());
    }
    inherit_states(result, target, {&first, &second, &old});
    put(target, result, selection, instruction.merges);
}

void compare_lanes(Function& function, Mask& target, CMPMODE mode, Operand a, const Operand* b, const Scalar* scalar,
                   const Mask& mask) {
    require_type(function, a, vector::types::all_numbers);
    Selection selection(function, mask, a);
    Input first(function, a, selection), second(function, b, selection);
    Source other = b ? Source{second.span.bytes, a.type()} : Source{scalar, a.type(), true};
    Row result;
    vector::compare(result.bytes, mode, {first.span.bytes, a.type()}, other, lane_count(a));
    inherit_states(result, a, {&first, &second});
    put(target, a, result.bytes, result, selection);
}

}  // namespace

void apply(const Instruction& instruction, Operand target, Operand a, const Mask& mask) {
    apply_to_lanes(Function::calling_from(ASC_SIM_CALLER), instruction, target, a, nullptr, {}, mask);
}

void apply(const Instruction& instruction, Operand target, Operand a, Operand b, const Mask& mask) {
    apply_to_lanes(Function::calling_from(ASC_SIM_CALLER), instruction, target, a, &b, {}, mask);
}

void apply(const Instruction& instruction, Operand target, Operand a, Scalar b, const Mask& mask) {
    bool is_shift = instruction.operation == Operation::ShiftLeft || instruction.operation == Operation::ShiftRight;
    apply_to_lanes(Function::calling_from(ASC_SIM_CALLER), instruction, target, a, nullptr,
                   {&b, is_shift ? Type::int16 : a.type(), true}, mask);
}

void add_with_carry(Mask& carry, Operand target, Operand a, Operand b, const Mask* carried, const Mask& mask,
                    bool subtracts) {
    Function& function = Function::calling_from(ASC_SIM_CALLER);
    require_type(function, target, vector::types::i32 | vector::types::u32);
    Selection selection(function, mask, target);
    Input first(function, a, selection), second(function, b, selection);
    Row result;
    inherit_states(result, target, {&first, &second});
    uint8_t carries[register_size / 4];
    for (size_t i = 0; i < std::size(carries); ++i) {
        uint32_t addend = word_at<uint32_t>(second.span.bytes, i);
        uint64_t sum = uint64_t(word_at<uint32_t>(first.span.bytes, i)) + (subtracts ? ~addend : addend);
        sum += carried ? carried->bytes[4 * i] & 1 : subtracts;
        set_word<uint32_t>(result.bytes, i, sum);
        carries[i] = sum >> 32;
        if (carried && carried->states[4 * i]) {
            std::memset(result.states + 4 * i, undefined, 4);
        }
    }
    put(carry, target, carries, result, selection);
    put(target, result, selection);
}

void multiply_whole(Operand low, Operand high, Operand a, Operand b, const Mask& mask) {
    Function& function = Function::calling_from(ASC_SIM_CALLER);
    require_type(function, a, vector::types::i32 | vector::types::u32);
    Selection selection(function, mask, a);
    Input first(function, a, selection), second(function, b, selection);
    Row lows, highs;
    for (auto [row, operation] : {std::pair(&lows, Operation::Mul), std::pair(&highs, Operation::HighProduct)}) {
        vector::compute(operation, row->bytes, a.type(), {first.span.bytes, a.type()}, {second.span.bytes, a.type()},
                        lane_count(a));
        inherit_states(*row, a, {&first, &second});
    }
    put(low, lows, selection);
    put(high, highs, selection);
}

void compare(Mask& target, CMPMODE mode, Operand a, Operand b, const Mask& mask) {
    compare_lanes(Function::calling_from(ASC_SIM_CALLER), target, mode, a, &b, nullptr, mask);
}

void compare(Mask& target, CMPMODE mode, Operand a, Scalar b, const Mask& mask) {
    compare_lanes(Function::calling_from(ASC_SIM_CALLER), target, mode, a, nullptr, &b, mask);
}

void count_from(Operand target, Scalar lowest, bool descends) {
    require_type(Function::calling_from(ASC_SIM_CALLER), target, vector::types::floats | vector::types::signeds);
    size_t count = lane_count(target);
    float floats[register_size];
    int64_t integers[register_size];
    for (size_t i = 0; i < count; ++i) {
        floats[i] = integers[i] = descends ? count - 1 - i : i;
    }
    Source steps = vector::is_float(target.type()) ? Source{floats, Type::float32} : Source{integers, Type::int64};
    Row result;
    vector::compute(Operation::Add, result.bytes, target.type(), steps, {&lowest, target.type(), true}, count);
    inherit_states(result, target, {});
    put(target, result);
}

}  // namespace asc_sim::registers
