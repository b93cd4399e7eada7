"""Messages of two runs. How the threads interleaved is no difference; what each one printed is."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import zip_longest

from asc_dump import wording
from asc_dump.analysis.diff.differences import Comparison, Difference
from asc_dump.analysis.diff.transcript import Transcript
from asc_dump.reader.logs.lines import clean
from asc_dump.records import as_text

_NUMBER = re.compile(rb"-?(?:\b(?:0x)?[0-9a-f]+\b|\d+)(?:\.\d+)?(?:e[-+]\d+)?|-?\b(?:nan|inf)\b")
_FOREIGN = re.compile(rb"DumpHead: |^CANN Version: |\b(?:DEBUG|INFO|WARN|WARNING|ERROR|EVENT)\b")


def _quoted(text: bytes) -> str:
    shown = as_text(text).rstrip("\n")
    return repr(shown if len(shown) <= 200 else shown[:197] + "...")


def diff_messages(result: Comparison, actual: Transcript, expected: Transcript) -> None:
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
    cleaned = clean(joined).data.splitlines()  # as a log is
    return Counter(filter(None, map(bytes.strip, cleaned)))


def _pattern(line: bytes) -> bytes:
    return _NUMBER.sub(b"#", line)


def _printed_by_every_core(side: Transcript) -> set[bytes]:
    """An 8.x log has no core prefix. But each core runs the same kernel, and other programs' lines fall anywhere."""
    by_kind: dict[str | None, list[set[bytes]]] = defaultdict(list)
    for (core_type, _), texts in side.core_text.items():
        by_kind[core_type].append({_pattern(line) for line in _lines(texts) if not _FOREIGN.search(line)})
    return {pattern for cores in by_kind.values() if len(cores) > 1 for pattern in set.intersection(*cores)}


def _line_difference(line: bytes, count: int, verdict: str) -> Difference:
    return Difference(f"a line is {verdict}: {_quoted(line)}", count)


def _diff_lines(result: Comparison, actual: Transcript, expected: Transcript) -> None:
    """A log names no thread and has other programs' lines, so each side's kernel lines are sought in the other."""
    our_kernel, their_kernel = _lines(actual.kernel_text), _lines(expected.kernel_text)
    all_ours, all_theirs = _lines(actual.all_text), _lines(expected.all_text)
    for own, others, verdict in ((our_kernel, all_theirs, "extra"), (their_kernel, all_ours, "missing")):
        unmatched = own - others
        result.messages = max(result.messages, own.total() - unmatched.total())
        result.differences += (_line_difference(line, count, verdict) for line, count in unmatched.items())
    if actual.has_log and expected.has_log:
        patterns = _printed_by_every_core(actual) | _printed_by_every_core(expected)
        _diff_unattributed(result, all_ours - our_kernel, all_theirs - their_kernel, patterns)


def _diff_unattributed(result: Comparison, ours: Counter[bytes], theirs: Counter[bytes], patterns: set[bytes]) -> None:
    result.messages += sum(count for line, count in (ours & theirs).items() if _pattern(line) in patterns)
    for unmatched, verdict in ((ours - theirs, "extra"), (theirs - ours, "missing")):
        for line, count in unmatched.items():
            if _pattern(line) in patterns:
                result.differences.append(_line_difference(line, count, verdict))
            else:
                result.doubtful_lines.append(line)
