"""A fault's likely cause, from all that the log tells of it."""

from __future__ import annotations

import re

from asc_dump.analysis.faults import causes, reasons
from asc_dump.analysis.faults.causes import Cause
from asc_dump.codes.statuses import kind_of
from asc_dump.records import Fault

_BY_ROLE = {"bystander": causes.BYSTANDER, "holder": causes.HOLDER, "waiter": causes.WAITER}
_BY_STATUS = {"timeout": causes.HANG, "trap": causes.TRAP, "overflow": causes.BOUNDS, "remote": causes.REMOTE}
_OVERRUNS = {causes.VECTOR, causes.LOCAL, causes.TILE}
_DATA_UNIT = re.compile(r"\b(?:vec|mte)", re.IGNORECASE)


def has_timed_out(fault: Fault) -> bool:
    return kind_of(fault.status) == "timeout"


def likely_cause(fault: Fault) -> Cause | None:
    """A fault's likely cause, or None where the log tells too little for a guess."""
    status = kind_of(fault.status)
    if fault.hardware_event or status == "hardware":  # the core reports a bad memory as a bad address
        return causes.HARDWARE
    if fault.role in _BY_ROLE:
        return _BY_ROLE[fault.role]
    cause = _by_reason(fault.reason or "")
    if cause is causes.TRAP_OR_HANG and status != "unknown":
        return _BY_STATUS.get(status, causes.TRAP)
    if cause is causes.BUFFERS and fault.core_type == "aic":
        return causes.CUBE_BUFFERS
    return cause or _BY_STATUS.get(status) or (causes.AICPU if fault.core_type == "aicpu" else None)


def _by_reason(reason: str) -> Cause | None:
    """The cause, from the most exact sentence.

    The scalar unit (CCU) issues every instruction, so its error is the least exact.

    But its address check after an overrun of a local memory is the mark of buffers that do not fit there.
    """
    ranked = sorted(reasons.sentences(reason), key=lambda sentence: not _DATA_UNIT.search(sentence))
    found = [rule[1] for rule in map(reasons.rule_for, ranked) if rule and rule[1]]
    failed_address_check = causes.BUFFERS in found or causes.BUFFERS_OR_INDEX in found
    if failed_address_check and found[0] in _OVERRUNS:
        return causes.BUFFERS
    return found[0] if found else None
