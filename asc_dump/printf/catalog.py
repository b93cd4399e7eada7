"""Formats as flat tables of pieces, so that thousands of different formats can be expanded in one pass."""

from __future__ import annotations

import numpy as np

from asc_dump.columns.cells import Cells, Ints
from asc_dump.columns.copying import end_to_end
from asc_dump.columns.dictionary import Dictionary
from asc_dump.printf.asserts import is_assert_format
from asc_dump.printf.conversion import LETTERS, Conversion
from asc_dump.printf.format import parse_conversion, split_format

# A piece's kind is one of these, or the number of its conversion.
_LITERAL, _PERCENT, _END, _UNSERVED = 0, -1, -2, -3
_NO_COUNT = -1  # the slot count of a format that columns do not serve: no record has it
_WIDEST = 64  # wider fields would multiply a window's memory


class Catalog:
    """Numbers the formats that it is shown. A format is a run of pieces, each a literal or a conversion."""

    def __init__(self) -> None:
        self._dictionary = Dictionary()
        self.formats = self._dictionary.strings
        self.texts = Cells.of([])  # the same, as a column
        self.is_assert = np.empty(0, bool)
        self._kinds = {b"\0": _END}
        self.conversions: dict[int, Conversion] = {}
        self.first_piece = self.piece_count = self.slot_count = np.empty(0, np.intp)
        self.piece_kind = np.empty(0, np.int8)
        self.piece_start = np.empty(0, np.intp)  # in the pool of `texts` for a literal; a conversion's slot number
        self.piece_length = np.empty(0, np.intp)

    def __len__(self) -> int:
        return len(self.first_piece)

    def encode(self, forms: Cells) -> Ints:
        """The number of each format."""
        numbers = self._dictionary.encode(forms)
        if new := self.formats[len(self) :]:
            self._add(new)
        return numbers

    def _add(self, forms: list[bytes]) -> None:
        """Parse them as one text, in which literals alternate with conversions and the NULs between formats."""
        text = b"\0".join(forms) + b"\0"
        parts = split_format(text)[:-1]
        for token in set(parts[1::2]).difference(self._kinds):
            self._kinds[token] = self._kind(parse_conversion(token))
        kinds = np.full(len(parts), _LITERAL, np.int32)
        kinds[1::2] = list(map(self._kinds.__getitem__, parts[1::2]))
        lengths = np.fromiter(map(len, parts), np.intp, len(parts))
        starts = len(self.texts.pool) + lengths.cumsum() - lengths
        lengths[kinds == _PERCENT] = 1
        owners = np.cumsum(kinds == _END) - (kinds == _END)

        is_slot = kinds > _LITERAL
        slot_count = np.bincount(owners[is_slot], minlength=len(forms))
        starts[is_slot] = np.arange(slot_count.sum()) - (slot_count.cumsum() - slot_count).repeat(slot_count)
        slot_count[owners[kinds == _UNSERVED]] = _NO_COUNT
        kept = (kinds >= _PERCENT) & (lengths > 0)
        piece_count = np.bincount(owners[kept], minlength=len(forms))

        self.is_assert = np.append(self.is_assert, list(map(is_assert_format, forms)))
        self.first_piece = np.append(self.first_piece, len(self.piece_kind) + piece_count.cumsum() - piece_count)
        self.piece_count = np.append(self.piece_count, piece_count)
        self.slot_count = np.append(self.slot_count, slot_count)
        self.piece_kind = np.append(self.piece_kind, kinds[kept]).astype(np.min_scalar_type(-1 - len(self.conversions)))
        self.piece_start = np.append(self.piece_start, starts[kept])
        self.piece_length = np.append(self.piece_length, lengths[kept])
        sizes = np.append(self.texts.lengths, list(map(len, forms)))
        self.texts = Cells(np.append(self.texts.pool, np.frombuffer(text, np.uint8)), end_to_end(sizes + 1)[:-1], sizes)

    def _kind(self, conversion: Conversion) -> int:
        if conversion.letter == "%":
            return _PERCENT
        too_wide = max(conversion.width, conversion.precision or 0) > _WIDEST
        if conversion.letter not in LETTERS or conversion.stars or too_wide:
            return _UNSERVED
        self.conversions[len(self.conversions) + 1] = conversion
        return len(self.conversions)
