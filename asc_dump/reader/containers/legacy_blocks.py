"""Where the blocks of a legacy workspace are, including those whose header is damaged, lost or out of place.

A core that had no work leaves its block as it found it, so a missing header proves nothing. What shows a loss is a
second trace of the block: its META record, a magic off the grid of blocks, or the device address in its header.
"""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Iterator
from heapq import merge
from itertools import islice, repeat
from types import SimpleNamespace
from typing import NamedTuple

from asc_dump import wording
from asc_dump.limits import KIB, MAX_RING, MIB
from asc_dump.printf.asserts import MARK as ASSERT_MARK
from asc_dump.reader import framing
from asc_dump.reader.source import Span
from asc_dump.wire import codes
from asc_dump.wire.dialects import HEAD, LEGACY, LEGACY_HEADER, LEGACY_META, WORD
from asc_dump.wire.kinds.tensor import PADDING
from asc_dump.wire.schemas import LEGACY_MAGIC

MOST_CORES = 108
FIRST_CUBE, FIRST_CUBE_ON_950 = 50, 72  # the cube cores' blocks follow the vector cores'
CORE_AREA = MOST_CORES * MIB  # the threads' slots follow it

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
    header: SimpleNamespace  # with its damaged fields put right, as far as they can be
    damage: str | None = None


def has_sound_block(span: Span) -> bool:
    """Unused blocks hold anything, so it takes a magic whose header starts at a multiple of its own length."""
    return any(_is_on_grid(block, span.start) for block in _marked(span, span.start + CORE_AREA))


def has_any_block(span: Span) -> bool:
    marked = _marked(span, span.start + CORE_AREA)
    return any(_is_on_grid(b, span.start) or _has_meta(span, b.position) for b in marked) or bool(_bare_metas(span))


def has_magic(span: Span, position: int) -> bool:
    return position >= span.start and span.read(position + _MAGIC_OFFSET, len(_MAGIC)) == _MAGIC


