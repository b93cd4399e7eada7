"""The records that `--follow` holds back, because only later bytes can show whether they are copies.

If the kernel hangs, those bytes never come. So that it does not look silent, notes show how its output ends.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator

from asc_dump import wording
from asc_dump.errors import NotADump
from asc_dump.reader.containers.detection import read_source
from asc_dump.reader.decoding.decoder import decode, records_of
from asc_dump.reader.events import Chain, Event, Frame, Note
from asc_dump.reader.source import Source
from asc_dump.records import Assert, Message, Problem, Record, Tensor, Timestamp

_PREVIEWED = 10
_LONGEST_LINE = 200


class HeldRecords:
    def __init__(self, patience: float, *, keep_resent: bool) -> None:
        self.start = 0  # in the file; all before it has been shown
        self._patience = patience
        self._keep_resent = keep_resent
        self._stuck_since: float | None = None
        self._next_look = patience  # in seconds of being stuck
        self._size_at_last_look = 0
        self._said: list[Note] = []

    def advance(self, shown: Event) -> None:
        if (end := _end_of(shown)) > self.start:
            self.start, self._stuck_since, self._next_look, self._said = end, None, self._patience, []

    def is_due(self, now: float, size: int, *, fell_quiet: bool) -> bool:
        """Whether to look at the held records again: the file has fallen quiet, or nothing was shown for a while.

        A hung kernel's file may go on growing, since other threads print, or the host saves the same bytes at every
        poll. A look reads the whole file, so the pauses between looks double.
        """
        if self._stuck_since is None:
            self._stuck_since = now
        waited = now - self._stuck_since
        if size == self._size_at_last_look or not (fell_quiet or waited >= self._next_look):
            return False
        self._size_at_last_look, self._next_look = size, 2 * waited
        return True

    def notes(self, so_far: Source) -> list[Note]:
        """What the file would add if it ended here, unless that has been said already."""
        count, latest = 0, deque[Record](maxlen=_PREVIEWED)
        failed = None
        for record in self._records(so_far):
            count += 1
            latest.append(record)
            failed = failed or (record if isinstance(record, Assert) else None)
        lines = [
            f"{so_far.name}: holding back {wording.count(count, 'record')} until later bytes show "
            "whether the runtime saves them twice; Ctrl-C prints them. They end with:",
            *(f"  {_in_short(record)}" for record in latest),
        ]
        if failed and not any(record is failed for record in latest):
            lines.append(f"and before those is a failed assert: {_in_short(failed)}")
        said, self._said = self._said, [Note(line) for line in lines if count]
        return self._said if self._said != said else []

    def _records(self, so_far: Source) -> Iterator[Record]:
        try:
            events = read_source(so_far, keep_resent=self._keep_resent)
        except NotADump:  # it is being rewritten, which the next turn will notice
            return
        for item in decode(event for event in events if not 0 < _end_of(event) <= self.start):
            for record in records_of(item):
                is_kernels = not isinstance(record, Problem) or record.code == "unfinished"
                if is_kernels and (record.offset or 0) >= self.start:
                    yield record


def _end_of(event: Event) -> int:
    """The file offset after the bytes that an event stands for, or 0 if there are none."""
    if isinstance(event, Chain):
        event = event.window.frame(event.stop - 1)
    if isinstance(event, Frame):
        return event.offset + len(event.data)
    return event.offset + event.size if isinstance(event, Problem) and event.offset and event.size else 0


def _in_short(record: Record) -> str:
    if isinstance(record, Message):
        return record.text.rstrip("\n")[:_LONGEST_LINE]
    return f"({record.kind}, desc {record.desc})" if isinstance(record, Tensor | Timestamp) else "(unfinished)"
