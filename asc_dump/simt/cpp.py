"""Launching one kernel of a C++ file, or a whole operator project, on numpy arrays."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from asc_dump.sim.cpp.kernel import CppKernel
    from asc_dump.sim.operators.function import CppOperator

PathName = str | os.PathLike[str]


def cpp_kernel(
    path: PathName | Iterable[PathName],
    name: str,
    *,
    include: PathName | Iterable[PathName] = (),
    define: Mapping[str, object] | None = None,
    arch: str | int = 3510,
    auto_sync: bool = True,
) -> CppKernel:
    """Build the kernel `name`, such as `scale<float, 4>`, of a C++ file. Further files are linked with the first.

    `include` and `define` are the compiler's -I and -D. A macro whose value is None is defined with none given.
    `arch` and `auto_sync` are as `simulate` has them.
    """
    from asc_dump.sim.chips import chip_named
    from asc_dump.sim.cpp.building.options import BuildOptions
    from asc_dump.sim.cpp.kernel import CppKernel  # Python kernels need not load the other engine

    return CppKernel(_names(path), name, BuildOptions(_names(include), _macros(define), chip_named(arch), auto_sync))


def cpp_operator(
    folder: PathName,
    arch: str | int | None = None,
    include: PathName | Iterable[PathName] = (),
    define: Mapping[str, object] | None = None,
    *,
    cores: int | None = None,
    auto_sync: bool = True,
    op: str | None = None,
    preset: Iterable[str] = (),
) -> CppOperator:
    """Build the operator project in a folder with op_host/ and op_kernel/. The keywords are options of `simulate`.

    `preset` names the outputs whose arrays in `out=` hold values that the kernel may read, or leave as they are.
    """
    from asc_dump.sim.chips import chip_named
    from asc_dump.sim.operators.function import CppOperator
    from asc_dump.sim.operators.operator import Operator, OperatorOptions
    from asc_dump.sim.operators.project import Project

    # Kernels are built on demand, and the current folder may be another by then.
    folders = list(map(os.path.abspath, _names(include)))
    chip = None if arch is None else chip_named(arch)
    options = OperatorOptions(folders, _macros(define), chip, cores, auto_sync, op)
    return CppOperator(Operator(Project(os.path.abspath(folder)), options), _names(preset))


def _macros(define: Mapping[str, object] | None) -> list[str]:
    return [
        macro if value is None else f"{macro}={int(value) if isinstance(value, bool) else value}"
        for macro, value in (define or {}).items()
    ]


def _names(paths: PathName | Iterable[PathName]) -> list[str]:
    return [os.fspath(paths)] if isinstance(paths, str | os.PathLike) else [os.fspath(path) for path in paths]
