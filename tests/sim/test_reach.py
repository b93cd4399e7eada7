"""Every array that a kernel can get to is checked, or named in a warning."""

import array
import collections
import dataclasses
import functools
import logging
import sys
import types

import numpy as np
import pytest

from asc_dump.simt import asc_vf_call, threadIdx
from tests.sim.launching import findings, line_of, load, outcome

COUNTS = np.zeros(4, np.int32)
Pair = collections.namedtuple("Pair", "left right")


@dataclasses.dataclass(frozen=True)
class Tiling:
    counts: np.ndarray


@dataclasses.dataclass(slots=True)
class Slotted:
    counts: np.ndarray


class Op:
    table = np.zeros(4, np.int32)

    def __init__(self):
        self.tiling = Tiling(np.zeros(4, np.int32))
        self.stages = [{"in": Slotted(np.zeros(4, np.int32))}]
        self.pair = Pair(0, (np.zeros(4, np.int32),))
        self.options = types.SimpleNamespace(inner=types.SimpleNamespace(counts=np.zeros(4, np.int32)))
        self.queue = collections.deque([np.zeros(4, np.int32)])
        self.itself = self

    def counts(self):
        return COUNTS


def enclosing():
    enclosed = np.zeros(4, np.int32)
    return lambda _: enclosed


def by_default(_, counts=np.zeros(4, np.int32)):  # noqa: B008
    return counts


ROUTES = {
    "op.tiling.counts": lambda op: op.tiling.counts,
    "op.stages[0]['in'].counts": lambda op: op.stages[0]["in"].counts,
    "op.pair.right[0]": lambda op: op.pair.right[0],
    "op.options.inner.counts": lambda op: op.options.inner.counts,
    "op.queue[0]": lambda op: op.queue[0],
    "Op.table": lambda op: op.table,
    "COUNTS": lambda op: op.counts(),
    "enclosed": enclosing(),
    "counts": by_default,
    "route[0]": functools.partial(lambda counts, _: counts, np.zeros(4, np.int32)),
}


@pytest.mark.parametrize("name", ROUTES)
def test_an_array_is_checked_wherever_it_is_kept(name):
    def body(op, route, index):
        route(op)[index(threadIdx.x)] += 1

    op, route = Op(), ROUTES[name]
    before, pair = route(op), op.pair
    (race,) = outcome(body, op, route, lambda _: 2).findings
    assert (race.code, f" {name}[2] " in race.message) == ("race", True)
    assert findings(body, op, route, lambda thread: thread - 1) == ["out-of-bounds"]
    before[:] = 0
    result = asc_vf_call(body, 4, op, route, lambda thread: thread)
    assert (result.warnings, before.tolist()) == ([], [1] * 4)
    assert route(op) is before
    assert op.pair is pair


def test_a_global_of_another_module_shares_its_checks_with_an_argument(monkeypatch):
    monkeypatch.setitem(sys.modules, "tables", tables := types.ModuleType("tables"))
    tables.weights = np.zeros(4, np.int32)
    body = load("import tables\ndef body(x):\n    x[threadIdx.x] = tables.weights[0] + 1")["body"]
    assert findings(body, tables.weights[:]) == ["race"]
    assert findings(body, np.zeros(4, np.int32)) == []


def test_globals_that_two_functions_name_come_back_as_they_were():
    source = """
PAIR = (__import__("numpy").zeros(4),)
def keep():
    global window
    window = PAIR[0][1:]
def body():
    keep()
    assert window.size < PAIR[0].size
"""
    body = load(source)["body"]
    pair = body.__globals__["PAIR"]
    assert asc_vf_call(body, 1).warnings == []
    assert body.__globals__["PAIR"] is pair
    assert type(body.__globals__["window"]) is np.ndarray


def test_a_kernels_defaults_are_checked_and_a_decorator_can_override_them():
    def body(step=1, *, counts=np.zeros(1)):  # noqa: B008
        counts[0] += step

    @functools.wraps(body)
    def idle(*args, **options):
        body(*args, step=0, counts=np.zeros(1), **options)

    assert (findings(body), findings(idle)) == (["race"], [])


def test_a_method_can_be_the_kernel():
    class Sum:
        total = np.zeros(1, np.int32)

        def add(self, value):
            self.total[0] += value

        def process(self):
            self.add(1)

    (race,) = outcome(Sum().process).findings
    assert race.explanation.steps[0].origin.callers[0].line == line_of(Sum.process, "add")


