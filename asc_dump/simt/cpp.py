"""Launching one kernel of a C++ file, with numpy arrays for its pointers."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from asc_dump.sim.cpp.kernel import CppKernel

PathName = str | os.PathLike[str]


def cpp_kernel(
    path: PathName | Iterable[PathName],
    name: str,
    *,
    include: PathName | Iterable[PathName] = (),
    define: Mapping[str, object] | None = None,
) -> CppKernel:
    """Build the kernel `name`, such as `scale<float, 4>`, of a C++ file. Further files are linked with the first.

    `include` and `define` are the compiler's -I and -D. A macro whose value is None is defined with none given.
    """
    from asc_dump.sim.cpp.building.options import BuildOptions
    from asc_dump.sim.cpp.kernel import CppKernel  # Python kernels need not load the other engine

    macros = [
        macro if value is None else f"{macro}={int(value) if isinstance(value, bool) else value}"
        for macro, value in (define or {}).items()
    ]
    return CppKernel(_names(path), name, BuildOptions(_names(include), macros))


def _names(paths: PathName | Iterable[PathName]) -> list[str]:
    return [os.fspath(paths)] if isinstance(paths, str | os.PathLike) else [os.fspath(path) for path in paths]
