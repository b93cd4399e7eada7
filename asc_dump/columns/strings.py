"""NUL-ended strings inside a window of bytes."""

from __future__ import annotations

import numpy as np

from asc_dump.columns.copying import Bytes, Ints, chunks

LONGEST = 512  # longer strings are left to the record-by-record path
_STEP = 32
SLACK = LONGEST + _STEP  # bytes that must follow a window, so that any string in it can be read in fixed steps


def with_slack(data: bytes) -> Bytes:
    return np.frombuffer(data + bytes(SLACK), np.uint8)


def lengths(window: Bytes, starts: Ints, scanned: int = 0) -> Ints:
    """The distance from each start to the next NUL, or `LONGEST` if none comes before that."""
    is_nul = chunks(window, _STEP)[starts].view(np.uint8) == 0
    bits = np.packbits(is_nul, bitorder="little").view("<u4")
    # The exponent of the lowest set bit, as a float, is that bit's place.
    found: Ints = ((bits & -bits).astype(np.float64).view(np.int64) >> 52) - 1023
    longer = np.flatnonzero(bits == 0)
    if len(longer):
        scanned += _STEP
        found[longer] = _STEP + (lengths(window, starts[longer] + _STEP, scanned) if scanned < LONGEST else 0)
    return found
