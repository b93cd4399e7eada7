"""The command line. Each command imports its work when it runs, so start-up stays short."""

from __future__ import annotations

import gc
import importlib
import os
import sys
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any

import click

from asc_dump import __version__
from asc_dump.cli.streams import ending_cleanly, stand_in_for_closed_streams

_COMMANDS = ("decode", "inspect", "diff", "export", "simulate")
_CI_OPTIONS = ("--junit", "--annotate")


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        command: click.Command = getattr(importlib.import_module(f"asc_dump.cli.{cmd_name}"), cmd_name)
        return command

    # Left to itself, click would turn Ctrl-C and a closed pipe into exit code 1, which here means a failed kernel.
    def make_context(self, *args: Any, **options: Any) -> click.Context:
        with ending_cleanly():
            return super().make_context(*args, **options)

    def resolve_command(self, ctx: click.Context, args: list[str]) -> tuple[Any, Any, list[str]]:
        name, command, arguments = super().resolve_command(ctx, args)
        if command and not ctx.resilient_parsing and any(word.startswith(_CI_OPTIONS) for word in arguments):
            from asc_dump.cli.early_exit import reported_to_ci

            self._until_the_end.enter_context(reported_to_ci(ctx, command, arguments))
        return name, command, arguments

    def invoke(self, ctx: click.Context) -> Any:
        with ending_cleanly(), ExitStack() as self._until_the_end:
            return super().invoke(ctx)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(__version__, prog_name="asc-dump")
def cli() -> None:
    """Decode, inspect and simulate the debug output of Ascend C kernels.

    \b
    Exit codes:
      0  nothing wrong
      1  the kernel failed: an assert, a finding or a difference
      2  wrong usage, or an input that is missing or is no dump
      3  the dump is damaged; everything readable was printed

    \b
    Example:
      asc-dump simulate samples/hello.py
      asc-dump decode --origin hello.dump.bin
    """


def main(once_loaded: Callable[[], object] = lambda: None) -> None:
    stand_in_for_closed_streams()
    with ending_cleanly():
        _start_lean(sys.argv[1:2])
        once_loaded()
        cli(prog_name="asc-dump")


def _start_lean(command: list[str]) -> None:
    """Imports a command, with settings that shorten start-up."""
    if not command or command[0] not in _COMMANDS:
        return
    if not (command == ["simulate"] and any(word.endswith(".py") for word in sys.argv[2:])):
        # numpy would start a spinning thread per core, for linear algebra that only a kernel's script could need.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Modules are never garbage, so the collector need not search them, now or at exit.
    gc.disable()
    importlib.import_module(f"asc_dump.cli.{command[0]}")
    gc.freeze()
    gc.enable()
    # Once glibc has freed one large block, it keeps smaller ones for reuse instead of returning each to the system.
    bytes(16 << 20)
