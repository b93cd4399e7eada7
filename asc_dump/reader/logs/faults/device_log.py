"""The device's own log. It has a line for a task that failed, and then each core's registers, one a line."""

from __future__ import annotations

from asc_dump.reader.logs.faults.clues import HEX, NUMBER, Clue
from asc_dump.reader.logs.faults.drafts import Reports
from asc_dump.reader.logs.faults.forms import Form
from asc_dump.reader.logs.faults.pc import Registers, low_bits
from asc_dump.reader.logs.faults.tasks import task_of

_MARK = "<exception_print>"


def _task_line(reports: Reports, clue: Clue) -> bool:
    reports.device_task = clue
    reports.latest("device").set(clue.process, None)  # the task has a PC_START of its own
    return False


def _core_line(reports: Reports, clue: Clue) -> bool:
    core, task = int(clue.match["core"]), reports.device_task
    if task and task.source == clue.source:
        line = task.rest
        device = line.number(rf"device_id = ({NUMBER})")
        report = reports.open("device", clue, (line.squeezed, core), core=core, device=device, time=line.time())
        report.echo_of.append(task_of(line))
    else:
        report = reports.open("device", clue, None, core=core)
    report.fill(core_type="aic")
    report.withdrawn = "error_code" not in report.fields  # the log lists the cores that had no error too
    return False


def _register(reports: Reports, clue: Clue) -> bool:
    if not (report := reports.latest("device").get(clue.process)):
        return False
    name, value = clue.match["name"].upper(), int(clue.match["value"], 16)
    if name == "AIC_ERROR" and value:
        report.fill(error_code=clue.match["value"].lower())
        report.withdrawn = False
    elif name == "PC_START":
        report.echo_of.append(("core", report.fields["core"], low_bits(value)))
        report.registers = Registers(value, 0, {})
    elif name == "CURRENT_PC" and report.registers:
        report.registers.current = value
    return not report.withdrawn


FORMS = (
    Form([f"{_MARK}TIME:".encode()], _MARK, _task_line),
    Form([b"AICORE_INFO_START: "], rf"AICORE_INFO_START: core_id=(?P<core>{NUMBER})", _core_line),
    Form(
        [f"{_MARK}{name}=".encode() for name in ("AIC_ERROR", "PC_START", "CURRENT_PC")],
        rf"{_MARK}(?P<name>\w+)=(?P<value>{HEX})",
        _register,
    ),
)
