"""Many messages at once. Arguments are rendered a conversion at a time, whichever formats they belong to."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from asc_dump.columns import strings
from asc_dump.columns.cells import Bytes, Cells, Ints, gather, ramps
from asc_dump.printf import numerals
from asc_dump.printf.catalog import Catalog
from asc_dump.printf.conversion import Conversion
from asc_dump.wire.dialects import WORD

_FEW_CONVERSIONS = 64
_SHORT = 64  # formats are compared at the width of the longest, so a few long ones are kept apart


class MessageTable(NamedTuple):
    """Where the parts of each message lie in a window of bytes."""

    window: Bytes
    slots: Ints
    formats: Ints
    format_lengths: Ints
    ends: Ints


def render(table: MessageTable, catalog: Catalog) -> tuple[Cells, NDArray[np.bool_]]:
    """The text of each message, and which messages are unusual: their text is to come from `format.render`."""
    numbers = _format_numbers(table, catalog)
    unusual = catalog.slot_count[numbers] * WORD != table.formats - table.slots
    counts = catalog.piece_count[numbers] * ~unusual
    pieces = ramps(catalog.first_piece[numbers], counts)
    rows = np.arange(len(counts)).repeat(counts)
    kinds, starts = catalog.piece_kind.take(pieces), catalog.piece_start.take(pieces)
    lengths = catalog.piece_length.take(pieces)

    words = table.window[: len(table.window) // WORD * WORD].view("<u8")
    first_words = table.slots // WORD
    pools, base = [catalog.text], len(catalog.text)
    for kind in _kinds_in(kinds, catalog):
        conversion, places = catalog.conversions[kind], np.flatnonzero(kinds == kind)
        if not len(places):
            continue
        owners = rows.take(places)
        slot_words = first_words.take(owners) + starts.take(places)
        slots = words.take(slot_words)
        if conversion.letter == "s":
            cells, missing = _strings(conversion, table, owners, slot_words * WORD, slots)
            unusual[owners[missing]] = True
        else:
            cells = numerals.column(conversion, slots)
            if conversion.narrows:
                values = slots.view(np.int64)
                unusual[owners[(values < -(1 << 31)) | (values >= 1 << 32)]] = True
        starts[places], lengths[places] = cells.starts + base, cells.lengths
        pools.append(cells.pool)
        base += len(cells.pool)

    text, offsets = gather(pools, starts, lengths)
    last_pieces = counts.cumsum()
    first, last = offsets[last_pieces - counts], offsets[last_pieces]
    return Cells(text, first, last - first), unusual


def _kinds_in(kinds: NDArray[np.int8], catalog: Catalog) -> list[int]:
    """The conversions that these pieces may hold. Counting them pays only when the catalog has many."""
    if len(catalog.conversions) <= _FEW_CONVERSIONS:
        return list(catalog.conversions)
    return [kind for kind in np.unique(kinds).tolist() if kind in catalog.conversions]


def _format_numbers(table: MessageTable, catalog: Catalog) -> Ints:
    numbers = np.empty(len(table.formats), np.intp)
    short = table.format_lengths < _SHORT
    for rows in (np.flatnonzero(short), np.flatnonzero(~short)):
        if len(rows):
            forms, groups = strings.group(table.window, table.formats[rows], table.format_lengths[rows])
            numbers[rows] = catalog.numbers(forms)[groups]
    return numbers


def _strings(
    conversion: Conversion, table: MessageTable, owners: Ints, slot_offsets: Ints, slots: numerals.Slots
) -> tuple[Cells, NDArray[np.bool_]]:
    ends = table.ends[owners]
    starts = np.minimum(slot_offsets + np.minimum(slots, len(table.window)).astype(np.intp), ends)
    lengths = strings.lengths(table.window, starts)
    format_ends = table.formats[owners] + table.format_lengths[owners]
    missing = (starts <= format_ends) | (starts + lengths >= ends) | (lengths >= strings.LONGEST)
    if conversion.precision is not None:
        lengths = np.minimum(lengths, conversion.precision)
    text, offsets = gather([table.window], starts, lengths)  # so that the whole window need not be copied later
    return numerals.padded(conversion, Cells(text, offsets[:-1], lengths)), missing
