import re
from pathlib import Path
from xml.etree import ElementTree

import pytest

from tests import dumps
from tests.inspect.logs import TRAP, WRITE, core, crash, ending, failed_assert
from tests.running import run, save


def cases(data, *options):
    result = run("decode", "--junit", "report.xml", *options, save(data, "input"))
    return result.code, ElementTree.parse("report.xml").findall(".//testcase")


def annotations(data):
    lines = run("decode", "--annotate", "github", save(data, "input")).text.splitlines()
    return [line for line in lines if line.startswith("::")]


def test_cores_that_failed_alike_are_one_failure():
    code, (case,) = cases(crash("Pool_77ab01c4_2", range(8)))
    failure = case.find("failure")
    assert (code, case.get("name"), failure.get("type")) == (1, "fault in Pool at offset 0x40", "fault")
    assert failure.get("message") == f"Kernel Pool failed in aiv blocks 0-7: {WRITE}"
    assert "Likely cause: A copy overran" in failure.text


def test_test_cases_have_distinct_names():
    log = core(0) + core(1, reason=TRAP) + core(2, reason="divide by 0.") + ending()
    log += failed_assert(3, "a") + failed_assert(3, "a (2)")
    _, found = cases(log)
    assert len({case.get("name") for case in found}) == len(found) == 5
    _, found = cases(dumps.stream(*(dumps.simt(f"{n} %d") for n in range(3))), "--fail-on", "warning")
    assert [case.get("name") for case in found] == ["format", "format (2)", "format (3)"]


@pytest.mark.parametrize(
    ("fail_on", "codes"), [("assert", [1, 1]), ("fault", [1, 0]), ("damage", [0, 0]), ("warning", [1, 1])]
)
def test_fail_on(fail_on, codes):
    assert [cases(log, "--fail-on", fail_on)[0] for log in (crash(), failed_assert(0))] == codes


def test_ten_annotations_stand_as_they_are():
    found = annotations("".join(failed_assert(0, line=n) for n in range(1, 11)))
    assert [line.split(",")[1] for line in found] == [f"line={n}" for n in range(1, 11)]


def test_further_annotations_are_folded_into_the_tenth():
    found = annotations("".join(failed_assert(0, line=n) for n in range(1, 13)) + crash())
    assert len(found) == 10
    assert found[0].startswith("::error title=fault in Pool_0 at offset 0x40::")
    assert found[9] == "::error title=4 more errors::" + "%0A".join(f"pool.asc:{n}: assert n > 0" for n in range(9, 13))


@pytest.mark.parametrize(
    "log",
    [
        failed_assert(0, "a % b, " * 2000),
        failed_assert(0, "\u957f" * 3000),
        failed_assert(0).replace("pool.asc", "a," * 2000),
        "".join(failed_assert(0, "x" * 200, line) for line in range(1, 100)),
        crash("k" * 3000, reason="why " * 900),
    ],
    ids=["escapes", "wide characters", "path", "many", "fault"],
)
def test_an_annotation_fits_githubs_limit(log):
    found = annotations(log)
    assert max(len(line.encode()) for line in found) < 4096
    assert found[-1].endswith("... (--junit has the rest)")
    assert not any(re.search("%(?!25|0A|3A|2C)", line) for line in found)


def test_allow_empty_passes_a_folder_with_no_files():
    Path("dumps/printf").mkdir(parents=True)
    refused = run("decode", "dumps")
    assert (refused.code, "--allow-empty" in refused.err) == (2, True)
    for _ in range(2):  # the second time, the folder holds the first report
        assert run("decode", "--allow-empty", "--junit", "dumps/report.xml", "dumps").code == 0
    suite = ElementTree.parse("dumps/report.xml").getroot()
    assert (suite.get("failures"), suite.get("errors")) == ("0", "0")


def test_allow_empty_hides_nothing_else():
    Path("empty").mkdir()
    save(b"\x1f\x8b\x08\0" * 40, "packed/dump.gz")
    failing = save(crash(), "run.log")
    assert [run("decode", "--allow-empty", "empty", path).code for path in ("missing", "packed", failing)] == [2, 2, 1]
