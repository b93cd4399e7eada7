"""Each faulty kernel has a correct look-alike, chosen by its `fixed` argument, which must stay silent."""

import re

import numpy as np
import pytest

from asc_dump.simt import (
    Device,
    KernelFailure,
    asc_atomic_add,
    asc_atomic_cas,
    asc_atomic_exch,
    asc_shfl_down,
    asc_syncthreads,
    asc_threadfence,
    asc_threadfence_block,
    asc_vf_call,
    blockIdx,
    gridDim,
    laneid,
    printf,
    shared,
    threadIdx,
)
from tests.running import run, save
from tests.sim.launching import fail, line_of

N = 64


def scan(x, out, fixed):
    t, tile = threadIdx.x, shared(N, np.int32)
    tile[t] = x[blockIdx.x * N + t]
    for step in (1, 2, 4, 8, 16, 32):
        asc_syncthreads()
        left = tile[t - step] if t >= step else 0
        if fixed:
            asc_syncthreads()
        tile[t] += left
    out[blockIdx.x * N + t] = tile[t]


def tiled_product(x, out, fixed):
    a, result = x.reshape(8, 16), out.reshape(2, 8, 8)[blockIdx.x]
    row, column = divmod(threadIdx.x, 8)
    tile, total = shared((8, 8), np.int32), 0
    for start in (0, 8):
        tile[row, column] = a[row, start + column]
        asc_syncthreads()
        total += sum(tile[row, k] * tile[column, k] for k in range(8))
        if fixed:
            asc_syncthreads()
    result[row, column] = total


def histogram(x, out, fixed):
    bins = shared(4, np.int32)
    if threadIdx.x < 4:
        bins[threadIdx.x] = 0
    asc_syncthreads()
    asc_atomic_add(bins, x[blockIdx.x * N + threadIdx.x] % 4, 1)
    asc_syncthreads()
    if threadIdx.x < 4 and fixed:
        asc_atomic_add(out, threadIdx.x, bins[threadIdx.x])
    elif threadIdx.x < 4:
        out[threadIdx.x] += bins[threadIdx.x]


