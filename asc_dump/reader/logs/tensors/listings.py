"""Which rows of a window end as a tensor's values do. An open tensor need not look at the others."""

from __future__ import annotations

from bisect import bisect_left
from typing import Any

import numpy as np
from numpy.typing import NDArray

from asc_dump.reader.logs.rows import Rows
from asc_dump.reader.logs.scanning.text import NO_BREAK_SPACE
from asc_dump.reader.logs.tensors.values import Words
from asc_dump.wire.elements import ElementType

_WIDEST_GAP = 8  # in rows, between lists that are read together


class Listings:
    def __init__(self, rows: Rows) -> None:
        self.rows = rows
        array, stops = rows.text.array, rows.edges[1:]
        last, before_last = (array.take(stops - back, mode="clip") for back in (2, 3))
        in_comma = (last == ord(",")) | ((last == ord(" ")) & (before_last == ord(",")))
        may_fit = np.isin(last, list(b",]. \t\n" + NO_BREAK_SPACE)) | (np.diff(rows.edges) < 3) | rows.is_kernels
        may_fit[-1] = True
        self._candidates = [*np.flatnonzero(may_fit & ~rows.in_plog).tolist(), len(rows)]
        is_plain = ~(rows.in_plog | rows.is_kernels) & (array.take(stops - 1) == ord("\n"))
        self._others = [*np.flatnonzero(~(in_comma & is_plain)).tolist(), len(rows)]
        self._in_bracket = np.append((last == ord("]")) & is_plain, False)
        listed = np.flatnonzero((in_comma & is_plain) | self._in_bracket[:-1])
        self._stretch_ends = (listed[np.diff(listed, append=len(rows) + _WIDEST_GAP + 1) > _WIDEST_GAP] + 1).tolist()
        self._read_ahead: tuple[range, Words] | None = None

    def next_candidate(self, row: int) -> int:
        return self._candidates[bisect_left(self._candidates, row)]

    def listing_end(self, row: int) -> int:
        """Where the rows from here on stop that end in commas, or at last in a bracket."""
        end = self._others[bisect_left(self._others, row)]
        return end + int(self._in_bracket[end])

    def values(self, first: int, stop: int, element: ElementType) -> NDArray[Any]:
        """The values of some rows that `listing_end` allows. Those of the lists that soon follow are read with them."""
        rows = self.rows
        if not self._read_ahead or first not in self._read_ahead[0]:
            end = self._stretch_ends[bisect_left(self._stretch_ends, stop)]
            self._read_ahead = range(first, end), Words(rows.data(first, end))
        stretch, words = self._read_ahead
        base = rows.edges.item(stretch.start)
        return words.values(rows.edges.item(first) - base, rows.edges.item(stop) - base, element)
