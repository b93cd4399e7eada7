"""Vector, cube and AICPU cores, and the legacy workspace."""

import struct

import numpy as np
import pytest

import asc_dump
from tests import dumps
from tests.dumps import AIC, AIV, image, legacy_block, legacy_print, scalar, shape, tensor, vector_stream
from tests.running import problems, read, run, save, texts

SIX = np.arange(6, dtype=np.int32)


def test_the_documented_sizes_of_a_message():
    made = [dumps.simt("x=%d %s\n", -2, b"ab"), scalar("x=%d %s\n", -2, b"ab"), legacy_print("x=%d %s\n", -2, b"ab")]
    assert [len(record) for record in made] == [88, 64, 48]
    assert texts(read(vector_stream(made[1])) + read(legacy_block(0, made[2]))) == ["x=-2 ab\n"] * 2


@pytest.mark.parametrize("left", [0, 4, 8, 16, 44])
def test_a_wrap_in_an_image(left):
    old, new = scalar("old\n"), scalar("new\n")
    tail = struct.pack("<II", 10, left - 8).ljust(left, b"\xee") if left > 8 else old[:left]
    data = image(old, tail, new, ring=200 + len(old) + left, read=200, write=len(new), flag=AIV)
    assert [record.text for record in read(data)] == ["old\n", "new\n"]


def test_a_record_that_became_a_skip_is_not_lost_in_silence():
    records = scalar("before\n"), b"\x0a" + tensor(SIX)[1:], scalar("after\n")
    for data, code in ((image(*records, flag=AIV), 3), (vector_stream(*records), 0)):
        outcome = run("decode", save(data))
        assert (outcome.code, outcome.text) == (code, "before\nafter\n")
        assert f"skipped {len(records[1])} bytes marked as a wrap" in outcome.err
        assert problems(read(data)) == ["corrupt" if code else "partial"]


def test_blocks_of_different_kinds_follow_one_another():
    cores = [image(scalar("cube\n"), flag=AIC, cores=3), image(flag=AIC, core=1, cores=3)]
    data = image(*dumps.numbered(1)) + b"".join(cores) + image(scalar("vector\n", block=5), flag=AIV, core=2)
    assert [(r.core_type, r.core, r.block[0]) for r in read(data)] == [("simt", 0, 0), ("aic", 0, 0), ("aiv", 2, 5)]
    assert problems(read(b"".join(cores))) == ["truncated"]


def test_a_damaged_block_header_hides_no_record():
    blocks = [bytearray(image(scalar("core %d\n", core), flag=AIV, core=core, cores=3)) for core in range(3)]
    blocks[1][16] = 0
    found = read(b"".join(blocks))
    assert (texts(found), problems(found)) == (["core 0\n", "core 1\n", "core 2\n"], ["corrupt"])


def test_files_with_no_header_only_a_header_or_two_headers():
    (record,) = read(scalar("a\n"), "asc_kernel_data_aic_12.bin")
    assert (record.core_type, record.core, record.text) == ("aic", 12, "a\n")
    (record,) = read(tensor(SIX), "renamed")
    assert (record.core_type, record.core, record.values.tolist()) == (None, None, [0, 1, 2, 3, 4, 5])
    assert read(vector_stream()) == []
    both = read(vector_stream(scalar("a\n"), ring=920) + vector_stream(*[scalar("b\n")] * 40, core=4, ring=2000))
    assert [(record.core, record.text) for record in both] == [(0, "a\n")] + [(4, "b\n")] * 40


def test_an_empty_stream_is_no_image_though_the_next_one_holds_words_like_write_info():
    values = np.int32([8, 16] * 200)
    (record,) = read(dumps.stream(ring=920) + vector_stream(tensor(values)))
    assert record.values.tolist() == values.tolist()


@pytest.mark.parametrize("head", [dumps.header(4096, dumps.AICPU), b""])
def test_aicpu_text_is_already_formatted(head):
    stuck = scalar("lost", kind=dumps.WAIT, gap=0)
    found = read(head + scalar("100%d %s%%\n", kind=11, gap=0) + stuck)
    assert (found[0].core_type, texts(found), problems(found)) == ("aicpu", ["100%d %s%%\n"], ["unfinished"])


