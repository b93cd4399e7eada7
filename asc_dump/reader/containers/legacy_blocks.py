"""Finding the used blocks of a legacy workspace, by their headers or by what a damaged one leaves behind.

The blocks are of one size, and core n writes block n. An idle core leaves old bytes in its block, so a missing header
alone is no damage.
"""

from __future__ import annotations

import math
import re
from collections.abc import Iterator
from itertools import islice
from types import SimpleNamespace
from typing import NamedTuple

from asc_dump import wording
from asc_dump.limits import KIB, MAX_RING, MIB
from asc_dump.printf.asserts import MARK as ASSERT_MARK
from asc_dump.reader.binary import framing
from asc_dump.reader.source import Span
from asc_dump.wire import codes
from asc_dump.wire.dialects import HEAD, LEGACY, LEGACY_HEADER, LEGACY_META, WORD
from asc_dump.wire.kinds.tensor import PADDING
from asc_dump.wire.schemas import LEGACY_MAGIC

MOST_CORES = 108
FIRST_CUBE, FIRST_CUBE_ON_950 = 50, 72  # the cube cores' blocks follow the vector cores'
CORE_AREA = MOST_CORES * MIB  # the SIMT threads' blocks, which are smaller, follow it

_MAGIC = LEGACY_MAGIC.to_bytes(LEGACY_HEADER.fields["magic"].size, "little")
_MAGIC_OFFSET = LEGACY_HEADER.offset("magic")
_META_HEAD = HEAD.build(type=codes.META, length=LEGACY_META.size - HEAD.size)
_FIRST_RECORD = LEGACY_HEADER.size + LEGACY_META.size
_SMALLEST_BLOCK = 1 * KIB
_SEARCHED = 4 * KIB  # how far into a block with neither header nor META a record is sought
_LINKED = 3  # records in a row that are no accident
_TEXT = re.compile(rb"[\t\n -~]{3}")


class Block(NamedTuple):
    position: int
    header: SimpleNamespace  # a stand-in, if the real one is damaged
    damage: str | None = None


def has_sound_block(span: Span) -> bool:
    """Whether some header starts at a multiple of its own length.

    A magic alone proves nothing, since idle blocks hold anything.
    """
    return any(_is_aligned(block, span.start) for block in _with_magic(span, span.start + CORE_AREA))


def has_block(span: Span) -> bool:
    blocks = _with_magic(span, span.start + CORE_AREA)
    return any(_is_aligned(b, span.start) or _has_meta(span, b.position) for b in blocks) or bool(_bare_metas(span))


def has_magic(span: Span, position: int) -> bool:
    return position >= span.start and span.read(position + _MAGIC_OFFSET, len(_MAGIC)) == _MAGIC


