"""The runtime library, which every program links with. It is built once for each compiler and kind of processor."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from asc_dump.sim.cpp.building import cache
from asc_dump.sim.cpp.building.compiler import Compiler, find_compiler

INCLUDE, RUNTIME = Path(__file__).parents[1] / "include", Path(__file__).parents[1] / "runtime"

_COMMON_FLAGS = ("-fPIC", "-fvisibility=hidden", "-ffp-contract=off")
# These let loops over tensors vectorise, and change no result.
_LOOP_FLAGS = ("-O3", "-fopenmp-simd", "-fwrapv", "-fno-math-errno", "-fno-trapping-math")
_WANTED_INSTRUCTIONS = ("avx2", "f16c")
# A library with its own symbols: the linker would else merge its std::vector with the user's, which has hooks.
_LINK_FLAGS = ("-shared", "-Wl,-Bsymbolic-functions")

# These folders compile as one unit, so that the hooks can inline the checks. Each other folder is a unit of its own.
_CHECKING_FOLDERS = frozenset({"entries", "launch", "memory", "process", "races", "simt"})
_QUOTED_INCLUDE = re.compile(rb'^#include "([^"]+)"', re.MULTILINE)


class TranslationUnit(NamedTuple):
    sources: list[Path]
    flags: tuple[str, ...]

    @property
    def text(self) -> bytes:
        return "".join(f'#include "{path.relative_to(RUNTIME)}"\n' for path in self.sources).encode()


@lru_cache
def units() -> list[TranslationUnit]:
    folders: dict[str | None, list[Path]] = {}
    for path in sorted(RUNTIME.glob("*/*.cpp")):
        folders.setdefault(None if path.parent.name in _CHECKING_FOLDERS else path.parent.name, []).append(path)
    flags = *_COMMON_FLAGS, f"-I{RUNTIME}", f"-I{INCLUDE}"
    loop_flags = *_LOOP_FLAGS, *_instruction_flags()
    return [TranslationUnit(sources, (*flags, *(loop_flags if name else ["-O2"]))) for name, sources in folders.items()]


def library_path(compiler: Compiler) -> Path:
    return cache.entry("runtime", [*_LINK_FLAGS, *(path.name for path in _object_paths(compiler))])


def is_built() -> bool:
    return cache.is_built(library_path(find_compiler()))


@contextmanager
def building(compiler: Compiler, scratch: Path) -> Iterator[None]:
    """Builds the library in the background of a `with` block. If another process is building it, this one waits."""
    library = library_path(compiler)
    with cache.claimed(library), nullcontext() if cache.is_built(library) else _building(compiler, scratch):
        yield


@contextmanager
def _building(compiler: Compiler, scratch: Path) -> Iterator[None]:
    objects, library = _object_paths(compiler), library_path(compiler)
    missing = {path: unit for path, unit in zip(objects, units()) if not cache.is_built(path)}
    with ExitStack() as meanwhile:
        for path, unit in missing.items():
            command = [*unit.flags, "-c", "-xc++", "-", "-o", str(scratch / path.name)]
            meanwhile.enter_context(compiler.running(*command, text=unit.text))
        yield
    for path in missing:
        cache.publish(scratch / path.name, path)
    compiler.run(*map(str, objects), *_LINK_FLAGS, f"-Wl,-soname,{library.name}", "-o", str(scratch / library.name))
    cache.publish(scratch / library.name, library)


def wrapped_functions() -> list[str]:
    """The functions of the C library whose calls the linker redirects to the runtime."""
    return re.findall(r"^\S+ __wrap_(\w+)\(", (RUNTIME / "entries/library.cpp").read_text(), re.MULTILINE)


def _object_paths(compiler: Compiler) -> list[Path]:
    identity = [*compiler.command, compiler.version]
    return [cache.entry("unit", [*identity, ingredients]) for ingredients in _ingredients()]


@lru_cache
def _ingredients() -> list[bytes]:
    """For each unit, all that decides its object. Where the package is installed does not."""
    return [
        b"\0".join([*_texts_of(unit), *(flag.encode() for flag in unit.flags if not flag.startswith("-I"))])
        for unit in units()
    ]


def _texts_of(unit: TranslationUnit) -> Iterator[bytes]:
    """A unit's sources, and every file of ours that they include."""
    waiting, seen = list(unit.sources), set()
    while waiting:
        if (path := waiting.pop()) not in seen:
            seen.add(path)
            text, included = _read(path)
            yield text
            waiting += included


@lru_cache(maxsize=1024)
def _read(path: Path) -> tuple[bytes, list[Path]]:
    text = path.read_bytes()
    names = map(bytes.decode, _QUOTED_INCLUDE.findall(text))
    places = [folder / name for name in names for folder in (path.parent, RUNTIME, INCLUDE)]
    return text, [place for place in places if place.exists()]


def _instruction_flags() -> list[str]:
    """Flags for this processor's vector instructions. -march=native would hide them from the cache's key."""
    with open("/proc/cpuinfo") as processors:
        offered = next((line.split() for line in processors if line.startswith("flags")), [])
    return [f"-m{name}" for name in _WANTED_INSTRUCTIONS if name in offered]
