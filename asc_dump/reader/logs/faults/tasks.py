"""The lines that name a failed task's kernel, on an AI Core or on the AI CPU."""

from __future__ import annotations

import re

from asc_dump.reader.logs.faults.forms import NUMBER, Clue, Form, field, number
from asc_dump.reader.logs.faults.reports import Reports

_FAILED = rf" execut(?:e|ion) failed, ?dev(?:ice)?_id=(?P<device>{NUMBER})"
_NAME = r"([^,\[]*?)\.?\s?(?:[,\[]|\\n|$)"
_AICPU_NAME = re.compile(rf"(?:kernelName|fault kernel_name|fault op_name)={_NAME}", re.IGNORECASE)


def _kernel_line(reports: Reports, clue: Clue) -> bool:
    text, device = clue.match.string, int(clue.match["device"])
    if "fault kernel_name=" not in text.lower():
        return False
    kernel = field(r"fault kernel_name=([^,]*?)\.?\s?(?:,|\[FUNC:|\\n|$)", text)
    for report in reports.without_kernel.take(clue.process):
        report.fill(kernel=kernel)
    reports.open("kernel", clue, (device, kernel), device=device, kernel=kernel)
    return True


def _aicpu_line(reports: Reports, clue: Clue) -> bool:
    text, device = clue.match.string, int(clue.match["device"])
    task = device, number(rf"stream_id=({NUMBER})", text), number(rf"task_(?:id|pos)=({NUMBER})", text)
    kernel = next(filter(None, map(str.strip, _AICPU_NAME.findall(text))), None)
    reports.open("aicpu", clue, task, device=device, core_type="aicpu", kernel=kernel)
    return True


FORMS = (
    Form([b"Aicore kernel execut", b"AI Core kernel execut"], "AI ?Core kernel" + _FAILED, _kernel_line),
    Form([b"fftsplus task execut"], "fftsplus task" + _FAILED, _kernel_line),
    Form([b"Fusion kernel execut"], "Fusion kernel" + _FAILED, _kernel_line),
    Form([b"Aicpu kernel execut", b"AI CPU kernel execut"], "AI ?CPU kernel" + _FAILED, _aicpu_line),
)
