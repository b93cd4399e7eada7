"""Which lines belong together, and what counts once: across processes, files, pipes and a followed folder."""

import pytest

import asc_dump
from asc_dump.reader.events import Examined
from asc_dump.reader.inputs.paths import read_paths
from asc_dump.reader.logs import run as log_run
from tests.containers.test_follow import Watch, append
from tests.logs.lines import CRASH, core, extend, faults, fields, kernel, plog, status
from tests.running import problems, run, save, spawn

FIRST, SECOND, QUIET = "log/debug/plog/plog-70_1.log", "log/debug/plog/plog-70_2.log", "log/run/plog/plog-70_0.log"
NOISE = plog("all is well", level="INFO")


def count(*paths):
    return sum(line["kind"] == "problem" for line in run("decode", "--format", "jsonl", *paths).objects)


def test_a_repeat_only_fills_what_is_missing():
    found = faults(core(), core(), extend(2), kernel("a"), core(), extend(7, "Other."), kernel("b"), core(serial=10))
    assert fields(found, "block", "reason", "kernel") == [((2, 0, 0), "Too far.", "a"), (None, None, None)]


@pytest.mark.parametrize("lead", [plog, lambda text, rank: f"[rank{rank}]: {text}"], ids=["pid", "rank"])
def test_interleaved_processes_stay_apart(lead):
    ours = [core(4), extend(0), kernel("a"), status(507035)]
    theirs = [core(5), extend(1), kernel("b"), status(507015)]
    found = faults(*(lead(line, process) for pair in zip(ours, theirs) for process, line in enumerate(pair)))
    assert fields(found, "core", "block", "kernel", "status") == [
        (4, (0, 0, 0), "a", 507035),
        (5, (1, 0, 0), "b", 507015),
    ]


def test_a_line_of_no_process_goes_with_any():
    assert fields(faults(plog(core()), extend(), plog(kernel(), pid=71), status()), "block", "kernel", "status") == [
        ((2, 0, 0), None, 507035),
        (None, "scale_0", 507035),
    ]


def test_a_status_reaches_earlier_faults_and_the_last_one_later_ones_too():
    found = faults(status(507011), core(1), status(507015), core(2), status(507035), core(3))
    assert fields(found, "status") == [(507015,), (507035,), (507035,)]


def test_kernel_lines_count_only_without_a_core_line():
    lines = [kernel("a"), kernel("a", device=1), kernel("a"), status(507034)]
    assert fields(faults(*lines), "device", "status") == [(0, 507034), (1, 507034)]
    assert fields(faults(*lines, core()), "core") == [(4,)]


def test_another_kernel_that_failed_in_a_process_with_a_cores_report_gets_a_note():
    result = run("decode", save(CRASH + plog(kernel("stuck")) + plog(kernel()), "app.log"))
    assert result.err.count("failed too") == 1
    assert "app.log:5: kernel stuck failed too" in result.err


def test_the_plogs_of_a_folder_are_one_run():
    save(plog(core()) + plog(extend()), FIRST)
    save(CRASH + plog(status(507046), pid=71), SECOND)
    save(NOISE, QUIET)
    (fault,) = (record for record in asc_dump.read("log") if record.kind == "problem")
    assert (fault.source, fault.kernel, fault.status) == (FIRST, "scale_0", 507035)
    result = run("decode", "log")
    assert ("next run" in result.err, "all is well" in result.text) == (False, False)
    assert count(FIRST, SECOND) == 1


def test_other_logs_that_are_named_are_runs_of_their_own():
    assert count(save(CRASH, "monday.log"), save(CRASH, "tuesday.log")) == 2


def test_a_folder_of_quiet_plogs_is_no_error_and_gets_one_note():
    for name in (FIRST, SECOND, QUIET):
        save(NOISE, name)
    result = run("inspect", "log")
    assert (result.code, "no kernel output or fault was found" in " ".join(result.text.split())) == (0, True)
    assert result.err.count("skipped") == 1
    assert "3 plogs" in result.err


