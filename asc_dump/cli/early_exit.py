"""The reports for CI of a command that ends before it has judged its input, as after a compile error."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import click

from asc_dump.analysis.verdict import DEFAULT_FAIL_ON, Verdict
from asc_dump.cli.streams import StreamFailed, Terminal
from asc_dump.codes.exits import Exit
from asc_dump.errors import AscDumpError, BuildError, OutputError
from asc_dump.render import ci
from asc_dump.render.explanation import short_path
from asc_dump.storage import files

_COMPILER_ERROR = re.compile(r"^(.+?):(\d+):(?:\d+:)? (?:fatal )?error: ", re.MULTILINE)
_PLACE = re.compile(r"(.+?):(\d+): ")


@contextmanager
def reported_to_ci(parent: click.Context, command: click.Command, arguments: list[str]) -> Iterator[None]:
    """Makes sure that `--junit` never leaves a passing report, old or new, after a command that did not finish."""
    # Wrong usage is an early exit too, so the options are parsed in a way that cannot fail.
    lenient = command.make_context(None, [*arguments], parent, resilient_parsing=True, ignore_unknown_options=True)
    options = lenient.params
    if _junit_report(options.get("junit")) is not None:
        with suppress(OSError):  # writing the new one will fail too, and say why
            Path(options["junit"]).resolve().unlink()  # now, since a process that is killed cleans up nothing
    try:
        yield
    except BaseException as error:
        if item := _as_item(error):
            with suppress(OutputError, StreamFailed):  # the first error is the one to tell
                _report(item, options)
        raise


def _as_item(error: BaseException) -> ci.Item | None:
    """The report's entry for the exception that ended a command. None if the command had finished."""
    if isinstance(error, SystemExit | click.exceptions.Exit):
        is_interrupted = isinstance(error, SystemExit) and error.code == Exit.INTERRUPTED
        return _as_item(KeyboardInterrupt()) if is_interrupted else None
    if isinstance(error, BuildError):
        place = _COMPILER_ERROR.search(str(error)) or _PLACE.match(str(error))
        file, line = (short_path(place[1]), int(place[2])) if place else (None, None)
        return ci.Item("input", "compile error", str(error), file, line)
    if isinstance(error, StreamFailed):
        cause = f"cannot write the output: {error.cause.strerror}"
    elif isinstance(error, KeyboardInterrupt):
        cause = "interrupted"
    elif isinstance(error, click.ClickException):
        cause = error.format_message()
    else:
        cause = str(error) if isinstance(error, AscDumpError) else repr(error)
    return ci.Item("input", "asc-dump did not finish", cause)


def _report(item: ci.Item, options: dict[str, Any]) -> None:
    if path := options.get("junit"):
        written = _junit_report(path)
        passes = written is not None and written.get("failures") == written.get("errors") == "0"
        if passes or not _has_content(path):  # a mistyped command may name any file
            files.write_file(Path(path), [ci.junit(Verdict(), DEFAULT_FAIL_ON, [item])])
    if options.get("annotate"):
        terminal = Terminal()
        stream = terminal.err if options.get("output_format") == "jsonl" else terminal.out
        stream.write_command(ci.annotation("error", item))


def _has_content(path: str) -> bool:
    return Path(path).is_file() and Path(path).stat().st_size > 0


def _junit_report(path: str | None) -> ElementTree.Element | None:
    """The root element of a JUnit report, whoever wrote it. None for any other file."""
    unknown_encoding = ValueError, LookupError
    with suppress(OSError, ElementTree.ParseError, *unknown_encoding):
        if path and _has_content(path):
            with open(path, "rb") as file:
                _, root = next(ElementTree.iterparse(file, ["start"]))
            return root if root.tag in ("testsuites", "testsuite") else None
    return None
