"""The plog holds a copy of what the console shows. Equal records of the two are paired, so that each counts once."""

from __future__ import annotations

from collections import deque
from itertools import islice

import numpy as np

from asc_dump.columns import hashing
from asc_dump.columns.cells import Cells, Mask
from asc_dump.columns.copying import end_to_end
from asc_dump.limits import MAX_UNPAIRED, MAX_UNPAIRED_TEXT

_COMPARED = 256  # the plog cuts long messages, so only their start can be compared


class Copies:
    def __init__(self) -> None:
        self._surplus: dict[int, int] = {}  # by hash: the console's records less the plog's
        self._has_plog = False
        # Most logs have no copies, so the console's text is not even hashed until the plog shows a record.
        self._unhashed: deque[Cells | bytes] = deque()
        self._unhashed_size = 0

    def is_copy(self, text: bytes, in_plog: bool) -> bool:
        if not self._has_plog and not in_plog:
            self._put_aside(text)
            return False
        return bool(self.find(Cells.of([text]), np.array([in_plog]))[0])

    def find(self, texts: Cells, in_plog: Mask) -> Mask:
        """Which of these records pair with an earlier one of the other stream."""
        if not self._has_plog and not in_plog.any():
            is_sparse = 2 * texts.lengths.sum() < len(texts.pool)  # then it should not keep its whole window alive
            self._put_aside(Cells.cut(texts.tobytes(), end_to_end(texts.lengths)) if is_sparse else texts)
            return np.zeros(len(texts), bool)
        self._has_plog = True
        while self._unhashed:
            earlier = self._unhashed.popleft()
            earlier = Cells.of([earlier]) if isinstance(earlier, bytes) else earlier
            self._pair(earlier, np.zeros(len(earlier), bool))
        return self._pair(texts, in_plog)

    def _put_aside(self, texts: Cells | bytes) -> None:
        self._unhashed.append(texts)
        self._unhashed_size += _size(texts)
        while self._unhashed_size > MAX_UNPAIRED_TEXT:
            self._unhashed_size -= _size(self._unhashed.popleft())

    def _pair(self, texts: Cells, in_plog: Mask) -> Mask:
        lengths = np.minimum(texts.lengths - texts.ends_with(b"\n"), _COMPARED)
        keys = hashing.hashes(Cells(texts.pool, texts.starts, lengths)).tolist()
        surplus, is_copy = self._surplus, []
        for key, step in zip(keys, np.where(in_plog, -1, 1).tolist()):
            before = surplus.pop(key, 0)
            is_copy.append(before * step < 0)
            if before + step:
                surplus[key] = before + step
        if len(surplus) > 2 * MAX_UNPAIRED:
            self._surplus = dict(islice(surplus.items(), len(surplus) - MAX_UNPAIRED, None))
        return np.array(is_copy, bool)


def _size(texts: Cells | bytes) -> int:
    """With what Python adds to an object."""
    return len(texts) + 64 if isinstance(texts, bytes) else texts.nbytes + 512
