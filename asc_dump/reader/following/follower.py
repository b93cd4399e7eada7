"""Files and folders that are still being written.

Time never decides how bytes are read (see `growing`). It only decides when a quiet file is worth a word to the user.
"""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from functools import partial
from typing import NamedTuple, Protocol

from asc_dump import wording
from asc_dump.errors import InputError, NotADump
from asc_dump.limits import KIB
from asc_dump.reader.buffer import Buffer
from asc_dump.reader.containers.detection import read_source
from asc_dump.reader.decoding.decoder import Item, decode
from asc_dump.reader.events import IDLE, Event, Note
from asc_dump.reader.following.growing import GrowingSource, Rewritten, pausing
from asc_dump.reader.following.held import HeldRecords
from asc_dump.reader.inputs.paths import files_under, read_file, sharing_logs
from asc_dump.reader.logs.run import LogRun
from asc_dump.reader.source import Source, open_source
from asc_dump.records import Problem
from asc_dump.wire.dialects import RING_HEADER

_POLL_SECONDS = 0.1
_QUIET_SECONDS = 1.0  # five of the host's polls
_RECOGNISABLE = 4 * KIB  # a named file that is no dump at this size is not waited for
_APPENDED_TO = ("stream", "log")  # other containers are saved once

_Read = Callable[[Callable[[str], Source]], Iterator[Event]]  # a file's events, given a way to open it


class Clock(Protocol):
    def monotonic(self) -> float: ...

    def sleep(self, seconds: float, /) -> None: ...


class Follower:
    """Reads the files in turn, each until it has nothing more, and looks for new ones in between."""

    def __init__(self, paths: Sequence[str], *, keep_resent: bool, clock: Clock = time) -> None:
        self._logs = {path: run for group in sharing_logs(paths) for run in [LogRun()] for path in group}
        self._keep_resent = keep_resent
        self._clock = clock
        self._stopping = False
        self._files: dict[str, _FollowedFile] = {}

    def stop(self) -> None:
        """Ends the following.

        The files are read once more as they are, so that records which were held back come out.
        """
        self._stopping = True

    def __iter__(self) -> Iterator[Item]:
        unreadable: set[str] = set()
        while True:
            last_round = self._stopping
            for error in self._find_files():
                if error.path not in unreadable:
                    unreadable.add(error.path)
                    yield error
            for file in self._files.values():
                yield from file.turn(self._clock.monotonic(), last=last_round)
            all_read = all(file.is_read for file in self._files.values())
            is_over = last_round or (all_read and not any(map(os.path.isdir, self._logs)))
            for logs in self._logs.values():
                yield from logs.finish() if is_over else logs.while_idle(self._clock.monotonic())
            if is_over:
                return
            yield IDLE
            self._clock.sleep(_POLL_SECONDS)

    def _find_files(self) -> Iterator[InputError]:
        for path, logs in self._logs.items():
            in_folder = os.path.isdir(path)
            for file in files_under(path) if in_folder else [path]:
                if isinstance(file, InputError):
                    yield file
                elif file not in self._files:
                    read = partial(read_file, file, keep_resent=self._keep_resent, in_folder=in_folder, logs=logs)
                    self._files[file] = _FollowedFile(file, read, in_folder=in_folder, keep_resent=self._keep_resent)


class _Version(NamedTuple):
    inode: int
    size: int
    modified: int


