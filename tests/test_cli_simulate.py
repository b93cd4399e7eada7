import os
import re
import signal
import subprocess
from pathlib import Path

import pytest

from tests.running import COMMAND, on_terminal, run, save, spawn

HEAD = "import sys\nimport numpy as np\nfrom asc_dump.simt import *\n"
CHATTY = (
    HEAD
    + """
@kernel
def k(word):
    printf("%s %d\\n", word, threadIdx.x)
    if threadIdx.x == 0:
        print("inside")
        dump_tensor(np.int32([1, 2]), 7)

print("before", sys.argv[1:], __name__)
k[1, 2]("first")
print("between")
k[1, 1]("second")
"""
)


def script(body):
    return save(HEAD + "@kernel\ndef k(x):\n    " + body + "\nk[2, 4](np.zeros(4, np.int32))\n", "k.py")


def test_the_scripts_prints_keep_their_place():
    result = run("simulate", save(CHATTY, "dir/chatty.py"), "--kind", "printf", "--", "--flag", "3")
    assert result.text == "before ['--flag', '3'] __main__\nfirst 0\ninside\nfirst 1\nbetween\nsecond 0\ninside\n"
    assert run("decode", "chatty.dump.bin", "--kind", "printf")[:2] == (0, b"first 0\nfirst 1\nsecond 0\n")


@pytest.mark.parametrize("container", ["image", "files"])
def test_json_is_what_decoding_the_dump_gives(container):
    result = run("simulate", save(CHATTY, "k.py"), "--format", "jsonl", "-o", "out", "--container", container)
    assert "between" in result.err
    assert sorted(result.out.splitlines()) == sorted(run("decode", "--format", "jsonl", "out").out.splitlines())


def test_stream_files_replace_an_earlier_run_and_nothing_else():
    for name in ("asc_kernel_data_aiv_9.bin", "notes.txt"):
        save("old", f"k.dump/{name}")
    run("simulate", save(CHATTY, "k.py"), "--container", "files")
    assert sorted(os.listdir("k.dump")) == ["asc_kernel_data_aiv_0.bin", "asc_kernel_data_simt_0.bin", "notes.txt"]


def test_a_small_ring_wraps_and_everything_is_printed():
    result = run("simulate", script('printf("%d", threadIdx.x)'), "--ring-size", "0.25k", "--core-ring-size", "1KiB")
    assert result[:2] == (0, b"01230123")
    assert run("decode", "k.dump.bin")[:2] == (0, b"01230123")
    assert "no longer in the image" not in result.err
    assert "no longer in the image" in run("simulate", "k.py", "--ring-size", "256", "--container", "image").err
    assert run("simulate", "k.py", "--ring-size", "256", "--no-drain")[:2] == (3, b"01")
    assert run("decode", "k.dump.bin")[:2] == (3, b"01")
    assert run("simulate", "k.py", "--seed", "1").out not in (b"", b"01230123")


def test_the_dump_keeps_an_assert_that_later_output_pushed_out_of_the_ring():
    script('assert threadIdx.x > 0\n    for _ in range(40): printf("later\\n")')
    assert run("simulate", "k.py", "--ring-size", "1k").code == 1
    report = run("inspect", "k.dump.bin")
    assert (report.code, "threadIdx.x > 0" in report.text) == (1, True)


@pytest.mark.parametrize(
    ("body", "code"),
    [
        ("x[0] = threadIdx.x", "race"),
        ("x[4] = 0", "out-of-bounds"),
        ("1 / 0", "exception"),
        ("while True: x[0]", "timeout"),
    ],
)
def test_a_finding_fails_the_run_and_the_dump_is_written(body, code):
    options = [
        "--format",
        "jsonl",
        "--timeout",
        "0.5" if code == "timeout" else "60",
        "--junit",
        "r.xml",
        "--annotate",
        "github",
    ]
    result = run("simulate", script(f'printf("a")\n    {body}'), *options)
    found = result.objects[-1]
    assert (result.code, found["code"], found["file"], found["line"]) == (1, code, "k.py", 7)
    assert "::error file=k.py,line=7" in result.err
    assert Path("r.xml").read_text().count("<failure") == 1
    assert run("decode", "k.dump.bin").text.startswith("a")


def test_a_timeout_ends_a_script_that_catches_failures():
    loop = "def f():\n  while 1: pass\nwhile 1:\n  try: asc_vf_call(f, 1)\n  except KernelFailure: pass\n"
    result = spawn("simulate", save(HEAD + loop, "k.py"), "--timeout", "2")
    assert (result.code, result.err.count("k.py:5: timeout")) == (1, 1)


def test_no_checks():
    assert run("simulate", script("x[0] = threadIdx.x"), "--no-checks").code == 0


