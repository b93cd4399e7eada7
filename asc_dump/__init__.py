"""Decode the debug output of Ascend C kernels: `for record in asc_dump.read(path)`."""

from __future__ import annotations

import os
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from asc_dump.errors import AscDumpError, InputError, NotADump, UsageError
from asc_dump.records import Assert, Fault, Message, Printf, Problem, Record, Tensor, Timestamp

if TYPE_CHECKING:
    from asc_dump.comparing import Difference, Result, compare
    from asc_dump.reader.file_objects import Readable

__version__ = "0.1.0"
__all__ = [
    "AscDumpError",
    "Assert",
    "Difference",
    "Fault",
    "InputError",
    "Message",
    "NotADump",
    "Printf",
    "Problem",
    "Record",
    "Result",
    "Tensor",
    "Timestamp",
    "UsageError",
    "compare",
    "read",
]


def __getattr__(name: str) -> Any:
    """`compare` and its types need numpy, so they are loaded on first use."""
    if name not in ("compare", "Difference", "Result"):
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from asc_dump import comparing

    return getattr(comparing, name)


def read(path: str | os.PathLike[str] | Readable, *, keep_resent: bool = False) -> Iterator[Record]:
    """Yield the records of a dump file, a folder of them, or standard input (`-`), lazily and in order.

    `path` may also be a binary file object, which is read from where it stands and is left open.
    Damage inside a dump is yielded as a `Problem`. An input that is missing or is no dump raises `InputError`.
    """
    # Imported here so that `import asc_dump` does not load numpy before the command line has set it up.
    from asc_dump.reader.decode import decode, records_of
    from asc_dump.reader.file_objects import read_file_object
    from asc_dump.reader.inputs import read_paths

    if isinstance(path, str | bytes | os.PathLike):
        events = read_paths([os.fsdecode(path)], keep_resent=keep_resent)
    else:
        events = read_file_object(path, keep_resent=keep_resent)
    for item in decode(events):
        if isinstance(item, InputError):
            raise item
        yield from records_of(item)
