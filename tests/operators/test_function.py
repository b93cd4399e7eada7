"""cpp_operator."""

import ml_dtypes
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from asc_dump.simt import Device, KernelFailure, OperatorError, RefusedInput, cpp_operator
from tests.cpp.compilers import needs_compiler
from tests.operators.helpers import ACCUMULATE, AFFINE, POSITIVES

pytestmark = needs_compiler


@pytest.fixture(scope="module")
def affine():
    return cpp_operator(AFFINE)


@settings(max_examples=10)
@given(shape=st.lists(st.integers(1, 8), max_size=3))
def test_it_returns_an_array_of_the_inferred_shape(affine, shape):
    x = np.asarray(np.random.default_rng(0).random(shape, np.float32)).T
    y = affine(x, None, alpha=2)
    assert y.shape == x.shape
    np.testing.assert_array_equal(y, 2 * x)


def test_inputs_go_by_name_too_and_out_is_filled(affine):
    x, out = np.arange(4, dtype=np.float16), np.zeros((4, 2), np.float16)[:, 0]
    assert affine(x, bias=np.float16([1]), alpha=np.float32(2), out=out) is out
    assert out.tolist() == [1, 3, 5, 7]


def test_a_finding_raises_with_the_tiling(affine):
    with pytest.raises(KernelFailure, match=r"share\.per_block=2 ") as failure:
        affine(np.ones(5, np.float32), fault="tail")
    assert [finding.code for finding in failure.value.findings] == ["out-of-bounds"]


def test_bad_input_raises_and_the_operator_stays_usable(affine):
    with pytest.raises(RefusedInput, match="at most 700"):
        affine(np.ones(701, np.float32))
    with pytest.raises(OperatorError, match="x is float64"):
        affine(np.ones(4))
    with pytest.raises(OperatorError, match="division by zero"):
        affine(np.ones(1, np.float32), fault="division")
    with pytest.raises(OperatorError, match="3 inputs are too many"):
        affine(1, 2, 3)
    with pytest.raises(KernelFailure, match="timeout"), Device(timeout=0.3):
        affine(np.ones(10, np.float32), fault="host_loop")
    assert affine(np.ones(1, np.float32), alpha=3).tolist() == [3]


def test_lists_and_an_output_in_place():
    total, parts = np.int32([1, 2]), [np.int32([10, 20]), np.int32([300, 400])]
    same, doubled = cpp_operator(ACCUMULATE)(total, parts, 3)
    assert same is total
    assert (total.tolist(), [each.tolist() for each in doubled]) == ([931, 1262], [[120, 140], [700, 900]])


def test_only_a_preset_output_may_be_read(capsys):
    x, total = np.array([1, -2, 3], ml_dtypes.bfloat16), np.float32([10])
    values, _, unused = cpp_operator(POSITIVES, preset=["sum"])(x, out=(None, total, None))
    assert (values.tolist(), total.tolist(), unused) == ([1, 3], [14], None)
    assert capsys.readouterr().out == "[AIV Block 0/1] 2 positive\n"
    with pytest.raises(KernelFailure, match="uninitialized"):
        cpp_operator(POSITIVES)(x, out=(None, total, None))
