"""From addresses in the built program to the user's files and lines."""

from __future__ import annotations

import os
import re
import shutil
import subprocess
from collections.abc import Iterable

from asc_dump.errors import BuildError
from asc_dump.sim.cpp.build import Executable
from asc_dump.sim.findings import Place

_ADDRESS = re.compile(r"^0x([0-9a-f]+)\n((?:(?!0x).*\n.*\n)*)", re.MULTILINE)
_FRAME = re.compile(r"(.*)\n(.*):([1-9]\d*)(?: \(discriminator \d+\))?\n")
# The mangled name of a copy constructor or assignment. g++ puts those that it writes itself on the struct's first line.
_COPY = re.compile(r"(?:C[12]|aS)E(?:RK|O)S\w?_$")


def places(executable: Executable, addresses: Iterable[int]) -> dict[int, list[Place]]:
    """An address in an inlined function has several, the innermost first. One in a library's header has none."""
    found: dict[int, list[Place]] = {address: [] for address in addresses}
    if not found:
        return found
    if not (tool := shutil.which("addr2line") or shutil.which("llvm-addr2line")):
        raise BuildError("naming the line of a finding needs addr2line; install binutils")
    command = [tool, "--addresses", "--functions", "--inlines", "-e", str(executable.path)]
    asked = "".join(f"{address:#x}\n" for address in found).encode()
    printed = os.fsdecode(subprocess.run(command, input=asked, capture_output=True).stdout)
    for address, frames in _ADDRESS.findall(printed):
        for function, file, line in _FRAME.findall(frames):
            if (name := executable.files.get(os.path.realpath(file))) and not _COPY.search(function):
                found[int(address, 16)].append(Place(name, int(line)))
    return found
