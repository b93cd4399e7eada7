"""The device's own log. It has a line for a task that failed, and then each core's registers, one a line."""

from __future__ import annotations

from asc_dump.reader.logs.faults.clues import HEX, NUMBER, Clue
from asc_dump.reader.logs.faults.drafts import Drafts
from asc_dump.reader.logs.faults.forms import FaultForm
from asc_dump.reader.logs.faults.pc import Registers, low_bits
from asc_dump.reader.logs.faults.tasks import task_of

_MARK = "<exception_print>"


def _task_line(drafts: Drafts, clue: Clue) -> bool:
    drafts.device_task = clue
    drafts.latest("device").set(clue.process, None)  # the task has a PC_START of its own
    return False


def _core_line(drafts: Drafts, clue: Clue) -> bool:
    core, task = int(clue.match["core"]), drafts.device_task
    if task and task.source == clue.source:
        line = task.rest
        device = line.number(rf"device_id = ({NUMBER})")
        draft = drafts.open("device", clue, (line.squeezed, core), core=core, device=device, time=line.time())
        draft.echo_of.append(task_of(line))
    else:
        draft = drafts.open("device", clue, None, core=core)
    draft.fill(core_type="aic")
    draft.withdrawn = "error_code" not in draft.fields  # the log lists the cores that had no error too
    return False


def _register(drafts: Drafts, clue: Clue) -> bool:
    if not (draft := drafts.latest("device").get(clue.process)):
        return False
    name, value = clue.match["name"].upper(), int(clue.match["value"], 16)
    if name == "AIC_ERROR" and value:
        draft.fill(error_code=clue.match["value"].lower())
        draft.withdrawn = False
    elif name == "PC_START":
        draft.echo_of.append(("core", draft.fields["core"], low_bits(value)))
        draft.registers = Registers(value, 0, {})
    elif name == "CURRENT_PC" and draft.registers:
        draft.registers.current = value
    return not draft.withdrawn


FORMS = (
    FaultForm([f"{_MARK}TIME:".encode()], _MARK, _task_line),
    FaultForm([b"AICORE_INFO_START: "], rf"AICORE_INFO_START: core_id=(?P<core>{NUMBER})", _core_line),
    FaultForm(
        [f"{_MARK}{name}=".encode() for name in ("AIC_ERROR", "PC_START", "CURRENT_PC")],
        rf"{_MARK}(?P<name>\w+)=(?P<value>{HEX})",
        _register,
    ),
)
