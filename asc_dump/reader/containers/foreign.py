"""Files that are recognised only to be refused by name, with what to do instead."""

from __future__ import annotations

import codecs
import re
from typing import NoReturn

from asc_dump.errors import NotADump
from asc_dump.reader.containers import archives
from asc_dump.reader.containers.probe import Probe
from asc_dump.wire.dialects import LEGACY_HEADER, READ_INFO, RING_HEADER
from asc_dump.wire.schemas import RING_MAGIC

_UNPACKING = {
    archives.GZIP: "pipe it in: gzip -dc FILE | asc-dump decode -",
    archives.XZ: "pipe it in: xz -dc FILE | asc-dump decode -",
    archives.BZIP2: "pipe it in: bzip2 -dc FILE | asc-dump decode -",
    archives.ZSTD: "pipe it in: zstd -dc FILE | asc-dump decode -",
    archives.ZIP: "unpack it, or pipe it in: unzip -p FILE | asc-dump decode -",
}
_NO_TEXT = re.compile(r"[\0-\x06\x0e-\x1a\ufffd]")


def is_tar(probe: Probe) -> bool:
    return archives.is_tar(probe.start)


def refuse_tar(probe: Probe) -> NoReturn:
    raise NotADump(probe.source.name, f"{archives.TAR}; unpack it and name the folder")


def has_signature(probe: Probe) -> bool:
    return bool(_what_it_is(probe))


def refuse_by_signature(probe: Probe) -> NoReturn:
    raise NotADump(probe.source.name, _what_it_is(probe))


def _what_it_is(probe: Probe) -> str:
    if archive := archives.archive_format(probe.source.read):
        return f"{archive}; {_UNPACKING.get(archive, 'unpack it first')}"
    if probe.start.startswith(b"\x93NUMPY"):
        return "a numpy array, not a dump; compare a dump with it through diff --golden"
    if _is_utf16(probe.start):
        return "UTF-16 text; pipe it in as UTF-8: iconv -f UTF-16 -t UTF-8 FILE | asc-dump decode -"
    return ""


def _is_utf16(start: bytes) -> bool:
    """A byte order mark is only two bytes, so the rest must be text too.

    The last character may be cut, and is ignored.
    """
    has_mark = start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return has_mark and not _NO_TEXT.search(start.decode("utf-16", "replace")[:-1])


def has_ring_magic(probe: Probe) -> bool:
    return probe.has_magic(RING_HEADER, RING_MAGIC)


def is_early_ring(probe: Probe) -> bool:
    """Whether it is a ring of November 2025. That had a 32-byte header, so its read info comes early."""
    return has_ring_magic(probe) and READ_INFO.matches(probe.start, LEGACY_HEADER.size)


def refuse_early_ring(probe: Probe) -> NoReturn:
    raise NotADump(probe.source.name, "an early ring of November 2025, with a 32-byte header, which is not supported")
