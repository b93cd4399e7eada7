"""Finding the messages of a window with numpy. It accepts nothing that `framing.measure` would refuse."""

from __future__ import annotations

from collections.abc import Iterable
from functools import reduce
from operator import ior
from typing import Any

import numpy as np
from numpy.typing import NDArray

from asc_dump.columns import strings
from asc_dump.columns.cells import Bytes, Ints, Mask
from asc_dump.printf.columns import Bodies
from asc_dump.reader.events import Window
from asc_dump.reader.source import Span
from asc_dump.wire import codes
from asc_dump.wire.dialects import HEAD, WORD, Dialect
from asc_dump.wire.layout import Layout


def field(window: Bytes, dtype: np.dtype[np.void], name: str) -> NDArray[Any]:
    """The value that a field has for a record starting at each word of the window."""
    count = (len(window) - dtype.itemsize) // WORD + 1
    return np.ndarray(count, dtype, window, strides=(WORD,))[name]


def indices(window: Window, layout: Layout, name: str) -> Ints:
    """A row of x, y and z for each message. A field that is a single number is x."""
    values, words = field(window.bodies.window, layout.dtype, name), window.starts // WORD
    found = np.zeros((3, len(words)), np.intp)
    for axis, column in enumerate(values.reshape(len(values), -1).T):
        found[axis] = column[words]
    return found.T


def message_heads(window: Bytes, size: int, dialect: Dialect, types: Iterable[int]) -> tuple[Ints, Ints, Ints]:
    """The start, format start and end of each sound head in the first `size` bytes of a window with slack."""
    layout = dialect.message.dtype
    found = np.ascontiguousarray(field(window, layout, "type")[: size // WORD])
    words = np.flatnonzero(reduce(ior, (found == np.uint32(code) for code in types)))
    lengths = field(window, layout, "length")[words].astype(np.intp)
    offsets = np.minimum(field(window, layout, "fmtOffset")[words], 1 << 32).astype(np.intp)
    starts, sizes = words * WORD, HEAD.size + lengths
    formats, ends = starts + dialect.message.format_start(offsets), starts + sizes
    sound = (lengths & (WORD - 1) == 0) & dialect.message.is_sound(offsets, sizes)
    rows = _where(sound)
    return starts[rows], formats[rows], ends[rows]


def _where(wanted: Mask) -> Ints | slice:
    """The wanted rows. Usually only the last is unwanted, cut by the window's end, and a slice then saves a copy."""
    count = np.count_nonzero(wanted)
    return slice(count) if wanted[:count].all() else np.flatnonzero(wanted)


def scan(span: Span, position: int, data: bytes, dialect: Dialect) -> Window:
    data, size = data + bytes(strings.SLACK), len(data)
    window = np.frombuffer(data, np.uint8)
    starts, formats, ends = message_heads(window, size, dialect, dialect.message_types)
    lengths = strings.lengths(window, np.minimum(formats, size))
    valid = _where((ends <= size) & (formats + lengths < ends) & (lengths < strings.LONGEST))
    starts = starts[valid]
    bodies = Bodies(window, starts + dialect.message.size, formats[valid], lengths[valid], ends[valid])
    types = field(window, dialect.message.dtype, "type")[starts // WORD]
    return Window(data, bodies, types, starts, span.locate(position + starts))


def chain_ends(window: Window, dialect: Dialect) -> list[int]:
    """The last row of each chain: those whose length does not lead to the next row."""
    unlinked = window.bodies.ends[:-1] != window.starts[1:]
    unlinked[_may_hide_a_record(window, dialect)] = True
    return [*np.flatnonzero(unlinked).tolist(), len(window.starts) - 1]


def _may_hide_a_record(window: Window, dialect: Dialect) -> Ints | list[int]:
    """The rows that have another record's head after their format.

    A damaged length may have jumped over that record.
    """
    bodies, others = window.bodies, dialect.layouts.keys() - dialect.message_types - {codes.SKIP}
    smallest = min(dialect.layouts[code].size for code in others)
    text_ends = (bodies.formats + bodies.format_lengths)[:-1]
    if not (bodies.ends[:-1] - text_ends > smallest).any():
        return []
    types = np.ascontiguousarray(field(bodies.window, HEAD.dtype, "type"))
    heads = WORD * np.flatnonzero(reduce(ior, (types == np.uint32(code) for code in others)))
    heads = heads[heads > window.starts[0]]
    rows = np.minimum(window.starts.searchsorted(heads) - 1, len(text_ends) - 1)
    hiding: Ints = rows[(heads > text_ends[rows]) & (heads + smallest <= bodies.ends[rows])]
    return hiding
