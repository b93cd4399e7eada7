"""The CPU debugger: its signal reports, the checks of its API, and its npu check."""

from __future__ import annotations

import os
import re

from asc_dump.reader.logs.faults.clues import HEX, NUMBER, Clue, users_place
from asc_dump.reader.logs.faults.drafts import Drafts
from asc_dump.reader.logs.faults.forms import FaultForm

_CHECK = (
    rf"\[ERROR\]\[(?:Block|Core)_(?P<block>{NUMBER})\](?:\[(?P<type>AI[CV])_\d+\])?"
    rf"\[(?P<file>[^\]]+):(?P<line>{NUMBER})\](?:\[.{{0,256}}?\]\[(?P<pid>{NUMBER})\]|(?:\[[^\]]*\])*) ?(?P<text>.*)"
)
_NPU_CHECK_FILE = re.compile(rf"(?P<kernel>.+?)_(?P<block>{NUMBER})(?:_\d+)?(?:_[a-z]+)?_npuchk\.log", re.IGNORECASE)


def _origin(clue: Clue) -> dict[str, object]:
    core_type = clue.match["type"]
    return {"block": (int(clue.match["block"]), 0, 0), "core_type": core_type and core_type.lower()}


def _pid(clue: Clue) -> bytes | None:
    """The PID in a line. It stands for a core, since the debugger runs each core as a process."""
    return clue.match["pid"].encode() if clue.match["pid"] else None


def _failed_check(drafts: Drafts, clue: Clue) -> bool:
    match = clue.match
    draft = drafts.open("check", clue, None, reason=match["text"].strip() or None, **_origin(clue))
    draft.fill(**users_place(match["file"], match["line"]))
    drafts.without_signal.add(_pid(clue), draft)
    return True


def _signal_report(drafts: Drafts, clue: Clue) -> bool:
    draft = drafts.open("signal", clue, None, **_origin(clue))
    for check in drafts.without_signal.take(_pid(clue)):
        draft.fill(reason=check.fields.get("reason"))
        check.withdrawn = True
    return True


def _signal_name(drafts: Drafts, clue: Clue) -> bool:
    if draft := drafts.latest("signal").get(clue.process):
        draft.fill(reason=clue.match["signal"])
    return draft is not None


def _frame(drafts: Drafts, clue: Clue) -> bool:
    draft = drafts.latest("signal").get(clue.process)
    if draft and (place := users_place(clue.match["file"], clue.match["line"])) and "file" not in draft.fields:
        draft.fill(function=clue.match["function"], **place)
    return draft is not None


def _npu_check(drafts: Drafts, clue: Clue) -> bool:
    draft = drafts.open("npu check", clue, None, reason=clue.match["tag"])
    if name := _NPU_CHECK_FILE.fullmatch(os.path.basename(clue.source)):
        draft.fill(kernel=name["kernel"], block=(int(name["block"]), 0, 0))
    return True


_SIGNALS = ("SEGV", "ABRT", "FPE", "BUS", "ILL", "INT", "TERM", "PIPE", "TRAP", "SYS")

FORMS = (
    FaultForm([b"[ERROR][Block_", b"[ERROR][Core_"], _CHECK, _failed_check),
    FaultForm(
        [b"[ERROR][AIV_", b"[ERROR][AIC_", b"[ERROR][Core_"],
        rf"\[ERROR\]\[(?:(?P<type>AI[CV])|CORE)_(?P<block>{NUMBER})\]\[pid (?P<pid>{NUMBER})\] error happened!",
        _signal_report,
    ),
    FaultForm(
        [f"SIG{name} Signal".encode() for name in _SIGNALS],
        r"(?P<signal>SIG\w+ Signal(?: \(.*\))?) catched",
        _signal_name,
    ),
    FaultForm(
        [b"[#0] 0x", b"[#10] 0x"],
        rf"\[#\d+\] {HEX}: (?P<function>.*?) at (?P<file>[^:]{{1,512}}):(?P<line>{NUMBER})",
        _frame,
    ),
    FaultForm([b"] [Error"], r"\] \[(?P<tag>Error(?:Read|Write|Sync|Buffer|Leak|Free)\d*)\]", _npu_check),
)
