"""`--kernel-object`: from a fault's kernel and offset to a line of the kernel's source."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple, TypeVar

from asc_dump.errors import InputError
from asc_dump.reader.events import Note
from asc_dump.records import Fault
from asc_dump.symbols.lines import SourceFrame
from asc_dump.symbols.names import kernel_name
from asc_dump.symbols.objects import Function, ObjectFile, open_objects

T = TypeVar("T")

_API_HEADERS = ("tikcpp", "tikicpulib", "/asc/impl/", "/asc/include/", "/ascendc/include/", "/lib/clang/")
_TOOLKIT = (*_API_HEADERS, "/Ascend/", "ASCEND_HOME_PATH")
_MOST_NAMES = 6  # listed in a message


class _NoLine(Exception):
    """Why a fault has no line, and what to do about it."""


class _Kernel(NamedTuple):
    file: ObjectFile
    function: Function


class Locator:
    def __init__(self, arguments: Sequence[str]) -> None:
        """Each argument is FILE, or FILE:SYMBOL to say which function is the kernel, whatever the log calls it."""
        self._paths: list[str] = []
        self._kernels: list[_Kernel] = []
        self._chosen: list[_Kernel] = []
        for argument in dict.fromkeys(arguments):
            path, symbol = argument, None
            if ":" in argument and not os.path.exists(argument):
                path, symbol = argument.split(":", 1)
            kernels = [_Kernel(file, function) for file in open_objects(path) for function in file.functions]
            if symbol and not (kernels := _named(kernels, symbol, None)):
                raise InputError(path, f"it has no function {symbol}")
            self._paths.append(path)
            (self._chosen if symbol else self._kernels).extend(kernels)
        self._notes: dict[str, bool] = {}  # whether each was told
        self._frame = cache(self._find_frame)

    def locate(self, items: Iterable[T]) -> Iterator[T | Fault | Note]:
        """The same items, with lines in their faults. A note says why, once, for faults that get none."""
        had_fault = False
        for item in items:
            if not isinstance(item, Fault):
                yield item
                continue
            had_fault = True
            yield self._located(item)
            yield from (Note(text) for text, told in self._notes.items() if not told)
            self._notes = dict.fromkeys(self._notes, True)
        if not had_fault:
            yield Note("--kernel-object was not used: the input holds no fault")

    def _located(self, fault: Fault) -> Fault:
        """The fault with its source line.

        One that the log names came from the code that ran, and stands unless it is the vendor's.
        """
        if fault.file and not _is_in(fault.file, _TOOLKIT):
            return fault
        if not (found := self._frame(fault.kernel, fault.core_type, fault.pc_offset)):
            return fault
        path, frame = found
        if _is_newer(path, fault.source):  # neither file says which build it is of
            self._note(f"{path} is newer than the log: if it was built again since the crash, its lines may be wrong")
        return replace(fault, file=frame.file, line=frame.line, function=frame.function or None)

    def _find_frame(
        self, name: str | None, core_type: str | None, offset: int | None
    ) -> tuple[str, SourceFrame] | None:
        """The object file that has the kernel, and the place in its source."""
        try:
            if offset is None:
                raise _NoLine("the log gives no instruction offset; the plog of the same run may")
            kernel = self._kernel(name, core_type)
            return kernel.file.path, _authors_frame(self._frames(kernel, offset))
        except (_NoLine, InputError) as cause:
            self._note(f"no source line for {kernel_name(name).readable if name else 'a fault'}: {cause}")
            return None

    def _kernel(self, name: str | None, core_type: str | None) -> _Kernel:
        files = ", ".join(self._paths)
        everything = self._chosen + self._kernels
        if not everything:
            raise _NoLine(f"{files} has no function symbols; name the object as it was before it was stripped")
        entries = [kernel for kernel in everything if kernel.function.is_global] or everything
        found = (_named(everything, name, core_type) if name else []) or self._chosen or ([] if name else entries)
        found = _for_core(found, core_type)
        if len(found) == 1:
            return found[0]
        choice = f"{self._paths[0]}:SYMBOL"
        if found:
            raise _NoLine(f"several functions could be the kernel ({_listed(found)}); choose one with {choice}")
        raise _NoLine(
            f"{files} has no symbol {name or 'for that core'}, only {_listed(entries)}; name the object of the kernel "
            f"that failed, or choose a function with {choice}"
        )

    def _frames(self, kernel: _Kernel, offset: int) -> list[SourceFrame]:
        file, entry = kernel
        if not file.has_debug_information:
            raise _NoLine(f"{file.path} has no debug information; build the kernel with -g, and run it again")
        address = entry.code.start + offset
        function = entry if address in entry.code else file.function_at(address)
        if not function or not (file.is_linked or function.section == entry.section):
            raise _NoLine(
                f"offset {offset:#x} lies past the end of {entry.name} ({len(entry.code):#x} bytes) in {file.path}; "
                "name the object of the build that ran"
            )
        if not (frames := file.frames(function, address)):
            raise _NoLine(f"{file.path} has no debug information on {function.name}; build all of it with -g")
        if function != entry:
            self._note(
                f"offset {offset:#x} lies past the end of {entry.name}, in {frames[-1].function}: if the kernel does "
                f"not call that, {file.path} is from another build"
            )
        return frames

    def _note(self, text: str) -> None:
        self._notes.setdefault(text, False)


def _named(kernels: list[_Kernel], symbol: str, core_type: str | None) -> list[_Kernel]:
    """The kernels that a symbol may mean.

    A log names a mixed kernel once, but each core's offset is into its own half.
    """
    name = kernel_name(symbol)
    if core_type and name.half:
        name = kernel_name(symbol.removesuffix(name.half) + core_type)
    exact = [kernel for kernel in kernels if kernel.function.name == name.symbol]
    return exact or [kernel for kernel in kernels if name.could_be(kernel_name(kernel.function.name))]


def _for_core(kernels: list[_Kernel], core_type: str | None) -> list[_Kernel]:
    return [
        kernel for kernel in kernels if not core_type or kernel_name(kernel.function.name).half in (None, core_type)
    ]


def _listed(kernels: list[_Kernel]) -> str:
    names = [kernel.function.name for kernel in kernels]
    more = len(names) - _MOST_NAMES
    return ", ".join(names[:_MOST_NAMES]) + f" and {more:,} more" * (more > 0)


def _is_newer(path: str, log: str) -> bool:
    return os.path.isfile(log) and os.path.getmtime(path) > os.path.getmtime(log)


def _is_in(path: str, folders: Sequence[str]) -> bool:
    return any(folder in path for folder in folders)


def _authors_frame(frames: list[SourceFrame]) -> SourceFrame:
    """The innermost frame outside the toolkit. A built-in operator has none, but has one outside the API's headers."""
    known = [frame for frame in frames if frame.line]
    if not known:
        raise _NoLine(f"the compiler kept no line for this instruction of {frames[-1].function}; try a lower -O")
    return min(known, key=lambda frame: (_is_in(frame.file, _TOOLKIT), _is_in(frame.file, _API_HEADERS)))
