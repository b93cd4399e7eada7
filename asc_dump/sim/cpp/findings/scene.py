"""What an event's addresses and offsets mean to the user: lines, functions, buffers and elements."""

from __future__ import annotations

import math
from collections.abc import Iterator
from itertools import groupby, takewhile
from typing import Any

from asc_dump.records import Index
from asc_dump.render.explanation import location
from asc_dump.sim.cpp.building.build import Executable
from asc_dump.sim.cpp.findings.lines import look_up
from asc_dump.sim.cpp.findings.source import UserSource
from asc_dump.sim.cpp.running.child import Event, raw_bytes
from asc_dump.sim.findings import Element, Origin, Place
from asc_dump.symbols.names import function_name

_MOST_CALLERS = 8
_DYNAMIC = "the dynamic shared memory"


class Scene:
    """Names what events refer to. addr2line is slow to start, so all their addresses are looked up at once."""

    def __init__(self, executable: Executable, source: UserSource, events: list[Event], main: int) -> None:
        self.source = source
        self.chip = executable.options.chip
        self._code = look_up(executable, [main, *_addresses(events)])
        self._main = [*self._places([main]), Place(executable.source, 1)][0]

    def origin(self, origin: Event) -> Origin:
        place, *callers = self._places(origin["calls"]) or [self._main]
        if "block" not in origin:
            return Origin(place, callers=tuple(callers))
        if "thread" in origin:
            return Origin(place, index(origin["block"]), index(origin["thread"]), tuple(callers))
        return Origin(place, index(origin["block"]), None, tuple(callers), origin["pipe"], self.api_call(origin))

    def api_call(self, origin: Event) -> str | None:
        """The function of our headers that the user's code called, such as `DataCopy`."""
        frames = (frame for address in origin["calls"] for frame in self._code[address].frames)
        ours = [_plain_name(frame.function) for frame in takewhile(lambda frame: not frame.place, frames)]
        return next((name for name in reversed(ours) if name.isidentifier()), None)

    def copies_struct(self, origin: Event) -> bool:
        """Whether an access copies a struct. g++ moves a small one as one number, so only the function shows it."""
        return any(self._code[address].copies_struct for address in origin["calls"][:1])

    def buffer_name(self, spot: Event) -> str:
        if spot["kind"] == "part":
            return self.part_name(spot["made_at"])
        name = text(spot["name"])
        if spot["kind"] == "variable":
            return _plain_name(name) if name else "a global variable"
        if spot["kind"] == "on chip":
            return f"shared {name}" if name else "UB" if spot["size"] == self.chip.unified_buffer else _DYNAMIC
        if name:
            return name if spot["is_from_start"] else f"the buffer that {name} points into"
        if not spot["made_at"]["calls"]:
            return "an array"
        return f"the buffer allocated at {' from '.join(map(location, self._places(spot['made_at']['calls'])[:2]))}"

    def part_name(self, made_at: Event) -> str:
        """A part of UB is known by the queue, buffer or tensor that it was set aside for."""
        place = self.origin(made_at).place
        return self.source.buffer_made_at(place) or f"the buffer of {location(place)}"

    def element(self, spot: Event) -> Element:
        """The element at a spot, counted in the buffer's own type. In bytes, such as a GM_ADDR, the accessed type."""
        name, offset, shape = self.buffer_name(spot), spot["offset"], spot.get("shape", [])
        size = spot.get("item_size", 0)
        if size <= 1 < spot["unit"]:
            size, shape = spot["unit"], []
        if size == spot["size"] and spot["kind"] in ("variable", "on chip") and not shape:
            return Element(name, ())
        if not size:
            return Element(name, offset=offset)
        flat = offset // size
        strides = [math.prod(shape[axis + 1 :]) for axis in range(len(shape) or 1)]
        inner = (flat // stride % length for stride, length in zip(strides[1:], shape[1:]))
        return Element(name, (flat // strides[0], *inner))

    def _places(self, addresses: list[int]) -> list[Place]:
        """The user's lines at these addresses, innermost first. Repeats, as from recursion, give one place."""
        places = (frame.place for address in addresses for frame in self._code[address].frames if frame.place)
        distinct = [place for place, _ in groupby(places)][: 1 + _MOST_CALLERS]
        return [Place(place.file, place.line, self.source.function_at(place)) for place in distinct]


def call_name(origin: Origin) -> str:
    return origin.call or "this call"


def index(numbers: list[int]) -> Index:
    x, y, z = numbers
    return x, y, z


def text(field: str) -> str:
    return raw_bytes(field).decode(errors="backslashreplace")


def _plain_name(symbol: str) -> str:
    """`Add`, from the symbol of `AscendC::Add<float>(...)`."""
    name, depth = "", 0
    for character in function_name(symbol):
        depth += character == "<"
        name += "" if depth else character
        depth -= character == ">" and depth > 0
    return name.rpartition("::")[2]


def _addresses(value: Any) -> Iterator[int]:
    if isinstance(value, dict):
        yield from value.get("calls", ())
        value = list(value.values())
    if isinstance(value, list):
        for item in value:
            yield from _addresses(item)