class Workspace:
    def __init__(self, span: Span) -> None:
        self._span = span
        self.end = span.source.size() if span.end is None else min(span.end, span.source.size())
        self.origin = span.start  # where block 0 would start; it moves where bytes were lost or added
        found = [
            block
            for block in islice(_with_magic(span, span.start + CORE_AREA), MOST_CORES)
            if _is_aligned(block, span.start) or (_has_possible_length(block) and _has_meta(span, block.position))
        ]
        in_place = [block for block in found if block.position == span.start + block.header.core * block.header.len]
        # The position of any block but the first proves its length.
        witness = next(iter([block for block in in_place if block.header.core] or found), None)
        self._block_size: int = witness.header.len if witness else math.gcd(self.end - span.start, *_bare_metas(span))
        self._addresses = [
            _address(block.header) for block in in_place if block.header.dumpAddr and _has_meta(span, block.position)
        ]

    def blocks(self) -> Iterator[Block]:
        previous: Block | None = None
        for found in _with_magic(self._span, None):
            origin = self.origin
            if block := self._if_sound(found, previous) or self._if_shifted(found):
                yield from self._damaged_between(previous, block, origin)
                yield (previous := self._with_hidden_records(block))
        yield from self._damaged_between(previous, None, self.origin)

    def _if_sound(self, block: Block, previous: Block | None) -> Block | None:
        """The block, unless its header disagrees with where it lies."""
        position, header, _ = block
        index = (position - self.origin) // self._block_size
        if not _is_aligned(block, self.origin) or (previous and position < previous.position + previous.header.len):
            return None
        if index >= MOST_CORES or header.core == index:
            return block if index >= MOST_CORES or header.len == self._block_size else None
        # It names another core. That is damage if its address is this workspace's, by either number.
        addresses = {_address(header) + (header.core - core) * header.len for core in (index, header.core)}
        return None if header.dumpAddr and not addresses.isdisjoint(self._addresses or addresses) else block

    def _if_shifted(self, block: Block) -> Block | None:
        """A whole header in the wrong place. Later blocks are expected to be out by as much."""
        position, header, _ = block
        if not (_has_possible_length(block) and _has_meta(self._span, position)):
            return None
        if header.len == self._block_size and header.core < MOST_CORES:
            shift = position - (self.origin + header.core * header.len)
            is_left_over = self._addresses and _address(header) not in self._addresses  # from an earlier launch
            if is_left_over or (shift % header.len and has_magic(self._span, position - shift)):
                return None
        elif position - self.origin >= MOST_CORES * self._block_size - min(header.len, self._block_size):
            # A SIMT thread's block. Its header names no place, so it belongs at the nearest multiple of its length.
            shift = round(math.remainder(position - self.origin, header.len))
        else:
            return None
        self.origin += shift
        amount, (when, how) = wording.count(abs(shift), "byte"), ("late", "added") if shift > 0 else ("early", "lost")
        return block._replace(damage=f"the block starts {amount} {when}, so bytes were {how} before it")

    def _with_hidden_records(self, block: Block) -> Block:
        """A `remainLen` that is too large hides the last records. The header's address then fits no other block's."""
        position, header, _ = block
        if len(self._addresses) > 1 and self._addresses.count(_address(header)) == 1:
            relinked = self._relinked(position, position + LEGACY_HEADER.size, vars(header))
            if relinked.header.remainLen < header.remainLen <= header.len:
                return relinked
        return block

    def _damaged_between(self, previous: Block | None, following: Block | None, old_origin: int) -> Iterator[Block]:
        """The used blocks between two sound ones. If the second is shifted, they may lie before or after the shift."""
        neighbour = previous or following
        size = previous.header.len if previous else self._block_size
        start = self._span.start - LEGACY_HEADER.size
        if previous:
            start = previous.position + max(size - previous.header.remainLen, LEGACY_HEADER.size)
        limit = following.position if following else self.end
        stop = limit - _FIRST_RECORD + 1
        places = {
            p: (p - o) // size for o in (old_origin, self.origin) for p in range(start + (o - start) % size, stop, size)
        }
        for position, core in sorted(places.items()):
            fields = {"len": size, "core": max(core, 0), "blockNum": neighbour.header.blockNum if neighbour else 0}
            if position >= start and (block := self._remains(position, fields, limit)):
                yield block
                start = position + max(size // 2, size - block.header.remainLen)

    def _remains(self, position: int, fields: dict[str, int], limit: int) -> Block | None:
        """A block that lacks a sound header, if anything before `limit` shows that it was used.

        `fields` are what its header should have.
        """
        span, core, cores = self._span, fields["core"], fields["blockNum"]
        if has_magic(span, position) or _has_meta(span, position):
            return self._relinked(position, position + LEGACY_HEADER.size, fields)
        if not any(0 <= core - first < cores for first in (0, FIRST_CUBE, FIRST_CUBE_ON_950)):
            return None  # no core of the launch
        body = Span(span.source, max(position, span.start), min(position + fields["len"], limit))
        assertion = next(framing.find(body, ASSERT_MARK, body.start), None)
        first = _first_record(body, max(position + _SEARCHED, assertion or 0))
        block = self._relinked(position, first, fields)
        if assertion is not None and (first is None or assertion < first):
            return block._replace(
                damage="the block's start is lost, and with it a failed assert, of which only the text is left"
            )
        header = LEGACY_HEADER.parse(body.read_padded(body.start, LEGACY_HEADER.size))
        return block if first is not None or (core and (header.len, header.core) == (fields["len"], core)) else None

    def _relinked(self, position: int, first: int | None, fields: dict[str, int]) -> Block:
        """A block whose header is not believed. It is used as far as its records follow one another from `first`."""
        body = Span(self._span.source, self._span.start, min(position + fields["len"], self.end))
        end = first or position + LEGACY_HEADER.size
        while first and (extent := framing.measure(body, end, LEGACY)):
            end += extent.size
        header = LEGACY_HEADER.parse(LEGACY_HEADER.build(**fields | {"remainLen": position + fields["len"] - end}))
        return Block(position, header, "the block's header is damaged, so its records are read as far as they link up")


def _with_magic(span: Span, stop: int | None) -> Iterator[Block]:
    """Each magic that has room for a header around it. A block that another one follows is not searched."""
    start = span.start
    while (magic := next(framing.find(span, _MAGIC, start + _MAGIC_OFFSET, stop), None)) is not None:
        position = magic - _MAGIC_OFFSET
        if len(data := span.read(position, LEGACY_HEADER.size)) < LEGACY_HEADER.size:
            return
        block = Block(position, LEGACY_HEADER.parse(data))
        end = position + block.header.len
        start = end if _has_possible_length(block) and has_magic(span, end) else position + 1
        yield block


def _bare_metas(span: Span) -> list[int]:
    """How far into the span each block starts that has a META record and another record, whatever its header."""
    metas = framing.find(span, _META_HEAD, span.start + LEGACY_HEADER.size, span.start + CORE_AREA)
    starts = (at - LEGACY_HEADER.size for at in metas if (at - span.start) % _SMALLEST_BLOCK == LEGACY_HEADER.size)
    used = (at for at in starts if _has_meta(span, at) and framing.is_convincing(span, at + _FIRST_RECORD, LEGACY))
    return [at - span.start for at in used]


def _has_meta(span: Span, block: int) -> bool:
    meta = span.read(block + LEGACY_HEADER.size, LEGACY_META.size)
    return len(meta) == LEGACY_META.size and meta.startswith(_META_HEAD) and not LEGACY_META.parse(meta).resv


def _first_record(span: Span, stop: int) -> int | None:
    start = span.start
    while (found := framing.next_start(span, start, LEGACY, stop)) is not None and not _is_no_accident(span, found):
        start = found + 1
    return found


def _is_no_accident(span: Span, position: int) -> bool:
    """Whether a real record starts here, and not small integers that earlier work left behind.

    Those hardly make a message with a format, a tensor whose two sizes agree, or several other records in a row.
    """
    for _ in range(_LINKED):
        if not (framing.is_convincing(span, position, LEGACY) and (extent := framing.measure(span, position, LEGACY))):
            return False
        layout = LEGACY.layouts[extent.type]
        head = layout.parse(span.read(position, layout.size))
        if extent.type in LEGACY.message_types:
            return bool(_TEXT.match(span.read(position + layout.offset("fmtOffset") + head.fmtOffset, WORD)))
        if extent.type == codes.TENSOR:
            data = extent.size - layout.size
            return bool(head.dumpSize and not (head.bufferId or data % PADDING) and extent.size - extent.used < PADDING)
        position += extent.size
    return True


def _has_possible_length(block: Block) -> bool:
    return bool(LEGACY_HEADER.size <= block.header.len <= MAX_RING and block.header.len % WORD == 0)


def _is_aligned(block: Block, origin: int) -> bool:
    return _has_possible_length(block) and (block.position - origin) % block.header.len == 0


def _address(header: SimpleNamespace) -> int:
    """The device address of the whole workspace. Every sound header of a launch gives the same one."""
    return int(header.dumpAddr - (header.len - header.remainLen) - header.core * header.len)
