"""Whether a printf's arguments suit its format. Only the writer can know, since a record's slots carry no type."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache

from asc_dump.printf import format as formats
from asc_dump.printf.conversion import FLOATS
from asc_dump.wire import codes, encode
from asc_dump.wire.dialects import SIMT

INTEGER, FLOAT, STRING = "an integer", "a float", "a string"


def complaints(form: bytes, categories: tuple[str, ...], slots: Sequence[encode.Slot]) -> tuple[str, ...]:
    """How a format and its arguments disagree. `categories` says what each argument is, such as `INTEGER`."""
    found, needs_rendering = _type_complaints(form, categories)
    if needs_rendering:
        record = encode.simt_message(codes.SIMT_PRINTF, (0, 0, 0), (0, 0, 0), form, slots)
        return *found, *formats.render(form, record, SIMT.message.size, len(categories)).complaints
    return found


@lru_cache(maxsize=4096)
def _type_complaints(form: bytes, categories: tuple[str, ...]) -> tuple[tuple[str, ...], bool]:
    """The arguments whose type is wrong, and whether the message must be rendered to find other faults."""
    parsed = formats.parse(form)
    wanted = []
    for conversion in parsed.conversions:
        category = FLOAT if conversion.letter in FLOATS else STRING if conversion.letter == "s" else INTEGER
        wanted += [(conversion, INTEGER)] * conversion.stars + [(conversion, category)]
    found = tuple(
        f"{conversion.text.decode()} takes {category}, and argument {number} is {given}"
        for number, ((conversion, category), given) in enumerate(zip(wanted, categories), 1)
        if category != given
    )
    plain = parsed.slots == len(categories) and not parsed.unknown and all(c.bare for c in parsed.conversions)
    return found, not plain
