"""The runtime's report on one core: its core line, the extend line after it, and its source line."""

from __future__ import annotations

import re
from collections.abc import Hashable

from asc_dump.reader.logs.faults.forms import HEX, NUMBER, Clue, Form, field, number
from asc_dump.reader.logs.faults.pc import Registers
from asc_dump.reader.logs.faults.reports import Report, Reports

_CORE = (
    rf"device\((?:chipId:(?P<chip>{NUMBER}), ?dieId:(?P<die>{NUMBER})|(?P<device>{NUMBER}))\), "
    r"(?:the )?serial number is (?P<serial>\d{1,20})[,.] "
    r"(?:there is an? (?:exception of |error of )?|the error is )(?:fftsplus )?(?P<kind>aicore|aivec|aivector)"
    rf"(?: error)?(?: exception)? ?, core id is (?P<core>{NUMBER})"
)
_CODE = rf"error code = (0x[0-9a-f]{{1,16}}|\d{{1,20}}(?:, ?{NUMBER}\b){{0,64}})"
_REGISTER = re.compile(rf"\b(\w{{1,16}}?)(?: error)? info: ?({HEX})\b", re.IGNORECASE)
_OLDEST_REASON = r"error string = (.*?)(?:dump info:|$)"
_REASON = r"errorStr: ?(.*?)(?:fixp_error0 info:|subErrType:|\[FUNC:|\\n|$)"
_LISTED_CORE = re.compile(rf"\{{id=({NUMBER}), ?type=([01])\}}", re.IGNORECASE)


def _registers_in(text: str) -> dict[str, int]:
    return {name.lower(): int(value, 16) for name, value in _REGISTER.findall(text)}


def _is_another_crash(earlier: Report | None, clue: Clue, start: int | None, current: int | None) -> bool:
    """Serial numbers are used again, and a log folder keeps old runs. Another process at another pc is no repeat."""
    if not earlier or not earlier.registers or None in (start, current):
        return False
    return earlier.process != clue.process and (earlier.registers.start, earlier.registers.current) != (start, current)


def _core_line(reports: Reports, clue: Clue) -> bool:
    match, text = clue.match, clue.match.string
    device, core = int(match["chip"] or match["device"]), int(match["core"])
    core_type = "aic" if match["kind"].lower() == "aicore" else "aiv"
    code = field(_CODE, text)
    start, current = (number(rf"{name}: ?({HEX})[,.]", text, 16) for name in ("pc start", "current"))
    identity: Hashable = device, match["die"], int(match["serial"]), core_type, core
    if _is_another_crash(reports.find("core", identity), clue, start, current):
        identity = identity, start, current
    report = reports.open(
        "core",
        clue,
        identity,
        device=device,
        core=core,
        core_type=core_type,
        error_code=code and code.lower(),
        reason=None if match["chip"] else field(_OLDEST_REASON, text) or field(_REASON, text),
    )
    reports.without_kernel.add(clue.process, report)
    reports.latest((core_type, core)).set(clue.process, report)

    if start is not None and current is not None:
        registers = report.registers = report.registers or Registers(start, current, {})
        registers.values = _registers_in(text) | registers.values
        if code and registers.lists_codes:
            registers.errors.update({int(part, 16 if "x" in part.lower() else 10) for part in code.split(",")} - {0})
        elif code and match["chip"]:
            registers.add_mask(int(code.split(",")[0], 16))
    return True


def _extend_line(reports: Reports, clue: Clue) -> bool:
    if not (report := reports.latest("core").get(clue.process)):
        return False
    text = clue.match.string
    block = number(rf"\bblk:({NUMBER})", text)
    report.fill(
        reason=field(_REASON, text),
        block=None if block is None else (block, 0, 0),
        sub_block=number(rf"\bsublk:({NUMBER})", text),
    )
    if (registers := report.registers) and clue.match["high"] and not registers.lists_codes:
        registers.values = _registers_in(text) | registers.values
        registers.add_mask(int(clue.match["middle"], 16) << 64 | int(clue.match["high"], 16) << 128)
    return True


def _source_line(reports: Reports, clue: Clue) -> bool:
    text = clue.match.string
    if place := re.search(rf" source=(.{{1,1024}}?):({NUMBER}):\d+ cores=", text, re.IGNORECASE):
        for core, is_vector in _LISTED_CORE.findall(text):
            if report := reports.latest(("aiv" if is_vector == "1" else "aic", int(core))).get(clue.process):
                report.fill(file=place[1], line=int(place[2]))
    return True


FORMS = (
    Form([b"The error from device("], "The error from " + _CORE, _core_line),
    Form([b"An error occurs on the device("], "An error occurs on the " + _CORE, _core_line),
    Form(
        [b"The extend info: "],
        rf"The extend info: errcode:\((?:{HEX}, ?(?P<middle>{HEX}), ?(?P<high>{HEX})\))?",
        _extend_line,
    ),
    Form([b"[Symbolize] Group["], r"\[Symbolize\] Group\[", _source_line),
)
