"""Every code that a `Problem` can have, how grave it usually is, and how it ends the command."""

from typing import NamedTuple

from asc_dump.codes.exits import Exit


class Severity(NamedTuple):
    name: str
    noun: str  # what the closing summary counts
    exit_code: Exit  # when it fails the run
    fail_on: frozenset[str]  # the values of --fail-on under which it does


FAULT = Severity("fault", "fault", Exit.FAILED, frozenset({"assert", "fault"}))
FINDING = Severity("finding", "finding", Exit.FAILED, frozenset({"assert"}))
DAMAGE = Severity("damage", "damaged place", Exit.DAMAGED, frozenset({"damage"}))
WARNING = Severity("warning", "warning", Exit.FAILED, frozenset({"warning"}))

SEVERITIES = (FAULT, FINDING, DAMAGE, WARNING)  # the first that fails the run decides the exit code

CODES = {
    "fault": FAULT,
    "race": FINDING,
    "out-of-bounds": FINDING,
    "uninitialized": FINDING,
    "misaligned": FINDING,
    "barrier": FINDING,
    "deadlock": FINDING,
    "misuse": FINDING,
    "unsupported": FINDING,
    "timeout": FINDING,
    "exception": FINDING,
    "unfinished": DAMAGE,
    "unwritten": DAMAGE,
    "stalled": DAMAGE,
    "truncated": DAMAGE,
    "corrupt": DAMAGE,
    "overflow": DAMAGE,
    "resent": WARNING,
    "format": WARNING,
    "partial": WARNING,
    "unchecked": WARNING,
}

# The two doubts that the message of a `resent` warning can name.
MAY_BE_COPIES = "may be copies"  # of records that were kept
MAY_BE_ORIGINALS = "may be the kernel's own"  # of records that were skipped
