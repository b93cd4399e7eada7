"""Lines of the user's source, in either language, and the comments there that accept a finding."""

from __future__ import annotations

import linecache
import os
import re
from functools import lru_cache
from pathlib import Path

from asc_dump.sim.findings import Place

_ALLOW = re.compile(r"(?:#|//|/\*).*?\basc-dump\s*:\s*allow\s+([\w-]+(?:\s*,\s*[\w-]+)*)", re.IGNORECASE)


def line_at(place: Place) -> str:
    """The source line at a place. It is empty if the file is gone."""
    linecache.checkcache(place.file)
    if place.file in linecache.cache:  # Python code, which may have no file, as in a notebook
        return linecache.getline(place.file, place.line)
    try:
        lines = _lines(os.path.abspath(place.file), os.stat(place.file).st_mtime_ns)
    except OSError:
        return ""
    return lines[place.line - 1].decode("utf-8-sig", "backslashreplace") if 0 < place.line <= len(lines) else ""


@lru_cache(maxsize=16)
def _lines(path: str, _modified: int) -> list[bytes]:
    """A file's lines, as bytes, since a compiler takes comments in any encoding."""
    return Path(path).read_bytes().splitlines()


def allows(place: Place, code: str) -> bool:
    """Whether the line has a comment such as `// asc-dump: allow race` or `# asc-dump: allow race, uninitialized`."""
    return any(code in re.findall(r"[\w-]+", codes.lower()) for codes in _ALLOW.findall(line_at(place)))
