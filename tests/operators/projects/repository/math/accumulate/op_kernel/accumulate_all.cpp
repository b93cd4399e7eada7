#include "../helpers/add.h"
#include "accumulate_key.h"
#include "kernel_operator.h"

using namespace AscendC;

static_assert(FROM_CMAKE && ORIG_DTYPE_TOTAL_REF == DT_INT32 && FORMAT_PARTS == FORMAT_ND);

template <class T, uint32_t factor, bool adds>
__global__ __aicore__ void accumulate(GM_ADDR total, GM_ADDR parts, GM_ADDR, GM_ADDR total_ref, GM_ADDR doubled,
                                      GM_ADDR workspace, GM_ADDR tiling) {
    GET_TILING_DATA(plan, tiling);
    assert(total == total_ref && workspace != nullptr);
    ListTensorDesc from(parts), to(doubled);
    for (uint32_t part = 0; adds && part < from.GetSize(); ++part) {
        AddTo<T>((__gm__ T*)total, from.GetDataPtr<T>(part), plan.length, factor);
        AddTo<T>(to.GetDataPtr<T>(part), from.GetDataPtr<T>(part), plan.length, 2);
    }
}
