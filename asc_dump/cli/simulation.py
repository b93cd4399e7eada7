"""What every run of `simulate` has: a printer, devices with the user's settings, and the dump that it leaves."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import click

from asc_dump.cli.printer import Printer
from asc_dump.cli.streams import StreamFailed
from asc_dump.codes.exits import Exit
from asc_dump.reader.decoding.decoder import Item
from asc_dump.sim.device import Device
from asc_dump.sim.host import Destination


class Simulation:
    def __init__(self, options: dict[str, Any], default_name: str | None, inputs: Sequence[str]) -> None:
        """Without `-o`, the dump is named after `default_name`. If that is None too, no dump is saved."""
        self._options = options
        self._container: str | None = options["container"]
        suffix = ".dump" if self._container == "files" else ".dump.bin"
        self._output: str | None = options["output"] or (default_name and default_name + suffix)
        self.timeout: float | None = options["timeout"]
        if self._output:
            _check_output(self._output, inputs, self._container)
        self.printer = Printer(options)

    def announce_first_build(self) -> None:
        """Says on a terminal that the C++ runtime is being built, which takes long enough to look like a hang."""
        from asc_dump.sim.cpp.building import runtime

        terminal = self.printer.terminal
        if terminal.err.is_terminal and not runtime.is_built():
            terminal.say("building the C++ runtime; this happens once, and takes up to a minute")

    def device(self, listener: Callable[[Item], None] | None = None) -> Device:
        """A device with the user's settings. It prints its records and its progress, unless a listener is given."""
        options = self._options
        return Device(
            seed=options["seed"],
            checks=not options["no_checks"],
            ring_size=options["ring_size"],
            core_ring_size=options["core_ring_size"],
            drain=not options["no_drain"],
            early_return=options["early_return"],
            _listener=listener or self._print,
            _progress=None if listener else partial(self.printer.session.progress.update, "blocks"),
            _destination=Destination(self._output, self._container == "files") if self._output else None,
        )

    def finish(self, device: Device | None, *remarks: str) -> Exit:
        self.printer.session.tell_problems(final=False)  # now, since saving the dump may fail
        return self.printer.finish(*self._save(device, self._output), *remarks)

    def finish_interrupted(self, device: Device, interrupt: KeyboardInterrupt) -> Exit:
        remarks = self._save(device, self._output and _beside_earlier_dump(Path(self._output)))
        if isinstance(interrupt, StreamFailed):
            raise interrupt
        self.printer.finish("interrupted" + "; the dump holds what was printed so far" * bool(remarks), *remarks)
        return Exit.INTERRUPTED

    def _print(self, item: Item) -> None:
        self.printer.print(item)
        self.printer.terminal.out.flush()

    def _save(self, device: Device | None, output: str | None) -> list[str]:
        """Saves the dump, and returns what to tell the user."""
        if not (device and output):
            return []
        device.save(output, self._container)
        remarks = [f"wrote {output}"]
        if self._container == "image" and device.host.has_drained:
            remarks.append(
                "a ring was drained, so earlier records are no longer in the image; omit --container to keep all"
            )
        return remarks


def _check_output(output: str, inputs: Sequence[str], container: str | None) -> None:
    """Refuses an output path that cannot be written to, before a run that may be long."""
    if not os.path.exists(output):
        return
    if any(os.path.exists(file) and os.path.samefile(output, file) for file in inputs):
        raise click.UsageError("-o names the kernel file itself, or another input")
    if os.path.isdir(output) != (container == "files"):
        wanted = "--container files writes a folder" if container == "files" else "the dump is a file"
        raise click.UsageError(f"{wanted}, which {output} is not")


def _beside_earlier_dump(output: Path) -> str:
    """The path for an interrupted run's dump, which must not replace the whole dump of an earlier run."""
    taken = any(output.iterdir()) if output.is_dir() else output.is_file() and output.stat().st_size
    return str(output.resolve().with_suffix(f".interrupted{output.suffix}") if taken else output)
