"""What the compiler says, in terms of the user's files."""

from __future__ import annotations

import codecs
import linecache
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager

from asc_dump.errors import BuildError
from asc_dump.sim.cpp.building.compiler import ToolFailed
from asc_dump.sim.cpp.building.rewrite.tokens import sections

_ERROR = re.compile(r"^(.+?):(\d+): error: .*", re.MULTILINE)
_NO_MAIN = re.compile(r"undefined (?:reference to|symbol:) \W?main\b")

# What only the vector and cube units can do.
_OTHER_UNITS = re.compile(
    r"\b(?:TPipe|TQue|TQueBind|TBuf|LocalTensor|LocalMemAllocator|DataCopy\w*|Mmad|Matmul\w*|Fixpipe|LoadData|RegTensor"
    r"|MicroAPI|__simd_vf__|__cube__|__mix__|asc_copy_\w+)\b"
)


@contextmanager
def explained(source: str, preprocessed: list[str]) -> Iterator[None]:
    try:
        yield
    except ToolFailed as failure:
        messages = str(failure)
        if _NO_MAIN.search(messages):
            raise BuildError(
                f"{source} has no main; name the program's other sources too, or launch a kernel with cpp_kernel"
            ) from None
        other_units = _use_of_other_units(preprocessed, messages)
        raise BuildError(other_units or f"{source} does not compile:\n{_with_source_lines(messages)}") from None
    except OSError as error:
        raise BuildError(f"cannot build {source}: {error}") from error


def _use_of_other_units(preprocessed: list[str], messages: str) -> str | None:
    """One sentence in place of pages of errors, if the compiler stumbled over a name of the vector or cube units."""
    errors = (line.partition(" error: ")[2] for line in messages.splitlines())
    unknown = {name for error in errors for name in _OTHER_UNITS.findall(error)}
    for section in (section for text in preprocessed for section in sections(text) if section.is_users):
        for match in _OTHER_UNITS.finditer(section.text):
            if match[0] in unknown:
                line = section.line + section.text.count("\n", 0, match.start()) - 1
                return (
                    f"{file_name(section.file)}:{line}: {match[0]} needs the vector or cube units, and the "
                    "simulator runs SIMT code only"
                )
    return None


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
    """`kernels/../common.h` becomes `common.h`, unless a link makes that another file."""
    short = os.path.normpath(name)
    return short if os.path.realpath(short) == os.path.realpath(name) else name