class _FollowedFile:
    """One path. It is left alone while it is no dump yet, and read anew whenever other content takes its place."""

    def __init__(self, path: str, read: _Read, *, in_folder: bool, keep_resent: bool) -> None:
        self.is_read = False
        self._path = path
        self._read = read
        self._in_folder = in_folder
        self._keep_resent = keep_resent
        self._version: _Version | None = None
        self._quiet_from: float | None = None  # None once the quiet has been acted on
        self._reading: _Reading | None = None

    def turn(self, now: float, *, last: bool) -> Iterator[Item]:
        before, self._version = self._version, self._look() or self._version
        changed = self._version != before
        if changed:
            self._quiet_from = now + _QUIET_SECONDS
        fell_quiet = self._quiet_from is not None and now >= self._quiet_from
        if fell_quiet:
            self._quiet_from = None

        if self._reading and before and self._version and before.inode != self._version.inode:
            yield from self._reading.turn(now, last=True)
            self._reading = None
        if self.is_read and changed and os.path.isfile(self._path):
            self.is_read = False
            yield Note(f"{self._path} has changed, so it is read again from its start")
        if not (self._reading or self.is_read) and self._is_due(changed=changed, fell_quiet=fell_quiet, last=last):
            self._reading = _Reading(self._read, HeldRecords(_QUIET_SECONDS, keep_resent=self._keep_resent))
        if not self._reading:
            return

        try:
            yield from self._reading.turn(now, last=last, fell_quiet=fell_quiet)
        except Rewritten:
            held = f"; {wording.count(size, 'byte')} had not been shown yet" if (size := self._reading.held) else ""
            yield Note(f"{self._path} was rewritten, so it is read again from its start{held}")
            self._reading = self._version = None
            yield from self.turn(now, last=last)
        if self._reading and self._reading.is_done:
            self._reading, self.is_read = None, True

    def _look(self) -> _Version | None:
        try:
            status = os.stat(self._path)
        except OSError:  # reading it will say why
            return None
        return _Version(status.st_ino, status.st_size, status.st_mtime_ns)

    def _is_due(self, *, changed: bool, fell_quiet: bool, last: bool) -> bool:
        """Whether to start reading: it has become a dump, or it is time to say why it is none."""
        if not (self._version and os.path.isfile(self._path)):
            return not self._in_folder
        if last or (fell_quiet and not self._in_folder and self._version.size >= _RECOGNISABLE):
            return True
        try:
            if changed:
                with closing(open_source(self._path)) as source:
                    read_source(source, in_folder=self._in_folder)
        except NotADump:
            return False
        except OSError:
            return True
        return changed


class _Reading:
    """One pass over a growing file. It has its own decoder, since a shape or a split tensor can span two turns."""

    def __init__(self, read: _Read, held: HeldRecords) -> None:
        self.is_done = False
        self._source: GrowingSource | None = None
        self._buffer: Buffer | None = None
        self._held = held
        self._items = decode(self._tracking(pausing(read(self._open))))

    @property
    def held(self) -> int:
        """How many bytes of a stream lie past the last record that was yielded."""
        if not (self._source and self._buffer and self._buffer.container == "stream"):
            return 0
        return max(0, self._source.size_so_far - (self._held.start or RING_HEADER.size))

    def turn(self, now: float, *, last: bool, fell_quiet: bool = False) -> Iterator[Item]:
        if self._buffer:
            yield self._buffer
        if not last:
            yield from self._until_it_waits()
            if self.is_done or not self._source:
                return
            if self.held and self._held.is_due(now, self._source.size_so_far, fell_quiet=fell_quiet):
                yield from self._held.notes(self._source.so_far())
            if not fell_quiet:
                return
            if (self._buffer and self._buffer.container in _APPENDED_TO) or not _is_whole(self._source.so_far()):
                return
        while not self.is_done:
            if self._source:
                self._source.end()
            yield from self._until_it_waits()

    def _until_it_waits(self) -> Iterator[Item]:
        for item in self._items:
            if item is IDLE and (not self._source or self._source.is_waiting):
                return
            yield item
        self.is_done = True

    def _open(self, path: str) -> Source:
        if isinstance(source := open_source(path, GrowingSource), GrowingSource):
            self._source = source
        return source

    def _tracking(self, events: Iterable[Event]) -> Iterator[Event]:
        for event in events:
            self._held.advance(event)
            if isinstance(event, Buffer):
                self._buffer = event
            yield event


def _is_whole(source: Source) -> bool:
    """Whether a file has nothing to wait for: it is of a kind that is saved once, and none of it is missing."""
    try:
        return not any(
            (isinstance(event, Buffer) and event.container in _APPENDED_TO)
            or (isinstance(event, Problem) and event.code == "truncated")
            for event in read_source(source)
        )
    except NotADump:
        return source.reaches(_RECOGNISABLE)
