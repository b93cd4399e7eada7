"""What the user is told about bytes that the file holds twice, or may."""

from __future__ import annotations

from collections.abc import Iterator

from asc_dump import wording
from asc_dump.codes.problems import MAY_BE_COPIES, MAY_BE_ORIGINALS
from asc_dump.reader.binary.walk import Walk
from asc_dump.reader.buffer import Buffer
from asc_dump.reader.events import Chain, Event, Frame
from asc_dump.reader.source import Span
from asc_dump.records import Problem
from asc_dump.wire import codes


def resent(span: Span, buffer: Buffer, *, keep: bool, is_assumed: bool = False) -> Iterator[Event]:
    """Warns of a copy, and with `keep` yields its records too.

    Gaps among them are no damage, since the other copy is whole.

    With `is_assumed`, the file proves a copy, but its edges rest on the assumption in `freshness.py`.
    """
    assert span.end is not None
    size = span.end - span.start
    message = f"{'kept' if keep else 'skipped'} {wording.count(size, 'byte')} that the runtime saved twice"
    if is_assumed and not keep:
        message += f"; if a second launch repeated some records, those {MAY_BE_ORIGINALS}, and --keep-resent shows them"
    yield buffer.problem("resent", message, span.start, size=size)
    if keep:
        for event in Walk(span, buffer):
            if isinstance(event, Chain) or (isinstance(event, Frame) and event.type != codes.WAIT):
                yield event


def possible_copies(buffer: Buffer, start: int, stop: int) -> Problem:
    message = (
        f"kept records that {MAY_BE_COPIES}, in the {wording.count(stop - start, 'byte')} from here: "
        "the file does not show whether the kernel wrote them again or the runtime saved them twice"
    )
    return buffer.problem("resent", message, start, size=stop - start)
