"""How many messages each format made, and how much of the rings they took."""

from __future__ import annotations

from collections import Counter

import numpy as np

from asc_dump.columns.cells import Ints
from asc_dump.printf.catalog import Catalog
from asc_dump.records import as_text

_BUSIEST = 5


class FormatTally:
    def __init__(self) -> None:
        self._counts: Counter[bytes] = Counter()
        self._sizes: Counter[bytes] = Counter()
        self._catalog: Catalog | None = None
        self._numbered = np.zeros((2, 0), np.intp)  # counts and sizes by the catalog's numbers, not yet in the above

    def add(self, form: bytes, size: int, count: int = 1) -> None:
        self._counts[form] += count
        self._sizes[form] += size

    def add_all(self, catalog: Catalog, numbers: Ints, sizes: Ints) -> None:
        if catalog is not self._catalog:
            self._settle()
            self._catalog = catalog
        if missing := len(catalog.formats) - self._numbered.shape[1]:
            self._numbered = np.pad(self._numbered, ((0, 0), (0, missing)))
        np.add.at(self._numbered[0], numbers, 1)
        np.add.at(self._numbered[1], numbers, sizes)

    def busiest(self) -> list[tuple[str, int, int]]:
        """The formats that lead by bytes and those that lead by count, each with its count and bytes."""
        self._settle()
        leaders = {form for tally in (self._sizes, self._counts) for form, _ in tally.most_common(_BUSIEST)}
        rows = [(as_text(form), self._counts[form], self._sizes[form]) for form in leaders]
        return sorted(rows, key=lambda row: (-row[2], row[0]))

    def _settle(self) -> None:
        for form, count, size in zip(self._catalog.formats if self._catalog else (), *self._numbered.tolist()):
            if count:
                self.add(form, size, count)
        self._numbered = np.zeros((2, 0), np.intp)
