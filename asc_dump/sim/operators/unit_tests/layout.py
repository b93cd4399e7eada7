"""What a unit test's place among its operator's files says about its build, by the rules of ops-math and ops-nn."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from asc_dump.sim.chips import ASCEND_910B, ASCEND_950, Chip
from asc_dump.sim.cpp.building.own_text import OwnText
from asc_dump.sim.operators import cmake
from asc_dump.sim.operators.project import Project

SHARED_TEST_CODE = Path("tests/ut/op_kernel")  # in the repository

_REGISTERING_COMMANDS = ("addoptestcase", "addopstestcase")
_CHIP_PREFIXES = {ASCEND_910B: ("ascend910b", "ascend910_93"), ASCEND_950: ("ascend950",)}
_NAMED_FOR_THE_950 = re.compile(r"arch35|_apt|regbase")
_CONFIGURED_FOR_THE_910B = r'AddConfig\s*\(\s*"ascend910(?:b|_93)'
_FOREACH_TILING = "../foreach_abs/tests/ut/op_kernel/foreach_abs_tiling_def.h"  # serves all the foreach operators


class UnitTestLayout(NamedTuple):
    project: Project
    inside: Path  # the test's source, from the project's folder

    @property
    def name(self) -> str:
        """The operator's name, in snake case."""
        return self.project.folder.resolve().name

    @property
    def operator(self) -> str:
        """The operator's name in its definition. Of several, it is the one that is named like the folder."""
        like_folder = self.name.title().replace("_", "")
        names = sorted(self.project.operator_names, key=lambda name: name.lower() != like_folder.lower())
        return names[0] if names else like_folder

    @property
    def default_chip(self) -> Chip:
        if _NAMED_FOR_THE_950.search(str(self.inside)):
            return ASCEND_950
        if chips := [chip for chip, _ in self._registrations()]:
            return ASCEND_910B if ASCEND_910B in chips else ASCEND_950
        return ASCEND_910B if self.host_text.mentions(_CONFIGURED_FOR_THE_910B) else ASCEND_950

    @property
    def host_text(self) -> OwnText:
        folders = [self.project.host, *self.project.shared_includes]
        return OwnText(map(str, self.project.host_sources), list(map(str, folders)))

    def macros(self, chip: Chip) -> list[str]:
        """The macros that `AddOpTestCase` gives for this chip, or else for the other."""
        found = sorted(self._registrations(), key=lambda registration: registration[0] != chip)
        return found[0][1] if found else []

    @property
    def tiling_header(self) -> Path | None:
        """The test's own tiling header, if it has one in place of the one that the vendor's build generates."""
        names = [f"{self.name}_{ending}.h" for ending in ("tiling_def", "tiling", "tiling_data")]
        own = [self.project.folder / folder / name for folder in self.inside.parents for name in names]
        return next(filter(Path.is_file, [*own, self.project.folder / _FOREACH_TILING]), None)

    def default_kernel(self, chip: Chip) -> str:
        """The name of the kernel's source file, unless CMake gives one."""
        has_own_for_950 = chip == ASCEND_950 and (self.project.kernel / f"{self.name}_apt.cpp").is_file()
        return f"{self.name}_apt" if has_own_for_950 else self.name

    @property
    def shared_sources(self) -> list[Path]:
        """The sources that all the repository's tests share, such as data_utils.cpp."""
        root = self.project.repository
        return sorted((root / SHARED_TEST_CODE).glob("*.cpp")) if root else []

    def _registrations(self) -> Iterator[tuple[Chip, list[str]]]:
        for folder in (self.project.folder.resolve() / inside for inside in self.inside.parents):
            for command in cmake.commands([folder / "CMakeLists.txt"]):
                words = [word.replace("${CMAKE_CURRENT_SOURCE_DIR}", str(folder)) for word in command.words]
                macros = [word[2:] for word in words if word.startswith("-D") and "${" not in word]
                for chip, prefixes in _CHIP_PREFIXES.items():
                    if command.name in _REGISTERING_COMMANDS and any(
                        word.lower().startswith(prefixes) for word in words
                    ):
                        yield chip, macros


def layout_of(source: str) -> UnitTestLayout | None:
    """A unit test's layout. None unless the source lies in an operator's tests/ and launches with `ICPU_RUN_KF`."""
    path = Path(source).resolve()
    projects = (parent.parent for parent in path.parents if parent.name == "tests")
    folder = next((each for each in projects if (each / "op_host").is_dir() and (each / "op_kernel").is_dir()), None)
    if not folder or not OwnText([source], ()).mentions("ICPU_RUN_KF"):
        return None
    project = Project(str(folder) if os.path.isabs(source) else os.path.relpath(folder))
    return UnitTestLayout(project, path.relative_to(folder))
