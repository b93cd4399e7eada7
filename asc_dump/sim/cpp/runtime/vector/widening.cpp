// From each element type to the few that numbers.cpp computes in, and back.
#include <algorithm>
#include <cstring>

#include "vector/numbers.h"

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

}  // namespace asc_sim::vector
