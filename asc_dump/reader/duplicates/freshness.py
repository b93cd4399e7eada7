"""Which records the kernel would not write a second time.

Geometry can prove that a copy is there and still leave its edges open: the kernel might have written the same records
again, right beside it. That is ruled out for a call which is seen to write something new every time, such as
`printf("tile %d", i)`. It stays open for a constant message, a bias, or a kernel that is launched again.

This is an assumption, and a second launch can defeat it. So a skip that rests on it says so in its warning.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator
from typing import NamedTuple

from asc_dump.reader.binary import framing
from asc_dump.reader.source import Span
from asc_dump.wire import codes
from asc_dump.wire.dialects import TENSOR, Dialect

_ENOUGH_VALUES = 6  # with fewer, a call may simply not have come round to repeating itself
_ENOUGH_NEWER = 2


class _Written(NamedTuple):
    position: int
    type: int
    label: Hashable  # a message's format, or a tensor's desc
    values: int  # a hash, without the thread that wrote them
    content: int  # a hash of the whole


def fresh_records(
    span: Span, dialect: Dialect, suspects: Iterable[int], originals: Iterable[int], newer: Iterable[int]
) -> list[int]:
    """The `suspects` whose call never repeats itself. All records are given by their positions.

    The suspects equal some of the `originals`. The `newer` records are the kernel's own, from the time when it would
    have repeated those. A call that wrote none of them may be repeating all its output, as in a second launch.
    """
    recent = list(_read(span, dialect, newer))
    seen = [*_read(span, dialect, originals), *recent]
    labels = Counter((record.type, record.label) for record in seen)
    # A kernel may number its dumps, as `desc = tile` does. A label that never recurs names no call.
    labelled_types = {code for (code, _), count in labels.items() if count > 1}

    def call_of(record: _Written) -> Hashable:
        return record.type, record.label if record.type in labelled_types else None

    calls: defaultdict[Hashable, list[_Written]] = defaultdict(list)
    for record in seen:
        calls[call_of(record)].append(record)
    active_calls = [call for call, count in Counter(map(call_of, recent)).items() if count >= _ENOUGH_NEWER]
    fresh_calls = {call for call in active_calls if _is_always_new(calls[call])}
    return [record.position for record in _read(span, dialect, suspects) if call_of(record) in fresh_calls]


def _is_always_new(records: list[_Written]) -> bool:
    never_repeats = len({record.content for record in records}) == len(records)
    return never_repeats and len({record.values for record in records}) >= _ENOUGH_VALUES


def _read(span: Span, dialect: Dialect, positions: Iterable[int]) -> Iterator[_Written]:
    for position in positions:
        extent = framing.measure(span, position, dialect)
        if not extent or extent.type in (codes.SKIP, codes.WAIT):
            continue
        content = values = span.read(position, extent.used)  # padding holds old bytes
        label: Hashable = None
        if extent.type in dialect.message_types:
            label, values = dialect.message.body(content).format, content[dialect.message.size :]
        elif extent.type == codes.TENSOR:
            label = TENSOR.parse(content).desc
        yield _Written(position, extent.type, label, hash(values), hash(content))
