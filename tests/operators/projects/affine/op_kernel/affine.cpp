#include <sys/stat.h>

#include "kernel_operator.h"

using namespace AscendC;

enum Fault { none, tail, late, loop, failed_assert };

extern "C" __global__ __aicore__ void affine(GM_ADDR x, GM_ADDR bias, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling) {
    GET_TILING_DATA(plan, tiling);
    assert(plan.marks[0] == -7 && plan.marks[1] == 9);
    assert(plan.fault != failed_assert || plan.length != 5);
    while (plan.fault == loop && plan.length > 9) {
        mkdir("looping", 0700);  // tells a test that it may interrupt
    }
    float* slots = (__gm__ float*)GetUserWorkspace(workspace);
    WriteGmByPassDCache(slots + GetBlockIdx(), plan.alpha);  // the workspace

    const bool checks_end = plan.fault != tail && plan.fault != loop && !(plan.fault == late && plan.length > 300);
    const uint64_t first = GetBlockIdx() * plan.share.per_block;
    for (uint64_t i = first; i < first + plan.share.per_block && (i < plan.length || !checks_end); ++i) {
        const float scaled = slots[GetBlockIdx()] * float(((__gm__ DTYPE_X*)x)[i]);  // the read
        if (TILING_KEY_IS(1)) {
            assert(bias == nullptr);
            WriteGmByPassDCache((__gm__ DTYPE_Y*)y + i, scaled);
        } else if (TILING_KEY_IS(2)) {
            WriteGmByPassDCache((__gm__ DTYPE_Y*)y + i, scaled + float(*(__gm__ DTYPE_BIAS*)bias));
        }
    }
}
