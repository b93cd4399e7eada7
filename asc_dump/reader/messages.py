"""`Messages`: many printf and assert records of one buffer, as a table."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from asc_dump.columns import keys
from asc_dump.columns.cells import Cells, Ints, Mask
from asc_dump.columns.table import Column, Table
from asc_dump.printf.catalog import Catalog
from asc_dump.printf.columns import Bodies, Expansion
from asc_dump.printf.format import argument_reader
from asc_dump.reader.buffer import Buffer
from asc_dump.records import Assert, Index, Message, Printf, as_text
from asc_dump.wire.codes import CORE_TYPES

NONE = -1  # in a column of numbers, what a record has as None
NO_INDEX = (NONE, NONE, NONE)
FEW = 24  # fewer messages than this are quicker as records than as columns

Assertion = Mapping[str, Any]  # the file, line, function and condition of an `Assert`


class Stored(NamedTuple):
    """What binary messages have beyond their text. The `row` column points into `bodies`."""

    bodies: Bodies
    catalog: Catalog  # the `format` column holds its numbers
    is_finished_text: bool  # the formats are finished text, and have no arguments


class Messages(Table):
    """Many messages as columns, which is far cheaper than a record for each.

    A message with a warning is never among them.
    """

    def __init__(
        self,
        buffer: Buffer,
        length: int,
        columns: Mapping[str, Column | Callable[[], Column]],
        assertions: Sequence[Assertion] = (),
        stored: Stored | None = None,
    ) -> None:
        """`text` and `place` are needed. Where the other columns are missing, the buffer's values stand in."""
        defaults = {
            "core": lambda: keys.repeated(NONE if buffer.core is None else buffer.core, length),
            "core_type": lambda: keys.repeated(core_type_code(buffer.core_type), length),
            "block": lambda: keys.repeated(NO_INDEX, length),
            "thread": lambda: keys.repeated(buffer.thread or NO_INDEX, length),
            "assertion": lambda: keys.repeated(NONE, length),
            "maybe_foreign": lambda: np.zeros(length, bool),
        }
        super().__init__(length, defaults | dict(columns))
        self.buffer = buffer
        self.assertions = assertions
        self.stored = stored

    @property
    def texts(self) -> Cells:
        return cast(Cells, self["text"])

    @property
    def places(self) -> Ints:
        """File offsets, or a log's line numbers."""
        return cast(Ints, self["place"])

    @property
    def cores(self) -> Ints:
        return cast(Ints, self["core"])

    @property
    def core_types(self) -> Ints:
        """Places in `CORE_TYPES`."""
        return cast(Ints, self["core_type"])

    @property
    def blocks(self) -> Ints:
        """A row of x, y and z for each message."""
        return cast(Ints, self["block"])

    @property
    def threads(self) -> Ints:
        return cast(Ints, self["thread"])

    @property
    def assertion_numbers(self) -> Ints:
        """Places in `assertions`, and `NONE` for a printf."""
        return cast(Ints, self["assertion"])

    @property
    def is_assert(self) -> Mask:
        return cast(Mask, self.assertion_numbers != NONE)

    @property
    def maybe_foreign(self) -> Mask:
        return cast(Mask, self["maybe_foreign"])

    @property
    def formats(self) -> Ints:
        """Places in `stored.catalog.formats`. Binary input only, like `sizes`."""
        return cast(Ints, self["format"])

    @property
    def sizes(self) -> Ints:
        """The bytes that each record takes in its ring."""
        return cast(Ints, self["size"])

    @property
    def logical_blocks(self) -> Ints:
        """`Buffer.logical_block` of each message."""
        blocks = self.blocks
        if not len(by_core := np.flatnonzero((blocks[:, 0] == NONE) & (self.cores != NONE))):
            return blocks
        blocks = np.array(blocks, np.intp)
        blocks[by_core] = 0
        blocks[by_core, 0] = self.cores[by_core] - self.buffer.first_core
        return blocks

    def kinds(self) -> dict[str, int]:
        """How many messages of each kind there are, if any."""
        asserts = int(self.is_assert.sum()) if self.assertions else 0
        return {kind: count for kind, count in ((Printf.kind, len(self) - asserts), (Assert.kind, asserts)) if count}

    def expansion(self) -> Expansion:
        assert self.stored
        return Expansion(self.stored.bodies.take(self["row"]), self.formats, self.stored.catalog)

    def record(self, row: int) -> Message:
        return next(self.take(slice(row, row + 1)).records())

    def records(self) -> Iterator[Message]:
        source, place_name = self.buffer.source, "offset" if self.stored else "source_line"
        numbers = (column.tolist() for column in (self.places, self.cores, self.core_types, self.assertion_numbers))
        rows = zip(self.texts.tolist(), indices(self.blocks), indices(self.threads), self._contents(), *numbers)
        for text, block, thread, contents, place, core, core_type, assertion in rows:
            fields = {place_name: place, **contents, **(self.assertions[assertion] if assertion != NONE else {})}
            yield (Printf if assertion == NONE else Assert)(
                source=source,
                core=None if core == NONE else core,
                core_type=None if core_type == NONE else CORE_TYPES[core_type],
                block=block,
                thread=thread,
                data=text,
                **fields,
            )

    def _contents(self) -> Iterator[dict[str, Any]]:
        """The format and arguments of each message, or what a log's lines have in their place."""
        if not self.stored:
            yield from ({"maybe_foreign": flag} for flag in self.maybe_foreign.tolist())
            return
        bodies, catalog, is_finished_text = self.stored
        data = cast(bytes, bodies.window.base)
        for number, slots in zip(self.formats.tolist(), bodies.slots[self["row"]].tolist()):
            form = catalog.formats[number]
            yield {
                "format": as_text(form),
                "args": () if is_finished_text else tuple(argument_reader(form)(data, slots)),
            }


def core_type_code(name: str | None) -> int:
    return NONE if name is None else CORE_TYPES.index(name)


def indices(column: NDArray[np.integer[Any]]) -> list[Index | None]:
    """The rows of a block or thread column."""
    return [None if x == NONE else (x, y, z) for x, y, z in column.tolist()]
