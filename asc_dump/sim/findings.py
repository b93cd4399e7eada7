"""What a launch did wrong, as data. Engines make these, `wording.py` explains them, and `folding.py` folds them."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import ClassVar, NamedTuple

from asc_dump.analysis.explanation import Explanation
from asc_dump.analysis.explanation import Origin as Origin
from asc_dump.analysis.explanation import Place as Place
from asc_dump.records import Index


class Access(Enum):
    READ = auto()
    WRITE = auto()
    ATOMIC = auto()


class Element(NamedTuple):
    """A spot in a buffer: coordinates where the engine knows the element type, else an offset in bytes."""

    buffer: str  # as the user knows it, such as `x` or `shared tile`
    coordinates: tuple[int, ...] | None = None
    offset: int = 0


@dataclass(frozen=True)
class Finding:
    origin: Origin
    code: str = field(init=False)  # each subclass has its own
    is_warning: bool = field(default=False, kw_only=True)  # even if its code is one that fails the run
    ends_launch: ClassVar[bool] = False

    @property
    def kind(self) -> object:
        """What tells faults on one line apart: two findings there are one fault if this is equal."""
        return type(self)

    @property
    def places(self) -> tuple[Place, ...]:
        """The lines of its accesses, starting with its own. A comment on any of them can allow it."""
        return (self.origin.place,)


@dataclass(frozen=True)
class ExplainedFinding(Finding):
    """A finding of any code that brings its own words, and so needs no class of its own."""

    code: str
    explanation: Explanation

    @property
    def kind(self) -> object:
        return self.code, _without_numbers(self.explanation.heading)

    @property
    def places(self) -> tuple[Place, ...]:
        return self.origin.place, *(step.origin.place for step in self.explanation.steps)


def _without_numbers(text: str) -> str:
    """The text without its indices and sizes, which differ between repeats of a fault.

    Names such as `MTE2` stay whole.
    """
    return re.sub(r"-?\b\d[\w,]*( bytes?)?", "", text)


class Fence(Enum):
    BLOCK = "asc_threadfence_block"
    DEVICE = "asc_threadfence"


@dataclass(frozen=True)
class Race(Finding):
    """Two accesses that nothing orders. `origin` made the one that ran later."""

    code = "race"
    access: Access
    element: Element
    rival: Origin
    rival_access: Access
    missing_fence: Fence | None = None  # the rival then set a flag that `origin` saw, without this fence before it

    @property
    def places(self) -> tuple[Place, ...]:
        return self.origin.place, self.rival.place


@dataclass(frozen=True)
class BadIndex(Finding):
    """An index outside an array whose shape is known."""

    code = "out-of-bounds"
    ends_launch = True
    buffer: str
    index: str  # as it is written between the brackets
    shape: tuple[int, ...]


@dataclass(frozen=True)
class Overrun(Finding):
    """An access of `size` bytes, at an `offset` that is negative or takes it past the buffer's end."""

    code = "out-of-bounds"
    ends_launch = True
    access: Access
    size: int
    buffer: str
    buffer_size: int
    offset: int
    is_one_element: bool = False  # not a copy of a range, so it can be told as an index

    @property
    def kind(self) -> object:
        return Overrun, self.access


class Pointer(Enum):
    NULL = auto()
    HOST = auto()
    FREED = auto()
    WILD = auto()
    DEVICE = auto()  # which host code cannot use


@dataclass(frozen=True)
class BadPointer(Finding):
    """An access to no live buffer of the device."""

    code = "out-of-bounds"
    ends_launch = True
    access: Access
    size: int
    pointer: Pointer
    buffer: str | None = None  # the freed buffer or the host's, if it is known

    @property
    def kind(self) -> object:
        return BadPointer, self.pointer


@dataclass(frozen=True)
class Uninitialized(Finding):
    code = "uninitialized"
    element: Element


class BarrierWaiters(NamedTuple):
    """Threads that wait at one barrier."""

    threads: tuple[Index, ...]
    place: Place
    callers: tuple[Place, ...] = ()
    iterations: tuple[int, ...] = ()  # of the loops around it, outermost first, counted from 1; if they are known


@dataclass(frozen=True)
class StuckBarrier(Finding):
    """A block's threads wait at different barriers, in different iterations, or for threads that have returned."""

    code = "barrier"
    ends_launch = True
    waiting: tuple[BarrierWaiters, ...]
    returned: tuple[Index, ...] = ()

    @property
    def places(self) -> tuple[Place, ...]:
        return tuple(group.place for group in self.waiting)


class DeadlockWaiters(NamedTuple):
    """The threads of a deadlock that stand at one place. `origin` is the first of them."""

    origin: Origin
    is_polling: bool  # if not, they wait at a barrier or a warp operation for one that polls
    blocks: frozenset[Index]
    threads: frozenset[Index]


@dataclass(frozen=True)
class Deadlock(Finding):
    """Every thread that can run is polling for something that nothing will change."""

    code = "deadlock"
    ends_launch = True
    waiters: tuple[DeadlockWaiters, ...]
    blocks_not_started: int = 0  # because those that wait have all the cores

    @property
    def places(self) -> tuple[Place, ...]:
        return tuple(group.origin.place for group in self.waiters)


@dataclass(frozen=True)
class ChecksCutShort(Finding):
    """A warning: a launch has outgrown one of the checker's tables."""

    code = "unchecked"
    missed: str

    @property
    def kind(self) -> object:
        return ChecksCutShort, self.missed


@dataclass(frozen=True)
class Timeout(Finding):
    code = "timeout"
    ends_launch = True
    seconds: float


@dataclass(frozen=True)
class Crash(Finding):
    """An exception or a signal. `cause` is the language's own text for it."""

    code = "exception"
    ends_launch = True
    cause: str
    traceback: str | None = None

    @property
    def kind(self) -> object:
        """An exception's type, without the message that follows it."""
        return Crash, _without_numbers(self.cause.partition(":")[0])


@dataclass(frozen=True)
class BadFormat(Finding):
    """A warning: a format and its arguments disagree."""

    code = "format"
    format: bytes
    complaints: tuple[str, ...]


@dataclass(frozen=True)
class Unsupported(Finding):
    """Something that the device lacks. The simulator runs it all the same."""

    code = "unsupported"
    feature: str  # such as `asc_atomic_add on float64`
    instead: str = ""  # what the device has

    @property
    def kind(self) -> object:
        return Unsupported, self.feature


@dataclass(frozen=True)
class InactiveLane(Finding):
    """A shuffle from a lane that takes no part in it. Only a warning, since correct code may drop the value."""

    code = "uninitialized"
    is_warning: bool = field(default=True, kw_only=True)
    operation: str  # such as `asc_shfl_down`
    lane: int


@dataclass(frozen=True)
class UncheckedArray(Finding):
    """A warning: the kernel can reach an array whose accesses cannot be watched."""

    code = "unchecked"
    name: str
    foreign_type: str | None = None  # None for a plain numpy array, which lies where it cannot be replaced
    is_new: bool = False  # it was made during the launch
    has_escaped: bool = False  # it gave its raw memory to other code

    @property
    def kind(self) -> object:
        return UncheckedArray, self.is_new or self.name  # threads may each leave a new one


@dataclass(frozen=True)
class UncountedLoop(Finding):
    """A warning: a barrier or a warp operation lies in a loop whose iterations cannot be told apart."""

    code = "unchecked"
    function: str
