"""Runs lines of C++ inside a vector function, on registers and masks that numpy gives."""

import numpy as np

from tests.vector.harness import Lines, Trial

SIZE = 256  # bytes in a register

_PROLOGUE = """
using namespace Reg;
constexpr auto MERGING = MaskMergeMode::MERGING, ZEROING = MaskMergeMode::ZEROING;
constexpr auto UPDATE = PostLiteral::POST_MODE_UPDATE;
template <typename T> using Pair = RegTensor<T, RegTraitNumTwo>;
template <typename T> T* at(int tensor, int offset = 0) { return (T*)(place(tensor).GetPhyAddr() + offset); }

template <typename R> R from(int tensor, int offset = 0) {
    R values;
    LoadAlign(values, at<typename R::ActualT>(tensor, offset));
    return values;
}

MaskReg given(int number = 0) {
    MaskReg mask;
    LoadAlign(mask, at<uint8_t>(3, 32 * number));
    return mask;
}

template <typename R> void keep(const R& values, int offset = 0) {
    using T = typename R::ActualT;
    StoreAlign(at<T>(0, offset), values, CreateMask<uint8_t>());
}

void keep(const MaskReg& mask, int offset = 0) { StoreAlign(at<uint8_t>(0, offset), mask); }
"""


class FunctionLines:
    """A line gets registers with `from<R>(tensor)` and masks with `given(number)`, and `keep`s results in tensor 0."""

    def __init__(self, lines, prologue=""):
        self._lines = Lines(map(self._in_function, lines), prologue=_PROLOGUE + prologue)

    def run(self, line, *tensors, masks=(), numbers=()):
        """The bytes of tensor 0 afterwards. Each mask is 256 truth values."""
        tensors = [*tensors, *[np.zeros(0)] * (3 - len(tensors)), np.packbits(np.array(masks, bool), bitorder="little")]
        return self._lines.run(self._in_function(line), [Trial(tensors, numbers)])[0, 0]

    @staticmethod
    def _in_function(line):
        return f"__VEC_SCOPE__ {{ {line}; }}"


def seeded(*case):
    return np.random.default_rng(list(str(case).encode()))


def random_bytes(random, size=4 * SIZE):
    return np.frombuffer(random.bytes(size), np.uint8)


def random_masks(random):
    """A full one, an empty one, a tail, and one with scattered bits. Bits between an element's first are noise."""
    return [np.ones(SIZE, bool), np.zeros(SIZE, bool), np.arange(SIZE) < 90, random.random(SIZE) < 0.5]


def bits_of(result, offset=0):
    return np.unpackbits(result[offset : offset + 32], bitorder="little").astype(bool)
