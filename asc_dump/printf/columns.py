"""Many messages at once. Arguments are rendered a conversion at a time, whichever formats they belong to."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from asc_dump.columns import strings
from asc_dump.columns.cells import Bytes, Cells, Ints, Mask
from asc_dump.columns.copying import end_to_end, gather, ramps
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
    pieces: Ints  # where they belong among the pieces of all the messages
    slots: numerals.Slots
    strings: Cells | None  # for %s: the whole text that each slot points to


class Expansion:
    """Messages as pieces, each a literal or an argument.

    `unusual` marks the messages that would bring a warning, or that columns do not serve. `format.render` takes those.
    """

    def __init__(self, bodies: Bodies, formats: Ints, catalog: Catalog) -> None:
        self._bodies = bodies
        self._catalog = catalog
        self.unusual: Mask = catalog.slot_count.take(formats) * WORD != bodies.formats - bodies.slots
        counts = catalog.piece_count.take(formats) * ~self.unusual
        self._edges = end_to_end(counts)
        self._entries = ramps(catalog.first_piece.take(formats), counts, self._edges)
        self._starts = catalog.piece_start.take(self._entries)
        self.arguments = list(self._by_conversion(np.arange(len(counts)).repeat(counts)))

    def texts(self) -> Cells:
        return self._joined(_printed, self._catalog.texts.pool, self._catalog.piece_length.take(self._entries))

    def joined_arguments(self, spell: Callable[[Arguments], Cells]) -> Cells:
        """Each message without its literals, and with its arguments in another spelling."""
        return self._joined(spell, np.empty(0, np.uint8), np.zeros(len(self._entries), np.intp))

    def _joined(self, spell: Callable[[Arguments], Cells], literals: Bytes, lengths: Ints) -> Cells:
        starts, pools, base = self._starts.copy(), [literals], len(literals)
        for arguments in self.arguments:
            cells = spell(arguments)
            starts[arguments.pieces], lengths[arguments.pieces] = cells.starts + base, cells.lengths
            pools.append(cells.pool)
            base += len(cells.pool)
        text, offsets = gather(np.concatenate(pools), starts, lengths)
        return Cells.cut(text, offsets.take(self._edges))

    def _by_conversion(self, rows: Ints) -> Iterator[Arguments]:
        window, catalog = self._bodies.window, self._catalog
        words = window[: len(window) // WORD * WORD].view("<u8")
        first_words = self._bodies.slots // WORD
        kinds = catalog.piece_kind.take(self._entries)
        # Finding out which conversions occur pays only when the catalog has many.
        many = len(catalog.conversions) > _FEW_CONVERSIONS
        for kind in catalog.conversions.keys() & np.unique(kinds).tolist() if many else catalog.conversions:
            if not len(pieces := np.flatnonzero(kinds == kind)):
                continue
            conversion, owners = catalog.conversions[kind], rows.take(pieces)
            slot_words = first_words.take(owners) + self._starts.take(pieces)
            slots = words.take(slot_words)
            if conversion.narrows:
                values = slots.view(np.int64)
                self.unusual[owners[(values < -(1 << 31)) | (values >= 1 << 32)]] = True
            texts = self._strings(owners, slot_words * WORD, slots) if conversion.letter == "s" else None
            yield Arguments(conversion, pieces, slots, texts)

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
