"""What a kernel's source tells its build. The macros of asc_sim/ascendc/entry_point.h leave that in the text."""

from __future__ import annotations

import os
import re
from collections import defaultdict

from asc_dump.sim.cpp.building.compiler import find_compiler
from asc_dump.sim.cpp.building.diagnostics import explained
from asc_dump.sim.cpp.building.headers import header_flags
from asc_dump.sim.cpp.building.options import BuildOptions

_INSTRUCTION = re.compile(r'"asc-dump "\s*"([a-z ]+)"\s*": "\s*"((?:\\.|[^"\\])*)"')
_KERNEL = re.compile(r"\b__global__\b[^;{}]*?\bvoid\s+(\w+)\s*\(")


class KernelSource:
    """The source after the preprocessor, which is how the vendor's build reads it too."""

    def __init__(self, path: str, options: BuildOptions) -> None:
        flags = ["-E", "-P", "-w", "-xc++", *header_flags()]
        with explained(path, []):
            self._text = os.fsdecode(find_compiler().run(*flags, *options.preprocessor_flags, path))
        self._instructions: dict[str, list[str]] = defaultdict(list)
        for topic, words in _INSTRUCTION.findall(self._text):
            self._instructions[topic].append(words.replace('\\"', '"').strip())

    def told(self, topic: str) -> list[str]:
        """The arguments of each use of the macro for this topic."""
        return self._instructions[topic]

    def has_word(self, word: str) -> bool:
        return word in self._text and re.search(rf"\b{word}\b", self._text) is not None

    @property
    def kernels(self) -> list[str]:
        return list(dict.fromkeys(_KERNEL.findall(self._text)))
