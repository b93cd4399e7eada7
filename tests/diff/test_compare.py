"""`asc_dump.compare`."""

import os
import subprocess
import sys
from pathlib import Path

import ml_dtypes
import numpy as np
import pytest

import asc_dump
from tests import dumps
from tests.diff.helpers import L0C, dump, fractals, numbers, spoilt
from tests.running import ROOT, save

ARRAY = numbers(4, 64)
BAD = spoilt(ARRAY, (2, 9))


def test_a_dump_against_golden_data():
    path = Path(dump([(block, row[:32]) for block, row in enumerate(BAD)]))
    np.save("golden.npy", ARRAY)
    for golden, at in ((ARRAY, "block, :"), (Path("golden.npy"), {2: "block*64"}), (ARRAY.tolist(), "auto")):
        result = asc_dump.compare(path, golden={2: golden}, at=at)
        (found,) = result.differences
        assert (found.desc, found.block, found.occurrence, found.count) == (2, (2, 0, 0), 0, 1)
        assert (found.first, found.coordinates, found.actual, found.pattern) == (9, (2, 9), 96, None)
        assert (result.ok, bool(result), isinstance(found, asc_dump.Difference)) == (False, False, True)
        assert str(result).startswith("First difference: desc 2, block 2")
        assert "covered 50%" in str(result)
    assert asc_dump.compare(path, golden={2: ARRAY}, at="block,", atol=100).ok
    assert asc_dump.compare(path, golden={2: ARRAY}, at="block,", block=[0, 1, 3]).ok
    assert asc_dump.compare(path, path, core_type="aiv", occurrence=0).ok


def test_arrays():
    assert asc_dump.compare(ARRAY, ARRAY.astype(np.float64)).ok
    assert asc_dump.compare(BAD.T[::-1], ARRAY.T[::-1]).differences[0].coordinates == (54, 2)
    assert asc_dump.compare(BAD.tobytes(), ARRAY.tobytes(), dtype=np.float16, shape=(4, 64)).differences[0].first == 137
    assert asc_dump.compare(ARRAY.astype(ml_dtypes.bfloat16), ARRAY, tolerance="cann").ok
    assert not asc_dump.compare(ARRAY.astype(ml_dtypes.bfloat16), ARRAY, rtol=1e-4, atol=0).ok
    assert asc_dump.compare(BAD, ARRAY, max_bad=0.01).ok
    assert asc_dump.compare(3, 4).differences[0].coordinates == (0,)
    assert asc_dump.compare(fractals(ARRAY, 8), ARRAY, layout="nz", c0=8).ok
    assert asc_dump.compare(dump([(0, fractals(ARRAY))], position=L0C), ARRAY, layout="nz").ok


def test_torch_tensors():
    torch = pytest.importorskip("torch")
    actual = torch.tensor(BAD, dtype=torch.bfloat16, requires_grad=True)
    assert [found.coordinates for found in asc_dump.compare(actual.T, torch.tensor(ARRAY).T).differences] == [(9, 2)]


def test_ok_is_the_command_s_exit_code_of_0():
    cut = save(Path(dump(enumerate(ARRAY))).read_bytes() + b"\2\0\0\0\x40\1", "cut")
    failed = ROOT / "samples/failed_assert.dump.bin"
    for path, cause in (
        (cut, "truncated"),
        (failed, "ASSERT"),
        (save(dumps.stream(), "empty"), "nothing was compared"),
    ):
        result = asc_dump.compare(path, path)
        assert (result.ok, result.differences, cause in str(result)) == (False, [], True)


@pytest.mark.parametrize(
    "options",
    [
        {"at": "open('x')"},
        {"rtol": -1},
        {"atol": np.nan},
        {"dtype": "str"},
        {"layout": "zn"},
        {"c0": 0},
        {"c0": 10**30},
        {"rtol": "1"},
        {"shape": "4,64"},
        {"golden": [1, 2]},
        {"golden": {"2": "golden.npy"}},
        {"block": "x"},
    ],
    ids=str,
)
def test_a_wrong_argument(options):
    with pytest.raises(asc_dump.UsageError, match=f"^{next(iter(options))}: "):
        asc_dump.compare(ARRAY, ARRAY, **options)


def test_inputs_that_cannot_be_used():
    for sides in (("absent", "absent"), (ARRAY, "absent"), (ARRAY, ["text"]), (ARRAY, [[1], [1, 2]])):
        with pytest.raises(asc_dump.InputError):
            asc_dump.compare(*sides)
    with pytest.raises(ValueError, match="EXPECTED"):
        asc_dump.compare(ARRAY)


def test_importing_the_package_does_not_load_numpy():
    subprocess.run([sys.executable, "-c", "import asc_dump, sys; assert 'numpy' not in sys.modules"], check=True)


USER_TESTS = """
import unittest
import asc_dump

def test_unrelated():
    exec("assert 0", {}, type("Names", (dict,), {"values": None})())

def test_it():
    assert asc_dump.compare([1.0, 2, 3], [1.0, 5, 3]).ok

class Case(unittest.TestCase):
    def test_it(self):
        result = asc_dump.compare([1.0], [7.0])
        self.assertTrue(result.ok)
"""


def test_a_failed_assert_shows_the_whole_report():
    command = [sys.executable, "-m", "pytest", "-p", "asc_dump.pytest_plugin", save(USER_TESTS, "test_it.py")]
    done = subprocess.run(
        command, capture_output=True, text=True, env={**os.environ, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    )
    assert "3 failed" in done.stdout
    assert str(asc_dump.compare([1.0, 2, 3], [1.0, 5, 3])) in done.stdout
    assert str(asc_dump.compare([1.0], [7.0])) in done.stdout
