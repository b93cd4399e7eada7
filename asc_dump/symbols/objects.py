"""An ELF file's functions, at addresses that its debug information agrees with, whatever machine it is for."""

from __future__ import annotations

import io
import mmap
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any, NamedTuple

from elftools.dwarf.dwarfinfo import DebugSectionDescriptor
from elftools.elf.constants import SH_FLAGS
from elftools.elf.elffile import ELFFile

from asc_dump.errors import InputError
from asc_dump.symbols import lines

_MAGIC = b"\x7fELF"
# The start of a 64-bit little-endian ELF header whose machine is the device's, 0x1029.
_DEVICE_HEADER = re.compile(rb"\x7fELF\x02\x01\x01.{9}[\x01-\x03]\x00\x29\x10", re.DOTALL)
_FIRST_ADDRESS = 0x1000  # given to the code of an object that was not linked


class Function(NamedTuple):
    name: str
    section: int
    code: range
    is_global: bool


def open_objects(path: str) -> list[ObjectFile]:
    """The file's device objects. A host program or library carries them inside, beside stubs of the same names."""
    try:
        with open(path, "rb") as file:
            if file.read(len(_MAGIC)) != _MAGIC:
                raise InputError(path, "it is no ELF object file; name the .o file that the kernel was compiled to")
            data = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    except OSError as error:
        raise InputError(path, error.strerror or str(error)) from error
    with data, _reading(path):
        starts = [match.start() for match in _DEVICE_HEADER.finditer(data)] or [0]
        return [ObjectFile(path, data[start:end]) for start, end in zip(starts, [*starts[1:], len(data)])]


@contextmanager
def _reading(path: str) -> Iterator[None]:
    """Turns any exception into an `InputError`. On a damaged file pyelftools raises all kinds, not only its own."""
    try:
        yield
    except Exception as error:
        raise InputError(path, f"the object file is damaged or cut short ({error or type(error).__name__})") from error


class ObjectFile:
    def __init__(self, path: str, data: bytes) -> None:
        self.path = path
        self._elf: Any = ELFFile(io.BytesIO(data))
        self._sections = list(self._elf.iter_sections())
        self.is_linked = self._elf["e_type"] != "ET_REL"
        self.has_debug_information = any(section.name == ".debug_info" for section in self._sections)
        self._starts = {} if self.is_linked else self._lay_out()
        self.functions = list(dict.fromkeys(self._functions()))

    def function_at(self, address: int) -> Function | None:
        holders = (function for function in self.functions if address in function.code)
        return max(holders, key=lambda function: function.code.start, default=None)

    def frames(self, function: Function, address: int) -> list[lines.SourceFrame]:
        """The source of an address in a function: the innermost inlined call first, and the function itself last."""
        ends = {other.code.stop for other in self.functions}
        with _reading(self.path):
            return lines.frames(self._dwarf, address, function.name, function.code, ends)

    def _lay_out(self) -> dict[int, int]:
        """Gives each code section an address of its own.

        Before linking they all start at 0, and each template has one.
        """
        starts, address = {}, _FIRST_ADDRESS
        for number, section in enumerate(self._sections):
            if section["sh_flags"] & SH_FLAGS.SHF_EXECINSTR:
                starts[number] = address
                address += section["sh_size"] + 1
        return starts

    def _address(self, symbol: Any) -> int:
        return int(symbol["st_value"]) + self._starts.get(symbol["st_shndx"], 0)

    def _functions(self) -> Iterator[Function]:
        tables = (section for section in self._sections if section["sh_type"] in ("SHT_SYMTAB", "SHT_DYNSYM"))
        for symbol in (symbol for table in tables for symbol in table.iter_symbols()):
            number, start = symbol["st_shndx"], self._address(symbol)
            if symbol["st_info"]["type"] == "STT_FUNC" and isinstance(number, int):
                section = self._sections[number]
                section_end = self._starts.get(number, section["sh_addr"]) + section["sh_size"]
                code = range(start, start + symbol["st_size"] if symbol["st_size"] else section_end)
                yield Function(symbol.name, number, code, symbol["st_info"]["bind"] != "STB_LOCAL")

    @cached_property
    def _dwarf(self) -> Any:
        dwarf = self._elf.get_dwarf_info(relocate_dwarf_sections=False, follow_links=False)
        if not self.is_linked:
            parts = {part.name: part for part in vars(dwarf).values() if isinstance(part, DebugSectionDescriptor)}
            for table in (section for section in self._sections if section["sh_type"] in ("SHT_RELA", "SHT_REL")):
                name = self._sections[table["sh_info"]].name
                if name in parts and name.startswith(".debug_"):
                    self._relocate(parts[name].stream.getbuffer(), table)
        return dwarf

    def _relocate(self, data: memoryview, table: Any) -> None:
        """Do the linker's work on a debug section, without the device's relocation types, which are not public.

        Those of debug sections all add a symbol's address to a field of 4 or 8 bytes. The sums fit in 4 bytes, and
        the device is little-endian, so writing 4 is right for either width.
        """
        addresses = [self._address(symbol) for symbol in self._sections[table["sh_link"]].iter_symbols()]
        for relocation in table.iter_relocations():
            field = data[relocation["r_offset"] :][:4]
            addend = relocation["r_addend"] if relocation.is_RELA() else int.from_bytes(field, "little")
            field[:] = ((addresses[relocation["r_info_sym"]] + addend) % (1 << 32)).to_bytes(4, "little")
