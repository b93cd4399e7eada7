"""From an address to source lines, through the DWARF entries and line tables that pyelftools reads."""

from __future__ import annotations

import posixpath
from collections.abc import Collection, Iterator
from itertools import pairwise
from typing import Any, NamedTuple

from elftools.dwarf.ranges import BaseAddressEntry

from asc_dump.records import as_text
from asc_dump.symbols.names import function_name


class Frame(NamedTuple):
    file: str
    line: int  # 0 for code that the compiler made up, or merged from several lines
    function: str


def frames(dwarf: Any, address: int, function_ends: Collection[int], code: range) -> list[Frame]:
    """The innermost frame first. `code` is the extent of the function that holds the address.

    The linker leaves the entries of discarded functions at address 0, where a kernel's real code starts too. They
    are told apart by where they end: real code ends where some function's symbol does.
    """
    for unit in dwarf.iter_CUs():
        if not _holds(unit.get_top_DIE(), address) or not (function := _function(unit, address, code)):
            continue
        table = dwarf.line_program_for_CU(unit)
        rows = list(_rows(table, address))
        if not rows:
            continue
        _, file, line = min(rows, key=lambda row: row[0] not in function_ends)
        found = []
        for scope in reversed([function, *_inlined_calls(function, address)]):
            found.append(Frame(_path(unit, table, file), line, _name(scope)))
            file, line = _value(scope, "DW_AT_call_file", 0), _value(scope, "DW_AT_call_line", 0)
        return found
    return []


def _value(entry: Any, attribute: str, default: Any = None) -> Any:
    return entry.attributes[attribute].value if attribute in entry.attributes else default


def _extents(entry: Any) -> Iterator[range]:
    if (offset := _value(entry, "DW_AT_ranges")) is not None:
        base = _value(entry.cu.get_top_DIE(), "DW_AT_low_pc", 0)
        for part in entry.dwarfinfo.range_lists().get_range_list_at_offset(offset, entry.cu):
            if isinstance(part, BaseAddressEntry):
                base = part.base_address
            else:
                shift = 0 if part.is_absolute else base
                yield range(shift + part.begin_offset, shift + part.end_offset)
    elif high := entry.attributes.get("DW_AT_high_pc"):
        low = _value(entry, "DW_AT_low_pc")
        yield range(low, high.value if high.form.startswith("DW_FORM_addr") else low + high.value)


def _holds(entry: Any, address: int) -> bool:
    return any(address in extent for extent in _extents(entry))


def _function(unit: Any, address: int, code: range) -> Any:
    for entry in unit.iter_DIEs():
        if entry.tag == "DW_TAG_subprogram":
            for extent in _extents(entry):
                if address in extent and (extent.start or extent.stop == code.stop):
                    return entry
    return None


def _inlined_calls(scope: Any, address: int) -> Iterator[Any]:
    """The outermost first. Braces make scopes too, which are looked into but are no calls."""
    while scope := next((child for child in scope.iter_children() if _holds(child, address)), None):
        if scope.tag == "DW_TAG_inlined_subroutine":
            yield scope


def _rows(table: Any, address: int) -> Iterator[tuple[int, int, int]]:
    """For each stretch of code that holds the address: where it ends, and the address's file number and line."""
    place = None
    for row, following in pairwise(entry.state for entry in table.get_entries() if entry.state):
        if not row.end_sequence and row.address <= address < following.address:
            place = row.file, row.line
        if following.end_sequence and place:
            yield following.address, *place
            place = None


def _path(unit: Any, table: Any, number: int) -> str:
    """Before DWARF 5, files and folders count from 1, and folder 0 is the one that the compiler ran in."""
    is_old = table["version"] < 5
    file = table["file_entry"][number - is_old]
    folder = [*[b""] * is_old, *table["include_directory"]][file.dir_index]
    return as_text(
        posixpath.normpath(posixpath.join(_value(unit.get_top_DIE(), "DW_AT_comp_dir", b""), folder, file.name))
    )


def _name(entry: Any) -> str:
    """An inlined call refers to its function's entry, and that of a method to the declaration in its class."""
    attributes = dict(entry.attributes)
    for link in ("DW_AT_abstract_origin", "DW_AT_specification"):
        if link in entry.attributes:
            entry = entry.get_DIE_from_attribute(link)
            attributes = entry.attributes | attributes
    name = attributes.get("DW_AT_linkage_name") or attributes.get("DW_AT_name")
    return function_name(as_text(name.value)) if name else ""
