"""From one sentence of a fault's reason to its cause.

The table covers every reason that the runtime has for the A2, A3 and 950, and those of the vendor's debuggers. The
vendor rewords them between versions, so a row has only a few telling words.
"""

from __future__ import annotations

import re
from functools import lru_cache

from asc_dump.analysis.faults import causes
from asc_dump.analysis.faults.causes import Cause

_OUTSIDE = "out of bounds|out of range|exceeds|exceeding|overflow|greater than the maximum"
_INVALID = "invalid|illegal|incorrect|abnormal|error"

# The first row that fits wins. All of its terms, which `&` joins, must start a word of the sentence. `|` sets a term's
# alternatives apart. None marks a reason that says nothing which a kernel's author can act on.
RULES: tuple[tuple[str, Cause | None], ...] = (
    ("timeout or trap", causes.TRAP_OR_HANG),
    ("trap instruction", causes.TRAP),
    # Checks of the hardware. The unpacking unit's "parity" is that of its input.
    ("decompress|unzip|index table", causes.ARGUMENT),
    ("ecc & l0c", causes.L0C_RACE),
    ("ecc|parity|crc|mvf cache", causes.HARDWARE),
    # The chip's own buses and caches
    ("context switch|hscb|bus is busy|biu|l2 code|bus read access|bus write access", None),
    ("data from the|data_exception|does not respond|instruction cache is miss", None),
    ("conflict & is full|is empty", None),
    # Order
    ("vec to read ub & vec to write ub", causes.OVERLAP),
    ("blocks have the same address", causes.OVERLAP),
    ("conflict|confilict|ping/pong|addresses are the same|hazard", causes.RACE),  # the second is the vendor's spelling
    ("flag counter", causes.FLAGS),
    ("hset|buf_allocate", causes.EVENTS),
    ("atomic & not written back", causes.STALE),
    ("warps end", causes.DIVERGED),
    ("locked up", causes.HANG),
    # Instructions that no correct build holds
    ("address of instruction|pc is greater|operation code|opcode|get_ntxt_task", causes.BAD_CODE),
    ("vloop|hardware loop|loopend|seq command|code segment|push and pop", causes.BAD_CODE),
    ("vga|in isa|in the isa|violates isa", causes.BAD_CODE),
    ("stack & overflow", causes.STACK),
    ("nested function|nesting times", causes.STACK),
    # Values
    ("by 0|by-zero|by zero|div0", causes.ZERO),
    ("inf or nan|inf/nan|nan/inf|negative|input data of the vci", causes.VALUES),
    ("not correctly sorted", causes.UNSORTED),
    # The scalar unit, or CCU. On the A2, the first two rows are the older and the newer wording of one error bit.
    ("ccu instruction address check", causes.BUFFERS),
    ("scalar & exceeds 48 bits", causes.BUFFERS_OR_INDEX),
    ("mpu", causes.LOCAL_INDEX),
    (f"scalar & ub|internal buffer & {_OUTSIDE}", causes.LOCAL_INDEX),
    (f"scalar|ccu & {_OUTSIDE}|invalid", causes.INDEX),
    ("d-cache & ub & bus", causes.INDEX),  # the scalar unit reaches UB through its data cache
    # Global memory
    (f"simt|vec & gm & {_OUTSIDE}|invalid", causes.THREAD),
    ("ddr address|gm address|read gm|write gm", causes.GLOBAL),
    ("overflow & the fixp write", causes.GLOBAL),
    ("mte & timeout|times out", causes.REMOTE),
    # The cube's operands. A convolution's reasons use many of the words further down.
    (f"l0a|l0b|exceeds l1 & {_OUTSIDE}", causes.TILE),
    ("load3d|wino|depthwis|col2img|small channel|small_channal", causes.WINDOW),
    # The core's own memories
    ("burst len|burst num", causes.BURST),
    ("not aligned|unaligned|misalign", causes.ALIGNMENT),
    ("dyn ubuf", causes.DYNAMIC_UB),
    (f"l0c|fixp|load2d|2d instruction & {_OUTSIDE}", causes.TILE),
    (f"mte & {_OUTSIDE}", causes.LOCAL),
    (f"ub & {_OUTSIDE}", causes.VECTOR),
    # Arguments
    ("mask instruction|mask value", causes.EMPTY),
    ("timeout|times out", causes.HANG),
    (f"parameter|configuration|sqzn & {_INVALID}|range|constraints", causes.ARGUMENT),
    ("instruction & abnormal", causes.ARGUMENT),
    ("xgamma|failed to check", causes.ARGUMENT),
    # The debuggers
    ("errorread4|errorwrite4", causes.ALIGNMENT),
    ("errorread2|uninitialized", causes.UNSET),
    ("errorread3|errorwrite2|illegal read|illegal write|out of bounds", causes.BOUNDS),
    ("errorsync3|errorsync4", causes.EVENTS),
    ("errorsync|errorwrite3", causes.RACE),
    ("errorread1|errorwrite1|errorleak|errorfree|errorbuffer", causes.OWNERSHIP),
    ("sigsegv|sigbus", causes.POINTER),
    ("sigfpe", causes.ZERO),
)

# The runtime joins reasons with nothing between them, and some of them lack their full stop.
_SENTENCE_END = re.compile(
    r"\.(?!\d)|(?:(?<=alarm handling)|(?<=is overwritten)|(?<=GM is invalid)|(?<=of Runtime))", re.IGNORECASE
)
_ADVICE = re.compile(r"possible cause|see the ras|you are advised|check the", re.IGNORECASE)


def sentences(reason: str) -> list[str]:
    """A sentence for each error in a reason, without the general advice that some have after it."""
    parts = (part.strip() for part in _SENTENCE_END.split(reason))
    return [part for part in parts if part and not _ADVICE.match(part)]


@lru_cache(maxsize=1024)
def rule_for(sentence: str) -> tuple[str, Cause | None] | None:
    fitting = (rule for rule in RULES if all(_mentions(sentence, term) for term in rule[0].split(" & ")))
    return next(fitting, None)


def _mentions(sentence: str, term: str) -> bool:
    """Whether a word of the sentence starts with the term. A terminal's wrapping may have added or lost a space."""
    phrases = (" ?".join(map(re.escape, phrase.replace(" ", ""))) for phrase in term.split("|"))
    return bool(re.search(rf"\b(?:{'|'.join(phrases)})", sentence, re.IGNORECASE))
