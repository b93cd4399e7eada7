"""The vendor's rule, the default atol, the warning about zeros, and what a log does to values."""

from pathlib import Path

import ml_dtypes
import numpy as np
import pytest

import asc_dump
from asc_dump.wire.elements import BY_NAME
from tests import dumps
from tests.diff.helpers import bad_elements, differences, dump, golden, numbers, spoilt
from tests.running import run, save

CANN = "--tolerance=cann"
ARRAY = numbers(4, 64).astype(np.float32)


VENDOR_TYPES = [
    (np.float32, 2**-13, 0.01),
    (np.float16, 2**-10, 0.1),
    (ml_dtypes.bfloat16, 2**-7, 0.1),
    (ml_dtypes.float8_e4m3fn, 2**-3, 1),
    (ml_dtypes.float8_e5m2, 2**-2, 1),
]


def vendor_differences(actual, expected):
    np.save("actual.npy", actual)
    np.save("expected.npy", expected)
    return differences("actual.npy", "expected.npy", CANN, "--dtype", actual.dtype.name)


@pytest.mark.parametrize(("dtype", "limit", "cap"), VENDOR_TYPES)
@pytest.mark.parametrize(("off", "by", "count"), [(200, 0.99, 0), (2, 1.01, 0), (3, 1.01, 3)])
def test_the_vendor_s_rule_needs_99_in_100_to_match(dtype, limit, cap, off, by, count):
    actual, expected = np.ones(200, dtype), np.ones(200)
    expected[:off] = (1 - by * limit) / (1 + by * limit)  # its error is `by` times T + T * expected
    found = vendor_differences(actual, expected)
    assert sum(difference["count"] for difference in found) == count
    assert all("3 of 200 do not match" in difference["message"] for difference in found)


@pytest.mark.parametrize(("dtype", "limit", "cap"), VENDOR_TYPES)
@pytest.mark.parametrize(("by", "count"), [(0.75, 0), (1.25, 1)])
def test_the_vendor_s_cap_holds_for_every_element(dtype, limit, cap, by, count):
    actual, expected = np.zeros(200, dtype), np.zeros(200)
    actual[[5, 7]] = 2 * limit, by * cap  # the first is among the 1% that may differ
    found = vendor_differences(actual, expected)
    assert [(difference["count"], difference["first"]) for difference in found] == [(1, 7)] * count


@pytest.mark.parametrize(("dtype", "value"), [(np.float32, 50_000), (np.float16, 100), (ml_dtypes.bfloat16, 100)])
@pytest.mark.parametrize(("steps", "count"), [(32, 0), (33, 1)])
def test_the_vendor_s_cap_is_32_steps_for_large_values(dtype, value, steps, count):
    expected = np.full(200, value, dtype)
    actual = expected.copy()
    actual.view(f"u{actual.itemsize}")[7] += steps
    assert len(vendor_differences(actual, expected)) == count


def test_a_right_float32_matmul_passes_the_vendor_s_rule():
    a, b = np.random.default_rng(0).uniform(-5, 5, (2, 128, 128)).astype(np.float32)
    summed_in_order = np.cumsum(a[:, :, None] * b, axis=1, dtype=np.float32)[:, -1]
    assert vendor_differences(summed_in_order, a.astype(np.float64) @ b) == []


def test_the_vendor_s_share_is_of_all_the_golden_data_or_of_each_tensor_of_a_run():
    actual = ARRAY.copy()
    actual[1, :2] += 0.005
    assert (
        "2 bad elements passed under the vendor's rule"
        in run("diff", dump(enumerate(actual)), golden(ARRAY), CANN).text
    )
    assert bad_elements("dump.bin", dump(enumerate(ARRAY), "expected"), CANN) == [(2, [0])]
    actual[2, 9] += 0.005
    assert bad_elements(dump(enumerate(actual)), golden(ARRAY), CANN) == [(2, [1, 0]), (1, [2, 9])]


@pytest.mark.parametrize(
    ("dtype", "value"),
    [(np.float16, 5e-5), (np.float16, 6e-8), (np.float32, 1e-7), (np.float32, 1e-44), (ml_dtypes.bfloat16, 1e-20)],
)
@pytest.mark.parametrize("share", [1, 0.01])
def test_zeros_never_pass_by_default(dtype, value, share):
    expected = np.zeros(200, dtype)
    expected[: int(200 * share)] = value
    expected[-1] = np.inf
    actual = np.where(np.isfinite(expected), 0, expected).astype(dtype)
    assert sum(difference.count for difference in asc_dump.compare(actual, expected).differences) == min(
        200 * share, 199
    )


