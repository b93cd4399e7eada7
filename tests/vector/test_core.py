"""What scalar code can ask of its core: the control register, atomics, pools, and the small helpers."""

import numpy as np
import pytest

from asc_dump.simt import KernelFailure
from tests.cpp.compilers import needs_compiler
from tests.vector.harness import Lines, Trial

pytestmark = needs_compiler

SPILL = """TPipe& pipe = *GetTPipePtr();
    pipe.InitSpmBuffer(gm(0), 1024);
    Duplicate(ub<int>(1), 9, 8);
    pipe.WriteSpmBuffer(ub<int>(1), 8, 16);
    pipe.ReadSpmBuffer(ub<int>(2), {1, 1, 0, 0}, 16)"""
BY_ADDRESS = """auto first = (int*)ub<int>(1).GetPhyAddr(), second = (int*)ub<int>(2).GetPhyAddr();
    DuplicateImpl(first, 6, 8);
    PipeBarrier<PIPE_ALL>();
    DataCopyUB2GMImpl(gm(0).GetPhyAddr(0), first, {1, 1, 0, 0});
    PipeBarrier<PIPE_ALL>();
    DataCopyPadGm2UBImpl(second, gm(0).GetPhyAddr(0), {1, 8, 0, 0, 0}, {})"""
POOL_CLASS = """struct OwnPool {
    template <typename Queue>
    void Place(Queue& queue, int count, int size) {
        TBufHandle handle = GetBufHandle(GetCurBufSize());
        queue.InitStartBufHandle(handle, count, size);
        for (int i = 0; i < count; ++i) queue.InitBufHandle(this, i, handle, GetCurAddr() + i * size, size);
        SetCurAddr(GetCurAddr() + count * size);
        SetCurBufSize(GetCurBufSize() + count);
    }
    EXTERN_IMPL_BUFPOOL(OwnPool, TPosition::VECCALC, 4);
};"""
OWN_POOL = """OwnPool pool;
    TQue<TPosition::VECIN, 1> queue;
    TBuf<> buffer;
    GetTPipePtr()->InitBufPool(pool, 1024);
    pool.Place(queue, 2, 64);
    pool.Place(buffer, 1, 32);
    queue.AllocTensor<int>()"""

