"""What `decode` and `inspect` share for device faults."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

import click

from asc_dump.reader.decoding.decoder import Item

kernel_object = click.option(
    "--kernel-object",
    "kernel_objects",
    metavar="FILE",
    multiple=True,
    type=click.Path(readable=False),
    help="The kernel's object file, built with -g, to give each fault its source line. FILE:SYMBOL picks the function.",
)


def located(items: Iterable[Item], kernel_objects: Sequence[str]) -> Iterable[Item]:
    """The items, with source lines in their faults. A wrong object file is refused before any log is read."""
    if not kernel_objects:
        return items
    from asc_dump.analysis.faults.locating import Locator

    return Locator(kernel_objects).locate(items)
