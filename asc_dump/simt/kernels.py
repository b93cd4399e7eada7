"""Declaring a kernel, and launching it within the device's limits."""

from __future__ import annotations

import inspect
import math
import operator
from collections.abc import Callable, Sequence
from functools import partial, update_wrapper
from typing import Any, NoReturn, SupportsIndex, overload

from asc_dump.errors import LaunchError
from asc_dump.simt.device import Device, LaunchResult
from asc_dump.simt.indices import Dim3
from asc_dump.simt.launch import Launch

DEFAULT_LAUNCH_BOUND = 1024
MAX_THREADS = 2048
MAX_BLOCKS = 65535

Extent = SupportsIndex | Sequence[SupportsIndex]
Function = Callable[..., object]


def _dim3(extent: Extent, name: str) -> Dim3:
    try:
        dimensions = Dim3(*map(operator.index, extent if isinstance(extent, Sequence) else [extent]))
    except TypeError:
        raise LaunchError(f"the {name} must be an integer or up to three of them, not {extent!r}") from None
    if min(dimensions) < 1:
        raise LaunchError(f"each dimension of the {name} must be at least 1, not {extent!r}")
    return dimensions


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
        if type(configuration) is not tuple or len(configuration) != 2:
            raise LaunchError("launch a kernel as kernel[grid, block](...)")
        grid, block = _dim3(configuration[0], "grid"), _dim3(configuration[1], "block")
        blocks, threads = math.prod(grid), math.prod(block)
        if blocks > MAX_BLOCKS:
            raise LaunchError(f"a grid of {blocks} blocks is over the device's limit of {MAX_BLOCKS}")
        if threads > MAX_THREADS:
            raise LaunchError(f"a block of {threads} threads is over the device's limit of {MAX_THREADS}")
        if threads > self.launch_bound:
            raise LaunchError(
                f"a block of {threads} threads is over the kernel's launch bound of {self.launch_bound}; "
                f"declare it with @kernel(launch_bound={threads})"
            )
        return partial(self._launch, grid, block)

    def __call__(self, *args: Any, **options: Any) -> NoReturn:
        raise LaunchError("launch a kernel as kernel[grid, block](...); a helper that kernels call needs no @kernel")

    def _launch(self, grid: Dim3, block: Dim3, /, *args: Any, **options: Any) -> LaunchResult:
        __tracebackhide__ = True
        if Launch.running:
            raise LaunchError("a launch is already running: kernels do not nest, and host threads must take turns")
        return Device.current().launch(self.function, grid, block, self._signature.bind(*args, **options))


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
    return (function if isinstance(function, Kernel) else Kernel(function))[blocks, threads](*args)
