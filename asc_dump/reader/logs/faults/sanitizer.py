"""msSanitizer: a heading, and the lines of detail below it."""

from __future__ import annotations

import re

from asc_dump.reader.logs.faults.clues import HEX, NUMBER, Clue, users_place
from asc_dump.reader.logs.faults.drafts import Drafts
from asc_dump.reader.logs.faults.facts import Draft
from asc_dump.reader.logs.faults.forms import FaultForm

_HEADING = re.compile(r"(?P<level>[A-Z]+): (?P<text>.*)", re.IGNORECASE)
_ACCESS = rf"(?:hazard detected at|\bat {HEX} on)(?: [^ ]{{1,64}}){{1,8}}?"
_WAIT = r"^\w{0,32}WAIT_FLAG\w{0,32}"  # the instruction that a kernel locked up at
_KERNEL = re.compile(rf"(?:{_ACCESS}|{_WAIT}) in (?!block )(.+?)(?: on device \d+)?:?$", re.IGNORECASE)
_BLOCK = re.compile(
    rf"in block (?:(?P<type>ai[cv])\w{{0,3}}\()?(?P<block>{NUMBER})(?:[-,\d]{{0,64}} \((?P<race_type>ai[cv]))?",
    re.IGNORECASE,
)
_DEVICE = re.compile(rf"on device ({NUMBER})", re.IGNORECASE)
_PC = re.compile(rf"pc current ({HEX})", re.IGNORECASE)
_FRAME = re.compile(rf"#\d+ (.+?):({NUMBER}):\d+")


def _line(drafts: Drafts, clue: Clue) -> bool:
    text = clue.match["text"]
    if clue.lead.text.endswith("=") or text.endswith("==="):  # another program's banner
        return False
    if heading := _HEADING.match(text):
        level, reason = heading["level"].upper(), heading["text"]
        if level == "ERROR" or (level == "WARNING" and reason.lower().startswith("out of bounds")):
            drafts.open("sanitizer", clue, None, reason=reason)
        else:
            drafts.latest("sanitizer").set(clue.process, None)
    if draft := drafts.latest("sanitizer").get(clue.process):
        _add_details(draft, text.strip())
    return draft is not None


def _add_details(draft: Draft, text: str) -> None:
    kernel, device, pc = _KERNEL.search(text), _DEVICE.search(text), _PC.search(text)
    draft.fill(
        kernel=kernel and kernel[1].strip(),
        device=device and int(device[1]),
        pc_offset=pc and int(pc[1], 16),
    )
    if where := _BLOCK.search(text):
        core_type = where["type"] or where["race_type"]
        draft.fill(block=(int(where["block"]), 0, 0), core_type=core_type and core_type.lower())
    if frame := _FRAME.match(text):
        draft.fill(**users_place(*frame.groups()))


FORMS = (FaultForm([b"====== "], r"====== (?P<text>.*)", _line),)
