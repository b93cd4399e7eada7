"""Sources and the user's headers that they include, as they are written. These say how to build a program."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

_COMMENT = re.compile(r'("(?:\\.|[^"\\\n])*")|//.*|/\*[\s\S]*?\*/')
_INCLUDE = re.compile(r'#\s*include\s*["<]([^">\n]+)[">]')


class OwnText:
    """The user's text before preprocessing, with both sides of each `#if`. The compiler reports unreadable files."""

    def __init__(self, sources: Iterable[str], include: Sequence[str]) -> None:
        self.files: dict[Path, str] = {}  # by real path, without comments
        self.included: list[str] = []  # as they are spelt, found or not
        self._folders = list(map(Path, include))
        for source in sources:
            self._read(Path(source))

    def includes(self, name: str) -> bool:
        return any(Path(included).name == name for included in self.included)

    def mentions(self, pattern: str) -> bool:
        return any(re.search(pattern, text) for text in self.files.values())

    def _read(self, file: Path) -> None:
        with suppress(OSError):
            if (real := file.resolve()) in self.files:
                return
            self.files[real] = text = _COMMENT.sub(r"\1", file.read_text("latin-1"))
            for name in _INCLUDE.findall(text):
                self.included.append(name)
                places = (folder / name for folder in (file.parent, *self._folders))
                if header := next(filter(Path.is_file, places), None):
                    self._read(header)