def test_a_pipe_tells_its_faults_when_it_ends():
    result = spawn("decode", "--format", "jsonl", "-", input=CRASH.encode())
    assert (result.code, result.objects[-1]["status"]) == (1, 507035)


def test_a_followed_folder_tells_a_fault_once_after_a_pause():
    watch, seen = Watch("log"), []

    def script():
        for line, pause in zip(CRASH.splitlines(True), (0, 1, 2, 9)):
            append(line.encode(), FIRST)
            yield 0
            seen.append(len(problems(watch.records)))
            yield pause
        seen.append(len(problems(watch.records)))
        save(CRASH, SECOND)
        yield from (0, 9)

    save("", FIRST)
    told = [record for record in watch.run(script()).records if record.kind == "problem"]
    assert (seen, fields(told, "kernel", "status")) == ([0, 0, 0, 0, 1], [("scale_0", 507035)])


def test_a_flood_of_faults_is_told_as_it_comes_and_none_is_lost(monkeypatch):
    monkeypatch.setattr(log_run, "MAX_OPEN_FAULTS", 10)
    monkeypatch.setattr("asc_dump.reader.source.CHUNK", 1000)
    save("".join(f"{core(number)}\n{extend(number)}\n" for number in range(40)), "app.log")
    found = list(asc_dump.read("app.log"))
    assert [record.block[0] for record in found if record.kind == "problem"] == list(range(40))
    assert problems(found[:60])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("hello\n[ERROR] my own\n", (False, 0, None, None)),
        ("[AIV Block 0/1] hello\n", (True, 0, None, None)),
        (CRASH, (False, 0, None, None)),
        (plog("[ASSERT] k.h:1: Assertion `x' failed."), (True, 0, None, None)),
        (NOISE + plog("new words") + CRASH + plog(status(507033)), (False, 2, plog("new words").strip(), 2)),
    ],
    ids=range(5),
)
def test_what_a_log_turned_out_to_hold(text, expected):
    found = [event for event in read_paths([save(text, "app.log")]) if isinstance(event, Examined)]
    assert fields(found, "has_kernel_output", "unread_errors", "first_error", "first_error_line") == [expected]


@pytest.mark.parametrize("text", [NOISE, plog("device is busy")], ids=["quiet", "other error"])
def test_plogs_with_no_kernel_output_are_no_dump_unless_that_is_allowed(text):
    save(text, FIRST)
    codes = [run(*command, "log").code for command in (["decode"], ["decode", "--allow-empty"], ["inspect"])]
    assert codes == [2, 0, 0]
    with pytest.raises(asc_dump.NotADump):
        list(asc_dump.read("log"))
    save(CRASH, SECOND)
    assert run("decode", "--allow-empty", "log").code == 1


@pytest.mark.parametrize("prefix", ["(Worker_TP0 pid={}) ERROR 03-25 06:14:02 [run.py:8] ", "(A pid=5) (B pid={}) "])
def test_the_workers_of_a_server_are_processes(prefix):
    lines = [(1, core(4)), (2, core(5)), (1, extend(1)), (2, extend(2)), (1, kernel("a")), (2, kernel("b"))]
    found = faults(*(prefix.format(pid) + line for pid, line in lines))
    assert fields(found, "core", "block", "kernel") == [(4, (1, 0, 0), "a"), (5, (2, 0, 0), "b")]


def test_a_later_run_that_reuses_a_serial_number_is_another_fault():
    later = "".join(plog(line, pid=71) for line in (core(start=0x5000, current=0x5400), extend(7), kernel("new")))
    found = faults(CRASH, later, later, plog(core(), pid=72))
    assert fields(found, "kernel", "block") == [("scale_0", (2, 0, 0)), ("new", (7, 0, 0))]


@pytest.mark.parametrize("first", [CRASH, plog(status())], ids=["core", "status"])
def test_another_process_with_another_status_gets_one_note(first):
    others = plog(status(), pid=71) + plog(status(507034), pid=72) + plog(status(507034), pid=73)
    result = run("decode", save(first + others, "app.log"))
    assert (result.err.count("failed too"), result.err.count("1 fault")) == (1, 1)
    assert "a call failed too, with status 507034" in result.err
