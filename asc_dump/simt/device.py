"""The device as Python programs know it."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from functools import partial

from asc_dump.sim import device
from asc_dump.sim.device import LaunchResult
from asc_dump.sim.limits import Dim3
from asc_dump.sim.python.launch import PythonLaunch


class Device(device.Device):
    """Launches inside `with Device(...)` use its settings and rings. Any other launch gets a default device."""

    def launch(
        self, function: Callable[..., object], grid: Dim3, block: Dim3, arguments: inspect.BoundArguments
    ) -> LaunchResult:
        """Run a Python function as a kernel on this device."""
        __tracebackhide__ = True
        return self.run(partial(PythonLaunch, function, arguments, grid, block))
