"""One lap of a vector or cube core's ring: where it lies in the stream file, and what it left in the ring."""

from __future__ import annotations

from array import array
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from asc_dump.columns.cells import Ints, Mask
from asc_dump.limits import KIB
from asc_dump.reader.binary import framing
from asc_dump.reader.source import Span
from asc_dump.wire import codes
from asc_dump.wire.dialects import HEAD, SIMD, WORD, read_head

_PLAIN_TYPES = SIMD.layouts.keys() - {codes.SKIP}
_SMALLEST_BODY = SIMD.message.size
_HEADS_AT_ONCE = 16 * KIB


class Lap(NamedTuple):
    """A whole lap. It is longer than the ring by its stale part, whose exact place may be unknown."""

    start: int
    stop: int
    part_starts: range  # the ring offsets at which the part may start
    after_part: int  # the file position of a record from which the records link up to the lap's end


def boundaries(span: Span, start: int, stop: int, ring_size: int) -> Ints:
    """The positions of the records that follow one another from `start`, and of where they end.

    They end at a SKIP, at a gap, or with the record that reaches `stop`. Only their heads are looked at.
    """
    found = array("q", [start])
    while (position := found[-1]) < stop:
        data = span.read(position, HEAD.size)
        data += span.read_window(position + HEAD.size, min(_HEADS_AT_ONCE, stop - position - 1))
        at = 0
        while at + HEAD.size <= len(data):
            code, length = read_head(data, at)
            if code not in _PLAIN_TYPES or length % WORD or not _SMALLEST_BODY <= length < ring_size:
                break
            at += HEAD.size + length
            found.append(position + at)
        if not at:
            break
    if len(found) > 1 and not span.reaches(found[-1]):
        found.pop()
    return np.array(found, np.intp)


def wrap_size(span: Span, position: int, ring_size: int) -> int:
    """The size of the SKIP at `position`, or 0. Tensor data can look like one, so a lap must also start after it."""
    code, size = framing.claimed(span.read(position, HEAD.size), SIMD) or (None, 0)
    is_skip = code == codes.SKIP and size < ring_size and span.reaches(position + size)
    return size if is_skip and opens_a_lap(span, position + size) else 0


def opens_a_lap(span: Span, position: int) -> bool:
    """Whether a lap can start here, if only an empty one."""
    return bool(framing.claimed(span.read(position, HEAD.size), SIMD)) or ends_the_stream(span, position)


def ends_the_stream(span: Span, position: int) -> bool:
    return not span.reaches(position + HEAD.size) or framing.ring_header(span, position) is not None


def stray_skip(ring_size: int) -> bytes:
    """The SKIP head that a writer may put at offset 0 when it wraps with 8 bytes or fewer left.

    Its record soon overwrites it.
    """
    return HEAD.build(type=codes.SKIP, length=ring_size - HEAD.size)


class OldRing:
    """What a lap left in the ring.

    Before its stale part, the ring holds the lap's first bytes in the file; after it, the last ones. Where the part's
    place is unknown, either will do.
    """

    def __init__(self, span: Span, ring_size: int, lap: Lap) -> None:
        self.size = ring_size
        self._first = _words(span.read(lap.start, ring_size))
        self._last = _words(span.read(lap.stop - ring_size, ring_size))
        self._part_starts = lap.part_starts
        before = boundaries(span, lap.start, lap.start + lap.part_starts[-1], ring_size)
        after = boundaries(span, lap.after_part, lap.stop, ring_size)
        self.records = np.union1d(before[:-1], after[:-1])  # as file positions
        offsets = np.union1d(before - lap.start, after - (lap.stop - ring_size))
        self.boundaries: Ints = offsets[(offsets > 0) & (offsets <= ring_size)]

    def equal_words(self, offset: int, data: bytes) -> Mask:
        """For each word of `data`, whether the ring held it at that place, counted from `offset`."""
        new = _words(data[: self.size - offset])
        here = slice(offset // WORD, offset // WORD + len(new))
        as_first, as_last = new == self._first[here], new == self._last[here]
        as_first[max(0, self._part_starts[-1] - offset) // WORD :] = False
        as_last[: max(0, self._part_starts[0] - offset) // WORD] = False
        as_first[:1] |= offset == 0 and data.startswith(stray_skip(self.size))
        equal: Mask = as_first | as_last
        return equal

    def may_be_stale(self, offset: int, record: bytes) -> bool:
        """Whether a stale part could start with this record, which lies at `offset` of the new lap."""
        equal = self.equal_words(offset, record)
        if equal.all():
            return True
        # It could also be the end of an old record that passes for a whole one. A real head then follows that end.
        first, stop = self.boundaries.searchsorted([offset, offset + WORD * int(equal.argmin())], "right")
        return any(framing.claimed(record[end - offset :], SIMD) for end in self.boundaries[first:stop])


def _words(data: bytes) -> NDArray[np.uint64]:
    return np.frombuffer(data, np.uint64, len(data) // WORD)
