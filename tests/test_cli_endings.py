"""How the command ends when its streams fail, or a signal comes."""

import os
import subprocess
import sys

import pytest

from tests.dumps import numbered, stream
from tests.running import COMMAND, save


def in_shell(redirection, *args, flags=()):
    command = ["sh", "-c", f'"$@" {redirection}', "sh", sys.executable, *flags, *COMMAND[1:], *args]
    return subprocess.run(command, capture_output=True, text=True)


@pytest.mark.parametrize("args", [["decode", "dump.bin"], ["inspect", "dump.bin"], ["--version"]])
def test_a_closed_output_is_an_error(args):
    save(stream(*numbered(2)))
    done = in_shell(">&-", *args)
    assert (done.returncode, done.stderr) == (2, "asc-dump: cannot write the output: it is closed\n")


def test_a_closed_stream_that_no_result_needs_is_none():
    done = in_shell("2>&-", "decode", save(stream(*numbered(1))))
    assert (done.returncode, done.stdout) == (0, "line 0\n")
    assert in_shell(">&-", "export", "dump.bin", "-o", "out").returncode == 0


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
@pytest.mark.parametrize(("args", "flags"), [(["--help"], []), (["decode", "--help"], []), (["--version"], ["-u"])])
def test_help_to_a_full_disk(args, flags):
    done = in_shell(">/dev/full", *args, flags=flags)
    assert (done.returncode, done.stderr) == (2, "asc-dump: cannot write the output: No space left on device\n")


@pytest.mark.parametrize("module", ["dataclasses", "click", "numpy", "asc_dump.reader.decoding.decoder"])
def test_ctrl_c_while_a_module_loads(module):
    script = f"""
import runpy, signal, sys
signal.signal(signal.SIGINT, signal.default_int_handler)
sys.addaudithook(lambda event, args: event == "import" and args[0] == {module!r} and signal.raise_signal(signal.SIGINT))
runpy.run_module("asc_dump", run_name="__main__")
"""
    done = subprocess.run([sys.executable, "-c", script, "decode", "dump.bin"], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (130, "asc-dump: interrupted\n")
