"""What a person reads about a finding, as whole texts."""

import re
from pathlib import Path
from xml.etree import ElementTree

import pytest

from asc_dump.analysis.explanation import Explanation, NoteTable
from asc_dump.render.explanation import report
from asc_dump.sim.findings import Access, BadPointer, ExplainedFinding, Origin, Overrun, Place, Pointer
from asc_dump.sim.folding import LaunchReport
from asc_dump.sim.wording import step
from asc_dump.simt import KernelFailure
from asc_dump.wording import ranges
from tests.cpp.compilers import needs_compiler
from tests.running import on_terminal, run, save
from tests.sim.launching import load

IMPORTS = "import numpy as np\nfrom asc_dump.simt import *\n"
RACE = """
def put(tile, value):
    tile[threadIdx.x] = value

@kernel
def reverse(x):
    tile = shared(64, np.int32)
    put(tile, x[threadIdx.x])
    x[threadIdx.x] = tile[63 - threadIdx.x]

reverse[1, 64](np.arange(64))
"""
RACE_REPORT = """\
k.py:5: race: two threads use shared tile[32] in no fixed order
  block 0 thread 32 writes shared tile[32]
    at k.py:5 in put
    5 | tile[threadIdx.x] = value
    from k.py:10 in reverse
  block 0 thread 31 read it
    at k.py:11 in reverse
    11 | x[threadIdx.x] = tile[63 - threadIdx.x]
  note: 64 times in block 0 threads 32-63
  fix: put a barrier, asc_syncthreads(), between the two accesses
"""


def simulate(source, *options):
    return run("simulate", save(IMPORTS + source, "k.py"), *options)


def reports(outcome):
    return outcome.err.partition("\nasc-dump: wrote")[0]


def test_a_race():
    assert reports(simulate(RACE)) == RACE_REPORT


def test_an_overrun():
    source = "def fill(y):\n    y[threadIdx.x] = 1\nasc_vf_call(fill, 12, np.zeros(10))"
    assert reports(simulate(source)) == (
        "k.py:4: out-of-bounds: index [10] is outside y\n"
        "  block 0 thread 10 uses y[10]\n"
        "    at k.py:4 in fill\n"
        "    4 | y[threadIdx.x] = 1\n"
        "  note: y has the shape (10,)\n"
        "  note: 2 times in block 0 threads 10-11\n"
        "  fix: check how the index is computed, and that threads past the end of the\n"
        "       data skip this line\n"
    )


def test_a_stuck_barrier():
    source = """
def split():
    if threadIdx.x < 2:
        asc_syncthreads()
    elif threadIdx.x == 2:
        asc_syncthreads()
asc_vf_call(split, 8)
"""
    assert reports(simulate(source)) == (
        "k.py:6: barrier: a barrier can never open\n"
        "  block 0 threads 0-1 wait\n"
        "    at k.py:6 in split\n"
        "    6 | asc_syncthreads()\n"
        "  block 0 thread 2 waits\n"
        "    at k.py:8 in split\n"
        "    8 | asc_syncthreads()\n"
        "  note: threads 3-7 ended without reaching it\n"
        "  note: the vendor's manual calls this a deadlock, while its CPU debugger lets\n"
        "        it pass; with --early-return such threads count as arrived\n"
        "  fix: let every thread of the block reach the same barrier, equally often\n"
    )


def test_a_deadlock():
    source = """
def relay(flag):
    if threadIdx.x == 0:
        while not volatile(flag)[0]: pass
    asc_syncthreads()
    flag[0] = 1
asc_vf_call(relay, 8, np.zeros(1), blocks=2)
"""
    assert reports(simulate(source, "--timeout", "60")) == (
        "k.py:6: deadlock: threads wait for a value that never comes\n"
        "  blocks 0-1 thread 0 poll\n"
        "    at k.py:6 in relay\n"
        "    6 | while not volatile(flag)[0]: pass\n"
        "  blocks 0-1 threads 1-7 wait\n"
        "    at k.py:7 in relay\n"
        "    7 | asc_syncthreads()\n"
        "  fix: check that some thread sets the flag, and that it does not wait for these\n"
        "       first\n"
    )


