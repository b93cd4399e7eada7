"""The header that the vendor's build would generate for a kernel: its tiling structs, and which of them it reads."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from asc_dump.sim.cpp.building.generated import generated_folder
from asc_dump.sim.operators.tiling import Struct, TilingField


def write_header(structs: Iterable[Struct], choices: Sequence[tuple[str, str]]) -> Path:
    """`choices` pairs conditions for `#if` with the struct of `GET_TILING_DATA`. The first true one counts."""
    lines = list(_definitions(structs, set()))
    for condition, name in choices:
        lines += [
            f"#if !defined(ASC_SIM_TILING_STRUCT) && ({condition})",
            f"#define ASC_SIM_TILING_STRUCT {name}",
            "#endif",
        ]
    text = "\n".join(["#pragma GCC system_header", *lines, ""])
    return generated_folder("tiling", [text], lambda folder: (folder / "tiling.h").write_text(text)) / "tiling.h"


def _definitions(structs: Iterable[Struct], defined: set[str]) -> Iterator[str]:
    for struct in structs:
        if struct.name in defined or "::" in struct.name:  # the library's own are in kernel_tiling.h
            continue
        defined.add(struct.name)
        yield from _definitions((field.type for field in struct.fields if isinstance(field.type, Struct)), defined)
        yield from (f"struct alignas(8) {struct.name} {{", *map(_member, struct.fields), "};")


def _member(field: TilingField) -> str:
    kind = f"alignas(8) ::{field.type.name}" if isinstance(field.type, Struct) else field.type
    return f"    {kind} {field.name}{f'[{field.length}]' if field.length else ''};"
