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

_PLACE = re.compile(r"(.*):([1-9]\d*)(?: \(discriminator \d+\))?")


def places(executable: Executable, addresses: Iterable[int]) -> dict[int, list[Place]]:
    """An address in an inlined function has several, the innermost first. One in a library's header has none."""
    found: dict[int, list[Place]] = {address: [] for address in addresses}
    if not found:
        return found
    if not (tool := shutil.which("addr2line") or shutil.which("llvm-addr2line")):
        raise BuildError("naming the line of a finding needs addr2line; install binutils")
    command = [tool, "--addresses", "--inlines", "-e", str(executable.path)]
    asked = "".join(f"{address:#x}\n" for address in found).encode()
    current: list[Place] = []
    for line in os.fsdecode(subprocess.run(command, input=asked, capture_output=True).stdout).splitlines():
        if line.startswith("0x") and ":" not in line:
            current = found[int(line, 16)]
        elif (match := _PLACE.fullmatch(line)) and (name := executable.files.get(os.path.realpath(match[1]))):
            current.append(Place(name, int(match[2])))
    return found
