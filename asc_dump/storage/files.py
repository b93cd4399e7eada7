"""Writing files so that a failure leaves no half-written one, and destroys no earlier one."""

from __future__ import annotations

import filecmp
import os
import shutil
import signal
import tempfile
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from asc_dump.errors import OutputError
from asc_dump.storage.spool import SCRATCH_PREFIX

_ENDING_SIGNALS = (signal.SIGTERM, signal.SIGHUP)
_scratch_folders: set[Path] = set()


@contextmanager
def staging(target: Path, beside: Path) -> Iterator[Path]:
    """A scratch folder on the target's file system. An `OSError` becomes an error that names the target."""
    try:
        beside.mkdir(parents=True, exist_ok=True)
        scratch = beside / f"{SCRATCH_PREFIX}{os.urandom(8).hex()}"
        with _removed_in_the_end(scratch):  # before it exists, so that no signal can come between
            scratch.mkdir(0o700)
            yield scratch
    except OSError as error:
        raise OutputError(f"cannot write {target}: {error.strerror or error}") from error


@contextmanager
def _removed_in_the_end(folder: Path) -> Iterator[None]:
    """Removes a folder afterwards, even if SIGTERM or SIGHUP ends the process, which runs no `finally`."""

    def remove_and_die(number: int, _: object) -> None:
        for scratch in _scratch_folders:
            shutil.rmtree(scratch, ignore_errors=True)
        signal.signal(number, signal.SIG_DFL)
        signal.raise_signal(number)

    on_main_thread = threading.current_thread() is threading.main_thread()
    fatal = [number for number in _ENDING_SIGNALS if on_main_thread and signal.getsignal(number) == signal.SIG_DFL]
    _scratch_folders.add(folder)
    try:
        for number in fatal:
            signal.signal(number, remove_and_die)
        yield
    finally:
        shutil.rmtree(folder, ignore_errors=True)
        _scratch_folders.discard(folder)
        for number in fatal:
            signal.signal(number, signal.SIG_DFL)


def write_new(path: Path, chunks: Iterable[bytes], *, append: bool = False) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("ab" if append else "wb") as file:
        file.writelines(chunks)


def write_file(target: Path, chunks: Iterable[bytes], *, replace: bool = True) -> None:
    if target.exists() and not target.is_file():  # such as /dev/stdout, which must not be renamed over
        with staging(target, Path(tempfile.gettempdir())):
            write_new(target, chunks)
        return
    real = target.resolve()
    with staging(target, real.parent) as scratch:
        write_new(scratch / real.name, chunks)
        publish(scratch, real.parent, replace=replace)


def publish(scratch: Path, folder: Path, *, replace: bool) -> None:
    """Move a finished tree into `folder`. Unless `replace`, nothing moves if a different file is in the way."""
    moves = {path: folder / path.relative_to(scratch) for path in sorted(scratch.rglob("*"))}
    for staged, target in moves.items():
        if not os.path.lexists(target):
            continue
        if staged.is_dir() != target.is_dir():
            raise OutputError(f"{target} is in the way; choose another place with -o")
        if not (replace or staged.is_dir() or (target.is_file() and filecmp.cmp(staged, target, shallow=False))):
            raise OutputError(f"{target} exists with other content; choose another place with -o, or add --force")
    for staged, target in moves.items():
        if staged.is_dir():
            target.mkdir(exist_ok=True)
        else:
            staged.replace(target)
