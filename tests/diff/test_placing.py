"""Each layout cuts an array into tensors. It agrees with that array, and one spoilt element is found where it is."""

import re
import struct
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest

from tests import dumps
from tests.diff.helpers import GM, L0C, UB, bad_elements, differences, dump, fractals, golden, numbers, records, spoilt
from tests.running import run, save

JUNK = -777


def tiles_of(array):
    return np.pad(array.ravel(), (0, -array.size % 64), constant_values=JUNK).reshape(-1, 64)


def squares(array, pad=True):
    whole = np.pad(array, [(0, -length % 16) for length in array.shape], constant_values=JUNK) if pad else array
    return [(i, whole[i * 16 : i * 16 + 16, j * 16 : j * 16 + 16]) for i in range(4) for j in range(3)]


def padded(array):
    return np.pad(array, [(0, 0)] * (array.ndim - 1) + [(0, -array.shape[-1] % 16)], constant_values=JUNK)


def in_shares(array, starts):
    """Each block's share, in tiles of 64. The last tile of each may be short."""
    shares = np.split(array, starts)
    return [(b, share[start : start + 64]) for b, share in enumerate(shares) for start in range(0, len(share), 64)]


class Layout(NamedTuple):
    shape: tuple
    cut: object
    at: str
    where: tuple  # an element that is dumped
    options: tuple = ()
    shaped: bool = False


