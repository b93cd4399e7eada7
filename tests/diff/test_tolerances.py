"""The vendor's rule, the warning about zeros, and what a log does to values."""

from pathlib import Path

import ml_dtypes
import numpy as np
import pytest

from asc_dump.wire.elements import BY_NAME
from tests import dumps
from tests.diff.helpers import bad_elements, differences, dump, golden, numbers, spoilt
from tests.running import run, save

CANN = "--tolerance=cann"
ARRAY = numbers(4, 64).astype(np.float32)


@pytest.mark.parametrize(
    ("dtype", "limit"),
    [
        (np.float32, 2**-13),
        (np.float16, 2**-10),
        (ml_dtypes.bfloat16, 2**-7),
        (ml_dtypes.float8_e4m3fn, 2**-3),
        (ml_dtypes.float8_e5m2, 2**-2),
    ],
)
@pytest.mark.parametrize(("everywhere", "once", "count"), [(0.9, 0.9, 0), (1.1, 1.1, 64), (0, 9.9, 0), (0, 10.1, 1)])
def test_the_vendor_s_rule(dtype, limit, everywhere, once, count):
    errors = np.full(64, everywhere * limit)
    errors[7] = once * limit
    np.save("actual.npy", np.ones(64, dtype))
    np.save("expected.npy", 1 / (1 + errors))
    found = differences("actual.npy", "expected.npy", CANN, "--dtype", np.dtype(dtype).name)
    assert sum(difference["count"] for difference in found) == count
    assert all(("mean relative error" in difference["message"]) == (count == 64) for difference in found)


def test_the_vendor_s_mean_is_over_all_the_golden_data():
    actual = ARRAY.copy()
    actual[1] *= np.float32(1 + 3 * 2**-13)
    assert differences(dump(enumerate(actual)), golden(ARRAY), CANN) == []
    assert bad_elements("dump.bin", dump(enumerate(ARRAY), "expected"), CANN) == [(64, [0])]
    actual[2] *= np.float32(1 + 3 * 2**-13)
    assert bad_elements(dump(enumerate(actual)), golden(ARRAY), CANN) == [(64, [1, 0]), (64, [2, 0])]


def test_where_the_vendor_s_rule_does_not_reach():
    assert bad_elements(dump([(0, np.int32([10**6]))]), golden([10**6 + 1]), CANN) == [(1, [0])]
    assert bad_elements(dump([(0, np.float32([np.nan, 1]))]), golden([1.0, 1.0]), CANN) == [(1, [0])]
    assert "no limit for float64" in run("diff", "golden.npy", "golden.npy", CANN).err
    assert run("diff", "golden.npy", "golden.npy", CANN, "--rtol", "1").code == 2


@pytest.mark.parametrize(
    ("array", "words", "cause"),
    [
        (ARRAY * 1e-7, [], "within the tolerance of zero"),
        (ARRAY, ["--atol", "9"], "within the tolerance of zero"),
        (ARRAY * 0, [], "are all zero"),
        (spoilt(ARRAY * 0, (3, 3)), ["--max-bad", "5%"], "--max-bad excuses"),
        (spoilt(ARRAY * 1e-7, (3, 3)), [], None),
        (ARRAY * 1e-7, [CANN], None),
        (ARRAY * 1e-7, ["--atol", "0"], None),
    ],
)
def test_a_warning_when_zeros_would_pass(array, words, cause):
    for expected in (golden(array), dump(enumerate(array), "expected")):
        result = run("diff", dump(enumerate(array)), expected, *words)
        assert (result.code, "all zeros would pass" in result.err) == (0, bool(cause))
        assert (cause or "") in result.err


def log_of(*frames):
    return save(run("decode", save(dumps.vector_stream(*frames))).out, "run.log")


@pytest.mark.parametrize("name", ["bfloat16", "float8_e5m2", "float8_e4m3fn", "hifloat8", "float8_e8m0", "complex32"])
def test_a_log_s_values_are_rounded_back_to_their_type(name):
    element = BY_NAME[name]
    data = np.arange(0, 1 << 16, 7, dtype="<u2")[:9000].tobytes() if element.bits > 8 else bytes(range(256))
    log = log_of(dumps.tensor(data, dtype=element.code))
    assert differences(log, "dump.bin", "--rtol", "0", "--atol", "0") == []
    values = element.values(data)
    magnitudes = abs(np.where(np.isfinite(values), values, 0))
    at = int(np.flatnonzero((magnitudes > 0.001) & (magnitudes < 0.01))[-1])
    (found,) = differences(log, "--golden", f"0={golden(spoilt(values, at))[11:]}")
    assert found["actual"] == ([values[at].real, values[at].imag] if name == "complex32" else values[at])


def test_a_shape_smaller_than_the_dump_hides_values_from_a_log():
    log = log_of(*(dumps.tensor(row, 2, shape=(2, 8)) for row in ARRAY))
    for expected in ([log], ["dump.bin"], [golden(ARRAY), "--at", "n, :"]):
        result = run("diff", log, *expected)
        assert (result.code, "192 elements could not be compared" in result.err) == (0, True)
    assert differences("dump.bin", log) == []
    assert bad_elements(log, golden(spoilt(ARRAY, (2, 15)))) == [(1, [2, 15]), (192, None)]
    assert bad_elements(log, golden(spoilt(ARRAY, (2, 16)))) == [(192, None)]
    log_of(*(dumps.tensor(row, 2, shape=(2, 8)) for row in spoilt(ARRAY, (2, 15))))
    good = save(dumps.vector_stream(*(dumps.tensor(row, 2, shape=(2, 8)) for row in ARRAY)), "good")
    assert bad_elements(log, good) == bad_elements(good, log) == [(1, [1, 7])]


def test_the_values_that_a_cut_tensor_still_has_are_compared():
    Path("log").write_text("DumpTensor: desc=2, addr=0, data_type=int8, position=UB, dump_size=4\n1,7,...\n")
    assert bad_elements("log", golden([1, 2, 3, 4])) == [(2, None), (1, [1])]