def warp_sum(x, out, fixed):
    value, partial = x[blockIdx.x * N + threadIdx.x], shared(2, np.int32)
    for delta in (16, 8, 4, 2, 1):
        value += asc_shfl_down(value, delta)
    if laneid() == 0:
        partial[threadIdx.x // 32] = value
    if fixed:
        asc_syncthreads()
    if threadIdx.x == 0:
        out[blockIdx.x] = partial[0] + partial[1]


def last_block_adds_up(x, out, fixed):
    out[2 + blockIdx.x * 32 + threadIdx.x // 2 : 3 + blockIdx.x * 32 + threadIdx.x // 2] = 1
    asc_syncthreads()
    if threadIdx.x == 0:
        asc_threadfence() if fixed else asc_threadfence_block()
        if asc_atomic_add(out, 1, 1) == gridDim.x - 1:
            out[0], out[1] = out[2:66].sum(), 0


def locked_counter(x, out, fixed):
    while asc_atomic_cas(out, 1, 0, 1):
        pass
    if not fixed:
        asc_threadfence()
    out[0] += 1
    if fixed:
        asc_threadfence()
    asc_atomic_exch(out, 1, 0)


def flag(x, out, fixed):
    out[0] = 1 if fixed else threadIdx.x


def overwritten_flag(x, out, fixed):
    if threadIdx.x == 0:
        out[0] = 1 if fixed else 7
    out[0] = 1


def cleared_then_set(x, out, fixed):
    out[blockIdx.x] = 0
    value = asc_shfl_down(5, 1)
    if fixed:
        asc_syncthreads()
    if threadIdx.x == 0:
        out[blockIdx.x] = value


def chunk_sum(x, out, fixed):
    start = 3 * threadIdx.x
    out[blockIdx.x * N + threadIdx.x] = x[start : min(start + 3, len(x)) if fixed else start + 3].sum()


def retyped(x, out, fixed):
    raw = shared(4 * N, np.uint8)
    if fixed:
        raw[4 * threadIdx.x : 4 * threadIdx.x + 4] = 0
    out[blockIdx.x * N + threadIdx.x] = raw.view(np.int32)[threadIdx.x]


def wide_copy(x, out, fixed):
    t, tile = threadIdx.x, shared(N, np.int32)
    if t < N // 2:
        tile.view(np.int64)[t] = x.view(np.int64)[t]
    if fixed:
        asc_syncthreads()
    out[blockIdx.x * N + t] = tile[t] if t < 2 else 0
    asc_syncthreads()
    tile[t] = -1


def bytes_of_a_word(x, out, fixed):
    i = blockIdx.x * N + threadIdx.x
    out.view(np.uint8)[i] = 1
    if fixed:
        asc_syncthreads()
    if i % 4 == 0:
        asc_atomic_add(out, i // 4, 1)


def taken(x, out, fixed):
    i = blockIdx.x * N + threadIdx.x
    out[i] = i
    out[i] += np.take(out, [i, i]).sum() + x.reshape(2, N).take(threadIdx.x - (not fixed) * (i == 0), axis=1)[0]


def structures(x, out, fixed):
    pairs = out.view([("key", "i2"), ("count", "i2")])
    pairs[blockIdx.x * N + threadIdx.x if fixed else 0]["key"] += 1


def atomic_then_read(x, out, fixed):
    asc_atomic_add(out, blockIdx.x, 1)
    if fixed:
        asc_syncthreads()
    x[blockIdx.x * N + threadIdx.x] = out[blockIdx.x]


def barrier_between_blocks(x, out, fixed):
    out[blockIdx.x * N + threadIdx.x] = 5
    asc_syncthreads()
    x[blockIdx.x * N + threadIdx.x] = out[(blockIdx.x if fixed else 0) * N]


def half_filled(x, out, fixed):
    tile = shared(N, np.int32)
    if fixed or blockIdx.x == 0 or threadIdx.x < N - 1:
        tile[threadIdx.x] = 1
    asc_syncthreads()
    out[blockIdx.x * N + threadIdx.x] = tile[N - 1 - threadIdx.x]


def uncleared_counter(x, out, fixed):
    counter = shared(1, np.int32)
    if fixed:
        counter[0] = 0
    asc_syncthreads()
    asc_atomic_add(counter, 0, 1)


def neighbour(x, out, fixed):
    i = blockIdx.x * N + threadIdx.x
    if i or not fixed:
        out[i] = x[i - 1]


def row_view(x, out, fixed):
    row = x[blockIdx.x * 100 : (blockIdx.x + 1) * 100]
    if threadIdx.x < len(row) or not fixed:
        out[blockIdx.x * N + threadIdx.x] = row[threadIdx.x]


def early_return(x, out, fixed):
    if threadIdx.x >= 48 and not fixed:
        return
    asc_syncthreads()


def two_barriers(x, out, fixed):
    if (blockIdx.x if fixed else threadIdx.x) % 2:
        asc_syncthreads()
    else:
        out[blockIdx.x * N + threadIdx.x] = 1
        asc_syncthreads()


X = np.arange(2 * N, dtype=np.int32)
A = X.reshape(8, 16)
CASES = [
    (scan, "race", X.reshape(2, N).cumsum(axis=1).ravel()),
    (tiled_product, "race", (A @ A.T).ravel()),
    (histogram, "race", [32] * 4),
    (warp_sum, "race", X.reshape(2, N).sum(axis=1)),
    (last_block_adds_up, "race", [64]),
    (locked_counter, "race", [128]),
    (flag, "race", [1]),
    (overwritten_flag, "race", [1]),
    (cleared_then_set, "race", [5]),
    (structures, "race", [1, 1]),
    (wide_copy, "race", [0, 1, 0]),
    (bytes_of_a_word, "race", [0x01010102]),
    (taken, "out-of-bounds", [0, 4, 8]),
    (chunk_sum, "out-of-bounds", [3, 12]),
    (retyped, "uninitialized", [0]),
    (atomic_then_read, "race", [N, N]),
    (barrier_between_blocks, "race", [5]),
    (half_filled, "uninitialized", [1]),
    (uncleared_counter, "uninitialized", [0]),
    (neighbour, "out-of-bounds", [0, 0, 1]),
    (row_view, "out-of-bounds", [0, 1]),
    (early_return, "barrier", [0]),
    (two_barriers, "barrier", [1]),
]


def faulty(function):
    return fail(function, X.copy(), np.zeros_like(X), False).findings


@pytest.mark.parametrize("seed", [None, 1, 2])
@pytest.mark.parametrize(("function", "code", "result"), CASES, ids=[case[0].__name__ for case in CASES])
def test_the_fault_is_found_and_its_fix_is_silent(function, code, result, seed):
    failure = fail(function, X.copy(), np.zeros_like(X), False, seed=seed)
    assert {(finding.code, finding.file) for finding in failure.findings} == {(code, __file__)}
    out = np.zeros_like(X)
    with Device(seed=seed):
        asc_vf_call(function, N, X.copy(), out, True, blocks=2)
    np.testing.assert_array_equal(out[: len(result)], result)


def test_a_race_names_both_accesses_once():
    (race,) = faulty(warp_sum)
    assert (race.line, race.block, race.thread) == (line_of(warp_sum, "// 32] = value"), (0, 0, 0), (32, 0, 0))
    assert "thread 32 writes shared partial[1] at " in race.message
    assert re.search(rf"block 0 thread 0 read it at \S+:{line_of(warp_sum, 'partial[0] +')};", race.message)
    assert "2 times in blocks 0-1" in race.message


def test_arguments_that_overlap_share_their_checks():
    def shift(source, target):
        target[threadIdx.x] = source[threadIdx.x] + 1

    x = X.copy()
    assert fail(shift, x, x[1:], blocks=1).findings[0].code == "race"
    assert asc_vf_call(shift, N, x[::2], x[1::2]).findings == []


@pytest.mark.parametrize(
    ("access", "text"),
    [
        (lambda x: x[8, 0], "[8, 0] is outside x:"),
        (lambda x: x[0][np.int8(-1)], "x[...] has the shape (16,)"),
        (lambda x: x[-1], "[-1]"),
        (lambda x: x[..., 16], "[..., 16]"),
        (lambda x: x[0, -1:2], "[0, -1:2]"),
        (lambda x: x[0, [1, 16]], "(8, 16)"),
        (lambda x: x.__setitem__(np.s_[6:9], 0), "[6:9]"),
        (lambda x: asc_atomic_add(x, (0, -1), 1), "[0, -1]"),
    ],
)
def test_out_of_bounds_gives_the_index_and_the_shape(access, text):
    (finding,) = fail(access, A.copy(), threads=1).findings
    assert finding.code == "out-of-bounds"
    assert text in finding.message


def test_a_barrier_finding_says_who_waits_where():
    message = faulty(early_return)[0].message
    assert re.search(rf"threads 0-47 wait at \S*test_findings.py:{line_of(early_return, 'asc_sync')};", message)
    assert "threads 48-63 ended" in message


def test_threads_that_returned_can_count_as_arrived():
    assert "--early-return" in faulty(early_return)[0].message
    with Device(early_return=True):
        assert asc_vf_call(early_return, N, X, X, False).findings == []
    assert fail(two_barriers, X, X.copy(), False, early_return=True).findings[0].code == "barrier"


def test_the_command_takes_early_return():
    save("from asc_dump.simt import *\nasc_vf_call(lambda: threadIdx.x or asc_syncthreads(), 2)", "k.py")
    assert (run("simulate", "k.py").code, run("simulate", "k.py", "--early-return").code) == (1, 0)


def test_an_exception_before_a_barrier_is_the_only_finding():
    def helper():
        return 1 // (threadIdx.x - 5)

    def body():
        printf("%d\n", helper())
        asc_syncthreads()

    (finding,) = fail(body).findings
    assert (finding.code, finding.thread, finding.line) == ("exception", (5, 0, 0), line_of(helper, "return"))
    assert [line.split()[-1] for line in finding.traceback.splitlines() if "File" in line] == ["body", "helper"]


def test_every_failing_thread_of_the_block_writes_its_assert():
    def body(x):
        assert x[threadIdx.x] < 62, "the device drops this"
        asc_syncthreads()
        while True:
            pass

    failure = fail(body, X, timeout=20)
    found = [(r.block[0], r.thread[0], r.function, r.condition) for r in failure.records]
    assert found == [(0, thread, "body", "x[threadIdx.x] < 62") for thread in (62, 63)]
    assert (failure.findings, failure.records[0].line) == ([], line_of(body, "< 62"))
    assert "threads 62-63" in str(failure)


@pytest.mark.parametrize("step", [lambda: None, asc_syncthreads, lambda: printf("."), lambda: asc_shfl_down(1, 1)])
def test_a_timeout_names_the_loop_and_keeps_the_output(step):
    def body():
        printf("started\n")
        while True:
            step()

    failure = fail(body, timeout=0.5, ring_size=1024)
    (finding,) = failure.findings
    assert (finding.code, finding.file, failure.records[0].text) == ("timeout", __file__, "started\n")


def test_a_thread_that_polls_lets_the_others_run():
    def body(out):
        if threadIdx.x == 40:
            out[1] = 7
            asc_threadfence_block()
            asc_atomic_exch(out, 0, 1)
        elif threadIdx.x == 0:
            while not (asc_atomic_add(out, 0, 0) or asc_atomic_add(out, 3, 0)):
                pass
            out[2] = out[1]

    out = np.zeros(4, np.int32)
    with Device(timeout=20):
        asc_vf_call(body, N, out)
    assert out.tolist() == [1, 7, 7, 0]


def test_polling_a_plain_flag_is_a_race_and_no_hang():
    def body(flag):
        if threadIdx.x == 3:
            flag[0] = 1
        while not flag[0]:
            pass

    (race,) = fail(body, np.zeros(1, np.int32), threads=4, blocks=1, timeout=20).findings
    assert re.search(r"thread 3 writes flag\[0\] at \S+; block 0 thread 0 read it", race.message)


def test_fields_of_a_packed_structure_do_not_race_with_each_other():
    def body(entries):
        entries["tag" if threadIdx.x else "value"][blockIdx.x] = 7

    entries = np.zeros(8, [("tag", "u1"), ("value", "i4")])
    asc_vf_call(body, 2, entries, blocks=8)
    assert entries.tolist() == [(7, 7)] * 8


def test_a_handover_passes_down_a_chain_of_blocks():
    def body(flags, totals):
        block = blockIdx.x
        while block and not asc_atomic_add(flags, block - 1, 0):
            pass
        totals[block] = 1 + totals[:block].sum()
        asc_threadfence()
        asc_threadfence_block()
        asc_atomic_exch(flags, block, 1)

    totals = np.zeros(4, np.int32)
    asc_vf_call(body, 1, np.zeros(4, np.int32), totals, blocks=4)
    assert totals.tolist() == [1, 2, 4, 8]


def test_a_device_keeps_one_finding_for_a_fault_that_many_launches_have():
    with Device() as device:
        for function in (flag, early_return) * 3:
            with pytest.raises(KernelFailure):
                asc_vf_call(function, N, X, np.zeros_like(X), False)
    assert [finding.code for finding in device.findings] == ["race", "barrier"]


def test_checks_can_be_turned_off():
    with Device(checks=False) as device:
        asc_vf_call(flag, N, X, np.zeros_like(X), False)
    assert device.findings == []
