"""The files of an operator project: a folder with op_host/ and op_kernel/, alone or in a repository like ops-math."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path

from asc_dump.errors import InputError
from asc_dump.sim.chips import Chip
from asc_dump.sim.operators import cmake

_PARTS = ("op_host", "op_kernel")
_SUFFIXES = (".cpp", ".cc", ".cxx")
_COMMENT = re.compile(r"//[^\n]*|/\*.*?\*/", re.DOTALL)
_DEFINITION = re.compile(r"\bOP_ADD\s*\(\s*(\w+)")
_MAIN = re.compile(r"\bmain\s*\(")
# The calling layer and plug-ins for frameworks often lie in op_host/ too. They include these.
_OTHER_LAYER = re.compile(r'#\s*include\s*["<](?:opdev/|aclnn|register/register\.h)')
_INCLUDE = re.compile(r'#\s*include\s*["<]([\w./]+)[">]')
_OTHER_FOLDERS = frozenset({"op_api", "tests", "build", "build_out", "CMakeFiles"})
# Code for one generation of chips has its name in the path, such as op_host/arch35/.
_GENERATION = re.compile(r"arch\d\d")
_GENERATIONS = {2201: ("arch22", "arch32"), 3510: ("arch35",)}
_MOST_SUGGESTED = 5


class Project:
    def __init__(self, folder: str) -> None:
        self.folder = Path(folder)
        if str(self.folder).startswith(("-", "@")):  # the compiler would take it for an option
            self.folder = self.folder.absolute()
        self.host, self.kernel = self.folder / "op_host", self.folder / "op_kernel"
        if missing := [f"{part.name}/" for part in (self.host, self.kernel) if not part.is_dir()]:
            raise InputError(folder, _why_no_project(self.folder, missing))

    @cached_property
    def repository(self) -> Path | None:
        """The folder above whose common/inc has headers that its operators share."""
        for parent in self.folder.resolve().parents:
            if (parent / "common/inc").is_dir() and (parent / "CMakeLists.txt").is_file():
                return parent if self.folder.is_absolute() else Path(os.path.relpath(parent))
        return None

    @cached_property
    def neighbours(self) -> dict[str, Path]:
        """The repository's operators by name. Of two with one name, the nearer is taken."""
        root = self.repository
        folders = [*root.glob("*/*/*/op_*"), *root.glob("*/*/op_*")] if root else []
        beside = self.folder.resolve().parent
        operators = [folder.parent for folder in folders if folder.name in _PARTS]
        operators.sort(key=lambda operator: (operator.resolve().parent == beside, -len(operator.parts), operator))
        return {operator.name: operator for operator in operators}

    @property
    def shared_includes(self) -> list[Path]:
        """The folders that its repository's build adds for host code."""
        if not (root := self.repository):
            return []
        shared = root / "common/inc"
        others = [operator / "op_host" for operator in self._dependencies]
        return [*others, root, shared, shared / "op_host", shared / "op_api", self.folder / ".."]

    @cached_property
    def host_sources(self) -> list[Path]:
        return _host_sources(self.host)

    @cached_property
    def operator_names(self) -> list[str]:
        """Those that its host sources define with a plain `OP_ADD`. Only a build can tell those made by macros."""
        return sorted({name for source in self.host_sources for name in operators_defined_in(source)})

    def sources_of_others(self, name: str) -> list[Path]:
        """The host sources that name another operator of the project, and not this one."""
        others = [other for other in self.operator_names if other != name]
        return [source for source in self.host_sources if mentions(source, others) and not mentions(source, [name])]

    @cached_property
    def included_names(self) -> list[str]:
        """The headers that the host sources include, as they spell them."""
        return sorted({name for source in self.host_sources for name in _INCLUDE.findall(text_of(source))})

    @cached_property
    def shared_host_sources(self) -> list[Path]:
        """Other sources that the host code may need: of the operators that it depends on, and of the repository."""
        sources = sorted(self.folder.glob("op_graph/*infer*.cpp"))
        if self.repository:
            sources += _host_sources(self.repository / "common/src/op_host")
        for operator in self._dependencies:
            sources += [source for source in _host_sources(operator / "op_host") if not source.stem.endswith("_def")]
        return sources

    def kernel_settings(self, op: str, chip_name: str) -> cmake.KernelSettings:
        settings = cmake.kernel_settings(_cmake_commands(self.folder), op, chip_name)
        if self.repository and not cmake.repository_auto_sync(self.repository, op, chip_name):
            return settings._replace(auto_sync=False)
        return settings

    def kernel_file(self, name: str, chip: Chip, subfolder: str = ".") -> Path:
        """The kernel's source file. `name` has no suffix. If no file is spelled so, the only one there will do."""
        home = self.kernel / subfolder if (self.kernel / subfolder).is_dir() else self.kernel
        for folder in (home, *(home / generation for generation in _GENERATIONS[chip.arch])):
            if (folder / f"{name}.cpp").is_file():
                return folder / f"{name}.cpp"
        files = sorted(file for file in home.iterdir() if file.suffix in (*_SUFFIXES, ".asc"))
        if len(files) != 1:
            others = f"; it has {', '.join(file.name for file in files)}" if files else ""
            raise InputError(str(home), f"the kernel should be in {name}.cpp, and there is no such file{others}")
        return files[0]

    @cached_property
    def _dependencies(self) -> list[Path]:
        found = [self.folder]
        for operator in found:  # it grows, so that dependencies of dependencies count
            for command in _cmake_commands(operator):
                known = [self.neighbours[name] for name in command.after("DEPENDENCIES") if name in self.neighbours]
                found += [other for other in known if not any(map(other.samefile, found))]
        return found[1:]


