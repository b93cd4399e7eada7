"""asc-dump diff"""

from __future__ import annotations

import re
import sys
from functools import partial
from pathlib import Path
from typing import Any

import click

from asc_dump.analysis.diff.arrays.array import parse_element
from asc_dump.analysis.diff.capture import Capture
from asc_dump.analysis.diff.differences import Comparison
from asc_dump.analysis.diff.golden import At, Options, parse_at
from asc_dump.analysis.diff.inputs import compare_inputs
from asc_dump.analysis.diff.placing.target import MOST_C0, TensorLayout
from asc_dump.analysis.diff.tolerance import Criteria
from asc_dump.analysis.selection import IndexSet
from asc_dump.cli import options as shared
from asc_dump.cli.session import Session
from asc_dump.cli.streams import Terminal
from asc_dump.codes.exits import Exit
from asc_dump.errors import NotADump
from asc_dump.reader.decoding.decoder import decode
from asc_dump.records import Problem
from asc_dump.render import escape, jsonl
from asc_dump.render.diff import report
from asc_dump.storage import files

_DESC = re.compile(r"\s*(0x[0-9a-f]{1,16}|[-+]?\d{1,20})\s*=(.*)", re.IGNORECASE | re.DOTALL)


def _after_desc(text: str) -> tuple[int | None, str]:
    match = _DESC.fullmatch(text)
    return (int(match[1], 16 if "x" in match[1].lower() else 10), match[2]) if match else (None, text)


def _golden(text: str) -> tuple[int, str]:
    desc, path = _after_desc(text)
    if desc is None or not path:
        raise ValueError("expected DESC=FILE, such as 2=golden.npy")
    return desc, path


def _at(text: str) -> tuple[int | None, At]:
    desc, index = _after_desc(text)
    return desc, parse_at(index)


def _shape(text: str) -> tuple[int, ...]:
    lengths = re.split(r"\s*[,x*]\s*|\s+", text.lower().strip("[]() ").removesuffix(","))
    if not all(re.fullmatch(r"-1|\+?\d{1,18}", length) for length in lengths):
        raise ValueError("expected lengths such as 20,40, of which one may be -1")
    return tuple(map(int, lengths))


@click.command()
@click.argument("actual", type=click.Path(readable=False, allow_dash=True))
@click.argument("expected", type=click.Path(readable=False, allow_dash=True), required=False)
@click.option(
    "--golden",
    multiple=True,
    type=shared.Parsed("desc=file", _golden),
    help="Compare that desc's tensors with an array. Repeatable.",
)
@click.option(
    "--at",
    multiple=True,
    type=shared.Parsed("[desc=]index", _at),
    help="Where each tensor lies in the golden data: a flat start or a numpy index over block, n and offset; or auto.",
)
@click.option("--dtype", type=shared.Parsed("type", parse_element), help="The type of raw files, such as float16.")
@click.option("--shape", type=shared.Parsed("shape", _shape), help="The shape of the golden data, such as 20,40.")
@click.option(
    "--layout", type=shared.choice("nd", "nz"), default="nd", help="nz: the dump is FRACTAL_NZ, the golden ND."
)
@click.option(
    "--c0",
    type=click.IntRange(1, MOST_C0),
    metavar="N",
    help="Columns of a fractal. Default: 16 in L0C, else 32 bytes.",
)
@shared.tolerances
@click.option("--format", "output_format", type=shared.choice("text", "jsonl"), default="text", help="Default: text.")
@click.option("--junit", type=click.Path(dir_okay=False), help="Write a JUnit XML report to this file.")
@shared.filters
@click.option(
    "--occurrence",
    multiple=True,
    type=shared.Parsed("list", partial(IndexSet.parse, axes=1)),
    help="Only these of each block's tensors of a desc, from 0, such as 4- for a second launch.",
)
@shared.keep_resent
def diff(actual: str, expected: str | None, golden: tuple[tuple[int, str], ...], **options: Any) -> None:
    """Find the first wrong element of a run or an array.

    ACTUAL and EXPECTED are two dumps, or two arrays. An array, like golden data, is .npy, FILE.npz:KEY, .safetensors,
    .pt or raw bytes.

    \b
    Examples:
      asc-dump simulate samples/tiles.py -o good.bin -- --golden golden.npy
      asc-dump simulate samples/tiles.py -o bad.bin -- --bug
      asc-dump diff bad.bin good.bin
      asc-dump diff bad.bin --golden 2=golden.npy
      asc-dump diff bad.bin --golden 2=golden.npy --at auto --block 2
    """
    paths = tuple(filter(None, [actual, expected, *(path for _, path in golden)]))
    shared.check_junit(options["junit"], (*paths, *(path.rpartition(":")[0] or path for path in paths)))
    reader = _Reader(options, may_be_arrays=not golden)
    result = compare_inputs(actual, expected or None, golden, _options(options), reader.read)

    session = reader.session
    out = session.terminal.out
    if options["output_format"] == "jsonl":
        for difference in result.differences:
            out.write(jsonl.line(report.as_object(difference)))
        for problem in reader.problems:
            out.write(jsonl.line(jsonl.as_object(problem)))
    else:
        lines = report.report(result, out.width if out.is_terminal else report.WIDTH, in_detail=out.is_terminal)
        out.write(out.rendered(lines, wrap=False))
    _conclude(session, result, options)
    sys.exit(result.exit_code(session.verdict))


