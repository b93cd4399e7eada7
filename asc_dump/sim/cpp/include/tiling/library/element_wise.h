// The temporary UB of element-wise library functions. With the least, a function works on one repeat at a time.
// With the most, it works on its whole source at once.
#pragma once

#include "tiling/library/common.h"

namespace asc_sim::library {

// How many times the bytes of its source a function needs.
struct Copies {
    uint32_t of_halves, of_floats;
    uint32_t least_half_bytes = repeat_bytes;  // less for one that converts each repeat to floats

    uint32_t of(uint32_t type_size) const { return type_size == float_bytes ? of_floats : of_halves; }

    void sizes(const ge::Shape& shape, uint32_t type_size, uint32_t& most, uint32_t& least) const {
        const uint32_t least_bytes = type_size == float_bytes ? repeat_bytes : least_half_bytes;
        least = of(type_size) * least_bytes;
        most = of(type_size) * std::max<uint32_t>(shape.GetShapeSize() * type_size, least_bytes);
    }
};

inline bool is_tensor(const ge::Shape& shape) { return shape.GetDims() != std::vector<int64_t>{1}; }

}  // namespace asc_sim::library

// The arguments after the name make its Copies, and may depend on `reuses_source`. Only Exp's result means something.
// clang-format off
#define ASC_SIM_ELEMENT_WISE(Name, ...) \
    inline bool Get##Name##MaxMinTmpSize(const ge::Shape& shape, uint32_t type_size, \
                                         [[maybe_unused]] bool reuses_source, uint32_t& most, uint32_t& least) { \
        asc_sim::library::Copies{__VA_ARGS__}.sizes(shape, type_size, most, least); \
        return true; \
    } \
    inline void Get##Name##TmpBufferFactorSize(uint32_t type_size, uint32_t& copies, uint32_t& extra_bytes) { \
        [[maybe_unused]] constexpr bool reuses_source = false; \
        copies = asc_sim::library::Copies{__VA_ARGS__}.of(type_size); \
        extra_bytes = 0; \
    }

// The functions that came with the 950 work in registers.
#define ASC_SIM_NEEDS_NO_SPACE(Name) \
    inline void Get##Name##MaxMinTmpSize(const asc_sim::library::Platform&, const ge::Shape&, uint32_t, bool, \
                                         uint32_t& most, uint32_t& least) { \
        most = least = 0; \
    } \
    inline void Get##Name##TmpBufferFactorSize(const asc_sim::library::Platform&, uint32_t, uint32_t& copies, \
                                               uint32_t& extra_bytes) { \
        copies = extra_bytes = 0; \
    }
// clang-format on

