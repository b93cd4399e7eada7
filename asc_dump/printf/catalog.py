"""Formats as flat tables, so that thousands of different formats can be expanded in one pass."""

from __future__ import annotations

import numpy as np

from asc_dump.columns.cells import Cells, Ints
from asc_dump.columns.copying import end_to_end
from asc_dump.columns.dictionary import Dictionary
from asc_dump.printf.asserts import is_assert_format
from asc_dump.printf.conversion import Conversion
from asc_dump.printf.format import parse

_NO_ARGUMENT = -1  # the kind of a format's last step
_UNSERVED = -1  # the slot count of a format that columns do not serve: no record has it
_WIDEST = 64  # wider fields would multiply a window's memory


class Catalog:
    """Numbers the formats that it is shown. A format is a run of steps, each a literal and the conversion after it.

    `x=%d y=%f\\n` has three: `x=` with `%d`, ` y=` with `%f`, and the newline with none.
    """

    def __init__(self) -> None:
        self._dictionary = Dictionary()
        self._kinds: dict[Conversion, int] = {}
        self._literal_numbers: dict[bytes, int] = {}
        self.conversions: list[Conversion] = []  # by kind
        self.literals = Cells.of([])  # by number
        # For each step:
        self.kinds = self.literal_numbers = np.empty(0, np.intp)
        # For each format:
        self.formats = self._dictionary.strings
        self.texts = Cells.of([])
        self.is_assert = np.empty(0, bool)
        self.slot_count = self.first_step = np.empty(0, np.intp)

    def __len__(self) -> int:
        return len(self.slot_count)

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
        for row, parsed in enumerate(map(parse, forms)):
            own = list(map(self._kind, parsed.conversions))
            if not parsed.unknown and _UNSERVED not in own:
                slot_counts[row] = len(own)
                literals += parsed.literals
                kinds += *own, _NO_ARGUMENT
        self.texts = Cells.stacked([self.texts, Cells.of(forms)])
        self.is_assert = np.append(self.is_assert, list(map(is_assert_format, forms)))
        self.slot_count = np.append(self.slot_count, slot_counts)
        self.first_step = np.append(self.first_step, len(self.literal_numbers) + end_to_end(slot_counts + 1)[:-1])
        self.kinds = np.append(self.kinds, np.array(kinds, np.intp))
        known = self._literal_numbers
        new = [literal for literal in dict.fromkeys(literals) if literal not in known]
        known.update(zip(new, range(len(known), len(known) + len(new))))
        self.literals = Cells.stacked([self.literals, Cells.of(new)])
        self.literal_numbers = np.append(self.literal_numbers, np.fromiter(map(known.get, literals), np.intp))

    def _kind(self, conversion: Conversion) -> int:
        if conversion not in self._kinds:
            if conversion.stars or max(conversion.width, conversion.precision or 0) > _WIDEST:
                return _UNSERVED
            self._kinds[conversion] = len(self.conversions)
            self.conversions.append(conversion)
        return self._kinds[conversion]
