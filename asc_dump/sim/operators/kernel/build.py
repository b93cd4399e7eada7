"""Building an operator's kernel as the vendor's build does: once for each choice of types and each tiling key."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from asc_dump.analysis.explanation import Place
from asc_dump.errors import BuildError
from asc_dump.sim.cpp.building.build import Executable, build
from asc_dump.sim.cpp.building.generated import generated_folder
from asc_dump.sim.cpp.building.options import BuildOptions
from asc_dump.sim.operators.definition import Definition
from asc_dump.sim.operators.host.calls import Node
from asc_dump.sim.operators.kernel.header import write_header
from asc_dump.sim.operators.kernel.source import KernelSource
from asc_dump.sim.operators.kernel.template_keys import Variant, variant_of
from asc_dump.sim.operators.kernel.type_names import TYPE_NAMES
from asc_dump.sim.operators.project import Project, text_of
from asc_dump.sim.operators.tiling import Struct

_DRIVER = """#include "asc_sim/ascendc/operator_driver.h"
#line {line} "{file}"
extern "C" int __wrap_main(int, char** argv) {{ asc_sim::OperatorCall call(argv[1]); {launch}; return call.finish(); }}
"""
_LAUNCH = "{entry}<<<call.blocks(), call.dynamic_buffer(), nullptr>>>({arguments})"
_WORD_START = re.compile(r"(?<=[^A-Z_])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")
# With these, a block is a cube core with none or two of the vector cores.
_CUBE_KERNEL_TYPES = {1: "KERNEL_TYPE_AIC_ONLY", 5: "KERNEL_TYPE_MIX_AIC_1_0", 7: "KERNEL_TYPE_MIX_AIC_1_2"}


class BuiltKernel(NamedTuple):
    executable: Executable
    template_arguments: dict[str, str]
    generated_struct: Struct | None  # of the tiling data, if the host code defines it with macros
    struct_names: list[str]  # else those that the kernel reads it as


class KernelBuild:
    def __init__(
        self, project: Project, definition: Definition, tiling_classes: Mapping[str, Struct], options: BuildOptions
    ) -> None:
        self._definition = definition
        self._tiling_classes = tiling_classes
        snake_case = _WORD_START.sub("_", definition.name).lower()
        settings = project.kernel_settings(definition.name, definition.chip_name or f"ascend{options.chip.names[0]}")
        name = settings.source or definition.settings.get("opFile.value", snake_case)
        self._file = project.kernel_file(name.removesuffix(".cpp"), options.chip, settings.folder)
        self._entry = definition.settings.get("opInterface.value", snake_case)
        self._options = options._replace(
            include=[*options.include, str(project.kernel), *installed_layout(project)],
            define=[*settings.define, *options.define],
            auto_sync=options.auto_sync and settings.auto_sync,
        )
        self._kernels: dict[tuple[str, ...], BuiltKernel] = {}

    @cached_property
    def place(self) -> Place:
        """The line of the kernel's entry point, for findings that have no line of their own."""
        text = text_of(self._file)
        match = re.search(rf"__global__[^;{{]*?\b{self._entry}\b", text) or re.search("__global__", text)
        return Place(str(self._file), 1 + text.count("\n", 0, match.end() if match else 0))

    def kernel(self, node: Node, key: int) -> BuiltKernel:
        """The kernel for these types and this tiling key.

        Raises `NoSuchVariant` if the vendor's build would make none.
        """
        present, absent = _type_macros(node)
        macros = (f"TILING_KEY_VAR={key}UL", *present)
        if macros not in self._kernels:
            self._kernels[macros] = self._build(key, list(macros), absent)
        return self._kernels[macros]

    def _build(self, key: int, macros: list[str], absent: list[str]) -> BuiltKernel:
        source = KernelSource(str(self._file), self._with(macros))
        # A build for just these inputs has no macros for an absent one. A packaged build has, and kernels use them.
        macros += [macro for macro in absent if source.has_word(macro.partition("=")[0])]
        variant = self._variant(source, key)
        self._check_kernel_type(source, variant, key)

        choices = [("1", variant.tiling_struct)] if variant.tiling_struct else []
        for registered in source.told("tiling for keys"):
            condition, _, name = registered.rpartition('",')
            choices.append((condition.replace('"', ""), name.strip()))
        brings_own_structs = choices or source.told("tiling") or source.told("no tiling")
        struct = None if brings_own_structs else self._generated_struct(key)
        header = write_header(self._generated_structs() if struct else [], [("1", struct.name)] if struct else choices)

        options = self._with([*macros, f'ASC_SIM_OPERATOR_HEADER="{header}"'])
        executable = build([str(self._file)], options, self._driver(source, variant))
        names = [*(name for _, name in choices), *source.told("tiling"), *source.told("reads tiling")]
        return BuiltKernel(executable, variant.arguments, struct, names)

    def _with(self, macros: list[str]) -> BuildOptions:
        """The build options with these macros. The user's come last, so that they can replace ours."""
        return self._options._replace(define=[*macros, *self._options.define])

    def _variant(self, source: KernelSource, key: int) -> Variant:
        if not (declarations := source.told("template parameters")):
            return Variant({}, None, None)
        try:
            return variant_of(key, declarations[0], "".join(source.told("template selections")[:1]))
        except (ValueError, IndexError) as error:
            raise BuildError(f"{self._file}: its ASCENDC_TPL macros cannot be read: {error}") from None

    def _check_kernel_type(self, source: KernelSource, variant: Variant, key: int) -> None:
        pairs = [told.partition(",") for told in source.told("kernel type for key")]
        for_key = [kind.strip() for number, _, kind in pairs if number.strip().rstrip("ULul") == str(key)]
        kinds = [*for_key, *source.told("kernel type")]
        kind = next(iter(kinds), "") if variant.kernel_type is None else _CUBE_KERNEL_TYPES.get(variant.kernel_type)
        if kind in _CUBE_KERNEL_TYPES.values():
            raise BuildError(f"{self._file} is built as {kind}, which runs on cube cores, and those are not simulated")

    def _generated_struct(self, key: int) -> Struct | None:
        name = self._definition.name
        return self._tiling_classes.get(f"{name}_{key}") or self._tiling_classes.get(name)

    def _generated_structs(self) -> list[Struct]:
        own = re.compile(rf"{self._definition.name}(_\d+)?")
        return [struct for name, struct in self._tiling_classes.items() if own.fullmatch(name)]

    def _driver(self, source: KernelSource, variant: Variant) -> str:
        """The source that launches the kernel.

        It takes the entry point's line, so that errors about the launch point there.
        """
        entry, kernels = self._entry, source.kernels
        if entry not in kernels:
            if len(kernels) != 1:
                others = f"; it has {', '.join(kernels)}" if kernels else ""
                raise BuildError(f"{self._file} has no __global__ function called {entry}{others}")
            entry = kernels[0]
        if variant.arguments:
            entry += f"<{', '.join(variant.arguments.values())}>"
        definition = self._definition
        count = len(definition.inputs) + len(definition.outputs) + 2
        count += any(output.has_computed_shape for output in definition.outputs)
        launch = _LAUNCH.format(entry=entry, arguments=", ".join(f"call[{position}]" for position in range(count)))
        file = str(self._file).replace("\\", "\\\\").replace('"', '\\"')
        return _DRIVER.format(line=self.place.line, file=file, launch=launch)


