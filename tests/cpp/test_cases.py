"""Each case in cases/ is clean as it stands. With its fault, it has findings on the lines that it marks."""

import re
from pathlib import Path
from typing import NamedTuple

import pytest

from asc_dump.sim.cpp.building.compiler import find_compiler
from tests.cpp.compilers import needs_compiler
from tests.running import run

pytestmark = needs_compiler
FOLDER = Path(__file__).with_name("cases")


class Case(NamedTuple):
    file: Path
    name: str
    marks: set
    phrases: list
    options: list

    def __str__(self):
        return "-".join([self.file.stem, self.name, *self.options[1:2]])

    def simulate(self, *options, bug=False):
        options = "--format", "jsonl", "--timeout", 60, "--fail-on", "warning", *self.options, *options
        outcome = run("simulate", self.file, *options, "--", self.name, *["bug"] * bug)
        return outcome, [record for record in outcome.objects if record["kind"] == "problem"]


def read_cases():
    for file in sorted(FOLDER.glob("*.asc")):
        text = file.read_text()
        by_default = [f"--arch {chip}" for chip in ("910b", "950")] if "vector_cases.h" in text else [""]
        marks, phrases, runs = set(), [], []
        for number, line in enumerate(text.splitlines(), 1):
            marks.update((verb, code, number) for verb, code in re.findall(r"(?://|,) (finds|warns) ([\w-]+)", line))
            phrases += re.findall(r"^// says (.*)", line)
            runs += re.findall(r"^// with (.*)", line)
            if name := re.match(r"CASE\((\w+)\)", line):
                yield from (Case(file, name[1], marks, phrases, options.split()) for options in runs or by_default)
                marks, phrases, runs = set(), [], []


CASES = {str(case): case for case in read_cases()}


@pytest.mark.parametrize("name", CASES)
def test_a_correct_kernel_has_no_finding(name, each_compiler):
    for options in ([], ["--seed", 3]):
        outcome, problems = CASES[name].simulate(*options)
        assert (outcome.code, problems) == (0, []), outcome.err


@pytest.mark.parametrize("name", [name for name, case in CASES.items() if case.marks])
def test_its_faulty_twin_is_found(name, each_compiler):
    case = CASES[name]
    outcome, problems = case.simulate(bug=True)
    assert outcome.code == 1, outcome.err
    verbs = {"finding": "finds", "warning": "warns"}
    assert problems and {(verbs[it["severity"]], it["code"], it["line"]) for it in problems} <= case.marks, problems
    assert {problem["file"] for problem in problems} == {str(case.file)}
    messages = re.sub(r"[^\s(]*/cases/", "", "\n".join(problem["message"] for problem in problems))
    assert [phrase for phrase in case.phrases if phrase not in messages] == [], messages


def test_early_return_lets_the_barrier_open():
    assert CASES["control-early_return"].simulate("--early-return", bug=True)[0].code == 0
    assert CASES["control-different_iterations"].simulate("--early-return", bug=True)[0].code == 1


@pytest.mark.parametrize("name", ["races-transpose", "races-plain_poll", "memory-one_past", "memory-padding"])
def test_no_checks_turns_the_memory_findings_off(name):
    assert CASES[name].simulate("--no-checks", bug=True)[0].code == 0


def test_without_checks_a_wild_access_is_a_crash_on_its_line():
    case = CASES["memory-wrapped_index"]
    (problem,) = case.simulate("--no-checks", bug=True)[1]
    assert (problem["code"], problem["line"]) == ("exception", *(line for *_, line in case.marks))


@pytest.mark.parametrize("name", ["races-lock", "control-lanes_in_loops", "control-stack_overflow"])
def test_portable_fibers_give_the_same_results(name, monkeypatch):
    def results():
        return [(outcome.code, outcome.out) for outcome, _ in (CASES[name].simulate(bug=bug) for bug in (False, True))]

    with_assembly = results()
    monkeypatch.setenv("CXX", " ".join([*find_compiler().command, "-DASC_SIM_PORTABLE_FIBERS"]))
    assert results() == with_assembly
