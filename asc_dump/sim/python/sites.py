"""Call sites of barriers and warp operations. Diverged lanes meet again because the earliest site goes first."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from types import CodeType, FrameType
from typing import NamedTuple

from asc_dump.sim.findings import Place
from asc_dump.sim.python import sources
from asc_dump.sim.python.iterations import iteration

_LOOP = -1  # in place of a column: this step is a loop, which encloses the next steps


class Site(NamedTuple):
    """A call, with the calls and loops that lead to it from the kernel. Sites compare in program order."""

    path: tuple[tuple[int, int, int], ...]  # the line, column and iteration of each step
    operation: str
    place: Place
    callers: tuple[Place, ...]  # innermost first, if the call is in a helper


class Sites:
    def __init__(self, entry: CodeType) -> None:
        self._entry = entry  # the scheduler's frame, below the kernel's
        self._known: dict[Hashable, Site] = {}
        self._codes: list[CodeType] = []  # kept alive, since keys hold their ids

    def at(self, frame: FrameType, operation: str) -> Site:
        """A helper called from two branches gives two sites, as it would once inlined."""
        key: Hashable = id(frame.f_code), frame.f_lasti, operation
        caller = frame.f_back
        while caller and caller.f_code is not self._entry:
            key, caller = (key, id(caller.f_code), caller.f_lasti), caller.f_back
        if (site := self._known.get(key)) is None:
            frames = self._frames(frame)
            self._codes += [frame.f_code for frame in frames]
            callers = tuple(map(sources.place_of, frames[-2::-1]))
            path = tuple(step for frame in frames for step in _steps(frame))
            site = self._known[key] = Site(path, operation, sources.place_of(frame), callers)
        return site

    def in_this_iteration(self, site: Site, frame: FrameType) -> Site:
        frames, depth, path = self._frames(frame), 0, []
        for line, column, _ in site.path:
            path.append((line, column, iteration(frames[depth], line) if column == _LOOP else 0))
            depth += column != _LOOP
        return Site(tuple(path), *site[1:])

    def _frames(self, frame: FrameType | None) -> list[FrameType]:
        """From the kernel's inwards."""
        frames = []
        while frame and frame.f_code is not self._entry:
            frames.append(frame)
            frame = frame.f_back
        return frames[::-1]


def _steps(frame: FrameType) -> Iterator[tuple[int, int, int]]:
    """By source position, because the compiler may copy the bytecode of one call. An argument ends before its call."""
    yield from ((line, _LOOP, 0) for line in sources.enclosing_loops(sources.place_of(frame)))
    yield *sources.end_of(frame.f_code, frame.f_lasti), 0
