"""The runtime's events as findings. They name code by its addresses, which are looked up all at once."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from itertools import groupby
from typing import Any

from asc_dump.records import Index
from asc_dump.sim import findings
from asc_dump.sim.cpp.building.build import Executable
from asc_dump.sim.cpp.running.child import Event
from asc_dump.sim.cpp.running.lines import look_up
from asc_dump.sim.findings import Access, Element, Fence, Finding, Origin, Place, Pointer

_MOST_CALLERS = 8


class Translator:
    def __init__(self, executable: Executable, events: list[Event], main: int) -> None:
        self._code = look_up(executable, [main, *_addresses(events)]) if events else {}
        self._main = [*(self._code[main].places if events else []), Place(executable.source, 1)][0]
        self._makers: dict[str, Callable[[Event], Finding]] = {
            "race": self._race,
            "uninitialized": self._uninitialized,
            "overrun": self._overrun,
            "bad pointer": self._bad_pointer,
            "barrier": self._barrier,
            "failure": lambda event: findings.Crash(self._origin(event["origin"]), text(event["cause"])),
            "finding": lambda event: event["make"](self._origin(event["origin"])),
        }

    def finding(self, event: Event) -> Finding:
        """Python adds events of its own, called `finding`, whose `make` lacks only the origin."""
        return self._makers[event["event"]](event)

    def is_padding(self, event: Event) -> bool:
        """g++ copies a small struct as one number, so only the function around the read shows that it is no fault."""
        return bool(event.get("may_be_padding")) and any(
            self._code[at].copies_struct for at in event["origin"]["calls"][:1]
        )

    def _race(self, event: Event) -> Finding:
        return findings.Race(
            self._origin(event["origin"]),
            Access[event["access"]],
            self._element(event),
            self._origin(event["rival"]),
            Access[event["rival_access"]],
            Fence[event["missing_fence"]] if event["missing_fence"] else None,
        )

    def _uninitialized(self, event: Event) -> Finding:
        return findings.Uninitialized(self._origin(event["origin"]), self._element(event))

    def _overrun(self, event: Event) -> Finding:
        buffer, origin = event["buffer"], self._origin(event["origin"])
        access = Access[event["access"]]
        return findings.Overrun(origin, access, event["size"], self._name(buffer), buffer["size"], event["offset"])

    def _bad_pointer(self, event: Event) -> Finding:
        name = self._name(event["buffer"]) if "buffer" in event else None
        origin, pointer = self._origin(event["origin"]), Pointer[event["pointer"]]
        return findings.BadPointer(origin, Access[event["access"]], event["size"], pointer, name)

    def _barrier(self, event: Event) -> Finding:
        groups: dict[tuple[tuple[int, ...], tuple[int, ...]], list[Index]] = {}
        for thread in event["threads"]:
            if "calls" in thread:
                groups.setdefault((tuple(thread["calls"]), tuple(thread["iterations"])), []).append(
                    index(thread["thread"])
                )
        waiting = []
        for (calls, iterations), threads in groups.items():
            place, *callers = self._calls(calls)
            waiting.append(findings.Waiting(tuple(threads), place, tuple(callers), iterations))
        returned = tuple(index(thread["thread"]) for thread in event["threads"] if "calls" not in thread)
        origin = Origin(waiting[0].place, index(event["block"]), waiting[0].threads[0])
        return findings.StuckBarrier(origin, tuple(waiting), returned if event["waits_for_all"] else ())

    def _calls(self, addresses: Any) -> list[Place]:
        """Innermost first. Recursion, and a lambda on its caller's line, give one place."""
        found = [place for place, _ in groupby(place for address in addresses for place in self._code[address].places)]
        return found[: 1 + _MOST_CALLERS] or [self._main]

    def _origin(self, origin: Event) -> Origin:
        place, *callers = self._calls(origin["calls"])
        if "block" not in origin:
            return Origin(place, callers=tuple(callers))
        return Origin(place, index(origin["block"]), index(origin["thread"]), tuple(callers))

    def _name(self, buffer: Event) -> str:
        name = text(buffer["name"])
        if buffer["kind"] == "variables":
            return "the program's global variables"
        if buffer["kind"] == "shared":
            return f"shared {name}" if name else "the dynamic shared memory"
        if name:
            return name if buffer["is_named_from_start"] else f"the buffer that {name} points into"
        if not buffer["calls"]:
            return "an array"
        return f"the buffer allocated at {' from '.join(map(str, self._calls(buffer['calls'])))}"

    def _element(self, event: Event) -> Element:
        buffer, offset = event["buffer"], event["offset"]
        name, shape = self._name(buffer), buffer["shape"]
        if not buffer["item_size"] or (buffer["kind"] == "shared" and not shape):
            return Element(name, offset=offset)
        flat = offset // buffer["item_size"]
        strides = [math.prod(shape[axis + 1 :]) for axis in range(len(shape) or 1)]
        return Element(
            name, (flat // strides[0], *(flat // stride % length for stride, length in zip(strides[1:], shape[1:])))
        )


def index(numbers: list[int]) -> Index:
    x, y, z = numbers
    return x, y, z


def text(field: str) -> str:
    """The runtime sends each byte as one character."""
    return field.encode("latin-1").decode(errors="backslashreplace")


def _addresses(value: Any) -> Iterator[int]:
    if isinstance(value, dict):
        yield from value.get("calls", ())
        value = list(value.values())
    if isinstance(value, list):
        for item in value:
            yield from _addresses(item)
