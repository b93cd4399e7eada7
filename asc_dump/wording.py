"""Small pieces of English that messages in every layer share."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from itertools import groupby

from asc_dump.records import KIND_NOUNS, Index, Record, as_text

_WIDEST_RANGES = 68  # a list has no space to wrap at, and must fit an indented line of 80 columns


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def quoted(text: bytes) -> str:
    shown = as_text(text).rstrip("\n")
    return repr(shown if len(shown) <= 200 else shown[:197] + "...")


def kinds(counts: Mapping[str, int]) -> str:
    """`3 messages, 1 tensor`."""
    return ", ".join(count(counts[kind], noun) for kind, noun in KIND_NOUNS.items() if counts.get(kind))


def size(length: int) -> str:
    for unit, scale in (("GiB", 1 << 30), ("MiB", 1 << 20), ("KiB", 1 << 10)):
        if length >= 10 * scale or (length >= scale and length % scale == 0):
            return f"{length / scale:.4g} {unit}"
    return f"{length:,} B"


def index(position: Index) -> str:
    """`5` for an index along x alone, else `(5,1,0)`."""
    return "(%d,%d,%d)" % position if position[1] or position[2] else str(position[0])


def ranges(positions: Iterable[Index], most: int | None = 16) -> str:
    """Indices with runs along x joined: `0-3,7` or `(0-7,1,0)`."""
    ordered = sorted(set(positions), key=lambda position: position[::-1])
    parts = []
    for (_, y, z), run in groupby(enumerate(ordered), lambda item: (item[1][0] - item[0], *item[1][1:])):
        xs = [position[0] for _, position in run]
        span = f"{xs[0]}-{xs[-1]}" if len(xs) > 1 else str(xs[0])
        parts.append(f"({span},{y},{z})" if y or z else span)
    text = ",".join(parts)
    if most and (len(parts) > most or len(text) > _WIDEST_RANGES):
        for kept in range(min(most, len(parts)) - 1, 0, -1):
            if len(text := ",".join([*parts[:kept], "...", parts[-1]])) <= _WIDEST_RANGES:
                break
    return text


def named_ranges(noun: str, positions: Iterable[Index]) -> str:
    """`thread 3` or `threads 0-1023`."""
    distinct = set(positions)
    return f"{noun}{'s' if len(distinct) > 1 else ''} {ranges(distinct)}"


def named_numbers(noun: str, numbers: Iterable[int]) -> str:
    """`core 3` or `descs 0-2,7`."""
    return named_ranges(noun, ((number, 0, 0) for number in numbers))


def typed_blocks(core_type: str | None, blocks: Iterable[Index]) -> str:
    """`aiv blocks 0-7`."""
    return f"{core_type or ''} {named_ranges('block', blocks)}".lstrip()


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:] + "." * (not text.endswith("."))


def core(core_type: str | None, number: int | None) -> str:
    """`aiv 3`, or nothing for the SIMT ring, which belongs to the whole device."""
    if core_type == "simt" and not number:
        return ""
    return (core_type or "") if number is None else f"{core_type or 'core'} {number}"


def origin(record: Record) -> str:
    """Who wrote a record: `block 2 thread 37` or `aiv 3 block 1`."""
    parts = [core(record.core_type, record.core)]
    parts += [f"{noun} {index(at)}" for noun, at in (("block", record.block), ("thread", record.thread)) if at]
    return " ".join(filter(None, parts))
