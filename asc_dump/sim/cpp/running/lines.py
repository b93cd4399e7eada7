"""From addresses in the built program to the user's files and lines."""

from __future__ import annotations

import os
import re
import shutil
import subprocess
from collections.abc import Iterable
from typing import NamedTuple

from asc_dump.errors import BuildError
from asc_dump.sim.cpp.building.build import Executable
from asc_dump.sim.findings import Place

_ADDRESS = re.compile(r"^0x([0-9a-f]+)\n((?:(?!0x).*\n.*\n)*)", re.MULTILINE)
_FRAME = re.compile(r"(.*)\n(.*):([1-9]\d*)(?: \(discriminator \d+\))?\n")
# The mangled name of a copy constructor or assignment. g++ puts those that it writes itself on the struct's first line.
_COPY = re.compile(r"(?:C[12]|aS)E(?:RK|O)S\w?_$")


class Code(NamedTuple):
    """What lies at an address."""

    places: list[Place]  # several in an inlined function, the innermost first; none in a library's header
    copies_struct: bool


def look_up(executable: Executable, addresses: Iterable[int]) -> dict[int, Code]:
    found = dict.fromkeys(addresses, Code([], False))
    if not (tool := shutil.which("addr2line") or shutil.which("llvm-addr2line")):
        raise BuildError("naming the line of a finding needs addr2line; install binutils")
    command = [tool, "--addresses", "--functions", "--inlines", "-e", str(executable.path)]
    asked = "".join(f"{address:#x}\n" for address in found).encode()
    printed = os.fsdecode(subprocess.run(command, input=asked, capture_output=True).stdout)
    for address, lines in _ADDRESS.findall(printed):
        places = [
            Place(name, int(line))
            for function, file, line in _FRAME.findall(lines)
            if (name := executable.files.get(os.path.realpath(file))) and not _COPY.search(function)
        ]
        found[int(address, 16)] = Code(places, bool(_COPY.search(lines.partition("\n")[0])))
    return found
