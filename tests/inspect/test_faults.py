import json

import pytest

from asc_dump.analysis.faults.causes import likely_cause
from asc_dump.records import Fault
from tests import dumps
from tests.inspect import logs
from tests.inspect.logs import TRAP, core, crash, ending, error, failed_assert, printed
from tests.running import on_terminal, run, save


def told(data, *paths, name="run.log"):
    return " ".join(run("inspect", save(data, name), *paths).text.split())


def diagnoses(data):
    return json.loads(run("inspect", "--format", "json", save(data, "run.log")).out)["diagnosis"]


def test_a_crash_of_eight_cores_fits_one_screen():
    log = save(crash("AddCustom_ab1b6750d7f510985325b603cb06dc8b_0", range(8), offset=0x5A8), "run.log")
    screen = on_terminal("inspect", log, env={"NO_COLOR": "1"}).splitlines()
    assert screen[0] == "Kernel AddCustom failed in aiv blocks 0-7."
    assert len(screen) <= 22
    assert max(map(len, screen)) <= 80
    text = " ".join(" ".join(screen).split())
    wanted = [logs.WRITE, "offset 0x5a8", "Likely cause A copy overran", "cores 20-27 of device 0", "--kernel-object"]
    assert [phrase for phrase in wanted if phrase not in text] == []


def test_cores_share_an_entry_only_if_they_failed_alike():
    log = core(0) + core(1, device=1) + core(2, offset=0x80) + core(3, reason="divide by 0.") + ending()
    faults = [entry["fault"] for entry in diagnoses(log)]
    assert [(fault["count"], fault["blocks"]) for fault in faults] == [
        (2, [[0, 0, 0], [1, 0, 0]]),
        (1, [[2, 0, 0]]),
        (1, [[3, 0, 0]]),
    ]


def test_a_hang_at_many_offsets_gives_its_advice_once():
    text = told("".join(core(n, offset=4 * n, reason=TRAP) for n in range(20)) + ending(status=507034))
    assert (text.count("timed out"), text.count("never finished")) == (5, 1)
    assert "And 15 more" in text


def test_the_newest_plog_comes_first():
    save(crash("Old"), "log/plog-5_20260101000000000.log")
    save(crash("New", serial=2), "log/plog-4_20260301000000000.log")
    save(crash("Newest", serial=3), "log/plog-6_20260401000000000.log")
    lines = run("inspect", "log").text.splitlines()
    assert [line.split()[1] for line in lines if line.startswith("Kernel")] == ["Newest", "New", "Old"]


def test_an_assert_beside_a_trap_is_its_cause():
    (entry,) = diagnoses(failed_assert(2) + crash(blocks=[2], reason=TRAP))
    assert entry["cause"].startswith("The assertion `n > 0` at pool.asc:30 failed 1 time in block 2")


def test_an_assert_of_another_block_is_only_a_likely_cause():
    (entry,) = diagnoses(failed_assert(5) + crash(blocks=[2], reason=TRAP))
    assert "cause" not in entry
    assert "`n > 0`" in entry["likely_cause"]


def test_each_trap_gets_the_assert_of_its_own_block():
    log = failed_assert(1, "a") + failed_assert(2, "b", 31) + core(1, reason=TRAP) + core(2, reason=TRAP, offset=8)
    assert [entry["cause"].split()[2] for entry in diagnoses(log + ending())] == ["`a`", "`b`"]


def test_an_assert_of_another_process_is_no_cause():
    save(error(failed_assert(0).strip(), pid=5), "log/plog-5_20260101000000000.log")
    save(crash(reason=TRAP), "log/plog-77_20260301000000000.log")
    fault, failure = json.loads(run("inspect", "--format", "json", "log").out)["diagnosis"]
    assert fault["likely_cause"].startswith("The kernel stopped itself")
    assert "`n > 0`" in failure["what"]


def test_files_with_nothing_in_them_do_not_bury_the_verdict():
    for n in range(10):
        save("epoch 1\n", f"log/{n}.txt")
    save(crash(), "log/run.log")
    lines = run("inspect", "log").err.splitlines()
    assert (len(lines), "skipped 7 more files" in lines[3]) == (5, True)


def test_an_assert_does_not_explain_a_bad_copy():
    fault, failure = diagnoses(failed_assert(0) + crash())
    assert "copy" in fault["likely_cause"]
    assert "`n > 0`" in failure["what"]


def test_a_bare_status_sends_the_user_to_the_plog():
    text = told("RuntimeError: sync failed, error code is 507035\n")
    assert "507035 (vector core exception)" in text
    assert "~/ascend/log" in text
    assert "cause" not in text.lower()


