"""Running an operator at many sizes, to find the smallest that fails."""

from __future__ import annotations

import dataclasses
import math
import random
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Mapping
from itertools import pairwise
from typing import NamedTuple

from asc_dump import wording
from asc_dump.analysis.explanation import ExplainedProblem
from asc_dump.errors import RefusedInput
from asc_dump.reader.decoding.decoder import Item
from asc_dump.records import Assert, Problem, Record
from asc_dump.sim.device import Device
from asc_dump.sim.interrupts import shield
from asc_dump.sim.operators.findings import Circumstances
from asc_dump.sim.operators.host.calls import HostCrash
from asc_dump.sim.operators.operator import Operator
from asc_dump.sim.operators.plan import Call, Plan
from asc_dump.sim.operators.sizes import likely_sizes, rule_for, which_pass

Point = tuple[int, ...]  # a size for each axis
Axes = Mapping[str, int]

_ALIGNMENT = 16  # elements; sizes that are a multiple of this apart tend to have the same tail


class _Fault(NamedTuple):
    record: Problem | Assert  # as it was at the smallest size
    smallest: Point
    sizes: int  # how many have it


def _rank(point: Point) -> tuple[int, Point]:
    return math.prod(point), point


def _with(point: Point, axis: int, size: int) -> Point:
    return (*point[:axis], size, *point[axis + 1 :])


