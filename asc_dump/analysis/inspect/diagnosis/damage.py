"""The verdict on the dump itself: what its problems mean, what was not understood, and why it may be empty."""

from __future__ import annotations

from collections.abc import Iterator

from asc_dump import wording
from asc_dump.analysis.folding import ProblemFold
from asc_dump.analysis.inspect.diagnosis.base import Diagnosis
from asc_dump.analysis.inspect.diagnosis.commands import Commands
from asc_dump.analysis.verdict import Verdict
from asc_dump.codes.problems import MAY_BE_COPIES, MAY_BE_ORIGINALS

_STREAM_FILES = (
    "Have the runtime save every record as stream files: set ASCEND_DUMP_PATH=DIR before the run, or put "
    '"dump": {"dump_path": "DIR", "dump_kernel_data": "all"} in acl.json. Then decode DIR.'
)
_DIED = (
    "The kernel hung, faulted or was still running when the dump was taken. See what was printed last, and look for "
    "an assert or a fault in another thread. Finished records after the gap are still decoded."
)
_ADVICE = {
    "unfinished": ("{who} stopped inside printf, leaving {count} unfinished.", _DIED),
    "unwritten": ("A thread reserved ring space and never wrote it, in {places}.", _DIED),
    "stalled": (
        "The ring is full and writers are waiting for the host to drain it, so the kernel hangs inside printf.",
        'Raise "simt_printf_fifo_size" in acl.json (2 MiB by default, 64 MiB at most), or print less: start with the '
        "busiest format. If the host had stopped polling, find out why.",
    ),
    "overflow": (
        "A legacy buffer filled up, and records were dropped.",
        "Dump less on each core, or use CANN 8.5 or later, whose rings the host drains; their size is "
        '"simd_printf_fifo_size_per_core" in acl.json.',
    ),
    "truncated": (
        "The input ends early, so later records are missing.",
        "Copy it again once the program has ended, and check that the disk was not full.",
    ),
    "corrupt": (
        "Some bytes are no valid record, in {places}.",
        "Check that the file was copied in binary mode, and that the kernel does not write out of bounds.",
    ),
    "doubtful wrap": (
        "Bytes marked as a wrap may be a damaged record, in {places}.",
        "Nothing, if dumping began after the kernel's first output. Otherwise copy the file again, in binary mode.",
    ),
    "possible copies": (
        "Some records may be there twice: the file does not show whether the kernel or the runtime repeated them.",
        "Print a counter with each message, which tells a copy from a repeat. For a vector or cube core, raise "
        '"simd_printf_fifo_size_per_core" in acl.json until its ring does not wrap.',
    ),
    "possible originals": (
        "Records were skipped as copies. If a second launch wrote some of them again, those are missing.",
        "Nothing, if the kernel was launched once. Otherwise add --keep-resent to decode, which shows them all.",
    ),
    "resent": ("The runtime saved some bytes twice.", "Nothing. They are skipped, unless --keep-resent is given."),
    "format": ("A format and its arguments disagree in {count}.", "Fix the printf that the problem names."),
    "partial": (
        "Some tensors lack values.",
        "Check the shape against the element count. Where the console cut them, set ASCEND_DUMP_PATH for whole files.",
    ),
}


def explain_problems(verdict: Verdict, commands: Commands) -> Iterator[Diagnosis]:
    for topic, (what, next_step) in _ADVICE.items():
        if folds := [fold for fold in verdict.problems.values() if _topic(fold) == topic]:
            total = sum(fold.count for fold in folds)
            counts = {"count": wording.count(total, "message"), "places": wording.count(total, "place")}
            command = None
            if next_step is _DIED:
                blocks = [block for fold in folds for block in fold.writers().get("block", ())]
                command = commands.records_of(blocks) or commands.decode("--origin")
            is_failure = folds[0].first.severity == "damage"
            yield Diagnosis(what.format(who=_who(folds), **counts), next_step, command, is_failure=is_failure)


def _topic(fold: ProblemFold) -> str:
    """The key of a problem's advice. That is its code, unless the code's usual advice would mislead."""
    problem = fold.first
    if problem.code == "resent" and MAY_BE_COPIES in problem.message:
        return "possible copies"
    if problem.code == "resent" and MAY_BE_ORIGINALS in problem.message:
        return "possible originals"
    return "doubtful wrap" if problem.code == "partial" and problem.size else problem.code


def why_empty(verdict: Verdict) -> Diagnosis | None:
    """Why a sound dump holds no record."""
    if verdict.kinds or verdict.logs or verdict.errors or verdict.problems or not verdict.last_buffer:
        return None
    if verdict.drained:
        return Diagnosis("The host has already drained this ring: its records went to the console.", _STREAM_FILES)
    return Diagnosis(
        "The dump is sound, but nothing was written to it.",
        "Check that the kernel reaches its printf or DumpTensor, that it was not built with ASCENDC_DUMP=0, and that "
        '"dump_kernel_data" in acl.json does not filter its records out.',
    )


def unread_errors(verdict: Verdict) -> Diagnosis | None:
    """The runtime's error lines that are neither a fault nor an assert."""
    if not (logs := [log for log in verdict.logs if log.unread_errors]):
        return None
    total = sum(log.unread_errors for log in logs)
    return Diagnosis(
        f"{wording.count(total, 'error line')} of the runtime {'was' if total == 1 else 'were'} not understood.",
        "Read from the first one on: something failed, though perhaps not a kernel.",
        facts={"First": logs[0].first_error, "Log": f"{logs[0].source}:{logs[0].first_error_line}"},
    )


def _who(folds: list[ProblemFold]) -> str:
    return "; ".join(filter(None, (fold.origin() for fold in folds[:4]))).capitalize() or "A thread"
