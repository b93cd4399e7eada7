#include "../helpers/add.h"
#include "kernel_operator.h"

static_assert(__NPU_ARCH__ == 2201);

extern "C" __global__ __aicore__ void offset(GM_ADDR x, GM_ADDR y, GM_ADDR tiling) {
    GET_TILING_DATA(plan, tiling);
    AddTo<DTYPE_X>((__gm__ DTYPE_X*)y, (__gm__ DTYPE_X*)x, plan.length, 1);
}