class Sweep:
    """Runs an operator at many sizes. The results so far stay valid if `run` is interrupted."""

    def __init__(
        self,
        operator: Operator,
        ranges: Mapping[str, range],
        call_at: Callable[[Axes], Call],
        new_device: Callable[[Callable[[Item], None]], Device],  # takes the listener
    ) -> None:
        self._operator = operator
        self._ranges = ranges
        self._call_at = call_at
        self._new_device = new_device
        self._plans: dict[Point, Plan | RefusedInput | HostCrash] = {}
        self._found: dict[Hashable, dict[Point, Problem | Assert]] = {}  # each fault, at each size that has it
        self._circumstances: dict[Point, Circumstances] = {}
        self.passed: list[Point] = []
        self.failed: list[Point] = []
        self.refused: dict[Point, RefusedInput] = {}
        self.empty: list[Point] = []  # where there is nothing to launch
        self.current: Point | None = None  # the size in hand, unless the sweep has come to its end
        self.device: Device | None = None  # with the records of the smallest failure, or else of the last size

    def run(self, progress: Callable[[int, int], None]) -> None:
        points = self._points()
        for done, point in enumerate(points):
            progress(done, len(points))
            self._try(point)
        for axis in range(len(self._ranges)) if self.failed else ():
            self._shrink(axis)
        self.current = None

    @property
    def smallest_failure(self) -> Point | None:
        return min(self.failed, key=_rank, default=None)

    def axes(self, point: Point) -> dict[str, int]:
        return dict(zip(self._ranges, point))

    def named(self, point: Point) -> str:
        return " ".join(f"{name}={size}" for name, size in self.axes(point).items())

    def records(self) -> list[Record]:
        """Each fault once, as it was at its smallest size. The smallest come first."""
        return [self._folded(*fault) for fault in self._faults()]

    def notes_on_asserts(self) -> Iterator[str]:
        """A finding carries its size and its tiling, and the record of a failed assert cannot."""
        for record, point, sizes in self._faults():
            if isinstance(record, Assert):
                yield f"the assert at {record.file}:{record.line} fails {self._at(point, sizes)}"
                yield from self._circumstances[point].notes()

    def which_pass(self) -> str:
        """A phrase for which sizes pass. It is for a sweep in which some pass and some fail."""
        passing, failing = (list(map(set, zip(*points))) for points in (self.passed, self.failed))
        if len(self._ranges) == 1:
            return which_pass(passing[0], failing[0])
        rules = ((name, rule_for(*sizes)) for name, *sizes in zip(self._ranges, passing, failing))
        return next((f"for {name} {rule}" for name, rule in rules if rule), "no one axis decides which pass")

    def _faults(self) -> list[_Fault]:
        smallest = ((min(sizes, key=_rank), sizes) for sizes in self._found.values())
        faults = (_Fault(sizes[point], point, len(sizes)) for point, sizes in smallest)
        return sorted(faults, key=lambda fault: _rank(fault.smallest))

    def _at(self, smallest: Point, sizes: int) -> str:
        return f"at {self.named(smallest)}" + f", and at {wording.count(sizes - 1, 'larger size')}" * (sizes > 1)

    def _points(self) -> list[Point]:
        """The sizes to try.

        Each axis goes through its own twice: with the other axes at their least, and at other sizes.
        """
        sizes = [likely_sizes(each, self._operator.chip.vector_cores) for each in self._ranges.values()]
        least, chooser = tuple(each[0] for each in sizes), random.Random(0)
        self._plan(tuple(each[-1] for each in sizes))  # one that is too large is refused before any is run
        points: set[Point] = set()
        for axis, own in enumerate(sizes):
            line = [_with(least, axis, size) for size in own]
            points.update(line, self._turning_points(line, axis))
            points.update(_with(tuple(map(chooser.choice, sizes)), axis, size) for size in own)
        return sorted(points, key=_rank)

    def _turning_points(self, line: list[Point], axis: int) -> list[Point]:
        """The sizes on both sides of where the tiling function first changes to another key, or to a refusal."""
        found, changes = [], set()
        for low, high in pairwise(line):
            change = frozenset({self._path(low), self._path(high)})
            if len(change) > 1 and change not in changes:
                changes.add(change)
                while high[axis] - low[axis] > 1:
                    middle = _with(low, axis, (low[axis] + high[axis]) // 2)
                    low, high = (middle, high) if self._path(middle) == self._path(low) else (low, middle)
                found += [low, high]
        return found

    def _path(self, point: Point) -> Hashable:
        plan = self._plan(point)
        return (plan.tiling and plan.tiling.key) if isinstance(plan, Plan) else type(plan).__name__

    def _plan(self, point: Point) -> Plan | RefusedInput | HostCrash:
        self.current = point
        if point not in self._plans:
            try:
                self._plans[point] = self._operator.plan(self._call_at(self.axes(point)))
            except (RefusedInput, HostCrash) as error:
                self._plans[point] = error
        return self._plans[point]

    def _try(self, point: Point) -> bool:
        """Runs the operator at one size. True if it fails there."""
        plan = self._plan(point)
        if isinstance(plan, RefusedInput):
            self.refused[point] = plan
            return False
        if isinstance(plan, Plan) and not plan.tiling:
            self.empty.append(point)
            return False

        earlier: Counter[Hashable] = Counter()

        def listen(item: Item) -> None:
            # The words for one fault change with the size. So its line identifies it, and its turn among that line's.
            if isinstance(item, Problem):
                line = item.code, item.severity, item.file, item.line
                earlier[line] += 1
                self._found.setdefault((line, earlier[line]), {})[point] = item

        device = self._new_device(listen)
        operator = self._operator
        outcome = operator.launch(device, plan) if isinstance(plan, Plan) else operator.report_crash(device, plan)
        with shield:
            self._circumstances[point] = outcome.circumstances
            for record in outcome.launch.records if outcome.failure else ():
                if isinstance(record, Assert):
                    self._found.setdefault((record.file, record.line), {}).setdefault(point, record)
            (self.failed if outcome.failure else self.passed).append(point)
            if self.smallest_failure in (None, point):
                self.device = device
        return outcome.failure is not None

    def _shrink(self, axis: int) -> None:
        """Bisects among the sizes below the smallest failure that have its tail, and then tries those just below.

        That an aligned size passes says nothing of its neighbours, so a plain bisection would stop too early.
        """
        failure = self.smallest_failure
        assert failure
        tried = {*self.passed, *self.refused, *self.empty}
        least = list(self._ranges.values())[axis].start

        def fails(size: int) -> bool:
            point = _with(failure, axis, size)
            return point not in tried and self._try(point)

        alike = range(least + (failure[axis] - least) % _ALIGNMENT, failure[axis] + 1, _ALIGNMENT)
        cleared = [
            point[axis] for point in tried if _with(failure, axis, point[axis]) == point and point[axis] in alike
        ]
        start = alike.index(max(cleared)) if cleared else 0
        size = alike[bisect_left(alike, True, start, len(alike) - 1, key=fails)]
        for smaller in range(max(least, size - _ALIGNMENT + 1), size):
            if fails(smaller):
                break

    def _folded(self, record: Problem | Assert, point: Point, sizes: int) -> Record:
        if not isinstance(record, ExplainedProblem):
            return record
        note = f"found {self._at(point, sizes)}"
        explanation = record.explanation._replace(notes=(note, *record.explanation.notes))
        message = f"{record.message}; {note}"
        return dataclasses.replace(record, explanation=explanation, message=message, axes=self.axes(point))
