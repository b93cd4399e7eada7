"""asc-dump decode"""

from __future__ import annotations

import signal
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import click

from asc_dump.cli import options as shared
from asc_dump.cli.printer import Printer
from asc_dump.reader.decode import Item
from asc_dump.reader.decode import decode as decode_events


@click.command()
@shared.paths
@shared.output
@shared.keep_resent
@click.option("--follow", is_flag=True, help="Go on reading as the files grow, until Ctrl-C.")
def decode(paths: tuple[str, ...], keep_resent: bool, follow: bool, **options: Any) -> None:
    """Print every record of a dump, as the CANN runtime would.

    PATH is a memory image, a stream file, a legacy workspace, a console log, a folder of these, or - for standard
    input.

    \b
    Examples:
      asc-dump decode samples/hello.dump.bin
      asc-dump decode --origin --block 1 --thread 2-3 samples/hello.dump.bin
      asc-dump decode --fold --junit report.xml samples/failed_assert.dump.bin
    """
    if follow and (options["fold"] or options["sort"] == "thread"):
        raise click.UsageError("--follow prints records as they come, so it cannot --fold or --sort them")
    if options["junit"] and _is_input(Path(options["junit"]), paths):
        raise click.UsageError("--junit names an input, which the report would replace")
    printer = Printer(options, announce_runs=not follow)
    if follow and "-" not in paths:  # standard input is always read as it comes
        items = _following(paths, keep_resent)
    else:
        items = decode_events(printer.session.events(paths, keep_resent=keep_resent))
    try:
        for item in items:
            printer.print(item)
    finally:
        printer.session.progress.wipe()
        printer.terminal.out.flush()

    remarks: Iterable[str] = ()
    if not printer.session.verdict.kinds:
        from asc_dump.analysis.inspect.diagnosis import why_empty

        remarks = why_empty(printer.session.verdict) or ()
    sys.exit(printer.finish(*remarks))


def _is_input(report: Path, paths: tuple[str, ...]) -> bool:
    """A report may lie among the dumps, where only an earlier report is its to replace."""
    report, inputs = report.resolve(), [Path(path).resolve() for path in paths]
    if report.is_file() and any(folder in report.parents for folder in inputs):
        with report.open("rb") as file:
            return not file.read(1).startswith(b"<") and file.tell() > 0
    return report in inputs


def _following(paths: tuple[str, ...], keep_resent: bool) -> Iterable[Item]:
    from asc_dump.reader.follow import Follower

    follower = Follower(paths, keep_resent=keep_resent)

    def stop(*_: object) -> None:
        follower.stop()
        signal.signal(signal.SIGINT, signal.default_int_handler)  # a second Ctrl-C does not wait

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, stop)
    return follower
