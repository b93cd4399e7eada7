"""What a launch did wrong, as data. Engines make these, and `report.py` folds and words them."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum, auto
from typing import ClassVar, NamedTuple

from asc_dump.records import Index


class Place(NamedTuple):
    file: str
    line: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"


class Origin(NamedTuple):
    """Which thread was where. Host code has no block and no thread."""

    place: Place
    block: Index | None = None
    thread: Index | None = None
    callers: tuple[Place, ...] = ()  # the calls that led to `place`, innermost first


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
    code: ClassVar[str]
    origin: Origin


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


@dataclass(frozen=True)
class BadIndex(Finding):
    """An index outside an array whose shape is known."""

    code = "out-of-bounds"
    buffer: str
    index: str  # as it is written between the brackets
    shape: tuple[int, ...]


@dataclass(frozen=True)
class Overrun(Finding):
    """An access of `size` bytes, at an `offset` that is negative or takes it past the buffer's end."""

    code = "out-of-bounds"
    access: Access
    size: int
    buffer: str
    buffer_size: int
    offset: int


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
    access: Access
    size: int
    pointer: Pointer
    buffer: str | None = None  # the freed buffer or the host's, if it is known


@dataclass(frozen=True)
class Uninitialized(Finding):
    code = "uninitialized"
    element: Element


class Waiting(NamedTuple):
    """Threads that wait at one barrier."""

    threads: tuple[Index, ...]
    place: Place
    callers: tuple[Place, ...] = ()
    iterations: tuple[int, ...] = ()  # of the loops around it, outermost first, counted from 1; if they are known


@dataclass(frozen=True)
class StuckBarrier(Finding):
    """A block's threads wait at different barriers, in different iterations, or for threads that have returned."""

    code = "barrier"
    waiting: tuple[Waiting, ...]
    returned: tuple[Index, ...] = ()


@dataclass(frozen=True)
class ChecksCutShort(Finding):
    """A warning: a launch has outgrown one of the checker's tables."""

    code = "unchecked"
    missed: str


@dataclass(frozen=True)
class Timeout(Finding):
    code = "timeout"
    seconds: float


@dataclass(frozen=True)
class Crash(Finding):
    """An exception or a signal. `cause` is the language's own text for it."""

    code = "exception"
    cause: str
    traceback: str | None = None


@dataclass(frozen=True)
class BadFormat(Finding):
    """A warning: a format and its arguments disagree."""

    code = "format"
    format: bytes
    complaints: tuple[str, ...]


@dataclass(frozen=True)
class Unsupported(Finding):
    """A warning: the simulator ran something that the device lacks."""

    code = "unsupported"
    feature: str  # such as `asc_atomic_add on float64`
    instead: str = ""  # what the device has


@dataclass(frozen=True)
class UncheckedArray(Finding):
    """A warning: the kernel can reach an array whose accesses cannot be watched."""

    code = "unchecked"
    name: str
    foreign_type: str | None = None  # None for a plain array, which then lies where nothing can take its place
    is_new: bool = False  # or was made during the launch
    has_escaped: bool = False  # or gave its memory to other code


@dataclass(frozen=True)
class UncountedLoop(Finding):
    """A warning: a barrier or a warp operation lies in a loop whose iterations cannot be told apart."""

    code = "unchecked"
    function: str
