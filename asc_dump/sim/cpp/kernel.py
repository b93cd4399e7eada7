"""One kernel of a C++ file. Each launch is a process of its own, so a crash or a hang stays there."""

from __future__ import annotations

import operator
from collections.abc import Callable
from functools import partial
from typing import Any

from asc_dump import wording
from asc_dump.errors import LaunchError
from asc_dump.sim.cpp.building.build import build
from asc_dump.sim.cpp.building.options import BuildOptions
from asc_dump.sim.cpp.request import Argument, bytes_of, request_file
from asc_dump.sim.cpp.running.launch import BOUND_DECLARATION, CppLaunch
from asc_dump.sim.cpp.signature import read_signature
from asc_dump.sim.device import Device, LaunchResult
from asc_dump.sim.limits import MAX_THREADS, check_shared_memory, launch_shape

_DRIVER = """#include "asc_sim/driver.h"
#line 1 "<cpp_kernel>"
extern "C" int __wrap_main(int argc, char** argv) {{ return asc_sim::drive(argc, argv, &{kernel}); }}
"""


class CppKernel:
    """Launch it as `kernel[grid, block](*args)`. A third item is the bytes of dynamic shared memory.

    A hybrid kernel, which starts its own threads, takes `kernel[blocks, 1]`.
    """

    def __init__(self, sources: list[str], name: str, options: BuildOptions) -> None:
        self.name = name
        self._executable = build(sources, options, _DRIVER.format(kernel=name))
        self._parameters = read_signature(self._executable, name)

    def __getitem__(self, configuration: Any) -> Callable[..., LaunchResult]:
        shared_bytes = 0
        if type(configuration) is tuple and len(configuration) == 3:
            configuration, shared_bytes = configuration[:2], operator.index(configuration[2])
        if shared_bytes < 0:
            raise LaunchError(f"the size of dynamic shared memory must not be negative, and is {shared_bytes}")
        check_shared_memory(shared_bytes)
        grid, block = launch_shape(configuration, MAX_THREADS, BOUND_DECLARATION)  # the kernel tells its own bound
        return partial(self._launch, [*grid, *block, shared_bytes])

    def _launch(self, shape: list[int], /, *values: Any) -> LaunchResult:
        __tracebackhide__ = True
        if len(values) != len(self._parameters):
            raise TypeError(f"{self.name} takes {wording.count(len(self._parameters), 'argument')}, not {len(values)}")
        arguments: list[Argument] = []
        for parameter, value in zip(self._parameters, values):
            if parameter.is_pointer:
                arguments.append(None if (array := parameter.array(value)) is None else bytes_of(array))
            else:
                arguments.append(parameter.value(value))
        with request_file(shape, arguments) as file:
            launch = partial(CppLaunch, self._executable, self.name, [str(file)], descriptors=[file], raises=True)
            return Device.current().run(launch)
