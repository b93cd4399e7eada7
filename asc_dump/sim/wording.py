"""The words for each kind of finding, whichever engine made it."""

from __future__ import annotations

from functools import singledispatch

from asc_dump import wording
from asc_dump.analysis.explanation import Explanation, NoteTable, Step
from asc_dump.printf import format as formats
from asc_dump.sim import findings
from asc_dump.sim.findings import Access, Element, Origin, Pointer

_DOES = {Access.READ: "reads", Access.WRITE: "writes", Access.ATOMIC: "atomically updates"}
_DID = {Access.READ: "read", Access.WRITE: "wrote", Access.ATOMIC: "atomically updated"}
_NOUNS = {Access.READ: "a read", Access.WRITE: "a write", Access.ATOMIC: "an atomic"}
# What each kind of pointer is called, and the likely fix.
_POINTERS = {
    Pointer.NULL: ("a null pointer", "check that the buffer was allocated, and passed to the kernel"),
    Pointer.HOST: ("a pointer to host memory", "allocate with aclrtMalloc, and copy the data there with aclrtMemcpy"),
    Pointer.FREED: ("a pointer to freed memory", "free the buffer after its last use"),
    Pointer.WILD: ("a pointer into no buffer", "check how the pointer and its index are computed"),
    Pointer.DEVICE: ("a pointer to device memory", "copy the data to the host with aclrtMemcpy, and use the copy"),
}
_CHECK_THE_INDEX = "check how the index is computed, and that threads past the end of the data skip this line"


def who(origin: Origin) -> str:
    """`block 0 thread 32`, `DataCopy (block 0 pipe MTE2)` or `the host`."""
    if origin.block is None:
        return "the host"
    block = f"block {wording.index(origin.block)}"
    if origin.thread is not None:
        return f"{block} thread {wording.index(origin.thread)}"
    actor = f"{block} pipe {origin.pipe}" if origin.pipe else block
    return f"{origin.call} ({actor})" if origin.call else actor


def step(origin: Origin, does: str) -> Step:
    """A step whose label starts with who does it, such as `block 0 thread 3 reads x[3]`."""
    return Step(origin, f"{who(origin)} {does}")


@singledispatch
def explain(finding: findings.Finding) -> Explanation:
    """The words for a finding. A module that declares its own kind of finding registers a function here."""
    raise TypeError(f"{type(finding).__name__} has no wording")


@explain.register
def _explained(finding: findings.ExplainedFinding) -> Explanation:
    return finding.explanation


@explain.register
def _race(race: findings.Race) -> Explanation:
    element, in_one_block = element_name(race.element), race.origin.block == race.rival.block
    if race.missing_fence:
        fix = f"a hand-over through a flag needs {race.missing_fence.value}() before the flag is set"
    elif not in_one_block:
        fix = "nothing orders two blocks, so give each its own elements, use atomics, or split the kernel in two"
    elif race.origin.place == race.rival.place:
        fix = "give each thread its own element, use an atomic, or put a barrier, asc_syncthreads(), between the two"
    else:
        fix = "put a barrier, asc_syncthreads(), between the two accesses"
    return Explanation(
        f"two {'threads' if in_one_block else 'blocks'} use {element} in no fixed order",
        (step(race.origin, f"{_DOES[race.access]} {element}"), step(race.rival, f"{_DID[race.rival_access]} it")),
        fix=fix,
    )


@explain.register
def _bad_index(bad: findings.BadIndex) -> Explanation:
    notes = [f"{bad.buffer} has the shape {bad.shape}"]
    if "-" in bad.index:
        notes.append("as in C, a negative index does not count from the end")
    return Explanation(
        f"index [{bad.index}] is outside {bad.buffer}",
        (step(bad.origin, f"uses {bad.buffer}[{bad.index}]"),),
        tuple(notes),
        _CHECK_THE_INDEX,
    )


