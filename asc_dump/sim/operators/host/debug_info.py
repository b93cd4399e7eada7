"""What the host program's debugging information knows: the fields of a plain struct, and the lines of a crash."""

from __future__ import annotations

import math
import re
import subprocess
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from asc_dump.analysis.explanation import Place
from asc_dump.sim.cpp.building.runtime import INCLUDE
from asc_dump.sim.operators.tiling import Struct, TilingField

Entry = Any  # one of pyelftools' DIEs

_STRUCTS = ("DW_TAG_structure_type", "DW_TAG_class_type", "DW_TAG_union_type")
_ALIASES = ("DW_TAG_typedef", "DW_TAG_const_type", "DW_TAG_volatile_type", "DW_TAG_enumeration_type")
_FLOAT_ENCODING, _SIGNED_ENCODINGS = 4, (5, 6)
_LINE = re.compile(r"^(/.*):([1-9]\d*)", re.MULTILINE)


def crash_places(program: Path, addresses: list[int]) -> list[Place]:
    """The user's lines among the calls, innermost first."""
    # An address that a call returns to may be on the next line. A crash is never on its line's first instruction.
    asked = [f"{address - 1:#x}" for address in addresses if address]
    if asked:
        with suppress(OSError):  # without binutils the crash is still told, with no line
            printed = subprocess.run(["addr2line", "-e", program, *asked], capture_output=True).stdout
            places = [Place(file, int(line)) for file, line in _LINE.findall(printed.decode(errors="surrogateescape"))]
            return [place for place in places if _is_users(place.file)]
    return []


def _is_users(file: str) -> bool:
    return not Path(file).is_relative_to(INCLUDE.parent) and "/include/c++/" not in file


def find_struct(program: Path, names: Collection[str], size: int) -> Struct | None:
    """Finds a struct of this size that has any of these names. Namespaces and template arguments are ignored."""
    from elftools.elf.elffile import ELFFile  # slow to load, and only a finding needs it

    wanted = {_plain(name) for name in names}
    with program.open("rb") as file:
        for unit in ELFFile(file).get_dwarf_info().iter_CUs() if wanted else ():
            for entry in _declarations(unit.get_top_DIE()):
                if _plain(_name(entry)) in wanted and (real := _real(entry)).tag in _STRUCTS and _size(real) == size:
                    return _struct(real)._replace(name=_name(entry))
    return None


def _plain(name: str) -> str:
    return name.partition("<")[0].rpartition("::")[2].strip()


def _declarations(scope: Entry) -> Iterator[Entry]:
    for entry in scope.iter_children():
        if entry.tag in (*_STRUCTS, "DW_TAG_typedef"):
            yield entry
        elif entry.tag == "DW_TAG_namespace" and _name(entry) not in ("std", "__gnu_cxx"):
            yield from _declarations(entry)


def _value(entry: Entry, attribute: str, default: Any = None) -> Any:
    return entry.attributes[attribute].value if attribute in entry.attributes else default


def _name(entry: Entry) -> str:
    return str(_value(entry, "DW_AT_name", b"").decode(errors="replace"))


def _size(entry: Entry) -> int:
    return int(_value(entry, "DW_AT_byte_size", entry.cu["address_size"]))


def _type_of(entry: Entry) -> Entry:
    return _real(entry.get_DIE_from_attribute("DW_AT_type"))


def _real(entry: Entry) -> Entry:
    return _type_of(entry) if entry.tag in _ALIASES and "DW_AT_type" in entry.attributes else entry


def _struct(entry: Entry) -> Struct:
    return Struct(_name(entry), _size(entry), tuple(_fields(entry, 0)))


def _fields(struct: Entry, start: int) -> Iterator[TilingField]:
    for member in struct.iter_children():
        offset = _value(member, "DW_AT_data_member_location", 0 if struct.tag == "DW_TAG_union_type" else None)
        if not isinstance(offset, int) or member.tag not in ("DW_TAG_member", "DW_TAG_inheritance"):
            continue
        item, length = _type_of(member), 0
        if not _name(member) and item.tag in _STRUCTS:  # a base class, or an anonymous union
            yield from _fields(item, start + offset)
            continue
        while item.tag == "DW_TAG_array_type":
            item, length = _type_of(item), max(length, 1) * math.prod(map(_length, item.iter_children()))
        kind = _struct(item) if item.tag in _STRUCTS else _number_type(item)
        yield TilingField(_name(member), kind, start + offset, _size(item), length)


def _length(axis: Entry) -> int:
    return int(_value(axis, "DW_AT_count", _value(axis, "DW_AT_upper_bound", 0) + 1))


def _number_type(entry: Entry) -> str:
    encoding, bits = _value(entry, "DW_AT_encoding"), 8 * _size(entry)
    if encoding == _FLOAT_ENCODING and bits <= 64:
        return f"float{bits}"
    return f"int{bits}_t" if encoding in _SIGNED_ENCODINGS else f"uint{bits}_t"
