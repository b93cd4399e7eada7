"""`simulate` on whole programs: their options, output and ends."""

import os
import signal
import struct
import subprocess
import time
from pathlib import Path

import pytest

from tests.cpp.compilers import needs_compiler
from tests.running import COMMAND, ROOT, run, save

pytestmark = needs_compiler

TALK = Path(__file__).with_name("programs") / "talk.asc"


def problems(outcome):
    return [
        (record["code"], record["message"].partition(": the host failed")[0])
        for record in outcome.objects
        if record["kind"] == "problem"
    ]


def line_of(text):
    return next(number for number, line in enumerate(TALK.read_text().splitlines(), 1) if text in line)


def test_several_sources_with_headers_macros_and_arguments():
    save("constexpr int step = STEP;\n__aicore__ int next(int value);\nvoid start(int value);\n", "inc/parts.h")
    save('#include "parts.h"\n__aicore__ int next(int value) { return value + step; }\n', "next.cc")
    kernel = '__global__ void show(int v) { printf("%d\\n", next(v)); }\nvoid start(int v) { show<<<1, 1, 0, 0>>>(v); }'
    save(f'#include "parts.h"\n{kernel}', "my kernél.ASC")
    save('#include "parts.h"\nint main(int n, char** words) { start(n * 100 + words[2][1]); }', "main.cpp")
    outcome = run("simulate", "main.cpp", "-Iinc", "my kernél.ASC", "next.cc", "-D", "STEP=3", "--", "a.cpp", "-o")
    assert (outcome.code, outcome.text) == (0, f"{300 + ord('o') + 3}\n"), outcome.err
    assert run("decode", "main.dump.bin").text == outcome.text


def test_host_prints_keep_their_place(each_compiler):
    assert run("simulate", TALK, "--", "order").text == "before 0 1 between\n0 1 after\n"
    as_json = run("simulate", TALK, "--format", "jsonl", "--", "order")
    assert [record["text"] for record in as_json.objects] == ["0 ", "1 "] * 2
    assert as_json.err.startswith("before between\nafter\n")


def test_slots_follow_the_devices_writer(each_compiler):
    outcome = run("simulate", TALK, "--format", "jsonl", "--", "slots")
    assert outcome.objects[0]["text"] == "-5 200 1 2.500000 1.250000 -3.000000 0.000000 caf\xe9 ff\n"
    floats = [int.from_bytes(struct.pack("<f", value), "little") for value in (2.5, 1.25, -3)]
    assert struct.pack("<q2Q3Qq", -5, 200, 1, *floats, 3) in Path("talk.dump.bin").read_bytes()
    ((code, message),) = problems(outcome)
    assert (outcome.code, code) == (0, "format")
    assert "argument 7 is a double, which the device truncates" in message


def test_a_failed_assert_is_a_record_and_an_error_for_the_host(each_compiler):
    outcome = run("simulate", TALK, "--format", "jsonl", "--", "assert")
    (record,) = outcome.objects
    assert (outcome.code, record["kind"], record["thread"]) == (1, "assert", [3, 0, 0])
    assert (record["line"], record["condition"]) == (line_of("assert(threadIdx"), "threadIdx.x < limit")
    assert record["function"] == "void insist(unsigned int)"
    assert outcome.err.startswith("507035\n")


@pytest.mark.parametrize(
    ("macro", "text"), [("NDEBUG", "before 0 1 between\n0 1 after\n"), ("ASCENDC_DUMP=0", "before between\nafter\n")]
)
def test_macros_that_remove_asserts_and_prints(macro, text, each_compiler):
    assert run("simulate", TALK, "-D", macro, "--", "assert").code == 0
    assert run("simulate", TALK, "-D", macro, "--", "order").text == text


def test_a_seed_shuffles_repeatably():
    plain, first, again, other = (
        run("simulate", TALK, *seed, "--", "count").text for seed in ([], *[["--seed", n] for n in (1, 1, 2)])
    )
    assert plain.split() == [str(number) for number in range(64)]
    assert first == again and len({plain, first, other}) == 3
    assert sorted(first.split()) == sorted(plain.split())


