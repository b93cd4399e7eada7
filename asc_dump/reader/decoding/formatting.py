"""Message frames to records, one at a time."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from asc_dump.printf import asserts
from asc_dump.printf.format import Rendered, complaint_about, render
from asc_dump.records import Assert, Message, Printf, Problem, Record, as_text
from asc_dump.wire import codes
from asc_dump.wire.kinds.message import Unformatted


class MessageAssembler:
    """Formats messages. It joins the three records of a CANN 9.1.0 assert: message, core prefix, and place."""

    def __init__(self) -> None:
        self.parts: list[Assert] = []

    def add(self, stored: Unformatted) -> Iterator[Record]:
        message, problem = _formatted(stored)
        if not isinstance(message, Assert) or stored.code != codes.ASSERT:
            yield message
        elif message.file is None:
            if len(self.parts) == 2:
                yield self.parts.pop(0)
            self.parts.append(message)
        elif self.parts and asserts.CORE_PREFIX.fullmatch(self.parts[-1].data):
            whole = [*self.finish(), message]
            yield replace(
                message,
                offset=whole[0].offset,
                data=b"".join(part.data for part in whole),
                format="".join(part.format or "" for part in whole),
                args=tuple(value for part in whole for value in part.args or ()),
            )
        else:
            yield from self.finish()
            yield message
        if problem:
            yield problem

    def finish(self) -> list[Assert]:
        """Gives up the parts of an assert whose last record, with the file and line, never came."""
        parts, self.parts = self.parts, []
        return parts


def _formatted(stored: Unformatted) -> tuple[Message, Problem | None]:
    code, record, body, origin, is_finished_text = stored
    form = body.format
    rendered = Rendered(form, [], []) if is_finished_text else render(form, record, body.slots_start, body.slot_count)
    args = tuple([as_text(value) if isinstance(value, bytes) else value for value in rendered.args])
    place = asserts.from_arguments(form, args) if code in codes.MAY_BE_ASSERTS else None
    kind = Printf if place is None and code not in codes.ASSERTS else Assert
    message = kind(data=rendered.text, format=as_text(form), args=args, **origin, **(place or {}))
    if not rendered.complaints:
        return message, None
    return message, Problem(code="format", message=complaint_about(form, rendered.complaints), **origin)
