"""Tensors as .npy files, and timestamps as a Chrome trace."""

from __future__ import annotations

import io
import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from asc_dump import wording
from asc_dump.reader.events import Buffer
from asc_dump.records import Record, Tensor, Timestamp

Placed = tuple[Buffer, Record | None]  # None announces a block
File = tuple[str, Iterable[bytes] | None]  # a relative path and its content; None makes a folder

SLOW_CLOCK, FAST_CLOCK = 50e6, 1e9  # Atlas A2 and A3; Ascend 950
_CORES_ON_950 = 108


def npy_files(run: Iterable[Placed]) -> Iterator[File]:
    seen: Counter[str] = Counter()
    for buffer, record in run:
        if isinstance(record, Tensor):
            index = buffer.logical_block(record) or (0,)
            stem = f"desc{record.desc}_{record.core_type or 'core'}_block{index[0]}"
            content = io.BytesIO()
            np.save(content, record.array)
            yield f"{stem}_{seen[stem]}.npy", [content.getvalue()]
            seen[stem] += 1


class Trace:
    """One process for each run, and one track for each core."""

    def __init__(self) -> None:
        self.stamps = 0
        self.likely_clock = SLOW_CLOCK
        self._runs: list[tuple[str, dict[str, list[Timestamp]]]] = []

    def add_run(self, name: str, run: Iterable[Placed]) -> None:
        tracks: dict[str, list[Timestamp]] = defaultdict(list)
        unnamed, is_new_buffer = 0, True
        for buffer, record in run:
            if buffer.core_type == "simt" or buffer.cores == _CORES_ON_950:
                self.likely_clock = FAST_CLOCK
            is_new_buffer |= record is None
            if isinstance(record, Timestamp):
                unnamed, is_new_buffer = unnamed + is_new_buffer, False
                tracks[wording.core(record.core_type, record.core) or f"core #{unnamed} of the log"].append(record)
                self.stamps += 1
        if tracks:
            self._runs.append((name, tracks))

    def content(self, clock_hz: float) -> bytes:
        events = [event for pid, run in enumerate(self._runs, 1) for event in _events(pid, *run, 1e6 / clock_hz)]
        return json.dumps(
            {"traceEvents": events, "displayTimeUnit": "ns", "otherData": {"clock_hz": clock_hz}}
        ).encode()


def _events(pid: int, name: str, tracks: dict[str, list[Timestamp]], microseconds: float) -> Iterator[dict[str, Any]]:
    zero = min(stamp.cycle for stamps in tracks.values() for stamp in stamps)
    yield {"ph": "M", "pid": pid, "name": "process_name", "args": {"name": name}}
    for tid, (track, stamps) in enumerate(tracks.items(), 1):
        yield {"ph": "M", "pid": pid, "tid": tid, "name": "thread_name", "args": {"name": track}}
        for stamp, following in zip(stamps, [*stamps[1:], None]):
            at = {"pid": pid, "tid": tid, "ts": (stamp.cycle - zero) * microseconds}
            details = {"desc": stamp.desc, "cycle": stamp.cycle, "pc": hex(stamp.pc)}
            yield {"ph": "i", "s": "t", "name": _label(stamp), **at, "args": details}
            if following and following.desc and (cycles := following.cycle - stamp.cycle) >= 0:  # id 0 opens a launch
                span = f"{_label(stamp)} to {_label(following)}"
                yield {"ph": "X", "name": span, **at, "dur": cycles * microseconds, "args": {"cycles": cycles}}


def _label(stamp: Timestamp) -> str:
    return stamp.name or str(stamp.desc)