@explain.register
def _overrun(overrun: findings.Overrun) -> Explanation:
    buffer, offset, size = overrun.buffer, overrun.offset, overrun.size
    if offset < 0:
        side, distance = "before the start", f"starts {wording.count(-offset, 'byte')} before"
    else:
        side, distance = "past the end", f"ends {wording.count(offset + size - overrun.buffer_size, 'byte')} past"
    target = f"{wording.count(size, 'byte')} at offset {offset:,} of {buffer}"
    note = f"the access {distance} the buffer's {wording.count(overrun.buffer_size, 'byte')}"
    if overrun.is_one_element and not offset % size:
        target = element_name(Element(buffer, (offset // size,)))
        note = f"{buffer} has room for {wording.count(overrun.buffer_size // size, 'element')} of this type"
    return Explanation(
        f"{_NOUNS[overrun.access]} {side} of {buffer}",
        (step(overrun.origin, f"{_DOES[overrun.access]} {target}"),),
        (note,),
        _CHECK_THE_INDEX if overrun.origin.thread else "check the offset and the length against the buffer's size",
    )


@explain.register
def _bad_pointer(bad: findings.BadPointer) -> Explanation:
    pointer, fix = _POINTERS[bad.pointer]
    target = wording.count(bad.size, "byte") + (f" of {bad.buffer}" if bad.buffer else "")
    return Explanation(
        f"{_NOUNS[bad.access]} by {pointer}", (step(bad.origin, f"{_DOES[bad.access]} {target}"),), fix=fix
    )


@explain.register
def _uninitialized(read: findings.Uninitialized) -> Explanation:
    element = element_name(read.element)
    return Explanation(
        f"{element} is read, and nothing wrote it",
        (step(read.origin, f"reads {element}"),),
        fix="write or clear it first; device memory does not start as zeros",
    )


@explain.register
def _stuck_barrier(barrier: findings.StuckBarrier) -> Explanation:
    calls = [(group.place, group.callers) for group in barrier.waiting]
    steps = []
    for group in barrier.waiting:
        label = f"{wording.named_ranges('thread', group.threads)} {'wait' if len(group.threads) > 1 else 'waits'}"
        if barrier.origin.block:
            label = f"block {wording.index(barrier.origin.block)} {label}"
        if group.iterations and calls.count((group.place, group.callers)) > 1:
            label += f" in iteration {'.'.join(map(str, group.iterations))}"
        steps.append(Step(Origin(group.place, barrier.origin.block, group.threads[0], group.callers), label))
    notes: tuple[str, ...] = ()
    if barrier.returned:
        notes = (
            f"{wording.named_ranges('thread', barrier.returned)} ended without reaching it",
            "the vendor's manual calls this a deadlock, while its CPU debugger lets it pass; with --early-return such "
            "threads count as arrived",
        )
    fix = "let every thread of the block reach the same barrier, equally often"
    return Explanation("a barrier can never open", tuple(steps), notes, fix)


@explain.register
def _deadlock(deadlock: findings.Deadlock) -> Explanation:
    steps = []
    for group in deadlock.waiters:
        actors = f"{wording.named_ranges('block', group.blocks)} {wording.named_ranges('thread', group.threads)}"
        ending = "s" if len(group.blocks) == len(group.threads) == 1 else ""
        steps.append(Step(group.origin, f"{actors} {'poll' if group.is_polling else 'wait'}{ending}"))
    notes: tuple[str, ...] = ()
    fix = "check that some thread sets the flag, and that it does not wait for these first"
    if deadlock.blocks_not_started:
        notes = (f"the blocks that wait hold every core, so {deadlock.blocks_not_started:,} more cannot start",)
        fix = "launch no more blocks than there are cores, or let a block wait for earlier ones only"
    return Explanation("threads wait for a value that never comes", tuple(steps), notes, fix)


@explain.register
def _checks_cut_short(cut: findings.ChecksCutShort) -> Explanation:
    return Explanation("the launch has outgrown the checks", notes=(f"the checks may miss {cut.missed}",))


@explain.register
def _timeout(timeout: findings.Timeout) -> Explanation:
    heading = f"still running after the limit of {timeout.seconds:g} s"
    return Explanation(heading, (step(timeout.origin, "was running"),))


@explain.register
def _crash(crash: findings.Crash) -> Explanation:
    heading, *more = filter(str.strip, crash.cause.splitlines())
    notes = (NoteTable("the message goes on", tuple((line,) for line in more)),) if more else ()
    return Explanation(heading, (step(crash.origin, "failed"),), notes)


@explain.register
def _bad_format(bad: findings.BadFormat) -> Explanation:
    complaint = formats.complaint_about(bad.format, list(bad.complaints))
    return Explanation("a format and its arguments disagree", (step(bad.origin, "prints"),), (complaint,))


@explain.register
def _unsupported(use: findings.Unsupported) -> Explanation:
    notes = (use.instead,) if use.instead else ()
    return Explanation(f"the device has no {use.feature}", (step(use.origin, "uses it"),), notes)


@explain.register
def _inactive_lane(read: findings.InactiveLane) -> Explanation:
    return Explanation(
        f"{read.operation} reads a lane that is not active",
        (step(read.origin, f"asks for lane {read.lane}"),),
        ("the value is undefined, which is harmless only if it is dropped",),
        "let the whole warp reach the shuffle, with a neutral value in lanes that have no data",
    )


@explain.register
def _unchecked_array(array: findings.UncheckedArray) -> Explanation:
    heading = f"accesses to {array.name} are not checked"
    if array.has_escaped:
        heading, why, fix = f"some {heading}", "they use its raw memory", "index the array itself"
    elif array.foreign_type:
        why, fix = f"it is of type {array.foreign_type}", "pass a plain numpy array"
    elif array.is_new:
        why, fix = "it was made during the launch, and kept where other threads can get to it", "make it before"
    else:
        why, fix = "it lies inside an object that cannot be changed", "pass the array itself"
    return Explanation(heading, notes=(why,), fix=fix)


@explain.register
def _uncounted_loop(loop: findings.UncountedLoop) -> Explanation:
    why = (
        "no source was found for the code that is loaded, so threads may meet at the loop's barriers and warp "
        "operations where on the device they would not"
    )
    return Explanation(f"the iterations of a loop in {loop.function} are not told apart", notes=(why,))


def element_name(element: Element) -> str:
    if element.coordinates is None:
        return f"byte {element.offset:,} of {element.buffer}"
    if not element.coordinates:
        return element.buffer
    index = ", ".join(map(str, element.coordinates))
    # A buffer with no name goes by a phrase, such as `the buffer allocated at main.cpp:12`.
    return (
        f"element {index} of {element.buffer}"
        if element.buffer.startswith(("the ", "an "))
        else f"{element.buffer}[{index}]"
    )
