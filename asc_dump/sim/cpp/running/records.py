"""From the runtime's events to records in the rings: threads write to the SIMT ring, and scalar code to its core's."""

from __future__ import annotations

import math
import struct
import sys
from collections.abc import Callable, Iterable

from asc_dump.errors import LaunchError
from asc_dump.printf import asserts
from asc_dump.render.tensors import printed_register
from asc_dump.sim import arguments as kinds
from asc_dump.sim import findings
from asc_dump.sim.cpp.findings.ledger import Ledger
from asc_dump.sim.cpp.findings.scene import index
from asc_dump.sim.cpp.running.child import Event, pass_on_output, raw_bytes
from asc_dump.sim.launch import Launch
from asc_dump.wire import codes, elements, encode

_CORE_PREFIX = b"[AIV Block %u/%u] "
_ASSERT_WITH_MESSAGE = asserts.SIMT_FORMAT.rstrip() + b" "
_ASSERT_IN_FUNCTION = asserts.SIMT_FORMAT.replace(b"`", b"'")

# A vector function gathers its records in UB. Scalar code then moves them to the ring.
_FUNCTION_BUFFER = 2028  # bytes
_OVERFLOW = b"[WARNING]: SIMD VF debug buffer overflow (max limit is 2KB), output was truncated.\n"

_SLOT_KINDS = {"i": kinds.INTEGER, "f": kinds.FLOAT, "s": kinds.STRING, "x": "of a type that the device prints as 0"}
_THREAD_SLOT_KINDS = {**_SLOT_KINDS, "D": "a double, which the device truncates to an integer"}
_SCALAR_SLOT_KINDS = {**_SLOT_KINDS, "D": "a double, which a vector core cannot print"}


class RecordWriter:
    """`hang` is called where a device would wait for ever."""

    def __init__(self, launch: Launch, ledger: Ledger, hang: Callable[[], None]) -> None:
        self._launch = launch
        self._ledger = ledger
        self._hang = hang
        self._last_ring: object = None
        self._gathered = 0  # bytes of records that the running vector function has tried to write

    def printf(self, event: Event) -> None:
        self._message(event, codes.SCALAR, codes.SIMT_PRINTF, raw_bytes(event["format"]), _slots(event))
        self._check_format(event)

    def failed_assert(self, event: Event) -> None:
        file, function, condition = (raw_bytes(event[name]) for name in ("file", "function", "condition"))
        form, slots = asserts.SIMT_FORMAT, [file, event["line"], function, condition]
        if "vector_function" in event:
            form, self._gathered = _ASSERT_IN_FUNCTION, 0  # it ends the function, and must not be lost
        elif event["format"] and "pipe" in event["origin"]:  # a thread's message is discarded
            form, slots = _ASSERT_WITH_MESSAGE + raw_bytes(event["format"]), slots + _slots(event)
            self._check_format(event)
        self._message(event, codes.ASSERT, codes.SIMT_ASSERT, form, slots)
        self._launch.asserted = True
        self._gathered = 0

    def tensor(self, event: Event) -> None:
        fields = {"tensorAddr": event["address"], "dataType": event["type"], "desc": event["desc"]}
        fields |= {"position": codes.POSITIONS.index(event["position"]), "blockIdx": _block(event)}
        room = self._launch.host.vector(event["core"]).room
        self._write_to_core(event, encode.tensor(raw_bytes(event["data"]), event["shape"], room, **fields))

    def printed_register(self, event: Event) -> None:
        """`RegTensor::Print` writes no record. The vendor has it for runs on a CPU, where it prints at once."""
        self._launch.host.show()
        pass_on_output(sys.stdout, printed_register(raw_bytes(event["data"]), elements.by_code(event["type"])))

    def end_of_function(self, event: Event) -> None:
        has_overflowed, self._gathered = self._gathered > _FUNCTION_BUFFER, 0
        if has_overflowed:
            self._message(event, codes.SCALAR, codes.SIMT_PRINTF, _OVERFLOW, [])

    def time_stamp(self, event: Event) -> None:
        start = self._launch.setup.entry_cycle
        stamps = [(0, event["entry"])] * event["is_first"] + [(event["desc"], event["cycle"])]
        fields = {"blockIdx": _block(event), "pc": [*event["origin"]["calls"], 0][0], "entry": start + event["entry"]}
        self._write_to_core(event, (encode.timestamp(descId=tag, cycle=start + at, **fields) for tag, at in stamps))

    def _message(self, event: Event, scalar_code: int, simt_code: int, form: bytes, slots: list[encode.Slot]) -> None:
        origin = event["origin"]
        if "pipe" in origin:
            block = _block(event)
            if "vector_function" not in event:
                form, slots = _CORE_PREFIX + form, [block, event["blocks"], *slots]
            return self._write_to_core(event, [encode.scalar_message(scalar_code, block, form, slots)])
        self._turn_to(self._launch.host.simt)
        record = encode.simt_message(simt_code, index(origin["block"]), index(origin["thread"]), form, slots)
        try:
            if not self._launch.write_simt(record):
                self._hang()
        except LaunchError as error:
            self._ledger.add(origin, findings.Crash, str(error))
            self._hang()

    def _write_to_core(self, event: Event, records: Iterable[bytes]) -> None:
        if "vector_function" in event:
            records = list(records)
            self._gathered += sum(map(len, records))
            if self._gathered > _FUNCTION_BUFFER:
                return
        self._turn_to(self._launch.host.vector(event["core"]))
        self._launch.write_vector(event["core"], records)

    def _turn_to(self, ring: object) -> None:
        """The host shows one ring after another, and users want messages in the order that they were written."""
        if ring is not self._last_ring:
            self._launch.host.show()
            self._last_ring = ring

    def _check_format(self, event: Event) -> None:
        names = _SCALAR_SLOT_KINDS if "pipe" in event["origin"] else _THREAD_SLOT_KINDS
        form, categories = raw_bytes(event["format"]), tuple(names[kind] for kind, _ in event["slots"])
        if complaints := kinds.complaints(form, categories, _slots(event)):
            self._ledger.add(event["origin"], findings.BadFormat, form, complaints)


def _block(event: Event) -> int:
    return index(event["origin"]["block"])[0]


def _slots(event: Event) -> list[encode.Slot]:
    is_of_thread = "thread" in event["origin"]
    return [
        raw_bytes(value) if kind == "s" else (_truncated(value) if kind == "D" and is_of_thread else value) % (1 << 64)
        for kind, value in event["slots"]
    ]


def _truncated(bits: int) -> int:
    (number,) = struct.unpack("<d", (bits % (1 << 64)).to_bytes(8, "little"))
    return int(number) if math.isfinite(number) else 1 << 63
