"""The runtime's error codes that mean a kernel crashed or hung."""

from __future__ import annotations

from typing import NamedTuple


class Status(NamedTuple):
    meaning: str
    is_timeout: bool = False


STATUSES = {
    507011: Status("a task of a model or graph failed"),
    507014: Status("AI Core timeout", is_timeout=True),
    507015: Status("AI Core exception"),
    507016: Status("AI Core trap"),
    507017: Status("AI CPU timeout", is_timeout=True),
    507018: Status("AI CPU exception"),
    507034: Status("vector core timeout", is_timeout=True),
    507035: Status("vector core exception"),
    507036: Status("vector core trap"),
    507042: Status("AI Core trap on a read overflow"),
    507043: Status("AI Core trap on a write overflow"),
    507044: Status("vector core trap on a read overflow"),
    507045: Status("vector core trap on a write overflow"),
    507046: Status("the host gave up waiting for the stream", is_timeout=True),
    507048: Status("FFTS+ timeout", is_timeout=True),
    507049: Status("FFTS+ exception"),
    507050: Status("FFTS+ trap"),
}
