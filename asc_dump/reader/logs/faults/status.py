"""The error code that a failed call returns: a number after words that say so, or the runtime's own words for it."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence

from asc_dump.codes.statuses import STATUSES
from asc_dump.reader.logs.faults.clues import Clue
from asc_dump.reader.logs.faults.drafts import Drafts
from asc_dump.reader.logs.faults.forms import RuntimeForm

_LEAD_INS = (
    *("ErrCode=", "runtime result = ", "result[", "failed: ", "aclError:", "retCode is ", "return: "),
    *("error code is ", "error code is:", "error code:", "error code: "),  # torch_npu's
)
# Each host program words its own error check: "failed, ret=507035" or "ACL error 507035". A kernel may print such a
# label too, so the line must also name a failure or ACL.
_LABELS = (" ret", ",ret", " err", "error", "code", "status", "result", "returned", "failed")
_SEPARATORS = (" ", "=", " = ", ":", ": ", " is ", "[", " [", "=[")
_WEAK_LEAD_INS = [label + separator for label in _LABELS for separator in _SEPARATORS]
_FAILED_CALL = re.compile(r"fail|\bacl|\[error\]|error at line", re.IGNORECASE)
_STATUS = r"(?P<status>507\d{3})"
_BY_WORDS = {words.replace(" ", ""): number for number, status in STATUSES.items() for words in status.words}


def _note(drafts: Drafts, clue: Clue, status: int) -> None:
    drafts.open("status", clue, (clue.owner, status), status=status)
    for draft in drafts.without_status.take(clue.process):
        draft.fill(status=status)
    drafts.statuses.set(clue.process, status)


def _number(drafts: Drafts, clue: Clue) -> bool:
    status = int(clue.match["status"])
    if status not in STATUSES or re.match(r"\.?\d", clue.rest.after(clue.match)):
        return False
    _note(drafts, clue, status)
    return True


def _number_of_a_failed_call(drafts: Drafts, clue: Clue) -> bool:
    return bool(_FAILED_CALL.search(clue.lead.text + clue.match[0])) and _number(drafts, clue)


def _words(drafts: Drafts, clue: Clue) -> bool:
    """`[vector core timeout]` or `reason=vector core timeout`. In a sentence, they may be anyone's."""
    opening = r"(?: \[ | reason = )" if clue.match["bracket"] else "reason ="
    if not clue.lead.search(f"{opening} (?: hccl ccu task error: )? $"):
        return False
    _note(drafts, clue, _BY_WORDS[clue.match["words"].lower()])
    return True


def _number_after(lead_ins: Sequence[str], read: Callable[[Drafts, Clue], bool]) -> RuntimeForm:
    pattern = "|".join(re.escape(words.replace(" ", "")) for words in lead_ins)
    return RuntimeForm([f"{words}507000".encode() for words in lead_ins], f"(?:{pattern}){_STATUS}", read)


FORMS = (
    _number_after(_LEAD_INS, _number),
    _number_after(_WEAK_LEAD_INS, _number_of_a_failed_call),
    # In capitals only: a kernel's own "max error: 507035" is a measurement.
    RuntimeForm([b"ERROR: 507000"], f"(?-i:ERROR): {_STATUS}", _number),
    RuntimeForm(
        [words.encode() for status in STATUSES.values() for words in status.words],
        rf"(?P<words>{'|'.join(_BY_WORDS)}) (?P<bracket>\])?",
        _words,
    ),
)
