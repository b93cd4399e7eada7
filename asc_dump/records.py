"""The immutable records that every container decodes into."""

from __future__ import annotations

import math
from dataclasses import dataclass, field, fields
from typing import TYPE_CHECKING, Any, ClassVar

from asc_dump.codes.problems import CODES

if TYPE_CHECKING:
    from numpy.typing import NDArray

Index = tuple[int, int, int]
Argument = int | float | str


def as_text(data: bytes) -> str:
    """Kernel bytes as a string; a byte that is not UTF-8 stays visible, as `\\xff`."""
    return data.decode(errors="backslashreplace")


@dataclass(frozen=True, kw_only=True, repr=False)
class Record:
    """Where a record was found and who wrote it. What the container does not store is None."""

    kind: ClassVar[str]
    source: str
    offset: int | None = None  # binary input
    source_line: int | None = None  # console logs
    core: int | None = None
    core_type: str | None = None
    block: Index | None = None
    thread: Index | None = None

    def __repr__(self) -> str:
        """The usual repr of a dataclass. Generating one for each subclass would slow start-up."""
        shown = (f"{part.name}={getattr(self, part.name)!r}" for part in fields(self) if part.repr)
        return f"{type(self).__qualname__}({', '.join(shown)})"


@dataclass(frozen=True, kw_only=True, repr=False)
class Message(Record):
    """Text from a kernel. `data` holds the exact bytes."""

    data: bytes
    format: str | None = None
    args: tuple[Argument, ...] | None = None
    # A log's line with no mark of a kernel's. If it has a block, that is the block of the last mark above it.
    maybe_foreign: bool = False

    @property
    def text(self) -> str:
        return as_text(self.data)


class Printf(Message):
    """One printf call, or one plain line of a console log."""

    kind = "printf"


@dataclass(frozen=True, kw_only=True, repr=False)
class Assert(Message):
    """A failed assertion."""

    kind = "assert"
    file: str | None = None
    line: int | None = None
    function: str | None = None
    condition: str | None = None


@dataclass(frozen=True, kw_only=True, repr=False)
class Tensor(Record):
    """One DumpTensor call. `values` is flat and read-only; `shape` is a hint that need not match it."""

    kind = "tensor"
    desc: int
    dtype: str
    position: str
    address: int
    shape: tuple[int, ...] | None
    values: NDArray[Any] = field(compare=False)
    size: int  # elements that the kernel dumped: more than len(values) if some were lost
    inline_shape: bool = False  # the shape came with the tensor, not in a SHAPE record
    data: bytes | None = field(default=None, repr=False)  # the device's bytes
    console: bytes | None = field(default=None, repr=False)  # the log's text; values are then rounded
    decimals: int | None = field(default=None, repr=False)  # to which the log rounded them, if they are floats

    @property
    def array(self) -> NDArray[Any]:
        """The values in their shape, or flat if it does not fit them."""
        if self.shape and math.prod(self.shape) == self.values.size > 0:
            return self.values.reshape(self.shape)
        return self.values


@dataclass(frozen=True, kw_only=True, repr=False)
class Timestamp(Record):
    """A reading of a core's cycle counter. `name` is the vendor's, for the ids that it reserves."""

    kind = "timestamp"
    desc: int
    cycle: int
    pc: int
    entry: int | None = None
    name: str | None = None


@dataclass(frozen=True, kw_only=True, repr=False)
class Problem(Record):
    """Damage to the dump, a warning, a simulator finding, or a `Fault`."""

    kind = "problem"
    code: str
    message: str
    size: int | None = None  # the bytes that were passed over
    file: str | None = None
    line: int | None = None
    traceback: str | None = None
    severity: str = ""  # `fault`, `finding`, `damage` or `warning`; by default, that of its code

    def __post_init__(self) -> None:
        if not self.severity:
            object.__setattr__(self, "severity", CODES[self.code].name)


@dataclass(frozen=True, kw_only=True, repr=False)
class Fault(Problem):
    """The device, or one of the vendor's debuggers, stopped the kernel. What the log does not tell is None."""

    code: str = "fault"
    reason: str | None = None  # in the vendor's words
    kernel: str | None = None  # as printed, so possibly mangled
    device: int | None = None
    sub_block: int | None = None
    error_code: str | None = None  # as printed
    unit: str | None = None  # the one that failed: cube, ccu, mte, vec, fixp, su or l1
    pc_offset: int | None = None  # of the failing instruction, from the kernel's start
    function: str | None = None
    status: int | None = None  # the runtime's error code, such as 507035
    time: str | None = None  # as 2026-03-14 09:26:53, by the clock of the machine that wrote the log
    block_dim: int | None = None  # the launch's count of blocks
    tiling_key: int | None = None
    saved_object: str | None = None  # where the runtime saved the kernel's object file
    exception_dump: str | None = None  # and its arguments
    hardware_event: str | None = None  # what the device's health monitor saw at that time
    # `bystander`: another core's error stopped this one. `holder`: it kept the cores that a `waiter` timed out for.
    role: str | None = None


# Each kind of record but a problem, and what a summary counts it as.
KIND_NOUNS = {Printf.kind: "message", Assert.kind: "failed assert", Tensor.kind: "tensor", Timestamp.kind: "timestamp"}
