"""What in a kernel is likely to lie behind a fault, and how to find out.

The vendor rewords its reasons between versions, so a rule looks for a few telling words. The first rule that fits wins.
"""

from __future__ import annotations

import re
from functools import lru_cache
from typing import NamedTuple

from asc_dump.records import Fault
from asc_dump.statuses import STATUSES

_TRAPS = frozenset({507016, 507036, 507050})
_OVERFLOW_TRAPS = frozenset({507042, 507043, 507044, 507045})


class Cause(NamedTuple):
    likely: str
    check: str


HANG = Cause(
    "A core never finished: a loop that does not end, a WaitFlag, DeQue or AllocTensor that nothing answers, or a "
    "barrier that not every block reaches.",
    "Print a line before and after each wait, to see where each block stops.",
)
TRAP = Cause(
    "The kernel stopped itself, with a failed assert or Trap().",
    "Look for an [ASSERT] line in the program's own output; none here belongs to this fault.",
)
_HARDWARE = Cause(
    "The hardware, not the kernel: a memory or register failed its check.",
    "Run on another device, and look at this one's health with npu-smi.",
)
_GLOBAL = Cause(
    "A copy left its global tensor, through a wrong offset, length, tail tile or index, or a null or freed pointer.",
    "Print each block's offset and length, and compare their sum with the tensor's size.",
)
_LOCAL = Cause(
    "A copy overran its local buffer: its count or stride is larger than what was allocated.",
    "Compare the DataCopy's count, in elements, with InitBuffer's size, in bytes.",
)
_BURST = Cause(
    "A copy's length or block count is out of range. A length under 32 bytes often rounds down to 0.",
    "Print the copy's length on the last tile, and use DataCopyPad for less than 32 bytes.",
)
_ALIGNMENT = Cause(
    "A local tensor's offset is no multiple of 32 bytes, or an address does not suit its type.",
    "Check each tensor[offset]: the offset times the element size must divide by 32.",
)
_VECTOR = Cause(
    "A vector call's count, repeats or stride ran past the end of UB.",
    "Compare the call's count and strides with the sizes of its tensors.",
)
_EMPTY = Cause("A vector call had no elements, as on an empty tail.", "Skip the call when its count is 0.")
_STACK = Cause(
    "The stack overflowed: local arrays are too large, or calls or branches nest too deeply.",
    "Move large local arrays into UB.",
)
_INDEX = Cause(
    "GetValue, SetValue or a pointer had a bad index, or the stack overflowed.",
    "Assert that each computed index is below its tensor's size.",
)
_THREAD = Cause(
    "A thread's index left its array, or a pointer is null or freed.",
    "Check the bounds test of the last block's threads; the simulate command finds such accesses on a CPU.",
)
_TILE = Cause(
    "A matmul tile is too large for that buffer.",
    "Compare baseM, baseN and baseK, times the element size, with the buffer's size.",
)
_RACE = Cause(
    "Two pipes used one address at once: a barrier, or a set and wait pair, is missing.",
    "Add PipeBarrier<PIPE_ALL>() between the steps; if the fault goes, narrow it down.",
)
_FLAGS = Cause(
    "A cross-core flag was set many more times than it was waited for.",
    "Pair each CrossCoreSetFlag with one CrossCoreWaitFlag.",
)
_ZERO = Cause("A divisor is zero, often a field of the tiling data.", "Print the tiling data as the kernel starts.")
_VALUES = Cause(
    "An operand is infinite, NaN or outside the function's domain.",
    "Dump the call's inputs with DumpTensor, and check that they were written first.",
)
_UNSET = Cause(
    "Memory was read before anything wrote it.",
    "Check that a copy fills all that is read, and that DeQue comes before the read.",
)
_BOUNDS = Cause("An access left its buffer.", "Compare the access's offset and length with the buffer's size.")
_ARGUMENT = Cause(
    "An API call has an argument outside its range.",
    "Compare the call's counts, repeats and strides with the limits in its documentation.",
)
_POINTER = Cause("A pointer is null or an index is wild.", "Run the CPU build under gdb, and look at that frame.")
_OWNERSHIP = Cause(
    "A local tensor was used outside its life, or freed never or twice.",
    "Pair each AllocTensor with one FreeTensor, and each EnQue with one DeQue.",
)
_AICPU = Cause(
    "The AI CPU kernel returned an error or crashed, often on inputs that it does not accept.",
    "Check its shapes, types and indices. Its own messages are in the device log, beside the plog.",
)

_OUTSIDE = "out of bounds|out of range|exceeds|overflow|greater than the maximum"

# A rule's terms must all occur in the reason, each at the start of a word. `|` sets a term's alternatives apart.
_RULES: list[tuple[tuple[str, ...], Cause]] = [
    (("ecc|parity",), _HARDWARE),
    (("timeout or trap|trap instruction",), TRAP),
    (("conflict|confilict|hazard|errorsync",), _RACE),  # the second is the vendor's spelling
    (("stack", "overflow"), _STACK),
    (("simt", "gm address"), _THREAD),
    (("by 0|by-zero|by zero|div0",), _ZERO),
    (("inf or nan|inf/nan|nan/inf|negative",), _VALUES),
    (("scalar|ccu", f"{_OUTSIDE}|invalid"), _INDEX),
    (("d-cache", "ub", "bus"), _INDEX),  # the scalar unit reaches UB through its data cache
    (("ddr address|gm address|read gm|write gm",), _GLOBAL),
    (("burst len|burst num",), _BURST),
    (("not aligned|unaligned|misalign",), _ALIGNMENT),
    (("l0a|l0b|l0c|fixp|exceeds l1", _OUTSIDE), _TILE),
    (("mte", _OUTSIDE), _LOCAL),
    (("vec", "ub", _OUTSIDE), _VECTOR),
    (("mask instruction|mask value is invalid",), _EMPTY),
    (("flag counter",), _FLAGS),
    (("timeout|times out",), HANG),
    (("uninitialized|errorread2",), _UNSET),
    (("illegal read|illegal write|out of bounds|errorread3|errorwrite2",), _BOUNDS),
    (("errorleak|errorfree|errorbuffer",), _OWNERSHIP),
    (("failed to check|parameter", "range|invalid|constraints"), _ARGUMENT),
    (("illegal configuration",), _ARGUMENT),
    (("sigsegv|sigbus",), _POINTER),
    (("sigfpe",), _ZERO),
]


def has_timed_out(fault: Fault) -> bool:
    return fault.status in STATUSES and STATUSES[fault.status].is_timeout


def likely_cause(fault: Fault) -> Cause | None:
    """None where the log tells too little for a guess."""
    cause = _by_reason((fault.reason or "").lower())
    if has_timed_out(fault) and cause in (None, TRAP):  # the core's report has one wording for both
        return HANG
    if cause:
        return cause
    if fault.status in _TRAPS:
        return TRAP
    if fault.status in _OVERFLOW_TRAPS:
        return _BOUNDS
    return _AICPU if fault.core_type == "aicpu" else None


@lru_cache(maxsize=1024)
def _by_reason(reason: str) -> Cause | None:
    fitting = (cause for terms, cause in _RULES if all(re.search(rf"\b(?:{term})", reason) for term in terms))
    return next(fitting, None)
