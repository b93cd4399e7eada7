"""Messages of two runs. How the threads interleaved is no difference; what each one printed is."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from itertools import zip_longest

from asc_dump import wording
from asc_dump.analysis.capture import Capture
from asc_dump.analysis.differences import Comparison, Difference
from asc_dump.records import as_text


def _quoted(text: bytes) -> str:
    shown = as_text(text).rstrip("\n")
    return repr(shown if len(shown) <= 200 else shown[:197] + "...")


def diff_messages(result: Comparison, actual: Capture, expected: Capture) -> None:
    if actual.has_log or expected.has_log:
        _diff_lines(result, actual, expected)
        return
    for writer in dict.fromkeys([*actual.messages, *expected.messages]):
        ours, theirs = actual.messages.get(writer, []), expected.messages.get(writer, [])
        result.messages += min(len(ours), len(theirs))
        if ours == theirs:
            continue
        number, (got, wanted) = next(
            (n, pair) for n, pair in enumerate(zip_longest(ours, theirs)) if pair[0] != pair[1]
        )
        extra, missing = Counter(ours) - Counter(theirs), Counter(theirs) - Counter(ours)
        if missing and not extra:
            message = f"a message is missing: {_quoted(next(iter(missing)))}"
        elif extra and not missing:
            message = f"a message is extra: {_quoted(next(iter(extra)))}"
        else:
            message = f"message {number} is {_quoted(got or b'')}, expected {_quoted(wanted or b'')}"
        count = max(extra.total(), missing.total(), 1)
        message += f" ({wording.count(count, 'message')} in all)" * (count > 1)
        result.differences.append(Difference(message, count, None, writer.block, None, writer.thread, number))


def _lines(texts: Iterable[bytes]) -> Counter[bytes]:
    """A message without a newline runs on into another writer's, so lines are also cut at each core prefix."""
    joined = b"".join(texts).replace(b"[AIV Block ", b"\n[AIV Block ").replace(b"[AIC Block ", b"\n[AIC Block ")
    return Counter(filter(None, (line.strip() for line in joined.splitlines())))


def _unattributed(side: Capture) -> Counter[bytes]:
    return _lines(side.all_text) - _lines(side.kernel_text)


def _diff_lines(result: Comparison, actual: Capture, expected: Capture) -> None:
    """A log names no thread and has other programs' lines, so each side's kernel lines are sought in the other."""
    for side, other, verdict in ((actual, expected, "extra"), (expected, actual, "missing")):
        own = _lines(side.kernel_text)
        unmatched = own - _lines(other.all_text)
        result.messages = max(result.messages, own.total() - unmatched.total())
        for line, count in unmatched.items():
            result.differences.append(Difference(f"a line is {verdict}: {_quoted(line)}", count))
    ours, theirs = _unattributed(actual), _unattributed(expected)
    if all(side.has_log for side in (actual, expected)):
        result.doubtful_lines = list((ours - theirs) + (theirs - ours))
