"""A step is a message apart from its values: a format, or a log's line without its numbers.

Each of the first 64 steps gets a bit, so that all the steps which a block has passed fit in one word.
"""

from __future__ import annotations

import re
import zlib
from collections.abc import Hashable

import numpy as np
from numpy.typing import NDArray

from asc_dump.columns.cells import Cells
from asc_dump.printf.asserts import CORE_PREFIX
from asc_dump.printf.catalog import Catalog
from asc_dump.reader.messages import Messages
from asc_dump.records import as_text

Words = NDArray[np.uint64]

_BITS = 64
_NUMBER = re.compile(rb"[-+]?(?:0[xX][0-9a-fA-F]+|\b(?:nan|inf)\b|\b\d[0-9a-f]*\b|\b[a-f]+\d[0-9a-f]{2,}\b|\d+)")
_NUMBERS = re.compile(rb"\0(?:[.e]?\0)*")  # the parts of 1.5e-3
# A line's fingerprint is the sum of its bytes' weights, and whatever a number may be spelled with weighs nothing.
# It is coarser than `without_numbers`, and takes no Python for each line.
_WEIGHTS = np.array(
    [0 if byte in b"0123456789abcdefABCDEFxX.+- \n" else zlib.crc32(bytes([byte])) for byte in range(256)], np.uint32
)


def without_numbers(line: bytes) -> bytes:
    """What a line has in common with others from the same printf."""
    text = CORE_PREFIX.split(line)[-1]
    return b"".join(_NUMBERS.sub(b"\0", _NUMBER.sub(b"\0", text)).split())


def _fingerprints(lines: Cells) -> NDArray[np.uint32]:
    packed = lines.packed()
    sums = np.zeros(len(packed.pool) + 1, np.uint32)
    _WEIGHTS.take(packed.pool).cumsum(out=sums[1:])
    return sums.take(packed.starts + packed.lengths) - sums.take(packed.starts)


class Steps:
    def __init__(self) -> None:
        self._bits: dict[Hashable, int] = {}
        self._catalog: Catalog | None = None
        self._format_bits = np.zeros(0, np.uint64)  # by the catalog's numbers

    def bit(self, text: bytes, form: str | None) -> int:
        """The bit of a message's step. It is 0 if all 64 were taken before this step first came."""
        if form is None:
            return self._bit(int(_WEIGHTS.take(np.frombuffer(text, np.uint8)).sum(dtype=np.uint32)))
        return self._bit(form)

    def bits(self, messages: Messages) -> Words:
        """`bit` of each message."""
        if not messages.stored or messages.stored.is_finished_text:
            steps, owners = np.unique(_fingerprints(messages.texts), return_inverse=True)
            return np.array([self._bit(step) for step in steps.tolist()], np.uint64).take(owners)
        catalog = messages.stored.catalog
        if catalog is not self._catalog:
            self._catalog, self._format_bits = catalog, self._format_bits[:0]
        if new := [self._bit(as_text(form)) for form in catalog.formats[len(self._format_bits) :]]:
            self._format_bits = np.append(self._format_bits, np.array(new, np.uint64))
        return self._format_bits.take(messages.formats)

    def _bit(self, step: Hashable) -> int:
        if step not in self._bits and len(self._bits) < _BITS:
            self._bits[step] = 1 << len(self._bits)
        return self._bits.get(step, 0)
