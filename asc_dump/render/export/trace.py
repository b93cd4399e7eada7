"""Timestamps as a Chrome trace: one process for each run, and one track for each core.

No event can be written before its run's earliest cycle and the clock rate are known, so the stamps wait in the sort.
"""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator
from itertools import chain, groupby, islice, pairwise
from typing import Any, NamedTuple

from asc_dump import wording
from asc_dump.columns.sort import Sorter
from asc_dump.records import Timestamp
from asc_dump.render.export.placed import Placed
from asc_dump.wire.codes import STAMP_NAMES

_SLOW_CLOCK, _FAST_CLOCK = 50e6, 1e9  # Atlas A2 and A3; Ascend 950
_CORES_ON_950 = 108
_EVENTS_AT_ONCE = 4096

_Event = dict[str, Any]


class _Stamp(NamedTuple):
    run: int
    track: int
    title: str  # of its track
    desc: int
    cycle: int
    pc: int

    @property
    def label(self) -> str:
        return STAMP_NAMES.get(self.desc) or str(self.desc)


class Trace:
    def __init__(self) -> None:
        self.stamps = 0
        self.likely_clock = _SLOW_CLOCK
        self._runs: list[tuple[str, int]] = []  # each one's name and earliest cycle
        self._sorter = Sorter(lambda table: [table["run"], table["track"], table["order"]])

    def add_run(self, name: str, run: Iterable[Placed]) -> None:
        zero = None
        for track, title, stamp in self._on_tracks(run):
            zero = stamp.cycle if zero is None else min(zero, stamp.cycle)
            fields = f"{stamp.desc} {stamp.cycle} {stamp.pc} {title}"  # as text, since a log's numbers have no bound
            self._sorter.add_row(
                {"run": len(self._runs), "track": track, "order": self.stamps, "fields": fields.encode()}
            )
            self.stamps += 1
        if zero is not None:
            self._runs.append((name, zero))

    def content(self, clock_hz: float) -> Iterator[bytes]:
        events, separator = self._events(1e6 / clock_hz), ""
        yield b'{"traceEvents": ['
        while some := list(islice(events, _EVENTS_AT_ONCE)):
            yield (separator + json.dumps(some)[1:-1]).encode()
            separator = ", "
        yield b'], "displayTimeUnit": "ns", "otherData": %b}' % json.dumps({"clock_hz": clock_hz}).encode()

    def _on_tracks(self, run: Iterable[Placed]) -> Iterator[tuple[int, str, Timestamp]]:
        """Each stamp, after the number and title of its track. Tracks count from 1, as they first appear."""
        named: dict[str, int] = {}
        unnamed: dict[str, int] = {}  # only the latest, since a log can have one for every few stamps
        tracks, buffers, is_new_buffer = 0, 0, True
        for buffer, record in run:
            if buffer.core_type == "simt" or buffer.cores == _CORES_ON_950:
                self.likely_clock = _FAST_CLOCK
            is_new_buffer |= record is None
            if not isinstance(record, Timestamp):
                continue
            if is_new_buffer:
                buffers, unnamed, is_new_buffer = buffers + 1, {}, False
            core = wording.core(record.core_type, record.core)
            title, known = (core, named) if core else (f"core #{buffers} of the log", unnamed)
            if title not in known:
                known[title] = tracks = tracks + 1
            yield known[title], title, record

    def _sorted(self) -> Iterator[_Stamp]:
        for table in self._sorter:
            for run, track, fields in zip(table["run"].tolist(), table["track"].tolist(), table["fields"].tolist()):
                desc, cycle, pc, title = fields.decode().split(" ", 3)
                yield _Stamp(run, track, title, int(desc), int(cycle), int(pc))

    def _events(self, microseconds: float) -> Iterator[_Event]:
        for run, in_run in groupby(self._sorted(), lambda stamp: stamp.run):
            name, zero = self._runs[run]
            yield {"ph": "M", "pid": run + 1, "name": "process_name", "args": {"name": name}}
            for (track, title), stamps in groupby(in_run, lambda stamp: (stamp.track, stamp.title)):
                place = {"pid": run + 1, "tid": track}
                yield {"ph": "M", **place, "name": "thread_name", "args": {"name": title}}
                yield from _marks_and_spans(stamps, place, zero, microseconds)


def _marks_and_spans(stamps: Iterable[_Stamp], place: _Event, zero: int, microseconds: float) -> Iterator[_Event]:
    for stamp, following in pairwise(chain(stamps, [None])):
        assert stamp
        at = {**place, "ts": (stamp.cycle - zero) * microseconds}
        details = {"desc": stamp.desc, "cycle": stamp.cycle, "pc": hex(stamp.pc)}
        yield {"ph": "i", "s": "t", "name": stamp.label, **at, "args": details}
        if following and following.desc and (cycles := following.cycle - stamp.cycle) >= 0:  # id 0 opens a launch
            span = f"{stamp.label} to {following.label}"
            yield {"ph": "X", "name": span, **at, "dur": cycles * microseconds, "args": {"cycles": cycles}}
