"""An operator's own unit tests, with nothing but the test's source on the command line."""

from pathlib import Path

from tests.cpp.compilers import needs_compiler, needs_gtest
from tests.operators.helpers import AFFINE, FOLDER, line_of
from tests.running import run, save

pytestmark = needs_compiler

OFFSET = FOLDER / "repository/math/offset/tests/ut/op_kernel/test_offset.cpp"


@needs_gtest
def test_a_repositorys_test_gets_its_kernel_macros_helpers_and_data():
    before = set(FOLDER.rglob("*"))
    outcome = run("simulate", OFFSET, "--", "--gtest_filter=*.right")
    assert outcome.code == 0, outcome.err
    assert "[  PASSED  ] 1 test." in outcome.text
    assert set(FOLDER.rglob("*")) == before
    assert [path.name for path in Path().iterdir()] == ["test_offset.dump.bin"]


@needs_gtest
def test_a_failed_check_is_one_finding_on_its_line():
    outcome = run("simulate", OFFSET, "--format", "jsonl")
    (problem,) = outcome.objects
    assert (outcome.code, problem["code"], problem["line"]) == (1, "exception", line_of(OFFSET, "wrong"))
    assert "the test Offset.wrong fails" in problem["message"]
    assert "Which is: 43" in problem["message"]


@needs_gtest
def test_a_finding_in_another_operators_header_has_that_files_own_path():
    outcome = run("simulate", OFFSET, "--", "--gtest_also_run_disabled_tests", "--gtest_filter=*overrun")
    assert "repository/math/helpers/op_kernel/add.h:7: out-of-bounds" in outcome.err


def test_tiling_structs_are_generated_from_the_host_code():
    outcome = run("simulate", AFFINE / "tests/main.cpp")
    assert (outcome.code, outcome.text) == (0, "2.5\n"), outcome.err


def test_a_test_that_calls_the_host_code_is_pointed_to_the_folder():
    save("", "Add/op_host/add.cpp")
    save("", "Add/op_kernel/add.cpp")
    save("", "Add/tests/ut/op_host/test.cpp")
    test = save('#include "tiling_case_executor.h"\nICPU_RUN_KF(add, 1);', "Add/tests/ut/op_kernel/test.cpp")
    outcome = run("simulate", test)
    assert outcome.code == 2
    assert "simulate its folder, Add\n" in outcome.err
