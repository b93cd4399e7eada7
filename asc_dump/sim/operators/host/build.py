"""From an operator's host sources to a program that serves calls of them. It has none of the simulator's hooks."""

from __future__ import annotations

import os
import re
import subprocess
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from asc_dump.errors import BuildError
from asc_dump.sim.chips import Chip
from asc_dump.sim.cpp.building import cache
from asc_dump.sim.cpp.building.compiler import ToolFailed, find_compiler
from asc_dump.sim.cpp.building.diagnostics import explained
from asc_dump.sim.cpp.building.runtime import INCLUDE
from asc_dump.sim.operators.host.headers import forwarders
from asc_dump.sim.operators.project import Project, is_for_chip, mentions, operators_defined_in

HOST = INCLUDE.parent / "host"

_CUBE_TILING = re.compile(r"error: .*?\b(matmul_tiling|MatmulApiTiling|MultiCoreMatmulTiling|BatchMatmulTiling)\b")
_UNDEFINED = re.compile(r"undefined (?:reference|symbol)")
_COMPILE_FLAGS = ("-w", "-O0", "-fPIE", "-ffunction-sections", "-fno-show-column")
_LINK_FLAGS = ("-no-pie", "-pthread", "-Wl,--gc-sections")  # with fixed addresses, a crash's can be looked up
_MOST_COMPILERS = 8


class HostProgram(NamedTuple):
    path: Path
    left_out: list[str]  # why each shared source that does not compile here was left out


