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
# That of a function of half, float4 and their like, which are structs here and numbers to a user.
_OF_NUMBER = re.compile(r"_ZN(?:7asc_sim7numeric|\d+u?(?:char|short|int|long|longlong|float)[24](?:C|aS))")


class CallFrame(NamedTuple):
    place: Place | None  # None in a header that is not the user's
    function: str  # it may be mangled


class Code(NamedTuple):
    """What lies at an address."""

    frames: list[CallFrame]  # several in an inlined function, the innermost first
    copies_struct: bool


def look_up(executable: Executable, addresses: Iterable[int]) -> dict[int, Code]:
    found = dict.fromkeys(addresses, Code([], False))
    if not (tool := shutil.which("addr2line") or shutil.which("llvm-addr2line")):
        raise BuildError("naming the line of a finding needs addr2line; install binutils")
    command = [tool, "--addresses", "--functions", "--inlines", "-e", str(executable.path)]
    asked = "".join(f"{address:#x}\n" for address in found).encode()
    printed = os.fsdecode(subprocess.run(command, input=asked, capture_output=True).stdout)
    for address, lines in _ADDRESS.findall(printed):
        frames = []
        for function, file, line in _FRAME.findall(lines):
            if not _COPY.search(function):
                name = executable.files.get(os.path.realpath(file))
                frames.append(CallFrame(Place(name, int(line)) if name else None, function))
        innermost = lines.partition("\n")[0]
        found[int(address, 16)] = Code(frames, bool(_COPY.search(innermost)) and not _OF_NUMBER.match(innermost))
    return found
