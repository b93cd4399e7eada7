// The short vectors, such as float4, and their make_ functions. Each is aligned to its size, and one of three
// elements is as large as one of four.
#pragma once

#include "attributes.h"

#define ASC_SIM_VECTORS(name, T)                                                            \
    struct alignas(2 * sizeof(T)) name##2 { T x, y; };                                      \
    struct alignas(4 * sizeof(T)) name##3 { T x, y, z; };                                   \
    struct alignas(4 * sizeof(T)) name##4 { T x, y, z, w; };                                \
    ASC_SIM_IN_CALLER constexpr name##2 make_##name##2(T x, T y) { return {x, y}; }         \
    ASC_SIM_IN_CALLER constexpr name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; } \
    ASC_SIM_IN_CALLER constexpr name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; }
ASC_SIM_VECTORS(char, signed char);
ASC_SIM_VECTORS(uchar, unsigned char);
ASC_SIM_VECTORS(short, short);
ASC_SIM_VECTORS(ushort, unsigned short);
ASC_SIM_VECTORS(int, int);
ASC_SIM_VECTORS(uint, unsigned);
ASC_SIM_VECTORS(long, long);
ASC_SIM_VECTORS(ulong, unsigned long);
ASC_SIM_VECTORS(longlong, long long);
ASC_SIM_VECTORS(ulonglong, unsigned long long);
ASC_SIM_VECTORS(float, float);
#undef ASC_SIM_VECTORS
