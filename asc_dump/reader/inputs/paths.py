"""Paths to events: files, folders and standard input."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from functools import partial
from itertools import groupby

from asc_dump import wording
from asc_dump.errors import InputError, NotADump
from asc_dump.reader.buffer import Buffer
from asc_dump.reader.containers.detection import read_source
from asc_dump.reader.containers.stream import named_core
from asc_dump.reader.events import Event, Examined, Note
from asc_dump.reader.logs.run import LogRun
from asc_dump.reader.source import Source, open_source
from asc_dump.storage.spool import SCRATCH_PREFIX
from asc_dump.wire.dialects import RING_HEADER

_CORE_ORDER = ("simt", "aicpu", "aic", "aiv")
_PLOG_NAME = re.compile(r"(?:plog|device)-\d+_\d+\.log")
_PLOG_SUBFOLDER = re.compile(r"(?:^|/)(?:debug|run|security)/(?:plog|device-\d+)$")


class OnlyPlogs(NotADump):
    """The folder has plogs, but no kernel in them printed or failed. For `inspect` that is an answer, and no error."""


def run_of(buffer: Buffer) -> str:
    """The name of the run that a buffer belongs to.

    A folder's stream files are one run, as are its plogs. Any other file is its own.
    """
    if buffer.container == "log":
        return _plog_folder(buffer.source) or buffer.source
    return (
        os.path.dirname(buffer.source) if buffer.container == "stream" and named_core(buffer.source) else buffer.source
    )


def _plog_folder(path: str) -> str | None:
    """For a file that is named as a plog, the folder that holds the runtime's `debug/plog`, `run/plog` and the like."""
    folder, name = os.path.split(path)
    return (_PLOG_SUBFOLDER.sub("", folder) or os.curdir) if _PLOG_NAME.fullmatch(name) else None


def _natural(name: str) -> list[int | str]:
    return [int(part) if number % 2 else part for number, part in enumerate(re.split("([0-9]+)", name))]


def _file_order(name: str) -> tuple[int, int, list[int | str]]:
    core = named_core(name)
    return (core[1], _CORE_ORDER.index(core[0]), _natural(name)) if core else (-1, 0, _natural(name))


def _enter(folder: str, roots: list[str]) -> bool:
    """Whether to search a folder.

    A link is passed over if it leads to files that are read anyway, as `latest` would.
    """
    if os.path.islink(folder):
        target = os.path.realpath(folder)
        if any(os.path.commonpath([target, root]) in (target, root) for root in roots):
            return False
        roots.append(target)
    return not os.path.basename(folder).startswith(SCRATCH_PREFIX)


def files_under(folder: str) -> Iterator[str | InputError]:
    errors: list[OSError] = []
    roots = [os.path.realpath(folder)]
    for parent, folders, names in os.walk(folder, onerror=errors.append, followlinks=True):
        folders[:] = [name for name in sorted(folders, key=_natural) if _enter(os.path.join(parent, name), roots)]
        paths = (os.path.join(parent, name) for name in sorted(names, key=_file_order))
        yield from filter(os.path.isfile, paths)
    yield from (InputError(error.filename, error.strerror or str(error)) for error in errors)


def read_file(
    path: str,
    opener: Callable[[str], Source] = open_source,
    *,
    keep_resent: bool,
    in_folder: bool,
    logs: LogRun | None = None,
) -> Iterator[Event]:
    """The events of one file. If `logs` is given, the file's faults are left in it, for the caller to finish."""
    run = logs or LogRun()
    try:
        with closing(opener(path)) as source:
            try:
                yield from read_source(source, keep_resent=keep_resent, in_folder=in_folder, logs=run)
            except NotADump as error:
                yield from _passed_over(source, error) if in_folder else [error]
    except OSError as error:
        yield InputError(path, error.strerror or str(error))
    if not logs:
        yield from run.finish()


def _passed_over(source: Source, error: NotADump) -> list[Event]:
    """What to say of a file in a folder that is no dump.

    It is skipped, unless its name says that it is a stream file.
    """
    core = named_core(source.name)
    if not core or not source.name.lower().endswith(".bin"):
        return [Note(f"skipped {error}", is_skip=True)]
    buffer = Buffer(source.name, "stream", core[1], core[0])
    if source.reaches(RING_HEADER.size):
        return [buffer, buffer.problem("corrupt", error.cause, 0)]
    return [buffer, buffer.problem("truncated", "the file ends before its header does", source.size())]


def sharing_logs(paths: Sequence[str]) -> Iterator[list[str]]:
    """The paths in groups whose logs are one run. A shell's `plog/*.log` names the plogs of a run one by one."""
    for _, group in groupby(enumerate(paths), lambda item: _plog_folder(item[1]) or item[0]):
        yield [path for _, path in group]


def read_paths(paths: Sequence[str], *, keep_resent: bool = False) -> Iterator[Event]:
    """The events of all inputs. One that cannot be read is yielded as an error, so that the others are still read."""
    for group in sharing_logs(paths):
        logs = LogRun()
        for path in group:
            if path != "-" and os.path.isdir(path):
                yield from _read_folder(path, logs, keep_resent=keep_resent)
            else:
                yield from read_file(path, keep_resent=keep_resent, in_folder=False, logs=logs)
        yield from logs.finish()


def _read_folder(path: str, logs: LogRun, *, keep_resent: bool) -> Iterator[Event]:
    read = partial(read_file, keep_resent=keep_resent, in_folder=True, logs=logs)
    found = has_read_log = False
    for file in files_under(path):
        for event in read(file) if isinstance(file, str) else [file]:
            found = found or _is_a_find(event)
            has_read_log = has_read_log or isinstance(event, Examined)
            if file not in logs.quiet_plogs:
                yield event
    if logs.quiet_plogs:  # there can be hundreds
        yield Note(f"skipped {wording.count(len(logs.quiet_plogs), 'plog')} of {path} with no error or kernel output")
    if found:
        return
    if has_read_log or logs.quiet_plogs:
        yield from () if has_read_log else (Buffer(path, "log"), Examined(path))
        yield OnlyPlogs(path, "the folder holds no dump, and its logs no kernel output or fault")
    else:
        yield NotADump(path, "the folder holds no dump")


def _is_a_find(event: Event) -> bool:
    """Whether a folder has more to tell than logs of the host's own doings."""
    if isinstance(event, Examined):
        return event.tells_of_kernel
    return isinstance(event, InputError) or (isinstance(event, Buffer) and event.container != "log")
