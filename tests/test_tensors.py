import ml_dtypes
import numpy as np
import pytest

from tests.dumps import tensor, vector_stream
from tests.running import read, run, save

EVERY_BYTE = np.arange(256, dtype=np.uint8)
GRID = np.arange(12, dtype=np.int32)


def values_of(data, code):
    return read(vector_stream(tensor(data, dtype=code)))[0].values


def shown(record, *options):
    return run("decode", save(vector_stream(record)), *options).text.partition("\n")[2]


def assert_same_floats(ours, theirs):
    with np.errstate(invalid="ignore"):
        theirs = theirs.astype(np.float32)
    np.testing.assert_array_equal(ours, theirs)
    np.testing.assert_array_equal(np.signbit(ours[ours == 0]), np.signbit(theirs[theirs == 0]))


@pytest.mark.parametrize(
    ("library", "name", "code"),
    [
        ("ml_dtypes", "float8_e5m2", 35),
        ("ml_dtypes", "float8_e4m3fn", 36),
        ("ml_dtypes", "float8_e8m0fnu", 37),
        ("ml_dtypes", "float4_e2m1fn", 40),
        ("ml_dtypes", "int4", 29),
        ("en_dtypes", "hifloat8", 34),
        ("en_dtypes", "float8_e8m0", 37),
        ("en_dtypes", "float4_e2m1", 40),
        ("en_dtypes", "float4_e1m2", 41),
    ],
)
def test_every_code_of_a_small_type(library, name, code):
    reference = getattr(pytest.importorskip(library), name, None) or pytest.skip(f"this {library} lacks {name}")
    codes = np.stack([EVERY_BYTE & 15, EVERY_BYTE >> 4], axis=1).ravel() if code in (29, 40, 41) else EVERY_BYTE
    assert_same_floats(values_of(EVERY_BYTE, code), codes.view(reference))


def test_every_bfloat16():
    codes = np.arange(2**16, dtype=np.uint16)
    assert_same_floats(values_of(codes.tobytes(), 27), codes.view(ml_dtypes.bfloat16))


def test_documented_hifloat8_values():
    assert values_of(bytes([0x01, 0x08, 0x18, 0x6E, 0x7E, 0xEF]), 34).tolist() == [
        2**-22,
        1,
        0.5,
        32768,
        2**-15,
        -np.inf,
    ]


@pytest.mark.parametrize(
    ("data", "code", "name", "text", "values"),
    [
        (bytes([0, 1, 7]), 12, "bool", "[0, 1, 1]", [0, 1, 1]),
        (np.float16([1, -2]).tobytes(), 33, "complex32", "[1.000000-2.000000j]", [[1, -2]]),
        (np.float32([1, np.inf]).tobytes(), 16, "complex64", "[1.000000+infj]", [[1, "inf"]]),
        (np.float64([0.1, 2]).tobytes(), 17, "complex128", "[0.100000+2.000000j]", [[0.1, 2]]),
        (np.float32([-0.0, -np.nan, -np.inf]), 0, "float32", "[-0.000000, -nan, -inf]", [-0.0, "nan", "-inf"]),
        (b"\xc0\xff", 27, "bfloat16", "[nan]", ["nan"]),
        (np.uint64([2**64 - 1]), 10, "uint64", "[18446744073709551615]", [2**64 - 1]),
        (b"\x01\xfe", 99, "unknown", "[1, 254]", [1, 254]),
    ],
)
def test_text_and_json_and_the_way_back_from_text(data, code, name, text, values):
    assert shown(tensor(data, dtype=code)) == text + "\n"
    (found,) = run("decode", "--format", "jsonl", "dump.bin").objects
    assert (found["dtype"], found["shape"], found["values"]) == (name, None, values)
    assert run("decode", "--format", "jsonl", save(run("decode", "dump.bin").out, "log")).objects[0]["values"] == values


@pytest.mark.parametrize(
    ("shape", "text"),
    [
        ((2, 1, 2), "[[[0,1]],\n[[2,3]]]\n"),
        ((2, 3), "shape is [2, 3], dumpSize is 4, data is not enough.\n[[0,1,2],\n[3,-,-]]\n"),
        ((3,), "shape is [3], dumpSize is 4, dumpSize is greater than shapeSize.\n[0,1,2]\n"),
        ((0, 4), "[0, 1, 2, 3]\n"),
        ((65535,) * 4, "shape is [65535, 65535, 65535, 65535], dumpSize is 4, data is not enough.\n[0, 1, 2, 3]\n"),
    ],
)
def test_shapes(shape, text):
    assert shown(tensor(GRID[:4], shape=shape)) == text


def test_summary():
    values = np.float32([0, -2, 8, np.nan, np.inf, 0])
    expected = "  shape=[2, 3], min=-2, max=8, mean=1.5, zeros=2, nan=1, inf=1\n"
    assert shown(tensor(values, shape=(2, 3)), "--tensors", "summary") == expected
    assert "all zeros" in shown(tensor(np.float16([0, -0.0])), "--tensors", "summary")
    assert shown(tensor(np.float16([np.nan])), "--tensors", "summary") == "  shape=[1], zeros=0, nan=1, inf=0\n"


def test_register_rows():
    values = np.arange(10, dtype=np.float32) / 2
    assert shown(tensor(values), "--tensors", "register") == "0000 : 0 0.5 1 1.5 2 2.5 3 3.5 \n0008 : 4 4.5 \n\n"
    assert shown(tensor(b"\x8f", dtype=29), "--tensors", "register") == "0000 : -1 -8 \n\n"
    pair = shown(tensor(np.arange(64, dtype=np.int64)), "--tensors", "register").splitlines()
    assert (pair[0], pair[8], pair[9], pair[10]) == ("reg[0]:", "0028 : 28 29 30 31 ", "reg[1]:", "0000 : 32 33 34 35 ")


@pytest.mark.parametrize(
    ("shape", "index", "new_shape", "values"),
    [
        ((3, 4), "0:2,::2", [2, 2], [0, 2, 4, 6]),
        ((3, 4), "...,-1", [3], [3, 7, 11]),
        ((3, 4), "[1, 2]", [1], [6]),
        ((), "::-5", None, [11, 6, 1]),
        ((4, 4), "2:,0", [2], [8]),
    ],
)
def test_slices(shape, index, new_shape, values):
    found = run(
        "decode", "--format", "jsonl", "--slice", index, save(vector_stream(tensor(GRID, shape=shape)))
    ).objects[0]
    assert (found["shape"], found["values"]) == (new_shape, values)


def test_a_slice_that_does_not_fit_says_so():
    result = run("decode", "--slice", "0,0", save(vector_stream(tensor(GRID[:2]))))
    assert result.text.endswith("[0, 1]\n")
    assert "--slice does not fit the shape [2]" in result.err


def test_values_cannot_be_changed():
    with pytest.raises(ValueError, match="read-only"):
        values_of(b"\1", 34)[0] = 0
