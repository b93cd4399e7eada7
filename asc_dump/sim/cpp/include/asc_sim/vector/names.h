// The vendor's names for positions, pipes and events, and what each is to the runtime.
#pragma once

#include <type_traits>

#include "asc_sim/calls/buffers.h"
#include "asc_sim/numeric.h"

enum pipe_t { PIPE_S, PIPE_V, PIPE_M, PIPE_MTE1, PIPE_MTE2, PIPE_MTE3, PIPE_ALL, PIPE_FIX = 10 };
enum event_t : int { EVENT_ID0, EVENT_ID1, EVENT_ID2, EVENT_ID3, EVENT_ID4, EVENT_ID5, EVENT_ID6, EVENT_ID7 };

namespace AscendC {

using TEventID = int8_t;

enum class TPosition : int32_t {
    GM,
    A1,
    A2,
    B1,
    B2,
    C1,
    C2,
    CO1,
    CO2,
    VECIN,
    VECOUT,
    VECCALC,
    LCM = VECCALC,
    SPM,
    SHM = SPM,
    TSCM,
    C2PIPE2GM,
    MAX
};
using QuePosition = TPosition;

enum class Hardware : uint8_t { GM, UB, L1, L0A, L0B, L0C, BIAS, FIXBUF, MAX };

// The vector core's come first. It ignores the others, which are the cube core's.
// clang-format off
enum class HardEvent : uint8_t {
    MTE2_V, V_MTE2, MTE3_V, V_MTE3, V_V, MTE3_MTE2, MTE2_MTE3, S_V, V_S, S_MTE2, MTE2_S, S_MTE3, MTE3_S,
    MTE2_MTE1, MTE1_MTE2, MTE1_M, M_MTE1, M_V, V_M, MTE3_MTE1, MTE1_MTE3, MTE1_V, MTE2_M, M_MTE2, V_MTE1, M_FIX, FIX_M,
    MTE2_FIX, FIX_MTE2, FIX_S, M_S, FIX_MTE3, MTE1_FIX, FIX_MTE1, FIX_FIX, MAX,
};
// clang-format on

enum class DataFormat : uint8_t { ND, NZ, NCHW, NC1HWC0, NHWC, NCDHW, NDC1HWC0, FRACTAL_Z_3D };

// Two of these fill a byte. A tensor counts them singly.
struct int4b_t {
    constexpr int4b_t(int32_t value = 0) : storage(value & 0xF) {}
    constexpr operator int8_t() const { return (storage ^ 8) - 8; }

    uint8_t storage;
};

#if __NPU_ARCH__ != 2201
template <typename T>
struct Complex {
    using EleType = T;

    Complex() : Complex(0) {}
    Complex(T real, T imag) : real(real), imag(imag) {}

    template <typename Number, typename = std::enable_if_t<std::is_constructible_v<T, Number>>>
    Complex(Number real) : Complex(T(real), T(0)) {}

    bool operator==(const Complex& other) const { return real == other.real && imag == other.imag; }

    T real, imag;
};
#endif

constexpr bool is_in_ub(TPosition position) {
    return position == TPosition::VECIN || position == TPosition::VECOUT || position == TPosition::VECCALC;
}

}  // namespace AscendC

#if __NPU_ARCH__ != 2201
using complex32 = AscendC::Complex<half>;
using complex64 = AscendC::Complex<float>;
#endif

namespace asc_sim::vector {

constexpr bool is_of_vector_core(AscendC::HardEvent event) { return event <= AscendC::HardEvent::MTE3_S; }

constexpr Direction direction_of(AscendC::HardEvent event) {
    constexpr Pipe S = Pipe::S, V = Pipe::V, MTE2 = Pipe::MTE2, MTE3 = Pipe::MTE3;
    constexpr Direction directions[] = {{MTE2, V},    {V, MTE2},    {MTE3, V}, {V, MTE3}, {V, V},
                                        {MTE3, MTE2}, {MTE2, MTE3}, {S, V},    {V, S},    {S, MTE2},
                                        {MTE2, S},    {S, MTE3},    {MTE3, S}};
    return is_of_vector_core(event) ? directions[int(event)] : Direction{S, S};
}

// Between two positions in UB, a buffer is filled and emptied by copies alone.
constexpr Direction direction_of(AscendC::TPosition source, AscendC::TPosition target) {
    using AscendC::TPosition;
    return {target == TPosition::GM ? Pipe::V : Pipe::MTE2, source == TPosition::GM ? Pipe::V : Pipe::MTE3};
}

constexpr bool is_of_vector_core(pipe_t pipe) { return pipe <= PIPE_V || pipe == PIPE_MTE2 || pipe == PIPE_MTE3; }

constexpr Pipe pipe_of(pipe_t pipe) {
    return pipe == PIPE_V ? Pipe::V : pipe == PIPE_MTE2 ? Pipe::MTE2 : pipe == PIPE_MTE3 ? Pipe::MTE3 : Pipe::S;
}

constexpr Pipes pipes_of(pipe_t pipe) {
    return pipe == PIPE_ALL ? every_pipe : is_of_vector_core(pipe) ? bit_of(pipe_of(pipe)) : 0;
}

template <typename T>
constexpr Type find_type() {
    if constexpr (std::is_same_v<T, bool>) {
        return Type::boolean;
    } else if constexpr (std::is_integral_v<T>) {
        constexpr Type types[2][4] = {{Type::uint8, Type::uint16, Type::uint32, Type::uint64},
                                      {Type::int8, Type::int16, Type::int32, Type::int64}};
        return types[std::is_signed_v<T>][__builtin_ctz(sizeof(T))];
    }
    return Type::other;
}

template <typename T>
inline constexpr Type type_of = find_type<std::remove_cv_t<T>>();

// clang-format off
template <> inline constexpr Type type_of<float> = Type::float32;
template <> inline constexpr Type type_of<double> = Type::float64;
template <> inline constexpr Type type_of<half> = Type::float16;
template <> inline constexpr Type type_of<bfloat16_t> = Type::bfloat16;
template <> inline constexpr Type type_of<AscendC::int4b_t> = Type::int4;
template <> inline constexpr Type type_of<hifloat8_t> = Type::hifloat8;
template <> inline constexpr Type type_of<float8_e5m2_t> = Type::float8_e5m2;
template <> inline constexpr Type type_of<float8_e4m3_t> = Type::float8_e4m3;
template <> inline constexpr Type type_of<float8_e8m0_t> = Type::float8_e8m0;
template <> inline constexpr Type type_of<float4_e2m1x2_t> = Type::float4_e2m1;
template <> inline constexpr Type type_of<float4_e1m2x2_t> = Type::float4_e1m2;
#if __NPU_ARCH__ != 2201
template <> inline constexpr Type type_of<complex32> = Type::complex32;
template <> inline constexpr Type type_of<complex64> = Type::complex64;
#endif
// clang-format on

// Of one element, as a tensor's indices count them.
template <typename T>
inline constexpr uint32_t element_bits = bits_of(type_of<T>) == 4 ? 4 : 8 * sizeof(T);

template <typename T>
ASC_SIM_PURE Scalar scalar_of(T value) {
    Scalar scalar{0};
    __builtin_memcpy(&scalar.bits, &value, sizeof value < sizeof scalar ? sizeof value : sizeof scalar);
    return scalar;
}

}  // namespace asc_sim::vector
