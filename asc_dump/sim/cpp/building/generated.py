"""Folders of generated headers and links. They lie in the build cache, since nothing is written into a project."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from pathlib import Path

from asc_dump.sim.cpp.building import cache

# The cache removes a folder only if it has this prefix, and then after a day without use.
_PREFIX = "building-"


def generated_folder(kind: str, ingredients: Iterable[str], fill: Callable[[Path], object]) -> Path:
    """The same ingredients give the same path, so builds that include from it stay cached."""
    path = cache.entry(_PREFIX + kind, ingredients)
    if not cache.is_built(path):
        with cache.scratch_beside(path) as scratch:
            (scratch / kind).mkdir()
            fill(scratch / kind)
            try:
                (scratch / kind).rename(path)
            except OSError:
                if not path.is_dir():  # else another run has made it meanwhile
                    raise
    return path


def is_generated(path: str) -> bool:
    """Whether the path leads through a generated folder. A link there may still end at a file of the user's."""
    return any(folder.name.startswith(_PREFIX) and cache.holds(folder) for folder in Path(path).parents)
