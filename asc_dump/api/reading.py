"""`asc_dump.read`"""

from __future__ import annotations

import os
from collections.abc import Iterator

from asc_dump.errors import InputError
from asc_dump.reader.decoding.decoder import decode, records_of
from asc_dump.reader.inputs.file_objects import Readable, read_file_object
from asc_dump.reader.inputs.paths import read_paths
from asc_dump.records import Record


def read(path: str | os.PathLike[str] | Readable, *, keep_resent: bool = False) -> Iterator[Record]:
    """Yield the records of a dump file, a folder of them, or standard input (`-`), lazily and in order.

    `path` may also be a binary file object, which is read from where it stands and is left open.
    Damage inside a dump is yielded as a `Problem`. An input that is missing or is no dump raises `InputError`.
    """
    if isinstance(path, str | bytes | os.PathLike):
        events = read_paths([os.fsdecode(path)], keep_resent=keep_resent)
    else:
        events = read_file_object(path, keep_resent=keep_resent)
    for item in decode(events):
        if isinstance(item, InputError):
            raise item
        yield from records_of(item)
