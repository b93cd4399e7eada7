"""The words for each kind of finding, whichever engine made it."""

from __future__ import annotations

from collections.abc import Iterator
from functools import singledispatch

from asc_dump import wording
from asc_dump.printf import format as formats
from asc_dump.sim import findings
from asc_dump.sim.findings import Access, Element, Origin, Place, Pointer

_DOES = {Access.READ: "reads", Access.WRITE: "writes", Access.ATOMIC: "atomically updates"}
_DID = {Access.READ: "read", Access.WRITE: "wrote", Access.ATOMIC: "atomically updated"}
_POINTERS = {
    Pointer.NULL: "a null pointer",
    Pointer.HOST: "a pointer to host memory",
    Pointer.FREED: "a pointer to freed memory",
    Pointer.WILD: "a pointer into no buffer",
    Pointer.DEVICE: "a pointer to device memory",
}


@singledispatch
def describe(finding: findings.Finding) -> str:
    """The message. Its first place is left out, since a problem has that as its file and line."""
    raise TypeError(f"{type(finding).__name__} has no wording")


@describe.register
def _race(race: findings.Race) -> str:
    mine, theirs = race.origin, race.rival
    why = "no barrier lies between" if mine.block == theirs.block else "nothing orders two blocks"
    if race.missing_fence:
        why += f". A hand-over through a flag needs {race.missing_fence.value}() before the flag is set"
    return (
        f"{_who(mine)} {_DOES[race.access]} {_element(race.element)}{_through(mine.callers)}, which {_who(theirs)} "
        f"{_DID[race.rival_access]} at {theirs.place}{_through(theirs.callers)}, and {why}"
    )


@describe.register
def _bad_index(bad: findings.BadIndex) -> str:
    return f"index [{bad.index}] is outside {bad.buffer}, of shape {bad.shape}{_through(bad.origin.callers)}"


@describe.register
def _overrun(overrun: findings.Overrun) -> str:
    if overrun.offset < 0:
        distance = f"starts {wording.count(-overrun.offset, 'byte')} before"
    else:
        distance = f"ends {wording.count(overrun.offset + overrun.size - overrun.buffer_size, 'byte')} past"
    return (
        f"{_who(overrun.origin)} {_DOES[overrun.access]} {wording.count(overrun.size, 'byte')} at offset "
        f"{overrun.offset:,} of {overrun.buffer}{_through(overrun.origin.callers)}, which {distance} its "
        f"{wording.count(overrun.buffer_size, 'byte')}"
    )


@describe.register
def _bad_pointer(bad: findings.BadPointer) -> str:
    target = _POINTERS[bad.pointer] + (f", {bad.buffer}" if bad.buffer else "")
    size = wording.count(bad.size, "byte")
    return f"{_who(bad.origin)} {_DOES[bad.access]} {size} by {target}{_through(bad.origin.callers)}"


@describe.register
def _uninitialized(read: findings.Uninitialized) -> str:
    return f"{_element(read.element)} is read{_through(read.origin.callers)}, and nothing wrote it"


@describe.register
def _stuck_barrier(barrier: findings.StuckBarrier) -> str:
    return "a barrier can never open: " + "; ".join(_barrier_states(barrier))


def _barrier_states(barrier: findings.StuckBarrier) -> Iterator[str]:
    calls = [(group.place, group.callers) for group in barrier.waiting]
    for group in barrier.waiting:
        state = f"{wording.named_ranges('thread', group.threads)} waiting at {group.place}{_through(group.callers)}"
        if group.iterations and calls.count((group.place, group.callers)) > 1:
            state += f" in iteration {'.'.join(map(str, group.iterations))}"
        yield state
    if barrier.returned:
        yield (
            f"{wording.named_ranges('thread', barrier.returned)} ended without reaching it. The vendor's manual calls "
            "this a deadlock, while its CPU debugger lets it pass; with --early-return such threads count as arrived"
        )


@describe.register
def _checks_cut_short(cut: findings.ChecksCutShort) -> str:
    return f"the checks may miss {cut.missed}"


@describe.register
def _timeout(timeout: findings.Timeout) -> str:
    return f"still running after the limit of {timeout.seconds:g} s{_through(timeout.origin.callers)}"


@describe.register
def _crash(crash: findings.Crash) -> str:
    return crash.cause + _through(crash.origin.callers)


@describe.register
def _bad_format(bad: findings.BadFormat) -> str:
    return formats.complaint_about(bad.format, list(bad.complaints))


@describe.register
def _unsupported(use: findings.Unsupported) -> str:
    return f"the device has no {use.feature}" + (f"; {use.instead}" if use.instead else "")


@describe.register
def _unchecked_array(array: findings.UncheckedArray) -> str:
    if array.has_escaped:
        return f"some accesses to {array.name} are not checked, since they use its raw memory; index the array itself"
    if array.foreign_type:
        why = f"it is of type {array.foreign_type}; pass a plain numpy array"
    elif array.is_new:
        why = "it was made during the launch, and kept where other threads can get to it; make it before"
    else:
        why = "it lies inside an object that cannot be changed; pass the array itself"
    return f"accesses to {array.name} are not checked, since {why}"


@describe.register
def _uncounted_loop(loop: findings.UncountedLoop) -> str:
    return (
        f"the iterations of a loop in {loop.function} are not told apart, since no source was found for the code that "
        "is loaded, so threads may meet at its barriers and warp operations where on the device they would not"
    )


def _who(origin: Origin) -> str:
    if origin.block is None or origin.thread is None:
        return "the host"
    return f"block {wording.index(origin.block)} thread {wording.index(origin.thread)}"


def _element(element: Element) -> str:
    if element.coordinates is None:
        return f"byte {element.offset:,} of {element.buffer}"
    return f"{element.buffer}[{', '.join(map(str, element.coordinates))}]"


def _through(callers: tuple[Place, ...]) -> str:
    return f" (through {', '.join(map(str, callers))})" if callers else ""
