from functools import cache
from pathlib import Path

import ml_dtypes
import numpy as np
import pytest

from asc_dump.simt import BuildError, Device, KernelFailure, LaunchError, cpp_kernel
from tests.cpp.compilers import needs_compiler
from tests.running import ROOT, run, save

pytestmark = needs_compiler

SOURCE = Path(__file__).with_name("programs") / "launched.asc"
TILING = np.array((2, 1.5), [("rows", "i4"), ("fill", "f4")])


@cache
def built(name):
    return cpp_kernel(SOURCE, name, define={"OFFSET": 1})


def test_it_changes_arrays_in_place_and_returns_messages(each_compiler, capsys):
    x = np.arange(1000, dtype=np.float32).reshape(10, 100)
    result = cpp_kernel(ROOT / "samples/scale.asc", "scale<float, 4>")[4, 256](x, x.size)
    np.testing.assert_array_equal(x.ravel(), 4 * np.arange(1000))
    assert result.text == capsys.readouterr().out == "scaled 1000 values\n"


@pytest.mark.parametrize(
    ("name", "dtype"), [("half", np.float16), ("bfloat16_t", ml_dtypes.bfloat16), ("int64_t", np.int64)]
)
def test_element_types_against_numpy(name, dtype, each_compiler):
    x, y = (np.random.default_rng(seed).uniform(-99, 99, 64).astype(dtype) for seed in (1, 2))
    expected = y + dtype(3) * x
    cpp_kernel(SOURCE, f"ops::axpy<{name}>", define={"OFFSET": 1})[1, 64](x, y, 3, 64)
    assert y.tobytes() == expected.tobytes()


FLOATS = np.zeros(4, np.float32)


@pytest.mark.parametrize(
    ("arguments", "error", "words"),
    [
        (
            (FLOATS, np.zeros(4), 1, 4),
            TypeError,
            r"parameter 2 \(y\) .* points to float32, and the array holds float64",
        ),
        ((FLOATS.astype(">f4"), FLOATS, 1, 4), TypeError, "holds >f4"),
        (([0.0], FLOATS, 1, 4), TypeError, "takes a numpy array, not list"),
        ((FLOATS[::2], FLOATS, 1, 2), ValueError, "contiguous"),
        ((FLOATS, FLOATS, "1", 4), TypeError, "is float32, and the argument is str"),
        ((FLOATS, FLOATS, 1, 4.0), TypeError, "is uint8, and the argument is float"),
        ((FLOATS, FLOATS, 1, 256), OverflowError, "cannot hold 256"),
        ((FLOATS, FLOATS, 1), TypeError, "takes 4 arguments, not 3"),
        ((FLOATS + 1, np.frombuffer(bytes(16), np.float32), 1, 4), ValueError, "read-only"),
    ],
)
def test_wrong_arguments(arguments, error, words):
    with pytest.raises(error, match=words):
        built("ops::axpy<float>")[1, 4](*arguments)


def test_arrays_that_overlap_are_one_buffer():
    axpy, x = built("ops::axpy<float>"), np.ones(5, np.float32)
    axpy[1, 4](x, x, 2, 4)
    assert x.tolist() == [3, 3, 3, 3, 1]
    with pytest.raises(KernelFailure, match="race"):
        axpy[1, 4](x[:-1], x[1:], 2, 4)


@pytest.mark.parametrize(
    ("x", "words"),
    [
        (None, "a null pointer"),
        (FLOATS[:0], "room for 0 elements"),
        (np.ones(9, "f4")[:3], "room for 3 elements"),
    ],
)
def test_a_kernel_gets_no_more_than_its_array(x, words):
    with pytest.raises(KernelFailure, match=words):
        built("ops::axpy<float>")[1, 4](x, FLOATS.copy(), 1, 4)


@pytest.mark.parametrize(("name", "threads"), [("hybrid", 1), ("fill_rows", 2)])
def test_hybrid_kernels_and_their_functions(name, threads):
    out = np.zeros((6, 4), np.float32)
    built(name)[3, threads, 8](out, TILING)
    assert out.tolist() == [[2.5, 0, 0, 1]] * 4 + [[0] * 4] * 2
    with pytest.raises(TypeError, match="is Tiling, of 8 bytes"):
        built(name)[3, threads, 8](out, np.zeros(2, np.int32))


def test_a_vector_of_three_takes_the_room_of_four():
    points = np.arange(8, dtype=np.float32).reshape(2, 4)
    built("rotate")[1, 2](points)
    assert points[:, :3].tolist() == [[1, 2, 0], [5, 6, 4]]
    with pytest.raises(TypeError, match=r"float32x3, of 16 bytes.* \(n, 4\), not \(4, 3\)"):
        built("rotate")[1, 2](np.zeros((4, 3), np.float32))


@pytest.mark.parametrize(("how", "code"), [(1, "exception"), (2, "timeout")])
def test_a_crash_or_a_hang_is_only_a_failure(how, code):
    misbehave, progress = built("misbehave"), np.zeros(1, np.int32)
    with Device(timeout=2), pytest.raises(KernelFailure) as failure:
        misbehave[1, 1](progress, how)
    assert [(finding.code, finding.line) for finding in failure.value.findings] == [(code, 32 + how)]
    assert progress == 1


@pytest.mark.parametrize(
    ("shape", "words"), [((1, 9), "launch bound of 8"), ((0, 1), "at least 1"), ((1, 1, 1 << 18), "216 KB")]
)
def test_limits(shape, words):
    with pytest.raises(LaunchError, match=words):
        built("misbehave")[shape](np.zeros(1, np.int32), 0)


def test_a_name_that_is_no_kernel():
    with pytest.raises(BuildError, match="lacking"):
        built("lacking")


def test_in_a_script_it_shares_the_rings():
    script = f"""import numpy as np
from asc_dump.simt import cpp_kernel, kernel, printf
kernel(lambda: printf("python\\n"))[1, 1]()
cpp_kernel({str(ROOT / "samples/scale.asc")!r}, "scale<float, 4>")[1, 8](np.ones(8, np.float32), 8)
"""
    assert run("simulate", save(script, "both.py")).code == 0
    assert run("decode", "both.dump.bin").text == "python\nscaled 8 values\n"
