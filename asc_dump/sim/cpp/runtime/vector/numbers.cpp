#include "vector/numbers.h"

#include <cstring>

#include "vector/formulas.h"

#ifdef __F16C__
#include <immintrin.h>
#endif

namespace asc_sim::vector {
namespace {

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
};

template <typename Formula, Types on_910b, Types on_950>
constexpr Row row_of(bool reads_target) {
    constexpr Types all = on_910b | on_950;
    return {{on_910b, on_950, reads_target},
            loop_if<float, Formula, bool(all & (types::floats | types::bf16))>(),
            loop_if<int64_t, Formula, bool(all & types::integers & ~types::u64)>(),
            loop_if<uint64_t, Formula, bool(all & types::u64)>()};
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

// Whether each form reads its target.
constexpr bool UNARY = false, BINARY = false, WITH_SCALAR = false, BINARY_INTO = true, WITH_SCALAR_INTO = true;

constexpr Row rows[] = {
#define ASC_SIM_OPERATION(name, form, on_910b, on_950, result) row_of<name, (on_910b), (on_950)>(form),
#include "asc_sim/calls/operations.inc"
#undef ASC_SIM_OPERATION
};
}  // namespace table

template <typename Number>
constexpr Type own_type = std::is_same_v<Number, float> ? Type::float32
                          : std::is_signed_v<Number>    ? Type::int64
                                                        : Type::uint64;

// Narrowing and widening treat both kinds of integer alike.
template <typename Number>
auto* as_wide(Number* numbers) {
    if constexpr (std::is_same_v<Number, uint64_t>) {
        return reinterpret_cast<int64_t*>(numbers);
    } else {
        return numbers;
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
            widen(as_wide(widened_), source.data, source.type, 1);
            std::fill_n(widened_, std::min(count, chunk_size), widened_[0]);
        }
    }

    const Number* at(size_t first, size_t count) {
        const char* elements = static_cast<const char*>(source_.data) + first * bits_of(source_.type) / 8;
        if (is_used_in_place_) {
            return reinterpret_cast<const Number*>(elements);
        }
        if (!source_.is_scalar) {
            widen(as_wide(widened_), elements, source_.type, count);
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
            if (saturates) {
                saturate(as_wide(wide), type, size);
            }
            narrow(place, type, as_wide(wide), size);
        }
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
        case Type::uint16: return cast_each<int64_t, uint16_t>(to, from, count);
        case Type::int32: return cast_each<int64_t, int32_t>(to, from, count);
        case Type::uint32: return cast_each<int64_t, uint32_t>(to, from, count);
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
    if (is_float(type)) {
        compute_as(row.on_floats, row.info.reads_target, target, type, a, b, count, saturates);
    } else if (type == Type::uint64) {
        compute_as(row.on_unsigned_longs, row.info.reads_target, target, type, a, b, count, saturates);
    } else {
        compute_as(row.on_integers, row.info.reads_target, target, type, a, b, count, saturates);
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
