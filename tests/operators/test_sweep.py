"""Sweeps, and the sizes that they try."""

import shlex
import signal
import subprocess
import time
from pathlib import Path
from xml.etree import ElementTree

import pytest

from asc_dump.sim.operators.sizes import likely_sizes, which_pass
from tests.cpp.compilers import needs_compiler
from tests.operators.helpers import AFFINE, simulate
from tests.running import COMMAND, run


def test_likely_sizes_hold_the_ends_and_each_power_of_two_with_its_neighbours():
    sizes = likely_sizes(range(30, 5001), cores=48)
    assert {30, 31, 32, 33, 48 * 8, 48 * 8 + 1, 1023, 1024, 1025, 4095, 4096, 4097, 5000} <= set(sizes)
    assert sizes == sorted(set(sizes))
    assert (sizes[0], sizes[-1]) == (30, 5000)
    assert len(sizes) < 80
    assert likely_sizes(range(100, 140), cores=48) == list(range(100, 140))


@pytest.mark.parametrize(
    ("passing", "failing", "words"),
    [
        ([8, 16, 24], [1, 7, 9, 25], "only multiples of 8 pass"),
        ([8, 16, 24], [1, 32], "only multiples of 8 up to 24 pass"),
        ([64, 72], [8, 65], "only multiples of 8 from 64 pass"),
        ([1, 2, 3], [4, 9], "only sizes up to 3 pass"),
        ([32], [33, 64], "only 32 passes"),
        ([1, 2, 4], [3], "all pass but 3"),
        ([8, 24], [1, 16], "only some multiples of 8 pass: 8, 24"),
        ([0], [1], "only 0 passes"),
    ],
)
def test_words_for_the_sizes_that_pass(passing, failing, words):
    assert which_pass(passing, failing) == words


@needs_compiler
class TestSweep:
    def test_it_folds_a_finding_over_sizes_and_its_command_repeats_it(self):
        outcome = simulate(AFFINE, "--input x=n --sweep n=4-20 --attr fault=tail --junit report.xml --format jsonl")
        assert outcome.code == 1
        assert [each["axes"] for each in outcome.objects] == [{"n": 5}]
        assert "ran 17 sizes, and 12 failed; of those run, only multiples of 4 pass" in outcome.err
        (failure,) = ElementTree.parse("report.xml").iter("failure")
        assert "found at n=5, and at 11 larger sizes" in failure.text
        assert [path.name for path in Path().iterdir()] == ["report.xml"]

        again = run(*shlex.split(outcome.err.partition("to repeat it: asc-dump ")[2].splitlines()[0]))
        assert (again.code, again.objects[0]["tiling"]) == (1, outcome.objects[0]["tiling"])

    def test_it_narrows_down_to_the_smallest_failure_and_finds_the_largest_size_taken(self):
        outcome = simulate(AFFINE, "--input x=n --sweep n=200-5000 --attr fault=late")
        assert "the smallest that failed is n=301;" in outcome.err
        assert "at n=701 the tiling function refuses x=float32:701 y=float32:701: at most 700 elements\n" in outcome.err

    def test_two_axes(self):
        outcome = simulate(AFFINE, "--input x=m,2*n --sweep m=2-3 --sweep n=2-3 --attr fault=tail")
        assert "the smallest that failed is m=3 n=3;" in outcome.err

    def test_a_clean_sweep_passes_and_one_that_runs_nothing_does_not(self):
        outcome = simulate(AFFINE, "--input x=n --sweep n=699-702")
        assert outcome.code == 0
        assert "skipped 2 sizes" in outcome.err
        assert "ran 2 sizes, and none of them failed" in outcome.err
        outcome = simulate(AFFINE, "--input x=n --sweep n=701-702")
        assert outcome.code == 2
        assert "skipped all 2 sizes" in outcome.err

    def test_a_crash_of_the_tiling_function_and_an_assert_are_failures(self):
        outcome = simulate(AFFINE, "--input x=n --sweep n=2-6 --attr fault=division --format jsonl")
        assert (outcome.code, [(each["code"], each["axes"]) for each in outcome.objects]) == (
            1,
            [("exception", {"n": 2})],
        )
        assert "only sizes from 4 pass" in outcome.err
        outcome = simulate(AFFINE, "--input x=n --sweep n=2-6 --attr fault=assert --format jsonl")
        assert (outcome.code, [each["kind"] for each in outcome.objects]) == (1, ["assert"])
        assert "all pass but 5" in outcome.err
        assert "affine.cpp:12 fails at n=5\nasc-dump: tensors: x=float32:5 y=float32:5\n" in outcome.err

    def test_a_timeout_names_the_size_that_hangs(self):
        outcome = simulate(AFFINE, "--input x=n --sweep n=8-12 --attr fault=loop --timeout 1 --format jsonl")
        assert (outcome.code, [(each["code"], each["axes"]) for each in outcome.objects]) == (
            1,
            [("out-of-bounds", {"n": 9}), ("timeout", {"n": 10})],
        )
        assert "the sweep was stopped at n=10" in outcome.err

    def test_ctrl_c_keeps_the_findings_so_far(self):
        options = ["--input", "x=n", "--sweep", "n=9-12", "--attr", "fault=loop"]
        with subprocess.Popen([*COMMAND, "simulate", AFFINE, *options], stderr=subprocess.PIPE, text=True) as process:
            while process.poll() is None and not Path("looping").exists():
                time.sleep(0.05)
            process.send_signal(signal.SIGINT)
            said = process.communicate()[1]
        assert process.returncode == 130
        assert "found at n=9\n" in said
        assert "the sweep was stopped at n=10" in said
