"""Formats as flat tables of pieces, so that thousands of different formats can be expanded in one pass."""

from __future__ import annotations

from array import array
from collections.abc import Callable

import numpy as np

from asc_dump.printf.cells import Bytes, Ints
from asc_dump.printf.conversion import LETTERS, Conversion
from asc_dump.printf.format import parse_conversion, split_format

LITERAL = 0  # the kind of a piece that is no conversion
UNUSUAL = -1  # the slot count of a format that columns do not serve
_WIDEST = 64  # wider fields would multiply a window's memory


class Catalog:
    """Numbers the formats that it is shown. A format is a run of pieces, each a literal or a conversion."""

    def __init__(self, is_special: Callable[[bytes], bool]) -> None:
        self._is_special = is_special
        self._numbers: dict[bytes, int] = {}
        self._kinds: dict[bytes, int | None] = {}
        self._text = bytearray(b"%")
        self._formats = array("q")  # first piece, piece count, slot count
        self._pieces = array("q")  # kind, start in the text or slot number, length
        self.conversions: dict[int, Conversion] = {}
        self._freeze()

    def __len__(self) -> int:
        return len(self._numbers)

    def numbers(self, forms: list[bytes]) -> Ints:
        known = self._numbers
        if new := [form for form in forms if form not in known]:
            for form in new:
                known[form] = len(known)
                self._add(form)
            self._freeze()
        return np.fromiter(map(known.__getitem__, forms), np.intp, len(forms))

    def _add(self, form: bytes) -> None:
        pieces: list[int] = []
        at, slots = len(self._text), 0
        usable = not self._is_special(form)
        for number, text in enumerate(split_format(form)):
            if number % 2 == 0:
                if text:
                    pieces += LITERAL, at, len(text)
            elif (kind := self._kinds.get(text) or self._kind(text)) is None:
                usable = False
            elif kind == LITERAL:
                pieces += LITERAL, 0, 1
            else:
                pieces += kind, slots, 0
                slots += 1
            at += len(text)
        self._text += form
        self._formats.extend((len(self._pieces) // 3, len(pieces) // 3, slots if usable else UNUSUAL))
        self._pieces.extend(pieces)

    def _kind(self, text: bytes) -> int | None:
        conversion = parse_conversion(text)
        if conversion.letter == "%":
            return LITERAL
        if conversion.letter not in LETTERS or conversion.stars:
            return None
        if max(conversion.width, conversion.precision or 0) > _WIDEST:
            return None
        kind = self._kinds[text] = len(self.conversions) + 1
        self.conversions[kind] = conversion
        return kind

    def _freeze(self) -> None:
        self.text: Bytes = np.array(self._text, np.uint8)
        self.first_piece, self.piece_count, self.slot_count = np.array(self._formats).reshape(-1, 3).T.copy()
        kinds, self.piece_start, self.piece_length = np.array(self._pieces).reshape(-1, 3).T.copy()
        self.piece_kind = kinds.astype(np.min_scalar_type(len(self.conversions)))
