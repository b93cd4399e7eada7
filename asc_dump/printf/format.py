"""A format string, parsed once, and the message that it makes of one record's slots."""

from __future__ import annotations

import re
import struct
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from asc_dump import wording
from asc_dump.limits import MAX_FIELD, MAX_MESSAGE
from asc_dump.printf.conversion import FLOATS, FROM_ARGUMENT, LETTERS, Conversion, Value, float_of, signed
from asc_dump.records import Argument, as_text
from asc_dump.wire.dialects import WORD

# % flags width .precision length letter. Every part is optional, so that each % starts exactly one match.
_PARTS = (rb"[-+ #0']*", rb"\*|\d*", rb"(?:\.(?:\*|\d*))?", rb"hh|ll|[hlLjzt]?", rb"[^\0]?")
_split_conversion = re.compile(b"%" + b"".join(b"(%s)" % part for part in _PARTS)).findall
_split_format = re.compile(b"(%" + b"".join(b"(?:%s)" % part for part in _PARTS) + b")").split


def _field(digits: bytes) -> int:
    # Ten digits are enough to pass the limit, and int() refuses thousands.
    return FROM_ARGUMENT if digits == b"*" else int(digits.lstrip(b"0")[:10] or b"0")


@lru_cache(maxsize=4096)
def parse_conversion(text: bytes) -> Conversion:
    flags, width, precision, length, letter = _split_conversion(text)[0]
    return Conversion(
        text=text,
        flags=flags.decode().replace("'", ""),  # the C locale groups no digits
        width=_field(width),
        precision=_field(precision[1:]) if precision else None,
        length=length.decode(),
        letter=letter.decode("latin-1") or "\0",
    )


class Format(NamedTuple):
    """Literals, with a conversion between each two. `%%` and unknown conversions are part of the literals."""

    literals: tuple[bytes, ...]
    conversions: tuple[Conversion, ...]
    unknown: tuple[bytes, ...]
    slots: int


@lru_cache(maxsize=16384)
def parse(form: bytes) -> Format:
    pieces = _split_format(form)
    literals, conversions, unknown = [[pieces[0]]], [], []
    for text, literal in zip(pieces[1::2], pieces[2::2]):
        conversion = parse_conversion(text)
        if conversion.letter in LETTERS:
            conversions.append(conversion)
            literals.append([literal])
        elif conversion.letter == "%":
            literals[-1] += b"%", literal
        else:
            unknown.append(text)
            literals[-1] += text, literal
    slots = sum(1 + conversion.stars for conversion in conversions)
    return Format(tuple(map(b"".join, literals)), tuple(conversions), tuple(unknown), slots)


class Rendered(NamedTuple):
    text: bytes
    args: list[Value]
    complaints: list[str]  # how the format and its arguments disagree


def render(form: bytes, record: bytes, first_slot: int, slot_count: int) -> Rendered:
    """Expand `form` with the slots that start at `first_slot` in `record`. What cannot be printed is echoed."""
    parsed = parse(form)
    slots = struct.unpack_from(f"<{slot_count}Q", record, first_slot)
    strings_start = first_slot + WORD * slot_count + len(form) + 1
    complaints = [f"{as_text(text)!r} is no conversion" for text in parsed.unknown[:1]]
    if parsed.slots != slot_count:
        complaints.append(f"the format takes {wording.count(parsed.slots, 'argument')} and got {slot_count}")

    parts, size = [parsed.literals[0]], 0
    args: list[Value] = []
    for conversion, literal in zip(parsed.conversions, parsed.literals[1:]):
        text, stars = conversion.text, conversion.stars
        if len(args) + stars < slot_count:
            if stars:
                sizes = [signed(slot, 32) for slot in slots[len(args) : len(args) + stars]]
                args += sizes
                conversion = _with_sizes(conversion, sizes)
            value: Value = slots[len(args)]
            if conversion.letter == "s":
                value = _string(record, first_slot + WORD * len(args), slots[len(args)], strings_start)
            else:
                value = conversion.number(slots[len(args)])
            text, complaint = _convert(conversion, value, slots[len(args)])
            args.append(value)
            if complaint:
                complaints.append(f"{conversion.text.decode()} {complaint}")
            size += len(value if isinstance(value, bytes) and len(value) > len(text) else text)
        parts += text, literal
        if size > MAX_MESSAGE:
            complaints.append(f"the message is cut at the limit of {wording.size(MAX_MESSAGE)}")
            break
    args += slots[len(args) :]
    return Rendered(b"".join(parts), args, complaints)


@lru_cache(maxsize=16384)
def argument_reader(form: bytes) -> Callable[[bytes, int], list[Argument]]:
    """A quick way to `render`'s arguments, for records that are known to bring no complaint and have no `*`."""
    conversions = parse(form).conversions
    unpack = struct.Struct("<" + "".join(conversion.slot_code for conversion in conversions)).unpack_from
    floats = [number for number, conversion in enumerate(conversions) if conversion.letter in FLOATS]
    strings = [number for number, conversion in enumerate(conversions) if conversion.letter == "s"]

    def read(record: bytes, first_slot: int) -> list[Argument]:
        args = list(unpack(record, first_slot))
        for number in floats:
            args[number] = float_of(args[number])
        for number in strings:
            start = first_slot + WORD * number + args[number]
            args[number] = as_text(record[start : record.index(0, start)])
        return args

    return read


def _with_sizes(conversion: Conversion, sizes: list[int]) -> Conversion:
    if conversion.width == FROM_ARGUMENT:
        conversion = conversion._replace(width=abs(sizes[0]), flags=conversion.flags + "-" * (sizes[0] < 0))
    if conversion.precision == FROM_ARGUMENT:
        conversion = conversion._replace(precision=sizes[-1] if sizes[-1] >= 0 else None)
    return conversion


def _string(record: bytes, slot_offset: int, slot: int, strings_start: int) -> bytes | int:
    """The text that a slot points to, or the slot itself if it points to none."""
    start = slot_offset + slot
    end = record.find(0, start) if strings_start <= start < len(record) else -1
    return record[start:end] if end >= 0 else slot


def _convert(conversion: Conversion, value: Value, slot: int) -> tuple[bytes, str]:
    if conversion.width > MAX_FIELD or ((conversion.precision or 0) > MAX_FIELD and conversion.letter != "s"):
        return conversion.text, f"asks for more than the limit of {MAX_FIELD:,} characters"
    if conversion.letter == "s" and not isinstance(value, bytes):
        return conversion.text, "has no text: its argument was not a string constant"
    if slot >> 32 and conversion.narrows and signed(slot, 64) != signed(slot, 32):
        return conversion.render(value), "prints 32 bits of a wider value: add the length modifier ll"
    return conversion.render(value), ""


def complaint_about(form: bytes, complaints: list[str]) -> str:
    """The message of a `format` warning."""
    shown = as_text(form)
    shown = shown if len(shown) <= 80 else shown[:77] + "..."
    return f"in {shown!r}: " + "; ".join(list(dict.fromkeys(complaints))[:3])
