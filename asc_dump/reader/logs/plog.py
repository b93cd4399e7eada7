"""The prefix of a line in the runtime's own log: `[LEVEL] MODULE(PID,NAME):TIME [FILE:LINE]TID Function:`."""

from __future__ import annotations

import re

import numpy as np

from asc_dump.columns.cells import Ints, Mask
from asc_dump.reader.logs.scanning.keywords import Hits
from asc_dump.reader.logs.scanning.text import Text

CLOCK = b"):2000-01-01-00:00:00."
ERROR = b"[ERROR] "
PRINTED = b"PrintInfo: "  # what follows is a copy of a kernel's text
KEYWORDS = (CLOCK, ERROR, PRINTED)

PREFIX = re.compile(rb"\[[A-Z]{4,7}\] ?\w{1,32}\((?P<pid>-?\d{1,10}),.{0,64}?\):\d{4}-", re.IGNORECASE)
_WORKER = re.compile(rb"[( ]pid=(\d{1,10})(?:, ip=[\d.]{7,15})?\) ", re.IGNORECASE)  # vLLM's and Ray's prefix
_RANK = re.compile(rb"\[rank\d{1,10}\]", re.IGNORECASE)
LONGEST_LEAD = 512  # of what launchers and the runtime put before a message
_LONGEST_HEAD = 128  # from the level to the time

Process = bytes | None


def process_of(data: bytes, line_start: int, position: int) -> Process:
    """Who wrote the text at a position: its line's PID, from a plog or else the innermost worker, or its rank."""
    stop = min(position, line_start + LONGEST_LEAD)
    if prefix := PREFIX.search(data, line_start, stop):
        return prefix["pid"]
    if workers := _WORKER.findall(data, line_start, stop):
        return bytes(workers[-1])
    rank = _RANK.search(data, line_start, stop)
    return rank[0].lower() if rank else None


def is_inside(text: Text, hits: Hits, positions: Ints) -> Mask:
    """Whether each position comes after a plog's prefix in its line."""
    if CLOCK not in hits:
        return np.zeros(len(positions), bool)
    clocks = np.append(-1, hits[CLOCK])
    inside: Mask = clocks[clocks.searchsorted(positions) - 1] >= text.edges[text.lines_at(positions)]
    return inside


def starts_after(text: Text, hits: Hits, records: Ints) -> Ints:
    """Where a plog's line starts right after one of these records, which lacked a newline."""
    clocks, records = hits[CLOCK], np.append(-1, records)
    records = records[records.searchsorted(clocks) - 1]
    shared = records >= text.edges[text.lines_at(clocks)]
    searches = zip(np.maximum(records, clocks - _LONGEST_HEAD)[shared].tolist(), clocks[shared].tolist())
    prefixes = (PREFIX.search(text.data, start, clock + len(CLOCK)) for start, clock in searches)
    return np.array([prefix.start() for prefix in prefixes if prefix], np.intp)


def error_lines(text: Text, hits: Hits) -> Mask:
    """Which lines have the level ERROR."""
    levels, clocks = hits[ERROR], hits[CLOCK]
    levels = levels[levels < clocks.max(initial=0)]
    clocks = clocks[clocks.searchsorted(levels)]
    lines = text.lines_at(levels)
    is_error = np.zeros(len(text.edges) - 1, bool)
    is_error[lines[(clocks < text.edges[lines + 1]) & (clocks - levels < _LONGEST_HEAD)]] = True
    return is_error
