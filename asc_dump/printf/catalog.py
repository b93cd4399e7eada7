"""Formats as flat tables, so that thousands of different formats can be expanded in one pass."""

from __future__ import annotations

import numpy as np

from asc_dump.columns.cells import Cells, Ints
from asc_dump.columns.copying import end_to_end
from asc_dump.columns.dictionary import Dictionary
from asc_dump.printf.asserts import is_assert_format
from asc_dump.printf.conversion import Conversion
from asc_dump.printf.format import parse

_NO_ARGUMENT = 0  # the kind of a format's last step; the conversions are numbered from 1
_UNSERVED = -1  # the slot count of a format that columns do not serve: no record has it
_WIDEST = 64  # wider fields would multiply a window's memory


class Catalog:
    """Numbers the formats that it is shown. A format is a run of steps, each a literal and the conversion after it.

    `x=%d y=%f\\n` has three: `x=` with `%d`, ` y=` with `%f`, and the newline with none.
    """

    def __init__(self) -> None:
        self._dictionary = Dictionary()
        self._kinds: dict[Conversion, int] = {}
        self.conversions: dict[int, Conversion] = {}
        # For each format:
        self.formats = self._dictionary.strings
        self.texts = Cells.of([])
        self.is_assert = np.empty(0, bool)
        self.first_step = self.slot_count = np.empty(0, np.intp)
        # For each step:
        self.literals = Cells.of([])
        self.kinds = np.empty(0, np.int8)

    def __len__(self) -> int:
        return len(self.first_step)

    def encode(self, forms: Cells) -> Ints:
        """The number of each format."""
        numbers = self._dictionary.encode(forms)
        if new := self.formats[len(self) :]:
            self._add(new)
        return numbers

    def _add(self, forms: list[bytes]) -> None:
        literals: list[bytes] = []
        kinds: list[int] = []
        slot_counts = np.full(len(forms), _UNSERVED)
        for number, parsed in enumerate(map(parse, forms)):
            own = [self._kinds.get(conversion) or self._new_kind(conversion) for conversion in parsed.conversions]
            if all(own) and not parsed.unknown:
                literals += parsed.literals
                kinds += *own, _NO_ARGUMENT
                slot_counts[number] = len(own)
        self.texts = Cells.stacked([self.texts, Cells.of(forms)])
        self.is_assert = np.append(self.is_assert, list(map(is_assert_format, forms)))
        self.first_step = np.append(self.first_step, len(self.kinds) + end_to_end(slot_counts + 1)[:-1])
        self.slot_count = np.append(self.slot_count, slot_counts)
        self.literals = Cells.stacked([self.literals, Cells.of(literals)])
        self.kinds = np.append(self.kinds, kinds).astype(np.min_scalar_type(-1 - len(self.conversions)))

    def _new_kind(self, conversion: Conversion) -> int:
        if conversion.stars or max(conversion.width, conversion.precision or 0) > _WIDEST:
            return _NO_ARGUMENT
        kind = self._kinds[conversion] = len(self._kinds) + 1
        self.conversions[kind] = conversion
        return kind
