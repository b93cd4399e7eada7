"""What a user can choose about a build."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from asc_dump.sim.chips import DEFAULT_CHIP, Chip


class BuildOptions(NamedTuple):
    include: Sequence[str] = ()
    define: Sequence[str] = ()  # each is NAME or NAME=VALUE
    chip: Chip = DEFAULT_CHIP
    auto_sync: bool = True  # the vendor's --cce-auto-sync

    @property
    def preprocessor_flags(self) -> list[str]:
        """The chip's macros come first, so that the user's can replace them."""
        macros = [f"__NPU_ARCH__={self.chip.arch}", f"ASC_SIM_USABLE_BUFFER={self.chip.usable_buffer}", *self.define]
        return [*(f"-I{folder}" for folder in self.include), *(f"-D{macro}" for macro in macros)]
