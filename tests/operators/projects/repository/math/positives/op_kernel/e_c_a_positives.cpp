#include "kernel_operator.h"

extern "C" __global__ __aicore__ void eca_positives2_d(GM_ADDR x, GM_ADDR values, GM_ADDR sum, GM_ADDR unused,
                                                       GM_ADDR shapes, GM_ADDR workspace, GM_ADDR tiling) {
    uint64_t count = 0;
    for (uint32_t i = 0; i < *(__gm__ uint32_t*)tiling; ++i) {
        if (const DTYPE_X value = ((__gm__ DTYPE_X*)x)[i]; float(value) > 0) {
            ((__gm__ DTYPE_VALUES*)values)[count++] = value;
            *(__gm__ float*)sum += float(value);
        }
    }
    ((__gm__ uint64_t*)shapes)[0] = 1;
    ((__gm__ uint64_t*)shapes)[1] = count;
    AscendC::printf("%u positive\n", uint32_t(count));
}
