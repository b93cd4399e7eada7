"""A command that ends early leaves no report that passes."""

import os
import signal
from pathlib import Path
from xml.etree import ElementTree

import pytest

from tests.cpp.compilers import needs_compiler
from tests.dumps import numbered, stream
from tests.running import run, save, spawn


@pytest.fixture(autouse=True)
def _passing_report(_in_scratch_folder):
    assert run("decode", save(stream(*numbered(1))), "--junit", "report.xml").code == 0
    assert errors() == []


def errors():
    return [error.text for error in ElementTree.parse("report.xml").iter("error")]


def killer(number):
    return save(f"import os, time\nos.kill(os.getpid(), {int(number)})\ntime.sleep(60)", "k.py")


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("simulate missing.py", "missing.py: No such file"),
        ("simulate broken.py", "SyntaxError"),
        ("simulate empty.py --ring-size 8", "the ring size must be"),
        ("simulate empty.py -o dump.bin/in", "cannot write"),
        ("simulate empty.py --seed many", "not a valid integer"),
        ("decode --no-such-option dump.bin", "--no-such-option"),
        ("decode dump.bin --follow --fold", "cannot --fold"),
        ("decode dump.bin --kernel-object missing.o", "missing.o"),
        ("decode", "Missing argument"),
        ("diff dump.bin --golden 1=missing.npy", "missing.npy"),
    ],
)
def test_the_cause_takes_the_old_reports_place(command, cause):
    save("def broken(:", "broken.py")
    save("", "empty.py")
    assert run(*command.split(), "--junit=report.xml").code == 2
    assert cause in "".join(errors())


def test_an_interrupted_run_does_not_pass():
    assert spawn("simulate", killer(signal.SIGTERM), "--junit", "report.xml").code == 130
    assert errors() == ["interrupted"]


def test_a_run_that_is_killed_leaves_no_report():
    assert spawn("simulate", killer(signal.SIGKILL), "--junit", "report.xml").code == -signal.SIGKILL
    assert not os.path.exists("report.xml")


@pytest.mark.parametrize("content", [b"\x00\x01 a dump", b"<?xml version='1.0' encoding='gbk'?><testsuites/>"])
def test_wrong_usage_replaces_no_file_but_a_report(content):
    assert run("decode", "--junit", save(content, "precious")).code == 2
    assert Path("precious").read_bytes() == content


def test_another_tools_passing_report_is_replaced():
    assert run("decode", "missing.bin", "--junit", save('<testsuite tests="1" failures="0"/>', "report.xml")).code == 2
    assert "missing.bin" in errors()[0]


@needs_compiler
def test_a_compile_error_reaches_both_reports_as_text():
    source = '#include "cstdio"\n#error <a> 100% \x01 ##[group]\nint main() {}\n'
    outcome = run("simulate", save(source, "bad.asc"), "--junit", "report.xml", "--annotate", "github")
    (annotation,), (error,) = outcome.text.splitlines(), errors()
    assert annotation.startswith("::error file=bad.asc,line=2,title=compile error::bad.asc does not compile:%0A")
    assert (outcome.code, "100%25" in annotation, "##[" in annotation + outcome.err) == (2, True, False)
    assert "#error <a> 100% \\x01" in error
