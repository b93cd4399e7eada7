"""Random programs with every wait that they need are clean, and have a race without any one of those.

The judge is a graph of which step ends before which starts. It shares nothing with the simulator's clocks.
"""

import random
from functools import cache
from itertools import combinations, count
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest

from asc_dump.simt import KernelFailure, cpp_kernel
from tests.cpp.compilers import needs_compiler

pytestmark = needs_compiler

LOAD, STORE, COMPUTE, READ_SCALAR, SET, WAIT, BARRIER = range(7)
S, V, MTE2, MTE3 = range(4)
SIZE = 4096  # floats, in UB and in global memory


class Step(NamedTuple):
    kind: int
    target: int
    source: int = 0
    count: int = 0

    @property
    def pipe(self):
        own = {LOAD: MTE2, STORE: MTE3, COMPUTE: V, READ_SCALAR: S, SET: self.source}
        return own.get(self.kind, self.target)

    @property
    def reads(self):
        return self._cells(self.source, self.kind == LOAD) if self.kind <= READ_SCALAR else set()

    @property
    def writes(self):
        return self._cells(self.target, self.kind == STORE) if self.kind < READ_SCALAR else set()

    def _cells(self, start, is_global):
        return {(is_global, block) for block in range(start // 8, (start + self.count + 7) // 8)}


def unordered_pairs(steps, in_order):
    """`in_order` are the pipes that end one call before they start the next."""
    ended_before = []
    for number, step in enumerate(steps):
        awaited = set()
        for other, earlier in enumerate(steps[:number]):
            is_in_line = step.pipe in in_order or step.kind in (SET, BARRIER) or earlier.kind in (WAIT, BARRIER)
            is_its_set = step.kind == WAIT and earlier == step._replace(kind=SET)
            if earlier.pipe == S or is_its_set or (earlier.pipe == step.pipe and is_in_line):
                awaited |= {other, *ended_before[other]}
        ended_before.append(awaited)
    return [
        (first, second)
        for (first, a), (second, b) in combinations(enumerate(steps), 2)
        if first not in ended_before[second] and (a.writes & (b.reads | b.writes) or a.reads & b.writes)
    ]


def random_call(choose):
    kind = choose.choice([LOAD, LOAD, STORE, STORE, COMPUTE, COMPUTE, READ_SCALAR])
    length = 1 if kind == READ_SCALAR else choose.choice([8, 72, 256, 1024, 1800])
    target, source = (choose.randrange(0, SIZE - length, choose.choice([8, 256])) for _ in range(2))
    if kind == COMPUTE and source < target < source + length:  # it would overwrite what it has yet to read
        target, source = source, target
    return Step(kind, target, source, length)


def with_waits(calls, in_order, choose):
    """A set goes anywhere between the two calls. Also returns the steps of each wait."""
    steps, ids = list(calls), {}
    while pairs := unordered_pairs(steps, in_order):
        first, second = max(pairs, key=lambda pair: (-pair[1], pair[0]))
        source, target = steps[first].pipe, steps[second].pipe
        flag = next(ids.setdefault((source, target), count()))
        if source == target:
            steps.insert(second, Step(BARRIER, target, count=flag))
        else:
            steps.insert(second, Step(WAIT, target, source, flag))
            steps.insert(choose.randint(first + 1, second), Step(SET, target, source, flag))
    return steps, [{step, step._replace(kind=SET)} for step in steps if step.kind in (WAIT, BARRIER)]


@cache
def kernel(arch, auto_sync):
    return cpp_kernel(Path(__file__).with_name("steps.asc"), "carry_out", arch=arch, auto_sync=auto_sync)


def codes_found(steps, *options):
    memory = np.random.default_rng(0).random(2 * SIZE, np.float32)
    table = np.array(steps, [(name, np.int32) for name in Step._fields])
    try:
        kernel(*options)[1, 1](table, len(steps), memory, SIZE)
    except KernelFailure as failure:
        return {finding.code for finding in failure.findings}
    return set()


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize(("arch", "auto_sync"), [("910b", True), ("910b", False), ("950", False)])
def test_a_race_is_found_exactly_if_a_needed_wait_is_missing(arch, auto_sync, seed):
    choose = random.Random(f"{arch} {auto_sync} {seed}")
    in_order = {S, V} if auto_sync or arch == "950" else {S}
    steps, waits = with_waits([random_call(choose) for _ in range(12)], in_order, choose)
    assert codes_found(steps, arch, auto_sync) == set()

    lacking = [[step for step in steps if step not in wait] for wait in waits]
    expected = [{"race"} if unordered_pairs(program, in_order) else set() for program in lacking]
    assert {"race"} in expected
    assert [codes_found(program, arch, auto_sync) for program in lacking] == expected
