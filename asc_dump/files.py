"""Writing files so that a failure leaves no half-written one, and destroys no earlier one."""

from __future__ import annotations

import filecmp
import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from asc_dump.errors import OutputError
from asc_dump.spool import SCRATCH_PREFIX


@contextmanager
def staging(target: Path, beside: Path) -> Iterator[Path]:
    """A scratch folder on the target's file system. An `OSError` becomes an error that names the target."""
    try:
        beside.mkdir(parents=True, exist_ok=True)
        scratch = Path(tempfile.mkdtemp(prefix=SCRATCH_PREFIX, dir=beside))
        try:
            yield scratch
        finally:
            shutil.rmtree(scratch, ignore_errors=True)
    except OSError as error:
        raise OutputError(f"cannot write {target}: {error.strerror or error}") from error


def write_new(path: Path, chunks: Iterable[bytes]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as file:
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
