"""A window's messages as one table, made once for all the chains in it."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import partial, reduce
from operator import or_

import numpy as np
from numpy.typing import NDArray

from asc_dump.columns import hashing
from asc_dump.columns.cells import Cells, Ints, Mask
from asc_dump.columns.table import Column
from asc_dump.printf import asserts
from asc_dump.printf.catalog import Catalog
from asc_dump.printf.columns import Expansion
from asc_dump.printf.format import argument_reader
from asc_dump.reader.binary import scan
from asc_dump.reader.buffer import Buffer
from asc_dump.reader.events import Window
from asc_dump.reader.messages import NONE, Assertion, Messages, Stored
from asc_dump.wire import codes
from asc_dump.wire.dialects import WORD

_MOST_FORMATS = 50_000  # the catalog then starts afresh, which keeps memory flat
_INDEX_FIELDS = {"block": "blockIdx", "thread": "threadIdx"}


class WindowDecoder:
    def __init__(self) -> None:
        self._catalog = Catalog()
        self._last: tuple[Window, Messages, Ints] | None = None

    def decode(self, window: Window, buffer: Buffer) -> tuple[Messages, Ints]:
        """The window's table, and the rows that it cannot serve. Those must be decoded one by one."""
        if not self._last or self._last[0] is not window:
            if len(self._catalog) > _MOST_FORMATS:
                self._catalog = Catalog()
            self._last = window, *_decode(window, buffer, self._catalog)
        return self._last[1:]


def _decode(window: Window, buffer: Buffer, catalog: Catalog) -> tuple[Messages, Ints]:
    bodies, count, layout = window.bodies, len(window.starts), buffer.dialect.message
    forms = Cells(bodies.window, bodies.formats, bodies.format_lengths)
    formats = catalog.encode(forms)
    stored = Stored(bodies, catalog, buffer.dialect.is_finished_text)
    columns: dict[str, Column | Callable[[], Column]] = {
        "place": window.offsets,
        "format": formats,
        "row": lambda: np.arange(count),
        "size": lambda: bodies.ends - window.starts,
        **{
            name: partial(scan.indices, window, layout, field)
            for name, field in _INDEX_FIELDS.items()
            if field in layout.fields
        },
    }
    if stored.is_finished_text:
        return Messages(buffer, count, columns | {"text": forms}, stored=stored), np.arange(0)

    is_assert = catalog.is_assert.take(formats) & _is_among(window.types, codes.MAY_BE_ASSERTS)
    unusual = _is_among(window.types, codes.ASSERTS) & ~is_assert
    if not is_assert.any():
        expansion = Expansion(bodies, formats, catalog)
        messages = Messages(buffer, count, columns | {"text": expansion.texts}, stored=stored)
        return messages, np.flatnonzero(unusual | expansion.unusual)

    # Every thread that fails an assert writes the same body, which need be expanded only once.
    firsts, owners = hashing.distinct(Cells(bodies.window, bodies.slots - WORD, bodies.ends - bodies.slots + WORD))
    expansion = Expansion(bodies.take(firsts), formats[firsts], catalog)
    unusual |= expansion.unusual.take(owners)
    numbers = np.full(len(firsts), NONE)
    readable = np.flatnonzero(catalog.is_assert.take(formats[firsts]) & ~expansion.unusual)
    assertions, numbers[readable] = _assertions(window, firsts[readable], formats, catalog)
    columns |= {"text": lambda: expansion.texts()[owners], "assertion": np.where(is_assert, numbers.take(owners), NONE)}
    return Messages(buffer, count, columns, assertions, stored), np.flatnonzero(unusual)


def _is_among(types: NDArray[np.uint32], wanted: Iterable[int]) -> Mask:
    found: Mask = reduce(or_, (types == np.uint32(code) for code in wanted))
    return found


def _assertions(window: Window, rows: Ints, formats: Ints, catalog: Catalog) -> tuple[list[Assertion], list[int]]:
    """The distinct assertions of these rows, and which is whose."""
    found: dict[tuple[tuple[str, object], ...], int] = {}
    numbers = []
    for number, slots in zip(formats[rows].tolist(), window.bodies.slots[rows].tolist()):
        form = catalog.formats[number]
        fields = asserts.from_arguments(form, argument_reader(form)(window.data, slots)) or {}
        numbers.append(found.setdefault(tuple(fields.items()), len(found)))
    return list(map(dict, found)), numbers