# Statements, and then an expression with the value that it must have.
VALUES = [
    ("", "GetCtrlSpr<60, 60>()", 1),
    ("SetCtrlSpr<60, 60>(0)", "int(GetSaturationStrategy())", 0),
    ("SetCtrlSpr<60, 60>(0); ResetCtrlSpr<59, 60>()", "GetCtrlSpr<59, 60>()", 0b10),
    ("SetMaskCount()", "get_ctrl() >> 56 & 1", 1),
    ("SetAtomicMin<int32_t>(); auto bits = GetCtrlSpr<6, 10>(); DisableDmaAtomic()", "bits", 0b10_100),
    ("SetSaturationFlag<SaturationMode::FLOAT8>(false)", "GetCtrlSpr<50, 50>()", 1),
    ("", "GetSaturationFlag<SaturationMode::CAST>() + 2 * GetSaturationFlag<SaturationMode::INT>()", 1),
    ("", "Std::max(int8_t(1), int64_t(1) << 40)", 2**40),
    ("", "Std::ceil_align(33, ONE_BLK_SIZE) + Std::abs(-3) + Std::sqrt(17)", 64 + 3 + 4),
    ("", "Std::is_floating_point_v<half> + 2 * Std::is_one_of_v<int, half, float>", 1),
    ("", "int4b_t(0b1001)", -7),
    ("auto t = ub<int4b_t>(1); t.SetValue(2, -3); t.SetValue(3, 5)", "ub<uint8_t>(1)(1)", 0x5D),
    ("ub<uint8_t>(1)(1) = 0xD5", "ub<int4b_t>(1).GetValue(3)", -3),
    ("ub<int>(1).SetUserTag(7); ub<int>(2).SetUserTag(8)", "ub<half>(1).GetUserTag()", 7),
    ("LocalTensor<half> t; t.SetAddrWithOffset(ub<int>(1), 8)", "t.GetPhyAddr() - ub<int>(1).GetPhyAddr()", 32),
    ("", "GetShapeSize(ShapeInfo(ASCENDC_SHAPE(2, 3, 5)))", 15),
    ("", "GetRuntimeUBSize()", 248 * 1024),
    (BY_ADDRESS, "ub<int>(2)(1)", 6),
    (SPILL, "ub<int>(2)(1)", 9),
    (OWN_POOL, "queue.AllocTensor<int>().GetPhyAddr() - buffer.Get<int>().GetPhyAddr()", -64),
    ("", "GetScalarBitcodeValue(half(-2))", 0xC000),
    (
        "auto* p = gm(0u).GetPhyAddr(0); AtomicAdd(p, 5u); AtomicMax(p, 3u); AtomicCas(p, 5u, 9u)",
        "AtomicExch(p, 1u)",
        9,
    ),
]
SHOWN = [f"{statements}; ub<int64_t>(0).SetValue(0, {expression})" for statements, expression, _ in VALUES]
ATOMIC_COPY = "SetCtrlSpr<6, 8>(1); DataCopy(gm(0.f), ub<float>(0), 8); ResetCtrlSpr<6, 8>()"
COUNTED_FILL = (
    "set_mask_count(); AscendCUtils::SetMask<float>(0, 70); Duplicate<float, false>(ub<float>(0), 1, 0, 1, 1, 8)"
)
# The last two blocks hand their tensors in global memory to the first three, twice.
GROUPS = """int64_t block = GetBlockIdx(), image = 5 * 16384 / sizeof(int);
    auto all = gm(0)[-block * image];
    GroupBarrier<PipeMode::MTE3_MODE> barrier(reinterpret_cast<uint8_t*>(all.GetPhyAddr(0)), 2, 3);
    for (int round = 0; round < 2; ++round) {
        if (block >= 3) {
            DataCopy(gm(0)[8 * round], ub<int>(0), 8);
            barrier.Arrive(block - 3);
        } else {
            if (n[0]) barrier.Wait(block);
            DataCopy(ub<int>(1 + round), all[(3 + round) * image + 8 * round], 8);
        }
    }"""
LINES = Lines([*SHOWN, ATOMIC_COPY, COUNTED_FILL, GROUPS], prologue=POOL_CLASS)


@pytest.mark.parametrize("number", range(len(VALUES)), ids=[expression for _, expression, _ in VALUES])
def test_values(number):
    assert LINES.run(SHOWN[number], [Trial([])])[0, 0].view(np.int64)[0] == VALUES[number][2]


def test_the_control_register_makes_copies_atomic():
    values = np.arange(8, dtype=np.float32)
    [result] = LINES.run(ATOMIC_COPY, [Trial([values] * 5)])
    np.testing.assert_array_equal(result[4].view(np.float32)[:8], 2 * values)


def test_intrinsics_set_the_mask():
    assert LINES.run(COUNTED_FILL, [Trial([])])[0, 0].view(np.float32).sum() == 70


def test_a_group_barrier_orders_its_groups():
    def trials(waits):
        return [Trial([np.full(8, block, np.int32)], [waits]) for block in range(5)]

    results = LINES.run(GROUPS, trials(waits=True)).view(np.int32)
    assert results[:3, 1:3, 0].tolist() == [[3, 4]] * 3
    with pytest.raises(KernelFailure) as failure:
        LINES.run(GROUPS, trials(waits=False))
    assert {finding.code for finding in failure.value.findings} == {"race", "deadlock"}


def test_the_910b_has_no_scalar_atomics():
    line = "AtomicAdd(gm(0).GetPhyAddr(0), 1)"
    [finding] = Lines([line], arch="910b").findings(line)
    assert finding.startswith("unsupported: the 910B has no scalar atomics")
