import json

import pytest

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


LAUNCH = error("tilingKey = 21, print 1 Times totalLen=(11*8)Bytes, argsSize=88, blockDim=40")


def saved(folder):
    dump = error(f"[Dump][Exception] dump exception to file, file: {folder}/exception_info.2.3.1")
    return dump + error(f"[Dump][Exception] dump host kernel to file, file: {folder}/Pool_0_host.o")


def test_what_the_log_holds_of_the_launch_is_shown():
    text = told(crash() + LAUNCH + saved("/work dir"))
    wanted = ["Launch 40 blocks, tiling key 21", "Time 2026-05-01 09:00:00", "Object /work dir/Pool_0_host.o"]
    assert [phrase for phrase in [*wanted, "Arguments /work dir/exception_info.2.3.1"] if phrase not in text] == []
    assert "asc-dump inspect --kernel-object" not in text


@pytest.mark.parametrize("logged_under", ["out", "/on/another/machine"])
def test_a_saved_object_that_exists_gets_its_command(logged_under):
    save("", "out/extra-info/data-dump/0/Pool_0_host.o")
    save(crash() + saved(f"{logged_under}/extra-info/data-dump/0"), "out/run.log")
    (entry,) = json.loads(run("inspect", "--format", "json", "out/run.log").out)["diagnosis"]
    assert entry["command"] == "asc-dump inspect --kernel-object out/extra-info/data-dump/0/Pool_0_host.o out/run.log"


def test_a_crash_that_came_again_shows_its_newest_run():
    again = (crash(serial=2) + LAUNCH).replace("2026-05-01", "2026-06-01").replace("(77,", "(78,")
    (entry,) = diagnoses(crash() + again)
    assert [entry["fault"][name] for name in ("count", "time", "block_dim")] == [2, "2026-06-01 09:00:00", 40]


def test_error_lines_around_a_fault_are_counted_only_if_it_has_no_cause():
    noise = error("stream_id=2 enter failure abort.")
    assert "not understood" not in told(noise + crash())
    assert "1 error line of the runtime not understood" in told(noise + crash(reason="New words."))
    assert "other.log:1" in told(noise + crash(), save(noise, "other.log"))


def test_a_core_that_another_one_stopped_comes_after_it():
    log = failed_assert(5) + core(0, reason=TRAP) + core(1, kind="aicore") + ending()
    first, second, _ = diagnoses(log)
    assert first["what"] == "Kernel Pool_0 failed in aic block 1."
    assert second["what"] == "Kernel Pool_0 was stopped in aiv block 0."
    assert second["likely_cause"].startswith("Another core")


def test_a_hardware_event_is_shown_and_no_source_line_is_asked_for():
    text = told(core() + "Fault RAS occurs in the system: [event_id:0x1] HBM error.\n" + ending())
    assert "Hardware [event_id:0x1] HBM error. Likely cause The hardware" in text
    assert "--kernel-object" not in text


def test_a_core_that_failed_an_assert_is_no_bystander():
    entries = diagnoses(failed_assert(0) + core(0, reason=TRAP) + core(1) + ending())
    assert "`n > 0`" in entries[1]["cause"]
