import numpy as np
import pytest

from asc_dump.analysis.diff.pairs import CHUNK
from tests.diff.helpers import differences, dump, golden, numbers, spoilt

ARRAY = numbers(4, 8, 16)
BEFORE, RIGHT = ARRAY[1], ARRAY[2]
NOISE = numbers(8, 16, seed=1) + np.float16(9)
LATE = np.arange(128).reshape(8, 16) >= 100

TILES = {
    "zeros": (RIGHT * 0, "zeros", "all zero"),
    "stale": (BEFORE, "stale", "previous"),
    "rolled": (np.roll(RIGHT, 8), "shifted", "8 elements late"),
    "read early": (ARRAY.ravel()[259:][:128].reshape(8, 16), "shifted", "3 elements early"),
    "filled": (np.pad(RIGHT.ravel(), (16, 0))[:128].reshape(8, 16), "shifted", "16 elements late"),
    "doubled": (RIGHT * 2, "scaled", "times 2"),
    "negated": (-RIGHT, "scaled", "times -1"),
    "rounded scale": (RIGHT * np.float16(0.0884), "scaled", "times 0.088"),
    "transposed": (RIGHT.T.reshape(8, 16), "transposed", "[8, 16]"),
    "tail of noise": (np.where(LATE, NOISE, RIGHT), "tail", "up to index 100"),
    "tail of zeros": (np.where(LATE, 0, RIGHT), "tail", "up to index 100"),
    "tail of the last tile": (np.where(LATE, BEFORE, RIGHT), "tail", "up to index 100"),
    "noise": (NOISE, None, ""),
    "one element": (spoilt(RIGHT, (3, 3)), None, ""),
    "a wrong head": (np.where(LATE, RIGHT, NOISE), None, ""),
    "a wrong row": (spoilt(RIGHT, 5), None, ""),
    "a little noise": (RIGHT * (1 + numbers(8, 16, seed=2) / 1500), None, ""),
}
# One more wrong element leaves something that the pattern does not explain.
TILES |= {
    f"{name}, and more": (spoilt(TILES[name][0], (3, 3)), None, "")
    for name in ("zeros", "stale", "rolled", "doubled", "transposed", "tail of zeros")
}


@pytest.mark.parametrize("name", TILES)
def test_pattern(name):
    tile, pattern, finding = TILES[name]
    actual = dump([(0, values) for values in (ARRAY[0], BEFORE, tile.astype(np.float16), ARRAY[3])], shaped=True)
    for expected in (golden(ARRAY), dump([(0, values) for values in ARRAY], "expected", shaped=True)):
        (found,) = differences(actual, expected)
        assert (found.get("pattern"), finding in found["message"]) == (pattern, True)


def test_a_tail_of_zeros_may_be_right_here_and_there():
    relu = np.maximum(RIGHT, 0)
    assert differences(dump([(0, np.where(LATE, np.float16(0), relu))]), golden(relu))[0]["pattern"] == "tail"


def test_the_same_fault_in_two_launches_is_not_stale():
    found = differences(dump([(0, NOISE)] * 2), golden(RIGHT), "--at", "0")
    assert [difference.get("pattern") for difference in found] == [None, None]


def test_another_block_s_tensor_is_not_the_previous_one():
    assert differences(dump([(0, ARRAY[0]), (1, ARRAY[0])]), golden(ARRAY[:2]))[0].get("pattern") != "stale"


@pytest.mark.parametrize(
    ("pattern", "change"),
    [
        ("transposed", lambda array: array.T.reshape(array.shape)),
        ("shifted", lambda array: np.roll(array, -16)),
        ("scaled", lambda array: array / 4),
        ("tail", lambda array: spoilt(array, slice(100, None))),
        (None, lambda array: spoilt(array / 4, (-1, -1))),
    ],
)
def test_an_array_of_several_chunks(pattern, change):
    array = numbers(300, 256)
    assert array.size > 2 * CHUNK
    np.save("expected.npy", array)
    np.save("actual.npy", change(array))
    (found,) = differences("actual.npy", "expected.npy")
    assert found.get("pattern") == pattern
    assert found["count"] == np.count_nonzero(~np.isclose(change(array).astype(float), array.astype(float), 1e-3, 1e-4))


@pytest.mark.parametrize(("block", "source"), [(1, 0), (0, 2)])
def test_another_block_s_values_are_not_stale(block, source):
    array = numbers(3, 32)
    rows = [array[source if row == block else row] for row in range(3)]
    path = dump([*enumerate(numbers(3, 32, seed=1)), *enumerate(rows)])
    (found,) = differences(path, golden(array), "--occurrence", "1")
    assert (found["block"][0], found.get("pattern") == "stale") == (block, False)
