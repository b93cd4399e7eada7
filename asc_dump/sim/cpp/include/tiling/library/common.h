// The host's classes for the library's tiling structs, and the arithmetic that the size functions share.
#pragma once

#include <algorithm>

#include "kernel_tiling/library_tilings.h"
#include "register/tilingdata_base.h"
#include "tiling/graph_types.h"
#include "tiling/platform/platform_ascendc.h"

// Each class goes by the name of the kernel's struct. `store` puts a struct's values into either form.
// clang-format off
#define ASC_SIM_STORE_FIELD(type, name) to.set_##name(from.name);
#define ASC_SIM_HOST_CLASS(Name, FIELDS) \
    namespace optiling { \
    struct Name : TilingDef { \
        Name() : TilingDef("AscendC::tiling::" #Name) {} \
        FIELDS(TILING_DATA_FIELD_DEF) \
    }; \
    } \
    namespace asc_sim::library { \
    inline void store(const AscendC::tiling::Name& from, AscendC::tiling::Name& to) { to = from; } \
    inline void store(const AscendC::tiling::Name& from, optiling::Name& to) { FIELDS(ASC_SIM_STORE_FIELD) } \
    }
// clang-format on

ASC_SIM_LIBRARY_TILINGS(ASC_SIM_HOST_CLASS)

namespace AscendC {
using TensorShape = ge::Shape;
using TensorDataType = ge::DataType;
}  // namespace AscendC

namespace asc_sim::library {

using Platform = platform_ascendc::PlatformAscendC;

inline constexpr uint32_t block_bytes = 32, repeat_bytes = 256, half_bytes = 2, float_bytes = 4;
inline constexpr uint32_t floats_per_block = block_bytes / float_bytes, floats_per_repeat = repeat_bytes / float_bytes;

constexpr uint32_t divide_up(uint32_t value, uint32_t unit) { return (value + unit - 1) / unit; }
constexpr uint32_t round_up(uint32_t value, uint32_t unit) { return divide_up(value, unit) * unit; }
constexpr uint32_t power_of_two_within(uint32_t value) { return 1u << (31 - __builtin_clz(value | 1)); }

inline bool is_950() { return platform().is_950(); }

// A shape as a matrix whose columns are its last axis.
struct Matrix {
    uint32_t columns, rows;

    explicit Matrix(const ge::Shape& shape)
        : columns(shape.GetDim(shape.GetDimNum() - 1)), rows(columns ? shape.GetShapeSize() / columns : 0) {}
};

}  // namespace asc_sim::library
