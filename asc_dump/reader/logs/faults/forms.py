"""What a family of fault lines is made of."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from asc_dump.reader.logs.faults.clues import NO_SPACES, Clue, Fields
from asc_dump.reader.logs.faults.drafts import Drafts


class FaultForm(NamedTuple):
    """A line is tried against `pattern` from each place where it has one of the `keywords`."""

    keywords: Sequence[bytes]
    pattern: str
    read: Callable[[Drafts, Clue], bool]  # notes what the line tells; False if it turns out to tell of no fault

    def match(self, rest: Fields) -> re.Match[str] | None:
        return re.match(self.pattern, rest.text, re.IGNORECASE)


class RuntimeForm(FaultForm):
    """A line of the runtime's, in which spaces play no part."""

    def match(self, rest: Fields) -> re.Match[str] | None:
        return re.match(self.pattern, rest.squeezed, NO_SPACES)
