"""Dumps as tiled kernels leave them."""

import numpy as np

from tests import dumps
from tests.running import run, save

GM, UB, L0C = 0, 1, 5
DESC = 2


def numbers(*shape, seed=0):
    return np.random.default_rng(seed).standard_normal(shape).astype(np.float16)


def records(tiles, *, shaped=False, **fields):
    """`tiles` are pairs of a block and its values, in the order written."""
    return [
        dumps.tensor(np.ascontiguousarray(values), DESC, block=block, shape=values.shape * shaped, **fields)
        for block, values in tiles
    ]


def dump(tiles, name="dump.bin", **options):
    return save(dumps.vector_stream(*records(tiles, **options)), name)


def golden(array):
    np.save("golden.npy", array)
    return f"--golden={DESC}=golden.npy"


def fractals(matrix, c0=16):
    """FRACTAL_NZ, element by element."""
    rows, columns = matrix.shape
    stored = np.full((-(-columns // c0), -(-rows // 16) * 16, c0), 77, matrix.dtype)
    for row, column in np.ndindex(matrix.shape):
        stored[column // c0, row, column % c0] = matrix[row, column]
    return stored.ravel()


def differences(*args):
    result = run("diff", *args, "--format", "jsonl")
    found = [item for item in result.objects if item["kind"] == "difference"]
    assert result.code == bool(found), result.err
    return found


def spoilt(array, where):
    changed = array.copy()
    changed[where] = 96
    return changed


def bad_elements(*args):
    return [(found["count"], found.get("coordinates")) for found in differences(*args)]
