"""Built files, each named by a hash of all that went into it. One appears by a rename, so it is whole or absent."""

from __future__ import annotations

import atexit
import hashlib
import os
import shutil
import tempfile
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path

_MOST_ENTRIES = 500
_SCRATCH_PREFIX = "building-"
_ABANDONED_AFTER = 24 * 3600  # seconds


def entry(kind: str, ingredients: Iterable[str | bytes]) -> Path:
    digest = hashlib.sha256()
    for ingredient in map(os.fsencode, ingredients):
        digest.update(b"%d:%b" % (len(ingredient), ingredient))
    return _current_folder() / f"{kind}-{digest.hexdigest()[:32]}"


def holds(path: Path) -> bool:
    return path.parent.resolve() == _current_folder().resolve()


def _current_folder() -> Path:
    return _folder(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"))


def is_built(path: Path) -> bool:
    """Whether the cache has this entry. Asking marks it as used, so that pruning keeps it."""
    try:
        os.utime(path)
    except OSError:
        return False
    return path.stat().st_size > 0


@contextmanager
def claimed(path: Path) -> Iterator[None]:
    """Locks an entry, so that only one process builds it. Until it is built, the entry is an empty file."""
    import fcntl  # Windows has none, and imports this module too

    with path.open("ab") as file:
        with suppress(OSError):  # some network folders have no locks, and then each run builds for itself
            fcntl.flock(file, fcntl.LOCK_EX)
        yield


@contextmanager
def scratch_beside(path: Path) -> Iterator[Path]:
    _prune(path.parent)
    with tempfile.TemporaryDirectory(prefix=_SCRATCH_PREFIX, dir=path.parent) as scratch:
        yield Path(scratch)


def publish(built: Path, path: Path) -> None:
    with built.open("rb") as file:
        os.fsync(file.fileno())
    built.replace(path)


@lru_cache
def _folder(cache_home: str) -> Path:
    """Where the user's cache cannot be written, as in some containers, builds last as long as this process."""
    folder = Path(cache_home, "asc-dump").absolute()
    with suppress(OSError):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if os.access(folder, os.W_OK):
            return folder
    folder = Path(tempfile.mkdtemp(prefix="asc-dump-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return folder


def _prune(folder: Path) -> None:
    """Drop the entries that were used longest ago, and what killed builds left. Another run may be doing the same."""
    with suppress(OSError):
        dated = sorted(((path.stat().st_mtime, path) for path in folder.iterdir()), reverse=True)
        for rank, (used, path) in enumerate(dated):
            if not path.name.startswith(_SCRATCH_PREFIX):
                if rank >= _MOST_ENTRIES:
                    path.unlink()
            elif used < time.time() - _ABANDONED_AFTER:
                shutil.rmtree(path)