def test_paths_are_relative_but_json_keeps_the_file_as_it_was_named():
    path = Path(save(IMPORTS + RACE, "k.py")).absolute()
    outcome = run("simulate", path, "--format", "jsonl")
    (problem,) = outcome.objects
    assert (reports(outcome), problem["file"], problem["severity"]) == (RACE_REPORT, str(path), "finding")
    assert problem["message"] == (
        "two threads use shared tile[32] in no fixed order: block 0 thread 32 writes shared tile[32] at k.py:5 "
        "(through k.py:10); block 0 thread 31 read it at k.py:11; 64 times in block 0 threads 32-63; "
        "fix: put a barrier, asc_syncthreads(), between the two accesses"
    )


def test_junit_annotations_and_the_exception_carry_the_report():
    outcome = simulate(RACE, "--junit", "report.xml", "--annotate", "github")
    failure, text = ElementTree.parse("report.xml").find(".//failure"), RACE_REPORT.rstrip()
    assert (failure.get("message"), failure.text) == (text.splitlines()[0], text)
    assert outcome.text == "::error file=k.py,line=5,title=race::" + text.replace("\n", "%0A") + "\n"
    with pytest.raises(KernelFailure) as caught:
        load("import numpy as np\n" + RACE, "k.py")
    assert str(caught.value) == f"kernel reverse failed\n{text}"


def test_on_a_terminal_colour_marks_the_code_and_the_fix_and_no_word_is_broken():
    screen = on_terminal("simulate", save(IMPORTS + RACE, "k.py"), columns=44).partition("\nasc-dump: wrote")[0]
    assert re.findall(r"\x1b\[[\d;]+m([^\x1b]*)\x1b\[0m", screen) == ["race:", "fix:"]
    plain = re.sub(r"\x1b\[[\d;]+m", "", screen)
    assert max(map(len, plain.splitlines())) <= 44
    assert plain.replace("|", "").split() == RACE_REPORT.replace("|", "").split()


def test_source_text_is_made_safe_and_a_long_line_is_cut():
    outcome = simulate(RACE.replace("= value", "= value  # \x1b[2J \u202e" + " word" * 500))
    assert "value  # \\x1b[2J \\u202e word" in outcome.err
    assert ("\x1b" in outcome.err, "      |   ...\n" in outcome.err, len(outcome.err) < 1000) == (False, True, True)


def test_a_chinese_character_takes_two_columns():
    outcome = simulate(RACE.replace("= value", "= value  #" + " 边界条件" * 6))
    assert f"= value  #{' 边界条件' * 4}\n      |   边界条件 边界条件\n" in outcome.err


def test_an_exception_keeps_the_lines_of_its_message_and_a_deep_traceback():
    source = (
        "def down(n):\n    if n:\n        up(n)\n    raise ValueError('one\\ntwo')\nup = lambda n: down(n - 1)\nup(4)"
    )
    outcome = simulate(source, "--format", "jsonl")
    assert outcome.err.startswith("k.py:6: exception: ValueError: one\n")
    assert "the message goes on:\n          two\n  Traceback" in outcome.err
    assert "\n" not in outcome.objects[0]["message"]


@pytest.mark.parametrize("line", ["= value", "63 - threadIdx.x]"])
@pytest.mark.parametrize(
    ("comment", "is_allowed"),
    [
        ("# asc-dump: allow race", True),
        ("# noqa  #ASC-DUMP:allow uninitialized, Race (it is harmless)", True),
        ("# asc-dump: allow barrier", False),
        ("# asc-dump: allow racecar", False),
    ],
)
def test_a_comment_on_either_access_allows_it(line, comment, is_allowed):
    outcome = simulate(RACE.replace(line, f"{line}  {comment}"), "--format", "jsonl")
    (problem,) = outcome.objects
    expected = (
        (0, "warning", True, "1 warning (1 allowed finding)") if is_allowed else (1, "finding", None, "1 finding")
    )
    summary = outcome.err.splitlines()[-1].partition("; ")[2]
    assert (outcome.code, problem["severity"], problem.get("allowed"), summary) == expected
    assert outcome.err.splitlines()[0].endswith("[allowed]") == is_allowed


