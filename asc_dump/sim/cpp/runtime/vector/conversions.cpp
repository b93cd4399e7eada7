// A double holds every source exactly, or in the case of an int64 closely enough to round alike. So most conversions
// load doubles, round them to values that the new type has, and store those.
#include "vector/conversions.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "asc_sim/numeric/float4.h"
#include "asc_sim/numeric/fp8.h"
#include "vector/numbers.h"

namespace asc_sim::vector {
namespace {

constexpr bool is_integer(Type type) { return only(type) & (types::integers | types::i4); }

const numeric::Float4& float4_format(Type type) {
    return type == Type::float4_e2m1 ? numeric::float4_e2m1 : numeric::float4_e1m2;
}

unsigned nibble_at(const void* bytes, size_t index) {
    return static_cast<const uint8_t*>(bytes)[index / 2] >> index % 2 * 4 & 0xF;
}

void set_nibble(void* bytes, size_t index, unsigned nibble) {
    uint8_t& byte = static_cast<uint8_t*>(bytes)[index / 2];
    byte = index % 2 ? (byte & 0x0F) | nibble << 4 : (byte & 0xF0) | (nibble & 0xF);
}

// The values that a type has. Between 2^e and 2^(e+1) they are 2^e * `relative_step` apart, or `least_step` if that is
// more.
struct Grid {
    double relative_step, least_step;
};

constexpr Grid whole_numbers{0, 1};

Grid grid_of(Type type) {
    switch (type) {
        case Type::float32: return {0x1p-23, 0x1p-149};
        case Type::float16: return {0x1p-10, 0x1p-24};
        case Type::bfloat16: return {0x1p-7, 0x1p-133};
        case Type::float4_e2m1: return {0x1p-1, 0x1p-1};
        case Type::float4_e1m2: return {0x1p-2, 0x1p-2};
        default: return whole_numbers;
    }
}

template <typename Whole>
void round_each(double* values, size_t count, Grid grid, Whole whole) {
#pragma omp simd
    for (size_t i = 0; i < count; ++i) {
        double power_of_two = __builtin_bit_cast(double, __builtin_bit_cast(uint64_t, values[i]) >> 52 << 53 >> 1);
        double step =
            std::max(std::min(power_of_two, 0x1p1000) * grid.relative_step, grid.least_step);  // never infinite
        values[i] = whole(values[i] / step) * step;
    }
}

void round_to_grid(double* values, size_t count, Grid grid, RoundMode mode) {
    using numeric::Rounding;
    constexpr double almost_half = 0x1.FFFFFFFFFFFFFp-2;  // with 0.5 itself, the sum could round up
    switch (numeric::rounding_of(mode)) {
        case Rounding::rd: return round_each(values, count, grid, [](double x) { return std::floor(x); });
        case Rounding::ru: return round_each(values, count, grid, [](double x) { return std::ceil(x); });
        case Rounding::rz: return round_each(values, count, grid, [](double x) { return std::trunc(x); });
        case Rounding::rna:
            return round_each(values, count, grid,
                              [](double x) { return std::trunc(x + std::copysign(almost_half, x)); });
        case Rounding::ro:
            return round_each(values, count, grid, [](double x) { return numeric::whole(x, Rounding::ro); });
        default: return round_each(values, count, grid, [](double x) { return std::rint(x); });
    }
}

void load_integers(int64_t* values, const void* source, Type type, size_t count) {
    if (type != Type::int4) {
        return widen(values, source, type, count);
    }
    for (size_t i = 0; i < count; ++i) {
        values[i] = int(nibble_at(source, i) ^ 8) - 8;
    }
}

void store_integers(void* target, int64_t* values, const Conversion& conversion, size_t count) {
    if (conversion.saturation != Saturation::off) {
        saturate(values, conversion.to, count);
    }
    if (conversion.to != Type::int4) {
        return narrow(target, conversion.to, values, count);
    }
    for (size_t i = 0; i < count; ++i) {
        set_nibble(target, i, values[i]);
    }
}

void store_floats(void* target, float* values, const Conversion& conversion, size_t count) {
    if (conversion.saturation != Saturation::off) {
        saturate(values, conversion.to, count);
    }
    narrow(target, conversion.to, values, count);
}

double decode_small_float(const void* source, Type type, size_t index) {
    auto bytes = static_cast<const uint8_t*>(source);
    switch (type) {
        case Type::hifloat8: return numeric::HiFloat8::decode(bytes[index]);
        case Type::float8_e4m3: return numeric::Float8E4M3::decode(bytes[index]);
        case Type::float8_e5m2: return numeric::Float8E5M2::decode(bytes[index]);
        default: return float4_format(type).decode(nibble_at(source, index));
    }
}

uint8_t encode_float8(double value, const Conversion& conversion) {
    using namespace numeric;
    bool keeps_nan = conversion.saturation == Saturation::on_but_for_nan && conversion.to != Type::hifloat8;
    bool saturates = conversion.saturation != Saturation::off && !(keeps_nan && std::isnan(value));
    Overflow overflow = saturates ? Overflow::saturate : Overflow::infinite;
    if (conversion.to != Type::hifloat8) {
        auto encode = conversion.to == Type::float8_e4m3 ? Float8E4M3::encode : Float8E5M2::encode;
        return encode(value, numeric::rounding_of(conversion.rounding), overflow);
    }
    if (conversion.rounding != RoundMode::CAST_HYBRID) {
        return HiFloat8::encode(value, overflow);
    }
    return conversion.from == Type::float16 ? to_hifloat8_rh(half(value), overflow).bits
                                            : to_hifloat8_rh(float(value), overflow).bits;
}

// The only conversion that has to round on its way into a double.
double int64_to_double(int64_t value, RoundMode mode) {
    uint64_t magnitude = value < 0 ? -uint64_t(value) : value;
    int excess = 64 - __builtin_clzll(magnitude | 1) - 53;
    if (excess <= 0) {
        return value;
    }
    double rounded = std::ldexp(numeric::drop_bits(magnitude, excess, value < 0, numeric::rounding_of(mode)), excess);
    return value < 0 ? -rounded : rounded;
}

void load_doubles(double* values, const void* source, const Conversion& conversion, size_t count) {
    Type type = conversion.from;
    if (is_float(type)) {
        float floats[chunk_size];
        widen(floats, source, type, count);
        std::copy_n(floats, count, values);
    } else if (type == Type::float64) {
        std::memcpy(values, source, count * sizeof(double));
    } else if (type == Type::int32) {  // common, and unlike a loop over int64 it vectorises
        std::copy_n(static_cast<const int32_t*>(source), count, values);
    } else if (is_integer(type)) {
        int64_t integers[chunk_size];
        load_integers(integers, source, type, count);
        for (size_t i = 0; i < count; ++i) {
            values[i] = conversion.to == Type::float64 ? int64_to_double(integers[i], conversion.rounding)
                                                       : numeric::widen(integers[i]);
        }
    } else {
        for (size_t i = 0; i < count; ++i) {
            values[i] = decode_small_float(source, type, i);
        }
    }
}

void store_doubles(void* target, double* values, const Conversion& conversion, size_t count) {
    Type type = conversion.to;
    if (type == Type::float64) {
        std::memcpy(target, values, count * sizeof(double));
        return;
    }
    if (bits_of(type) == 8 && !is_integer(type)) {
        std::transform(values, values + count, static_cast<uint8_t*>(target),
                       [&](double value) { return encode_float8(value, conversion); });
        return;
    }
    round_to_grid(values, count, type == conversion.from ? whole_numbers : grid_of(type), conversion.rounding);
    if (is_float(type)) {
        float floats[chunk_size];
        std::copy_n(values, count, floats);
        store_floats(target, floats, conversion, count);
    } else if (type == Type::int32 && conversion.saturation != Saturation::off) {  // this too is here for speed
        std::transform(values, values + count, static_cast<int32_t*>(target), [](double value) {
            return int32_t(value != value ? 0 : std::clamp<double>(value, INT32_MIN, INT32_MAX));
        });
    } else if (is_integer(type)) {
        int64_t integers[chunk_size];
        std::transform(values, values + count, integers, numeric::saturated<int64_t>);
        store_integers(target, integers, conversion, count);
    } else {
        for (size_t i = 0; i < count; ++i) {
            set_nibble(target, i, float4_format(type).encode(values[i]));
        }
    }
}

// An e8m0 is a bfloat16's exponent, and its largest code is NaN.
void convert_exponents(void* target, const void* source, Type to, size_t count) {
    for (size_t i = 0; i < count; ++i) {
        if (to == Type::float8_e8m0) {
            static_cast<uint8_t*>(target)[i] = static_cast<const uint16_t*>(source)[i] >> 7;
        } else {
            uint8_t code = static_cast<const uint8_t*>(source)[i];
            static_cast<uint16_t*>(target)[i] = code == 0xFF ? 0x7FC0 : code << 7;
        }
    }
}

void convert_chunk(void* target, const void* source, const Conversion& conversion, size_t count) {
    auto [to, from, rounding, saturation] = conversion;
    bool is_to_nearest = to == Type::float32 || numeric::rounding_of(rounding) == numeric::Rounding::rn;
    if (is_float(from) && is_float(to) && from != to && is_to_nearest) {
        float values[chunk_size];
        widen(values, source, from, count);
        store_floats(target, values, conversion, count);
    } else if (to == Type::float8_e8m0 || from == Type::float8_e8m0) {
        convert_exponents(target, source, to, count);
    } else if (is_integer(from) && is_integer(to)) {
        int64_t values[chunk_size];
        load_integers(values, source, from, count);
        store_integers(target, values, conversion, count);
    } else {
        double values[chunk_size];
        load_doubles(values, source, conversion, count);
        store_doubles(target, values, conversion, count);
    }
}

}  // namespace

void convert(void* target, const void* source, const Conversion& conversion, size_t count) {
    auto [to, from, rounding, saturation] = conversion;
    if (is_complex(from)) {
        return convert(target, source, {part_type(to), part_type(from), rounding, saturation}, 2 * count);
    }
    for (size_t done = 0; done < count; done += chunk_size) {
        convert_chunk(static_cast<char*>(target) + done * bits_of(to) / 8,
                      static_cast<const char*>(source) + done * bits_of(from) / 8, conversion,
                      std::min(chunk_size, count - done));
    }
}

}  // namespace asc_sim::vector
