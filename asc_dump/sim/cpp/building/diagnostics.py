"""What the compiler says, in terms of the user's files."""

from __future__ import annotations

import codecs
import linecache
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager

from asc_dump.errors import BuildError
from asc_dump.sim.chips import ASCEND_950, Chip
from asc_dump.sim.cpp.building.compiler import ToolFailed
from asc_dump.sim.cpp.building.generated import is_generated
from asc_dump.sim.cpp.building.rewrite.tokens import sections

_ERROR = re.compile(r"^(.+?):(\d+): error: .*", re.MULTILINE)
_NO_MAIN = re.compile(r"undefined (?:reference to|symbol:) \W?main\b")

# The names of the cube unit, and what our headers say when a template is given one of its buffers.
_CUBE_NAMES = re.compile(r"\b(?:Mmad\w*|[Mm]atmul\w*|REGIST_MATMUL_OBJ|Fixpipe\w*|LoadData\w*|Conv[23]D\w*|__cube__)\b")
_CUBE_BUFFER = "asc-dump: this needs the cube unit"
_REGISTER_NAMES = re.compile(r"\b(?:Reg|MicroAPI|RegTensor|MaskReg|vector_(?:bool|float|half|u?int\d+_t))\b")
_PLACE = re.compile(r"^(.+?):(\d+):", re.MULTILINE)


@contextmanager
def explained(source: str, preprocessed: list[str], chip: Chip = ASCEND_950) -> Iterator[None]:
    try:
        yield
    except ToolFailed as failure:
        messages = str(failure)
        if _NO_MAIN.search(messages):
            raise BuildError(
                f"{source} has no main; name the program's other sources too, or launch a kernel with cpp_kernel"
            ) from None
        lack = _use_of_registers(messages, chip) or _use_of_cube(preprocessed, messages)
        raise BuildError(lack or f"{source} does not compile:\n{_with_source_lines(messages)}") from None
    except OSError as error:
        raise BuildError(f"cannot build {source}: {error}") from error


def errors(messages: str) -> Iterator[tuple[tuple[str, int], str]]:
    """Each with its file and line."""
    for error in _ERROR.finditer(messages):
        yield (normal_name(error[1]), int(error[2])), error[0]


def _use_of_registers(messages: str, chip: Chip) -> str | None:
    """The headers declare them for the 950 alone."""
    for (file, line), error in errors(messages):
        if chip is not ASCEND_950 and _REGISTER_NAMES.search(error.partition(" error: ")[2]):
            return f"{file}:{line}: this needs registers, which the {chip.name} lacks; build it with --arch 950"
    return None


def _use_of_cube(preprocessed: list[str], messages: str) -> str | None:
    """One sentence in place of pages of errors, if the compiler stumbled over the cube unit."""
    users = [section for text in preprocessed for section in sections(text) if section.is_users]
    unknown = {name for _, error in errors(messages) for name in _CUBE_NAMES.findall(error.partition(" error: ")[2])}
    uses = [
        (file_name(section.file), section.line + section.text.count("\n", 0, match.start()) - 1, match[0])
        for section in users
        for match in _CUBE_NAMES.finditer(section.text)
        if match[0] in unknown
    ]
    if _CUBE_BUFFER in messages:
        files = {file_name(section.file) for section in users}
        uses += [(file, line, "this buffer") for file, line in _PLACE.findall(messages) if normal_name(file) in files]
    sentences = (f"{file}:{line}: {name} needs the cube unit, which is not simulated" for file, line, name in uses)
    return next(sentences, None)


def _with_source_lines(messages: str) -> str:
    def quoted(error: re.Match[str]) -> str:
        linecache.checkcache(error[1])
        line = linecache.getline(error[1], int(error[2])).rstrip()
        return f"{error[0]}\n{error[2]:>5} | {line}" if line else error[0]

    return _ERROR.sub(quoted, messages)


def file_name(escaped: str) -> str:
    """From a line marker."""
    return normal_name(os.fsdecode(codecs.decode(os.fsencode(escaped), "unicode_escape").encode("latin-1")))


def normal_name(name: str) -> str:
    """`kernels/../common.h` becomes `common.h`, unless a link makes that another file.

    A file that was reached through the links of a generated folder gets its real path.
    """
    if is_generated(name):
        return os.path.realpath(name)
    short = os.path.normpath(name)
    return short if os.path.realpath(short) == os.path.realpath(name) else name
