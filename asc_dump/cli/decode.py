"""asc-dump decode"""

from __future__ import annotations

import os
import signal
import sys
from collections.abc import Iterable, Iterator
from typing import Any

import click

from asc_dump.analysis.verdict import Verdict
from asc_dump.cli import faults
from asc_dump.cli import options as shared
from asc_dump.cli.printer import Printer
from asc_dump.errors import NotADump
from asc_dump.reader.decoding.decoder import Item
from asc_dump.reader.decoding.decoder import decode as decode_events
from asc_dump.reader.events import Note
from asc_dump.reader.inputs.paths import OnlyPlogs, files_under
from asc_dump.render import problems


@click.command()
@shared.paths
@shared.output
@shared.keep_resent
@click.option("--follow", is_flag=True, help="Go on reading as the files grow, until Ctrl-C.")
@click.option("--allow-empty", is_flag=True, help="Let a folder pass in which no kernel printed or failed.")
@faults.kernel_object
def decode(
    paths: tuple[str, ...],
    keep_resent: bool,
    follow: bool,
    allow_empty: bool,
    kernel_objects: tuple[str, ...],
    **options: Any,
) -> None:
    """Print every record of a dump, as the CANN runtime would.

    PATH is a memory image, a stream file, a legacy workspace, a console log or plog, a folder of these, or - for
    standard input.

    \b
    Examples:
      asc-dump decode samples/hello.dump.bin
      asc-dump decode --origin --block 1 --thread 2-3 samples/hello.dump.bin
      asc-dump decode --fold --junit report.xml samples/failed_assert.dump.bin
    """
    if follow and (options["fold"] or options["sort"] == "thread"):
        raise click.UsageError("--follow prints records as they come, so it cannot --fold or --sort them")
    shared.check_junit(options["junit"], paths)
    printer = Printer(options, announce_runs=not follow)
    if follow and "-" not in paths:  # standard input is always read as it comes
        items = _following(paths, keep_resent)
    else:
        items = decode_events(printer.session.events(paths, keep_resent=keep_resent))
    try:
        for item in faults.located(items, kernel_objects):
            if isinstance(item, NotADump) and (isinstance(item, OnlyPlogs) or _is_empty(item.path, options["junit"])):
                item = _without_output(item, allow_empty)
            printer.print(item)
    finally:
        printer.session.progress.wipe()
        printer.terminal.out.flush()

    sys.exit(printer.finish(*_remarks(printer.session.verdict, paths, kernel_objects)))


def _remarks(verdict: Verdict, paths: tuple[str, ...], kernel_objects: tuple[str, ...]) -> Iterator[str]:
    if verdict.severities["fault"]:
        from asc_dump.analysis.inspect.diagnosis.commands import command_line

        options = [word for argument in kernel_objects for word in ("--kernel-object", argument)]
        yield f"for the likely cause: {command_line('inspect', options, paths)}"
    elif not verdict.asserts and (errors := problems.unread_errors(verdict.logs)):
        yield errors
    elif not verdict.kinds:
        from asc_dump.analysis.inspect.diagnosis.damage import why_empty

        if empty := why_empty(verdict):
            yield from (empty.what, empty.next_step)


def _is_empty(path: str, report: str | None) -> bool:
    """Whether the path is a folder with no files, apart from the JUnit report of an earlier run."""
    own = report and os.path.realpath(report)
    return os.path.isdir(path) and all(
        isinstance(file, str) and os.path.realpath(file) == own for file in files_under(path)
    )


def _without_output(error: NotADump, is_allowed: bool) -> Note | NotADump:
    if not is_allowed:
        return NotADump(error.path, f"{error.cause}; if its kernels need not print, add --allow-empty")
    if isinstance(error, OnlyPlogs):
        return Note(str(error))
    return Note(f"{error.path}: the folder has no files, so nothing was checked")


def _following(paths: tuple[str, ...], keep_resent: bool) -> Iterable[Item]:
    from asc_dump.reader.following.follower import Follower

    follower = Follower(paths, keep_resent=keep_resent)

    def stop(*_: object) -> None:
        follower.stop()
        signal.signal(signal.SIGINT, signal.default_int_handler)  # a second Ctrl-C does not wait

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, stop)
    return follower
