"""What the user is told about a stretch that the file holds twice."""

from __future__ import annotations

from collections.abc import Iterator

from asc_dump import wording
from asc_dump.reader.events import Buffer, Event, Frame, Run
from asc_dump.reader.source import Span
from asc_dump.reader.walk import Walk
from asc_dump.wire import codes


def resent(span: Span, buffer: Buffer, *, keep: bool, is_guess: bool) -> Iterator[Event]:
    """The warning, and with `keep` the records too. Gaps among them are no damage, since the other copy is whole."""
    assert span.end is not None
    size = span.end - span.start
    message = f"{'kept' if keep else 'skipped'} {wording.count(size, 'byte')} that the runtime saved twice"
    if is_guess:
        message += "; this is a guess, as the bytes allow another reading"
        message += "" if keep else " (--keep-resent skips nothing)"
    yield buffer.problem("resent", message, span.start, size=size)
    if keep:
        for event in Walk(span, buffer):
            if isinstance(event, Run) or (isinstance(event, Frame) and event.type != codes.WAIT):
                yield event
