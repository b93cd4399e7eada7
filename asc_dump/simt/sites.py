"""Call sites of barriers and warp operations, and the order in which diverged lanes come together again."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from itertools import takewhile
from types import CodeType, FrameType
from typing import NamedTuple

from asc_dump.simt import sources
from asc_dump.simt.sources import Place

_LOOP = -1  # in a step's column: the step is a loop that encloses the next steps


class Site(NamedTuple):
    """A call, with the calls and loops that lead to it from the kernel. Sites compare in program order."""

    path: tuple[tuple[int, int], ...]  # line and column of each step
    operation: str
    place: Place
    called_from: Place | None  # the kernel's line, if the call is in a helper

    @property
    def where(self) -> str:
        return f"{self.place} (through {self.called_from})" if self.called_from else str(self.place)


class Sites:
    def __init__(self, entry: CodeType) -> None:
        self._entry = entry  # the scheduler's frame, below the kernel's
        self._known: dict[Hashable, Site] = {}
        self._codes: list[CodeType] = []  # kept alive, since keys hold their ids

    def at(self, frame: FrameType, operation: str) -> Site:
        """A helper called from two branches gives two sites, as it would once inlined."""
        key: Hashable = id(frame.f_code), frame.f_lasti, operation
        outermost, caller = frame, frame.f_back
        while caller and caller.f_code is not self._entry:
            key = key, id(caller.f_code), caller.f_lasti
            outermost, caller = caller, caller.f_back
        if (site := self._known.get(key)) is None:
            called_from = None if outermost is frame else sources.place_of(outermost)
            site = self._known[key] = Site(self._path(frame), operation, sources.place_of(frame), called_from)
        return site

    def _path(self, frame: FrameType | None) -> tuple[tuple[int, int], ...]:
        # By source position, because the compiler may copy the bytecode of one call.
        if not frame or frame.f_code is self._entry:
            return ()
        self._codes.append(frame.f_code)
        loops = [(line, _LOOP) for line in sources.enclosing_loops(sources.place_of(frame))]
        return (*self._path(frame.f_back), *loops, (frame.f_lineno, sources.column_at(frame.f_code, frame.f_lasti)))


def _loop_gone_round(previous: Site | None, site: Site) -> tuple[tuple[int, int], ...]:
    """The path of the loop whose next iteration took a lane from one site to the other, if one did."""
    if previous is None or previous.path < site.path:
        return ()
    shared = [a for a, _ in takewhile(lambda steps: steps[0] == steps[1], zip(previous.path, site.path))]
    while shared and shared[-1][1] != _LOOP:
        shared.pop()
    return tuple(shared)


def first_to_go(lanes: Iterable[tuple[Site | None, Site]]) -> Site:
    """Of the sites where a warp's lanes wait, each with its previous one, the site that the others will wait for.

    That is the earliest in the program, except that lanes in a loop's next iteration let the rest finish this one.
    """
    laps = {(site, _loop_gone_round(previous, site)) for previous, site in lanes}

    def is_ahead(site: Site, loop: tuple[tuple[int, int], ...]) -> bool:
        return bool(loop) and any(
            other > site and other.path[: len(loop)] == loop and not 0 < len(other_loop) <= len(loop)
            for other, other_loop in laps
        )

    return min(site for site, loop in laps if not is_ahead(site, loop))
