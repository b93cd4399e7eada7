"""Running a whole C++ program, as `Script` runs a Python one."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from asc_dump.sim.cpp.building.build import build
from asc_dump.sim.cpp.building.options import BuildOptions
from asc_dump.sim.cpp.running.launch import CppLaunch
from asc_dump.sim.device import Device, KernelFailure
from asc_dump.sim.interrupts import TimedOut, deadline, stop_signals


class Program:
    def __init__(self, sources: Sequence[str], options: BuildOptions) -> None:
        """Raises `BuildError` or `InputError`."""
        with stop_signals():
            self._executable = build(sources, options)

    def run(self, device: Device, arguments: Sequence[str], timeout: float | None) -> None:
        """The device passes on every finding, those of host code too. Ctrl-C is raised."""
        with suppress(KernelFailure, TimedOut), stop_signals(), deadline(timeout):
            device.run(partial(CppLaunch, self._executable, self._executable.source, arguments))
