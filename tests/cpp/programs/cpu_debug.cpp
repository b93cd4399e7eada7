// A main for the vendor's CPU debugging. Its argument names a fault, or a way to call the kernel.
#include <fcntl.h>

#ifdef ASCENDC_CPU_DEBUG
#include "tikicpulib.h"
#endif

using namespace AscendC;

struct Tiling {
    uint32_t per_block, unset;
};

extern "C" __global__ __aicore__ void scale(GM_ADDR x, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling) {
    GET_TILING_DATA_WITH_STRUCT(Tiling, plan, tiling);
    assert(plan.unset == 0 && GetUserWorkspace(workspace) == workspace);
    GlobalTensor<float> from, to;
    from.SetGlobalBuffer((__gm__ float*)x + GetBlockIdx() * plan.per_block);
    to.SetGlobalBuffer((__gm__ float*)y + GetBlockIdx() * plan.per_block);
    LocalTensor<float> tile(TPosition::VECCALC, 0, plan.per_block);
    DataCopy(tile, from, plan.per_block);  // the load
    PipeBarrier<PIPE_ALL>();
    Muls(tile, tile, TILING_KEY_IS(2) ? 2.0f : 3.0f, plan.per_block);
    PipeBarrier<PIPE_ALL>();
    DataCopy(to, tile, plan.per_block);
}

int main(int, char** words) {
    const std::string way = words[1];
    auto x = (float*)GmAlloc(32 * sizeof(float)), y = (float*)GmAlloc(32 * sizeof(float));
    auto workspace = (uint8_t*)GmAlloc(0);
    Tiling on_stack{16, 0}, *tiling = way == "host tiling" ? &on_stack : (Tiling*)GmAlloc(sizeof(Tiling));
    tiling->per_block = 16;
    for (int i = 0; i < 32 + (way == "host overrun") && way != "unfilled"; ++i) {
        x[i] = i;  // the filling
    }
    if (way == "output from file") {
        read(open("/dev/zero", O_RDONLY), y, 32 * sizeof(float));
    }

    if (way == "ignored script") system("exit 3");  // the script
    if (system("exit 3") == 0) return 1;

    const uint32_t blocks = way == "overrun" ? 3 : way.find("output") != way.npos ? 1 : 2;
    SetKernelMode(way == "cube" ? KernelMode::AIC_MODE : KernelMode::AIV_MODE);
    ICPU_SET_TILING_KEY(way == "other key" ? 3 : 2);
    auto kernel = [&](GM_ADDR tiling) { scale((uint8_t*)x, (uint8_t*)y, workspace, tiling); };
    ICPU_RUN_KF(kernel, blocks, (uint8_t*)tiling);  // the launch

    std::vector<float> copy(y, y + 32);
    const float last = way == "copied output" ? copy[31] + 0 : y[31];  // the use
    printf("%g %g\n", y[15], way == "copied output" ? 0 : last);
    GmFree(x);
    GmFree(way == "freed twice" ? x : y);  // the freeing
}