def is_for_chip(source: Path, chip: Chip | None) -> bool:
    """Whether a host source is built for a chip, or without one, for every chip. Inference is built for all."""
    path = source.parent if "infershape" in source.name else source
    generations = _GENERATION.findall(str(path).rpartition("op_host")[2])
    return not generations or (chip is not None and generations[0] in _GENERATIONS[chip.arch])


def operators_defined_in(source: Path) -> list[str]:
    return _DEFINITION.findall(_COMMENT.sub(" ", text_of(source)))


def mentions(source: Path, names: Iterable[str]) -> bool:
    text = text_of(source)
    return any(re.search(rf"\b{re.escape(name)}\b", text) for name in names)


def project_around(source: str) -> Path | None:
    """The project that this file is a part of, unless it is a program of its own."""
    for folder in Path(source).parents:
        if folder.name in _PARTS and all((folder.parent / part).is_dir() for part in _PARTS):
            holds_tests = folder.parent.resolve().match("tests/ut")  # it has an op_host/ and an op_kernel/ too
            return None if holds_tests or _MAIN.search(text_of(Path(source))) else folder.parent
    return None


def text_of(source: Path) -> str:
    try:
        return source.read_text("latin-1")
    except OSError as error:
        raise InputError(str(source), error.strerror or str(error)) from error


def _cmake_commands(operator: Path) -> Iterator[cmake.Command]:
    return cmake.commands(operator / part / "CMakeLists.txt" for part in (".", "op_host", "op_kernel"))


def _host_sources(folder: Path) -> list[Path]:
    return [
        source
        for source in sorted(folder.rglob("*"))
        if source.suffix in _SUFFIXES
        and not source.name.startswith((".", "aclnn_"))
        and _OTHER_FOLDERS.isdisjoint(source.relative_to(folder).parts)
        and ("tiling" in source.name or not _OTHER_LAYER.search(text_of(source)))
    ]


def _why_no_project(folder: Path, missing: list[str]) -> str:
    if not folder.is_dir():
        return "it is no folder" if folder.exists() else "No such file or directory"
    cause = f"no operator project, since it has no {' and no '.join(missing)}"
    nearby = [folder / "..", *sorted(folder.glob("*/"))]
    projects = [os.path.normpath(other) for other in nearby if (other / "op_host").is_dir()]
    if projects and len(missing) > 1:
        return f"{cause}; try {' or '.join(projects[:_MOST_SUGGESTED])}"
    return cause