SQUARES = "block*16:block*16+16, n*16:n*16+16"
NZ = ("--layout", "nz")
LAYOUTS = {
    "first 32": Layout(
        (768,), lambda a: [(i // 3, t[:32]) for i, t in enumerate(tiles_of(a))], "block*192+n*64", (340,)
    ),
    "middle": Layout(
        (768,), lambda a: [(i % 4, t[8:40]) for i, t in enumerate(tiles_of(a))], "(n*4+block)*64+8", (340,)
    ),
    "one block": Layout((12, 64), lambda a: [(2, t) for t in a[6:9]], "block*3 + n, :", (7, 63)),
    "one tensor": Layout((768,), lambda a: [(2, a[400:464])], "400", (401,)),
    "backwards": Layout((12, 64), lambda a: list(enumerate(a[::-1])), "11 - block, ...", (2, 5)),
    "padded tail": Layout((750,), lambda a: [(i // 3, t) for i, t in enumerate(tiles_of(a))], "block*192+n*64", (749,)),
    "padded rows": Layout((12, 50), lambda a: [(i // 3, t) for i, t in enumerate(padded(a))], "block*3+n,", (4, 49)),
    "padded shares": Layout((200,), lambda a: list(enumerate(padded(a.reshape(4, 50)))), "block*50:block*50+50", (50,)),
    "padded bands": Layout(
        (12, 50), lambda a: list(enumerate(padded(a).reshape(3, 4, 64))), "block*4:block*4+4", (5, 1)
    ),
    "uneven shares": Layout(
        (17, 64),
        lambda a: [(b, a[b * 3 + min(b, 2) + n, :32]) for b in range(5) for n in range(3 + (b < 2))],
        "(block*4 - (block-2)*((block+3)//5) + n) * 64",
        (15, 3),
    ),
    "the remainder in the last share": Layout(
        (1068,), lambda a: in_shares(a, [256, 512, 768]), "block*256+n*64", (1060,)
    ),
    "larger shares for the last blocks": Layout(
        (896,), lambda a: in_shares(a, [192, 384, 640]), "block*192+block//3*64+n*64", (890,)
    ),
    "a padded last tile in each share": Layout(
        (1000,),
        lambda a: [(b, padded(t)) for b, t in in_shares(a, [250, 500, 750])],
        "block*250+n*64:block*250+n*64+64-n//3*6",
        (561,),
    ),
    "padded rows in uneven shares": Layout(
        (10, 50), lambda a: zip([0, 0, 0, 1, 1, 1, 2, 2, 3, 3], padded(a)), "block*3-block//3+n,", (9, 49)
    ),
    "squares in turn, down the columns": Layout(
        (64, 48),
        lambda a: [(i % 5, a[i % 4 * 16 :, i // 4 * 16 :][:16, :16]) for i in range(12)],
        "(n*5+block)%4*16:(n*5+block)%4*16+16, (n*5+block)//4*16:(n*5+block)//4*16+16",
        (40, 40),
    ),
    "two launches": Layout((12, 64), lambda a: [(i // 3, t[:32]) for i, t in enumerate(a)] * 2, "block*3+n%3,", (4, 1)),
    "squares": Layout((64, 48), squares, SQUARES, (33, 20)),
    "padded squares": Layout((60, 41), squares, SQUARES, (59, 40), shaped=True),
    "trimmed squares": Layout((60, 41), lambda a: squares(a, pad=False), SQUARES, (59, 40)),
    "squares in turn": Layout(
        (64, 48),
        lambda a: [(i % 5, t) for i, (_, t) in enumerate(squares(a))],
        "(n*5+block)//3*16:(n*5+block)//3*16+16, (n*5+block)%3*16:(n*5+block)%3*16+16",
        (40, 40),
    ),
    "first columns": Layout((64, 48), lambda a: [(b, t[:, :8]) for b, t in squares(a)], SQUARES, (17, 23), shaped=True),
    "squares down the columns": Layout(
        (64, 48),
        lambda a: [(i % 3 * 4 + b, t) for i, (b, t) in enumerate(squares(a))],
        "block%4*16:block%4*16+16, block//4*16:block//4*16+16",
        (20, 40),
    ),
    "a rectangle of squares for each block": Layout(
        (64, 64),
        lambda a: [
            (r // 32 * 2 + c // 32, a[r : r + 16, c : c + 16]) for r, c in np.mgrid[:64:16, :64:16].reshape(2, -1).T
        ],
        "(block//2*2+n//2)*16:(block//2*2+n//2)*16+16, (block%2*2+n%2)*16:(block%2*2+n%2)*16+16",
        (50, 20),
    ),
    "a batch of squares": Layout(
        (2, 64, 48),
        lambda a: [(4 * i + b, t) for i in range(2) for b, t in squares(a[i])],
        "block//4, block%4*16:block%4*16+16, n*16:n*16+16",
        (1, 20, 40),
    ),
    "a part of one block": Layout(
        (6000,), lambda a: [(1, a[1000 + 200 * n :][:32]) for n in range(3)], "block*1000+n*200", (1210,)
    ),
    "a short last tile": Layout(
        (600,),
        lambda a: [(b, tile) for b in range(3) for tile in np.split(a[b * 200 :][:200], [64, 128, 192])][:-2],
        "block*200+n*64",
        (399,),
    ),
    "heads": Layout(
        (2, 32, 3, 16),
        lambda a: [(b * 3 + h, a[b, s : s + 16, h]) for b in range(2) for h in range(3) for s in (0, 16)],
        "block//3, n*16:n*16+16, block%3, :",
        (1, 20, 2, 7),
    ),
    "nz squares": Layout((60, 41), lambda a: [(b, fractals(t)) for b, t in squares(a)], SQUARES, (59, 40), NZ),
    "nz bands": Layout(
        (72, 48), lambda a: [(b, fractals(a[b * 32 :][:32])) for b in range(3)], "block*32:block*32+32, :", (70, 37), NZ
    ),
    "nz strips": Layout((20, 48), lambda a: list(enumerate(fractals(a).reshape(3, -1))), "block*512", (19, 37), NZ),
}


UNUSUAL = ("middle", "backwards", "heads")


@pytest.mark.parametrize("name", UNUSUAL)
def test_auto_accepts_no_unusual_layout(name):
    layout = LAYOUTS[name]
    array = numbers(*layout.shape)
    (found,) = differences(dump(layout.cut(array)), golden(array), "--at", "auto")
    assert "no usual rule" in found["message"]


@pytest.mark.parametrize(
    ("name", "inferred"),
    [*((name, False) for name in LAYOUTS), *((name, True) for name in LAYOUTS if name not in UNUSUAL)],
)
def test_the_spoilt_element_is_found(name, inferred):
    layout = LAYOUTS[name]
    array = numbers(*layout.shape)
    words = [golden(array), *layout.options, "--at", "auto" if inferred else layout.at]
    right = run("diff", dump(layout.cut(array), shaped=layout.shaped), *words)
    assert right.code == 0, right.text
    bad = dump(layout.cut(spoilt(array, layout.where)), shaped=layout.shaped)
    wanted = [(1, list(layout.where))] * (2 if name == "two launches" else 1)
    assert bad_elements(bad, *words) == wanted
    pasted = re.search("--at '(.*)'", right.text)[1]
    assert bad_elements(bad, *words[:-1], pasted) == wanted
    assert ("wrong place would pass" in right.err) == inferred


ARRAY = numbers(12, 64)
IN_ORDER = [(i // 3, tile) for i, tile in enumerate(ARRAY)]
ROWS = "--at=block*3+n,:"
IN_TURN = "n*256 + block*64"


def test_coverage_counts_each_element_once():
    result = run("diff", dump([(0, ARRAY[0]), (1, ARRAY.ravel()[32:96])]), golden(ARRAY), "--at", "block*32")
    assert "Covered 96 of the 768 elements of golden.npy (12.5%)" in result.text
    assert (result.code, "covered 12.5% of golden.npy" in result.err) == (0, True)


@pytest.mark.parametrize("at", ["768", "-64", "12, :", "-1, :", "0, 64:", "0:0", "9" * 40, f"{'9' * 40}:, :"])
def test_a_tensor_with_no_overlap_is_a_difference(at):
    (found,) = differences(dump(IN_ORDER[:1]), golden(ARRAY), "--at", at)
    assert "is outside golden.npy" in found["message"]


def test_what_overhangs_any_edge_is_padding():
    tile = np.concatenate([np.full(10, JUNK, np.float16), ARRAY[0, :54]])
    for at in ("-10", "0, -10:54", f"0, -10:{'9' * 30}"):
        result = run("diff", dump([(0, tile)]), golden(ARRAY), "--at", at)
        assert (result.code, "padding: 10 dumped elements" in result.text) == (0, True)


def test_steps():
    assert bad_elements(dump([(1, spoilt(ARRAY, (4, 3))[::2, 3])]), golden(ARRAY), "--at", "::2, 3") == [(1, [4, 3])]
    assert differences(dump([(1, ARRAY[1, ::-1])]), golden(ARRAY), "--at", "block, ::-1") == []


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--at", "64//n"], "divides by zero for block 0, n 0"),
        (["--at", "0, 0, 0"], "it has 3 axes"),
        (["--at", "::n"], "step cannot be zero"),
        (["--at", "5=0"], "no --golden"),
        (["--at", "0", "--at", "1"], "twice"),
        (["--at", "0,:", *NZ], "range of rows"),
        (["--c0", "16"], "needs --layout nz"),
        (["--shape", "5,7"], "do not fit the shape"),
    ],
)
def test_an_option_that_does_not_suit_the_data(words, cause):
    result = run("diff", dump(IN_ORDER), golden(ARRAY), *words)
    assert (result.code, result.out) == (2, b"")
    assert cause in result.err


@pytest.mark.parametrize("base", [0x4000, (1 << 32) - 300])
def test_offset_counts_from_the_lowest_address(base):
    frames = [bytearray(frame) for frame in records(IN_ORDER, position=GM)]
    for row, frame in enumerate(frames):
        struct.pack_into("<I", frame, 8, (base + row * 128) % (1 << 32))
    name = save(dumps.vector_stream(*map(bytes, reversed(frames))))
    assert differences(name, golden(ARRAY), "--at", "offset", "--block", "2") == []
    assert "--at 'offset'" in run("diff", name, golden(ARRAY), "--at", "auto").text


def test_filters_choose_after_placing():
    bad = dump([(i // 3, tile) for i, tile in enumerate(spoilt(ARRAY, (4, 9)))])
    assert bad_elements(bad, golden(ARRAY), "--block", "1") == [(1, [4, 9])]
    assert (
        bad_elements(bad, golden(ARRAY), "--block", "2") == bad_elements(bad, golden(ARRAY), "--occurrence=0,2") == []
    )
    assert bad_elements(bad, golden(ARRAY[3:6]), "--block", "1") == [(1, [1, 9])]
    assert "passes the filters" in differences(bad, golden(ARRAY), "--block", "9")[0]["message"]


def test_the_second_of_two_launches():
    both = dump([(block, tile * 0) for block, tile in IN_ORDER] + IN_ORDER)
    assert "2 launches, of which --occurrence 3- chooses" in differences(both, golden(ARRAY))[0]["message"]
    for words in ([], ["--block", "2"], ["--at", "block*3+n%3,"], ["--at", "auto"]):
        assert differences(both, golden(ARRAY), "--occurrence", "3-", *words) == []
    other = dump(IN_ORDER * 2, "other")
    assert (len(differences(both, other)), differences(both, other, "--occurrence", "3-")) == (12, [])


def test_core_type_chooses_before_placing():
    save(dumps.stream(*records([(0, ARRAY[5])], position=L0C), flag=dumps.AIC), "run/asc_kernel_data_aic_0.bin")
    dump(IN_ORDER, "run/asc_kernel_data_aiv_0.bin")
    assert "--core-type" in differences("run", golden(ARRAY))[0]["message"]
    assert differences("run", golden(ARRAY), "--core-type", "aiv") == []
    result = run("diff", "run", golden(ARRAY), ROWS)
    assert ("1 difference" in result.err, "--core-type" in result.err) == (True, True)


@pytest.mark.parametrize(("position", "c0", "words"), [(L0C, 16, []), (UB, 8, []), (UB, 16, ["--c0", "16"])])
def test_c0(position, c0, words):
    matrix = numbers(20, 40).astype(np.float32)
    name = dump([(0, fractals(spoilt(matrix, (17, 37)), c0))], position=position)
    assert bad_elements(name, golden(matrix), *NZ, *words) == [(1, [17, 37])]


def test_sizes_that_disagree_come_with_the_index_that_fits():
    (found,) = differences(dump([(i % 4, tile[:32]) for i, tile in enumerate(ARRAY)]), golden(ARRAY))
    assert found["message"].endswith("only a part of it; the values fit --at 'n*256 + block*64'")
    (found,) = differences(dump([(block, tile[:32] * 0) for block, tile in IN_ORDER]), golden(ARRAY))
    assert found["message"].endswith("the sizes suggest --at 'block*192 + n*64'")
    assert "may be padded" in differences(dump(IN_ORDER), golden(ARRAY.ravel()[:-9]))[0]["message"]
    ARRAY.astype(np.float32).tofile("golden.bin")
    assert "would fit with --dtype float32" in differences(dump(IN_ORDER), "--golden", "2=golden.bin")[0]["message"]
    assert "which --dtype can change" in run("diff", "dump.bin", "--golden=2=golden.bin", "--at=block*192+n*64").err


def test_an_order_that_disagrees_is_pointed_out():
    result = run("diff", dump([(i % 4, tile) for i, tile in enumerate(ARRAY)]), golden(ARRAY))
    assert (result.code, "values fit --at 'n*256 + block*64'" in result.err) == (1, True)
    wrong = run("diff", dump(IN_ORDER), golden(ARRAY), "--at", "block*64 + n*256")
    assert "by --at 'block*64 + n*256', but their values fit --at 'block*192 + n*64'" in wrong.err
    assert (
        "--at" not in run("diff", dump([(block, spoilt(tile, 3)) for block, tile in IN_ORDER]), golden(ARRAY), ROWS).err
    )
    assert "--at" not in run("diff", dump([(block, tile * 2) for block, tile in IN_ORDER]), golden(ARRAY)).err


@pytest.mark.parametrize("wrong", [ARRAY[0] * 0, ARRAY[3], ARRAY[10], numbers(64, seed=1)])
def test_auto_places_a_tensor_that_is_wholly_wrong(wrong):
    tiles = [(block, tile[:32]) for block, tile in [*IN_ORDER[:-1], (3, wrong)]]
    (found,) = differences(dump(tiles), golden(ARRAY), "--at", "auto")
    assert (found["block"][0], found["occurrence"], found["coordinates"]) == (3, 2, [11, 0])


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (lambda block, n: n, "the values fit --at 'n*64'; the kernel may have a wrong offset"),
        (lambda block, n: block * 3, "the values fit --at 'block*192'"),
        (lambda block, n: block * 3 + 2 - n, "the values fit --at 'block*192 - n*64 + 128'"),
        (lambda block, n: 11 - block * 3 - n, "the values fit --at '- block*192 - n*64 + 704'"),
        (lambda block, n: block * 2 + n, "the values fit --at 'block*128 + n*64'"),
        (lambda block, n: [5, 0, 9, 2, 11, 7, 1, 10, 4, 3, 8, 6][block * 3 + n], "no usual rule places most"),
    ],
)
def test_auto_does_not_explain_a_fault_away(row, cause):
    tiles = [(block, ARRAY[row(block, n)]) for block in range(4) for n in range(3)]
    (found,) = differences(dump(tiles), golden(ARRAY), "--at", "auto")
    assert cause in found["message"]


@pytest.mark.parametrize("shape", [(768,), (12, 64), (1, 64), (48, 16), (2, 8, 48)])
@pytest.mark.parametrize(("blocks", "turns"), [(4, 1), (2, 6), (3, 2)])
def test_auto_never_passes_a_kernel_whose_blocks_all_have_the_same_tiles(shape, blocks, turns):
    array = numbers(*shape)
    tiles = [(block, np.resize(array, (turns, 64))[n]) for block in range(blocks) for n in range(turns)]
    assert differences(dump(tiles), golden(array), "--at", "auto")


@pytest.mark.parametrize(
    ("array", "at"),
    [
        (np.ones((12, 64), np.float16), "block*192 + n*64"),
        ((np.arange(768) % 100).astype(np.int32).reshape(12, 64), IN_TURN),
        (ARRAY * (numbers(12, 64, seed=1) > 1), IN_TURN),
        ((ARRAY > 0).astype(np.int8), IN_TURN),
    ],
    ids=["constant", "periodic", "sparse", "bits"],
)
def test_auto_with_few_distinct_values(array, at):
    result = run("diff", dump([(i % 4, tile[:32]) for i, tile in enumerate(array)]), golden(array), "--at", "auto")
    assert (result.code, f"--at '{at}'" in result.text) == (0, True)


def test_each_desc_has_its_own_index():
    frames = [dumps.tensor(ARRAY[row, :32], desc, block=1) for desc, row in ((1, 1), (7, 11))]
    np.save("a.npy", ARRAY)
    words = [save(dumps.vector_stream(*frames)), "--golden=1=a.npy", "--golden=7=a.npy", "--at=block,"]
    assert [found["desc"] for found in differences(*words)] == [7]
    assert differences(*words, "--at=0x7=704") == []


def test_a_log_is_placed_like_its_dump():
    binary = dump([(block, tile[:32]) for block, tile in enumerate(spoilt(ARRAY, (7, 3)))])
    Path("run.log").write_bytes(run("decode", binary).out)
    assert bad_elements("run.log", golden(ARRAY), "--at", "auto") == [(1, [7, 3])]


@pytest.mark.parametrize(("value", "blocks", "wrong"), [(3.5, 2, [1]), (3.5, 2, [0, 1]), (0, 3, [2])])
def test_auto_does_not_take_a_wrong_tail_for_padding(value, blocks, wrong):
    array = np.full((blocks, 120), value, np.float32)
    path = dump(enumerate(spoilt(array, (wrong, slice(112, None)))))
    assert bad_elements(path, golden(array), "--at", "auto") == [(8, [block, 112]) for block in wrong]


def test_padding_beside_a_gap_gets_a_warning():
    array = numbers(4, 64)
    args = ["diff", dump(enumerate(array)), golden(array), "--at"]
    assert "left out 252 dumped elements as padding" in run(*args, "block, 0").err
    assert "padding" not in run(*args, "block, :").err


def test_each_bad_tensor_s_figures_are_numpy_s():
    sizes = [5, 70_000, *[32] * 300, 40_000]
    array = numbers(sum(sizes)).astype(np.float32)
    actual = array + (np.random.default_rng(1).random(len(array)) < 0.02) * np.float32(3) * np.abs(array[::-1])
    actual[:40_000] = array[:40_000]
    tiles, wanted = (np.split(side, np.cumsum(sizes)[:-1]) for side in (actual, array))
    errors = [np.abs(tile.astype(float) - right) for tile, right in zip(tiles, wanted)]
    found = differences(dump((0, tile) for tile in tiles), golden(array), "--rtol", "0", "--atol", "0")
    assert [(d["occurrence"], d["count"], d["first"], d["max_abs_error"]) for d in found] == [
        (n, np.count_nonzero(error), np.flatnonzero(error)[0], error.max())
        for n, error in enumerate(errors)
        if error.any()
    ]