def test_a_small_ring_wraps_stalls_or_refuses():
    assert run("simulate", TALK, "--ring-size", 512, "--", "count").text == run("simulate", TALK, "--", "count").text
    stalled = run("simulate", TALK, "--ring-size", 512, "--no-drain", "--", "count")
    assert (stalled.code, stalled.text) == (3, "0 1 2 3 4 ")
    assert "is larger than the ring" in run("simulate", TALK, "--ring-size", 176, "--", "slots").err


def test_main_that_fails():
    outcome = run("simulate", TALK, "--format", "jsonl", "--", "nothing")
    assert problems(outcome) == [("exception", "the program exited with 7")]
    assert (outcome.code, outcome.objects[0]["line"]) == (1, line_of("int main"))


def test_a_crash_keeps_what_was_printed():
    outcome = run("simulate", TALK, "--", "crash")
    assert (outcome.code, outcome.text) == (1, "0 1 last words")
    assert f"talk.asc:{line_of('std::abort')}: exception: the program died of signal 6" in outcome.err
    assert run("decode", "talk.dump.bin").text == "0 1 "


@pytest.mark.parametrize(("mode", "line", "thread"), [("spin", "while (turns", [0, 0, 0]), ("sleep", "pause()", None)])
def test_a_timeout_names_the_line(mode, line, thread):
    outcome = run("simulate", TALK, "--timeout", 1, "--format", "jsonl", "--", mode)
    finding = outcome.objects[-1]
    assert (outcome.code, finding["code"], finding["line"], finding.get("thread")) == (
        1,
        "timeout",
        line_of(line),
        thread,
    )


def is_alive(process_id):
    try:
        return Path(f"/proc/{process_id}/stat").read_text().rpartition(") ")[2][0] not in "ZX"
    except OSError:
        return False


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_no_child_outlives_an_interrupt(number):
    command = [*COMMAND, "simulate", TALK, "--", "spin"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        child = int(process.stdout.readline())
        assert process.stdout.readline() == b"spinning\n" and is_alive(child)
        process.send_signal(number)
    give_up = time.monotonic() + 30
    while is_alive(child) and time.monotonic() < give_up:
        time.sleep(0.01)
    assert not is_alive(child)
    if number != signal.SIGKILL:
        assert (process.returncode, run("decode", "talk.dump.bin").text) == (130, "spinning\n")


def test_what_the_program_starts_ends_with_it():
    outcome = run("simulate", TALK, "--", "fork")
    give_up = time.monotonic() + 30
    while is_alive(int(outcome.text)) and time.monotonic() < give_up:
        time.sleep(0.01)
    assert outcome.code == 0 and not is_alive(int(outcome.text))


def test_unsupported_atomics_run_and_are_findings():
    outcome = run("simulate", TALK, "--format", "jsonl", "--", "atomics")
    assert (outcome.code, outcome.objects[0]["text"]) == (1, "1 3 2.000000\n")
    assert [message.partition(":")[0] for _, message in problems(outcome)] == [
        "the device has no asc_atomic_add on int16",
        "the device has no asc_atomic_max on int64 in shared memory",
    ]


@pytest.mark.parametrize("prefix", [b"", b"\xef\xbb\xbf"])
def test_line_ends_and_a_byte_order_mark_change_nothing(prefix):
    save(prefix + (ROOT / "samples/race.asc").read_bytes().replace(b"\n", b"\r\n"), "race.asc")
    assert "race.asc:13: race: two threads use shared tile[32]" in run("simulate", "race.asc").err


def test_usage():
    assert "arguments go after --" in run("simulate", TALK, "order").err
    assert "--no-auto-sync are for C++" in run("simulate", ROOT / "samples/hello.py", "-D", "X").err
    assert "missing.asc: No such file" in run("simulate", TALK, "missing.asc").err
    assert "UTF-16" in run("simulate", save("int main() {}".encode("utf-16"), "wide.asc")).err
    assert os.listdir() == ["wide.asc"]
