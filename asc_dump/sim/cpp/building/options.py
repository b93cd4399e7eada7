"""What a user can choose about a build."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from asc_dump.sim.chips import ASCEND_950, DEFAULT_CHIP, Chip


class BuildOptions(NamedTuple):
    include: Sequence[str] = ()
    define: Sequence[str] = ()  # each is NAME or NAME=VALUE
    chip: Chip = DEFAULT_CHIP
    auto_sync: bool = True  # the vendor's --cce-auto-sync
    first_headers: Sequence[str] = ()  # each source starts by including these
    objects: Sequence[str] = ()  # in the cache, to link with

    @property
    def preprocessor_flags(self) -> list[str]:
        """The chip's macros come first, so that the user's can replace them."""
        limits = {
            "__NPU_ARCH__": self.chip.arch,
            "ASC_SIM_USABLE_BUFFER": self.chip.usable_buffer,
            # A file for a chip without SIMT may still hold SIMT kernels that it never launches.
            "ASC_SIM_MOST_THREADS": ASCEND_950.most_threads,
            "ASC_SIM_DEFAULT_LAUNCH_BOUND": ASCEND_950.default_launch_bound,
        }
        macros = [*(f"{name}={value}" for name, value in limits.items()), *self.define]
        flags = [*(f"-I{folder}" for folder in self.include), *(f"-D{macro}" for macro in macros)]
        return [*flags, *(word for header in self.first_headers for word in ("-include", header))]
