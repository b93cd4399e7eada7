"""The options of `simulate` that are for operator projects alone."""

from __future__ import annotations

import keyword
import re
from typing import Any

import click

from asc_dump.cli import options as shared


def _pair(example: str) -> shared.Parsed:
    def parse(text: str) -> tuple[str, str]:
        name, equals, value = text.partition("=")
        if not equals or not name.strip():
            raise ValueError(f"expected a name and a value, such as {example}")
        return name.strip(), value.strip()

    return shared.Parsed("name=value", parse)


def _sweep(text: str) -> tuple[str, range]:
    match = re.fullmatch(r"([a-z_]\w*)\s*=\s*(\d{1,18})(?:\s*(?:-|\.\.)\s*(\d{1,18}))?", text.lower(), re.ASCII)
    if not match or keyword.iskeyword(match[1]):
        raise ValueError("expected an axis and its sizes, such as n=1-5000")
    low, high = int(match[2]), int(match[3] or match[2])
    if low > high:
        raise ValueError(f"{low} is more than {high}")
    return match[1], range(low, high + 1)


def _named_value(option: str, metavar: str, example: str, meaning: str) -> Any:
    return click.option(option, multiple=True, type=_pair(example), metavar=metavar, help=f"Operator: {meaning}.")


options = shared.all_of(
    _named_value("--input", "NAME=VALUE", "x=float16:8,2048", "an array file, or [DTYPE:]SHAPE[=VALUES]"),
    _named_value("--attr", "NAME=VALUE", "alpha=0.5", "an attribute, spelt as in JSON"),
    _named_value("--shape", "NAME=[DTYPE:]SHAPE", "y=8,2048", "an output's shape"),
    _named_value("--save", "NAME=FILE.npy", "y=y.npy", "save an output, or a seeded input"),
    _named_value("--golden", "NAME=FILE", "y=golden.npy", "compare an output, as diff does"),
    shared.tolerances,
    click.option(
        "--sweep",
        multiple=True,
        type=shared.Parsed("axis=lo-hi", _sweep),
        help="Operator: try likely sizes of an axis that a SHAPE names, and report the smallest that fails.",
    ),
    click.option("--cores", type=int, metavar="N", help="Operator: the vector cores that the tiling function sees."),
    click.option("--op", metavar="NAME", help="Operator: which one, if the project has several."),
)

_NAMES = ("input", "attr", "shape", "save", "golden", "rtol", "atol", "max_bad", "tolerance", "sweep", "cores", "op")


def first_used(given: dict[str, Any]) -> str | None:
    return next((f"--{name.replace('_', '-')}" for name in _NAMES if given[name]), None)
