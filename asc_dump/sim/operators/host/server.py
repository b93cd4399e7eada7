"""The built host code as a process that answers requests. cpp/host/server/main.cpp is the other end."""

from __future__ import annotations

import json
import os
import subprocess
import tempfile
import weakref
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any, NamedTuple

from asc_dump.errors import BuildError
from asc_dump.limits import MIB
from asc_dump.sim.cpp.building.compiler import end_group

_MOST_PRINTED = 1 * MIB  # of what one call prints, the end is kept


class Reply(NamedTuple):
    fields: dict[str, Any]
    status: int  # 0, an exit code, or minus a signal
    printed: str


class Server:
    """The host program's process.

    It starts with the first request, and ends with this object or an interrupted request.
    """

    def __init__(self, program: Path) -> None:
        self._program = program
        self._process: subprocess.Popen[bytes] | None = None
        self._closing = ExitStack()
        weakref.finalize(self, self._closing.close)

    def ask(self, request: str) -> Reply:
        try:
            return self._exchange(self._running(), request)
        except BaseException:
            self._closing.close()
            raise

    def _exchange(self, process: subprocess.Popen[bytes], request: str) -> Reply:
        assert process.stdin
        with suppress(BrokenPipeError):  # a constructor of the host code has ended it, which its status will tell
            unsent = memoryview(f"{request}\n".encode())
            while unsent:
                unsent = unsent[process.stdin.write(unsent) :]
        reply, status = self._replies.readline().strip(), self._replies.readline()
        return Reply(json.loads(reply or "{}"), int(status) if status else process.wait(), self._take_printed())

    def _take_printed(self) -> str:
        descriptor = self._printed.fileno()
        size = os.fstat(descriptor).st_size
        printed = os.pread(descriptor, _MOST_PRINTED, max(0, size - _MOST_PRINTED)).decode(errors="backslashreplace")
        self._printed.seek(0)  # the process shares this position
        self._printed.truncate()
        return f"[{size - _MOST_PRINTED:,} earlier bytes are left out]\n{printed}" if size > _MOST_PRINTED else printed

    def _running(self) -> subprocess.Popen[bytes]:
        if self._process and self._process.poll() is None:
            return self._process
        self._closing.close()
        self._printed = self._closing.enter_context(tempfile.TemporaryFile(buffering=0))  # noqa: SIM115
        ours, theirs = os.pipe()
        self._replies = self._closing.enter_context(open(ours, "rb"))  # noqa: SIM115
        try:
            self._process = subprocess.Popen(
                [self._program, str(theirs)],
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=self._printed,
                stderr=self._printed,
                pass_fds=[theirs],
                start_new_session=True,
            )
        except OSError as error:
            raise BuildError(f"cannot run {self._program}: {error.strerror}") from error
        finally:
            os.close(theirs)
        self._closing.enter_context(self._process)
        self._closing.callback(end_group, self._process)
        return self._process
