"""Files and folders that are still being written."""

from __future__ import annotations

import os
import time
from collections.abc import Generator, Iterator, Sequence
from itertools import chain

from asc_dump.errors import InputError, NotADump
from asc_dump.limits import KIB
from asc_dump.reader.decode import Item, decode
from asc_dump.reader.events import IDLE, Buffer, Event, Note
from asc_dump.reader.inputs import files_under, read_file
from asc_dump.reader.source import Source, open_source

_POLL_SECONDS = 0.1
_TAIL = 256
_RECOGNISABLE = 4 * KIB  # a named file that is no dump at this size will not become one


class Follower:
    """Reads the files in turn, each until it has nothing more, and looks for new ones in between."""

    def __init__(self, paths: Sequence[str], *, keep_resent: bool) -> None:
        self._paths = paths
        self._keep_resent = keep_resent
        self._stopping = False
        self._sources: list[Source] = []
        self._started: dict[str, int] = {}  # with the inode, since a new run may replace a file
        self._not_yet_dumps: dict[str, int] = {}  # with the size that each had

    def stop(self) -> None:
        """Take the files as they are now, so that what was held back is still yielded."""
        self._stopping = True
        for source in self._sources:
            source.growing = False

    def __iter__(self) -> Iterator[Item]:
        # Each file has its own decoder, since a shape or a split tensor carries over from one turn to the next.
        readers: dict[Iterator[Item], Buffer | None] = {}
        while True:
            last_round = self._stopping
            readers |= dict.fromkeys(map(decode, self._new_files()))
            for reader, buffer in list(readers.items()):
                if buffer:
                    yield buffer
                for item in reader:
                    if item is IDLE and not self._stopping:
                        break
                    if isinstance(item, Buffer):
                        readers[reader] = item
                    yield item
                else:
                    del readers[reader]
            if last_round or not (readers or self._not_yet_dumps or any(map(os.path.isdir, self._paths))):
                return
            yield IDLE
            time.sleep(_POLL_SECONDS)

    def _new_files(self) -> Iterator[Iterator[Event]]:
        for path in self._paths:
            in_folder = os.path.isdir(path)
            for file in files_under(path) if in_folder else [path]:
                name = file.path if isinstance(file, InputError) else file
                try:
                    size, inode = (status := os.stat(name)).st_size, status.st_ino
                except OSError:  # reading it will say why
                    size, inode = 0, self._started.get(name, 0)
                if self._started.get(name) != inode and (self._stopping or self._not_yet_dumps.get(name) != size):
                    self._started[name] = inode
                    yield iter([file]) if isinstance(file, InputError) else self._read(file, size, in_folder=in_folder)

    def _read(self, path: str, size: int, *, in_folder: bool) -> Iterator[Event]:
        self._not_yet_dumps.pop(path, None)
        may_grow = not self._stopping and os.path.isfile(path) and (in_folder or size < _RECOGNISABLE)
        events = read_file(path, self._open, keep_resent=self._keep_resent, in_folder=in_folder)
        first = next(events)
        if may_grow and isinstance(first, Note | NotADump):
            del self._started[path]
            self._not_yet_dumps[path] = size
        elif isinstance(first, InputError):
            yield first
        elif (yield from _until_rewritten(chain([first], events), source := self._sources[-1])):
            yield Note(f"{path} was rewritten, so it is read again from its start")
            yield from self._read(path, source.size(), in_folder=in_folder)

    def _open(self, path: str) -> Source:
        self._sources.append(open_source(path, growing=not self._stopping))
        return self._sources[-1]


def _until_rewritten(events: Iterator[Event], source: Source) -> Generator[Event, None, bool]:
    """Returns whether the bytes at the file's end changed during a wait."""
    for event in events:
        if event is not IDLE or source.is_pipe:
            yield event
            continue
        start = max(source.size() - _TAIL, 0)
        tail = source.read_available(start)
        yield event
        if source.size() < start or not source.read_available(start).startswith(tail):
            return True
    return False