PLACE = (b"k.asc", 41, b"void f()", b"n < 4")
NEW, OLD = dumps.ASSERT_FORMAT, b"[ASSERT] %s:%u: Assertion `%s' n is %d\n"


@pytest.mark.parametrize(
    ("records", "function"),
    [
        ([scalar(NEW, *PLACE)], "void f()"),
        ([scalar(b"[AIV Block %u/%u] " + NEW[:-1] + b" n is %d\n", 0, 2, *PLACE, 9, kind=4)], "void f()"),
        (
            [scalar("n is %d\n", 9, kind=4), scalar("[AIV Block %u/%u] ", 0, 2, kind=4), scalar(NEW, *PLACE, kind=4)],
            "void f()",
        ),
        ([scalar(NEW.replace(b"`", b"'"), *PLACE, kind=4)], "void f()"),
        ([scalar(OLD, b"k.asc", 41, b"n < 4", 9, kind=4)], None),
        (
            [
                scalar(
                    OLD.replace(b"] ", b"] [CANN_VERSION : %s][TimeStamp : %u] "),
                    b"8",
                    1,
                    b"k.asc",
                    41,
                    b"n < 4",
                    9,
                    kind=4,
                )
            ],
            None,
        ),
    ],
)
def test_every_form_of_assert_in_a_dump_and_in_its_log(records, function):
    path = save(vector_stream(*records))
    log = run("decode", path).out
    assert len(list(asc_dump.read(path))) == 1
    for record in (*asc_dump.read(path), read(log, "log")[-1]):
        assert (record.file, record.line, record.function, record.condition) == ("k.asc", 41, function, "n < 4")


def test_an_old_assert_in_a_log_keeps_its_quotes():
    assert read(b"[ASSERT] k.cpp:1: Assertion `c == 'x' && d != ' '' it's bad\n")[0].condition == "c == 'x' && d != ' '"


def test_an_assert_record_of_unknown_form_still_fails_the_run():
    assert run("decode", save(vector_stream(scalar("boom\n", kind=4))))[:2] == (1, b"boom\n")


def test_a_shape_serves_the_next_tensor_only():
    records = [
        shape(2, 3),
        scalar("between\n"),
        tensor(SIX),
        tensor(SIX),
        shape(6),
        tensor(SIX, shape=(3, 2)),
        shape(9),
    ]
    found = read(vector_stream(*records))
    assert [record.shape for record in found if record.kind == "tensor"] == [(2, 3), None, (3, 2)]
    assert found[1].array.tolist() == [[0, 1, 2], [3, 4, 5]]
    assert problems(found) == ["partial"]


@pytest.mark.parametrize(
    ("codes", "packed"), [((11, 12), False), ((12, 13), False), ((11, 12), True), ((12, 12), False)]
)
def test_split_tensors(codes, packed):
    values = np.arange(100, dtype=np.int32)
    pieces = dumps.split_tensor(values.tobytes(), 128, codes, packed=packed)
    lap = b"".join([*pieces[:2], dumps.record(10, bytes(8))])
    first, second = read(vector_stream(lap, *pieces[2:], ring=len(lap)) + vector_stream(*pieces))
    assert first.values.tolist() == second.values.tolist() == values.tolist()
    cut, warning, _ = read(vector_stream(*pieces[:2], scalar("next\n")))
    assert (cut.values.tolist(), cut.size, warning.code) == (list(range(64)), 100, "partial")
    assert set(problems(read(vector_stream(*pieces[1:])))) == {"partial"}


def test_timestamps_have_the_vendors_names():
    found = read(vector_stream(dumps.stamp(0x32, 5), dumps.stamp(0x10000, 6, block=3)))
    assert [(r.name, r.cycle, r.pc, r.block[0]) for r in found] == [
        ("TIME_STAMP_MTE2_DATACOPY", 5, 0x2000, 0),
        (None, 6, 0x2000, 3),
    ]


WORKSPACE = b"\xcd" * 2048 + legacy_block(2, legacy_print("a\n"), dumps.legacy_tensor(SIX[:3]), rsv=7) + bytes(1024)


@pytest.mark.parametrize("wrap", [bytes, dumps.operator_dump])
def test_a_legacy_workspace_whose_first_blocks_are_unused(wrap):
    message, values, overflow = read(wrap(WORKSPACE))
    assert (message.core, message.core_type, message.block, message.text) == (2, "aiv", None, "a\n")
    assert (values.values.tolist(), overflow.code) == ([0, 1, 2], "overflow")


