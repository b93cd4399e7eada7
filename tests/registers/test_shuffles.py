"""Masks, and the calls that move lanes between registers, against numpy."""

import numpy as np
import pytest

from tests.cpp.compilers import needs_compiler
from tests.registers.harness import SIZE, FunctionLines, bits_of, random_bytes, seeded

pytestmark = needs_compiler

RANDOM = seeded("shuffles")
A, B, OLD = (random_bytes(RANDOM) for _ in range(3))
M, X, Y = MASKS = RANDOM.random((3, SIZE)) < 0.5
BIT = np.arange(SIZE)


def lanes(values, dtype, registers=1):
    return values[: registers * SIZE].view(dtype)


def interleaved(a, b):
    return np.stack([a, b], 1)


def dealt(a, b):
    both = np.concatenate([a, b])
    return np.concatenate([both[::2], both[1::2]])


def first(count, lane):
    return (BIT % lane == 0) & (BIT // lane < count)


def padded(values, before=0):
    return np.pad(values, (before, SIZE // values.itemsize - len(values) - before))


# What the masks `m` and `o` hold after each line.
OF_MASKS = {
    "m = CreateMask<half>(); o = CreateMask<half, MaskPattern::ALLF>()": [first(128, 2), first(0, 2)],
    "m = CreateMask<float, MaskPattern::VL3>(); o = CreateMask<int8_t, MaskPattern::VL128>()": [first(3, 4), BIT < 128],
    "m = CreateMask<int64_t, MaskPattern::H>(); o = CreateMask<float, MaskPattern::Q>()": [first(16, 8), first(16, 4)],
    "m = CreateMask<half, MaskPattern::M3>(); o = CreateMask<float, MaskPattern::M4>()": [BIT % 6 == 0, BIT % 16 == 0],
    "uint32_t left = 70; m = UpdateMask<float>(left); o = UpdateMask<float>(left)": [first(64, 4), first(6, 4)],
    "uint32_t left = 70; plt_b32(left, POST_UPDATE); m = plt_b16(left, POST_UPDATE); o = pset_b32(PAT_VL3)": [
        first(6, 2),
        first(3, 4),
    ],
    "uint32_t left = 9; m = UpdateMask<int64_t, RegTraitNumTwo>(left); o = UpdateMask<half>(left)": [
        first(9, 4),
        first(0, 2),
    ],
    "SetVectorMask<half>(1, 6); m = MoveMask<half>(); o = MoveMask<float>()": [
        np.isin(BIT // 2, [1, 2, 64]),
        np.isin(BIT // 4, [1, 2]),
    ],
    """MaskGenWithRegTensor<half, 3>(m, from<RegTensor<half>>(1));
    MaskGenWithRegTensor<float, 31>(o, from<RegTensor<float>>(1))""": [
        bits_of(A, 48)[:128].repeat(2),
        bits_of(A, 248)[:64].repeat(4),
    ],
    "Not(m, x, given()); Move(o, x, given())": [~X & M, X & M],
    "And(m, x, y, given()); MaskOr(o, x, y, given())": [X & Y & M, (X | Y) & M],
    "Xor(m, x, y, given()); Select(o, x, y, given())": [(X ^ Y) & M, np.where(M, X, Y)],
    "Interleave<half>(m, o, x, y)": interleaved(X.reshape(-1, 2), Y.reshape(-1, 2)),
    "DeInterleave<float>(x, y, x, y); Move(m, x); Move(o, y)": dealt(X.reshape(-1, 4), Y.reshape(-1, 4)),
    "Pack(m, x); Pack<HighLowPart::HIGHEST>(o, x)": [padded(X[::2]), padded(X[::2], 128)],
    "UnPack(m, x); MaskUnPack<HighLowPart::HIGHEST>(o, x)": interleaved(X, X & False),
}

HIGH = "DefaultType, DefaultType, HighLowPart::HIGHEST"
# For each type of the registers `r`, `s`, `a` and `b`, what `r` and `s` hold after each line. Both start as OLD.
OF_REGISTERS = {
    "RegTensor<uint16_t>": {
        "Duplicate(r, 7); Duplicate(s, 9, given())": [np.full(128, 7, "u2"), np.uint16(9) * M[::2]],
        "Duplicate(r, a, given()); Duplicate<uint16_t, MERGING>(s, 9, given())": [
            lanes(A, "u2")[0] * M[::2],
            np.where(M[::2], 9, lanes(OLD, "u2")),
        ],
        "Select(r, a, b, given()); Move(s, a, given())": [
            np.where(M[::2], lanes(A, "u2"), lanes(x, "u2")) for x in (B, OLD)
        ],
        "Interleave(r, s, a, b)": interleaved(lanes(A, "u2"), lanes(B, "u2")),
        "DeInterleave(a, b, a, b); Move(r, a); Copy(s, b)": dealt(lanes(A, "u2"), lanes(B, "u2")),
        f"auto wide = from<RegTensor<int32_t>>(1); Pack(r, wide); Pack<{HIGH}>(s, wide)": [
            padded(lanes(A, "u2")[::2], before) for before in (0, 64)
        ],
        f"auto bytes = from<RegTensor<uint8_t>>(1); UnPack(r, bytes); UnPack<{HIGH}>(s, bytes)": A[:SIZE].astype("u2"),
        "Gather(r, a, b); Squeeze(s, a, given())": [
            lanes(A, "u2")[lanes(B, "u2") % 128],
            padded(lanes(A, "u2")[M[::2]]),
        ],
        "Unsqueeze(r, given())": [(M[::2].cumsum() - M[::2]).astype("u2"), lanes(OLD, "u2")],
    },
    "RegTensor<int64_t>": {
        f"auto words = from<RegTensor<int32_t>>(1); UnPack(r, words); UnPack<{HIGH}>(s, words)": lanes(A, "i4").astype(
            "i8"
        ),
    },
    "Pair<int64_t>": {
        "Duplicate(r, -5, given()); Select(s, a, b, given())": [
            np.int64(-5) * M[::4],
            np.where(M[::4], lanes(A, "i8", 2), lanes(B, "i8", 2)),
        ],
        "Interleave(r, s, a, b)": interleaved(lanes(A, "i8", 2), lanes(B, "i8", 2)),
        "RegTensor<uint32_t> low; Pack(low, a); UnPack(r, (RegTensor<int32_t>&)low)": [
            lanes(A, "i8", 2).astype("i4").astype("i8"),
            lanes(OLD, "i8", 2),
        ],
    },
}
CASES = [(kind, line) for kind, lines in OF_REGISTERS.items() for line in lines]


def on_masks(line):
    return f"MaskReg m, o, x = given(1), y = given(2); {line}; keep(m); keep(o, 32)"


def on_registers(kind, line):
    start = f"using R = {kind}; R r = from<R>(0), s = r, a = from<R>(1), b = from<R>(2)"
    return f"{start}; {line}; keep(r); keep(s, 256 * R::REG_NUM)"


LINES = FunctionLines([*map(on_masks, OF_MASKS), *(on_registers(*case) for case in CASES)])


@pytest.mark.parametrize("line", OF_MASKS)
def test_masks(line):
    result = LINES.run(on_masks(line), OLD, A, masks=MASKS)
    assert [*bits_of(result), *bits_of(result, 32)] == np.ravel(OF_MASKS[line]).tolist()


@pytest.mark.parametrize(("kind", "line"), CASES)
def test_registers(kind, line):
    expected = np.ravel(OF_REGISTERS[kind][line])
    result = LINES.run(on_registers(kind, line), OLD, A, B, masks=MASKS)
    assert expected.nbytes == SIZE * (4 if "Pair" in kind else 2)
    assert result[: expected.nbytes].tobytes() == expected.tobytes()
