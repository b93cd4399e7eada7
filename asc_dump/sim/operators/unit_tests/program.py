"""Building and running a unit test, with all that the vendor's CMake gives one."""

from __future__ import annotations

import re
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from asc_dump.errors import BuildError
from asc_dump.sim.chips import ASCEND_910B, ASCEND_950
from asc_dump.sim.cpp.building.options import BuildOptions
from asc_dump.sim.cpp.building.own_text import OwnText
from asc_dump.sim.cpp.program import CPU_DEBUG_MACROS, Program
from asc_dump.sim.device import Device
from asc_dump.sim.interrupts import stop_signals
from asc_dump.sim.operators.host.build import HOST, HostBuild
from asc_dump.sim.operators.host.calls import HostCode
from asc_dump.sim.operators.host.headers import forwarders
from asc_dump.sim.operators.kernel.build import installed_layout
from asc_dump.sim.operators.kernel.header import write_header
from asc_dump.sim.operators.unit_tests.layout import SHARED_TEST_CODE, UnitTestLayout

_SOC_VERSIONS = {ASCEND_910B: "Ascend910B1", ASCEND_950: "Ascend950pr_9599"}
_DECLARED_KERNEL = r'(?m)(?:__global__|extern\s+"C"|^(?:extern\s+)?void\s+\w+\s*\()[^;{}]*\)\s*;'
_HOST_STRUCT = re.compile(r"\bBEGIN_TILING_DATA_DEF\s*\(\s*(\w+)")
_PLAIN_TILING = r"\bREGISTER_(?:TILING_DEFAULT|NONE_TILING)\b"


class UnitTest:
    def __init__(self, layout: UnitTestLayout, sources: Sequence[str], given: BuildOptions) -> None:
        """Raises `BuildError` or `InputError`."""
        self._layout, self._project, self._chip = layout, layout.project, given.chip
        self._settings = self._project.kernel_settings(self._layout.operator, f"ascend{given.chip.names[0]}")
        self._host = HostBuild(self._project, given.include, given.define, layout.operator)
        include = [*given.include, *map(str, self._folders_to_search())]
        sources = [*sources, *self._kernel_source(OwnText(sources, include))]
        text = OwnText(sources, include)
        if text.includes("tiling_case_executor.h"):
            raise BuildError(
                f"{sources[0]} calls the host code through tiling_case_executor.h, which is not simulated;"
                f" to run the operator with its own tiling function, simulate its folder, {self._project.folder}"
            )
        shared = [source for source in layout.shared_sources if text.includes(f"{source.stem}.h")]
        own_header = layout.tiling_header
        with stop_signals():
            options = given._replace(
                include=include,
                define=[*self._macros(), *([] if own_header else self._generated_header(text)), *given.define],
                auto_sync=given.auto_sync and self._settings.auto_sync,
                # Ours comes first, since a tiling header may redefine its macros.
                first_headers=["tikicpulib.h", str(own_header)] if own_header else ["kernel_operator.h"],
                objects=list(map(str, self._host.objects(shared))),
            )
        self._program = Program(sources, options)

    def run(self, device: Device, arguments: Sequence[str], timeout: float | None) -> None:
        with _build_folder(self._project.repository) as folder:
            self._program.run(device, arguments, timeout, folder)

    def _macros(self) -> list[str]:
        for_all_tests = [*CPU_DEBUG_MACROS, "KERNELUT=1", f'UT_SOC_VERSION="{_SOC_VERSIONS[self._chip]}"']
        return [*for_all_tests, *self._layout.macros(self._chip)]

    def _folders_to_search(self) -> Iterator[Path | str]:
        project = self._project
        yield project.kernel
        yield from installed_layout(project)
        if project.repository:
            yield project.repository / SHARED_TEST_CODE
        yield from (forwarders(project), HOST, *project.shared_includes)  # for tests that include host headers

    def _kernel_source(self, text: OwnText) -> Iterator[str]:
        """The kernel's source, if the test declares a kernel and neither it nor the user has brought that in."""
        kernel = self._project.kernel.resolve()
        has_source = any(file.suffix == ".cpp" and file.is_relative_to(kernel) for file in text.files)
        if text.mentions(_DECLARED_KERNEL) and not has_source:
            name = self._settings.source or self._layout.default_kernel(self._chip)
            yield str(self._project.kernel_file(name.removesuffix(".cpp"), self._chip, self._settings.folder))

    def _needs_host_structs(self, text: OwnText) -> bool:
        """Whether the sources use a struct that the host code defines. Its build is slow, and may need what we lack."""
        names = [name for code in self._layout.host_text.files.values() for name in _HOST_STRUCT.findall(code)]
        is_used = bool(names) and text.mentions(rf"\b(?:GET_TILING_DATA|{'|'.join(names)})\b")
        return is_used and not text.mentions(_PLAIN_TILING)

    def _generated_header(self, text: OwnText) -> Iterator[str]:
        """The macro that brings in the tiling structs, if the host code defines them."""
        if self._needs_host_structs(text):
            classes = HostCode(self._host.for_chip(self._chip)).tiling_classes
            default = classes.get(self._layout.operator)
            header = write_header(classes.values(), [("1", f"::{default.name}")] if default else [])
            yield f'ASC_SIM_OPERATOR_HEADER="{header}"'


@contextmanager
def _build_folder(repository: Path | None) -> Iterator[Path | None]:
    """Tests copy their data from the repository, at ../../../../, into the folder that they run in.

    So that nothing is written into the repository, they run in a temporary one, made of links to its parts.
    """
    if not repository:
        yield None
        return
    with tempfile.TemporaryDirectory(prefix="asc-dump-") as root:
        for part in repository.resolve().iterdir():
            if part.name != "build":
                Path(root, part.name).symlink_to(part)
        folder = Path(root, "build", SHARED_TEST_CODE)
        folder.mkdir(parents=True)
        yield folder
