"""One run of a built program, with all its launches: it answers the runtime, and passes on its events."""

from __future__ import annotations

import os
import signal
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from asc_dump import wording
from asc_dump.analysis.explanation import Explanation
from asc_dump.errors import LaunchError
from asc_dump.sim import findings, support
from asc_dump.sim.cpp.building.build import Executable
from asc_dump.sim.cpp.building.diagnostics import normal_name
from asc_dump.sim.cpp.findings.ledger import Ledger
from asc_dump.sim.cpp.findings.scene import Scene
from asc_dump.sim.cpp.running.child import Child, Event, raw_bytes
from asc_dump.sim.cpp.running.records import RecordWriter
from asc_dump.sim.cpp.running.stacks import Stacks
from asc_dump.sim.cpp.types import type_name
from asc_dump.sim.interrupts import TimedOut, shield
from asc_dump.sim.launch import Launch, Setup
from asc_dump.sim.limits import check_shared_memory, launch_shape

BOUND_DECLARATION = "__launch_bounds__({})"

_ONLY_THE_950 = "only the 950 has them, so choose that chip with --arch 950"
_SIGNAL_CAUSES: dict[int, str] = {
    signal.SIGFPE: "an integer division by zero, or one that overflows",
    signal.SIGKILL: "perhaps for lack of memory",
}


