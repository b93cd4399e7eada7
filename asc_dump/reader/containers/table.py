"""Which container a file is, by its content alone."""

from __future__ import annotations

import io
import re
from collections.abc import Iterator
from itertools import chain

from asc_dump.errors import NotADump
from asc_dump.limits import KIB
from asc_dump.reader import framing
from asc_dump.reader.containers import rings
from asc_dump.reader.events import Buffer, Event
from asc_dump.reader.source import Source, Span
from asc_dump.wire.dialects import LEGACY_HEADER, READ_INFO, RING_HEADER
from asc_dump.wire.schemas import LEGACY_MAGIC, RING_MAGIC

_SNIFF = 4 * KIB
_BINARY_BYTES = re.compile(rb"[\x01-\x06\x0e-\x1a\x1c-\x1f]")
_FOREIGN = {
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


def read_source(source: Source, *, keep_resent: bool = False, in_folder: bool = False) -> Iterator[Event]:
    """The events of one input. Raises `NotADump` before the first of them."""
    if not source.read_available(0):
        raise NotADump(source.name, "the file is empty")
    if source.is_pipe and _opens_with_a_line(source):
        return _read_text(source, in_folder=False)

    whole = Span(source, 0)
    if framing.ring_header(whole, 0):
        return rings.read_rings(source, keep_resent=keep_resent)
    if buffer := rings.headerless_buffer(source, 0):
        return rings.read_headerless(source, buffer, 0, keep_resent=keep_resent)
    start = source.read(0, _SNIFF)
    if start.startswith(_TAR_MAGIC, _TAR_MAGIC_OFFSET) and b"\0" in start:
        raise NotADump(source.name, "a tar archive; unpack it and name the folder")
    if legacy := _read_legacy(whole, start):
        return legacy
    if _is_text(start):
        return _read_text(source, in_folder=in_folder)
    if _has_magic(start, RING_MAGIC) and len(start) < RING_HEADER.size:
        if source.growing:
            raise NotADump(source.name, "its header is not whole yet")
        return rings.read_rings(source, keep_resent=keep_resent)  # which reports the cut header
    for signature, cause in _FOREIGN.items():
        if start.startswith(signature) and not rings.headerless_buffer(source, RING_HEADER.size):
            raise NotADump(source.name, cause)
    if _is_log_with_nul(start):
        return _read_text(source, in_folder=False)
    if not _is_early_ring(start) and (rest := rings.read_damaged_start(source, keep_resent=keep_resent)):
        return rest
    if _has_magic(start, RING_MAGIC):
        raise NotADump(source.name, "an early ring of November 2025, with a 32-byte header, which is not supported")
    raise NotADump(source.name, "not a dump: it has no ring header, record or legacy block, and is not text")


def _opens_with_a_line(source: Source) -> bool:
    """A live log must not wait for the bytes that the other tests would read."""
    start = b""
    while len(start) < _SNIFF and _is_text(start):
        if b"\n" in start and len(start) > RING_HEADER.fields["length"].size:
            return True
        if not (more := source.read_available(len(start))):
            break
        start = (start + more)[:_SNIFF]
    return _is_text(start) and b"\n" in start


def _has_magic(start: bytes, magic: int) -> bool:
    field = (RING_HEADER if magic == RING_MAGIC else LEGACY_HEADER).fields["magic"]
    return start.startswith(magic.to_bytes(field.size, "little"), field.offset)


def _is_early_ring(start: bytes) -> bool:
    """Its header is as short as the legacy one, so its read info comes early."""
    return _has_magic(start, RING_MAGIC) and READ_INFO.matches(start, LEGACY_HEADER.size)


def _is_text(start: bytes) -> bool:
    return b"\0" not in start and len(_BINARY_BYTES.findall(start)) <= 2 + len(start) // 25


def _is_log_with_nul(start: bytes) -> bool:
    """A kernel can print one with %c."""
    from asc_dump.reader.logs import console

    mostly_text = _is_text(start.replace(b"\0", b"\1"))
    return mostly_text and console.has_runtime_line(Source("", io.BytesIO(start)))


def _read_legacy(whole: Span, start: bytes) -> Iterator[Event] | None:
    from asc_dump.reader.containers import legacy, wrapper

    source = whole.source
    if _has_magic(start, LEGACY_MAGIC):
        return legacy.read_legacy(whole)
    spaces, size = wrapper.spaces(source) or ([], 0)
    if used := [space for space in spaces if legacy.next_block(space, space.start, space.start + legacy.CORE_AREA)]:
        events = [legacy.read_legacy(space) for space in used]
        if not source.reaches(size):
            cut = Buffer(source.name, "legacy").problem("truncated", f"the operator dump should have {size:,} bytes")
            events.append(iter([cut]))
        return chain(*events)
    if legacy.next_block(whole, 0, legacy.CORE_AREA):
        return legacy.read_legacy(whole)
    if size and source.reaches(size) and not source.reaches(size + 1):
        raise NotADump(source.name, "an operator dump whose workspace holds no debug output")
    return None


def _read_text(source: Source, *, in_folder: bool) -> Iterator[Event]:
    from asc_dump.reader.logs import console

    if in_folder and not console.has_runtime_line(source):
        raise NotADump(source.name, "text with no line of the CANN runtime's")
    return console.read_console(source)
