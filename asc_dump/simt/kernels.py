"""Declaring a kernel, and launching it within the device's limits."""

from __future__ import annotations

import inspect
import sys
from collections.abc import Callable, Iterable
from functools import partial, update_wrapper
from typing import Any, NoReturn, overload

from asc_dump.errors import LaunchError
from asc_dump.sim.device import Device, LaunchResult
from asc_dump.sim.findings import Finding, Origin, Unsupported
from asc_dump.sim.limits import DEFAULT_LAUNCH_BOUND, MAX_THREADS, Dim3, Extent, launch_shape
from asc_dump.sim.python.launch import PythonLaunch
from asc_dump.sim.python.sources import place_of
from asc_dump.sim.support import vf_call_lacks

Function = Callable[..., object]


class Kernel:
    """Launch it as `kernel[grid, block](*args)`."""

    def __init__(self, function: Function, launch_bound: int = DEFAULT_LAUNCH_BOUND) -> None:
        if not 1 <= launch_bound <= MAX_THREADS:
            raise LaunchError(f"launch_bound must be from 1 to the limit of {MAX_THREADS} threads, not {launch_bound}")
        if inspect.isgeneratorfunction(function) or inspect.iscoroutinefunction(function):
            raise LaunchError("a kernel must be a plain function, with no yield or async")
        update_wrapper(self, function)
        self.function = function
        self.launch_bound = launch_bound
        self._signature = inspect.signature(function)

    def __getitem__(self, configuration: tuple[Extent, Extent]) -> Callable[..., LaunchResult]:
        return partial(self._launch, *self._shape(configuration), ())

    def __call__(self, *args: Any, **options: Any) -> NoReturn:
        raise LaunchError("launch a kernel as kernel[grid, block](...); a helper that kernels call needs no @kernel")

    def _shape(self, configuration: tuple[Extent, Extent]) -> tuple[Dim3, Dim3]:
        return launch_shape(configuration, self.launch_bound, "@kernel(launch_bound={})")

    def _launch(self, grid: Dim3, block: Dim3, found: Iterable[Finding], /, *args: Any, **options: Any) -> LaunchResult:
        __tracebackhide__ = True
        if PythonLaunch.running:
            raise LaunchError("a launch is already running: kernels do not nest, and host threads must take turns")
        arguments = self._signature.bind(*args, **options)
        return Device.current().run(partial(PythonLaunch, self.function, arguments, grid, block, found=found))


@overload
def kernel(function: Function, /) -> Kernel: ...
@overload
def kernel(*, launch_bound: int = ...) -> Callable[[Function], Kernel]: ...
def kernel(
    function: Function | None = None, /, *, launch_bound: int = DEFAULT_LAUNCH_BOUND
) -> Kernel | Callable[[Function], Kernel]:
    """Declare a kernel. `launch_bound` is the most threads that one of its blocks may have."""
    return partial(Kernel, launch_bound=launch_bound) if function is None else Kernel(function, launch_bound)


def asc_vf_call(function: Function, threads: Extent, /, *args: Any, blocks: Extent = 1) -> LaunchResult:
    """The vendor's spelling of `function[blocks, threads](*args)`."""
    __tracebackhide__ = True
    declared = function if isinstance(function, Kernel) else Kernel(function)
    grid, block = declared._shape((blocks, threads))
    found = [Unsupported(Origin(place_of(sys._getframe(1))), *lack)] if (lack := vf_call_lacks(grid)) else []
    return declared._launch(grid, block, found, *args)
