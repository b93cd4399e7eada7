"""From source files to an executable: preprocess, rewrite, compile with hooks, and link with the runtime."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from asc_dump.errors import BuildError, InputError
from asc_dump.sim.cpp.building import cache
from asc_dump.sim.cpp.building.compiler import Compiler, find_compiler
from asc_dump.sim.cpp.building.diagnostics import explained, file_name
from asc_dump.sim.cpp.building.options import BuildOptions
from asc_dump.sim.cpp.building.rewrite import rewrite
from asc_dump.sim.cpp.building.rewrite.tokens import sections

INCLUDE, RUNTIME = Path(__file__).parents[1] / "include", Path(__file__).parents[1] / "runtime"

# A library with its own symbols: the linker would else merge its std::vector with the user's, which has hooks.
RUNTIME_FLAGS = ("-O2", "-fPIC", "-shared", "-fvisibility=hidden", "-Wl,-Bsymbolic-functions")
_PROGRAM_FLAGS = ("-w", "-fPIE", "-fno-plt", "-ffunction-sections")
_LINK_FLAGS = ("-pie", "-pthread", "-Wl,--gc-sections", "-Wl,-rpath,$ORIGIN")
_ALWAYS_CALLED = ["memcpy", "memmove", "memset", "memcmp", "strcpy", "strncpy", "printf"]  # never expanded in place
_ALWAYS_CALLED += ["copysignf", "fmaxf", "fminf"]  # the headers give these the device's rules for zeros and NaN


class Executable(NamedTuple):
    path: Path
    source: str  # the first, which stands for the whole program
    files: dict[str, str]  # the user's source files and headers as they were named, by their real paths
    preprocessed: list[str]
    options: BuildOptions


def build(sources: Sequence[str], options: BuildOptions, driver: str = "") -> Executable:
    """`driver` is code that follows the first source. Its `__wrap_main` takes the place of the program's `main`."""
    if sys.platform != "linux":
        raise BuildError("C++ kernels run on Linux only")
    for source in sources:
        _check_readable(source)
    compiler = find_compiler()
    with explained(sources[0], []):
        texts = [
            _preprocess(compiler, source, options, "" if number else driver) for number, source in enumerate(sources)
        ]
    names = {section.file for text in texts for section in sections(text) if section.is_users}
    files = {os.path.realpath(name): name for name in map(file_name, sorted(names)) if os.path.isfile(name)}
    # The line table joins a relative name to the folder that the compiler ran in.
    folder = "" if all(map(os.path.isabs, files.values())) else os.getcwd()
    with explained(sources[0], texts):
        path = _executable(compiler, [os.fsencode(rewrite(text)) for text in texts], ["main"] if driver else [], folder)
    return Executable(path, sources[0], files, texts, options)


def runtime_source() -> bytes:
    """All its files as one, which compiles faster, and lets the hooks inline the checks."""
    return "".join(f'#include "{path.relative_to(RUNTIME)}"\n' for path in sorted(RUNTIME.glob("*/*.cpp"))).encode()


def _check_readable(source: str) -> None:
    try:
        with open(source, "rb") as file:
            start = file.read(4096)
    except OSError as error:
        raise InputError(source, error.strerror or str(error)) from error
    if b"\0" in start:
        raise InputError(source, "not C++ source in UTF-8: it holds NUL bytes, as a binary file or UTF-16 does")


def _preprocess(compiler: Compiler, source: str, options: BuildOptions, driver: str) -> str:
    source = os.path.join(".", source) if source.startswith(("-", "@")) else source
    flags = ["-E", "-w", "-xc++", "-U_FORTIFY_SOURCE", "-isystem", str(INCLUDE), "-include", "asc_sim/prelude.h"]
    flags += [] if compiler.is_clang else ["-ftrack-macro-expansion=0"]
    inputs = ["-include", source, "-"] if driver else [source]
    return os.fsdecode(compiler.run(*flags, *options.preprocessor_flags, *inputs, text=os.fsencode(driver)))


def _executable(compiler: Compiler, units: list[bytes], wrapped: list[str], folder: str) -> Path:
    identity = [*compiler.command, compiler.version]
    runtime = cache.entry("runtime", [*identity, *RUNTIME_FLAGS, *_runtime_files()])
    flags = [*compiler.hook_flags, *_PROGRAM_FLAGS, *(f"-fno-builtin-{name}" for name in _ALWAYS_CALLED)]
    link_flags = [*_LINK_FLAGS, *(f"-Wl,--wrap={name}" for name in [*_wrapped_functions(), *wrapped])]
    program = cache.entry("program", [*identity, *flags, *link_flags, runtime.name, folder, *units])
    has_runtime, has_program = cache.is_built(runtime), cache.is_built(program)
    if has_runtime and has_program:
        return program
    with cache.scratch_beside(program) as scratch:
        objects = [str(scratch / f"{number}.o") for number in range(len(units))]
        with ExitStack() as meanwhile:
            if not has_runtime:
                meanwhile.enter_context(_building_runtime(compiler, runtime, scratch))
            for unit, path in zip(units, objects):
                compiler.run(*flags, "-c", "-xc++-cpp-output", "-", "-o", path, text=unit)
        compiler.run(*objects, str(runtime), *link_flags, "-o", str(scratch / "program"))
        cache.publish(scratch / "program", program)
    return program


@contextmanager
def _building_runtime(compiler: Compiler, runtime: Path, scratch: Path) -> Iterator[None]:
    built = scratch / "runtime"
    flags = [*RUNTIME_FLAGS, f"-Wl,-soname,{runtime.name}", f"-I{RUNTIME}", f"-I{INCLUDE}"]
    with compiler.running(*flags, "-xc++", "-", "-o", str(built), text=runtime_source()):
        yield
    cache.publish(built, runtime)


@lru_cache
def _runtime_files() -> list[bytes]:
    headers = [INCLUDE / name for name in ("asc_sim/runtime.h", "asc_sim/indices.h", "asc_sim/pipes.h", "acl/acl.h")]
    return [path.read_bytes() for path in [*sorted(RUNTIME.glob("*/*")), *headers]]


def _wrapped_functions() -> list[str]:
    return re.findall(r"^\S+ __wrap_(\w+)\(", (RUNTIME / "entries/library.cpp").read_text(), re.MULTILINE)
