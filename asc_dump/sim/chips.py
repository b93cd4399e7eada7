"""The chips that can be simulated. Python's checks, the C++ headers and the runtime all take their limits from here."""

from __future__ import annotations

from typing import NamedTuple

from asc_dump.errors import LaunchError
from asc_dump.limits import KIB


class Chip(NamedTuple):
    arch: int  # the value of __NPU_ARCH__
    names: tuple[str, ...]  # in lower case, without "ascend"; messages use the first
    vector_cores: int
    cube_cores: int
    unified_buffer: int  # bytes of UB in each vector core
    usable_buffer: int  # the part of it that the vendor's tools offer a kernel
    most_blocks: int = 65535
    scalar_stack: int = 32 * KIB  # unless the program's aclInit asks for more

    # SIMT. A chip without it has no threads.
    most_threads: int = 0
    default_launch_bound: int = 0
    shared_memory: int = 0
    thread_stack: int = 0  # bytes; aclInit can change this one too

    @property
    def name(self) -> str:
        return self.names[0].upper()


ASCEND_910B = Chip(
    arch=2201,
    names=("910b", "910b1", "910b2", "910b2c", "910b3", "910b4", "910c", "910_93", "a2", "a3", "c220"),
    vector_cores=48,
    cube_cores=24,
    unified_buffer=192 * KIB,
    usable_buffer=192 * KIB - 256,
)
ASCEND_950 = Chip(
    arch=3510,
    names=("950", "950pr", "950dt", "910_95", "a5", "c310"),
    vector_cores=72,
    cube_cores=36,
    unified_buffer=256 * KIB,
    usable_buffer=248 * KIB,
    most_threads=2048,
    default_launch_bound=1024,
    shared_memory=216 * KIB,
    thread_stack=1152,
)
CHIPS = (ASCEND_910B, ASCEND_950)
DEFAULT_CHIP = ASCEND_950


def chip_named(name: str | int) -> Chip:
    """The chip with this number or usual name, such as `2201`, `dav-2201`, `910B` or `ascend910b`."""
    short = str(name).strip().lower().removeprefix("ascend").removeprefix("dav").lstrip("-_ ")
    for chip in CHIPS:
        if short == str(chip.arch) or short in chip.names:
            return chip
    known = " and ".join(f"{chip.arch} ({chip.names[0]})" for chip in CHIPS)
    raise LaunchError(f"{name} is no chip that can be simulated; there are {known}")
