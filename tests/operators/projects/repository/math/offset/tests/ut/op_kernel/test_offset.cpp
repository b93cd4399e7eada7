#include "gtest/gtest.h"
#ifdef __CCE_KT_TEST__
#include "data_utils.h"
#include "tikicpulib.h"
#endif

extern "C" __global__ __aicore__ void offset(GM_ADDR x, GM_ADDR y, GM_ADDR tiling);

static int32_t Run(int length = 1) {
    system("cp -r ../../../../math/offset/tests/ut/op_kernel/offset_data ./");
    auto x = (int32_t*)AscendC::GmAlloc(4), y = (int32_t*)AscendC::GmAlloc(4);
    auto tiling = (OffsetTiling*)AscendC::GmAlloc(sizeof(OffsetTiling));
    ReadNumber("offset_data/x.txt", x);
    *y = 1;
    tiling->length = length;
    ICPU_RUN_KF(offset, 1, (uint8_t*)x, (uint8_t*)y, (uint8_t*)tiling);
    return *y;
}

TEST(Offset, right) { EXPECT_EQ(::Run(), ANSWER); }
TEST(Offset, wrong) { EXPECT_EQ(::Run(), 0); }
TEST(Offset, DISABLED_overrun) { ::Run(2); }
