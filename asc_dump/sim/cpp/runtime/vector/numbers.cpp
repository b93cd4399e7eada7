#include "vector/numbers.h"

#include <cstring>

#include "vector/formulas.h"

namespace asc_sim::vector {
namespace {

using formulas::Complex;

template <typename Number>
using Loop = void (*)(Number* result, const Number* a, const Number* b, const Number* d, size_t count);

// The result is either apart from each source or the same array, so no iteration depends on another.
template <typename Number, typename Formula>
void loop(Number* result, const Number* a, const Number* b, const Number* d, size_t count) {
#pragma omp simd
    for (size_t i = 0; i < count; ++i) {
        result[i] = Formula::of(a[i], b[i], d[i]);
    }
}

template <typename Number, typename Formula, bool is_needed>
constexpr Loop<Number> loop_if() {
    if constexpr (is_needed) {
        return loop<Number, Formula>;
    }
    return nullptr;
}

struct Row {
    OperationInfo info;
    Loop<float> on_floats;
    Loop<int64_t> on_integers;
    Loop<uint64_t> on_unsigned_longs;
    Loop<Complex> on_complexes;
};

// What a row's form means for its loops.
enum Form { plain, reads_target, bitwise };

template <typename Formula, Form form, Types on_910b, Types on_950>
constexpr Row row_of() {
    constexpr Types all = on_910b | on_950;
    return {{on_910b, on_950, form == reads_target, form == bitwise},
            loop_if<float, Formula, form != bitwise&& bool(all & (types::floats | types::bf16))>(),
            loop_if<int64_t, Formula, bool(all & types::integers & ~types::u64)>(),
            loop_if<uint64_t, Formula, bool(all & types::u64)>(),
            loop_if<Complex, Formula, bool(all & types::complexes)>()};
}

namespace table {
using namespace formulas;
using namespace types;

#define ASC_SIM_OPERATION(name, form, on_910b, on_950, result)                             \
    struct name {                                                                          \
        template <typename Number>                                                         \
        static Number of(Number a, [[maybe_unused]] Number b, [[maybe_unused]] Number d) { \
            return result;                                                                 \
        }                                                                                  \
    };
#include "asc_sim/calls/operations.inc"
#undef ASC_SIM_OPERATION

constexpr Form UNARY = plain, BINARY = plain, BINARY_WIDENING = plain, WITH_SCALAR = plain, SHIFT = plain,
               INNER = plain;
constexpr Form BINARY_ONTO = reads_target, INNER_ONTO = reads_target, BINARY_INTO = reads_target,
               WITH_SCALAR_INTO = reads_target;
constexpr Form UNARY_BITWISE = bitwise, BINARY_BITWISE = bitwise, WITH_SCALAR_BITWISE = bitwise;

constexpr Row rows[] = {
#define ASC_SIM_OPERATION(name, form, on_910b, on_950, result) row_of<name, form, (on_910b), (on_950)>(),
#include "asc_sim/calls/operations.inc"
#undef ASC_SIM_OPERATION
};
}  // namespace table

// The element type that needs no widening to be a `Number`.
template <typename Number>
constexpr Type own_type = Type::float32;

// clang-format off
template <> constexpr Type own_type<double> = Type::float64;
template <> constexpr Type own_type<int64_t> = Type::int64;
template <> constexpr Type own_type<uint64_t> = Type::uint64;
template <> constexpr Type own_type<Complex> = Type::complex64;
// clang-format on

template <typename Number>
void load(Number* numbers, const void* elements, Type type, size_t count) {
    if constexpr (std::is_same_v<Number, float>) {
        widen(numbers, elements, type, count);
    } else if constexpr (std::is_same_v<Number, Complex>) {
        widen(&numbers->real, elements, part_type(type), 2 * count);
    } else {  // the 64-bit types are just copied
        widen(reinterpret_cast<int64_t*>(numbers), elements, type, count);
    }
}

template <typename Number>
void store(void* elements, Type type, Number* numbers, size_t count, bool saturates) {
    if constexpr (std::is_same_v<Number, Complex>) {
        float* parts = &numbers->real;
        for (size_t i = 0; !is_complex(type) && i < count; ++i) {  // a real type takes the real parts
            parts[i] = parts[2 * i];
        }
        is_complex(type) ? narrow(elements, part_type(type), parts, 2 * count) : narrow(elements, type, parts, count);
    } else if constexpr (!std::is_same_v<Number, uint64_t>) {
        if (saturates) {
            saturate(numbers, type, count);
        }
        narrow(elements, type, numbers, count);
    }
}

// A source's elements as `Number`s, one chunk at a time.
template <typename Number>
class Chunks {
public:
    Chunks(Source source, size_t count, const void* target) : source_(source) {
        auto distance = static_cast<const char*>(target) - static_cast<const char*>(source.data);
        bool overlaps_in_part = distance > 0 && size_t(distance) < chunk_size * sizeof(Number);
        is_used_in_place_ = source.type == own_type<Number> && !source.is_scalar && !overlaps_in_part;
        if (source.is_scalar) {
            load(widened_, source.data, source.type, 1);
            std::fill_n(widened_, std::min(count, chunk_size), widened_[0]);
        }
    }

