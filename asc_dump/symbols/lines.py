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


class _Row(NamedTuple):
    """An address's place in the line table, and what is known of the stretch of code that it lies in."""

    file: int
    line: int
    first_line: int
    end: int


def frames(dwarf: Any, address: int, symbol: str, code: range, function_ends: Collection[int]) -> list[Frame]:
    """The innermost frame first. `symbol` and `code` are the name and extent of the function that holds the address.

    The linker leaves the entries of discarded functions at address 0, where a kernel's real code starts too. The real
    ones are told by their size and name, and their rows by ending where a function does and opening on its line.
    """
    function = None
    for function in _functions(dwarf, address, code):
        if code.start or _name(function) == function_name(symbol):
            break
    table = function and dwarf.line_program_for_CU(function.cu)
    if not function or not table or not (rows := list(_rows(table, address))):
        return []
    opening = _inherited(function, "DW_AT_decl_line") or 0
    file, line, *_ = min(rows, key=lambda row: (row.end not in function_ends, abs(row.first_line - opening)))
    found = []
    for scope in reversed([function, *_inlined_calls(function, address)]):
        found.append(Frame(_path(function.cu, table, file), line, _name(scope)))
        file, line = _value(scope, "DW_AT_call_file", 0), _value(scope, "DW_AT_call_line", 0)
    return found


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


def _functions(dwarf: Any, address: int, code: range) -> Iterator[Any]:
    units = (unit for unit in dwarf.iter_CUs() if _holds(unit.get_top_DIE(), address))
    for entry in (entry for unit in units for entry in unit.iter_DIEs() if entry.tag == "DW_TAG_subprogram"):
        if any(address in extent and (extent.start or extent == code) for extent in _extents(entry)):
            yield entry


def _inlined_calls(scope: Any, address: int) -> Iterator[Any]:
    """The outermost first. Braces make scopes too, which are looked into but are no calls."""
    while scope := next((child for child in scope.iter_children() if _holds(child, address)), None):
        if scope.tag == "DW_TAG_inlined_subroutine":
            yield scope


def _rows(table: Any, address: int) -> Iterator[_Row]:
    """One for each stretch of code that holds the address."""
    first = found = None
    for row, following in pairwise(entry.state for entry in table.get_entries() if entry.state):
        if row.end_sequence:
            first = found = None
            continue
        first = first or row
        if row.address <= address < following.address:
            found = row
        if following.end_sequence and found:
            yield _Row(found.file, found.line, first.line, following.address)


def _path(unit: Any, table: Any, number: int) -> str:
    """Before DWARF 5, files and folders count from 1, and folder 0 is the one that the compiler ran in."""
    is_old = table["version"] < 5
    file = table["file_entry"][number - is_old]
    folder = [*[b""] * is_old, *table["include_directory"]][file.dir_index]
    return as_text(
        posixpath.normpath(posixpath.join(_value(unit.get_top_DIE(), "DW_AT_comp_dir", b""), folder, file.name))
    )


def _inherited(entry: Any, attribute: str) -> Any:
    """An inlined call refers to its function's entry, and that of a method to the declaration in its class."""
    for link in ("DW_AT_abstract_origin", "DW_AT_specification"):
        if link in entry.attributes and attribute not in entry.attributes:
            entry = entry.get_DIE_from_attribute(link)
    return _value(entry, attribute)


def _name(entry: Any) -> str:
    return function_name(as_text(_inherited(entry, "DW_AT_linkage_name") or _inherited(entry, "DW_AT_name") or b""))
