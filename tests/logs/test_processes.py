"""A log folder keeps weeks of runs. An old crash must not hide a new one, and a copy of one must not count again."""

import pytest

import asc_dump
from tests.logs.lines import CRASH, core, extend, faults, fields, kernel, plog, status
from tests.running import run, save

TODAY = "2026-06-09-08:30:00"


def faults_in(*logs):
    for number, log in enumerate(logs):
        save(log, f"log/{number}.log")
    return [record for record in asc_dump.read("log") if isinstance(record, asc_dump.Fault)]


@pytest.mark.parametrize(
    ("today", "told"),
    [
        (plog(kernel("new"), pid=71), ("new", None)),
        (plog(kernel(), pid=71) + plog(status(507034), pid=71) + kernel(), ("scale_0", 507034)),
        (plog(kernel(), time=TODAY), ("scale_0", None)),
        (plog(core(), time=TODAY), (None, None)),
        (f"{kernel('new')}\n{status(507034)}\n", ("new", 507034)),
        (plog(status(), pid=71, time=TODAY) + plog(status(), pid=72, time=TODAY), (None, 507035)),
        (f"EH9999[PID: 9] {TODAY}.000.000 {status(507034)}\n", (None, 507034)),
    ],
    ids=["kernel", "same kernel", "same pid", "same pid and core", "exception", "status", "status in an exception"],
)
def test_last_months_crash_does_not_hide_todays(today, told):
    assert fields(faults_in(CRASH, today), "kernel", "status") == [("scale_0", 507035), told]


@pytest.mark.parametrize(
    "other",
    [
        f"{kernel()}\n",
        f"[rank0]: {kernel()}\n",
        plog(kernel(), time="2026-05-04-10:59:00"),
        plog(status(), pid=71, time="2026-05-04-10:59:00"),
        f"{status()}\n",
    ],
    ids=["exception", "rank", "next plog", "peer", "status with no time"],
)
def test_another_log_of_the_same_crash_adds_no_fault(other):
    assert len(faults_in(CRASH, other)) == len(faults_in(other, CRASH)) == 1


def test_a_process_that_has_a_fault_gets_no_other_from_a_late_status():
    assert len(faults(CRASH, plog(status(507046), time=TODAY))) == 1


def exception(pid, number, *messages, time=TODAY, prefix=""):
    """As torch_npu raises it. Only the first of the runtime's messages has the PID and the time."""
    first, *others = (f"{message}[FUNC:Report][FILE:task.cc][LINE:9]" for message in messages)
    lines = [f"RuntimeError: NPU function error: sync failed, error code is {number}", "EZ9999: Inner Error!"]
    lines += [f"EZ9999[PID: {pid}] {time}.838.838 (EZ9999):  {first}", *(f"       {other}" for other in others)]
    return "".join(f"{prefix}{line}\n" for line in lines)


RAS = "Fault RAS occurs in the system: [event_id:0x80e01801] HBM"
STOPPED = extend(reason="timeout or trap error.")


@pytest.mark.parametrize("prefix", ["", "[rank0]: "])
@pytest.mark.parametrize("arrange", [lambda *logs: ["".join(logs)], lambda *logs: logs], ids=["one log", "two logs"])
@pytest.mark.parametrize(
    ("messages", "told"),
    [
        ([kernel()], ("scale_0", None)),
        ([status(507034)], (None, None)),
        ([core(5), STOPPED, kernel()], ("scale_0", 5)),
        ([core(), STOPPED, kernel("new")], ("new", 4)),
    ],
    ids=["kernel", "status", "another core", "the same core"],
)
def test_the_exceptions_of_two_runs_share_nothing(messages, told, arrange, prefix):
    old = exception(8, 507035, core(), extend(), RAS, kernel(), time="2026-05-04-10:00:01", prefix=prefix)
    first, second = faults_in(*arrange(old, exception(9, 507034, *messages, prefix=prefix)))
    assert (first.status, first.reason, bool(first.hardware_event)) == (507035, "Too far.", True)
    assert (second.kernel, second.core) == told
    assert (second.status, second.role, second.hardware_event) == (507034, None, None)


@pytest.mark.parametrize(("time", "role"), [("10:00:01", "bystander"), ("10:02:00", None)])
def test_a_later_launch_of_a_kernel_was_not_stopped_by_an_earlier_one(time, role):
    broken = [plog(line, time="2026-05-04-10:00:00") for line in (core(), extend(), kernel())]
    stopped = [plog(line, time=f"2026-05-04-{time}") for line in (core(5), STOPPED, kernel())]
    assert fields(faults(*broken, *stopped), "core", "role") == [(4, None), (5, role)]


def test_an_exception_and_the_plog_of_its_process_tell_of_one_fault():
    raised = exception(70, 507035, kernel(), time="2026-05-04-10:00:01")
    assert len(faults_in(CRASH, raised)) == len(faults_in(raised, CRASH)) == 1


def test_a_plog_after_an_exception_keeps_its_lines_with_no_prefix():
    found = faults(exception(9, 507034, kernel("other")), plog(core()), extend())
    assert fields(found, "kernel", "reason") == [("other", None), (None, "Too far.")]


def test_reports_in_two_logs_that_name_no_process_differ_by_their_pc():
    assert len(faults_in(f"{core()}\n", f"{core(current=0x1800)}\n")) == 2


def test_each_run_of_an_aicpu_task_counts():
    line = "Aicpu kernel execute failed, device_id=2, stream_id=6, task_id=11, fault op_name=Sort"
    assert len(faults(plog(line), line, plog(line, pid=71))) == 2


def device_log(*errors):
    lines = ["TIME:2026-05-04-02:00:01.083.569, device_id=1, stream_id=2, task_id=3", "PC_START=0x1000"]
    for number, error in enumerate(errors):
        lines += [f"####AICORE_INFO_START: core_id={number}, AI_CORE_INT=0x1", f"AIC_ERROR={error:#x}"]
        lines += ["PC_START=0x1000", "AIC_ERROR_MASK=0x6de0", "CURRENT_PC=0x10a4"]
    return "".join(f"<exception_print>{line}\n" for line in lines)


def test_the_devices_own_log():
    assert fields(faults_in(device_log(0, 0x10)), "device", "core", "error_code", "pc_offset", "time") == [
        (1, 1, "0x10", 0xA4, "2026-05-04 02:00:01")
    ]
    assert run("decode", save(device_log(0, 0), "device.log")).code == 0


def test_the_devices_log_counts_only_what_no_host_log_reports():
    assert fields(faults_in(device_log(0x10, 0x10), plog(core(0)) + plog(extend())), "core", "reason") == [
        (1, None),
        (0, "Too far."),
    ]
    named = plog(kernel().replace("stream_id=2", "stream_id=2, task_id=3"))
    assert fields(faults_in(device_log(0x10, 0x10), named), "kernel", "pc_offset") == [("scale_0", 0xA4)]
