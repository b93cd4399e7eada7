"""From source files to an executable: preprocess, rewrite, compile with hooks, and link with the runtime."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import NamedTuple

from asc_dump.errors import BuildError, InputError
from asc_dump.sim.cpp.building import cache, runtime
from asc_dump.sim.cpp.building.compiler import Compiler, ToolFailed, find_compiler
from asc_dump.sim.cpp.building.diagnostics import explained, file_name
from asc_dump.sim.cpp.building.generated import is_generated
from asc_dump.sim.cpp.building.headers import header_flags
from asc_dump.sim.cpp.building.options import BuildOptions
from asc_dump.sim.cpp.building.rewrite import rewrite
from asc_dump.sim.cpp.building.rewrite.tokens import sections
from asc_dump.sim.cpp.building.unused import SetAside

# The vendor's compiler lets braces narrow, as in DataCopyParams{1, size / 32, 0, 0}.
_PROGRAM_FLAGS = ("-w", "-fPIE", "-fno-plt", "-ffunction-sections", "-Wno-narrowing")
_LINK_FLAGS = ("-pie", "-pthread", "-Wl,--gc-sections", "-Wl,-rpath,$ORIGIN")
_ALWAYS_CALLED = ["memcpy", "memmove", "memset", "memcmp", "strcpy", "strncpy", "printf"]  # never expanded in place
_ALWAYS_CALLED += ["copysignf", "fmaxf", "fminf"]  # the headers give these the device's rules for zeros and NaN
_MOST_ROUNDS = 6  # of setting code aside and compiling again


class Executable(NamedTuple):
    path: Path
    source: str  # the first, which stands for the whole program
    files: dict[str, str]  # the user's source files and headers as they were named, by their real paths
    preprocessed: list[str]
    options: BuildOptions


def build(sources: Sequence[str], options: BuildOptions, driver: str = "") -> Executable:
    """Builds a program, or finds it in the cache.

    `driver` is code to add to the first source. Its `__wrap_main` takes the place of the program's `main`.
    """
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
    files = {path: name for path, name in files.items() if not is_generated(path)}
    # Debug information makes relative names absolute, so such a build serves only the folder that it was made in.
    folder = "" if all(map(os.path.isabs, files.values())) else os.getcwd()
    with explained(sources[0], texts, options.chip):
        path = _executable(compiler, texts, ["main"] if driver else [], folder, [*options.objects, *_libraries(texts)])
    return Executable(path, sources[0], files, texts, options)


def preprocess(source: str, options: BuildOptions) -> str:
    _check_readable(source)
    with explained(source, []):
        return _preprocess(find_compiler(), source, options, "")


def _libraries(texts: list[str]) -> list[str]:
    """gtest, if the program includes it. The linker takes gtest's `main` only if the program has none."""
    return ["-lgtest_main", "-lgtest"] if any('gtest/gtest.h"' in text for text in texts) else []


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
    flags = ["-E", "-w", "-xc++", "-U_FORTIFY_SOURCE", *header_flags()]
    flags += [] if compiler.is_clang else ["-ftrack-macro-expansion=0"]
    inputs = ["-include", source, "-"] if driver else [source]
    return os.fsdecode(compiler.run(*flags, *options.preprocessor_flags, *inputs, text=os.fsencode(driver)))


def _executable(compiler: Compiler, texts: list[str], wrapped: list[str], folder: str, others: list[str]) -> Path:
    """Compiles and links preprocessed texts, unless the cache has the result.

    Calls of a `wrapped` function go to `__wrap_NAME`. `folder` only enters the cache's key. `others` are more objects
    and libraries to link with.
    """
    units = [os.fsencode(rewrite(text)) for text in texts]
    identity = [*compiler.command, compiler.version]
    library = runtime.library_path(compiler)
    flags = [*compiler.hook_flags, *_PROGRAM_FLAGS, *(f"-fno-builtin-{name}" for name in _ALWAYS_CALLED)]
    link_flags = [*others, *_LINK_FLAGS, *(f"-Wl,--wrap={name}" for name in [*runtime.wrapped_functions(), *wrapped])]
    program = cache.entry("program", [*identity, *flags, *link_flags, library.name, folder, *units])
    has_runtime, has_program = cache.is_built(library), cache.is_built(program)
    if has_runtime and has_program:
        return program
    set_aside = SetAside()
    with cache.scratch_beside(program) as scratch:
        objects = [str(scratch / f"{number}.o") for number in range(len(units))]
        with nullcontext() if has_runtime else runtime.building(compiler, scratch):
            for text, unit, path in zip(texts, units, objects):
                compile_unit = partial(compiler.run, *flags, "-c", "-xc++-cpp-output", "-", "-o", path)
                try:
                    compile_unit(text=unit)
                except ToolFailed as failure:
                    _compile_used_code(partial(compile_unit, compiler.all_errors_flag), text, failure, set_aside)
        try:
            compiler.run(*objects, str(library), *link_flags, "-o", str(scratch / "program"))
        except ToolFailed as failure:
            raise ToolFailed(set_aside.errors_of_used_code(str(failure)) or str(failure)) from None
        cache.publish(scratch / "program", program)
    return program


def _compile_used_code(compile_unit: Callable[..., object], text: str, first: ToolFailed, aside: SetAside) -> None:
    """Compiles a text that has failed once, without the templates and inline functions that have the errors.

    That takes rounds, since setting a member aside breaks the functions that use it. If it fails, `first` is raised.
    """
    messages = str(first)
    for _ in range(_MOST_ROUNDS):
        if not (smaller := aside.without_faulty_code(text, messages)):
            break
        try:
            compile_unit(text=os.fsencode(rewrite(text := smaller)))
        except ToolFailed as failure:
            messages = str(failure)
        else:
            return
    raise first
