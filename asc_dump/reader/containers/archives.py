"""Telling an archive by its content. Raw values can spell a short signature, so what follows one must fit too."""

from __future__ import annotations

import re
import tarfile
import zlib
from collections.abc import Callable

from asc_dump.limits import KIB

Read = Callable[[int, int], bytes]  # an offset in the file and a size, to those bytes

# Each format is named as a message would name it.
GZIP, XZ, BZIP2, ZSTD = "a gzip archive", "an xz archive", "a bzip2 archive", "a zstd archive"
TAR, ZIP = "a tar archive", "a zip archive"

_SAMPLE = 4 * KIB
_LONG_SIGNATURES = {
    rb"\xfd7zXZ\0": XZ,
    rb"BZh[1-9]1AY&SY": BZIP2,
    rb"7z\xbc\xaf\x27\x1c": "a 7z archive",
    rb"Rar!\x1a\x07": "a rar archive",
    # A member's header, with a known version, a known method, and a name.
    rb"PK\x03\x04[\0-\x3f]...[\0\x08\x09\x0c\x0e\x5d\x63]\0.{16}(?!\0\0).[\0-\x03]..[^\0-\x1f]": ZIP,
    rb"PK\x05\x06\0{18}\Z": ZIP,  # with no member
}
_ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"
_ZSTD_LARGEST_BLOCK = 128 * KIB
_ZSTD_REPEATED_BYTE, _ZSTD_RESERVED = 1, 3  # kinds of block


def archive_format(read: Read) -> str | None:
    start = read(0, _SAMPLE)
    for signature, name in _LONG_SIGNATURES.items():
        if re.match(signature, start, re.DOTALL):
            return name
    if is_tar(start):
        return TAR
    if _is_gzip(start):
        return GZIP
    return ZSTD if _is_zstd(read) else None


def is_tar(start: bytes) -> bool:
    try:
        tarfile.TarInfo.frombuf(start[: tarfile.BLOCKSIZE], "utf-8", "replace")  # it tests the header's checksum
    except tarfile.HeaderError:
        return False
    return start.startswith(b"ustar", 257)


def _is_gzip(start: bytes) -> bool:
    """Whether the sample is gzip. A few bytes of anything may unpack, so it must unpack to its end."""
    decompressor = zlib.decompressobj(zlib.MAX_WBITS | 16)
    try:
        unpacked = decompressor.decompress(start)
    except zlib.error:
        return False
    return decompressor.eof or (len(start) == _SAMPLE and bool(unpacked))


def _is_zstd(read: Read) -> bool:
    """Whether blocks link up from the frame's header to its end. RFC 8878 has the layout."""
    head = read(0, 5)
    if head[:-1] != _ZSTD_MAGIC:
        return False
    flags = head[-1]
    is_single_segment, checksum_size = flags >> 5 & 1, 4 * (flags >> 2 & 1)
    position = len(head) + (not is_single_segment) + (0, 1, 2, 4)[flags & 3] + (is_single_segment, 2, 4, 8)[flags >> 6]
    while fields := int.from_bytes(read(position, 3), "little"):
        is_last, kind, size = fields & 1, fields >> 1 & 3, fields >> 3
        if kind == _ZSTD_RESERVED or size > _ZSTD_LARGEST_BLOCK:
            return False
        position += 3 + (1 if kind == _ZSTD_REPEATED_BYTE else size)
        if is_last:
            end = position + checksum_size
            return bool(read(end - 1, 1)) and read(end, len(_ZSTD_MAGIC)) in (b"", _ZSTD_MAGIC)
    return False