@pytest.mark.parametrize(
    ("reason", "status", "words"),
    [
        ("The DDR address of the MTE instruction is out of range.", None, "global tensor"),
        ("MTE accesses an invalid GM address or the cross-device memory access times out.", None, "global tensor"),
        ("The address for the MTE instruction to read on-chip buffer is out of bounds.", None, "local buffer"),
        ("The burst num of the mte command is incorrect.", None, "block count"),
        ("The UB address accessed by the VEC instruction is not aligned.", None, "32 bytes"),
        ("The address for the VEC instruction to read/write UB is out of bounds.", None, "end of UB"),
        ("VEC instruction error: the MASK instruction is all 0.", None, "no elements"),
        ("The scalar instruction accesses an invalid GM address.", None, "bad index"),
        ("L0B address overflow occurs when the WINOB writes to the L0B address.", None, "matmul tile"),
        ("L0A read/write conflict in the MTE (same address).", None, "Two pipes"),
        ("divide by 0.", None, "divisor"),
        ("VEC instruction error: the data is inf or nan.", None, "NaN"),
        ("A multi-bit ECC error occurs when scalar accesses UB.", None, "hardware"),
        (TRAP, 507035, "failed assert"),
        (TRAP, 507034, "never finished"),
        (None, 507046, "never finished"),
        ("Potential RAW hazard detected at UB in k on device 0:", None, "Two pipes"),
        ("ErrorRead2", None, "before anything wrote"),
        ("The sqzn value is invalid.", 507035, None),
    ],
)
def test_likely_causes(reason, status, words):
    cause = likely_cause(Fault(source="", message="", reason=reason, status=status))
    assert words in cause.likely if words else cause is None


def test_a_log_with_nothing_in_it_is_not_called_sound():
    text = told("epoch 1\nepoch 2\n")
    assert text.startswith("In 2 lines, no kernel output or fault was found.")
    assert "~/ascend/log" in text
    assert "Nothing is wrong" not in text


@pytest.mark.parametrize("before", ["", printed(0, "hi")])
def test_errors_that_were_not_understood_are_counted_and_the_first_is_shown(before):
    text = told(before + error("the link went down") + error("and stayed down"))
    assert text.startswith("2 error lines of the runtime were not understood.")
    assert "the link went down" in text
    assert "2 error lines of the runtime not understood" in run("decode", "run.log").err
    assert "Nothing is wrong" not in text


def test_a_folder_with_nothing_in_it_says_where_to_look():
    save("epoch 1\n", "out/train.log")
    result = run("inspect", "out")
    assert (result.code, "no kernel output or fault was found" in result.err, "~/ascend/log" in result.err) == (
        2,
        True,
        True,
    )


def test_plogs_with_no_error_send_the_user_to_other_log_folders():
    save(error("started").replace("ERROR", "INFO"), "log/run/plog/plog-77_20260301000000000.log")
    result = run("inspect", "log")
    assert result.text.startswith("In these plogs, no kernel output or fault was found.")
    assert (result.code, "$ASCEND_WORK_PATH/log" in result.text) == (0, True)


def test_an_exception_dump_is_not_called_sound():
    head = b"\x0a\x032.0" + b"\x22\x04\x08\x04\x28\x03"  # one input: three uint8
    text = told(len(head).to_bytes(8, "little") + head + b"abc", name="exception_info.2.3.1")
    assert text.startswith("An exception dump holds the arguments of a kernel that failed.")
    assert "asc-dump decode --kind tensor --tensors summary exception_info.2.3.1" in text
    assert "Nothing is wrong" not in text


def test_an_input_that_could_not_be_read_is_not_called_sound():
    data = dumps.stream(*dumps.numbered(3))
    assert "Nothing is wrong in what was read, 3 messages" in told(data)
    assert "Nothing is wrong" not in told(data, "missing.log")


def test_text_from_a_log_cannot_drive_the_terminal():
    text = run("inspect", save(printed(0, "\x07[red]x") + crash("k\x07", reason="[b]a\x08"), "run.log")).text
    assert ("\x07" in text, "\x08" in text) == (False, False)
    assert ("[b]a\\x08" in text, "[red]x" in text) == (True, True)


def test_decode_sums_faults_up_on_standard_error():
    log = crash("_Z4poolPh", range(8), offset=0x5A8)
    result = run("decode", save(log, "my run.log"))
    assert (result.code, result.text) == (1, log)
    assert result.err.splitlines()[:2] == [
        f"asc-dump: my run.log:1: fault: kernel pool failed in aiv blocks 0-7 at offset 0x5a8: {logs.WRITE} "
        "[status 507035 (vector core exception); cores 20-27 of device 0]",
        "asc-dump: for the likely cause: asc-dump inspect 'my run.log'",
    ]


@pytest.mark.parametrize(
    "line",
    [
        "EE9999: event wait timeout occurred.[FUNC:Process][FILE:device_error_proc.cc][LINE:1593]",
        "The error from device(chipId:1, dieId:0), serial number is 9, there is an",
        "The extend info: errcode:(0, 0, 0) errorStr: Too far.",
        "[ASSERT] in new words",
    ],
)
def test_an_error_outside_the_plog_that_was_not_understood(line):
    text = told(printed(0, "start") + line + "\n")
    assert text.startswith(f"1 error line of the runtime was not understood. First {line}")
    assert "Nothing is wrong" not in text


def test_a_clean_verdict_counts_the_files_that_were_not_read():
    save(printed(0, "start"), "logs/run.log")
    save(crash().encode("utf-16"), "logs/crash.log")
    assert "Not read 1 skipped file." in " ".join(run("inspect", "logs").text.split())


def test_a_bus_error_of_the_data_cache_points_to_an_index():
    reason = "When the D-cache reads and writes data to the UB, the response value returned by the bus is non-zero."
    assert "Likely cause GetValue, SetValue or a pointer had a bad index" in told(crash(reason=reason))
