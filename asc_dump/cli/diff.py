"""asc-dump diff"""

from __future__ import annotations

import sys
from typing import Any

import click

from asc_dump import wording
from asc_dump.analysis.diff.capture import Capture
from asc_dump.analysis.diff.differences import Comparison
from asc_dump.analysis.diff.messages import diff_messages
from asc_dump.analysis.diff.tensors import diff_golden, diff_runs
from asc_dump.analysis.diff.tolerance import Criteria
from asc_dump.cli import options as shared
from asc_dump.cli.session import Session
from asc_dump.exits import Exit
from asc_dump.reader.events import Buffer
from asc_dump.reader.inputs import run_of
from asc_dump.records import Problem, as_text
from asc_dump.render import jsonl
from asc_dump.render.diff import report


def _golden(text: str) -> tuple[int, str]:
    desc, _, path = text.partition("=")
    if not path:
        raise ValueError("expected DESC=FILE, such as 2=golden.npy")
    return int(desc, 16 if "x" in desc.lower() else 10), path


def _shape(text: str) -> tuple[int, ...]:
    return tuple(map(int, text.lower().strip("[]()").replace("x", ",").split(",")))


@click.command()
@click.argument("actual", type=click.Path(readable=False, allow_dash=True))
@click.argument("expected", type=click.Path(readable=False, allow_dash=True), required=False)
@click.option(
    "--golden",
    multiple=True,
    type=shared.Parsed("desc=file", _golden),
    help="Compare that desc's tensors, joined, with a .npy or raw file. Repeatable.",
)
@click.option("--rtol", type=shared.number(0), help="Relative tolerance. The default suits the element type.")
@click.option("--atol", type=shared.number(0), help="Absolute tolerance. The default suits the element type.")
@click.option("--max-bad", type=shared.number(0, 1), default=0.0, metavar="FRACTION", help="Share that may be bad.")
@click.option(
    "--layout", type=shared.choice("nd", "nz"), default="nd", help="nz: the dump is FRACTAL_NZ, the golden ND."
)
@click.option("--shape", type=shared.Parsed("shape", _shape), help="The shape of the golden data, such as 20,40.")
@click.option("--format", "output_format", type=shared.choice("text", "jsonl"), default="text", help="Default: text.")
@shared.filters
@shared.keep_resent
def diff(actual: str, expected: str | None, golden: tuple[tuple[int, str], ...], **options: Any) -> None:
    """Find where a run first parts from another run, or from golden data.

    \b
    Examples:
      asc-dump simulate samples/tiles.py -o good.bin -- --golden golden.npy
      asc-dump simulate samples/tiles.py -o bad.bin -- --bug
      asc-dump diff bad.bin good.bin
      asc-dump diff bad.bin --golden 2=golden.npy
    """
    if not expected and not golden:
        raise click.UsageError("name an EXPECTED dump, or give --golden DESC=FILE")
    if not golden and (options["layout"] == "nz" or options["shape"]):
        raise click.UsageError("--layout and --shape describe golden data, so they need --golden")
    if actual == expected == "-":
        raise click.UsageError("only one side can be standard input")
    session = Session(shared.selection(options))
    problems: list[Problem] = []
    sides = [_capture(session, path, problems, options["keep_resent"]) for path in filter(None, (actual, expected))]
    if session.verdict.errors:
        sys.exit(Exit.UNUSABLE)

    result, tiles = Comparison(), sides[0].tiles()
    criteria = Criteria(options["rtol"], options["atol"], options["max_bad"])
    if expected:
        diff_runs(result, tiles, sides[1].tiles(), criteria)
        diff_messages(result, sides[0].transcript, sides[1].transcript)
    for desc, path in golden:
        diff_golden(result, tiles, desc, path, criteria, nz=options["layout"] == "nz", shape=options["shape"])

    out = session.terminal.out
    if options["output_format"] == "jsonl":
        for fields in [*map(report.as_object, result.in_order()), *map(jsonl.as_object, problems)]:
            out.write(jsonl.line(fields))
    else:
        lines = report.report(result, out.width if out.is_terminal else None)
        out.write(out.rendered(lines, wrap=out.is_terminal))
    session.tell_problems()
    sys.exit(_conclude(session, result))


def _capture(session: Session, path: str, problems: list[Problem], keep_resent: bool) -> Capture:
    capture, runs = Capture(), set()
    session.blind_filters.clear()
    for item in session.read([path], keep_resent=keep_resent):
        if isinstance(item, Buffer):
            runs.add(run_of(item))
        elif isinstance(item, Problem):
            problems.append(item)
        else:
            capture.add(item, session.buffer)
    if len(runs) > 1:
        session.terminal.say(f"{path} holds {len(runs)} runs, whose tensors count on from one to the next")
    for field in sorted(session.blind_filters):
        session.terminal.say(f"{path}: the log names no {field} for some records, so --{field} leaves them out")
    return capture


def _conclude(session: Session, result: Comparison) -> Exit:
    for fold in session.verdict.asserts.values():
        session.terminal.say(f"{fold.first.source}: {fold.first.text.strip()}")
    if doubtful := result.doubtful_lines:
        session.terminal.say(
            f"the logs also differ in {wording.count(len(doubtful), 'line')} that may be another program's, such as "
            f"{as_text(doubtful[0])[:80]!r}; these do not count, so compare stream files to be sure"
        )
    if result.differences or result.elements or result.messages:
        session.terminal.say(report.summary(result))
        return Exit.FAILED if result.differences else session.verdict.exit_code()
    session.terminal.say("nothing was compared: neither side has a tensor or a kernel's message")
    return session.verdict.exit_code() or Exit.FAILED
