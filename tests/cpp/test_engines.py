"""The same kernels on both engines give the same arrays, messages and findings.

PYTEST_DONT_REWRITE, since one of these kernels has an assert of its own.
"""

import re
from pathlib import Path

import numpy as np
import pytest

from asc_dump import Assert, Message, simt
from asc_dump.simt import asc_syncthreads, blockDim, blockIdx, laneid, printf, shared, threadIdx
from tests.cpp.compilers import COMPILERS


def reverse(x, out, bug):
    tile = shared(64, np.int32)
    tile[threadIdx.x] = x[threadIdx.x]
    if not bug:
        asc_syncthreads()
    if blockIdx.x == 0:
        printf("%d ", tile[63 - threadIdx.x])


def histogram(x, out, bug):
    bins = shared(4, np.int32)
    if threadIdx.x < 4 - bug:
        bins[threadIdx.x] = 0
    asc_syncthreads()
    simt.asc_atomic_add(bins, x[threadIdx.x] % 4, 1)
    asc_syncthreads()
    if threadIdx.x == 0:
        simt.asc_atomic_add(out, 0, bins[0] + bins[1])


def tail(x, out, bug):
    i = blockIdx.x * blockDim.x + threadIdx.x
    if i < 100 + bug:
        out[i] = x[i % 64]


def barrier(x, out, bug):
    for round in range(2):
        if not bug or threadIdx.x // 32 == round:
            asc_syncthreads()


def ticket(x, out, bug):
    if threadIdx.x == 0:
        out[2 + blockIdx.x] = x[5 + blockIdx.x]
        if not bug:
            simt.asc_threadfence()
        if simt.asc_atomic_add(out, 0, 1) == 1:
            out[1] = out[2] + out[3]


def mailbox(x, out, bug):
    if blockIdx.x == 0 and threadIdx.x == 32:
        out[1] = 42
        if not bug:
            simt.asc_threadfence_block()
        out[0] = 1
    elif blockIdx.x == 0 and threadIdx.x == 0:
        while simt.volatile(out)[0] == 0:
            pass
        out[2] = out[1]


def lanes(x, out, bug):
    value = x[threadIdx.x]
    for round in range(3):
        if laneid() % 3 == round:
            printf("%x %d ", simt.asc_ballot(value & 1), simt.asc_reduce_add(value))
    up, down, across = simt.asc_shfl_up(value, 3, 8), simt.asc_shfl_down(value, 5, 16), simt.asc_shfl_xor(value, 9, 8)
    if laneid() < 20:
        printf("%d %d %d %d\n", up, down, across, simt.asc_shfl(value, laneid() + 2))


def atomics(x, out, bug):
    value = x[threadIdx.x]
    simt.asc_atomic_sub(out, 0, value)
    simt.asc_atomic_max(out, 1, value)
    simt.asc_atomic_min(out, 2, -value)
    simt.asc_atomic_or(out, 3, value)
    simt.asc_atomic_xor(out, 4, value * (blockIdx.x + 1))
    printf("%d ", simt.asc_atomic_cas(out, 5, threadIdx.x, threadIdx.x + 2))


def insist(x, out, bug):
    printf("%d ", x[threadIdx.x])
    assert not bug or threadIdx.x % 40 != 3
    asc_syncthreads()
    printf("on ")


# In the order of twins.asc, each with what its fault gives.
TWINS = {
    reverse: "race",
    histogram: "uninitialized",
    tail: "out-of-bounds",
    barrier: "barrier",
    ticket: "race",
    mailbox: "race",
    lanes: None,
    atomics: None,
    insist: "assert",
}


@pytest.fixture(scope="module", params=COMPILERS)
def twin(request):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CXX", request.param)
        return simt.cpp_kernel(Path(__file__).with_name("programs") / "twins.asc", "twin")


def outcome(launch, bug):
    x, out = np.random.default_rng(7).integers(0, 1000, 64, np.int32), np.zeros(100, np.int32)
    try:
        result = launch(x, out, bug)
    except simt.KernelFailure as failure:
        result = failure.result
    faults = [(found.code, found.block, found.thread, comparable(found)) for found in result.findings]
    faults += [("assert", record.block, record.thread) for record in result.records if isinstance(record, Assert)]
    printed = [record for record in result.records if isinstance(record, Message) and not isinstance(record, Assert)]
    return out.tolist(), [(record.block, record.thread, record.text) for record in printed], faults


def comparable(finding):
    """Less the places. An overrun is worded by index in Python, and by bytes in C++."""
    return finding.code != "out-of-bounds" and re.sub(r" \(through [^)]*\)| at \S+:\d+", "", finding.message)


@pytest.mark.parametrize("bug", [False, True])
@pytest.mark.parametrize("function", TWINS, ids=lambda function: function.__name__)
def test_both_engines_agree(function, bug, twin):
    in_cpp = outcome(lambda *arguments: twin[2, 64](list(TWINS).index(function), *arguments), bug)
    in_python = outcome(simt.kernel(function)[2, 64], bug)
    assert in_cpp == in_python, (in_cpp[2], in_python[2])
    assert {fault[0] for fault in in_cpp[2]} == ({TWINS[function]} - {None} if bug else set())
