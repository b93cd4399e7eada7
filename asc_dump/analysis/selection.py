"""The filters: which records are shown."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from asc_dump.columns.cells import Ints, Mask
from asc_dump.reader.buffer import Buffer
from asc_dump.reader.messages import NONE, Messages, core_type_code
from asc_dump.records import Assert, Message, Printf, Problem, Record, as_text

_EVERY = range(1 << 32)
_NUMBER = r"0x[0-9a-f]{1,8}|\d{1,10}"
_RANGE = rf"(?i)({_NUMBER})(?:-({_NUMBER})?)?"
_ITEM = r"[(\[][^)\]]*[)\]]|[^,]+"


def _range(text: str) -> range:
    if text == "*":
        return _EVERY
    if not (match := re.fullmatch(_RANGE, text)):
        raise ValueError(f"{text!r} is neither a number nor a range such as 0-3")
    first, last = (int(part, 16 if "x" in part.lower() else 10) for part in (match[1], match[2] or match[1]))
    if last < first:
        raise ValueError(f"the range {text} runs backwards")
    return range(first, _EVERY.stop if text.endswith("-") else last + 1)


class IndexSet(NamedTuple):
    """Boxes of indices. `0-3,7` selects along x; `(1,2,0)` or `1:2:0` by coordinate, where each may be a range or *."""

    boxes: tuple[tuple[range, ...], ...]

    @classmethod
    def parse(cls, text: str, axes: int = 3) -> IndexSet:
        items = re.findall(_ITEM, text.replace(" ", ""))
        boxes = tuple(tuple(map(_range, re.split("[,:]", item.strip("()[]")))) for item in items)
        if not boxes or max(map(len, boxes)) > axes:
            raise ValueError("expected a list such as 0-3,7" + (" or a coordinate such as (1,2,0)" * (axes > 1)))
        return cls(boxes)

    def holds(self, index: Iterable[int] | int | None) -> bool:
        if index is None:
            return False
        values = [index] if isinstance(index, int) else list(index)
        return any(all(value in axis for value, axis in zip(values, box)) for box in self.boxes)

    def mask(self, indices: Ints) -> Mask:
        """`holds` for a column of numbers, or of rows of x, y and z."""
        wide = indices.reshape(len(indices), -1).T
        inside = [
            [(values >= axis.start) & (values < axis.stop) for values, axis in zip(wide, box)] for box in self.boxes
        ]
        result: Mask = np.logical_or.reduce([np.logical_and.reduce(box) for box in inside])
        return result


class Selection(NamedTuple):
    """The filters that the user gave. None stands for one that was not given."""

    kinds: frozenset[str] | None = None
    cores: IndexSet | None = None
    blocks: IndexSet | None = None
    threads: IndexSet | None = None
    descs: IndexSet | None = None
    pattern: re.Pattern[str] | None = None
    core_types: frozenset[str] | None = None

    @property
    def is_active(self) -> bool:
        return any(part is not None for part in self)

    def passing(self, item: Record | Messages, buffer: Buffer) -> Record | Messages | None:
        """The record, or those messages of a table, that pass the filters. None if there are none."""
        if isinstance(item, Messages):
            return self._narrow(item)
        return item if self._admits(item, buffer) else None

    def _admits(self, record: Record, buffer: Buffer) -> bool:
        """Whether a record passes the filters.

        One that lacks a filtered field does not. Only `kinds` can hide a problem.
        """
        if self.kinds is not None and record.kind not in self.kinds:
            return False
        if isinstance(record, Problem):
            return True
        if self.core_types is not None and record.core_type not in self.core_types:
            return False
        tests = [*self._origin_tests(record, buffer).values(), (self.descs, getattr(record, "desc", None))]
        if not all(wanted.holds(value) for wanted, value in tests if wanted):
            return False
        return not self.pattern or (isinstance(record, Message) and bool(self.pattern.search(record.text)))

    def lacking(self, item: Record | Messages, buffer: Buffer) -> list[str]:
        """The filters that ask for a part of an origin which the record, or one of the messages, does not have."""
        if isinstance(item, Messages):
            missing = [name for name, (_, column) in self._origin_columns(item).items() if (column == NONE).any()]
            return missing + ["core-type"] * bool(self.core_types and (item.core_types == NONE).any())
        missing = [
            name for name, (wanted, value) in self._origin_tests(item, buffer).items() if wanted and value is None
        ]
        return missing + ["core-type"] * bool(self.core_types and item.core_type is None)

    def _origin_tests(self, record: Record, buffer: Buffer) -> dict[str, tuple[IndexSet | None, Any]]:
        return {
            "core": (self.cores, record.core),
            "block": (self.blocks, buffer.logical_block(record)),
            "thread": (self.threads, record.thread),
        }

    def _origin_columns(self, messages: Messages) -> dict[str, tuple[IndexSet, Ints]]:
        tests = {
            "core": (self.cores, "cores"),
            "block": (self.blocks, "logical_blocks"),
            "thread": (self.threads, "threads"),
        }
        return {name: (wanted, getattr(messages, column)) for name, (wanted, column) in tests.items() if wanted}

    def _narrow(self, messages: Messages) -> Messages | None:
        if self.descs:
            return None
        wanted = np.ones(len(messages), bool)
        if self.kinds is not None:
            wanted = np.where(messages.is_assert, Assert.kind in self.kinds, Printf.kind in self.kinds)
        if self.core_types is not None:
            wanted &= np.isin(messages.core_types, list(map(core_type_code, self.core_types)))
        for indices, column in self._origin_columns(messages).values():
            wanted &= indices.mask(column)
        if self.pattern and len(rows := np.flatnonzero(wanted)):
            search = self.pattern.search
            wanted[rows] = [search(as_text(text)) is not None for text in messages.texts[rows].tolist()]
        return messages.filter(wanted) if wanted.any() else None
