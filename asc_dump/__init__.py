"""Decode the debug output of Ascend C kernels: `for record in asc_dump.read(path)`."""

from __future__ import annotations

import os
from collections.abc import Iterator
from typing import TYPE_CHECKING

from asc_dump.errors import AscDumpError, InputError, NotADump
from asc_dump.records import Assert, Fault, Message, Printf, Problem, Record, Tensor, Timestamp

if TYPE_CHECKING:
    from asc_dump.reader.file_objects import Readable

__version__ = "0.1.0"
__all__ = [
    "AscDumpError",
    "Assert",
    "Fault",
    "InputError",
    "Message",
    "NotADump",
    "Printf",
    "Problem",
    "Record",
    "Tensor",
    "Timestamp",
    "read",
]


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
