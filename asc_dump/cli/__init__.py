"""The command line. Each command imports its work when it runs, so start-up stays short."""

from __future__ import annotations

import importlib
import os
from typing import Any

import click

from asc_dump import __version__

_COMMANDS = ("decode", "inspect", "diff", "export", "simulate")


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        if cmd_name != "simulate":
            # numpy would start a thread per core for linear algebra that only a kernel's script could need.
            os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        command: click.Command = getattr(importlib.import_module(f"asc_dump.cli.{cmd_name}"), cmd_name)
        return command

    def invoke(self, ctx: click.Context) -> Any:
        from asc_dump.cli.streams import ending_cleanly

        with ending_cleanly():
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


def main() -> None:
    cli(prog_name="asc-dump")
