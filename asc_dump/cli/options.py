"""Options that several commands share, and the types of their values."""

from __future__ import annotations

import math
import os
import re
from collections.abc import Callable, Iterable
from functools import partial, reduce
from typing import Any, TypeVar

import click

from asc_dump.analysis.selection import IndexSet, Selection
from asc_dump.analysis.slicing import parse_slice
from asc_dump.records import KIND_NOUNS, Problem
from asc_dump.wire.codes import CORE_TYPES

Command = TypeVar("Command", bound=Callable[..., Any])

_KINDS = (*KIND_NOUNS, Problem.kind)
_FAILURES = ("assert", "fault", "damage", "warning")
_SIZE = r"(?i)(\d{1,12}(?:\.\d+)?) ?(?:([kmg])i?)?b?"
_FREQUENCY = r"(?i)([\d.e+]+) ?([kmg])?(?:hz)?"


class Parsed(click.ParamType):  # type: ignore[type-arg]  # generic only in the newest click
    """A value made by a function that raises `ValueError` with the cause."""

    def __init__(self, name: str, parse: Callable[[str], Any]) -> None:
        self.name = name
        self._parse = parse

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        try:
            return self._parse(value.strip() if self.name != "regex" else value) if isinstance(value, str) else value
        except (ValueError, OverflowError, re.error) as error:
            self.fail(str(error), param, ctx)


def _scaled(pattern: str, unit: int, example: str, text: str) -> float:
    if not (match := re.fullmatch(pattern, text)) or not 0 < float(match[1]) < math.inf:
        raise ValueError(f"{text!r} is not a value such as {example}")
    return float(match[1]) * float(unit ** " kmg".index((match[2] or " ").lower()))


def number(least: float, most: float = math.inf) -> Parsed:
    def parse(text: str) -> float:
        value = float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
        if not least <= value <= most or math.isinf(value):
            raise ValueError(f"{text} is not from {least:g} to {most:g}")
        return value

    return Parsed("number", parse)


def _words(allowed: tuple[str, ...], text: str) -> frozenset[str]:
    words = frozenset(word.strip().lower() for word in text.split(","))
    if unknown := words.difference(allowed):
        raise ValueError(f"{min(unknown)!r} is not one of {', '.join(allowed)}")
    return words


def choice(*words: str) -> click.Choice[str]:
    return click.Choice(words, case_sensitive=False)


SIZE = Parsed("size", lambda text: int(_scaled(_SIZE, 1024, "4096, 32k or 2MiB", text)))
FREQUENCY = Parsed("rate", partial(_scaled, _FREQUENCY, 1000, "50MHz or 1e9"))
_INDICES, _NUMBERS = Parsed("list", IndexSet.parse), Parsed("list", partial(IndexSet.parse, axes=1))


def all_of(*decorators: Callable[[Command], Command]) -> Callable[[Command], Command]:
    return lambda command: reduce(lambda result, decorate: decorate(result), reversed(decorators), command)


paths = click.argument(
    "paths", metavar="PATH...", nargs=-1, required=True, type=click.Path(readable=False, allow_dash=True)
)
keep_resent = click.option("--keep-resent", is_flag=True, help="Also take records that the runtime saved twice.")

tolerances = all_of(
    click.option("--rtol", type=number(0), help="Relative tolerance. The default suits the element type."),
    click.option("--atol", type=number(0), help="Absolute tolerance. The default suits the type and the values."),
    click.option("--max-bad", type=number(0, 1), default=0.0, metavar="FRACTION", help="Share that may be bad."),
    click.option("--tolerance", type=choice("cann"), help="Judge by the vendor's acceptance rule instead."),
)

filters = all_of(
    click.option(
        "--kind", multiple=True, type=Parsed("list", partial(_words, _KINDS)), help=f"Only: {', '.join(_KINDS)}."
    ),
    click.option("--core", multiple=True, type=_NUMBERS, help="Only these cores, such as 0-3,7."),
    click.option(
        "--core-type",
        multiple=True,
        type=Parsed("list", partial(_words, CORE_TYPES)),
        help=f"Only: {', '.join(CORE_TYPES)}.",
    ),
    click.option("--block", multiple=True, type=_INDICES, help="Only these blocks: 0-3,7, or a coordinate as 1:2:0."),
    click.option("--thread", multiple=True, type=_INDICES, help="Only these SIMT threads, written like blocks."),
    click.option("--desc", multiple=True, type=_NUMBERS, help="Only tensors and timestamps with these tags."),
    click.option("--grep", type=Parsed("regex", re.compile), help="Only messages that match this expression."),
)

output = all_of(
    click.option("--format", "output_format", type=choice("text", "jsonl"), default="text", help="Default: text."),
    click.option("--origin", is_flag=True, help="Lead each record with its core, block and thread."),
    filters,
    click.option("--sort", type=choice("written", "thread"), default="written", help="Order. Default: written."),
    click.option("--fold", is_flag=True, help="Print identical messages once, with a count and their threads."),
    click.option("--tensors", type=choice("values", "summary", "register"), default="values", help="Default: values."),
    click.option("--slice", "tensor_slice", type=Parsed("slice", parse_slice), help="Part of each tensor, as 0:4,::2."),
    click.option(
        "--fail-on",
        multiple=True,
        type=Parsed("list", partial(_words, (*_FAILURES, "none"))),
        help=f"What fails the run: {', '.join(_FAILURES)}, or none. Default: assert,damage; warning adds to that.",
    ),
    click.option("--junit", type=click.Path(dir_okay=False), help="Write a JUnit XML report to this file."),
    click.option("--annotate", type=choice("github"), help="Write annotations for this CI system."),
)


def union(lists: Iterable[IndexSet]) -> IndexSet | None:
    """All the indices of a repeated option, or None if it was not given."""
    boxes = tuple(box for indices in lists for box in indices.boxes)
    return IndexSet(boxes) if boxes else None


def selection(options: dict[str, Any]) -> Selection:
    """The filters among a command's options. A repeated one adds to its list."""

    def words(name: str) -> frozenset[str] | None:
        return frozenset().union(*options[name]) if options[name] else None

    indices = union(options["core"]), union(options["block"]), union(options["thread"]), union(options["desc"])
    return Selection(words("kind"), *indices, options["grep"], words("core_type"))


def check_junit(report: str | None, paths: Iterable[str]) -> None:
    if report and _is_input(report, paths):
        raise click.UsageError("--junit names an input, which the report would replace")


def _is_input(report: str, paths: Iterable[str]) -> bool:
    """Whether writing this report would replace an input. In an input folder, it may replace only an earlier report."""
    report, inputs = os.path.realpath(report), list(map(os.path.realpath, paths))
    if os.path.isfile(report) and any(report.startswith(os.path.join(folder, "")) for folder in inputs):
        with open(report, "rb") as file:
            return not file.read(1).startswith(b"<") and file.tell() > 0
    return report in inputs
