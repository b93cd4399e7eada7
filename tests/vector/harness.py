"""Runs lines of C++ on tensors that numpy gives, many trials in one launch."""

from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import ml_dtypes
import numpy as np

from asc_dump.simt import Device, KernelFailure, cpp_kernel

TYPES = {
    "half": np.dtype(np.float16),
    "float": np.dtype(np.float32),
    "bfloat16_t": np.dtype(ml_dtypes.bfloat16),
    **{f"{sign}int{bits}_t": np.dtype(f"{sign}int{bits}") for sign in ("", "u") for bits in (8, 16, 32, 64)},
}
TENSORS, TENSOR_SIZE, NUMBERS = 5, 16384, 32
BLOCK, REPEAT = 32, 256  # bytes

_KERNEL = """
#include "kernel_operator.h"
using namespace AscendC;

LocalTensor<uint8_t> place(int number) {{ return {{TPosition::VECCALC, number * {size}, {size}}}; }}

template <typename T>
LocalTensor<T> ub(int number) {{ return place(number).ReinterpretCast<T>(); }}

{functions}

__global__ __vector__ void trials(int line, __gm__ uint8_t* images, __gm__ int64_t* numbers) {{
    TPipe pipe;
    TBuf<> taken;
    pipe.InitBuffer(taken, {tensors} * {size});
    GlobalTensor<uint8_t> image;
    image.SetGlobalBuffer(images + GetBlockIdx() * {tensors} * {size});
    for (int number = 0; number < {tensors}; ++number) {{
        DataCopy(place(number), image[number * {size}], {size});
    }}
    PipeBarrier<PIPE_ALL>();
    void (*const lines[])(const int64_t*, GlobalTensor<uint8_t>) = {{{names}}};
    lines[line](numbers + GetBlockIdx() * {numbers}, image[({tensors} - 1) * {size}]);
    PipeBarrier<PIPE_ALL>();
    for (int number = 0; number < {tensors} - 1; ++number) {{
        DataCopy(image[number * {size}], place(number), {size});
    }}
}}
"""
_FUNCTION = """
void line_{number}(const int64_t* n, GlobalTensor<uint8_t> global) {{
    auto gm = [&](auto element) {{ return global.ReinterpretCast<decltype(element)>(); }};
    {line};
}}"""


class Trial(NamedTuple):
    tensors: list  # arrays, each no larger than TENSOR_SIZE. The rest holds zeros
    numbers: list = ()


class Lines:
    """All lines build as one kernel, since a build takes far longer than a run.

    A line has its trial's numbers as `n[i]`, the first four tensors as `ub<T>(i)`, and the fifth in global memory as
    `gm(T())`. `ub<T>(4)` is scratch space. UB above the five is free.
    """

    def __init__(self, lines, arch="950", auto_sync=True, prologue=""):
        self._lines = list(dict.fromkeys(lines))
        self._options = {"arch": arch, "auto_sync": auto_sync}
        self._prologue = prologue

    @cached_property
    def _kernel(self):
        self._folder = TemporaryDirectory()
        functions = [_FUNCTION.format(number=number, line=line) for number, line in enumerate(self._lines)]
        names = ", ".join(f"line_{number}" for number in range(len(functions)))
        sizes = {"tensors": TENSORS, "size": TENSOR_SIZE, "numbers": NUMBERS}
        path = Path(self._folder.name, "lines.asc")
        path.write_text(_KERNEL.format(functions="".join([self._prologue, *functions]), names=names, **sizes))
        with self._folder:
            return cpp_kernel(path, "trials", **self._options)

    def run(self, line, trials):
        """The tensors after each trial, as bytes: an array of shape (trials, TENSORS, TENSOR_SIZE)."""
        images, numbers = (
            np.zeros((len(trials), TENSORS, TENSOR_SIZE), np.uint8),
            np.zeros((len(trials), NUMBERS), "i8"),
        )
        for image, row, trial in zip(images, numbers, trials):
            row[: len(trial.numbers)] = [(int(number) + 2**63) % 2**64 - 2**63 for number in trial.numbers]
            for place, tensor in zip(image, trial.tensors):
                place[: tensor.nbytes] = np.frombuffer(tensor.tobytes(), np.uint8)
        with Device(timeout=60):
            result = self._kernel[len(trials), 1](self._lines.index(line), images, numbers)
        assert result.warnings == []
        return images

    def findings(self, line, *numbers):
        """Each as `code: message`."""
        try:
            self.run(line, [Trial([], numbers)])
        except KernelFailure as failure:
            return [f"{finding.code}: {finding.message}" for finding in failure.findings]
        return []


def assert_found(findings, start):
    """With no `start`, there must be no finding. Else there must be one, which starts so."""
    assert [finding[: len(start or "")] for finding in findings] == ([start] if start else []), findings


def random_tensor(random, dtype):
    """A whole tensor. Integers take their full range, and floats have both signs and several magnitudes."""
    count = TENSOR_SIZE // dtype.itemsize
    if dtype.kind in "iu":
        return np.frombuffer(random.bytes(TENSOR_SIZE), dtype).copy()
    return (random.standard_normal(count) * 4.0 ** random.integers(-2, 2, count)).astype(dtype)


def lane_indices(lanes, repeats, block_stride, repeat_stride, itemsize):
    """The elements that a call with a mask uses, with one row for each repeat. This is the manual's formula."""
    per_block = BLOCK // itemsize
    in_repeat = np.asarray(lanes, int) // per_block * block_stride * per_block + np.asarray(lanes, int) % per_block
    return np.arange(repeats)[:, None] * repeat_stride * per_block + in_repeat


def mask_words(lanes):
    bits = sum(1 << int(lane) for lane in lanes)
    return [bits % 2**64, bits >> 64]
