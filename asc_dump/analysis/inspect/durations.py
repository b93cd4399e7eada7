"""Timestamps as durations: the cycles from each stamp of a block to its next."""

from __future__ import annotations

from bisect import bisect_right
from collections import Counter
from dataclasses import dataclass, field
from itertools import accumulate

from asc_dump.reader.buffer import Buffer
from asc_dump.records import Index, Timestamp

_LAUNCH = 0  # the desc of the stamp that a core writes ahead of its first in each launch


@dataclass
class Duration:
    """The cycles that cores of one type took from the timestamp with desc `start` to the one with desc `end`."""

    core_type: str | None
    start: int
    end: int
    cycles: Counter[int] = field(default_factory=Counter)
    blocks: set[Index] = field(default_factory=set)
    most: int = -1
    slowest: Index | None = None  # the block that took the most

    def add(self, cycles: int, block: Index | None) -> None:
        self.cycles[cycles] += 1
        if block:
            self.blocks.add(block)
        if cycles > self.most:
            self.most, self.slowest = cycles, block

    @property
    def least(self) -> int:
        return min(self.cycles)

    @property
    def median(self) -> float:
        values = sorted(self.cycles)
        ranks = list(accumulate(self.cycles[value] for value in values))
        twice = sum(values[bisect_right(ranks, rank)] for rank in ((ranks[-1] - 1) // 2, ranks[-1] // 2))
        return twice / 2 if twice % 2 else twice // 2


class Durations:
    """The durations between the timestamps of one run."""

    def __init__(self) -> None:
        self.found: dict[tuple[str | None, int, int], Duration] = {}
        self._buffer: Buffer | None = None
        self._previous: dict[Index | None, Timestamp] = {}

    def add(self, stamp: Timestamp, buffer: Buffer) -> None:
        if buffer is not self._buffer:
            self._buffer, self._previous = buffer, {}
        # A log's stamps name no block, but the runtime prints one core's after another's.
        writer = None if buffer.container == "log" else stamp.block
        previous, self._previous[writer] = self._previous.get(writer), stamp
        if previous and _same_launch(previous, stamp):
            key = previous.core_type, previous.desc, stamp.desc
            if key not in self.found:
                self.found[key] = Duration(*key)
            self.found[key].add(stamp.cycle - previous.cycle, buffer.logical_block(previous))


def _same_launch(previous: Timestamp, stamp: Timestamp) -> bool:
    return stamp.desc != _LAUNCH and stamp.entry == previous.entry and stamp.cycle >= previous.cycle
