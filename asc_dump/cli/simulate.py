"""asc-dump simulate"""

from __future__ import annotations

import io
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from pathlib import Path
from typing import Any

import click

from asc_dump.cli import options as shared
from asc_dump.cli.operators import options as operator_options
from asc_dump.cli.printer import Printer
from asc_dump.cli.simulation import Simulation
from asc_dump.cli.streams import Stream
from asc_dump.records import Problem
from asc_dump.sim.chips import DEFAULT_CHIP, chip_named
from asc_dump.sim.device import Device
from asc_dump.sim.interrupts import shield

_CPP_SUFFIXES = (".asc", ".cpp", ".cc", ".cxx", ".c++", ".cce")
_USAGE = "KERNEL.py [-- ARGS] | SOURCE... [-- ARGS] | PROJECT"
_Run = Callable[[Device, Sequence[str], float | None], Problem | None]


class _Command(click.Command):
    """Keeps the program's own arguments, after `--`, apart from the source files. Click alone would mix them."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        count = len(args) - args.index("--") - 1 if "--" in args else 0
        command_line = args.copy()
        remaining = super().parse_args(ctx, args)
        words = ctx.params.pop("words", None) or ()
        first = max(1, len(words) - count)
        ctx.params.update(files=words[:first], arguments=words[first:], command_line=command_line)
        return remaining


@click.command(cls=_Command)
@click.argument("words", metavar=_USAGE, nargs=-1, required=True, type=click.Path(readable=False))
@click.option("-I", "include", metavar="DIR", multiple=True, type=click.Path(), help="C++: look for headers here too.")
@click.option("-D", "define", metavar="NAME[=VALUE]", multiple=True, help="C++: define a macro.")
@click.option(
    "--arch",
    "chip",
    type=shared.Parsed("chip", chip_named),
    help="C++: 910b or 950. Default: 950, or the chip of the project.",
)
@click.option("--no-auto-sync", "auto_sync", flag_value=False, default=True, help="C++: as --cce-auto-sync=off.")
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
@operator_options.options
@shared.output
def simulate(files: tuple[str, ...], arguments: tuple[str, ...], command_line: list[str], **options: Any) -> None:
    """Run kernels on the CPU, and find their races and overruns.

    Give a Python script, the sources of an Ascend C program, or an operator project: a folder with op_host/ and
    op_kernel/. The kernels' output is printed, and saved as a dump.

    \b
    Examples:
      asc-dump simulate samples/hello.py
      asc-dump simulate samples/race.py --seed 1 -- --fixed
      asc-dump simulate samples/race.asc -D FIXED
      asc-dump simulate samples/AddCustom --input x=n --input y=n --sweep n=1-5000
    """
    is_file = os.path.isfile(files[0]) or files[0].lower().endswith((".py", *_CPP_SUFFIXES))
    if os.path.isdir(files[0]) or (operator_options.first_used(options) and not is_file):
        from asc_dump.cli.operators.command import simulate_operator

        if extra := (*files[1:], *arguments):
            raise click.UsageError(f"an operator project takes no argument such as {extra[0]}; inputs go after --input")
        sys.exit(simulate_operator(files[0], options, command_line))
    if option := operator_options.first_used(options):
        raise click.UsageError(f"{option} is for an operator project, which is a folder; a program's own go after --")

    simulation = Simulation(options, Path(files[0]).stem, files)
    if files[0].lower().endswith(_CPP_SUFFIXES):
        _refuse_part_of_project(files)
        run = _load_program(files, options, simulation)
    elif options["include"] or options["define"] or options["chip"] or not options["auto_sync"]:
        raise click.UsageError(
            f"-I, -D, --arch and --no-auto-sync are for C++ ({', '.join(_CPP_SUFFIXES)}), which {files[0]} is not"
        )
    else:
        run = _load_script(files[0])
        arguments = (*files[1:], *arguments)  # a script's arguments need no `--` before them
    device = simulation.device()
    try:
        with _script_prints(simulation.printer, device):
            if fault := run(device, arguments, simulation.timeout):
                simulation.printer.print(fault)
    except KeyboardInterrupt as interrupt:
        sys.exit(simulation.finish_interrupted(device, interrupt))
    was_idle = not (device.has_run_kernel or device.findings or fault)
    sys.exit(simulation.finish(device, *["no kernel was launched, so none was checked"] * was_idle))


def _refuse_part_of_project(files: tuple[str, ...]) -> None:
    """Built alone, an operator's kernel would give a page of errors about what its build generates."""
    from asc_dump.sim.operators.project import project_around

    if len(files) == 1 and (project := project_around(files[0])):
        raise click.UsageError(f"{files[0]} is a part of an operator project; name its folder, {project}")


def _load_script(file: str) -> _Run:
    from asc_dump.sim.python.script import Script

    return Script(file).run


def _load_program(files: tuple[str, ...], options: dict[str, Any], simulation: Simulation) -> _Run:
    from asc_dump.sim.cpp.building.options import BuildOptions
    from asc_dump.sim.cpp.program import Program
    from asc_dump.sim.operators.unit_tests.layout import layout_of

    for file in files:
        if not file.lower().endswith(_CPP_SUFFIXES):
            raise click.UsageError(
                f"{file} is no C++ source ({', '.join(_CPP_SUFFIXES)}); a program's arguments go after --"
            )
    simulation.announce_first_build()
    test = layout_of(files[0])
    chip = options["chip"] or (test.default_chip if test else DEFAULT_CHIP)
    given = BuildOptions(options["include"], options["define"], chip, options["auto_sync"])
    if test:
        from asc_dump.sim.operators.unit_tests.program import UnitTest

        return UnitTest(test, files, given).run
    return Program(files, given).run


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
