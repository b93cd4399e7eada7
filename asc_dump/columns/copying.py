"""Moving many pieces of bytes at once. No two writes ever touch one byte, so their order does not matter."""

from __future__ import annotations

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

Bytes = NDArray[np.uint8]
Ints = NDArray[np.intp]
Mask = NDArray[np.bool_]

_SHORT = 12  # pieces of fewer bytes than this, on average, are quickest byte by byte
_LONG = 1024  # and longer ones than this, one by one
_FEW = 24
_KEPT = 1 << 19


def chunks(pool: NDArray[Any], size: int) -> NDArray[np.void]:
    """A view whose element i is the `size` bytes from byte i on. Indexing it moves a whole chunk at a time."""
    return np.ndarray(pool.nbytes - size + 1, f"V{size}", pool, strides=(1,))


def counting(count: int) -> Ints:
    """`np.arange`, read-only. Making it afresh would be a fifth of the cost of a `gather`."""
    return _counting(count.bit_length())[:count] if count < _KEPT else np.arange(count)


@cache
def _counting(bits: int) -> Ints:
    numbers = np.arange(1 << bits)
    numbers.flags.writeable = False
    return numbers


def end_to_end(lengths: NDArray[np.integer[Any]]) -> Ints:
    """Where each piece starts if they are joined, and where the last one ends."""
    offsets = np.zeros(len(lengths) + 1, np.intp)
    lengths.cumsum(out=offsets[1:])
    return offsets


def gather(pool: Bytes, starts: Ints, lengths: Ints) -> tuple[Bytes, Ints]:
    """Pieces of a pool, joined, with the offset of each and of the end."""
    offsets = end_to_end(lengths)
    if offsets[-1] <= _SHORT * len(lengths):
        sources = (starts - offsets[:-1]).repeat(lengths)
        sources += counting(len(sources))  # now each byte's position in the pool
        return pool.take(sources), offsets
    joined = np.empty(offsets[-1], np.uint8)
    copy(joined, offsets[:-1], pool, starts, lengths)
    return joined, offsets


def copy(into: Bytes, targets: Ints, pool: Bytes, starts: Ints, lengths: Ints) -> None:
    """Copy each piece of a pool to its target. All the pieces of one length move in one step."""
    alone = np.arange(len(lengths))
    if len(lengths) > _FEW:
        longest = int(lengths.max())
        # numpy sorts integers of one or two bytes by counting them.
        sizes = lengths.astype(np.uint8) if longest < 256 else np.minimum(lengths, _LONG).astype(np.uint16)
        order, counts = sizes.argsort(kind="stable"), np.bincount(sizes)[:_LONG]
        edges, to, origin = counts.cumsum().tolist(), targets.take(order), starts.take(order)
        for size in (counts[1:].nonzero()[0] + 1).tolist():
            alike = slice(edges[size - 1], edges[size])
            chunks(into, size)[to[alike]] = chunks(pool, size)[origin[alike]]
        alone = order[edges[-1] :]
    written, read = into.data, pool.data
    for target, start, length in zip(targets[alone].tolist(), starts[alone].tolist(), lengths[alone].tolist()):
        written[target : target + length] = read[start : start + length]