namespace AscendC {

ASC_SIM_ELEMENT_WISE(Acos, 6, 2)
ASC_SIM_ELEMENT_WISE(Acosh, 2, 1)
ASC_SIM_ELEMENT_WISE(Asin, 6, 2)
ASC_SIM_ELEMENT_WISE(Asinh, 3, 3)
ASC_SIM_ELEMENT_WISE(Atan, 12, 5)
ASC_SIM_ELEMENT_WISE(Atanh, 4, 1)
ASC_SIM_ELEMENT_WISE(Ceil, 2, 1)
ASC_SIM_ELEMENT_WISE(Cos, 8, reuses_source ? 2u : 3u)
ASC_SIM_ELEMENT_WISE(Cosh, 6, 2)
ASC_SIM_ELEMENT_WISE(Erf, 8, 3)
ASC_SIM_ELEMENT_WISE(Erfc, 16, 7)
ASC_SIM_ELEMENT_WISE(Exp, 8, reuses_source ? 2u : 3u, 128)
ASC_SIM_ELEMENT_WISE(Floor, 2, 0)
ASC_SIM_ELEMENT_WISE(Fmod, 8, 1)
ASC_SIM_ELEMENT_WISE(Frac, 4, 0)
ASC_SIM_ELEMENT_WISE(GeGLU, 4, 0)
ASC_SIM_ELEMENT_WISE(Hypot, 0, 0)
ASC_SIM_ELEMENT_WISE(Log, 0, 0)
ASC_SIM_ELEMENT_WISE(Log10, 0, 0)
ASC_SIM_ELEMENT_WISE(Log2, 2, 0, 128)
ASC_SIM_ELEMENT_WISE(Sigmoid, 1, 1)
ASC_SIM_ELEMENT_WISE(Sign, 3, 3)
ASC_SIM_ELEMENT_WISE(Sin, 8, reuses_source ? 2u : 3u)
ASC_SIM_ELEMENT_WISE(Sinh, 4, 1)
ASC_SIM_ELEMENT_WISE(Tan, 10, 4)
ASC_SIM_ELEMENT_WISE(Tanh, 4, 1)
ASC_SIM_ELEMENT_WISE(Trunc, 2, 1)
ASC_SIM_ELEMENT_WISE(Xor, 1, 1)

ASC_SIM_NEEDS_NO_SPACE(BitwiseAnd)
ASC_SIM_NEEDS_NO_SPACE(BitwiseNot)
ASC_SIM_NEEDS_NO_SPACE(BitwiseOr)
ASC_SIM_NEEDS_NO_SPACE(BitwiseXor)
ASC_SIM_NEEDS_NO_SPACE(Fma)
ASC_SIM_NEEDS_NO_SPACE(IsInf)
ASC_SIM_NEEDS_NO_SPACE(IsNan)
ASC_SIM_NEEDS_NO_SPACE(LogicalAnd)
ASC_SIM_NEEDS_NO_SPACE(LogicalAnds)
ASC_SIM_NEEDS_NO_SPACE(LogicalNot)
ASC_SIM_NEEDS_NO_SPACE(LogicalOr)
ASC_SIM_NEEDS_NO_SPACE(LogicalOrs)
ASC_SIM_NEEDS_NO_SPACE(LogicalXor)
ASC_SIM_NEEDS_NO_SPACE(Rint)
ASC_SIM_NEEDS_NO_SPACE(Where)

inline void GetSiluTmpSize(const ge::Shape&, uint32_t, bool, uint32_t& most, uint32_t& least) { most = least = 0; }
inline void GetSwishTmpSize(const ge::Shape&, uint32_t, bool, uint32_t& most, uint32_t& least) { most = least = 0; }
inline void GetArangeMaxMinTmpSize(uint32_t& most, uint32_t& least) { most = least = 0; }
inline void GetArithProgressionMaxMinTmpSize(uint32_t& most, uint32_t& least) { most = least = 0; }

inline void GetAxpyMaxMinTmpSize(const ge::Shape& shape, uint32_t type_size, bool, uint32_t& most, uint32_t& least) {
    asc_sim::library::Copies{4, 0}.sizes(shape, type_size, most, least);
}

inline void GetSwiGLUMaxMinTmpSize(const ge::Shape& shape, uint32_t type_size, uint32_t& most, uint32_t& least, bool) {
    asc_sim::library::Copies{6, 0}.sizes(shape, type_size, most, least);
}

inline void GetReGluMaxMinTmpSize(const ge::Shape& shape, uint32_t type_size, bool, uint32_t& most, uint32_t& least) {
    using namespace asc_sim::library;
    Copies{6, 0}.sizes(shape, type_size, most, least);
    most = std::max(most, repeat_bytes);
    least = std::max(least, repeat_bytes);
}

inline void GetLgammaMaxMinTmpSize(const ge::Shape& shape, uint32_t type_size, bool reuses_source, uint32_t& most,
                                   uint32_t& least) {
    using namespace asc_sim::library;
    Copies{26, 8u - reuses_source}.sizes(shape, type_size, most, least);
    if (is_950()) {
        most = least = shape.GetShapeSize() * float_bytes;
    }
}

inline void GetDigammaMaxMinTmpSize(const ge::Shape& shape, uint32_t type_size, bool reuses_source, uint32_t& most,
                                    uint32_t& least) {
    using namespace asc_sim::library;
    (is_950() ? Copies{4, 0} : Copies{16, 7u - reuses_source}).sizes(shape, type_size, most, least);
    least = is_950() ? most : least;
}

inline void GetSinCosMaxMinTmpSize(const asc_sim::library::Platform&, const ge::Shape& shape, uint32_t, bool,
                                   uint32_t& most, uint32_t& least) {
    using namespace asc_sim::library;
    most = least = 2 * float_bytes * round_up(shape.GetShapeSize(), 32) + block_bytes;
}

inline void GetGeluMaxMinTmpSize(const ge::Shape& shape, uint32_t type_size, uint32_t& most, uint32_t& least) {
    asc_sim::library::Copies{6, 3, 128}.sizes(shape, type_size, most, least);
}

inline uint32_t GetGeluMaxTmpSize(const ge::Shape& shape, uint32_t type_size) {
    uint32_t most, least;
    GetGeluMaxMinTmpSize(shape, type_size, most, least);
    return most;
}

inline uint32_t GetGeluMinTmpSize(const ge::Shape&, uint32_t type_size) { return GetGeluMaxTmpSize({}, type_size); }

// A byte for each element.
inline void GetClampMaxMinTmpSize(const ge::Shape& shape, uint32_t type_size, bool, uint32_t& most, uint32_t& least) {
    least = asc_sim::library::repeat_bytes / type_size;
    most = std::max<uint32_t>(shape.GetShapeSize(), least);
}

inline void GetRoundMaxMinTmpSize(const asc_sim::library::Platform&, const ge::Shape& shape, uint32_t type_size, bool,
                                  uint32_t& most, uint32_t& least) {
    asc_sim::library::Copies{!asc_sim::library::is_950(), 0}.sizes(shape, type_size, most, least);
}

inline void GetPowerTmpBufferFactorSize(bool base_is_tensor, bool exponent_is_tensor, bool is_integer,
                                        uint32_t type_size, uint32_t& copies, uint32_t& extra_bytes) {
    using namespace asc_sim::library;
    const bool has_two_tensors = base_is_tensor && exponent_is_tensor;
    if (is_950()) {
        copies = is_integer ? 0 : Copies{6, 3}.of(type_size);
    } else {
        copies = is_integer ? 7 - has_two_tensors : Copies{14, 5u - has_two_tensors}.of(type_size);
    }
    extra_bytes = is_950() || is_integer ? 0 : repeat_bytes;
}

// A shape of {1} stands for a scalar.
inline void GetPowerMaxMinTmpSize(const ge::Shape& base, const ge::Shape& exponent, bool is_integer, uint32_t type_size,
                                  bool, uint32_t& most, uint32_t& least) {
    using namespace asc_sim::library;
    uint32_t copies, extra_bytes;
    GetPowerTmpBufferFactorSize(is_tensor(base), is_tensor(exponent), is_integer, type_size, copies, extra_bytes);
    const ge::Shape& shape = is_tensor(base) ? base : exponent;
    Copies{copies, copies, repeat_bytes / 2}.sizes(shape, type_size, most, least);
    if (is_950()) {
        most = least = copies * type_size * shape.GetShapeSize();
    }
    most += extra_bytes;
    least += extra_bytes;
}

// The shapes have one or two axes. Bytes are widened to halves first.
inline void GetBroadCastMaxMinTmpSize(const asc_sim::library::Platform&, const ge::Shape& source,
                                      const ge::Shape& target, uint32_t type_size, bool, uint32_t& most,
                                      uint32_t& least) {
    using namespace asc_sim::library;
    const uint32_t from = source.GetShapeSize(), to = target.GetShapeSize();
    const uint32_t widened = type_size == 1 ? half_bytes * (round_up(from, 16) + round_up(to, 16)) : 0;
    if (from == to || from == 1) {
        most = least = type_size == 1 ? widened + block_bytes : 0;
    } else if (is_950()) {
        most = least = 0;
    } else if (source.GetDim(1) != 1) {
        most = least = widened + block_bytes;
    } else {
        const uint32_t item = std::max(type_size, half_bytes), per_block = block_bytes / item;
        const uint32_t rows = target.GetDim(0), row_bytes = target.GetDim(1) * item;
        const uint32_t padded_row = row_bytes % block_bytes ? round_up(row_bytes, block_bytes) : 0;
        least = widened + per_block * (block_bytes + padded_row);
        most = widened + round_up(rows, 8) * block_bytes + rows * padded_row;
    }
}

// One of the sources is a scalar. The mask is widened to halves, and copied if its rows must be packed together.
inline void GetSelectMaxMinTmpSize(const ge::Shape& first, const ge::Shape& second, uint32_t, const ge::Shape& mask,
                                   uint32_t mask_type_size, bool reuses_mask, uint32_t& most, uint32_t& least) {
    using namespace asc_sim::library;
    const ge::Shape& source = first.GetDimNum() && first.GetShapeSize() != 1 ? first : second;
    const uint32_t count = source.GetShapeSize(), mask_columns = Matrix(mask).columns;
    const bool copies_mask = !reuses_mask && mask_columns != Matrix(source).columns && mask_columns > 1;
    const uint32_t copy = copies_mask ? round_up(count * mask_type_size, block_bytes) : 0;
    most = copy + 512 + half_bytes * std::max(256u, round_up(count, 32));
    least = std::min(most, copy + 512 + half_bytes * 4096);
}

inline constexpr auto& GetSelectWithBytesMaskMaxMinTmpSize = GetSelectMaxMinTmpSize;

}  // namespace AscendC
