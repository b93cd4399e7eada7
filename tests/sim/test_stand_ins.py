"""A kernel computes the same with checked arrays and counted loops as it does with plain ones."""

import collections
import ctypes
import functools
import hashlib
import io
import pickle
import struct

import numpy as np
import pytest

from asc_dump.simt import asc_ballot, asc_syncthreads, asc_vf_call, shared, threadIdx
from tests.sim.launching import findings, outcome


def put(target, index, value):
    target[index] = value


SEEN = [
    lambda x: bytes(x),
    lambda x: struct.unpack_from("<i", x.tobytes(), 4),
    lambda x: pickle.loads(pickle.dumps(x)).tolist(),
    lambda x: np.concatenate(collections.deque([x, x])).tolist(),
    lambda x: (x[[]].tolist(), x[x > 99].tolist()),
    lambda x: (x[1:-1].tolist(), x.reshape(2, 4)[x[1], 2], np.arange(9)[x].tolist()),
    lambda x: x.put([9], [4], mode="wrap"),
    lambda x: setattr(x, "flat", [3, 4]),
    lambda x: np.hsplit(x, 2)[1].fill(4),
    lambda x: x.reshape(2, 4).T.flat[1:3].tolist(),
    lambda x: (x[1:].base is x, np.shares_memory(x, x[1:])),
    lambda x: x.view([("a", "i4"), ("b", "i4")])[1][1],
    lambda x: x.view([("a", "i4"), ("b", "i4")])[["b"]].tolist(),
    lambda x: str(np.asarray(x.view("M8[s]"))),
]
UNSEEN = [
    lambda x: struct.pack_into("<i", x[1:].data, 4, 77),
    lambda x: hashlib.sha256(x.data).hexdigest(),
    lambda x: io.BytesIO(b"abcd").readinto(x.data),
    lambda x: put(x.ctypes.data_as(ctypes.POINTER(ctypes.c_int)), 2, 9),
]


@pytest.mark.parametrize("use", SEEN + UNSEEN)
def test_an_enclosed_array_serves_as_numpys_own_does(use):
    table, plain, results = np.arange(8, dtype=np.int32), np.arange(8, dtype=np.int32), {}
    launch = asc_vf_call(lambda: results.update(got=use(table)), 1)
    assert (results["got"], table.tolist()) == (use(plain), plain.tolist())
    assert [" table " in warning.message for warning in launch.warnings] == [True] * (use in UNSEEN)


@pytest.mark.parametrize(
    "use",
    [
        lambda x: put(np.asarray(x)[2:][1:], 1, 9),
        lambda x: np.putmask(x, x > 3, 0),
        lambda x: put(memoryview(x), 1, 9),
        lambda x: struct.pack_into("<i", x, 4, 77),
    ],
)
def test_a_write_that_would_pass_the_checks_by_is_refused(use):
    table = np.arange(8, dtype=np.int32)
    assert findings(lambda: use(table)) == findings(use, table) == ["exception"]


def test_numpy_still_reads_an_enclosed_array_under_the_checks():
    table = np.zeros(4)

    def body(width):
        np.empty(width)[:] = table[threadIdx.x : threadIdx.x + width]
        table[threadIdx.x] = 1

    assert (findings(body, 1), findings(body, 2, threads=2), findings(body, 5)) == ([], ["race"], ["out-of-bounds"])


def test_a_negative_index_is_outside_wherever_the_array_lives():
    table = np.zeros(4)
    assert findings(lambda: table[-1]) == findings(lambda: table[-3:]) == ["out-of-bounds"]
    assert findings(lambda x: x[-1], table) == findings(lambda xs: xs[0][-1], [table]) == ["out-of-bounds"]


@pytest.mark.parametrize("length", [8, 200])
def test_a_read_of_many_elements_is_checked_like_one_of_few(length):
    def body(x, writer, *, waits):
        x.sum()
        if waits:
            asc_syncthreads()
        if threadIdx.x == writer:
            x[5] += 1

    for writer in (0, 3):
        assert findings(functools.partial(body, waits=False), np.zeros(length), writer) == ["race"]
        assert findings(functools.partial(body, waits=True), np.zeros(length), writer) == []
        assert findings(functools.partial(body, waits=True), np.zeros(length), writer, blocks=2) == ["race"]
    assert findings(lambda: shared(length).sum()) == ["uninitialized"]


def test_a_view_that_a_cache_kept_works_after_its_launch():
    table = np.arange(4)
    tail = functools.cache(lambda: table[1:])
    asc_vf_call(lambda: tail()[0], 1)
    assert sum(tail()[0] for _ in range(5000)) == 5000


def test_the_walk_runs_no_code_of_the_users_and_follows_any_depth():
    class Hostile(type):
        def __getattr__(cls, name):
            raise KeyError(name)

    class Key(metaclass=Hostile):
        __repr__ = None

    class Tagged(tuple):
        pass

    tagged, chain = Tagged([np.zeros(1)]), ()
    tagged.counts = np.zeros(1)
    for _ in range(3000):
        chain = chain, object
    assert outcome(lambda *_: None, {Key(): Key()}, chain).findings == []
    assert findings(lambda: put(tagged.counts, 0, threadIdx.x)) == ["race"]


def test_counters_do_not_show():
    def body(seen):
        def documented():
            """Only this."""

        for _ in range(1):
            seen += [documented.__doc__, *sorted(name for name in locals() if name[0] != "@")]

    asc_vf_call(body, 1, seen := [])
    assert seen == ["Only this.", "_", "documented", "seen"]


def test_calls_through_map_leave_no_count_behind():
    def vote(really):
        return asc_ballot(True) if really else 0

    def body(masks):
        list(map(vote, [False] * threadIdx.x))
        masks[threadIdx.x] = vote(True)

    asc_vf_call(body, 4, masks := np.zeros(4, int))
    assert masks.tolist() == [0b1111] * 4
