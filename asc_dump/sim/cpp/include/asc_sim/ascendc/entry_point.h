// What an operator's entry point uses to read its tiling data, choose a variant and find its workspace.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "asc_sim/ascendc/type_codes.h"
#include "asc_sim/calls/control.h"
#include "kernel_tiling/library_tilings.h"

// For an operator project, this is the generated header with the kernel's tiling structs.
#ifdef ASC_SIM_OPERATOR_HEADER
#include ASC_SIM_OPERATOR_HEADER
#endif

// Leaves an instruction to the build in the preprocessed text, where sim/operators/kernel/source.py finds it.
#define ASC_SIM_TELL_BUILD(topic, ...) static_assert(true, "asc-dump " topic ": " #__VA_ARGS__);

// An operator's build judges the type, since a tiling key may have its own. A CPU test chooses its cores itself.
#if defined(ASC_SIM_OPERATOR_HEADER) || defined(ASCENDC_CPU_DEBUG)
#define ASC_SIM_CHECK_KERNEL_TYPE(type)
#else
#define ASC_SIM_CHECK_KERNEL_TYPE(type) ::asc_sim::vector::check_kernel_type(#type);
#endif

#define KERNEL_TASK_TYPE_DEFAULT(type) ASC_SIM_TELL_BUILD("kernel type", type) ASC_SIM_CHECK_KERNEL_TYPE(type)
#define KERNEL_TASK_TYPE(key, type) ASC_SIM_TELL_BUILD("kernel type for key", key, type)

// Tiling data

#define REGISTER_NONE_TILING ASC_SIM_TELL_BUILD("no tiling", )
#define REGISTER_TILING_FOR_TILINGKEY(condition, ...) ASC_SIM_TELL_BUILD("tiling for keys", condition, __VA_ARGS__)
#define REGISTER_TILING_DEFAULT(...)          \
    ASC_SIM_TELL_BUILD("tiling", __VA_ARGS__) \
    using AscSimDefaultTiling [[maybe_unused]] = __VA_ARGS__

#ifndef ASC_SIM_TILING_STRUCT
#define ASC_SIM_TILING_STRUCT AscSimDefaultTiling
#endif

#define GET_TILING_DATA(name, address) \
    ASC_SIM_TILING_STRUCT name = *reinterpret_cast<const ASC_SIM_TILING_STRUCT*>(address);
#define GET_TILING_DATA_WITH_STRUCT(Tiling, name, address) \
    ASC_SIM_TELL_BUILD("reads tiling", Tiling)             \
    Tiling name = *reinterpret_cast<const Tiling*>(address);
#define GET_TILING_DATA_PTR_WITH_STRUCT(Tiling, name, address) \
    ASC_SIM_TELL_BUILD("reads tiling", Tiling)                 \
    Tiling* name = (Tiling*)(address);
#define GET_TILING_DATA_MEMBER(Tiling, member, name, address) auto& name = ((Tiling*)(address))->member;
#define COPY_TILING_WITH_STRUCT(Tiling, address, name) \
    Tiling name##_copy = *(const Tiling*)(address);    \
    Tiling* name = &name##_copy;
#define COPY_TILING_WITH_ARRAY(Item, count, address, name) Item(*name)[count] = (Item(*)[count])(address);

// Tiling keys. A device build compiles the kernel once for each key, which it gives in TILING_KEY_VAR.

// A build for CPU debugging has the code of all keys, and ICPU_SET_TILING_KEY chooses.
inline uint64_t g_tilingKey = 0;
#if defined(ASCENDC_CPU_DEBUG) && !defined(TILING_KEY_VAR)
#define TILING_KEY_VAR g_tilingKey
#endif

#define TILING_KEY_IS(key) (::asc_sim::tests_key(TILING_KEY_VAR == (key)))
#define TILING_KEY_LIST(...) (::asc_sim::tests_key(::asc_sim::is_one_of(TILING_KEY_VAR, __VA_ARGS__)))

#ifndef K_MAX_SHAPE_DIM
#define K_MAX_SHAPE_DIM 8
#endif

namespace asc_sim {

template <class... Keys>
constexpr bool is_one_of(uint64_t key, Keys... keys) {
    return ((key == uint64_t(keys)) || ...);
}

// An operator project's entry point is given the kernel's own part of the workspace. Its driver notes that here.
inline uint8_t* user_workspace = nullptr;

}  // namespace asc_sim

namespace AscendC {

// The start of a workspace belongs to the vendor's libraries, none of which runs here.
inline constexpr size_t RESERVED_WORKSPACE = 16 << 20;
inline void SetSysWorkspace(uint8_t*) {}
inline void SetSysWorkspaceForce(uint8_t*) {}

inline uint8_t* GetUserWorkspace(uint8_t* workspace) {
#ifdef ASCENDC_CPU_DEBUG
    return workspace;  // the system's part is a buffer of its own
#else
    return asc_sim::user_workspace ? asc_sim::user_workspace : workspace + RESERVED_WORKSPACE;
#endif
}

}  // namespace AscendC

inline uint8_t* GetSysWorkSpacePtr() {
    return asc_sim::user_workspace ? asc_sim::user_workspace - AscendC::RESERVED_WORKSPACE : nullptr;
}