def test_an_assert_fails_the_run_even_if_the_script_catches_it():
    save(
        HEAD + "def f():\n    assert threadIdx.x < 1\ntry:\n    asc_vf_call(f, 2)\nexcept Exception:\n    pass\n",
        "k.py",
    )
    assert run("simulate", "k.py")[:2] == (1, b"[ASSERT] k.py:5: f: Assertion `threadIdx.x < 1' failed.\n")


@pytest.mark.parametrize(
    ("source", "code", "cause"),
    [
        ("assert 1 == 2, 'wrong result'", 1, "k.py:4: exception: AssertionError: wrong result"),
        ("with Device(): pass", 1, "simulate provides the device"),
        ("sys.exit(4)", 1, "exited with 4"),
        ("sys.exit(0)", 0, "wrote k.dump.bin"),
        ("kernel(lambda: 0)[1, 2000]()", 1, "launch bound of 1024"),
        ("def broken(:", 2, "SyntaxError: invalid syntax (k.py, line 4)"),
    ],
)
def test_faults_of_the_script_itself(source, code, cause):
    result = run("simulate", save(HEAD + source, "k.py"))
    assert result.code == code
    assert cause in result.err
    assert "asc_dump/" not in result.err


@pytest.mark.parametrize(
    "options", [["-o", "k.py"], ["-o", "."], ["--ring-size", "8"], ["--ring-size", "1GiB"], ["--timeout", "0"]]
)
def test_wrong_usage(options):
    assert run("simulate", script("pass"), *options).code == 2


def test_a_kernel_file_as_people_save_it():
    source = Path(script("assert x[0] != 0  # 误差")).read_text("utf-8")
    clean = run("simulate", "k.py")
    assert clean.code == 1
    for saved in ("\ufeff" + source.replace("\n", "\r\n"), ("# coding: gbk" + source[10:]).encode("gbk")):
        assert run("simulate", save(saved, "k.py")) == clean


@pytest.mark.parametrize("earlier", [False, True])
def test_ctrl_c_keeps_what_was_printed_and_an_earlier_dump(earlier):
    if earlier:
        save("earlier", "k.dump.bin")
    # One thread prints: a polling thread gives way, so others may start before the signal arrives.
    script('if blockIdx.x == threadIdx.x == 0: printf("so far\\n"); print("go")\n    while True: x[0]')
    with subprocess.Popen([*COMMAND, "simulate", "k.py"], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.readline() == b"so far\n"
        process.send_signal(signal.SIGINT)
        assert b"Traceback" not in process.communicate(timeout=60)[1]
    assert process.returncode == 130
    assert [run("decode", name).text for name in sorted(Path().glob("*.bin"))] == ["earlier"] * earlier + ["so far\n"]


def test_a_progress_bar_is_wiped_before_results():
    script('import time; time.sleep(0.15); print("line", blockIdx.x)')
    screen = on_terminal("simulate", "k.py", env={"NO_COLOR": "1"}, keep_progress=True)
    assert "blocks" in screen
    assert re.sub(r"[^\n]*\r\x1b\[K", "", screen).startswith("line 0\n" * 4 + "line 1\n" * 4)
    assert "blocks" not in spawn("simulate", "k.py").err


def test_a_fault_that_many_launches_have_is_told_once():
    source = "def f(x, i):\n  x[i] = threadIdx.x\nfor i in range(30):\n"
    source += "  try: asc_vf_call(f, 2, np.zeros(30), i)\n  except KernelFailure: pass\n"
    result = run("simulate", save(HEAD + source, "k.py"))
    assert (result.code, result.err.count(": race: "), result.err.endswith("; 1 finding\n")) == (1, 1, True)
    assert "the first of 30 launches" in result.err


FORKS = """
import os
def say(word, x):
    printf("%s\\n", word)
    x[0] = threadIdx.x * (word == "racy")
go_read, go_write = os.pipe()
if not os.fork():
    os.close(go_write)
    os.read(go_read, 1)  # until the parent has ended
    asc_vf_call(say, 2, "child", np.zeros(1))
    {ending}
else:
    asc_vf_call(say, 2, "racy", np.zeros(1))
"""


@pytest.mark.parametrize("ending", ["pass", "sys.exit(0)", "1 / 0"])
def test_a_forked_child_leaves_its_parents_dump_and_report_alone(ending):
    result = spawn("simulate", save(HEAD + FORKS.format(ending=ending), "k.py"), "--junit", "r.xml")
    assert (result.code, result.text, result.err.count("asc-dump: wrote")) == (1, "racy\n" * 2 + "child\n" * 2, 1)
    assert ("ZeroDivisionError" in result.err) == (ending == "1 / 0")
    assert (run("decode", "k.dump.bin").text, ": race: " in Path("r.xml").read_text()) == ("racy\n" * 2, True)


def test_a_forked_child_keeps_its_exit_status():
    source = "import os\nif not os.fork(): sys.exit(7)\nprint(os.waitstatus_to_exitcode(os.wait()[1]))"
    assert spawn("simulate", save(HEAD + source, "k.py"))[:2] == (0, b"7\n")
