"""asc-dump export"""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from pathlib import Path
from typing import Any

import click

from asc_dump import wording
from asc_dump.cli import options as shared
from asc_dump.cli.session import Session
from asc_dump.reader.buffer import Buffer
from asc_dump.reader.decoding.decoder import decode, records_of
from asc_dump.reader.inputs.paths import run_of
from asc_dump.records import Record, Timestamp
from asc_dump.render.escape import unicode
from asc_dump.render.export.npy import npy_files
from asc_dump.render.export.placed import File, Placed
from asc_dump.render.export.trace import Trace
from asc_dump.render.export.vendor_tree import vendor_files
from asc_dump.storage import files

Runs = Iterable[tuple[str, Iterable[Placed]]]


@click.command()
@shared.paths
@click.option("-o", "--output", required=True, type=click.Path(path_type=Path), help="A folder, or a file for a trace.")
@click.option(
    "--as",
    "form",
    type=shared.choice("npy", "trace", "show_kernel_debug_data"),
    default="npy",
    help="Tensors as .npy (default), timestamps for Perfetto, or the vendor tool's tree.",
)
@click.option("--clock", type=shared.FREQUENCY, help="A trace's clock: 50MHz on Atlas A2 and A3, 1GHz on Ascend 950.")
@click.option("--force", is_flag=True, help="Replace files of the same name that have other content.")
@shared.filters
@shared.keep_resent
def export(paths: tuple[str, ...], output: Path, form: str, clock: float | None, force: bool, **options: Any) -> None:
    """Write tensors, a timestamp trace or the vendor tool's files.

    \b
    Examples:
      asc-dump export samples/tiles.dump.bin -o tensors
      asc-dump export samples/tiles.dump.bin --as trace -o trace.json
    """
    if output.exists() and output.is_dir() == (form == "trace"):
        raise click.UsageError(
            f"--as {form} writes {'a file' if form == 'trace' else 'a folder'}, which {output} is not"
        )
    session = Session(shared.selection(options))
    runs = groupby(_placed(session, paths, form, options["keep_resent"]), lambda placed: run_of(placed[0]))
    if form == "trace":
        outcome = _write_trace(runs, output, clock, force)
    else:
        outcome = _write_tree(runs, output, npy_files if form == "npy" else vendor_files, force)
    session.tell_problems()
    if session.verdict.last_buffer:
        wanted = {"npy": "tensor", "trace": "timestamp"}.get(form, "tensor, timestamp or SIMT message")
        session.terminal.say(outcome or f"nothing was written: there is no {wanted} to export")
    sys.exit(session.verdict.exit_code())


def _placed(session: Session, paths: tuple[str, ...], form: str, keep_resent: bool) -> Iterator[Placed]:
    for item in decode(session.events(paths, keep_resent=keep_resent)):
        taken = session.take(item)
        # A log may name no core, but each core's stamps begin with id 0, even if a filter hides it.
        if isinstance(item, Buffer) or (form == "trace" and isinstance(item, Timestamp) and not item.desc):
            yield session.buffer, None
        if taken and not isinstance(taken, Buffer) and (form == "show_kernel_debug_data" or isinstance(taken, Record)):
            yield from ((session.buffer, record) for record in records_of(taken))


def _write_trace(runs: Runs, output: Path, clock: float | None, force: bool) -> str | None:
    trace = Trace()
    for name, run in runs:
        trace.add_run(unicode(name), run)
    if not trace.stamps:
        return None
    rate = clock or trace.likely_clock
    files.write_file(output, trace.content(rate), replace=force)
    guess = "" if clock else ", a guess: set it with --clock"
    return f"wrote {wording.count(trace.stamps, 'timestamp')} to {output}, at a clock of {rate / 1e6:g} MHz{guess}"


def _write_tree(
    runs: Runs, output: Path, make: Callable[[Iterable[Placed]], Iterable[File]], force: bool
) -> str | None:
    """Writes the files, and returns what to tell the user. If there are several runs, each gets a folder."""
    existing = next(folder for folder in (output, *output.absolute().parents) if folder.exists())
    with files.staging(output, existing) as scratch:
        folders, count = [], 0
        for number, (name, run) in enumerate(runs):
            folder = scratch / f"run{number}_{re.sub(r'[^A-Za-z0-9_.-]', '_', os.path.basename(name))[:64]}"
            for relative, content in make(run):
                if content is None:
                    (folder / relative).mkdir(parents=True, exist_ok=True)
                else:
                    count += not (path := folder / relative).exists()
                    files.write_new(path, content, append=True)
            folders += [folder] if folder.exists() else []
        if not folders:
            return None
        output.mkdir(parents=True, exist_ok=True)
        files.publish(folders[0] if len(folders) == 1 else scratch, output, replace=force)
    return f"wrote {wording.count(count, 'file')} to {output}"
