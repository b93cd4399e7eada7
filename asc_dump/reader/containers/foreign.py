"""Files that are recognised only to be refused by name, with what to do instead."""

from __future__ import annotations

from typing import NoReturn

from asc_dump.errors import NotADump
from asc_dump.reader.containers import stream
from asc_dump.reader.containers.probe import Probe
from asc_dump.wire.dialects import LEGACY_HEADER, READ_INFO, RING_HEADER
from asc_dump.wire.schemas import RING_MAGIC

_SIGNATURES = {
    b"\x1f\x8b": "a gzip archive; pipe it in: gzip -dc FILE | asc-dump decode -",
    b"\xfd7zXZ\0": "an xz archive; pipe it in: xz -dc FILE | asc-dump decode -",
    b"BZh9": "a bzip2 archive; pipe it in: bzip2 -dc FILE | asc-dump decode -",
    b"\x28\xb5\x2f\xfd": "a zstd archive; pipe it in: zstd -dc FILE | asc-dump decode -",
    b"PK\x03\x04": "a zip archive; unpack it, or pipe it in: unzip -p FILE | asc-dump decode -",
    b"\x93NUMPY": "a numpy array, not a dump; compare a dump with it through diff --golden",
    **dict.fromkeys(
        [b"\xff\xfe", b"\xfe\xff"],
        "UTF-16 text; pipe it in as UTF-8: iconv -f UTF-16 -t UTF-8 FILE | asc-dump decode -",
    ),
}
_TAR_MAGIC, _TAR_MAGIC_OFFSET = b"ustar", 257


def is_tar(probe: Probe) -> bool:
    return probe.start.startswith(_TAR_MAGIC, _TAR_MAGIC_OFFSET) and b"\0" in probe.start


def refuse_tar(probe: Probe) -> NoReturn:
    raise NotADump(probe.source.name, "a tar archive; unpack it and name the folder")


def has_signature(probe: Probe) -> bool:
    """Damage to a stream file's header can spell a short signature, but then a record still follows the header."""
    return probe.start.startswith(tuple(_SIGNATURES)) and not stream.headerless_buffer(probe.source, RING_HEADER.size)


def refuse_by_signature(probe: Probe) -> NoReturn:
    cause = next(cause for signature, cause in _SIGNATURES.items() if probe.start.startswith(signature))
    raise NotADump(probe.source.name, cause)


def has_ring_magic(probe: Probe) -> bool:
    return probe.has_magic(RING_HEADER, RING_MAGIC)


def is_early_ring(probe: Probe) -> bool:
    """Its header is as short as the legacy one, so its read info comes early."""
    return has_ring_magic(probe) and READ_INFO.matches(probe.start, LEGACY_HEADER.size)


def refuse_early_ring(probe: Probe) -> NoReturn:
    raise NotADump(probe.source.name, "an early ring of November 2025, with a 32-byte header, which is not supported")
