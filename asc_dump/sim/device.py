"""A simulated device: the settings and rings that launches share, and what each launch leaves."""

from __future__ import annotations

import os
import random
from collections.abc import Callable, Hashable, Iterator
from functools import cached_property, partial
from pathlib import Path
from typing import ClassVar

from asc_dump import wording
from asc_dump.analysis.explanation import ExplainedProblem
from asc_dump.analysis.folding import Fold, ProblemFold, fold_into
from asc_dump.errors import AscDumpError, LaunchError
from asc_dump.limits import KIB, MAX_RING, MIB
from asc_dump.reader.containers.stream import named_core
from asc_dump.reader.decoding.decoder import Item, records_of
from asc_dump.records import Assert, Message, Problem, Record
from asc_dump.render import escape, problems
from asc_dump.sim.echo import echo
from asc_dump.sim.host import Destination, Host, stream_name
from asc_dump.sim.interrupts import deadline, shield
from asc_dump.sim.launch import Launch, Setup
from asc_dump.storage import files
from asc_dump.wire.dialects import RING_OVERHEAD, SIMT, WORD

SMALLEST_RING = RING_OVERHEAD + SIMT.message.size + WORD
SMALLEST_CORE_RING = 1 * KIB
_FIRST_CYCLE = 1_000_000


class LaunchResult:
    """What one launch wrote, decoded when it is first asked for."""

    def __init__(self, items: Callable[[], Iterator[Item]], found: list[Problem]) -> None:
        self._items = items
        self.findings = [problem for problem in found if problem.severity != "warning"]
        self.warnings = [problem for problem in found if problem.severity == "warning"]

    @cached_property
    def records(self) -> list[Record]:
        return [record for item in self._items() for record in records_of(item)]

    @property
    def text(self) -> str:
        """The messages, joined."""
        return "".join(record.text for record in self.records if isinstance(record, Message))


class KernelFailure(AscDumpError, AssertionError):
    """A launch failed an assert, has a finding, or stalled."""

    def __init__(self, name: str, result: LaunchResult, *, asserted: bool) -> None:
        super().__init__(name)
        self.result = result
        self.findings = result.findings
        self._name = name
        self._asserted = asserted

    @property
    def records(self) -> list[Record]:
        return self.result.records

    def __str__(self) -> str:
        asserts: dict[Hashable, Fold[Assert]] = {}
        for record in self.records if self._asserted else []:
            if isinstance(record, Assert):
                fold_into(asserts, record.data, record)
        lines = [f"{fold.first.text.strip()} [{fold.origin()}]" for fold in asserts.values()]
        lines += [problems.describe(ProblemFold(finding)) for finding in self.findings]
        return escape.visible("\n".join([f"kernel {self._name} failed", *lines]))


class Device:
    """Launches inside `with Device(...)` use its settings and rings. Any other launch gets a default device."""

    _entered: ClassVar[list[Device]] = []

    def __init__(
        self,
        *,
        seed: int | None = None,
        checks: bool = True,
        timeout: float | None = None,
        ring_size: int = 2 * MIB,
        core_ring_size: int = 32 * KIB,
        drain: bool = True,
        early_return: bool = False,
        _listener: Callable[[Item], None] = echo,
        _progress: Callable[[int, int], None] | None = None,
        _destination: Destination | None = None,
    ) -> None:
        for name, size, least in (
            ("ring", ring_size, SMALLEST_RING),
            ("core ring", core_ring_size, SMALLEST_CORE_RING),
        ):
            if not least <= size <= MAX_RING:
                raise LaunchError(
                    f"the {name} size must be from {least} bytes to {wording.size(MAX_RING)}, not {size:,}"
                )
        self._findings: dict[Hashable, Problem] = {}
        self._shuffler = None if seed is None else random.Random(seed)
        self._checks = checks
        self._early_return = early_return
        self.timeout = timeout
        self._is_the_commands = _listener is not echo
        self._progress = _progress
        self._cycle = _FIRST_CYCLE
        self.has_run_kernel = False
        self._new_host = partial(Host, ring_size, core_ring_size, _destination or Destination(), drain=drain)
        self._hosts = {os.getpid(): self._new_host(_listener)}

    def __enter__(self) -> Device:
        if self._entered and self._entered[-1]._is_the_commands:
            raise LaunchError("asc-dump simulate provides the device; use its options, such as --seed, not Device()")
        self._entered.append(self)
        return self

    def __exit__(self, *_: object) -> None:
        self._entered.remove(self)

    @classmethod
    def current(cls) -> Device:
        return cls._entered[-1] if cls._entered else cls()

    @property
    def host(self) -> Host:
        """This process's host.

        A forked child gets one that only prints, since it must not write to the parent's files.
        """
        return self._hosts.get(os.getpid()) or self._hosts.setdefault(os.getpid(), self._new_host(echo))

    @property
    def records(self) -> list[Record]:
        return [record for item in self.host.replay(0, len(self.host.shown)) for record in records_of(item)]

    @property
    def findings(self) -> list[Problem]:
        """Each fault once, from the first launch that had it."""
        return list(self._findings.values())

    def run(self, prepare: Callable[[Setup], Launch]) -> LaunchResult:
        """Run the launch that `prepare` makes. Raises `KernelFailure` for a failed assert, a finding or a stall."""
        __tracebackhide__ = True
        host, first = self.host, len(self.host.shown)
        launch = prepare(Setup(host, self._checks, self._early_return, self._shuffler, self._cycle, self._progress))
        try:
            with deadline(self.timeout):
                launch.run()
        finally:
            with shield:
                host.show()
                found = [*launch.report.problems(host.destination.path), *self._ring_problems(launch)]
                for problem in found:
                    host.listener(problem)
        self._cycle = launch.cycle
        self.has_run_kernel |= launch.ran_kernel
        result = LaunchResult(partial(host.replay, first, len(host.shown)), found)
        for finding in result.findings:
            self._findings.setdefault(finding.identity if isinstance(finding, ExplainedProblem) else finding, finding)
        if launch.timeout and launch.timeout.seconds != self.timeout:
            launch.timeout.reported = True
            raise launch.timeout  # the limit is the whole script's, which must not carry on with its next launch
        if result.findings or launch.asserted:
            raise KernelFailure(launch.name, result, asserted=launch.asserted)
        return result

    def save(self, path: str | os.PathLike[str], container: str | None = None) -> None:
        """Write every record to one file. `image` is the rings as they stand, and `files` a folder of stream files."""
        target = Path(path)
        if container in (None, "image"):
            files.write_file(target, self.host.image() if container else self.host.all_records())
            return
        if container != "files":
            raise ValueError(f"container must be 'image' or 'files', not {container!r}")
        with files.staging(target, target) as scratch:
            written = set()
            for name, chunks in self.host.stream_files():
                files.write_new(scratch / name, chunks)
                written.add(name)
            files.publish(scratch, target, replace=True)
            # An earlier run's other cores would be read as part of this one.
            for other in target.iterdir():
                if other.name not in written and (core := named_core(other.name)) and other.name == stream_name(*core):
                    other.unlink()

    def _ring_problems(self, launch: Launch) -> Iterator[Problem]:
        source = self.host.destination.path
        if launch.stalled:
            message = "the ring is full, and writers are waiting for a host that does not drain it"
            yield Problem(source=source, core_type="simt", code="stalled", message=message)
        if launch.dropped:
            message = (
                f"a vector core's ring is full and not drained, so it dropped {wording.count(launch.dropped, 'record')}"
            )
            yield Problem(source=source, code="stalled", message=message)
