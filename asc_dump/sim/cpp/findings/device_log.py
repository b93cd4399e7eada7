"""Notes that quote what a device's log shows for a fault, so that a user can match a finding with a crash."""

from __future__ import annotations

from asc_dump.sim.chips import ASCEND_910B, Chip


def of_buffers_past_ub() -> str:
    return _note("once it uses that space", "CCU instruction address check error")


def of_overrun_of_ub(pipe: str | None, chip: Chip) -> str:
    if pipe == "V":
        on_910b = "VEC instruction error: the ub address out of bounds"
        return _note("here", on_910b if chip is ASCEND_910B else "The address for VEC to access UB is out of bounds")
    if pipe == "MTE2" and chip is ASCEND_910B:
        return _note("here", "The write address of the MTE instruction is out of range")
    if pipe in ("MTE2", "MTE3"):
        return _note("here", f"The address for MTE to {'write' if pipe == 'MTE2' else 'read'} UB is out of bounds")
    return "that is outside UB, where a device stops with an error"


def of_misalignment(pipe: str | None) -> str:
    if pipe == "V":
        return _note("here", "The UB address accessed by the VEC instruction is not aligned")
    return _note("here", "The MTE instruction address is not aligned")


def of_stray_copy(chip: Chip) -> str:
    on_910b = "The DDR address of the MTE instruction is out of range"
    return _note("if no memory is there", on_910b if chip is ASCEND_910B else "MTE accesses an invalid GM address")


def _note(when: str, reason: str) -> str:
    return f'a device stops {when}, and its log says "{reason}"'
