"""Many messages at once. Arguments are rendered a conversion at a time, whichever formats they belong to."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from asc_dump.columns import strings
from asc_dump.columns.cells import Bytes, Cells, Ints, Mask
from asc_dump.columns.copying import counting, end_to_end, gather
from asc_dump.printf import numerals
from asc_dump.printf.catalog import Catalog
from asc_dump.printf.conversion import Conversion
from asc_dump.wire.dialects import WORD

_FEW_CONVERSIONS = 64


class Bodies(NamedTuple):
    """Where the parts of each message lie in a window of bytes: its slots, its format, and then its strings."""

    window: Bytes
    slots: Ints
    formats: Ints
    format_lengths: Ints
    ends: Ints

    def take(self, rows: Ints | slice) -> Bodies:
        return Bodies(self.window, self.slots[rows], self.formats[rows], self.format_lengths[rows], self.ends[rows])


class Arguments(NamedTuple):
    """All the arguments that one conversion prints."""

    conversion: Conversion
    steps: Ints  # where they belong among the steps of all the messages
    slots: numerals.Slots
    strings: Cells | None  # for %s: the whole text that each slot points to


class Expansion:
    """Messages as the steps of their formats, each a literal and the argument after it.

    `unusual` marks the messages that would bring a warning, or that columns do not serve. `format.render` takes those.
    """

    def __init__(self, bodies: Bodies, formats: Ints, catalog: Catalog) -> None:
        self._bodies = bodies
        self._catalog = catalog
        slot_counts = catalog.slot_count.take(formats)
        self.unusual: Mask = slot_counts * WORD != bodies.formats - bodies.slots
        counts = (slot_counts + 1) * ~self.unusual
        self._edges = end_to_end(counts)
        self._rows = np.arange(len(counts)).repeat(counts)
        self._entries = self._by_step(catalog.first_step.take(formats))
        self.arguments = list(self._by_conversion())

    def texts(self) -> Cells:
        literals = self._catalog.literals
        starts, lengths = np.empty((2, len(self._entries), 2), np.intp)
        starts[:, 0], lengths[:, 0] = literals.starts.take(self._entries), literals.lengths.take(self._entries)
        pool = self._spell(_printed, literals.pool, starts[:, 1], lengths[:, 1])
        text, offsets = gather(pool, starts.ravel(), lengths.ravel())
        return Cells.cut(text, offsets.take(2 * self._edges))

    def joined_arguments(self, spell: Callable[[Arguments], Cells]) -> Cells:
        """Each message without its literals, and with its arguments in another spelling."""
        starts, lengths = np.empty((2, len(self._entries)), np.intp)
        text, offsets = gather(self._spell(spell, np.empty(0, np.uint8), starts, lengths), starts, lengths)
        return Cells.cut(text, offsets.take(self._edges))

    def _spell(self, spell: Callable[[Arguments], Cells], pool: Bytes, starts: Ints, lengths: Ints) -> Bytes:
        """Fill in where the text of each step's argument lies. Returns the pool with those texts added."""
        last_steps = self._edges[1:][self._edges[1:] > 0] - 1
        starts[last_steps] = lengths[last_steps] = 0
        pools, base = [pool], len(pool)
        for arguments in self.arguments:
            cells = spell(arguments)
            starts[arguments.steps], lengths[arguments.steps] = cells.starts + base, cells.lengths
            pools.append(cells.pool)
            base += len(cells.pool)
        return np.concatenate(pools)

    def _by_step(self, firsts: Ints) -> Ints:
        """For each message, its first value counted up along its steps."""
        values = (firsts - self._edges[:-1]).take(self._rows)
        values += counting(len(values))
        return values

    def _by_conversion(self) -> Iterator[Arguments]:
        window, catalog = self._bodies.window, self._catalog
        slot_words = self._by_step(self._bodies.slots // WORD)
        all_slots = window[: len(window) // WORD * WORD].view("<u8").take(slot_words)
        kinds = catalog.kinds.take(self._entries)
        # Finding out which conversions occur pays only when the catalog has many.
        many = len(catalog.conversions) > _FEW_CONVERSIONS
        for kind in catalog.conversions.keys() & np.unique(kinds).tolist() if many else catalog.conversions:
            if not len(steps := (kinds == kind).nonzero()[0]):
                continue
            conversion, slots, texts = catalog.conversions[kind], all_slots.take(steps), None
            if conversion.narrows:
                values = slots.view(np.int64)
                self.unusual[self._rows[steps[(values < -(1 << 31)) | (values >= 1 << 32)]]] = True
            elif conversion.letter == "s":
                texts = self._strings(self._rows.take(steps), slot_words.take(steps) * WORD, slots)
            yield Arguments(conversion, steps, slots, texts)

    def _strings(self, owners: Ints, slot_offsets: Ints, slots: numerals.Slots) -> Cells:
        window, _, formats, format_lengths, ends = self._bodies.take(owners)
        starts = np.minimum(slot_offsets + np.minimum(slots, len(window)).astype(np.intp), ends)
        lengths = strings.lengths(window, starts)
        missing = (starts <= formats + format_lengths) | (starts + lengths >= ends) | (lengths >= strings.LONGEST)
        self.unusual[owners[missing]] = True
        return Cells(window, starts, lengths)


def _printed(arguments: Arguments) -> Cells:
    conversion, _, slots, texts = arguments
    if texts is None:
        return numerals.column(conversion, slots)
    if conversion.precision is not None:
        texts = Cells(texts.pool, texts.starts, np.minimum(texts.lengths, conversion.precision))
    return numerals.padded(conversion, texts.packed())  # so that the whole window need not be copied with them
