from pathlib import Path

import numpy as np
import pytest

from asc_dump.columns import sort
from tests import dumps
from tests.diff.helpers import differences
from tests.dumps import simt, stream, tensor, vector_stream
from tests.running import on_terminal, run, save

GOOD = np.arange(48, dtype=np.float32).reshape(3, 2, 8) / 7  # block, occurrence, element


def tiled(values, name, order=(0, 1, 2)):
    records = [tensor(values[block, n], 2, block=block, shape=(2, 4)) for n in range(2) for block in order]
    return save(vector_stream(*records, tensor(np.int32([1]), 9)), name)


def spoiled(value, *places):
    values = GOOD.copy()
    for place in places or [(1, 1, 5)]:
        values[place] = value
    return tiled(values, "bad", order=(2, 0, 1))


def pair(actual, expected, *options, **kinds):
    return differences(
        *(save(vector_stream(tensor(side, **kinds)), name) for name, side in (("a", actual), ("e", expected))), *options
    )


def test_the_earliest_difference_leads():
    bad = spoiled(9, (0, 1, 0), (2, 0, 5), (2, 0, 6))
    found = differences(bad, tiled(GOOD, "good"))
    assert [(d["desc"], d["block"][0], d["occurrence"], d["count"], d["first"]) for d in found] == [
        (2, 2, 0, 2, 5),
        (2, 0, 1, 1, 0),
    ]
    text = run("diff", bad, "good").text
    assert text.startswith("First difference: desc 2, block 2, occurrence 0\n  2 of 8 elements differ")
    for phrase in (
        "coordinates [1, 1]: actual 9, expected 5.28571415",
        "3.71429 absolute",
        "agrees in block 1;",
        "rtol 1e-05",
    ):
        assert phrase in text
    assert differences(bad, "good", "--block", "1") == differences(bad, "good", "--desc", "9") == []


@pytest.mark.parametrize(
    ("value", "options", "passes"),
    [
        (GOOD[1, 1, 5] * 1.000001, [], True),
        (GOOD[1, 1, 5] * 1.000001, ["--rtol", "0", "--atol", "0"], False),
        (5, ["--atol", "1"], True),
        (5, ["--rtol", "0.25"], True),
        (5, ["--max-bad", "0.125"], True),
        (5, ["--max-bad", "1%"], False),
        (np.nan, ["--atol", "1e300", "--max-bad", "1"], False),
        (np.inf, ["--rtol", "1e300", "--max-bad", "1"], False),
    ],
)
def test_tolerances(value, options, passes):
    np.save("golden.npy", GOOD)
    for expected in ([tiled(GOOD, "good")], ["--golden", "2=golden.npy"]):
        assert (differences(spoiled(value), *expected, *options) == []) == passes


def test_special_values_and_large_integers():
    special = np.float16([np.nan, np.inf, 0.0])
    assert pair(special, np.float16([np.nan, np.inf, -0.0])) == []
    assert pair(special, np.float16([1, -np.inf, 0]), "--rtol", "9")[0]["count"] == 2
    assert pair(np.uint64([2**64 - 1]), np.uint64([2**64 - 2]))[0]["max_abs_error"] == 1
    assert "type is int32, expected int8" in pair(np.int32([1]), np.int8([1]))[0]["message"]
    assert "1 element, expected 2" in pair(np.int8([1]), np.int8([1, 1]))[0]["message"]


def test_missing_partial_and_nothing():
    fewer = tiled(GOOD, "fewer", order=(0, 1))
    assert {d["message"] for d in differences(fewer, tiled(GOOD, "good"))} == {"missing from the actual run"}
    assert len(differences("good", fewer)) == 2
    cut = save("DumpTensor: desc=0, addr=0, data_type=int8, position=UB, dump_size=9\n1,2,...\n", "log")
    assert "partial" in differences(cut, cut)[0]["message"]
    for args in (["good", "good", "--desc", "5"], [save(stream())] * 2, [save("text\n", "txt")] * 2):
        result = run("diff", *args)
        assert (result.code, "nothing was compared" in result.err) == (1, True)
    assert run("diff", "good").code == run("diff", "good", "absent").code == 2


def test_a_log_against_a_binary_dump():
    binary = save(dumps.image(simt("from simt\n")) + Path(tiled(GOOD / 1000, "tiles")).read_bytes())
    log = save(b"[INFO] start\n" + run("decode", binary).out, "log")
    assert differences(log, binary, "--rtol", "0", "--atol", "0") == []
    save(Path(log).read_bytes().replace(b"from simt\n", b"").replace(b"0.000143", b"0.000146"), log)
    assert [d["message"][:17] for d in differences(log, binary, "--atol", "0")] == [
        "1 of 8 elements d",
        "a line is missing",
    ]


def test_lines_of_two_logs_that_no_core_claims_are_noted():
    result = run("diff", *(save(f"[AIV Block 0/1] a\nsum={n}\n", f"log{n}") for n in range(2)))
    assert (result.code, "'sum=0'" in result.err) == (0, True)


def test_messages_are_compared_per_thread():
    a0, a1, b0 = simt("a\n"), simt("a\n", thread=1), simt("b\n")
    expected = save(stream(a0, a1, b0), "expected")
    assert differences(save(stream(a1, a0, b0)), expected) == []
    (missing,) = differences(save(stream(a0, b0)), expected)
    assert (missing["thread"], missing["message"]) == ([1, 0, 0], "a message is missing: 'a'")
    assert differences(save(stream(b0, a0, a1)), expected)[0]["message"] == "message 0 is 'b', expected 'a'"


