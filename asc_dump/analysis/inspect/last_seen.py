"""Where each block was last seen, and which blocks stopped before the others."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable
from dataclasses import dataclass
from statistics import median
from typing import NamedTuple

import numpy as np

from asc_dump.analysis.inspect.steps import Steps, without_numbers
from asc_dump.columns import keys
from asc_dump.columns.cells import Cells, Mask
from asc_dump.printf.format import render
from asc_dump.reader.buffer import Buffer
from asc_dump.reader.messages import FEW, NONE, Messages
from asc_dump.records import Assert, Index, Message, Record, as_text
from asc_dump.wire.codes import CORE_TYPES
from asc_dump.wire.dialects import WORD


class _Unrendered(NamedTuple):
    """A stored message from its first slot on. Few blocks' texts are ever shown, so they are made when asked for."""

    body: bytes
    format: bytes
    slot_count: int


@dataclass(slots=True)
class Sighting:
    """What one block wrote."""

    core_type: str | None
    block: Index
    records: int = 0
    message: bytes | _Unrendered | None = None  # its last
    format: str | None = None  # of that message, where the input has formats
    step: int = 0  # that message's bit of `Steps`
    steps: int = 0  # the bits of all its messages
    has_failed: bool = False  # its last message is an assert
    behind: bool = False

    @property
    def text(self) -> str:
        if isinstance(message := self.message, _Unrendered):
            return as_text(render(message.format, message.body, 0, message.slot_count).text)
        return as_text(message or b"")


class LastSeen:
    """The blocks of one run.

    An unmarked line after an `[AIV Block n/8]` line may be any program's, so it is left out. Under the heads of CANN 8
    (which name a core) and Triton (which name no core type) it counts, since those writers mark no line.
    """

    def __init__(self, steps: Steps) -> None:
        self._steps = steps
        self._blocks: dict[tuple[str | None, Index], Sighting] = {}

    def add(self, record: Record, buffer: Buffer) -> None:
        if not (block := buffer.logical_block(record)):
            return
        if isinstance(record, Message) and record.maybe_foreign:
            follows_prefix = record.core is None and record.core_type
            if follows_prefix or record.data == b"\n":
                return
        sighting = self._of(record.core_type, block)
        sighting.records += 1
        if isinstance(record, Message):
            sighting.message, sighting.format = record.data, None if buffer.dialect.is_finished_text else record.format
            sighting.step = self._steps.bit(record.data, sighting.format)
            sighting.steps |= sighting.step
            sighting.has_failed = isinstance(record, Assert)

    def add_all(self, messages: Messages) -> None:
        """`add` for a whole table. Python loops over its blocks only, and numpy over its messages."""
        if len(messages) < FEW:
            for record in messages.records():
                self.add(record, messages.buffer)
            return
        blocks = messages.logical_blocks
        if not (is_a_blocks := (blocks[:, 0] != NONE) & ~_is_foreign(messages)).all():
            self.add_all(messages.filter(is_a_blocks))
            return
        writers = [messages.core_types, *blocks.T]
        rows = keys.order(writers)
        starts = np.flatnonzero(keys.changes([column.take(rows) for column in writers]))
        stops = np.append(starts[1:], len(rows))
        bits, lasts = self._steps.bits(messages), rows.take(stops - 1)
        numbers = (
            *(column.take(lasts) for column in (*writers, bits, messages.is_assert)),
            np.bitwise_or.reduceat(bits.take(rows), starts),
            stops - starts,
        )
        for (message, form), core_type, x, y, z, step, has_failed, steps, count in zip(
            _contents(messages.take(lasts)), *(column.tolist() for column in numbers)
        ):
            sighting = self._of(None if core_type == NONE else CORE_TYPES[core_type], (x, y, z))
            sighting.message, sighting.format, sighting.step, sighting.has_failed = message, form, step, has_failed
            sighting.steps |= steps
            sighting.records += count

    def writers(self) -> Collection[Sighting]:
        """Every block with a record, be it only a tensor."""
        return self._blocks.values()

    def sightings(self) -> list[Sighting]:
        """The blocks that printed, in order, each judged against the others of its type."""
        by_type: dict[str, list[Sighting]] = defaultdict(list)
        for sighting in self._blocks.values():
            if sighting.message is not None:
                by_type[sighting.core_type or ""].append(sighting)
        for peers in by_type.values():
            peers.sort(key=lambda sighting: sighting.block[::-1])
            _judge(peers)
        return [sighting for core_type in sorted(by_type) for sighting in by_type[core_type]]

    def _of(self, core_type: str | None, block: Index) -> Sighting:
        if not (sighting := self._blocks.get((core_type, block))):
            sighting = self._blocks[core_type, block] = Sighting(core_type, block)
        return sighting


def grouped(sightings: Iterable[Sighting]) -> list[list[Sighting]]:
    """Blocks of one type whose last messages are alike."""
    groups: dict[Hashable, list[Sighting]] = defaultdict(list)
    for sighting in sightings:
        likeness = without_numbers(sighting.text.encode()) if sighting.format is None else sighting.format
        groups[sighting.core_type, likeness].append(sighting)
    return list(groups.values())


def _is_foreign(messages: Messages) -> Mask:
    if messages.stored:
        return messages.maybe_foreign
    follows_prefix = (messages.cores == NONE) & (messages.core_types != NONE)
    is_blank = (messages.texts.lengths == 1) & messages.texts.ends_with(b"\n")
    is_foreign: Mask = messages.maybe_foreign & (follows_prefix | is_blank)
    return is_foreign


def _contents(messages: Messages) -> Iterable[tuple[bytes | _Unrendered, str | None]]:
    """Each message, and its format."""
    if not messages.stored or messages.stored.is_finished_text:
        return ((text, None) for text in messages.texts.tolist())
    bodies, catalog = messages.stored.bodies.take(messages["row"]), messages.stored.catalog
    copies = Cells(bodies.window, bodies.slots, bodies.ends - bodies.slots).tolist()
    forms = [catalog.formats[number] for number in messages.formats.tolist()]
    slot_counts = ((bodies.formats - bodies.slots) // WORD).tolist()
    return zip(map(_Unrendered, copies, forms, slot_counts), map(as_text, forms))


def _judge(peers: list[Sighting]) -> None:
    """Marks the blocks that are behind the pack, which is the largest group of blocks that ended on a like message.

    In a tie, the pack is a group that did not fail, and then the one that wrote more.
    """
    groups = grouped(peers)
    pack = max(groups, key=lambda group: (len(group), not group[0].has_failed, _typical_count(group)))
    is_tie = sum(len(group) == len(pack) for group in groups) > 1
    goal, passed, pack_count = 0, 0, _typical_count(pack)
    for sighting in pack:
        goal |= sighting.step
        passed |= sighting.steps
    for sighting in (sighting for group in groups if group is not pack for sighting in group):
        is_on_the_way = not sighting.step or bool(passed & sighting.step)  # the pack printed its last message too
        if goal and not sighting.steps & goal:
            # It never got there. But in a tie, blocks with different jobs would each be behind the other.
            sighting.behind = is_on_the_way or not is_tie
        else:
            # It stopped in an earlier round of a loop, unless it went on to a message that the pack never printed.
            sighting.behind = is_on_the_way and sighting.records < pack_count


def _typical_count(group: list[Sighting]) -> float:
    return median(sighting.records for sighting in group)