def test_an_allowed_race_hides_no_other_race_of_that_line():
    source = """
def body(x):
    if threadIdx.x == 0:
        x[0]  # asc-dump: allow race
        x[1]
    else:
        x[:] = 1
asc_vf_call(body, 2, np.zeros(2))
"""
    assert [problem["severity"] for problem in simulate(source, "--format", "jsonl").objects] == ["warning", "finding"]


@needs_compiler
def test_a_comment_allows_a_finding_in_cpp_whatever_the_files_encoding():
    source = Path(__file__).parents[2].joinpath("samples/race.asc").read_text().splitlines()
    source[16] += "  // 故意的 asc-dump: allow race"
    outcome = run("simulate", save("\r\n".join(source).encode("gbk"), "race.asc"))
    assert (outcome.code, outcome.err.splitlines()[-1]) == (0, "asc-dump: no records; 1 warning (1 allowed finding)")


def test_different_faults_on_one_line_stay_apart():
    at, found = Origin(Place("k.asc", 1), (0, 0, 0), (0, 0, 0)), LaunchReport()
    for size in (1, 2):
        found.add(Overrun(at, Access.READ, 4, "x", 40, 36 + 4 * size, is_one_element=True))
        found.add(Overrun(at, Access.WRITE, 4, "y", 40, 40))
        found.add(BadPointer(at, Access.READ, 4, Pointer.NULL))
        found.add(ExplainedFinding(at, "misuse", Explanation(f"a count of {size} is too small")))
        found.add(ExplainedFinding(at, "misuse", Explanation("the queue is empty")))
    problems = found.problems("")
    assert ["2 times" in problem.message for problem in problems] == [True] * 5
    assert "reads x[10] at k.asc:1; x has room for 10 elements" in problems[0].message


def test_a_finding_of_a_pipe_with_a_table_can_be_a_warning():
    save("DataCopy(xLocal, xGm, 64);\n", "add.cpp")
    copy, found = Origin(Place("add.cpp", 1, "CopyIn"), (3, 0, 0), pipe="MTE2", call="DataCopy"), LaunchReport()
    buffers = NoteTable("buffers in UB", (("inQueueX", "256 bytes"), ("tmp", "32 bytes")))
    explanation = Explanation("a copy is rounded down", (step(copy, "writes xLocal"),), (buffers,), "use DataCopyPad")
    found.add(ExplainedFinding(copy, "misaligned", explanation, is_warning=True), count=2, blocks=[(4, 0, 0)])
    (problem,) = found.problems("")
    assert (problem.core_type, problem.block, problem.thread, problem.severity) == ("aiv", (3, 0, 0), None, "warning")
    assert report(problem) == (
        "add.cpp:1: misaligned: a copy is rounded down [warning]\n"
        "  DataCopy (block 3 pipe MTE2) writes xLocal\n"
        "    at add.cpp:1 in CopyIn\n"
        "    1 | DataCopy(xLocal, xGm, 64);\n"
        "  note: buffers in UB:\n"
        "          inQueueX  256 bytes\n"
        "          tmp       32 bytes\n"
        "  note: 2 times in blocks 3-4\n"
        "  fix: use DataCopyPad"
    )


def test_a_long_list_of_threads_fits_a_line():
    all_but_first_lanes = [(x, 0, 0) for x in range(1024) if x % 32]
    assert ranges(all_but_first_lanes) == "1-31,33-63,65-95,97-127,129-159,161-191,193-223,225-255,...,993-1023"
