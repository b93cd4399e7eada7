"""Where threads wait for each other. Diverged lanes meet again because those at the earliest position go first."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from operator import itemgetter
from types import CodeType, FrameType
from typing import Any

from asc_dump.sim.findings import Place
from asc_dump.sim.python import sources
from asc_dump.sim.python.loops.counters import calls_so_far
from asc_dump.sim.python.loops.outline import Outline, Rank
from asc_dump.sim.python.loops.recompile import outline_of_file
from asc_dump.sim.python.loops.rewrite import Loop, call_counter

# (site, iterations of the loops around it, calls that it has made in this one, the position in the function that it
# calls), from the kernel inwards. The innermost has the operation's name in place of a position.
Position = tuple["Site", Any, int, "Position | str"]


@dataclass(eq=False, slots=True)
class Site:
    """A call in one function."""

    place: Place
    rank: Rank
    loops: list[Rank]  # outermost first
    read: Callable[[Mapping[str, Any]], Any] | None  # their iterations, from the frame's variables; bare if it is one
    call_counter: str  # of its function


class Sites:
    def __init__(self, entry: CodeType, on_uncounted_loop: Callable[[FrameType], None]) -> None:
        self._entry = entry  # the scheduler's frame, below the kernel's
        self._on_uncounted_loop = on_uncounted_loop
        self._by_offset: dict[tuple[int, int], Site] = {}
        self._by_rank: dict[tuple[int, Rank], Site] = {}  # copies of one call's bytecode are one site
        self._outlines: dict[int, Outline] = {}  # they keep alive the code objects whose ids are in the keys

    def position(self, frame: Any, operation: str) -> Position:
        """Where the thread in this frame stands.

        A helper called from two branches gives two positions, as it would once inlined.
        """
        position: Any = operation
        callee = None
        while frame and (code := frame.f_code) is not self._entry:
            site = self._by_offset.get((id(code), frame.f_lasti)) or self._new_site(frame)
            if callee:
                variables = frame.f_locals
                calls = calls_so_far(callee.call_counter, variables, frame.f_lasti)
                position = site, site.read and site.read(variables), calls, position
            else:
                position = site, site.read and site.read(frame.f_locals), 1, position
            callee, frame = site, frame.f_back
        return position  # type: ignore[no-any-return]

    def _new_site(self, frame: FrameType) -> Site:
        code, offset = frame.f_code, frame.f_lasti
        file = outline_of_file(code)
        outline = self._outlines.get(id(code)) or self._outlines.setdefault(id(code), Outline(code, file))
        if not file and not sources.is_ours(code.co_filename) and outline.jumps_back_over(offset):
            self._on_uncounted_loop(frame)
        loops = list(outline.loops_around(offset))
        site = Site(
            sources.place_of(frame),
            outline.rank(offset),
            [rank for rank, _ in loops],
            _reader([loop for _, loop in loops]),
            call_counter(code.co_name, code.co_firstlineno),
        )
        site = self._by_offset[id(code), offset] = self._by_rank.setdefault((id(code), site.rank), site)
        return site


def _reader(loops: list[Loop]) -> Callable[[Mapping[str, Any]], Any] | None:
    if any(loop.is_comprehension for loop in loops):
        return partial(_read_with_comprehensions, loops)
    return itemgetter(*(loop.counter for loop in loops)) if loops else None


def _read_with_comprehensions(loops: list[Loop], variables: Mapping[str, Any]) -> Any:
    counters = [variables.get(loop.counter) for loop in loops]  # a comprehension's is unset before its first item
    counts = tuple(each if isinstance(each, int) else tuple(each.iterations if each else ()) for each in counters)
    return counts if len(counts) > 1 else counts[0]


def _unrolled(position: Position | str) -> Iterator[tuple[Site, tuple[Any, ...], int]]:
    while not isinstance(position, str):
        site, counts, calls, position = position
        yield site, (counts,) if len(site.loops) == 1 else counts or (), calls


def program_order(position: Position) -> list[Any]:
    return [[*zip(site.loops, counts), (site.rank, calls)] for site, counts, calls in _unrolled(position)]


def places(position: Position) -> tuple[Place, tuple[Place, ...]]:
    """The innermost call, and those that led to it."""
    return sources.call_chain([site.place for site, _, _ in _unrolled(position)][::-1])


def iterations(position: Position) -> tuple[int, ...]:
    """The iteration of each loop around a position, outermost first, counted from 1."""
    numbers: list[int] = []
    for _, counts, calls in _unrolled(position):
        for count in counts:
            numbers += [count] if isinstance(count, int) else count
        numbers += [calls] if calls > 1 else []
    return tuple(numbers)