@pytest.mark.parametrize("fault", [lambda: None, lambda: 1 / 0, lambda: sys.exit(1)])
def test_what_a_kernel_keeps_is_plain_afterwards(fault):
    def body(op, x, kept):
        op.window, kept["all"] = x[1:], (x,)
        op.stages.clear()
        fault()

    op, x, kept = Op(), np.arange(3), {}
    removed = op.stages[0]["in"]
    outcome(body, op, x, kept, threads=1)
    assert [type(each) for each in (op.window, removed.counts, COUNTS)] == [np.ndarray] * 3
    assert kept["all"][0] is x
    assert np.shares_memory(op.window, x)


def test_a_checked_array_passes_for_a_plain_one():
    def body(x, same):
        assert isinstance(x, np.ndarray)
        assert x is same.counts
        assert (f"{x}", 2 in x, x.tolist(), x.astype(float).dtype) == ("[0 1 2]", True, [0, 1, 2], float)

    asc_vf_call(body, 1, x := np.arange(3), Tiling(x))


@pytest.mark.parametrize(
    ("holder", "name", "cause"),
    [
        (array.array("i", [0]), "holder", "array.array"),
        (Tiling(bytearray(4)), "holder.counts", "bytearray"),
        (Tiling(np.ma.zeros(4)), "holder.counts", "MaskedArray"),
        (logging.makeLogRecord({"x": np.zeros(4)}), "holder.x", "cannot be changed"),
        (np.zeros(4).__getitem__, "holder", "cannot be changed"),
        (np.array([np.zeros(1), np.zeros(2)], object), "holder[...]", "cannot be changed"),
    ],
)
def test_an_array_that_cannot_be_checked_is_named(holder, name, cause):
    (warning,) = outcome(lambda holder: None, holder).warnings
    assert (warning.code, warning.file) == ("unchecked", __file__)
    assert f" {name} " in warning.message
    assert cause in warning.message
    assert outcome(lambda holder: None, holder, checks=False).warnings == []


def test_an_array_that_threads_make_and_share_is_named():
    class Lazy:
        @functools.cached_property
        def scratch(self):
            return np.zeros(1)

    def body(op):
        own = np.zeros(1)
        op.scratch[0] += own[0]

    (warning,) = outcome(body, op := Lazy()).warnings
    assert (warning.code, "op.scratch are not checked" in warning.message) == ("unchecked", True)
    assert findings(body, op) == ["race"]


def test_a_view_names_its_element_in_the_whole_array():
    (race,) = outcome(lambda x: x[1, 1:].fill(threadIdx.x), np.zeros((2, 2))).findings
    assert " x[1, 1] " in race.message


def test_ufunc_at_reads_and_writes_its_elements():
    def body(counts, index):
        np.add.at(counts, [index(threadIdx.x)] * 2, 1)

    assert (findings(body, counts := np.zeros(4), int), counts.tolist()) == ([], [2] * 4)
    assert findings(body, counts, lambda _: 0) == ["race"]


def test_objects_of_libraries_are_left_alone(request, capsys):
    generator = np.random.default_rng(0)
    assert asc_vf_call(lambda: (request.node, capsys, generator.random()), 1).warnings == []


MASKED = [
    lambda out, mine: np.add(out, 1, out=out, where=mine),
    lambda out, mine: np.add(0, 1, out, where=mine),
    lambda out, mine: np.divmod(3, 2, out=(np.zeros(4, int), out), where=mine),
    lambda out, mine: np.add(out[None], 1, out=out[None], where=mine),
    lambda out, mine: np.copyto(out, 1 + out.sum(where=mine), where=mine),
]


@pytest.mark.parametrize("change", MASKED)
def test_where_touches_only_the_masked_elements(change):
    def body(out, neighbours):
        mine = np.arange(4) == threadIdx.x
        change(out, mine)
        if neighbours:
            out[(threadIdx.x + 1) % 4]

    assert (findings(body, out := np.zeros(4, int), False), out.tolist()) == ([], [1] * 4)
    assert findings(body, np.zeros(4, int), True) == ["race"]


def test_keys_and_arrays_of_objects_lead_to_arrays():
    def bump(ops):
        next(iter(ops)).counts[0] += 1

    assert findings(bump, {type("Key", (), {"counts": np.zeros(1)})(): 0}) == ["race"]
    assert findings(bump, ops := np.array([Slotted(np.zeros(1))])) == ["race"]
    assert type(ops[0].counts) is np.ndarray