@pytest.mark.parametrize("wrap", [bytes, dumps.operator_dump])
@pytest.mark.parametrize("missing", [1100, 1920])
def test_a_cut_legacy_workspace(wrap, missing):
    found = read(wrap(WORKSPACE)[:-missing])
    assert (texts(found), problems(found)[-1]) == (["a\n"], "truncated")


def test_legacy_cores_of_mixed_kernels_and_simt_slots():
    cores = [legacy_block(n, legacy_print("x"), core_type=0) if n in (60, 72) else bytes(1024) for n in range(108)]
    slot = legacy_block(1, legacy_print("t\n", kind=7), size=2048, meta=struct.pack("<I4x", 37))
    found = read(b"".join(cores) + slot)
    assert [(r.core_type, r.thread) for r in found] == [("aiv", None), ("aic", None), ("simt", (37, 0, 0))]


def test_a_legacy_count_that_ran_below_zero():
    block = bytearray(legacy_block(0, *[legacy_print("1234567")] * 40))
    block[12:16] = struct.pack("<i", -16)
    assert len(texts(read(bytes(block)))) == 40
    assert "overflow" in problems(read(bytes(block)))


def test_a_legacy_workspace_that_lacks_cores_of_its_launch():
    blocks = [legacy_block(core, legacy_print("%d", core), cores=3) for core in range(3)]
    assert problems(read(b"".join(blocks))) == []
    assert problems(read(b"".join(blocks[:2]))) == ["truncated"]
    mixed = b"".join(legacy_block(core, meta=struct.pack("<HBB4x", 1, 2, 1), cores=3) for core in range(2))
    assert problems(read(mixed.ljust(30_000, b"\xcd"))) == ["truncated"]


@pytest.mark.parametrize("damaged", range(3))
def test_a_legacy_block_with_a_damaged_magic_is_read(damaged):
    data = bytearray(b"".join(legacy_block(core, legacy_print("%d", core), cores=3) for core in range(3)))
    data[1024 * damaged + 17] ^= 4
    assert (texts(found := read(bytes(data))), problems(found)) == (["0", "1", "2"], ["corrupt"])


@pytest.mark.parametrize(("position", "shown"), [(1, ["inner\n", "next\n"]), (5, ["next\n"])])
def test_a_record_behind_a_tensors_data_is_padding_only_in_l0c(position, shown):
    found = read(
        vector_stream(dumps.record(2, tensor(SIX, position=position)[8:] + scalar("inner\n")), scalar("next\n"))
    )
    assert (texts(found), problems(found)) == (shown, ["corrupt"] * (position == 1))


@pytest.mark.parametrize("code", [3, 6])
def test_a_record_that_became_one_of_fixed_size_is_reported(code):
    for record in (tensor(SIX), scalar(NEW, *PLACE, kind=4)):
        assert [r.code for r in read(vector_stream(bytes([code]) + record[1:]))] == ["corrupt"]
    assert problems(read(legacy_block(0, legacy_print(NEW, *PLACE, kind=5)))) == ["corrupt"]


@pytest.mark.parametrize("kept", [0, 1])
def test_a_write_offset_that_hides_counted_records_is_put_right(kept):
    for flag, records in ((AIV, [scalar("line %d\n", n) for n in range(3)]), (dumps.SIMT, dumps.numbered(3))):
        found = read(image(*records, flag=flag, write=kept * len(records[0])))
        assert (texts(found), problems(found)) == (dumps.lines(3), ["corrupt"])


def test_a_ring_that_was_drained_as_it_wrapped_is_empty():
    records = [scalar("line %d\n", n) for n in range(3)]
    assert read(image(*records, flag=AIV, ring=3 * len(records[0]) + 8, write=0)) == []


@pytest.mark.parametrize("around", [1, 300])
def test_a_length_that_lands_on_a_later_message_hides_no_tensor(around):
    message, hidden = scalar("%s\n", b"text"), tensor(SIX)
    swallowing = dumps.record(1, message[8:] + hidden)
    found = read(vector_stream(*[message] * around, swallowing, *[message] * around))
    assert [record.kind for record in found if record.kind != "printf"] == ["problem", "tensor"]