def _options(options: dict[str, Any]) -> Options:
    at = dict(options["at"])
    if len(at) < len(options["at"]):
        raise click.UsageError("--at is given twice for the same tensors; lead each with its desc, as 2=INDEX")
    criteria = Criteria(options["rtol"], options["atol"], options["max_bad"], cann=bool(options["tolerance"]))
    layout = TensorLayout(options["layout"] == "nz", options["c0"])
    return Options(criteria, at, options["dtype"], options["shape"], layout, shared.union(options["occurrence"]))


class _Reader:
    def __init__(self, options: dict[str, Any], *, may_be_arrays: bool) -> None:
        self._selection = shared.selection(options)
        self._keep_resent = options["keep_resent"]
        self._may_be_arrays = may_be_arrays
        self.session = Session(self._selection)
        self.problems: list[Problem] = []

    def read(self, path: str) -> Capture:
        session, capture = self.session, Capture(self._selection)
        session.blind_filters.clear()
        for item in decode(session.events([path], keep_resent=self._keep_resent)):
            capture.add(item, admitted := session.take(item))
            if isinstance(admitted, Problem):
                self.problems.append(admitted)
        for field in sorted(session.blind_filters):
            session.terminal.say(f"{path}: the log names no {field} for some records, so --{field} leaves them out")
        if errors := session.verdict.errors:
            is_unknown = isinstance(errors[0], NotADump) and errors[0].cause.startswith("not a dump")
            if is_unknown and self._may_be_arrays and Path(path).is_file():
                session.terminal.say("if it is a raw array, give its type, such as --dtype float16")
            sys.exit(Exit.UNUSABLE)
        return capture


def _conclude(session: Session, result: Comparison, options: dict[str, Any]) -> None:
    session.tell_problems()
    for fold in session.verdict.asserts.values():
        session.terminal.say(f"{fold.first.source}: {fold.first.text.strip()}")
    if result.is_of_arrays and (shared.selection(options).is_active or options["occurrence"]):
        result.warnings.append("filters choose among a dump's records, so all of each array was compared")
    for warning in result.warnings:
        _say(session.terminal, warning, escape.YELLOW)
    if options["junit"]:
        from asc_dump.render.diff.junit import junit

        files.write_file(Path(options["junit"]), [junit(result, session.verdict)])
    _say(session.terminal, report.summary(result))


def _say(terminal: Terminal, remark: str, colour: bytes | None = None) -> None:
    """Says a remark on standard error: wrapped between words on a terminal, and as one line in a pipe, for grep."""
    text = f"asc-dump: {remark}"
    for line in report.remark_lines(text, terminal.err.width) if terminal.err.is_terminal else [text]:
        terminal.say(line, colour, lead="")
