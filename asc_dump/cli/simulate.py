"""asc-dump simulate"""

from __future__ import annotations

import io
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from functools import partial
from pathlib import Path
from typing import Any

import click

from asc_dump.cli import options as shared
from asc_dump.cli.printer import Printer
from asc_dump.cli.streams import Stream, StreamFailed
from asc_dump.exits import Exit
from asc_dump.reader.decode import Item
from asc_dump.records import Problem
from asc_dump.sim.device import Device
from asc_dump.sim.host import Destination
from asc_dump.sim.interrupts import shield

_CPP_SUFFIXES = (".asc", ".cpp", ".cc", ".cxx", ".c++", ".cce")
_Run = Callable[[Device, Sequence[str], float | None], Problem | None]


class _Command(click.Command):
    """Click would mix the program's arguments, after `--`, with the source files before it."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        count = len(args) - args.index("--") - 1 if "--" in args else 0
        remaining = super().parse_args(ctx, args)
        words = ctx.params.pop("words", None) or ()
        first = max(1, len(words) - count)
        ctx.params.update(files=words[:first], arguments=words[first:])
        return remaining


@click.command(cls=_Command)
@click.argument(
    "words", metavar="KERNEL.py | SOURCE... [-- ARGS]", nargs=-1, required=True, type=click.Path(readable=False)
)
@click.option("-I", "include", metavar="DIR", multiple=True, type=click.Path(), help="C++: look for headers here too.")
@click.option("-D", "define", metavar="NAME[=VALUE]", multiple=True, help="C++: define a macro.")
@click.option(
    "-o", "--output", type=click.Path(), help="Default: KERNEL.dump.bin, or the folder KERNEL.dump for files."
)
@click.option(
    "--container",
    type=shared.choice("image", "files"),
    help="Save the rings as they stand at the end, or a folder of stream files. Default: one file with every record.",
)
@click.option("--ring-size", type=shared.SIZE, default="2MiB", help="Length of the SIMT ring's block. Default: 2MiB.")
@click.option("--core-ring-size", type=shared.SIZE, default="32KiB", help="Of each vector core's. Default: 32KiB.")
@click.option("--no-drain", is_flag=True, help="Leave a full ring stalled, as a hung host would.")
@click.option("--seed", type=int, help="Shuffle blocks and threads, repeatably.")
@click.option("--timeout", type=shared.number(1e-3, 1e8), metavar="SECONDS", help="Stop the run after this long.")
@click.option("--no-checks", is_flag=True, help="Turn the memory checks off.")
@click.option("--early-return", is_flag=True, help="Count threads that have returned as arrived at a barrier.")
@shared.output
def simulate(
    files: tuple[str, ...], arguments: tuple[str, ...], output: str | None, container: str | None, **options: Any
) -> None:
    """Run SIMT kernels, in a Python script or an Ascend C program. Print their output, and save it as a dump.

    \b
    Examples:
      asc-dump simulate samples/hello.py
      asc-dump simulate samples/race.py --seed 1 -- --fixed
      asc-dump simulate samples/race.asc -D FIXED
    """
    output = output or Path(files[0]).stem + (".dump" if container == "files" else ".dump.bin")
    _check_output(output, files, container)
    if files[0].lower().endswith(_CPP_SUFFIXES):
        run, new_device = _load_program(files, options["include"], options["define"]), Device
    elif options["include"] or options["define"]:
        raise click.UsageError(f"-I and -D are for C++ sources ({', '.join(_CPP_SUFFIXES)}), which {files[0]} is not")
    else:
        run, new_device = _load_script(files[0])
        arguments = (*files[1:], *arguments)  # a script's arguments need no `--` before them
    printer = Printer(options)

    def listen(item: Item) -> None:
        printer.print(item)
        printer.terminal.out.flush()

    device = new_device(
        seed=options["seed"],
        checks=not options["no_checks"],
        ring_size=options["ring_size"],
        core_ring_size=options["core_ring_size"],
        drain=not options["no_drain"],
        early_return=options["early_return"],
        _listener=listen,
        _progress=partial(printer.session.progress.update, "blocks"),
        _destination=Destination(output, container == "files"),
    )
    try:
        with _script_prints(printer, device):
            if fault := run(device, arguments, options["timeout"]):
                printer.print(fault)
    except KeyboardInterrupt as interrupt:
        remarks = _save(device, _beside_earlier_dump(Path(output)), container)
        if isinstance(interrupt, StreamFailed):
            raise
        printer.finish("interrupted; the dump holds what was printed so far", *remarks)
        sys.exit(Exit.INTERRUPTED)
    printer.session.tell_problems(final=False)  # now, since saving the dump may fail
    sys.exit(printer.finish(*_save(device, output, container)))


def _load_script(file: str) -> tuple[_Run, type[Device]]:
    from asc_dump import simt
    from asc_dump.sim.python.script import Script

    return Script(file).run, simt.Device


def _load_program(files: tuple[str, ...], include: tuple[str, ...], define: tuple[str, ...]) -> _Run:
    from asc_dump.sim.cpp.building.options import BuildOptions
    from asc_dump.sim.cpp.program import Program

    for file in files:
        if not file.lower().endswith(_CPP_SUFFIXES):
            raise click.UsageError(
                f"{file} is no C++ source ({', '.join(_CPP_SUFFIXES)}); a program's arguments go after --"
            )
    return Program(files, BuildOptions(include, define)).run


def _save(device: Device, output: str, container: str | None) -> list[str]:
    """Returns what the user should be told."""
    device.save(output, container)
    remarks = [f"wrote {output}"]
    if container == "image" and device.host.has_drained:
        remarks.append(
            "a ring was drained, so earlier records are no longer in the image; omit --container to keep all"
        )
    return remarks


def _check_output(output: str, files: tuple[str, ...], container: str | None) -> None:
    """Before the run, which may be long."""
    if not os.path.exists(output):
        return
    if any(os.path.exists(file) and os.path.samefile(output, file) for file in files):
        raise click.UsageError("-o names the kernel file itself")
    if os.path.isdir(output) != (container == "files"):
        wanted = "--container files writes a folder" if container == "files" else "the dump is a file"
        raise click.UsageError(f"{wanted}, which {output} is not")


def _beside_earlier_dump(output: Path) -> str:
    """A run that was cut short must not replace a whole one."""
    taken = any(output.iterdir()) if output.is_dir() else output.is_file() and output.stat().st_size
    return str(output.resolve().with_suffix(f".interrupted{output.suffix}") if taken else output)


class _ScriptOutput(io.RawIOBase):
    """Keeps the script's own prints in their place among the kernel's."""

    def __init__(self, stream: Stream, descriptor: int, show_kernel_output: Callable[[], None]) -> None:
        self._stream = stream
        self._descriptor = descriptor
        self._show_kernel_output = show_kernel_output

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return self._descriptor

    def isatty(self) -> bool:
        return self._stream.is_terminal

    def write(self, data: Any) -> int:
        with shield:
            self._show_kernel_output()
            self._stream.write(bytes(data))
            self._stream.flush()
        return len(data)


@contextmanager
def _script_prints(printer: Printer, device: Device) -> Iterator[None]:
    def text_file(stream: Stream, descriptor: int) -> io.TextIOWrapper:
        raw: Any = _ScriptOutput(stream, descriptor, lambda: device.host.show())
        return io.TextIOWrapper(raw, encoding="utf-8", errors="backslashreplace", write_through=True)

    errors = text_file(printer.terminal.err, 2)
    with redirect_stdout(errors if printer.as_json else text_file(printer.terminal.out, 1)), redirect_stderr(errors):
        yield
