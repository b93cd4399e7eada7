"""The system's C++ compiler, and the flags that make it call the runtime."""

from __future__ import annotations

import os
import re
import shlex
import shutil
import signal
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import lru_cache

from asc_dump.errors import BuildError

_INSTALL = "install g++ or clang++ (apt install g++, dnf install gcc-c++), or name a compiler in CXX"

# At -O0 code lies in source order, which is how lanes find each other, and no access is optimised away.
# Rewriting moves columns, so messages have none, and no caret.
_HOOKS = ("-O0", "-fsanitize=thread,alignment", "-ffp-contract=off", "-gdwarf-4", "-fno-show-column")
_GCC_HOOKS = (
    "-fsanitize=bounds",
    "--param=tsan-distinguish-volatile=1",
    "-fno-elide-constructors",  # else a struct goes from memory into a call, or from a call into memory, unseen
    "-fstack-clash-protection",
    "-g1",
    "-fmax-errors=10",
    "-fno-diagnostics-show-caret",
)
_CLANG_HOOKS = (
    "-fsanitize=array-bounds",
    *("-mllvm", "-tsan-distinguish-volatile=1"),
    *("-mllvm", "-tsan-instrument-read-before-write=1"),
    "-gline-tables-only",
    "-ferror-limit=10",
    "-fno-caret-diagnostics",
)


class ToolFailed(Exception):
    """The compiler or the linker failed. The message is what it printed."""


@dataclass(frozen=True)
class Compiler:
    command: tuple[str, ...]
    version: str

    @property
    def is_clang(self) -> bool:
        return "clang" in self.version

    @property
    def hook_flags(self) -> tuple[str, ...]:
        major_version = int([*re.findall(r"\b(\d+)\.\d+\.\d+", self.version), 0][0])
        poison = ["-ftrivial-auto-var-init=pattern"] if self.is_clang or major_version >= 12 else []
        return *_HOOKS, *(_CLANG_HOOKS if self.is_clang else _GCC_HOOKS), *poison

    @property
    def all_errors_flag(self) -> str:
        return "-ferror-limit=0" if self.is_clang else "-fmax-errors=0"

    def run(self, *arguments: str, text: bytes = b"") -> bytes:
        with self.running(*arguments, text=text) as output:
            pass
        return output[0]

    @contextmanager
    def running(self, *arguments: str, text: bytes = b"") -> Iterator[list[bytes]]:
        """Runs the compiler in the background of a `with` block. Afterwards, the list holds its standard output."""
        standard = [] if any(word.startswith("-std=") for word in self.command) else ["-std=gnu++17"]
        with _running([*self.command, *standard, *arguments], text) as output:
            yield output


def find_compiler() -> Compiler:
    if named := os.environ.get("CXX", "").strip():
        try:
            command = shlex.split(named)
        except ValueError as error:
            raise BuildError(f"CXX is no command: {error}") from None
        if not (path := shutil.which(command[0])):
            raise BuildError(f"CXX names {command[0]}, which is not installed; {_INSTALL}")
        return _identify((path, *command[1:]))
    if not (path := shutil.which("g++") or shutil.which("clang++")):
        raise BuildError(f"C++ kernels need a compiler; {_INSTALL}")
    return _identify((path,))


@lru_cache
def _identify(command: tuple[str, ...]) -> Compiler:
    try:
        with _running([*command, "--version"], b"") as output:
            pass
    except (OSError, ToolFailed) as error:
        raise BuildError(f"{shlex.join(command)} does not work as a compiler; {_INSTALL}\n{error}".strip()) from None
    return Compiler(command, os.fsdecode(output[0]))


@contextmanager
def _running(command: Sequence[str], text: bytes) -> Iterator[list[bytes]]:
    with tempfile.TemporaryFile() as source, tempfile.TemporaryFile() as messages:
        source.write(text)
        source.seek(0)
        with subprocess.Popen(
            command, stdin=source, stdout=subprocess.PIPE, stderr=messages, start_new_session=True
        ) as tool:
            output: list[bytes] = []
            try:
                yield output
                output.append(tool.communicate()[0])
            finally:
                if tool.returncode is None:
                    end_group(tool)
        if tool.returncode:
            messages.seek(0)
            raise ToolFailed(messages.read().decode(errors="replace").rstrip())


def end_group(leader: subprocess.Popen[bytes]) -> None:
    """Kill a process that leads its own session, and all that it has started."""
    with suppress(ProcessLookupError):
        os.killpg(leader.pid, signal.SIGKILL)
    leader.wait()