class CppLaunch(Launch):
    """One run of a program. A launch that the device would refuse is a finding, or with `raises` a `LaunchError`."""

    def __init__(
        self,
        executable: Executable,
        name: str,
        arguments: Sequence[str],
        setup: Setup,
        *,
        descriptors: Sequence[int] = (),
        raises: bool = False,
        folder: Path | None = None,
    ) -> None:
        super().__init__(name, setup)
        seed = setup.shuffler.getrandbits(63) + 1 if setup.shuffler else 0
        options = {"checks": setup.checks, "early_return": setup.early_return}
        self._start = partial(
            Child, executable, arguments, seed=seed, descriptors=descriptors, folder=folder, **options
        )
        self.ran_kernel = False
        self._raises = raises
        self._ledger = Ledger(executable)
        self._stacks = Stacks(executable.options.chip)
        self._last_origin: Event = {"calls": []}  # where a signal found the program
        self._overflowed_stack = 0
        self._is_cut_short = False
        self._has_failed_test = False
        self._chip = executable.options.chip
        records = RecordWriter(self, self._ledger, self._cut_short)
        self._handlers: dict[str, Callable[[Event], object]] = {
            "start": self._started,
            "shape": self._check_shape,
            "progress": self._progress,
            "done": self._launch_done,
            "printf": records.printf,
            "assert": records.failed_assert,
            "tensor": records.tensor,
            "register": records.printed_register,
            "end of function": records.end_of_function,
            "time stamp": records.time_stamp,
            "atomic": self._check_atomic,
            "configuration": self._configure,
            "local arrays": self._check_local_arrays,
            "is address taken": self._tell_if_address_is_taken,
            "failed test": self._test_failed,
            "tally": self._ledger.add_tally,
            "signal": self._signalled,
            "unwound": self._unwound,
            "out of memory": self._out_of_memory,
        }

    def run(self) -> None:
        try:
            with ExitStack() as closing:
                with shield:
                    self._child = closing.enter_context(self._start())
                self._listen()
        except TimedOut as timeout:  # again while the program was being stopped, or just as it ended
            self.timeout = self.timeout or timeout
        finally:
            with shield:
                self._report()

    def _listen(self) -> None:
        try:
            status = self._child.listen(self._handle)
        except (TimedOut, KeyboardInterrupt) as interrupt:
            self.timeout = interrupt if isinstance(interrupt, TimedOut) else None
            with shield:
                self._child.stop(self._handle)
            raise
        if self._is_cut_short or not status or (status == 1 and self._has_failed_test):
            return
        if status > 0:
            self._ledger.add(self._last_origin, _failed_exit, status)
        else:
            self._ledger.add(self._last_origin, findings.Crash, self._cause_of_death(-status))

    def _handle(self, events: list[Event]) -> None:
        for event in events:
            if self._is_cut_short:
                break
            self._handlers.get(event["event"], self._ledger.add_event)(event)
        self.host.show()

    def _report(self) -> None:
        if self.timeout:
            self._ledger.add(self._last_origin, findings.Timeout, self.timeout.seconds)
        self._ledger.write_to(self.report)

    def _started(self, event: Event) -> None:
        self._ledger.main = event["main"]

    def _check_shape(self, event: Event) -> None:
        self.ran_kernel = True
        try:
            grid, _ = launch_shape(
                (tuple(event["grid"]), tuple(event["block"])), event["launch_bound"], BOUND_DECLARATION
            )
            check_shared_memory(event["shared_bytes"] % (1 << 64), self._chip if event["kind"] == "vector" else None)
        except LaunchError as error:
            if self._raises and "block" not in event["origin"]:
                raise
            self._ledger.add(event["origin"], findings.Crash, str(error))
            return self._child.answer(False)
        if event["kind"] != "vector" and not self._chip.most_threads:
            self._ledger.add(event["origin"], findings.Unsupported, "SIMT threads", _ONLY_THE_950)
        if event["kind"] == "vf_call" and (lack := support.vf_call_lacks(grid)):
            self._ledger.add(event["origin"], findings.Unsupported, *lack)
        return self._child.answer(True)

    def _progress(self, event: Event) -> None:
        if self.setup.progress:
            self.setup.progress(event["done"], event["total"])

    def _launch_done(self, _: Event) -> None:
        self._child.answer(True)

    def _cut_short(self) -> None:
        """The device would hang here, so nothing that the program has done since counts."""
        self._is_cut_short = True
        self._child.kill()

    def _check_atomic(self, event: Event) -> None:
        name = type_name(event["type"], event["size"])
        if lack := support.atomic_lacks(event["operation"], name, in_shared_memory=bool(event["is_shared"])):
            self._ledger.add(event["origin"], findings.Unsupported, *lack)
        elif lack_if_used := support.atomic_result_lacks(event["operation"], name):
            self._ledger.add_event(event, partial(_unsupported_if_used, lack_if_used))

    def _configure(self, event: Event) -> None:
        self._stacks.configure(os.fsdecode(raw_bytes(event["path"])))
        self._child.answer(True)

    def _check_local_arrays(self, event: Event) -> None:
        stack = self._stacks.of_thread if "thread" in event["origin"] else self._stacks.of_scalar_code
        if event["bytes"] > stack.size:
            self._ledger.add_event({**event, "stack": stack.size, "setting": stack.setting})

    def _tell_if_address_is_taken(self, event: Event) -> None:
        place = findings.Place(normal_name(os.fsdecode(raw_bytes(event["file"]))), event["line"])
        self._child.answer(self._ledger.source.only_takes_address(place))

    def _test_failed(self, event: Event) -> None:
        self._has_failed_test = True
        self._ledger.add_event(event)

    def _signalled(self, event: Event) -> None:
        if event["process"] == self._child.process_id:
            self._last_origin, self._overflowed_stack = event["origin"], event["stack_size"]
        elif event["signal"] != signal.SIGTERM:
            self._ledger.add(event["origin"], findings.Crash, _death("a forked child", event["signal"]))

    def _unwound(self, event: Event) -> None:
        if event["process"] == self._child.process_id:
            self._last_origin["calls"] = event["calls"] or self._last_origin["calls"]

    def _out_of_memory(self, event: Event) -> None:
        self._ledger.add(
            self._last_origin, findings.Crash, f"the simulator could not get {wording.size(event['size'])} of memory"
        )
        self._cut_short()

    def _cause_of_death(self, number: int) -> str:
        if self._overflowed_stack:
            return f"a thread has overflowed its stack of {wording.size(self._overflowed_stack)}"
        return _death("the program", number)


def _failed_exit(origin: findings.Origin, status: int) -> findings.Finding:
    return findings.ExplainedFinding(origin, "exception", Explanation(f"the program exited with {status}"))


def _death(process: str, number: int) -> str:
    cause = f"{process} died of signal {number} ({signal.strsignal(number)})"
    return f"{cause}: {_SIGNAL_CAUSES[number]}" if number in _SIGNAL_CAUSES else cause


def _unsupported_if_used(lack: tuple[str, str], scene: Scene, event: Event) -> findings.Finding | None:
    origin = scene.origin(event["origin"])
    is_used = scene.source.uses_result([origin.place, *origin.callers], "[Aa]tomic")
    return findings.Unsupported(origin, *lack) if is_used else None
