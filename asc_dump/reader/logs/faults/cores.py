"""The runtime's report on one core: its core line, and the extend, hardware and source lines after it."""

from __future__ import annotations

import re
from collections.abc import Hashable
from typing import NamedTuple

from asc_dump.reader.logs.faults.clues import HEX, NO_SPACES, NUMBER, Clue, Fields
from asc_dump.reader.logs.faults.drafts import Drafts
from asc_dump.reader.logs.faults.facts import Draft
from asc_dump.reader.logs.faults.forms import RuntimeForm
from asc_dump.reader.logs.faults.pc import Registers, low_bits
from asc_dump.reader.logs.faults.processes import are_far_apart

_LONGEST_OPENING = 200
_CORE_TYPES = {"aicore": "aic", "cubecore": "aic", "aivec": "aiv", "vectorcore": "aiv"}
_CODE = rf", error code = (?P<code> 0x[0-9a-f]{{1,16}} | \d{{1,20}} (?: ,{NUMBER} ){{0,64}} )"
_REGISTER = rf"(vec|mte|ccu|cube|su|l1|fixp_error[01]) (?:error)? info: ({HEX})"
_END = r"\[FUNC: | \\n | $"  # of a message: in an exception, in one that was logged as a single line, and in a plog
_OLDEST_REASON = rf"error string = (.*?) (?: dump info: | {_END} )"
_REASON = rf"errorStr: (.*?) (?: fixp_error0 info: | subErrType: | {_END} )"


class _Opening(NamedTuple):
    """What a core line says before `core id`. The vendor rewords it every year, so any part may be missing."""

    device: int | None
    die: int | None
    serial: int | None
    core_type: str | None
    is_before_a2: bool  # those chips have no extend line, and their pc cannot be corrected

    @classmethod
    def of(cls, lead: Fields) -> _Opening:
        opening = Fields(re.split(r"\\n|\[FUNC:", lead.squeezed[-_LONGEST_OPENING:])[-1])
        old_device = opening.number(rf"device \( ({NUMBER}) \)")
        device = opening.number(rf"(?:chip|device) _? (?:Id)? [:=]? ({NUMBER})") if old_device is None else old_device
        kind = opening.word(rf"^ .* ({'|'.join(_CORE_TYPES)})")
        return cls(
            device,
            opening.number(rf"die _? Id [:=] ({NUMBER})"),
            opening.number(r"serial (?:number)? (?: is | [:=] )? (\d{1,20})"),
            _CORE_TYPES[kind.lower()] if kind else None,
            old_device is not None,
        )


def _registers_in(line: Fields) -> dict[str, int]:
    return {name.lower(): int(value, 16) for name, value in re.findall(_REGISTER, line.squeezed, NO_SPACES)}


def _is_another_crash(earlier: Draft | None, clue: Clue, start: int | None, current: int | None) -> bool:
    """Whether a line with a known serial number is a new crash.

    The numbers are used again, and a log folder keeps old runs.
    """
    if not earlier:
        return False
    if are_far_apart(earlier.time, clue.time):
        return True
    if earlier.owner == clue.owner or not earlier.registers or None in (start, current):
        return False
    return (earlier.registers.start, earlier.registers.current) != (start, current)


def _core_line(drafts: Drafts, clue: Clue) -> bool:
    """Reads a core's line, which is known by its fields.

    If it is cut before `pc start`, its opening must name a failed core.
    """
    line, opening = clue.rest, _Opening.of(clue.lead)
    core = clue.lead.number(rf"core id is ({NUMBER}) $")
    if core is None or not (line.search("pc start:") or (opening.serial is not None and opening.core_type)):
        return False
    start, current = (line.number(rf"{name}: ({HEX}) [,.]", 16) for name in ("pc start", "current"))
    identity: Hashable = opening, core, (start, current) if opening.serial is None else None
    if _is_another_crash(drafts.find("core", identity), clue, start, current):
        identity = identity, start, current, clue.time and clue.time.date()
    code = clue.match["code"].lower()
    draft = drafts.open(
        "core",
        clue,
        identity,
        device=opening.device,
        core=core,
        core_type=opening.core_type,
        error_code=code.replace(",", ", "),
        reason=line.prose(_OLDEST_REASON) or line.prose(_REASON),
    )
    drafts.add_to_launch(clue, draft)
    drafts.census.note_core_line(clue)
    drafts.without_kernel.add(clue.process, draft)
    for topic in ("without extend line", (opening.core_type, core)):
        drafts.latest(topic).set(clue.process, draft)

    if start is not None and current is not None:
        drafts.census.told_by_host["core", core, low_bits(start)] = draft
        registers = draft.registers = draft.registers or Registers(start, current, {})
        registers.values = _registers_in(line) | registers.values
        if registers.lists_codes:
            registers.errors.update({int(part, 16 if "x" in part else 10) for part in code.split(",")} - {0})
        elif not opening.is_before_a2:
            registers.add_mask(int(code.split(",")[0], 16))
    return True


def _extend_line(drafts: Drafts, clue: Clue) -> bool:
    line, waiting = clue.rest, drafts.latest("without extend line")
    reason, block = line.prose(_REASON), line.number(rf", blk: ({NUMBER}) ,")
    place = None if block is None else (block, 0, 0)
    if not (draft := waiting.get(clue.process)):  # an excerpt that lacks the core line
        drafts.describe_launch(clue, reason=reason, block=place)
        return False
    waiting.set(clue.process or draft.process, None)
    draft.fill(reason=reason, block=place, sub_block=line.number(rf", sublk: ({NUMBER})"))
    if (registers := draft.registers) and registers.lists_codes:
        # A 950's extend lines name no block, so they can be equal, and an exception's text keeps only the first.
        for owner in (clue.owner, draft.owner) if reason else ():
            drafts.reasons[owner, draft.fields["error_code"]] = str(reason)
    elif registers and clue.match["high"]:
        registers.values = _registers_in(line) | registers.values
        registers.add_mask(int(clue.match["middle"], 16) << 64 | int(clue.match["high"], 16) << 128)
    return True


def _hardware_line(drafts: Drafts, clue: Clue) -> bool:
    """Reads the health monitor's line. It has no prefix in a plog, so it goes to the process of the last core line."""
    core = drafts.latest("core").get(clue.process)
    event = clue.rest.prose(rf"in the system: (.*?) (?: For details | {_END} )") or clue.rest.text
    drafts.hardware_events.setdefault(core.owner if core else clue.owner, event)
    return core is not None


def _source_line(drafts: Drafts, clue: Clue) -> bool:
    line = clue.rest
    place = rf"source = (.{{1,1024}}?) : (?P<line>{NUMBER}) : \d+ cores ="
    if match := line.search(place):
        for core, is_vector in re.findall(rf"\{{ id = ({NUMBER}), type = ([01]) \}}", line.squeezed, NO_SPACES):
            if draft := drafts.latest(("aiv" if is_vector == "1" else "aic", int(core))).get(clue.process):
                draft.fill(file=line.prose(place), line=int(match["line"]))
    return True


FORMS = (
    RuntimeForm([b", error code = ", b", error code="], _CODE, _core_line),
    RuntimeForm(
        [b"The extend info: "],
        rf"The extend info: errcode: \( (?: {HEX}, (?P<middle>{HEX}), (?P<high>{HEX}) \) )?",
        _extend_line,
    ),
    RuntimeForm([b"RAS occurs in the system"], "RAS occurs in the system:", _hardware_line),
    RuntimeForm([b"[Symbolize] Group["], r"\[Symbolize\] Group \[", _source_line),
)
