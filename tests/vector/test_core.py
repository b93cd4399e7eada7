"""What scalar code can ask of its core: the control register, atomics, and the small helpers."""

import numpy as np
import pytest

from tests.cpp.compilers import needs_compiler
from tests.vector.harness import Lines, Trial

pytestmark = needs_compiler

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
LINES = Lines([*SHOWN, ATOMIC_COPY, COUNTED_FILL])


@pytest.mark.parametrize("number", range(len(VALUES)), ids=[expression for _, expression, _ in VALUES])
def test_values(number):
    assert LINES.run(SHOWN[number], [Trial([])])[0, 0].view(np.int64)[0] == VALUES[number][2]


def test_the_control_register_makes_copies_atomic():
    values = np.arange(8, dtype=np.float32)
    [result] = LINES.run(ATOMIC_COPY, [Trial([values] * 5)])
    np.testing.assert_array_equal(result[4].view(np.float32)[:8], 2 * values)


def test_intrinsics_set_the_mask():
    assert LINES.run(COUNTED_FILL, [Trial([])])[0, 0].view(np.float32).sum() == 70


def test_the_910b_has_no_scalar_atomics():
    line = "AtomicAdd(gm(0).GetPhyAddr(0), 1)"
    [finding] = Lines([line], arch="910b").findings(line)
    assert finding.startswith("unsupported: the 910B has no scalar atomics")
