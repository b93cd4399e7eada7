// What an operator's entry point uses to read its tiling data, choose a variant and find its workspace.
#pragma once

#include <stddef.h>
#include <stdint.h>

#define GET_TILING_DATA_WITH_STRUCT(Tiling, name, address) Tiling name = *reinterpret_cast<const Tiling*>(address)
#define GET_TILING_DATA_PTR_WITH_STRUCT(Tiling, name, address) \
    const Tiling* name = reinterpret_cast<const Tiling*>(address)
#define GET_TILING_DATA_MEMBER(Tiling, member, name, address) \
    auto name = reinterpret_cast<const Tiling*>(address)->member

#define REGISTER_TILING_DEFAULT(Tiling) using AscSimDefaultTiling [[maybe_unused]] = Tiling
#define GET_TILING_DATA(name, address) GET_TILING_DATA_WITH_STRUCT(AscSimDefaultTiling, name, address)

// A device build compiles the kernel once for each key. Here `-D TILING_KEY_VAR=KEY` chooses one.
#define TILING_KEY_IS(key) (TILING_KEY_VAR == (key))

// These instruct the vendor's build, and mean nothing at run time.
#define REGISTER_TILING_FOR_TILINGKEY(...)
#define REGISTER_NONE_TILING
#define KERNEL_TASK_TYPE(...)
#define KERNEL_TASK_TYPE_DEFAULT(...)
#define ASCENDC_TPL_ARGS_DECL(...)
#define ASCENDC_TPL_SEL(...)

// Macros, since kernels choose a type with `#if ORIG_DTYPE_X == DT_FLOAT`.
#define DT_FLOAT 0
#define DT_FLOAT16 1
#define DT_INT8 2
#define DT_INT32 3
#define DT_UINT8 4
#define DT_INT16 6
#define DT_UINT16 7
#define DT_UINT32 8
#define DT_INT64 9
#define DT_UINT64 10
#define DT_DOUBLE 11
#define DT_BOOL 12
#define DT_COMPLEX64 16
#define DT_COMPLEX128 17
#define DT_BF16 27
#define DT_UNDEFINED 28
#define DT_INT4 29
#define DT_COMPLEX32 33
#define DT_HIFLOAT8 34
#define DT_FLOAT8_E5M2 35
#define DT_FLOAT8_E4M3FN 36
#define DT_FLOAT8_E8M0 37
#define DT_FLOAT4_E2M1 40
#define DT_FLOAT4_E1M2 41

#ifndef K_MAX_SHAPE_DIM
#define K_MAX_SHAPE_DIM 8
#endif

namespace AscendC {

// The start of a workspace belongs to the vendor's libraries, none of which runs here.
inline constexpr size_t RESERVED_WORKSPACE = 16 << 20;
inline void SetSysWorkspace(uint8_t*) {}
inline uint8_t* GetUserWorkspace(uint8_t* workspace) { return workspace + RESERVED_WORKSPACE; }

}  // namespace AscendC
