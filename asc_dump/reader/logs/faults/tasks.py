"""The lines on a task that failed or held the cores: its kernel, its launch, and the files that the runtime saved."""

from __future__ import annotations

import re
from collections.abc import Hashable
from typing import Any

from asc_dump.reader.logs.faults.clues import HEX, NO_SPACES, NUMBER, Clue, Fields
from asc_dump.reader.logs.faults.drafts import Drafts
from asc_dump.reader.logs.faults.facts import Draft
from asc_dump.reader.logs.faults.forms import RuntimeForm
from asc_dump.reader.logs.faults.processes import are_distinct

_FAILED = rf" execut(?:e|ion) failed, dev(?:ice)?_id = (?P<device>{NUMBER})"
_KERNEL_NAME = r"kernel_name = ([^,]*?) \.? (?: , | \[FUNC: | \\n | $ )"
_AICPU_NAME = r"(?: kernelName | fault kernel_name | fault op_name ) = ([^,\[]*?) \.? (?: [,\[] | \\n | $ )"
_PATH = r", file: (.+?) (?: \\n | $ )"


def task_of(line: Fields) -> Hashable:
    return "task", line.number(rf", stream_id = ({NUMBER})"), line.number(rf", task_(?:id|pos) = ({NUMBER})")


def _kernel_name(line: Fields) -> str | None:
    name = line.word(_KERNEL_NAME)
    return None if name and name.lower() == "none" else name


def _open_in_process(drafts: Drafts, family: str, clue: Clue, identity: Hashable, **fields: Any) -> Draft:
    """Opens a draft.

    Every run has the same kernels and task numbers, so a line repeats an earlier one only within a process.
    """
    if (earlier := drafts.find(family, identity)) and are_distinct(earlier.process, clue.process):
        identity = identity, clue.process
    return drafts.open(family, clue, identity, **fields)


def _open_kernel(drafts: Drafts, clue: Clue, device: int | None, **fields: Any) -> Draft:
    kernel = _kernel_name(clue.rest)
    return _open_in_process(drafts, "kernel", clue, (device, kernel), device=device, kernel=kernel, **fields)


def _kernel_line(drafts: Drafts, clue: Clue) -> bool:
    if not clue.rest.search(_KERNEL_NAME):  # an FFTS+ task may be a collective, and no kernel
        return False
    draft = _open_kernel(drafts, clue, int(clue.match["device"]))
    drafts.add_to_launch(clue, draft).is_named = True
    drafts.census.told_by_host[task_of(clue.rest)] = draft
    if kernel := draft.fields.get("kernel"):
        for core in drafts.without_kernel.take(clue.process):
            core.fill(kernel=kernel)
            drafts.census.note_cores_kernel(core, core.fields["kernel"])
    return True


def _slot_line(drafts: Drafts, clue: Clue) -> bool:
    """When a task times out before it gets a core, the runtime lists the tasks on the device and the cores of each."""
    line = clue.rest
    bitmaps = re.findall(rf"own_bitmap\d? = ({HEX}) (?: , | aiv )", line.squeezed, NO_SPACES)
    holds_cores = not bitmaps or any(int(bitmap, 16) for bitmap in bitmaps)
    device, block_dim = line.number(rf"device_id = ({NUMBER})"), line.number(rf"blockd?_dim = ({NUMBER})")
    _open_kernel(drafts, clue, device, block_dim=block_dim, role="holder" if holds_cores else None)
    return True


def _aicpu_line(drafts: Drafts, clue: Clue) -> bool:
    device = int(clue.match["device"])
    kernel = next(filter(None, re.findall(_AICPU_NAME, clue.rest.squeezed, NO_SPACES)), None)
    _open_in_process(
        drafts, "aicpu", clue, (device, task_of(clue.rest)), device=device, core_type="aicpu", kernel=kernel
    )
    return True


def _launch_line(drafts: Drafts, clue: Clue) -> bool:
    if not (clue.rest.search("argsSize =") or clue.lead.search(r"\[ERROR\]")):  # a tiling function's own line
        return False
    facts = {"tiling_key": int(clue.match["key"]), "block_dim": int(clue.match["blocks"])}
    return drafts.describe_launch(clue, **facts).has_draft


def _saved_object(drafts: Drafts, clue: Clue) -> bool:
    return drafts.describe_launch(clue, saved_object=clue.rest.prose(_PATH)).has_draft


def _saved_arguments(drafts: Drafts, clue: Clue) -> bool:
    return drafts.describe_launch(clue, exception_dump=clue.rest.prose(_PATH)).has_draft


FORMS = (
    RuntimeForm([b"Aicore kernel execut", b"AI Core kernel execut"], "AI Core kernel" + _FAILED, _kernel_line),
    RuntimeForm([b"fftsplus task execut"], "fftsplus task" + _FAILED, _kernel_line),
    RuntimeForm([b"Fusion kernel execut"], "Fusion kernel" + _FAILED, _kernel_line),
    RuntimeForm([b"Aicpu kernel execut", b"AI CPU kernel execut"], "AI CPU kernel" + _FAILED, _aicpu_line),
    RuntimeForm([b"timeout dfx, show slot info"], ".*? kernel_name =", _slot_line),
    RuntimeForm(
        [b"tilingKey = 0"], rf"tilingKey = (?P<key>\d{{1,20}}), .*? blockDim = (?P<blocks>{NUMBER})", _launch_line
    ),
    RuntimeForm([b"dump host kernel to file"], "dump host kernel to file" + _PATH, _saved_object),
    RuntimeForm([b"dump exception to file"], "dump exception to file" + _PATH, _saved_arguments),
)
