"""From an address to source lines, through the DWARF entries and line tables that pyelftools reads."""

from __future__ import annotations

import posixpath
from collections.abc import Collection, Iterator
from itertools import pairwise
from typing import Any, NamedTuple

from elftools.dwarf.ranges import BaseAddressEntry

from asc_dump.records import as_text
from asc_dump.symbols.names import function_name


class SourceFrame(NamedTuple):
    file: str
    line: int  # 0 for code that the compiler made up, or merged from several lines
    function: str


class _Row(NamedTuple):
    """An address's place in the line table, and what is known of the stretch of code that it lies in."""

    file: int
    line: int
    first_line: int
    end: int


def frames(dwarf: Any, address: int, symbol: str, code: range, function_ends: Collection[int]) -> list[SourceFrame]:
    """The source lines of an address, innermost call first. `symbol` and `code` are its function's name and extent.

    The linker leaves the entries of discarded functions at address 0, where a kernel's real code starts too. The real
    ones are told by their size and name, and their rows by ending where a function does and opening on its line.
    """
    name, units = function_name(symbol), [unit for unit in dwarf.iter_CUs() if _holds(unit.get_top_DIE(), address)]
    entries = _functions(units, address, code)
    # With -gline-tables-only, a function has an entry only if something was inlined into it.
    function = next((entry for entry in entries if code.start or _is_named(entry, name)), None)
    tables = ((unit, dwarf.line_program_for_CU(unit)) for unit in ([function.cu] if function else units))
    if not (rows := [(unit, table, row) for unit, table in tables if table for row in _rows(table, address)]):
        return []
    opening = function and _inherited(function, "DW_AT_decl_line")

    def doubt(row: _Row) -> tuple[bool, int]:
        return row.end not in function_ends, abs(row.first_line - opening if opening else row.end - code.stop)

    unit, table, (file, line, *_) = min(rows, key=lambda place: doubt(place[2]))
    found = []
    for call in reversed(list(_inlined_calls(function, address)) if function else []):
        found.append(SourceFrame(_path(unit, table, file), line, _name(call)))
        file, line = _value(call, "DW_AT_call_file", 0), _value(call, "DW_AT_call_line", 0)
    return [*found, SourceFrame(_path(unit, table, file), line, name)]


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


def _functions(units: list[Any], address: int, code: range) -> Iterator[Any]:
    for entry in (entry for unit in units for entry in unit.iter_DIEs() if entry.tag == "DW_TAG_subprogram"):
        if any(address in extent and (extent.start or extent == code) for extent in _extents(entry)):
            yield entry


def _inlined_calls(scope: Any, address: int) -> Iterator[Any]:
    """The inlined calls that hold an address, outermost first.

    Scopes that are only braces are looked into, but not yielded.
    """
    while scope := next((child for child in scope.iter_children() if _holds(child, address)), None):
        if scope.tag == "DW_TAG_inlined_subroutine":
            yield scope


def _rows(table: Any, address: int) -> Iterator[_Row]:
    """The address's row in the line table. There can be several, since discarded code may claim the same address."""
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
    """The path of a line table's file.

    Before DWARF 5, files and folders count from 1, and folder 0 is the compiler's own.
    """
    is_old = table["version"] < 5
    file = table["file_entry"][number - is_old]
    folder = [*[b""] * is_old, *table["include_directory"]][file.dir_index]
    return as_text(
        posixpath.normpath(posixpath.join(_value(unit.get_top_DIE(), "DW_AT_comp_dir", b""), folder, file.name))
    )


def _inherited(entry: Any, attribute: str) -> Any:
    """An attribute of an entry, or of the function that it is an inlined call of, or of that method's declaration."""
    for link in ("DW_AT_abstract_origin", "DW_AT_specification"):
        if link in entry.attributes and attribute not in entry.attributes:
            entry = entry.get_DIE_from_attribute(link)
    return _value(entry, attribute)


def _is_named(entry: Any, name: str) -> bool:
    """Whether an entry is this function's. With -gline-tables-only, only the bare name can be compared."""
    own = _name(entry)
    if _inherited(entry, "DW_AT_linkage_name"):
        return own == name
    return f"::{name.partition('<')[0]}".endswith(f"::{own.partition('<')[0]}")


def _name(entry: Any) -> str:
    return function_name(as_text(_inherited(entry, "DW_AT_linkage_name") or _inherited(entry, "DW_AT_name") or b""))