class HostBuild:
    def __init__(self, project: Project, include: Sequence[str], define: Sequence[str], op: str | None = None) -> None:
        """With `op`, the project's other operators are left out, so one that does not compile here harms no other."""
        self._project = project
        others = project.sources_of_others(op) if op else []
        self._sources = [source for source in project.host_sources if source not in others]
        self._compiler = find_compiler()
        self._own_flags = ["-DASC_SIM_HOST_CODE", "-idirafter", str(HOST), "-idirafter", str(INCLUDE)]
        # As in the vendor's build, its headers hide those of the repository that have the same name.
        folders = [*include, project.host, project.kernel, forwarders(project), *project.shared_includes]
        self._flags = [*(f"-I{folder}" for folder in folders), *(f"-D{macro}" for macro in define), *self._own_flags]
        self._objects: dict[Path, Path | BuildError] = {}

    @property
    def depends_on_chip(self) -> bool:
        sources = [*self._sources, *self._project.shared_host_sources]
        return not all(is_for_chip(source, None) for source in sources)

    def definitions_only(self) -> HostProgram:
        """A program with only the operator's definition, which is enough to learn which chips it is for."""
        return self._program([source for source in self._sources if _defines_operator(source)], [])

    def for_chip(self, chip: Chip | None) -> HostProgram:
        own = [source for source in self._sources if is_for_chip(source, chip)]
        names = {name for source in own for name in operators_defined_in(source)}
        names.add(self._project.folder.resolve().name.title().replace("_", ""))
        # A shared source that names the operator registers something for it, so no missing symbol would call for it.
        shared = [source for source in self._project.shared_host_sources if is_for_chip(source, chip)]
        return self._program(own, [source for source in shared if mentions(source, names)])

    def objects(self, sources: list[Path]) -> list[Path]:
        """Compiles the sources. Raises the error of the first that does not compile."""
        self._compile(sources)
        for source in sources:
            if isinstance(error := self._objects[source], BuildError):
                raise error
        return self._built(sources)

    def _program(self, required: list[Path], welcome: list[Path]) -> HostProgram:
        server = HOST / "server/main.cpp"
        self._compile([server, *required, *welcome])
        self.objects([server, *required])
        used = [server, *required, *welcome]
        try:
            return HostProgram(self._link(self._built(used), []), self._failures(welcome))
        except ToolFailed as failure:
            messages = str(failure)
        spare = [*self._project.host_sources, *self._project.shared_host_sources]
        if (spare := [source for source in spare if source not in used]) and _UNDEFINED.search(messages):
            self._compile(spare)
            try:
                return HostProgram(self._link(self._built(used), self._built(spare)), self._failures(welcome))
            except ToolFailed as failure:
                messages = "\n".join([str(failure), *self._failures([*welcome, *spare])])
        raise BuildError(f"{self._project.host} does not link:\n{messages}")

    def _built(self, sources: Iterable[Path]) -> list[Path]:
        return [built for source in sources if isinstance(built := self._objects[source], Path)]

    def _failures(self, sources: Iterable[Path]) -> list[str]:
        failed = [source for source in sources if isinstance(self._objects[source], BuildError)]
        return [f"{source} was left out: {_first_error(str(self._objects[source]))}" for source in failed]

    def _compile(self, sources: list[Path]) -> None:
        sources = [source for source in sources if source not in self._objects]
        pool = ThreadPoolExecutor(min(len(os.sched_getaffinity(0)), _MOST_COMPILERS))
        try:
            self._objects.update(zip(sources, pool.map(self._object_or_error, sources)))
        finally:
            pool.shutdown(cancel_futures=True)

    def _object_or_error(self, source: Path) -> Path | BuildError:
        try:
            with explained(str(source), []):
                return self._server(source) if source.is_relative_to(HOST) else self._object(source)
        except BuildError as error:
            if cube := _CUBE_TILING.search(str(error)):
                return BuildError(f"{source} uses {cube[1]}, which tiles for the cube unit, and that is not simulated")
            return error

    def _server(self, source: Path) -> Path:
        return self._cached("server", _own_files(), [*_COMPILE_FLAGS, *self._own_flags, "-c", str(source)])

    def _object(self, source: Path) -> Path:
        """Compiles one source with debugging information, for the fields of tiling structs and a crash's lines."""
        text = self._compiler.run("-E", "-w", "-xc++", *self._flags, str(source))
        most_errors = "-ferror-limit=10" if self._compiler.is_clang else "-fmax-errors=10"
        flags = [*_COMPILE_FLAGS, most_errors, "-gdwarf-4", "-c", "-xc++-cpp-output", "-"]
        return self._cached("host", [text, "" if source.is_absolute() else os.getcwd()], flags, text)

    def _link(self, objects: list[Path], spare: list[Path]) -> Path:
        """Links the program. A spare object is linked only if it defines a symbol that is missing."""
        libraries = [_archive(spare)] if spare else []
        return self._cached("host-program", [], [*map(str, [*objects, *libraries]), *_LINK_FLAGS])

    def _cached(self, kind: str, ingredients: Iterable[str | bytes], flags: list[str], text: bytes = b"") -> Path:
        path = cache.entry(kind, [*self._compiler.command, self._compiler.version, *flags, *ingredients])
        if not cache.is_built(path):
            with cache.scratch_beside(path) as scratch:
                self._compiler.run(*flags, "-o", str(scratch / kind), text=text)
                cache.publish(scratch / kind, path)
        return path


def _defines_operator(source: Path) -> bool:
    return source.stem.endswith("_def") or bool(operators_defined_in(source))


def _first_error(message: str) -> str:
    return next((line for line in message.splitlines() if "error" in line), message.partition("\n")[0])


def _archive(objects: list[Path]) -> Path:
    path = cache.entry("host-library", map(str, objects))
    if not cache.is_built(path):
        with cache.scratch_beside(path) as scratch:
            try:
                subprocess.run(["ar", "rcs", scratch / "library", *objects], check=True, capture_output=True)
            except (OSError, subprocess.CalledProcessError) as error:
                raise BuildError(f"linking the sources that operators share needs ar, of binutils: {error}") from None
            cache.publish(scratch / "library", path)
    return path


@lru_cache
def _own_files() -> list[bytes]:
    headers = [*HOST.rglob("*.*"), *INCLUDE.glob("tiling/**/*.h"), *INCLUDE.glob("register/*.h")]
    return [path.read_bytes() for path in sorted(headers)]