class Workspace:
    def __init__(self, span: Span) -> None:
        self._span = span
        self.end = span.source.size() if span.end is None else min(span.end, span.source.size())
        self.origin = span.start  # where block 0 would start, going by the latest block
        cores = [
            block
            for block in islice(_marked(span, span.start + CORE_AREA), MOST_CORES)
            if _is_on_grid(block, span.start) or (_is_possible(block.header) and _has_meta(span, block.position))
        ]
        sizes = Counter(block.header.len for block in cores)
        self.block_size: int = max(sizes, key=lambda size: (sizes[size], _alignment(size)), default=0) or math.gcd(
            self.end - span.start, *(position - span.start for position in _bare_metas(span))
        )
        bases = Counter(_base(block.header) for block in cores if block.header.dumpAddr)
        self._base = max(bases, key=lambda base: (bases[base], _alignment(base)), default=None)
        self._bases_in_place = {
            _base(block.header)
            for block in cores
            if block.position == span.start + block.header.core * block.header.len and _has_meta(span, block.position)
        }

    def blocks(self) -> Iterator[Block]:
        previous: Block | None = None
        for marked in _marked(self._span, None):
            origin = self.origin
            if block := self._placed(marked, previous):
                yield from self._unmarked(previous, block, {origin, self.origin})
                yield (previous := self._with_true_extent(block))
        yield from self._unmarked(previous, None, {self.origin})

    def _placed(self, block: Block, previous: Block | None) -> Block | None:
        """The block of a magic, or None for a magic that is only data. A shift moves `origin`."""
        position, header, _ = block
        index, off_grid = divmod(position - self.origin, self.block_size)
        is_cores = not off_grid and index < MOST_CORES
        if is_cores and header.core == index:
            return block if header.len == self.block_size else _repaired(block, "length", len=self.block_size)
        if _is_on_grid(block, self.origin) and not (previous and position < previous.position + previous.header.len):
            if not (is_cores and header.dumpAddr and header.len == self.block_size):
                return block
            if _base(header) + (header.core - index) * header.len in self._bases_in_place:
                return _repaired(block, "core number", core=index)
            return self._shifted(block) or block if index < header.core < MOST_CORES else block
        return self._shifted(block)

    def _shifted(self, block: Block) -> Block | None:
        position, header, _ = block
        if not (_is_possible(header) and _has_meta(self._span, position)):
            return None
        if header.len == self.block_size and header.core < MOST_CORES:
            shift = position - (self.origin + header.core * header.len)
            is_left_over = self._bases_in_place and _base(header) not in self._bases_in_place  # from an earlier launch
            if is_left_over or (shift % header.len and has_magic(self._span, position - shift)):
                return None
        elif position - self.origin >= MOST_CORES * self.block_size - header.len:
            shift = round(math.remainder(position - self.origin, header.len))
        else:
            return None
        self.origin += shift
        where = f"{wording.count(abs(shift), 'byte')} {'late' if shift > 0 else 'early'}"
        return block._replace(
            damage=f"the block starts {where}, so bytes were {'added' if shift > 0 else 'lost'} before it"
        )

    def _with_true_extent(self, block: Block) -> Block:
        """A `remainLen` that is too large would hide the last records. The device's write address still counts them."""
        position, header, _ = block
        hidden = 0 if self._base is None else _base(header) - self._base
        if 0 < hidden <= header.remainLen <= header.len:
            start = position + header.len - header.remainLen
            if framing.next_start(Span(self._span.source, start, start + hidden), start, LEGACY) is not None:
                return _repaired(block, "count of free bytes", remainLen=header.remainLen - hidden)
        return block

    def _unmarked(self, previous: Block | None, following: Block | None, origins: set[int]) -> Iterator[Block]:
        """The used blocks between two sound ones. Across a shift, they may lie on the grid of either."""
        neighbour = previous or following
        size = previous.header.len if previous else self.block_size
        start = self._span.start - LEGACY_HEADER.size
        if previous:
            start = previous.position + max(size - previous.header.remainLen, LEGACY_HEADER.size)
        stop = (following.position if following else self.end) - _FIRST_RECORD
        for position, origin in merge(
            *(zip(range(start + (o - start) % size, stop + 1, size), repeat(o)) for o in origins)
        ):
            if position >= start and (block := self._traces(position, (position - origin) // size, size, neighbour)):
                yield block
                start = position + size // 2

    def _traces(self, position: int, index: int, size: int, neighbour: Block | None) -> Block | None:
        """The block at a place on the grid that has no sound header, if anything shows that it was used."""
        span, cores = self._span, neighbour.header.blockNum if neighbour else 0
        data = span.read_padded(position, _FIRST_RECORD) if position >= span.start else bytes(_FIRST_RECORD)
        header = LEGACY_HEADER.parse(data)
        if (header.len, header.core, header.blockNum) == (size, index, cores or header.blockNum):
            return Block(position, header, "the block's magic is damaged")
        if header.magic == LEGACY_MAGIC and (header.core == index or index >= MOST_CORES):
            return _repaired(Block(position, header), "length", len=size)
        body = Span(span.source, max(position, span.start), min(position + size, self.end))
        first: int | None = position + LEGACY_HEADER.size
        damage = "the block's header is lost, so its records are read as far as they link up"
        if header.magic != LEGACY_MAGIC and not _has_meta(span, position):
            if not any(0 <= index - core < cores for core in (0, FIRST_CUBE, FIRST_CUBE_ON_950)):
                return None  # no core of the launch
            assertion = next(framing.find(body, ASSERT_MARK, body.start), None)
            first = _first_record(body, max(position + _SEARCHED, assertion or 0))
            if assertion is not None and (first is None or assertion < first):
                damage = "the block's start is lost, and with it a failed assert, of which only the text is left"
            elif first is None and not (index and (header.len, header.core) == (size, index)):
                return None
        used = _end_of_chain(body, first) - position if first else LEGACY_HEADER.size
        fields = {"len": size, "core": max(index, 0), "blockNum": cores, "remainLen": size - used}
        return Block(position, LEGACY_HEADER.parse(LEGACY_HEADER.build(**fields)), damage)


def _marked(span: Span, stop: int | None) -> Iterator[Block]:
    """Each magic that has room for a header around it. A block that another one follows is not searched."""
    start = span.start
    while (magic := next(framing.find(span, _MAGIC, start + _MAGIC_OFFSET, stop), None)) is not None:
        position = magic - _MAGIC_OFFSET
        if len(data := span.read(position, LEGACY_HEADER.size)) < LEGACY_HEADER.size:
            return
        header = LEGACY_HEADER.parse(data)
        start = position + (header.len if _is_possible(header) and has_magic(span, position + header.len) else 1)
        yield Block(position, header)


def _bare_metas(span: Span) -> list[int]:
    """The blocks that only a META record and the record after it give away."""
    metas = framing.find(span, _META_HEAD, span.start + LEGACY_HEADER.size, span.start + CORE_AREA)
    starts = (at - LEGACY_HEADER.size for at in metas if (at - span.start) % _SMALLEST_BLOCK == LEGACY_HEADER.size)
    return [at for at in starts if _has_meta(span, at) and framing.is_convincing(span, at + _FIRST_RECORD, LEGACY)]


def _has_meta(span: Span, block: int) -> bool:
    meta = span.read(block + LEGACY_HEADER.size, LEGACY_META.size)
    return len(meta) == LEGACY_META.size and meta.startswith(_META_HEAD) and not LEGACY_META.parse(meta).resv


def _first_record(span: Span, stop: int) -> int | None:
    start = span.start
    while (found := framing.next_start(span, start, LEGACY, stop)) is not None and not _is_no_accident(span, found):
        start = found + 1
    return found


def _is_no_accident(span: Span, position: int) -> bool:
    """Small integers that earlier work left behind can pass for a record.

    They hardly make a message with a format, a tensor whose two sizes agree, or several other records in a row.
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


def _end_of_chain(span: Span, position: int) -> int:
    while extent := framing.measure(span, position, LEGACY):
        position += extent.size
    return position


def _is_possible(header: SimpleNamespace) -> bool:
    return bool(LEGACY_HEADER.size <= header.len <= MAX_RING and header.len % WORD == 0)


def _is_on_grid(block: Block, origin: int) -> bool:
    return _is_possible(block.header) and (block.position - origin) % block.header.len == 0


def _base(header: SimpleNamespace) -> int:
    """The workspace's device address, which all the blocks of one launch agree on."""
    return int(header.dumpAddr - (header.len - header.remainLen) - header.core * header.len)


def _alignment(number: int) -> int:
    """Of two sizes or addresses, the rounder one is the undamaged one."""
    return number & -number


def _repaired(block: Block, name: str, **fields: int) -> Block:
    header = SimpleNamespace(**vars(block.header) | fields)
    return Block(block.position, header, block.damage or f"the block's {name} is damaged")
