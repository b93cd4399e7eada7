"""Reports for CI systems: JUnit XML and GitHub annotations."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from typing import NamedTuple
from xml.etree import ElementTree

from asc_dump import wording
from asc_dump.analysis.verdict import Verdict
from asc_dump.render import problems
from asc_dump.render.escape import visible


class _Item(NamedTuple):
    severity: str  # assert, finding, damage, warning or input
    title: str
    text: str
    file: str | None = None
    line: int | None = None


def _items(verdict: Verdict) -> Iterator[_Item]:
    for failure in verdict.asserts.values():
        first = failure.first
        title = f"assert {first.condition}" if first.condition else "assert"
        tally = " ".join(filter(None, [wording.count(failure.count, "failure") + ":", failure.origin()])).rstrip(":")
        yield _Item("assert", title, f"{first.text.strip()}\n{tally}", first.file, first.line)
    for fold in verdict.problems.values():
        problem = fold.first
        text = "\n".join(filter(None, [problems.describe(fold), problem.traceback]))
        yield _Item(problem.severity, problem.code, text, problem.file, problem.line)
    for error in verdict.errors:
        yield _Item("input", "unusable input", str(error))


def junit(verdict: Verdict, fail_on: Collection[str]) -> bytes:
    """Asserts and findings are failures. Damage and warnings are errors if they fail the run, else plain output."""
    suite = ElementTree.Element("testsuite", name="asc-dump")
    remarks = []
    for item in _items(verdict):
        failed = item.severity in ("assert", "finding")
        if not (failed or item.severity in ("input", *fail_on)):
            remarks.append(item.text)
            continue
        name = f"{item.file}:{item.line}: {item.title}" if item.file else item.title
        where = {"file": visible(item.file), "line": str(item.line or 0)} if item.file else {}
        case = ElementTree.SubElement(suite, "testcase", where, classname="asc-dump", name=visible(name))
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


def github(verdict: Verdict) -> Iterator[bytes]:
    """An error for each distinct assert or finding, and a warning for each other kind of problem."""
    for item in _items(verdict):
        level = "error" if item.severity in ("assert", "finding", "input") else "warning"
        where = f"file={_property(item.file)},line={item.line or 1}," if item.file else ""
        yield f"::{level} {where}title={_property(item.title)}::{_data(item.text)}\n".encode()
