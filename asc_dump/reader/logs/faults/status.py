"""The error code that a failed call returns. A number is one only after words that say so."""

from __future__ import annotations

import re

from asc_dump.reader.logs.faults.forms import Clue, Form
from asc_dump.reader.logs.faults.reports import Reports
from asc_dump.statuses import STATUSES

_LEAD_INS = (
    *("ErrCode=", "runtime result = ", "result[", "failed: ", "aclError:"),
    *("error code is ", "error code is:", "error code:", "error code: "),  # torch_npu's
)
_STATUS = r"(?P<status>\d{6})(?!\.?\d)"


def _status_line(reports: Reports, clue: Clue) -> bool:
    status = int(clue.match["status"])
    if status not in STATUSES:
        return False
    reports.open("status", clue, (clue.process, status), status=status)
    for report in reports.without_status.take(clue.process):
        report.fill(status=status)
    reports.statuses.set(clue.process, status)
    return True


FORMS = (
    *(Form([f"{words}507000".encode()], re.escape(words) + _STATUS, _status_line) for words in _LEAD_INS),
    # In capitals only: a kernel's own "max error: 507035" is a measurement.
    Form([b"ERROR: 507000"], "(?-i:ERROR): " + _STATUS, _status_line),
)