def test_golden_data():
    np.save("golden.npy", np.asfortranarray(GOOD.reshape(6, 8)))
    GOOD.tofile("golden.bin")
    assert (
        differences(tiled(GOOD, "good"), "--golden", "2=golden.bin", "--golden", f"9={save(np.int32(1).tobytes())}")
        == []
    )
    (found,) = differences(spoiled(0), "--golden", "2=golden.npy")
    assert (found["block"], found["occurrence"], found["first"], found["coordinates"]) == ([1, 0, 0], 1, 5, [3, 5])
    GOOD[:2].tofile("short.bin")
    assert (
        "48 elements in 6 tensors, and short.bin has 32" in differences("good", "--golden", "2=short.bin")[0]["message"]
    )
    assert "no tensor" in differences("good", "--golden", "3=golden.npy")[0]["message"]
    for broken in (
        "absent",
        save(b"abc", "odd"),
        save(Path("golden.npy").read_bytes()[:-8], "cut"),
        save(b"\x93NUMPY\1\0\3\0{((", "junk"),
    ):
        assert run("diff", "good", "--golden", f"2={broken}").code == 2


@pytest.mark.parametrize("dtype", ["int8", "float16", "float32"])
def test_nz_ignores_padding_and_reports_nd_coordinates(dtype):
    nd = (np.arange(2 * 20 * 40) % 100).astype(dtype).reshape(2, 20, 40)
    c0 = 32 // nd.itemsize
    nz = np.full((2, -(-40 // c0), 32, c0), 77, dtype)
    for batch, row, column in np.ndindex(nd.shape):
        nz[batch, column // c0, row, column % c0] = nd[batch, row, column]
    np.save("nd.npy", nd)
    nd.tofile("nd.bin")
    assert differences(save(vector_stream(tensor(nz))), "--layout", "nz", "--golden", "0=nd.npy") == []
    assert run("diff", "dump.bin", "--layout", "nz", "--golden", "0=nd.bin").code == 2
    nz[1, 37 // c0, 17, 37 % c0] = -1
    (found,) = differences(
        save(vector_stream(tensor(nz))), "--layout", "nz", "--golden", "0=nd.bin", "--shape", "2,20,40"
    )
    assert (found["count"], found["coordinates"]) == (1, [1, 17, 37])


def test_a_terminal_gets_a_map():
    args = ["diff", spoiled(9, (1, 1, 4), (1, 1, 6)), tiled(GOOD, "good")]
    assert "  0 ....\n  1 X.X.\n" in on_terminal(*args, env={"NO_COLOR": "1"})
    assert "X.X." not in run(*args).text
    large = np.zeros((500, 700), np.float32)
    save(vector_stream(tensor(large, shape=large.shape)), "e")
    large[-1] = 1
    screen = on_terminal("diff", save(vector_stream(tensor(large, shape=large.shape))), "e", env={"NO_COLOR": "1"})
    assert "483 " + "x" * 70 + "\n" in screen


def old_log(name, *cores):
    heads = (f"opType=K, DumpHead: AIV-{core}, CoreType=AIV, rsv=0\n{text}" for core, text in enumerate(cores))
    return save("".join(heads), name)


def test_lines_that_every_core_prints_count_between_two_old_logs():
    good = old_log("good", "sum=1.5\n", "sum=2.5\ntook 31 ms\n")
    assert differences(old_log("same", "sum=1.5\n", "sum=2.5\ntook 47 ms\n"), good) == []
    assert [d["message"] for d in differences(old_log("bad", "", "sum=nan\n"), good)] == [
        "a line is extra: 'sum=nan'",
        "a line is missing: 'sum=1.5'",
        "a line is missing: 'sum=2.5'",
    ]


def test_a_dump_agrees_with_its_own_log_whatever_the_kernel_prints():
    binary = save(stream(simt("\x1b[31mred\x1b[0m\n"), simt("01:02:03 tick\n")))
    assert differences(save(run("decode", binary).out, "log"), binary) == []


def test_a_filter_on_a_field_that_a_log_lacks_is_explained():
    binary = tiled(GOOD, "good")
    result = run("diff", save(run("decode", binary).out, "log"), binary, "--core", "0")
    assert "log: the log names no core for some records, so --core leaves them out" in result.err


def test_differences_that_wait_on_disk_come_back_in_order(monkeypatch):
    monkeypatch.setattr(sort, "HELD", 2000)
    monkeypatch.setattr(sort, "PIECE", 300)

    def side(name, word, count):
        shared = [simt(f"{word} %d\n", 0, block=n % 3, thread=n // 3) for n in reversed(range(60))]
        return save(stream(*shared, *(simt("step %d\n", n % 50, block=7) for n in range(count, 200))), name)

    *threads, last = differences(side("a", "ours", 3), side("e", "theirs", 0), "--junit", "report.xml")
    assert [(d["block"][0], d["thread"][0]) for d in threads] == list(np.ndindex(3, 20))
    assert {d["message"] for d in threads} == {"message 0 is 'ours 0', expected 'theirs 0'"}
    assert (last["count"], last["message"]) == (3, "a message is missing: 'step 0' (3 messages in all)")
    assert "Later differences (60)" in Path("report.xml").read_text()
