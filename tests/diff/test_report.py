import re
from xml.etree import ElementTree

import numpy as np
import pytest

from tests import dumps
from tests.diff.helpers import dump, golden, numbers, spoilt
from tests.running import on_terminal, run, save

ARRAY = numbers(6, 32)
ROWS = "--at=block*2+n,:"


def partial_dump():
    return dump([(0, ARRAY[0]), (0, ARRAY[1, :16]), (1, ARRAY[2] * 0), (1, spoilt(ARRAY[3], 4)), (2, ARRAY[4])])


def test_the_maps_show_what_agrees_differs_and_was_not_dumped():
    text = run("diff", partial_dump(), golden(ARRAY), ROWS).text
    assert "  0 ..\n  1 XX\n  2 .-\n  . agrees   X differs   - not dumped\n" in text
    rows = ["." * 32, "." * 16 + "-" * 16, "X" * 32, "....X" + "." * 27, "." * 32, "-" * 32]
    assert "".join(f"  {number} {row}\n" for number, row in enumerate(rows)) in text
    assert "  pattern zeros: it is all zero\n  usual cause: dumped before the copy ended" in text


def test_a_tensor_that_one_run_lacks_is_on_the_map():
    text = run("diff", dump([(0, ARRAY[0]), (1, ARRAY[0])]), dump([(0, ARRAY[0]), (1, ARRAY[0])] * 2, "more")).text
    assert "  0-1 .-\n" in text


@pytest.mark.parametrize("columns", [None, 50, 80, 120])
def test_no_line_is_too_long_and_no_number_is_broken(columns):
    array = numbers(300, 1001).astype(np.float32) * np.float32(1e-3)
    tiles = [(row, array[row] + np.float32(row % 2 * 1.2345678e10)) for row in range(200)]
    words = ["diff", dump(tiles), golden(array), "--at", "block,"]
    text = on_terminal(*words, columns=columns, env={"NO_COLOR": "1"}) if columns else run(*words).text
    assert max(map(len, text.splitlines())) <= (columns or 80)
    for whole in ("200,200", "300,300", "[1, 0]", "1.23456778e+10", "66.7%"):
        assert whole in text
    assert not re.search(r"\d,\n *\d{3}\b(?!,|;|\n)", text)


def test_junit():
    frames = [dumps.tensor(spoilt(ARRAY, (1, 2)), 2), dumps.tensor(ARRAY, 3)]
    np.save(odd := "a<b\x1b.npy", ARRAY[:2])
    words = ["diff", save(dumps.vector_stream(*frames)), golden(ARRAY), "--junit", "report.xml"]
    assert run(*words, f"--golden=3={odd}").code == 1
    suite = ElementTree.parse("report.xml").find("testsuite")
    failures = {case.get("name"): case.find("failure").text for case in suite.iter("testcase")}
    assert (list(failures), suite.get("failures")) == (["desc 2", "desc 3"], "2")
    assert ("[1, 2]: actual 96" in failures["desc 2"], "a<b\\x1b.npy" in failures["desc 3"]) == (True, True)

    assert run("diff", "dump.bin", "dump.bin", "--junit", "report.xml").code == 0
    suite = ElementTree.parse("report.xml").find("testsuite")
    assert (suite.get("tests"), suite.get("failures"), "no difference" in suite.findtext("system-out")) == (
        "1",
        "0",
        True,
    )
    assert run("diff", "dump.bin", "dump.bin", "--desc", "9", "--junit", "report.xml").code == 1
    assert ElementTree.parse("report.xml").getroot().get("failures") == "1"
    assert run(*words[:-1], "golden.npy").code == 2
