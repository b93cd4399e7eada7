#include "vector/numbers.h"

#include <cstring>

#include "vector/formulas.h"

#ifdef __F16C__
#include <immintrin.h>
#endif

namespace asc_sim::vector {
namespace {

using formulas::Complex;

uint32_t bits_in(float value) { return __builtin_bit_cast(uint32_t, value); }
float float_from(uint32_t bits) { return __builtin_bit_cast(float, bits); }

// Moved into place, a half's bits are a float that is 2^112 too small, whether or not it is subnormal.
float from_half(uint16_t half) {
    uint32_t magnitude = uint32_t(half & 0x7FFF) << 13, sign = uint32_t(half & 0x8000) << 16;
    bool is_finite = (half & 0x7C00) != 0x7C00;
    return float_from((is_finite ? bits_in(float_from(magnitude) * 0x1p112f) : magnitude | 0x7F800000) | sign);
}

uint16_t to_half(float value) {
    uint32_t magnitude = bits_in(value) & 0x7FFFFFFF, sign = bits_in(value) >> 16 & 0x8000;
    uint32_t normal = (magnitude - (112u << 23) + 0xFFF + (magnitude >> 13 & 1)) >> 13;
    uint32_t subnormal = bits_in(float_from(magnitude) + 0.5f) - bits_in(0.5f);  // the addition rounds at 2^-24
    uint32_t code = magnitude < bits_in(0x1p-14f) ? subnormal : std::min(normal, 0x7C00u);
    return (value != value ? 0x7E00 : code) | sign;
}

uint16_t to_bfloat16(float value) {
    return value != value ? 0x7FFF : (bits_in(value) + 0x7FFF + (bits_in(value) >> 16 & 1)) >> 16;
}

template <typename To, typename From, typename Convert>
void convert_each(void* to, const void* from, size_t count, Convert convert) {
    std::transform(static_cast<const From*>(from), static_cast<const From*>(from) + count, static_cast<To*>(to),
                   convert);
}

template <typename To, typename From>
void cast_each(void* to, const void* from, size_t count) {
    convert_each<To, From>(to, from, count, [](From value) { return To(value); });
}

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

void widen(float* to, const void* from, Type type, size_t count) {
    auto halves = static_cast<const uint16_t*>(from);
    if (type == Type::float16) {
#ifdef __F16C__
        for (; count >= 8; count -= 8, to += 8, halves += 8) {
            _mm256_storeu_ps(to, _mm256_cvtph_ps(_mm_loadu_si128(reinterpret_cast<const __m128i*>(halves))));
        }
#endif
        convert_each<float, uint16_t>(to, halves, count, [](uint16_t bits) { return from_half(bits); });
    } else if (type == Type::bfloat16) {
        convert_each<float, uint16_t>(to, halves, count,
                                      [](uint16_t bits) { return float_from(uint32_t(bits) << 16); });
    } else {
        std::memcpy(to, from, count * sizeof(float));
    }
}

void narrow(void* to, Type type, const float* from, size_t count) {
    auto halves = static_cast<uint16_t*>(to);
    if (type == Type::float16) {
#ifdef __F16C__
        for (; count >= 8; count -= 8, from += 8, halves += 8) {
            _mm_storeu_si128(reinterpret_cast<__m128i*>(halves),
                             _mm256_cvtps_ph(_mm256_loadu_ps(from), _MM_FROUND_TO_NEAREST_INT));
        }
#endif
        convert_each<uint16_t, float>(halves, from, count, [](float value) { return to_half(value); });
    } else if (type == Type::bfloat16) {
        convert_each<uint16_t, float>(halves, from, count, [](float value) { return to_bfloat16(value); });
    } else {
        std::memcpy(to, from, count * sizeof(float));
    }
}

void widen(int64_t* to, const void* from, Type type, size_t count) {
    switch (type) {
        case Type::int8: return cast_each<int64_t, int8_t>(to, from, count);
        case Type::int16: return cast_each<int64_t, int16_t>(to, from, count);
        case Type::float16:
        case Type::uint16: return cast_each<int64_t, uint16_t>(to, from, count);
        case Type::int32: return cast_each<int64_t, int32_t>(to, from, count);
        case Type::float32:
        case Type::uint32: return cast_each<int64_t, uint32_t>(to, from, count);
        case Type::float64:
        case Type::int64:
        case Type::uint64: return void(std::memcpy(to, from, count * sizeof *to));
        default: return cast_each<int64_t, uint8_t>(to, from, count);
    }
}

void narrow(void* to, Type type, const int64_t* from, size_t count) {
    switch (bits_of(type)) {
        case 8: return cast_each<uint8_t, int64_t>(to, from, count);
        case 16: return cast_each<uint16_t, int64_t>(to, from, count);
        case 32: return cast_each<uint32_t, int64_t>(to, from, count);
        default: return void(std::memcpy(to, from, count * sizeof *from));
    }
}

void saturate(float* values, Type type, size_t count) {
    float largest = type == Type::float16 ? 0x1.FFCp15f : 0x1.FEp127f;
    for (size_t i = 0; type != Type::float32 && i < count; ++i) {
        values[i] = values[i] != values[i] ? 0 : std::clamp(values[i], -largest, largest);
    }
}

void saturate(int64_t* values, Type type, size_t count) {
    bool has_sign = is_signed(type) || type == Type::int4;
    int64_t highest = INT64_MAX >> (63 - std::min(63u, bits_of(type) - has_sign)), lowest = has_sign ? ~highest : 0;
    for (size_t i = 0; type != Type::uint64 && i < count; ++i) {
        values[i] = std::clamp(values[i], lowest, highest);
    }
}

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