def _type_macros(node: Node) -> tuple[list[str], list[str]]:
    """The `DTYPE_X` macros and their like: for the tensors that are present, and for the absent ones."""
    present: list[str] = []
    absent: list[str] = []
    definition = node.definition
    arguments = [(each, node.inputs[each.name], "") for each in definition.inputs]
    arguments += [(each, node.outputs[each.name], "_REF" * definition.is_in_place(each)) for each in definition.outputs]
    for parameter, tensors, suffix in arguments:
        name = parameter.name.upper() + suffix
        for element in [tensors[0].element] if tensors else parameter.types_in(node.column)[:1]:
            (present if tensors else absent).extend(
                [
                    f"DTYPE_{name}={TYPE_NAMES[element.code].cpp}",
                    f"ORIG_DTYPE_{name}={TYPE_NAMES[element.code].macro}",
                    f"FORMAT_{name}=FORMAT_{parameter.format_in(node.column)}",
                ]
            )
    return present, absent


def installed_layout(project: Project) -> Iterator[str]:
    """A repository installs each op_kernel/ under its operator's name, so kernels include `../other_op/file.h`.

    These folders to search lie one, two and three levels deep in a tree of links with that layout.
    """
    if not project.repository:
        return
    targets = {name: folder / "op_kernel" for name, folder in project.neighbours.items()}
    targets |= {"inc": project.repository / "common/inc/op_kernel", project.folder.resolve().name: project.kernel}
    links = {name: os.path.realpath(target) for name, target in targets.items() if target.is_dir()}

    def make(tree: Path) -> None:
        (tree / "_/_/_").mkdir(parents=True)
        for name, target in links.items():
            (tree / name).symlink_to(target)

    tree = generated_folder("kernel-links", [*links, *links.values()], make)
    yield from (str(tree / inside) for inside in ("_", "_/_", "_/_/_"))
