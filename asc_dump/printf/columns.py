"""Many messages at once. Arguments are rendered a conversion at a time, whichever formats they belong to."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import numpy as np

from asc_dump.columns import keys, strings
from asc_dump.columns.cells import Bytes, Cells, Ints, Mask
from asc_dump.columns.padding import concat_text
from asc_dump.printf import numerals
from asc_dump.printf.catalog import Catalog
from asc_dump.printf.conversion import Conversion
from asc_dump.wire.dialects import WORD

_FEW_VALUES = 8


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
    slots: numerals.Slots
    strings: Cells | None  # for %s: the whole text that each slot points to


class _Part(NamedTuple):
    """The arguments that stand at one position in a group's messages, and that one conversion prints."""

    members: Ints | slice  # in the group
    kind: int
    place: slice  # among that conversion's arguments


class _Group(NamedTuple):
    """The messages that have one number of arguments."""

    rows: Ints
    first_steps: Ints  # of their formats; just one if they all have the same
    positions: list[list[_Part]]


class Expansion:
    """Expands many messages. It groups them by their number of arguments, and the arguments by conversion.

    `unusual` marks the messages that would bring a warning, or that columns do not serve. `format.render` takes those.
    """

    def __init__(self, bodies: Bodies, formats: Ints, catalog: Catalog) -> None:
        self._bodies = bodies
        self._catalog = catalog
        slot_counts = catalog.slot_count.take(formats)
        self.unusual: Mask = slot_counts * WORD != bodies.formats - bodies.slots
        self._sources: dict[int, list[tuple[Ints, Ints]]] = defaultdict(list)  # by kind: rows, and their slots' words
        self._counts: Counter[int] = Counter()
        self._groups = [
            self._group(rows, formats.take(rows), count)
            for count, rows in _by_value(np.where(self.unusual, -1, slot_counts))
        ]
        self._arguments = {kind: self._read(catalog.conversions[kind], parts) for kind, parts in self._sources.items()}

    def texts(self) -> Cells:
        return self._joined(_printed, with_literals=True)

    def joined_arguments(self, spell: Callable[[Arguments], Cells]) -> Cells:
        """Each message's arguments, spelled by `spell` and joined, without the text between them. JSON needs this."""
        return self._joined(spell, with_literals=False)

    def _group(self, rows: Ints, formats: Ints, slot_count: int) -> _Group:
        steps = self._catalog.first_step.take(formats[:1] if _is_constant(formats) else formats)
        group, first_words = _Group(rows, steps, []), self._bodies.slots.take(rows) // WORD
        for position in range(slot_count):
            kinds, parts = self._catalog.kinds.take(steps + position), []
            by_kind: Iterable[tuple[int, Ints | slice]] = _by_value(kinds)
            for kind, members in [(kinds.item(0), slice(None))] if _is_constant(kinds) else by_kind:
                words, start = first_words[members] + position, self._counts[kind]
                self._sources[kind].append((rows[members], words))
                self._counts[kind] += len(words)
                parts.append(_Part(members, kind, slice(start, start + len(words))))
            group.positions.append(parts)
        return group

    def _joined(self, spell: Callable[[Arguments], Cells], *, with_literals: bool) -> Cells:
        spelled = {kind: spell(arguments) for kind, arguments in self._arguments.items()}
        texts = []
        for group in self._groups:
            columns: list[Cells | bytes] = [b""] * (2 * len(group.positions) + 1)
            columns[1::2] = (_position(parts, spelled, len(group.rows)) for parts in group.positions)
            if with_literals:
                columns[::2] = self._literals(group)
            texts.append((group.rows, concat_text(len(group.rows), columns)))
        return Cells.merged(len(self.unusual), texts)

    def _literals(self, group: _Group) -> Iterator[Cells | bytes]:
        literals = self._catalog.literals
        for position in range(len(group.positions) + 1):
            numbers = self._catalog.literal_numbers.take(group.first_steps + position)
            yield literals.item(numbers.item(0)) if _is_constant(numbers) else literals[numbers]

    def _read(self, conversion: Conversion, parts: list[tuple[Ints, Ints]]) -> Arguments:
        window = self._bodies.window
        rows, words = map(np.concatenate, zip(*parts))
        slots = window[: len(window) // WORD * WORD].view("<u8").take(words)
        if conversion.narrows:
            values = slots.view(np.int64)
            self.unusual[rows[(values < -(1 << 31)) | (values >= 1 << 32)]] = True
        elif conversion.letter == "c":
            is_nul = slots.astype(np.uint8) == 0
            self.unusual[rows[is_nul]] = True
            slots[is_nul] = ord(" ")  # `concat_text` takes no NUL, not even in a row that is never shown
        texts = self._strings(rows, words * WORD, slots) if conversion.letter == "s" else None
        return Arguments(conversion, slots, texts)

    def _strings(self, owners: Ints, slot_offsets: Ints, slots: numerals.Slots) -> Cells:
        window, _, formats, format_lengths, ends = self._bodies.take(owners)
        starts = np.minimum(slot_offsets + np.minimum(slots, len(window)).astype(np.intp), ends)
        lengths = strings.lengths(window, starts)
        missing = (starts <= formats + format_lengths) | (starts + lengths >= ends) | (lengths >= strings.LONGEST)
        self.unusual[owners[missing]] = True
        return Cells(window, starts, lengths * ~missing)


def _position(parts: list[_Part], spelled: dict[int, Cells], count: int) -> Cells:
    """The texts of a group's arguments in one position."""
    if len(parts) == 1:
        return spelled[parts[0].kind][parts[0].place]
    return Cells.merged(count, [(members, spelled[kind][place].trimmed()) for members, kind, place in parts])


def _is_constant(numbers: Ints) -> bool:
    return len(numbers) == 1 or bool(numbers.min() == numbers.max())


def _by_value(numbers: Ints) -> Iterator[tuple[int, Ints]]:
    """The rows of each number that is not negative."""
    if (largest := int(numbers.max(initial=-1))) < _FEW_VALUES:
        groups = ((number, (numbers == number).nonzero()[0]) for number in range(largest + 1))
    else:
        rows = keys.order([numbers])
        groups = ((numbers.item(rows[part.start]), rows[part]) for part in keys.stretches([numbers[rows]]))
    yield from ((number, rows) for number, rows in groups if len(rows) and number >= 0)


def _printed(arguments: Arguments) -> Cells:
    conversion, slots, texts = arguments
    if texts is None:
        return numerals.column(conversion, slots)
    if conversion.precision is not None:
        texts = Cells(texts.pool, texts.starts, np.minimum(texts.lengths, conversion.precision))
    return numerals.padded(conversion, texts)
