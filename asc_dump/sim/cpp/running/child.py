"""The built program as a child process, and the socket over which its runtime sends events."""

from __future__ import annotations

import os
import select
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

import orjson

from asc_dump.errors import BuildError
from asc_dump.limits import MIB
from asc_dump.sim.cpp.building.build import Executable
from asc_dump.sim.cpp.building.compiler import end_group
from asc_dump.sim.interrupts import shield

Event = dict[str, Any]

_GRACE = 2.0  # seconds for a program that is asked to stop to say where it was
_POLL = 0.1


class Child:
    """Leaving its `with` block ends it, and whatever it has started. So does the death of this process."""

    def __init__(
        self,
        executable: Executable,
        arguments: Sequence[str],
        *,
        checks: bool = True,
        early_return: bool = False,
        seed: int = 0,
        descriptors: Sequence[int] = (),
        folder: Path | None = None,
    ) -> None:
        self._unread = b""
        self._socket, theirs = socket.socketpair()
        numbers = {"parent": os.getpid(), "socket": theirs.fileno(), "checks": checks, "early_return": early_return}
        numbers |= {"seed": seed, "auto_sync": executable.options.auto_sync, **executable.options.chip._asdict()}
        settings = "".join(f" {name}={value:d}" for name, value in numbers.items() if isinstance(value, int))
        with ExitStack() as self._closing, theirs:
            self._closing.enter_context(self._socket)
            try:
                self._process = subprocess.Popen(
                    [executable.source, *arguments],
                    executable=executable.path,
                    cwd=folder,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.PIPE,
                    env={**os.environ, "ASC_SIM_SETTINGS": settings},
                    pass_fds=[theirs.fileno(), *descriptors],
                    start_new_session=True,
                )
            except OSError as error:
                raise BuildError(f"cannot run {executable.path}: {error.strerror}") from error
            self._closing.enter_context(self._process)
            self._closing.callback(end_group, self._process)
            self._closing = self._closing.pop_all()
        assert self._process.stdout and self._process.stderr
        self._pipes = {self._process.stdout.fileno(): "stdout", self._process.stderr.fileno(): "stderr"}
        self._open = {self._socket.fileno(), *self._pipes}
        self._poller = select.poll()
        for descriptor in self._open:
            os.set_blocking(descriptor, False)
            self._poller.register(descriptor, select.POLLIN)

    def __enter__(self) -> Child:
        return self

    def __exit__(self, *_: object) -> None:
        self._closing.close()

    def listen(self, handle: Callable[[list[Event]], None], until: float = float("inf")) -> int | None:
        """Pass on its prints and events until it ends. Returns its exit code, or minus the signal that killed it."""
        while time.monotonic() < until:
            status = self._process.poll()
            self._poller.poll(1000 * _POLL if self._open and status is None else status is None)
            with shield:
                if not self._pass_on(handle) and status is not None:
                    return status
        return None

    def stop(self, handle: Callable[[list[Event]], None]) -> None:
        """Ask it to end, which it does with a `signal` event."""
        self._process.terminate()
        self.listen(handle, time.monotonic() + _GRACE)

    @property
    def process_id(self) -> int:
        return self._process.pid

    def kill(self) -> None:
        self._process.kill()

    def answer(self, yes: bool) -> None:
        with suppress(ConnectionError):  # it has died, which `listen` will tell
            self._socket.send(b"y" if yes else b"n", socket.MSG_NOSIGNAL)

    def _pass_on(self, handle: Callable[[list[Event]], None]) -> bool:
        """The host flushes before a launch, and waits after one that prints. So its prints precede these events."""
        data = self._read(self._socket.fileno())
        prints = {name: self._read(descriptor) for descriptor, name in self._pipes.items()}
        *lines, self._unread = (self._unread + data).split(b"\n")
        for name, printed in prints.items():
            if printed:
                pass_on_output(getattr(sys, name), printed)
        handle([orjson.loads(line) for line in lines if line])
        return bool(data or any(prints.values()))

    def _read(self, descriptor: int) -> bytes:
        if descriptor not in self._open:
            return b""
        try:
            data = os.read(descriptor, MIB // 4)
        except BlockingIOError:
            return b""
        except ConnectionResetError:  # it ended without reading an answer
            data = b""
        if not data:
            self._open.remove(descriptor)
            self._poller.unregister(descriptor)
        return data


def pass_on_output(stream: Any, data: bytes) -> None:
    stream.flush()
    if hasattr(stream, "buffer"):
        stream.buffer.write(data)
    else:  # such as a notebook's
        stream.write(data.decode(errors="backslashreplace"))
    stream.flush()


def raw_bytes(field: str) -> bytes:
    """The runtime sends each byte of a text as one character."""
    return field.encode("latin-1")
