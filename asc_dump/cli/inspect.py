"""asc-dump inspect"""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Iterable, Iterator
from typing import Any

import click

from asc_dump import wording
from asc_dump.analysis.inspect.diagnosis.overall import WHERE_TO_LOOK, diagnose
from asc_dump.analysis.inspect.entries import Entry
from asc_dump.analysis.inspect.survey import Survey
from asc_dump.cli import faults
from asc_dump.cli import options as shared
from asc_dump.cli.session import Session
from asc_dump.errors import AscDumpError, NotADump
from asc_dump.reader.decoding.decoder import Item
from asc_dump.reader.events import Note
from asc_dump.reader.inputs.paths import OnlyPlogs
from asc_dump.records import Problem
from asc_dump.render import problems
from asc_dump.render.inspect import document, stored_records

_SKIPS_NAMED = 3


@click.command()
@shared.paths
@click.option("--format", "output_format", type=shared.choice("text", "json"), default="text", help="Default: text.")
@click.option("--records", is_flag=True, help="List each stored record, numbered from 0.")
@click.option("--hex", "hex_number", type=click.IntRange(0), metavar="N", help="Show record N's bytes, field by field.")
@faults.kernel_object
def inspect(
    paths: tuple[str, ...], output_format: str, records: bool, hex_number: int | None, kernel_objects: tuple[str, ...]
) -> None:
    """Say why a kernel crashed or hung, and what to do next.

    PATH is a log, a dump, or a folder of either, such as ~/ascend/log.

    \b
    Examples:
      asc-dump inspect samples/crash.log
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
    events = (event for event in session.events(paths) if not isinstance(event, OnlyPlogs))  # the diagnosis says so
    items = map(session.take, faults.located(_with_few_skips(survey.take(events)), kernel_objects))
    found = [item for item in items if as_json and isinstance(item, Problem)]
    if not survey.buffers:
        if any(isinstance(error, NotADump) and os.path.isdir(error.path) for error in session.verdict.errors):
            session.terminal.say(f"no kernel output or fault was found. {WHERE_TO_LOOK}")
        sys.exit(session.verdict.exit_code())
    if hex_number is not None and not chosen:
        out.flush()
        raise AscDumpError(f"there is no record {hex_number}: the input has {wording.count(survey.entries, 'record')}")
    if chosen and not chosen[0].frame:
        what = "a line of a console log" if chosen[0].line else "a tensor of an exception dump"
        raise AscDumpError(f"record {hex_number} is {what}, which has no record's bytes to show")

    diagnoses = diagnose(survey, paths, has_object=bool(kernel_objects))
    if as_json:
        result = document.as_json(survey, diagnoses, found) | ({"records": listed} if records else {})
        result |= {"hex": stored_records.hex_object(chosen[0])} if chosen else {}
        out.write(json.dumps(result, indent=2).encode() + b"\n")
    elif records or hex_number is not None:
        if hex_number is not None:
            out.write("".join(stored_records.hex_view(hex_number, chosen[0])).encode())
        session.tell_problems()
    else:
        from asc_dump.render.inspect.report import report

        out.write(out.rendered(report(survey, diagnoses, out.width), wrap=False))
    session.terminal.say(problems.summary(session.verdict))
    sys.exit(session.verdict.exit_code())


def _with_few_skips(items: Iterable[Item]) -> Iterator[Item]:
    """Passes the items on, but names only the first few skipped files. A log folder can have hundreds."""
    skips = 0
    for item in items:
        is_skip = isinstance(item, Note) and item.is_skip
        skips += is_skip
        if not is_skip or skips <= _SKIPS_NAMED:
            yield item
    if skips > _SKIPS_NAMED:
        yield Note(f"skipped {wording.count(skips - _SKIPS_NAMED, 'more file')}; decode names each, with the reason")
