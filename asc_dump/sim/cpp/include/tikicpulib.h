// The vendor's CPU debugging, where a test calls a kernel as a function and shares its buffers with it.
#pragma once

// Tests rely on the vendor's header to include these.
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <iostream>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "asc_sim/calls/cpu_debug.h"
#include "kernel_operator.h"
#include "securec.h"

enum class KernelMode { MIX_MODE, AIC_MODE, AIV_MODE, MIX_AIC_1_1 };

inline KernelMode g_kernelMode = KernelMode::MIX_MODE;

namespace AscendC {

inline void* GmAlloc(size_t size) { return asc_sim::allocate_host_visible(size); }
inline void GmFree(void* pointer) { asc_sim::free_host_visible(pointer); }
inline void SetKernelMode(KernelMode mode) { g_kernelMode = mode; }

}  // namespace AscendC

namespace asc_sim {

// The kernel may be any function or lambda, since all of it runs on the cores.
template <typename Call, typename Function, typename... Arguments>
void run_kernel_function(Call call, Function kernel, uint32_t blocks, Arguments... arguments) {
    launch_from_test(blocks, g_kernelMode == KernelMode::AIC_MODE,
                     closure([=]() mutable { call(kernel, arguments...); }));
}

}  // namespace asc_sim

// The lambda lies on the test's line, so that a finding names that line as the kernel's caller.
#define ICPU_RUN_KF(...) \
    ::asc_sim::run_kernel_function([](auto& kernel, auto&... arguments) { kernel(arguments...); }, __VA_ARGS__)

#define ICPU_SET_TILING_KEY(key) static_cast<void>(g_tilingKey = (key))
