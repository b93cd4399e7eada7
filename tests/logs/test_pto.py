"""Tensors as TileLang's PTO back end prints them."""

import pytest

from tests.running import problems, read, run, save, texts

TILE = """\
=== DumpTensor [desc=5] UB tile, dumpSize=2 ===
=== [TPRINT Tile] Data Type: float16, Layout: ND, TileType: Vec ===
  Shape: [2, 3], Valid Shape: [1, 2]
  0.5000  -1.2500|   3.0000
-------- --------| --------
  4.0000      inf|   6.0000
"""
TENSOR = "=== DumpTensor [desc=6] GM tensor, dtype=int32, dumpSize={}, dim={} ===\n"
ROWS = "       4       -9       11\n       0        2       70\n"


def tensors(text):
    return [record for record in read(text) if record.kind == "tensor"]


@pytest.mark.parametrize("lead", ["", "[rank0]: "])
def test_a_tile_is_read_whole(lead):
    (tile,) = tensors("".join(lead + line for line in TILE.splitlines(True)))
    assert (tile.desc, tile.dtype, tile.position, tile.size) == (5, "float16", "UB", 6)
    assert tile.array.tolist() == [[0.5, -1.25, 3], [4, float("inf"), 6]]


@pytest.mark.parametrize(
    ("size", "dims", "rows", "shape"),
    [(6, 2, ROWS, (2, 3)), (6, 0, ROWS, None), (3, 1, ROWS, (3,)), (7, 2, ROWS + "       1", None)],
)
def test_a_global_tensor_ends_with_its_count(size, dims, rows, shape):
    (tensor,) = tensors(TENSOR.format(size, dims) + rows)
    assert (tensor.values.tolist(), tensor.shape, tensor.position) == ([4, -9, 11, 0, 2, 70, 1][:size], shape, "GM")


def test_the_text_passes_through_and_a_head_gives_the_block():
    log = "==> Logical Block 3\n" + TILE + TENSOR.format(6, 2) + ROWS + "1 2 3\n"
    assert [tensor.block for tensor in tensors(log)] == [(3, 0, 0)] * 2
    assert run("decode", save(log))[:2] == (0, log.encode())


def test_other_programs_lines_between_the_rows_are_no_values():
    found = read(TENSOR.format(6, 2) + ROWS.replace("\n", "\n42\nstep 1 2\n", 1))
    assert (texts(found), found[-1].values.tolist()) == (["42\n", "step 1 2\n"], [4, -9, 11, 0, 2, 70])


@pytest.mark.parametrize(
    ("rest", "values", "codes"),
    [
        (ROWS + TILE, [4, -9, 11, 0, 2, 70], ["partial"]),
        (ROWS + "chatter\n" * 100 + "1 2 3\n", [4, -9, 11, 0, 2, 70], ["partial"]),
        (ROWS + "       5       6", [4, -9, 11, 0, 2, 70, 5], ["partial", "truncated"]),
    ],
    ids=["next tensor", "other text", "end of file"],
)
def test_missing_values_are_told(rest, values, codes):
    log = TENSOR.format(9, 2) + rest
    assert (tensors(log)[0].values.tolist(), problems(read(log))) == (values, codes)


@pytest.mark.parametrize(
    ("end", "last"), [("-12.3456", [-12.3456]), ("inf", [float("inf")]), ("-12.3", []), ("-1", [])]
)
def test_a_float_that_the_end_of_the_file_cut_is_no_value(end, last):
    log = TENSOR.format(3, 1).replace("int32", "float32") + f"  0.5000   1.0000 {end}"
    assert tensors(log)[0].values.tolist() == pytest.approx([0.5, 1, *last])
    assert problems(read(log)) == ([] if last else ["partial", "truncated"])
