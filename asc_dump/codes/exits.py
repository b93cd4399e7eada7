"""The command's exit codes."""

from enum import IntEnum


class Exit(IntEnum):
    OK = 0
    FAILED = 1
    UNUSABLE = 2
    DAMAGED = 3
    INTERRUPTED = 130
    PIPE_CLOSED = 141
