"""Running a kernel file as `python` would."""

from __future__ import annotations

import importlib.util
import linecache
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from types import ModuleType
from typing import NoReturn

from asc_dump.errors import InputError
from asc_dump.records import Problem
from asc_dump.sim.device import Device, KernelFailure
from asc_dump.sim.findings import Crash, Finding, Origin, Place, Timeout
from asc_dump.sim.folding import LaunchReport
from asc_dump.sim.interrupts import TimedOut, deadline, stop_signals
from asc_dump.sim.python import sources


class Script:
    def __init__(self, path: str) -> None:
        """Raises `InputError` for a file that cannot be read or compiled."""
        self._path = path
        try:
            source = importlib.util.decode_source(Path(path).read_bytes())
        except OSError as error:
            raise InputError(path, error.strerror or str(error)) from error
        except (SyntaxError, ValueError) as error:
            raise InputError(path, f"not text in UTF-8, or in an encoding that it declares: {error}") from error
        try:
            self._code = compile(source, path, "exec", dont_inherit=True)
        except (SyntaxError, ValueError) as error:
            raise InputError(path, sources.exception_text(error)) from error
        # With no modification time the entry outlives a change of folder, so asserts still find their source.
        linecache.cache[path] = (len(source), None, [line + "\n" for line in source.split("\n")], path)

    def run(self, device: Device, arguments: Sequence[str], timeout: float | None) -> Problem | None:
        """Runs the script. Returns the fault of its own code, outside any kernel, if it had one. Ctrl-C is raised."""
        try:
            with device, self._as_main(arguments) as module, stop_signals(), deadline(timeout):
                self._execute(module)
        except KernelFailure:
            return None  # its asserts and findings were passed on when the launch ended
        except SystemExit as error:
            if error.code:
                return self._problem(Crash(self._origin(error), f"the script exited with {error.code!r}"))
        except TimedOut as error:
            if not error.reported:
                return self._problem(Timeout(self._origin(error), error.seconds))
        except Exception as error:
            cause, traceback = sources.exception_text(error), sources.users_traceback(error)
            return self._problem(Crash(self._origin(error), cause, traceback))
        return None

    def _execute(self, module: ModuleType) -> None:
        """Runs the script. A child that it forks exits here, or it would go on to replace the dump and the reports."""
        parent = os.getpid()
        try:
            exec(self._code, vars(module))
        except BaseException as error:
            if os.getpid() == parent:
                raise
            _end_child(module, _exit_status(error))
        if os.getpid() != parent:
            _end_child(module, 0)

    def _origin(self, error: BaseException) -> Origin:
        return Origin(sources.raised_at(error) or Place(self._path, 1), callers=sources.calls_to(error))

    def _problem(self, finding: Finding) -> Problem:
        report = LaunchReport()
        report.add(finding)
        return replace(report.problems(self._path)[0], core_type=None)

    @contextmanager
    def _as_main(self, arguments: Sequence[str]) -> Iterator[ModuleType]:
        saved = sys.argv, sys.path, sys.modules["__main__"], os.getcwd()
        module = sys.modules["__main__"] = ModuleType("__main__")
        module.__file__ = os.path.abspath(self._path)
        sys.argv, sys.path = [self._path, *arguments], [os.path.dirname(module.__file__), *sys.path]
        try:
            yield module
        finally:
            sys.argv, sys.path, sys.modules["__main__"], folder = saved
            os.chdir(folder)


def _exit_status(error: BaseException) -> int:
    """Prints the error as `python` would, and returns the exit code."""
    if isinstance(error, SystemExit) and isinstance(error.code, int | None):
        return error.code or 0
    print(error if isinstance(error, SystemExit) else sources.users_traceback(error), file=sys.stderr)
    return 1


def _end_child(module: ModuleType, status: int) -> NoReturn:
    vars(module).clear()  # which closes the files that it has left open
    os._exit(status)
