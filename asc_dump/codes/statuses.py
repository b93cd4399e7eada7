"""The runtime's error codes that mean a kernel crashed or hung."""

from __future__ import annotations

from typing import NamedTuple


class Status(NamedTuple):
    kind: str  # timeout, exception, trap, overflow, hardware, remote or unknown
    meaning: str
    words: tuple[str, ...]  # what the runtime may write in place of the number, in lower case


def _status(kind: str, meaning: str, *words: str) -> Status:
    return Status(kind, meaning, words)


STATUSES = {
    507011: _status(
        "unknown", "a task of a model or graph failed", "model execute failed", "the model stream execute failed"
    ),
    507014: _status("timeout", "AI Core timeout", "aicore timeout"),
    507015: _status("exception", "AI Core exception", "aicore exception"),
    507016: _status("trap", "AI Core trap", "aicore trap exception"),
    507017: _status("timeout", "AI CPU timeout", "aicpu timeout"),
    507018: _status("exception", "AI CPU exception", "aicpu exception"),
    507034: _status("timeout", "vector core timeout", "vector core timeout"),
    507035: _status("exception", "vector core exception", "vector core exception"),
    507036: _status("trap", "vector core trap", "vector core trap exception"),
    507042: _status("overflow", "AI Core trap on a read overflow", "aicore trap read overflow"),
    507043: _status("overflow", "AI Core trap on a write overflow", "aicore trap write overflow"),
    507044: _status("overflow", "vector core trap on a read overflow", "vector core trap read overflow"),
    507045: _status("overflow", "vector core trap on a write overflow", "vector core trap write overflow"),
    507046: _status("timeout", "the host gave up waiting for the stream", "stream sync timeout"),
    507048: _status("timeout", "FFTS+ timeout", "fftsplus timeout"),
    507049: _status("exception", "FFTS+ exception", "fftsplus exception"),
    507050: _status("trap", "FFTS+ trap", "fftsplus trap exception"),
    507053: _status("hardware", "device memory error", "device mem error", "device local mem error"),
    507054: _status("hardware", "uncorrectable ECC error in HBM", "hbm multi-bit ecc error"),
    507055: _status("hardware", "suspected device memory error", "suspect device mem error"),
    507056: _status("hardware", "link error", "device network link error"),
    507057: _status("remote", "suspected remote error", "suspect remote error", "device remote mem error"),
}


def kind_of(status: int | None) -> str:
    return STATUSES[status].kind if status in STATUSES else "unknown"
