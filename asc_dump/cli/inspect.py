"""asc-dump inspect"""

from __future__ import annotations

import json
import sys
from typing import Any

import click

from asc_dump import wording
from asc_dump.analysis.inspect.survey import Entry, Survey
from asc_dump.cli import options as shared
from asc_dump.cli.session import Session
from asc_dump.errors import AscDumpError
from asc_dump.records import Problem
from asc_dump.render import problems
from asc_dump.render.inspect import report, stored_records


@click.command()
@shared.paths
@click.option("--format", "output_format", type=shared.choice("text", "json"), default="text", help="Default: text.")
@click.option("--records", is_flag=True, help="List each stored record, numbered from 0.")
@click.option("--hex", "hex_number", type=click.IntRange(0), metavar="N", help="Show record N's bytes, field by field.")
def inspect(paths: tuple[str, ...], output_format: str, records: bool, hex_number: int | None) -> None:
    """Show the state of each ring, say what happened to the kernel, and what to do next.

    \b
    Examples:
      asc-dump inspect samples/hang.dump.bin
      asc-dump inspect --records samples/hello.dump.bin
      asc-dump inspect --hex 0 samples/hello.dump.bin
    """
    session, as_json = Session(), output_format == "json"
    out = session.terminal.out
    listed: list[dict[str, Any]] = []
    chosen: list[Entry] = []

    def on_entry(number: int, entry: Entry) -> None:
        if number == hex_number:
            chosen.append(entry)
        if records and as_json:
            listed.append(stored_records.as_object(number, entry))
        elif records:
            out.write((stored_records.HEADING * (number == 0) + stored_records.row(number, entry)).encode())

    survey = Survey(session.verdict, on_entry if records or hex_number is not None else None)
    found = [item for item in map(session.take, survey.take(session.events(paths))) if isinstance(item, Problem)]
    if not survey.buffers:
        sys.exit(session.verdict.exit_code())
    if hex_number is not None and not chosen:
        out.flush()
        raise AscDumpError(f"there is no record {hex_number}: the input has {wording.count(survey.entries, 'record')}")
    if chosen and not chosen[0].frame:
        raise AscDumpError(f"record {hex_number} is a line of a console log, which has no bytes to show")

    if as_json:
        document = report.as_json(survey, found) | ({"records": listed} if records else {})
        document |= {"hex": stored_records.hex_object(chosen[0])} if chosen else {}
        out.write(json.dumps(document, indent=2).encode() + b"\n")
    elif records or hex_number is not None:
        if hex_number is not None:
            out.write("".join(stored_records.hex_view(hex_number, chosen[0])).encode())
        session.tell_problems()
    else:
        out.write(out.rendered(report.report(survey, out.width)))
    session.terminal.say(problems.summary(session.verdict))
    sys.exit(session.verdict.exit_code())