    const Number* at(size_t first, size_t count) {
        const char* elements = static_cast<const char*>(source_.data) + first * bits_of(source_.type) / 8;
        if (is_used_in_place_) {
            return reinterpret_cast<const Number*>(elements);
        }
        if (!source_.is_scalar) {
            load(widened_, elements, source_.type, count);
        }
        return widened_;
    }

private:
    Source source_;
    bool is_used_in_place_;
    Number widened_[chunk_size];
};

template <typename Number>
void compute_as(Loop<Number> loop, bool reads_target, void* target, Type type, Source a, Source b, size_t count,
                bool saturates) {
    Chunks<Number> first(a, count, target), second(b, count, target), old({target, type}, count, target);
    Number wide[chunk_size];
    for (size_t done = 0; done < count; done += chunk_size) {
        size_t size = std::min(chunk_size, count - done);
        char* place = static_cast<char*>(target) + done * bits_of(type) / 8;
        Number* result = type == own_type<Number> ? reinterpret_cast<Number*>(place) : wide;
        const Number* from_first = first.at(done, size);
        loop(result, from_first, b.data ? second.at(done, size) : from_first,
             reads_target ? old.at(done, size) : from_first, size);
        if (result == wide) {
            store(place, type, wide, size, saturates);
        }
    }
}

template <typename Number>
void compare_as(uint8_t* results, CMPMODE mode, Source a, Source b, size_t count) {
    bool if_less = mode == CMPMODE::LT || mode == CMPMODE::LE, if_greater = mode == CMPMODE::GT || mode == CMPMODE::GE;
    bool if_equal = mode != CMPMODE::LT && mode != CMPMODE::GT, is_negated = mode == CMPMODE::NE;
    Chunks<Number> first(a, count, results), second(b, count, results);
    for (size_t done = 0; done < count; done += chunk_size) {
        size_t size = std::min(chunk_size, count - done);
        const Number *x = first.at(done, size), *y = second.at(done, size);
#pragma omp simd
        for (size_t i = 0; i < size; ++i) {
            results[done + i] =
                (((x[i] < y[i]) & if_less) | ((x[i] == y[i]) & if_equal) | ((x[i] > y[i]) & if_greater)) ^ is_negated;
        }
    }
}

template <typename Bits>
void choose_as(void* target, const uint8_t* choices, Source a, Source b, size_t count) {
    auto x = static_cast<const Bits*>(a.data), y = static_cast<const Bits*>(b.data);
    for (size_t i = 0; i < count; ++i, x += !a.is_scalar, y += !b.is_scalar) {
        Bits chosen = -Bits(choices[i]);  // all ones or all zeros. A branch would often be mispredicted
        static_cast<Bits*>(target)[i] = (*x & chosen) | (*y & ~chosen);
    }
}

}  // namespace

const OperationInfo& info_of(Operation operation) { return table::rows[int(operation)].info; }

void compute(Operation operation, void* target, Type type, Source a, Source b, size_t count, bool saturates) {
    const Row& row = table::rows[int(operation)];
    saturates &= row.on_floats != nullptr;  // the operations on bits and shifts have no such loop
    if (is_complex(a.type)) {
        compute_as(row.on_complexes, row.info.reads_target, target, type, a, b, count, saturates);
    } else if (is_float(type) && row.on_floats) {
        compute_as(row.on_floats, row.info.reads_target, target, type, a, b, count, saturates);
    } else if (type == Type::uint64) {
        compute_as(row.on_unsigned_longs, row.info.reads_target, target, type, a, b, count, saturates);
    } else {
        compute_as(row.on_integers, row.info.reads_target, target, type, a, b, count, saturates);
    }
}

void compare(uint8_t* results, CMPMODE mode, Source a, Source b, size_t count) {
    switch (is_float(a.type) ? Type::float32 : a.type) {
        case Type::float32: return compare_as<float>(results, mode, a, b, count);
        case Type::float64: return compare_as<double>(results, mode, a, b, count);
        case Type::uint64: return compare_as<uint64_t>(results, mode, a, b, count);
        default: return compare_as<int64_t>(results, mode, a, b, count);
    }
}

void choose(void* target, const uint8_t* choices, Source a, Source b, size_t count) {
    switch (bits_of(a.type)) {
        case 8: return choose_as<uint8_t>(target, choices, a, b, count);
        case 16: return choose_as<uint16_t>(target, choices, a, b, count);
        case 32: return choose_as<uint32_t>(target, choices, a, b, count);
        default: return choose_as<uint64_t>(target, choices, a, b, count);
    }
}

void fill(void* target, Scalar value, size_t size, size_t count) {
    switch (size) {
        case 2: return void(std::fill_n(static_cast<uint16_t*>(target), count, value.bits));
        case 4: return void(std::fill_n(static_cast<uint32_t*>(target), count, value.bits));
        case 8: return void(std::fill_n(static_cast<uint64_t*>(target), count, value.bits));
        default: return void(std::memset(target, value.bits, count));
    }
}

}  // namespace asc_sim::vector
