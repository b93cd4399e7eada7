// Bit operations, wide products, averages, and max and min.
#pragma once

#include "real_functions.h"
#include "small_float.h"

namespace asc_sim::numeric {

template <class Unsigned>
ASC_SIM_PURE Unsigned reversed_bits(Unsigned x) {
    Unsigned reversed = 0;
    for (unsigned bit = 0; bit < 8 * sizeof x; ++bit)
        reversed = reversed << 1 | (x >> bit & 1);
    return reversed;
}

ASC_SIM_PURE int64_t low_24_bits_signed(int x) { return ((x & 0xFFFFFF) ^ 0x800000) - 0x800000; }

}  // namespace asc_sim::numeric

#define ASC_SIM_BITS(Signed, suffix)                                                                      \
    ASC_SIM_PURE unsigned Signed __brev(unsigned Signed x) { return asc_sim::numeric::reversed_bits(x); } \
    ASC_SIM_PURE int __popc(unsigned Signed x) { return __builtin_popcount##suffix(x); }                  \
    ASC_SIM_PURE int __clz(Signed x) { return x ? __builtin_clz##suffix(x) : 8 * sizeof x; }              \
    ASC_SIM_PURE int __ffs(Signed x) { return __builtin_ffs##suffix(x); }
ASC_SIM_BITS(int, );
ASC_SIM_BITS(long, l);
ASC_SIM_BITS(long long, ll);
#undef ASC_SIM_BITS

// Each nibble of `selector` picks one of the eight bytes of x and y.
ASC_SIM_PURE unsigned __byte_perm(unsigned x, unsigned y, unsigned selector) {
    const uint64_t bytes = uint64_t{y} << 32 | x;
    unsigned picked = 0;
    for (int i = 0; i < 4; ++i)
        picked |= (bytes >> 8 * (selector >> 4 * i & 7) & 0xFF) << 8 * i;
    return picked;
}

ASC_SIM_PURE long long __mul_i32toi64(int x, int y) { return int64_t{x} * y; }
ASC_SIM_PURE unsigned long long __mul_i32toi64(unsigned x, unsigned y) { return uint64_t{x} * y; }
ASC_SIM_PURE int __mulhi(int x, int y) { return int64_t{x} * y >> 32; }
ASC_SIM_PURE unsigned __umulhi(unsigned x, unsigned y) { return uint64_t{x} * y >> 32; }
ASC_SIM_PURE long long __mul64hi(long long x, long long y) { return __int128_t{x} * y >> 64; }
ASC_SIM_PURE unsigned long long __umul64hi(unsigned long long x, unsigned long long y) {
    return __uint128_t{x} * y >> 64;
}
ASC_SIM_PURE int __mul24(int x, int y) {
    return asc_sim::numeric::low_24_bits_signed(x) * asc_sim::numeric::low_24_bits_signed(y);
}
ASC_SIM_PURE unsigned __umul24(unsigned x, unsigned y) { return (x & 0xFFFFFF) * (y & 0xFFFFFF); }

ASC_SIM_PURE int __hadd(int x, int y) { return (int64_t{x} + y) >> 1; }
ASC_SIM_PURE int __rhadd(int x, int y) { return (int64_t{x} + y + 1) >> 1; }
ASC_SIM_PURE unsigned __uhadd(unsigned x, unsigned y) { return (uint64_t{x} + y) >> 1; }
ASC_SIM_PURE unsigned __urhadd(unsigned x, unsigned y) { return (uint64_t{x} + y + 1) >> 1; }
ASC_SIM_PURE unsigned __sad(int x, int y, unsigned z) { return __builtin_llabs(int64_t{x} - y) + z; }
ASC_SIM_PURE unsigned __usad(unsigned x, unsigned y, unsigned z) { return (x > y ? x - y : y - x) + z; }

// As templates, these give way to a program's own max and min, and are preferred to those of `using namespace std`.
// The parameter is no type, so that max<long>(a, b) still means std::max.
#define ASC_SIM_MAX_MIN(T, max, min)         \
    template <int = 0>                       \
    ASC_SIM_PURE constexpr T max(T x, T y) { \
        return x < y ? y : x;                \
    }                                        \
    template <int = 0>                       \
    ASC_SIM_PURE constexpr T min(T x, T y) { \
        return y < x ? y : x;                \
    }
ASC_SIM_MAX_MIN(char, max, min);
ASC_SIM_MAX_MIN(unsigned char, max, min);
ASC_SIM_MAX_MIN(short, max, min);
ASC_SIM_MAX_MIN(unsigned short, max, min);
ASC_SIM_MAX_MIN(int, max, min);
ASC_SIM_MAX_MIN(unsigned, max, min);
ASC_SIM_MAX_MIN(long, max, min);
ASC_SIM_MAX_MIN(unsigned long, max, min);
ASC_SIM_MAX_MIN(long long, max, min);
ASC_SIM_MAX_MIN(unsigned long long, max, min);
ASC_SIM_MAX_MIN(unsigned, umax, umin);
ASC_SIM_MAX_MIN(long long, llmax, llmin);
ASC_SIM_MAX_MIN(unsigned long long, ullmax, ullmin);
#undef ASC_SIM_MAX_MIN

// Production kernels call them on floats too. Without these, a float would be cut to one of the integers above.
#define ASC_SIM_FLOAT_MAX_MIN(T)                                       \
    template <int = 0>                                                 \
    ASC_SIM_IN_CALLER T max(T x, T y) {                                \
        return static_cast<T>(asc_sim::numeric::greater_number(x, y)); \
    }                                                                  \
    template <int = 0>                                                 \
    ASC_SIM_IN_CALLER T min(T x, T y) {                                \
        return static_cast<T>(asc_sim::numeric::lesser_number(x, y));  \
    }
ASC_SIM_FLOAT_MAX_MIN(float);
ASC_SIM_FLOAT_MAX_MIN(half);
ASC_SIM_FLOAT_MAX_MIN(bfloat16_t);
#undef ASC_SIM_FLOAT_MAX_MIN
