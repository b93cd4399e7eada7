"""Reports for CI systems: JUnit XML and GitHub annotations."""

from __future__ import annotations

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from typing import NamedTuple
from xml.etree import ElementTree

from asc_dump import wording
from asc_dump.analysis.faults import wording as fault_wording
from asc_dump.analysis.faults.folding import FaultFold
from asc_dump.analysis.inspect.diagnosis.crashes import explain_faults, logs_with_unread_errors
from asc_dump.analysis.verdict import Verdict
from asc_dump.render import problems
from asc_dump.render.escape import visible
from asc_dump.render.explanation import short_path

_FAILURES = ("assert", "fault", "finding", "difference")
_ANNOTATIONS = 10  # of each level; GitHub shows no more for one step
_LONGEST = 4000  # bytes of one, which GitHub cuts at 4,096 characters
_LONGEST_TITLE = 255
_LONGEST_PATH = 1024


class Item(NamedTuple):
    severity: str  # assert, input, difference, note, or that of a problem
    title: str
    text: str
    file: str | None = None
    line: int | None = None

    @property
    def name(self) -> str:
        return f"{self.file}:{self.line}: {self.title}" if self.file else self.title


def _items(verdict: Verdict) -> Iterator[Item]:
    for fold, diagnosis in explain_faults(verdict):
        fault = fold.fault
        offset = "" if fault.file or fault.pc_offset is None else f" at offset {fault.pc_offset:#x}"
        title = " in ".join(filter(None, ["fault", fault_wording.kernel(fault)])) + offset
        opening = ": ".join(filter(None, [fault_wording.headline(fold), fault_wording.reason(fault)]))
        rows = (f"{label}: {text}" for label, text in diagnosis.rows() if label != "Reason")
        yield Item("fault", title, "\n".join([wording.sentence(opening), *rows]), fault.file, fault.line)
    for failure in verdict.asserts.values():
        first = failure.first
        title = f"assert {first.condition}" if first.condition else "assert"
        tally = " ".join(filter(None, [wording.count(failure.count, "failure") + ":", failure.origin()])).rstrip(":")
        yield Item("assert", title, f"{first.text.strip()}\n{tally}", first.file, first.line)
    for other in verdict.problems.values():
        if not isinstance(other, FaultFold):
            problem = other.first
            file = problem.file and short_path(problem.file)
            yield Item(problem.severity, problem.code, problems.describe(other), file, problem.line)
    for error in verdict.errors:
        yield Item("input", "unusable input", str(error))


class _DistinctNames:
    """Numbers test cases that have the same name, since GitLab keeps only one of each name."""

    def __init__(self) -> None:
        self._taken: set[str] = set()
        self._uses: Counter[str] = Counter()

    def make(self, wanted: str) -> str:
        name = wanted
        while name in self._taken:
            self._uses[wanted] += 1
            name = f"{wanted} ({self._uses[wanted] + 1})"
        self._taken.add(name)
        return name


def junit(verdict: Verdict, fail_on: Collection[str], others: Iterable[Item] = ()) -> bytes:
    """The JUnit report.

    Asserts, faults and findings are failures. Damage and warnings are errors only if they fail the run.
    """
    suite, names = ElementTree.Element("testsuite", name="asc-dump"), _DistinctNames()
    remarks = list(filter(None, [problems.unread_errors(logs_with_unread_errors(verdict))]))
    for item in [*others, *_items(verdict)]:
        failed = item.severity in _FAILURES
        if not (failed or item.severity in ("input", *fail_on)):
            remarks.append(item.text)
            continue
        where = {"file": visible(item.file), "line": str(item.line or 0)} if item.file else {}
        name = names.make(visible(item.name))
        case = ElementTree.SubElement(suite, "testcase", where, classname="asc-dump", name=name)
        summary = visible(item.text.partition("\n")[0])
        outcome = ElementTree.SubElement(case, "failure" if failed else "error", message=summary, type=item.severity)
        outcome.text = visible(item.text)
    if not len(suite):
        ElementTree.SubElement(suite, "testcase", classname="asc-dump", name="kernel output")
    for attribute, path in (("tests", "testcase"), ("failures", "*/failure"), ("errors", "*/error")):
        suite.set(attribute, str(len(suite.findall(path))))
    ElementTree.SubElement(suite, "system-out").text = visible("\n".join([*remarks, problems.summary(verdict)]))
    root = ElementTree.Element("testsuites", suite.attrib)
    root.append(suite)
    ElementTree.indent(root)
    return bytes(ElementTree.tostring(root, encoding="utf-8", xml_declaration=True)) + b"\n"


def _data(text: str) -> str:
    return visible(text).replace("%", "%25").replace("\n", "%0A").replace("##", "#\\x23")


def _property(text: str) -> str:
    return _data(text).replace(":", "%3A").replace(",", "%2C")


def github(verdict: Verdict, others: Iterable[Item] = ()) -> Iterator[bytes]:
    """An error for each distinct assert, fault or finding, and a warning for each other kind of problem."""
    levels: dict[str, list[Item]] = {"error": [], "warning": []}
    for item in [*others, *_items(verdict)]:
        levels["error" if item.severity in (*_FAILURES, "input") else "warning"].append(item)
    for level, items in levels.items():
        if len(items) > _ANNOTATIONS:
            items[_ANNOTATIONS - 1 :] = [_as_one(items[_ANNOTATIONS - 1 :], level)]
        for item in items:
            yield annotation(level, item)


def annotation(level: str, item: Item) -> bytes:
    file = _property(item.file or "")
    where = f"file={file},line={item.line or 1}," if 0 < len(file.encode()) <= _LONGEST_PATH else ""
    head = f"::{level} {where}title={_fitted(item.title, _property, _LONGEST_TITLE, '...')}::"
    text = _fitted(item.text, _data, _LONGEST - len(head.encode()), "... (--junit has the rest)")
    return f"{head}{text}\n".encode()


def _fitted(text: str, escape: Callable[[str], str], room: int, ending: str) -> str:
    """The text escaped, in at most `room` bytes. It is cut before it is escaped, so that no escape is cut in two."""

    def size(length: int) -> int:
        return len(escape(text[:length]).encode())

    if size(room + 1) <= room:
        return escape(text)
    length = bisect_right(range(room), room - len(ending), key=size) - 1
    return escape(text[:length]) + ending


def _as_one(items: list[Item], level: str) -> Item:
    lines = [item.name if item.file else item.text.partition("\n")[0] for item in items]
    return Item(items[0].severity, wording.count(len(items), f"more {level}"), "\n".join(lines))
