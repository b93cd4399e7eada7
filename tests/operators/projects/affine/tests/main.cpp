#include "tikicpulib.h"

extern "C" __global__ __aicore__ void affine(GM_ADDR x, GM_ADDR bias, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling);

int main() {
    auto x = (float*)AscendC::GmAlloc(4), y = (float*)AscendC::GmAlloc(4), workspace = (float*)AscendC::GmAlloc(4);
    AffineTiling tiling{0, {-7, 9}, {1}, 0.5f, 1};
    *x = 5;
    ICPU_SET_TILING_KEY(1);
    ICPU_RUN_KF(affine, 1, (uint8_t*)x, nullptr, (uint8_t*)y, (uint8_t*)workspace, (uint8_t*)&tiling);
    printf("%g\n", *y);
}
