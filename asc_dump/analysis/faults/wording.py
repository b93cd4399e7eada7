"""The phrases that describe a fault, shared by `inspect`, standard error and the CI reports."""

from __future__ import annotations

from collections import defaultdict

from asc_dump import wording
from asc_dump.analysis.faults.folding import FaultFold
from asc_dump.analysis.faults.judging import has_timed_out
from asc_dump.codes.statuses import STATUSES
from asc_dump.records import Fault
from asc_dump.symbols.names import kernel_name

_UNITS = {
    "mte": "the MTE unit, which copies",
    "vec": "the vector unit",
    "cube": "the cube unit",
    "ccu": "the scalar unit",
    "su": "the scalar unit",
    "fixp": "the fixpipe unit",
    "l1": "the L1 and fixpipe unit",
}
_VERBS = {"bystander": "was stopped", "holder": "held the cores"}
_TAGS = {  # all that the CPU debugger's npu check gives for a reason
    "ErrorRead1": "a read of memory that is not allocated",
    "ErrorRead2": "a read of memory that was never written",
    "ErrorRead3": "a read out of bounds",
    "ErrorRead4": "a read that is not aligned to 32 bytes",
    "ErrorWrite1": "a write to memory that is not allocated",
    "ErrorWrite2": "a write out of bounds",
    "ErrorWrite3": "a write over data that nothing has read",
    "ErrorWrite4": "a write that is not aligned to 32 bytes",
    "ErrorSync1": "a race",
    "ErrorSync2": "a race",
    "ErrorSync3": "a set or a wait with no partner",
    "ErrorSync4": "an event id that is used twice",
}


def kernel(fault: Fault) -> str | None:
    return kernel_name(fault.kernel).readable if fault.kernel else None


def headline(fold: FaultFold) -> str:
    """`kernel AddCustom failed in aiv blocks 0-7`."""
    fault = fold.fault
    noun = "AI CPU kernel" if fault.core_type == "aicpu" else "kernel"
    subject = f"{noun} {kernel(fault)}" if fault.kernel else "an AI CPU kernel" if noun != "kernel" else "a kernel"
    verb = _VERBS.get(fault.role or "", "timed out" if has_timed_out(fault) else "failed")
    if fold.blocks:
        return f"{subject} {verb} in {wording.typed_blocks(fault.core_type, fold.blocks)}"
    if count := sum(map(len, fold.cores.values())):
        core = f"{fault.core_type} core" if fault.core_type else "core"
        return f"{subject} {verb} on {wording.count(count, core)}"
    return f"{subject} {verb}"


def reason(fault: Fault) -> str | None:
    return f"{fault.reason}: {_TAGS[fault.reason]}" if fault.reason in _TAGS else fault.reason


def source_line(fault: Fault) -> str | None:
    """`add.asc:57, in KernelAdd::CopyIn`."""
    if not fault.file:
        return None
    return f"{fault.file}:{fault.line}" + (f", in {fault.function}" if fault.function else "")


def instruction(fault: Fault) -> str | None:
    """`offset 0x5a8, in the vector unit`."""
    offset = None if fault.pc_offset is None else f"offset {fault.pc_offset:#x}"
    return ", in ".join(filter(None, [offset, _UNITS.get(fault.unit or "")])) or None


def cores(fold: FaultFold) -> str | None:
    """`cores 16-23 of devices 0-1; core 4 of device 2`."""
    devices_with: dict[frozenset[int], list[int]] = defaultdict(list)
    for device, numbers in fold.cores.items():
        devices_with[frozenset(numbers)] += [] if device is None else [device]
    phrases = (
        " of ".join(wording.named_numbers(noun, ids) for noun, ids in (("core", numbers), ("device", devices)) if ids)
        for numbers, devices in devices_with.items()
    )
    return "; ".join(phrases) or None


def launch(fault: Fault) -> str | None:
    """`8 blocks, tiling key 1`."""
    blocks = None if fault.block_dim is None else wording.count(fault.block_dim, "block")
    key = None if fault.tiling_key is None else f"tiling key {fault.tiling_key}"
    return ", ".join(filter(None, [blocks, key])) or None


def status(fault: Fault) -> str | None:
    """`507035 (vector core exception)`."""
    if fault.status is None:
        return None
    return f"{fault.status} ({STATUSES[fault.status].meaning})" if fault.status in STATUSES else str(fault.status)
