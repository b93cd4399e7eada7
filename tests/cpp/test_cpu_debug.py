"""Programs for the vendor's CPU debugging, and those that launch with ACLRT_LAUNCH_KERNEL."""

from pathlib import Path

import pytest

from tests.cpp.compilers import needs_compiler
from tests.operators.helpers import line_of
from tests.running import ROOT, run, save

pytestmark = needs_compiler

PROGRAM = Path(__file__).with_name("programs") / "cpu_debug.cpp"


@pytest.mark.parametrize(
    ("way", "printed"),
    [("plain", "30 62\n"), ("other key", "45 93\n"), ("host tiling", "30 62\n"), ("output from file", "30 0\n")],
)
def test_a_correct_main_has_no_problem(way, printed):
    outcome = run("simulate", PROGRAM, "--fail-on", "warning", "--", way)
    assert (outcome.code, outcome.text) == (0, printed), outcome.err


@pytest.mark.parametrize(
    ("way", "status", "code", "place", "words"),
    [
        ("overrun", 1, "out-of-bounds", "the load", " x"),
        ("host overrun", 1, "out-of-bounds", "the filling", "128"),
        ("short output", 1, "uninitialized", "the use", "y[31]"),
        ("copied output", 1, "uninitialized", "the use", "y[31]"),
        ("freed twice", 1, "exception", "the freeing", "freed already"),
        ("cube", 1, "unsupported", "the launch", "AIC_MODE"),
        ("ignored script", 0, "exception", "the script", "the command is: exit 3"),
        ("unfilled", 0, "uninitialized", "the load", "reads x, which the test never filled"),
    ],
)
def test_each_fault_is_found_on_its_line(way, status, code, place, words):
    outcome = run("simulate", PROGRAM, "--format", "jsonl", "--", way)
    (problem,) = outcome.objects
    assert (outcome.code, problem["code"], problem["line"]) == (status, code, line_of(PROGRAM, place))
    assert words in problem["message"]


KERNELS = """
#include "kernel_operator.h"
#include "tiling.h"
extern "C" __global__ __aicore__ void fill(GM_ADDR x, Tiling tiling) { *(__gm__ int*)x = tiling.value; }
namespace ops::math {
template <typename T, int factor = 2>
__global__ __aicore__ void show(__gm__ T* x, int64_t more) { printf("%ld\\n", *x * factor + more); }
template __global__ __aicore__ void show<int, 3>(__gm__ int*, int64_t);
}
"""
BOTH_BRANCHES = """
#ifdef ASCENDC_CPU_DEBUG
#include "tikicpulib.h"
#else
#include "aclrtlaunch_fill.h"
#include "aclrtlaunch_show.h"
#endif
#include "tiling.h"
int main() {
    void* x;
    Tiling tiling{7};
    aclrtMalloc(&x, 4, ACL_MEM_MALLOC_HUGE_FIRST);
    return ACLRT_LAUNCH_KERNEL(fill)(1, nullptr, x, &tiling) + ACLRT_LAUNCH_KERNEL(show)<int, 3>(2, nullptr, x, 1);
}
"""


def test_launch_headers_are_generated_from_the_kernels():
    save("struct Tiling { int value; };", "tiling.h")
    outcome = run("simulate", save(BOTH_BRANCHES, "main.cpp"), save(KERNELS, "kernels.cpp"))
    assert (outcome.code, outcome.text) == (0, "[AIV Block 0/2] 22\n[AIV Block 1/2] 22\n"), outcome.err


def test_a_finding_names_the_users_launch_and_not_the_generated_header():
    save("struct Tiling { int value; };", "tiling.h")
    copy = (
        "ACLRT_LAUNCH_KERNEL(fill)(1, nullptr, x, &tiling); aclrtMemcpy(&tiling, 4, x, 4, ACL_MEMCPY_DEVICE_TO_HOST);"
    )
    main = BOTH_BRANCHES.replace("return", f"{copy} return 0;")
    outcome = run("simulate", save(main, "main.cpp"), save(KERNELS, "kernels.cpp"))
    assert "nothing has waited for it\n    at main.cpp:13 in main" in outcome.err


def test_a_run_that_launches_nothing_says_so():
    note = "no kernel was launched"
    assert note in run("simulate", save("int main() {}", "main.cpp")).err
    assert note in run("simulate", save("", "script.py")).err
    assert note not in run("simulate", PROGRAM, "--", "plain").err
    assert note not in run("simulate", ROOT / "samples/hello.py").err


def test_a_launch_header_needs_its_kernel():
    outcome = run("simulate", save(BOTH_BRANCHES, "main.cpp"))
    assert outcome.code == 2
    assert "includes aclrtlaunch_fill.h, and no other source defines a kernel of that name" in outcome.err


def test_without_gtest_the_message_says_what_to_install():
    outcome = run("simulate", save('#include "gtest/gtest.h"', "test.cpp"), "-D", "__has_include_next(name)=0")
    assert outcome.code == 2
    assert "apt install libgtest-dev" in outcome.err
