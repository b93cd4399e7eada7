"""Ways to run the product."""

import fcntl
import io
import json
import os
import pty
import re
import resource
import struct
import subprocess
import sys
import termios
from contextlib import redirect_stderr, redirect_stdout, suppress
from pathlib import Path
from typing import NamedTuple

import pytest

import asc_dump
from asc_dump.cli import cli

ROOT = Path(__file__).parent.parent
COMMAND = [sys.executable, "-m", "asc_dump"]


class Outcome(NamedTuple):
    code: int
    out: bytes
    err: str

    @property
    def text(self):
        return self.out.decode()

    @property
    def objects(self):
        return [json.loads(line, parse_constant=pytest.fail) for line in self.out.splitlines()]


def save(data, name="dump.bin"):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data.encode() if isinstance(data, str) else data)
    return name


def read(data, name="dump.bin", **options):
    return list(asc_dump.read(save(data, name), **options))


def texts(records):
    return [record.text for record in records if isinstance(record, asc_dump.Message)]


def problems(records):
    return [record.code for record in records if isinstance(record, asc_dump.Problem)]


def warnings(records):
    return [record.message for record in records if isinstance(record, asc_dump.Problem)]


def run(*args):
    """The command line, in this process."""
    out, err = (io.TextIOWrapper(io.BytesIO(), encoding="utf-8", write_through=True) for _ in range(2))
    with redirect_stdout(out), redirect_stderr(err), pytest.raises(SystemExit) as stop:
        cli([str(arg) for arg in args], prog_name="asc-dump")
    return Outcome(int(stop.value.code or 0), out.buffer.getvalue(), err.buffer.getvalue().decode())


def spawn(*args, **options):
    """The command line, as a process of its own."""
    done = subprocess.run([*COMMAND, *map(str, args)], capture_output=True, timeout=120, **options)
    return Outcome(done.returncode, done.stdout, done.stderr.decode())


def full_disk(**environment):
    """Options for `spawn` under which no file grows past 999 bytes. Python would cache its modules cut short."""
    return {
        "preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (999, 999)),
        "env": {**os.environ, "PYTHONDONTWRITEBYTECODE": "1", **environment},
    }


def on_terminal(*args, columns=80, env=None, keep_progress=False):
    """What a process leaves on the screen when both of its streams are a terminal."""
    ours, theirs = pty.openpty()
    fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", 24, columns, 0, 0))
    environment = {**os.environ, "TERM": "xterm", "NO_COLOR": "", **(env or {})}
    with subprocess.Popen([*COMMAND, *map(str, args)], stdout=theirs, stderr=theirs, env=environment):
        os.close(theirs)
        screen = b""
        with suppress(OSError):  # how a terminal says that the other side has closed
            while data := os.read(ours, 1 << 16):
                screen += data
    os.close(ours)
    if not keep_progress:  # on a busy machine, any command has time to draw its bar
        screen = re.sub(rb"\r\x1b\[K.*\r\x1b\[K", b"", screen)
    return screen.decode().replace("\r\n", "\n")
