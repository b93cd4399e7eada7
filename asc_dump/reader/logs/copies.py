"""The plog holds a copy of what the console shows. Equal records of the two are paired, so that each counts once."""

from __future__ import annotations

import re
from collections import deque
from itertools import islice

import numpy as np

from asc_dump.columns.cells import Cells, Mask
from asc_dump.columns.copying import end_to_end
from asc_dump.limits import MAX_UNPAIRED, MAX_UNPAIRED_TEXT

_COMPARED = 256  # the plog cuts long messages, so only their start can be compared
_WRAP = re.compile(rb"\n\[rank\d+\]:")


class Copies:
    def __init__(self) -> None:
        self._surplus: dict[int, int] = {}  # by hash: the console's records less the plog's
        self._has_plog = False
        # Most logs have no copies, so the console's text is not even hashed until the plog shows a record.
        self._unhashed: deque[Cells | bytes] = deque()
        self._unhashed_size = 0

    def is_copy(self, text: bytes, in_plog: bool) -> bool:
        """Whether a record pairs with an earlier one of the other stream."""
        if not self._has_plog:
            if not in_plog:
                self._put_aside(text)
                return False
            self._catch_up()
        # Spaces and line ends play no part, since an exception may have wrapped the console's text.
        start = text[: 2 * _COMPARED].rstrip()
        key = hash((_WRAP.sub(b"", start) if b"\n" in start else start).translate(None, b" \t\n")[:_COMPARED])
        step, before = -1 if in_plog else 1, self._surplus.pop(key, 0)
        if before + step:
            self._surplus[key] = before + step
            if len(self._surplus) > 2 * MAX_UNPAIRED:
                self._surplus = dict(islice(self._surplus.items(), MAX_UNPAIRED, None))
        return before * step < 0

    def find(self, texts: Cells, in_plog: Mask) -> Mask:
        """`is_copy` for each row."""
        if self._has_plog or in_plog.any():
            return np.fromiter(map(self.is_copy, texts.tolist(), in_plog.tolist()), bool, len(texts))
        is_sparse = 2 * texts.lengths.sum() < len(texts.pool)  # then it should not keep its whole window alive
        self._put_aside(Cells.cut(texts.tobytes(), end_to_end(texts.lengths)) if is_sparse else texts)
        return np.zeros(len(texts), bool)

    def _put_aside(self, texts: Cells | bytes) -> None:
        self._unhashed.append(texts)
        self._unhashed_size += _size(texts)
        while self._unhashed_size > MAX_UNPAIRED_TEXT:
            self._unhashed_size -= _size(self._unhashed.popleft())

    def _catch_up(self) -> None:
        self._has_plog = True
        while self._unhashed:
            earlier = self._unhashed.popleft()
            for text in [earlier] if isinstance(earlier, bytes) else earlier.tolist():
                self.is_copy(text, in_plog=False)


def _size(texts: Cells | bytes) -> int:
    """The memory that these texts take, with Python's overhead."""
    return len(texts) + 64 if isinstance(texts, bytes) else texts.nbytes + 512
