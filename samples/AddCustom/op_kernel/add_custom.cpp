// It has a bug: DataCopy moves whole blocks of 32 bytes, so it loses the end of a last tile. -D FIXED mends that.
#include "kernel_operator.h"

using namespace AscendC;
using T = DTYPE_X;

extern "C" __global__ __aicore__ void add_custom(GM_ADDR x, GM_ADDR y, GM_ADDR z, GM_ADDR workspace, GM_ADDR tiling) {
    GET_TILING_DATA(plan, tiling);
    GlobalTensor<T> xGm, yGm, zGm;
    xGm.SetGlobalBuffer((__gm__ T*)x, plan.length);
    yGm.SetGlobalBuffer((__gm__ T*)y, plan.length);
    zGm.SetGlobalBuffer((__gm__ T*)z, plan.length);
    TPipe pipe;
    TQue<TPosition::VECIN, 1> xQueue, yQueue;
    TQue<TPosition::VECOUT, 1> zQueue;
    pipe.InitBuffer(xQueue, 2, plan.tile * sizeof(T));
    pipe.InitBuffer(yQueue, 2, plan.tile * sizeof(T));
    pipe.InitBuffer(zQueue, 2, plan.tile * sizeof(T));

    for (uint32_t at = GetBlockIdx() * plan.tile; at < plan.length; at += GetBlockNum() * plan.tile) {
        const uint32_t count = plan.length - at < plan.tile ? plan.length - at : plan.tile;
        const DataCopyExtParams exactly{1, uint32_t(count * sizeof(T)), 0, 0, 0};
        LocalTensor<T> xLocal = xQueue.AllocTensor<T>(), yLocal = yQueue.AllocTensor<T>();
        DataCopyPad(xLocal, xGm[at], exactly, DataCopyPadExtParams<T>{});
        DataCopyPad(yLocal, yGm[at], exactly, DataCopyPadExtParams<T>{});
        xQueue.EnQue(xLocal);
        yQueue.EnQue(yLocal);

        xLocal = xQueue.DeQue<T>();
        yLocal = yQueue.DeQue<T>();
        LocalTensor<T> zLocal = zQueue.AllocTensor<T>();
        Add(zLocal, xLocal, yLocal, count);
        xQueue.FreeTensor(xLocal);
        yQueue.FreeTensor(yLocal);
        zQueue.EnQue(zLocal);

        zLocal = zQueue.DeQue<T>();
#ifdef FIXED
        DataCopyPad(zGm[at], zLocal, exactly);
#else
        DataCopy(zGm[at], zLocal, count);
#endif
        zQueue.FreeTensor(zLocal);
    }
}