@pytest.mark.parametrize("scale", [1, 1e-2, 5e-5])
def test_a_right_result_with_values_near_zero_passes_at_any_magnitude(scale):
    a, b = np.random.default_rng(0).standard_normal((2, 4096))
    b[:20] = a[:20] * (1 + 1e-6)
    actual = (np.float32(a * scale) - np.float32(b * scale)).astype(np.float16)
    assert asc_dump.compare(actual, (a - b) * scale).ok
    assert asc_dump.compare(np.float32(a * scale) - np.float32(b * scale), (a - b) * scale).ok


def test_a_large_value_does_not_widen_the_tolerance_of_the_others():
    assert not asc_dump.compare(np.float16([60_000, 0.501]), np.float16([60_000, 0.5])).ok


def test_the_default_atol_follows_the_values_that_are_compared():
    array = np.float16([[1] * 64, [5e-5] * 64])
    zeros = dump([(1, np.zeros(64, np.float16))])
    assert bad_elements(zeros, golden(array), "--at", "block, :") == [(64, [1, 0])]
    both = [dumps.tensor(row, desc) for desc, row in enumerate(array)]
    good, bad = (
        save(dumps.vector_stream(both[0], last), name)
        for last, name in [(both[1], "good"), (dumps.tensor(array[1] * 0, 1), "bad")]
    )
    report = run("diff", bad, good)
    assert (report.code, "Tolerance for float16 in desc 0: rtol 0.001, atol 0.0001" in report.text) == (1, True)


def test_tiles_of_small_values_are_placed_by_their_values():
    array = ARRAY * np.float32(1e-8)
    assert differences(dump((n % 2, row) for n, row in enumerate(array[:, :32])), golden(array), "--at=auto") == []


def test_where_the_vendor_s_rule_does_not_reach():
    assert bad_elements(dump([(0, np.int32([10**6]))]), golden([10**6 + 1]), CANN) == [(1, [0])]
    assert bad_elements(dump([(0, np.float32([np.nan, 1]))]), golden([1.0, 1.0]), CANN) == [(1, [0])]
    assert "no limit for float64" in run("diff", "golden.npy", "golden.npy", CANN).err
    assert run("diff", "golden.npy", "golden.npy", CANN, "--rtol", "1").code == 2


@pytest.mark.parametrize(
    ("array", "words", "cause"),
    [
        (ARRAY * 1e-7, [], None),
        (ARRAY * 1e-7, [CANN], "within the tolerance of zero"),
        (spoilt(ARRAY * 0, (3, 3)) * 5e-5, [CANN], "the vendor's rule excuses"),
        (ARRAY, ["--atol", "9"], "within the tolerance of zero"),
        (ARRAY * 0, [], "are all zero"),
        (spoilt(ARRAY * 0, (3, 3)), ["--max-bad", "5%"], "--max-bad excuses"),
        (spoilt(ARRAY * 1e-7, (3, 3)), [], None),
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


def pto_log(array, decimals, name="pto.log"):
    heading = f"=== DumpTensor [desc=2] GM tensor, dtype={array.dtype}, dumpSize={array.size}, dim=2 ===\n"
    rows = (" ".join(f"{value:8.{decimals}f}" for value in row) + "\n" for row in array.tolist())
    return save(heading + "".join(rows), name)


@pytest.mark.parametrize("dtype", [np.float32, np.float16])
@pytest.mark.parametrize("decimals", [2, 4, 6])
def test_the_allowance_for_a_log_follows_its_decimals(dtype, decimals):
    right = np.random.default_rng(0).normal(scale=0.3, size=(8, 16)).astype(dtype)
    right[0], right[3, 5] = np.inf, 0  # the first row shows no decimals
    wrong = right.copy()
    wrong[3, 5] = 2 * 10.0**-decimals
    exact = ["--rtol", "0", "--atol", "0"]
    for expected in (golden(right), dump([(0, right)]), pto_log(right, 6, "other.log")):
        assert differences(pto_log(right, decimals), expected, *exact) == []
        assert [found["first"] for found in differences(pto_log(wrong, decimals), expected, *exact)] == [53]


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
