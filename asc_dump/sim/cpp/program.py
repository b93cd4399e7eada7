"""Running a whole C++ program, as `Script` runs a Python one."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from asc_dump.sim.cpp.building.build import build
from asc_dump.sim.cpp.building.launch_headers import with_launch_headers
from asc_dump.sim.cpp.building.options import BuildOptions
from asc_dump.sim.cpp.building.own_text import OwnText
from asc_dump.sim.cpp.running.launch import CppLaunch
from asc_dump.sim.device import Device, KernelFailure
from asc_dump.sim.interrupts import TimedOut, deadline, stop_signals

CPU_DEBUG_MACROS = ("ASCENDC_CPU_DEBUG=1", "__CCE_KT_TEST__=1")


class Program:
    def __init__(self, sources: Sequence[str], options: BuildOptions) -> None:
        """Raises `BuildError` or `InputError`."""
        with stop_signals():
            if _is_for_cpu_debugging_only(OwnText(sources, options.include)):
                options = options._replace(define=[*CPU_DEBUG_MACROS, *options.define])
            self._executable = build(sources, with_launch_headers(sources, options))

    def run(self, device: Device, arguments: Sequence[str], timeout: float | None, folder: Path | None = None) -> None:
        """The device passes on every finding, those of host code too. Ctrl-C is raised."""
        with suppress(KernelFailure, TimedOut), stop_signals(), deadline(timeout):
            device.run(partial(CppLaunch, self._executable, self._executable.source, arguments, folder=folder))


def _is_for_cpu_debugging_only(text: OwnText) -> bool:
    """A `main` that also has a branch for a device is built as for a device, which is the stricter check."""
    return text.includes("tikicpulib.h") and not text.mentions("aclrtMalloc")
