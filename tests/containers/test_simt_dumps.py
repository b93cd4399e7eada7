import random
import struct

import pytest
from hypothesis import given
from hypothesis import strategies as st

from asc_dump import Assert, Printf
from asc_dump.wire import schemas
from asc_dump.wire.layout import Layout
from tests import dumps
from tests.containers.hosts import poll_by_poll
from tests.dumps import image, lines, numbered, simt, stream, waiting
from tests.running import problems, read, run, save, texts, warnings

LITERAL_IMAGE = bytes.fromhex(
    "c8000000 00000000 00000000 60000000"  # length, coreId, blockNum, ringBufLen
    "86ae 0200 00000000 5000000000000000"  # magic, flag, rsv, ringBufAddr
    "0000000000000000 0000000000000000 0000000000000000"
    "09000000 10000000 0000000000000000 0000000000000000"  # read info
    "0f0ff0f0 50000000"  # type, length
    "01000000 02000000 03000000 04000000 05000000 06000000"  # blockIdx, threadIdx
    "0000000000000000 0000000000000000 1800000000000000"  # resv, fmtOffset
    "feffffffffffffff 1100000000000000"  # -2, and the distance to "ab"
    "783d25642025730a00 616200 00000000"  # the format, "ab", padding
    "0000000000000000"
    "08000000 10000000 5800000000000000 0100000000000000"  # write info
)


def test_literal_bytes():
    origin = {
        "source": "dump.bin",
        "offset": 80,
        "core": 0,
        "core_type": "simt",
        "block": (1, 2, 3),
        "thread": (4, 5, 6),
    }
    assert read(LITERAL_IMAGE) == [Printf(data=b"x=-2 ab\n", format="x=%d %s\n", args=(-2, "ab"), **origin)]


@pytest.mark.parametrize(
    "name", [name for name, value in vars(schemas).items() if hasattr(value, "subcons") and name != "Struct"]
)
def test_fast_forms_agree_with_construct(name):
    import numpy as np

    schema = getattr(schemas, name)
    layout, data = Layout(schema), bytes(range(1, 1 + schema.sizeof()))
    parsed, fast, row = schema.parse(data), vars(layout.parse(data)), np.frombuffer(data, layout.dtype)[0]
    for field, value in fast.items():
        assert np.array_equal(parsed[field], value)
        assert np.array_equal(row[field], value)
    assert layout.build(**fast) == schema.build(parsed)


@pytest.mark.parametrize("ring", [256, 251, 184])
def test_a_wrap_at_every_byte(ring):
    records = [simt("%s=%d\n", b"first", 1), simt("%s=%d\n", b"second one", 2)]
    for start in range(5 * 2**32, 5 * 2**32 + ring):
        found = read(image(*records, ring=ring, read=start))
        assert [record.text for record in found] == ["first=1\n", "second one=2\n"]
        assert found[0].offset == 80 + start % ring


@pytest.mark.parametrize("flag", [dumps.AIC, dumps.AIV, dumps.SIMT])
def test_records_outrank_the_flag(flag):
    assert [record.core_type for record in read(image(*numbered(2), flag=flag, cores=0))] == ["simt", "simt"]


def test_an_assert_gives_its_place():
    (record,) = read(image(dumps.simt_assert(b"a: b' failed.", file=b"C:/k.asc")))
    assert isinstance(record, Assert)
    assert (record.file, record.line, record.function, record.condition) == ("C:/k.asc", 7, "void k()", "a: b' failed.")


def test_a_printf_that_looks_like_an_assert_is_none():
    assert read(image(simt(dumps.ASSERT_FORMAT, b"f", 1, b"g", b"c")))[0].kind == "printf"


@pytest.mark.parametrize("container", [image, stream])
def test_a_wait_record_names_its_thread_and_hides_nothing(container):
    first, stuck, last = read(container(numbered(1)[0], waiting(simt("x", block=3, thread=17)), *numbered(1, 1)))
    assert (stuck.code, stuck.block, stuck.thread) == ("unfinished", (3, 0, 0), (17, 0, 0))
    assert [first.text, last.text] == lines(2)


@pytest.mark.parametrize(
    ("data", "codes"),
    [
        (image(*numbered(2), bytes(80), *numbered(2, 2)), ["unwritten"]),
        (stream(*numbered(4), bytes(80)), ["unwritten"]),
        (image(*numbered(4), ring=330, write=900), ["stalled"]),
        (stream(*numbered(5))[:-9], ["truncated"]),
        (stream(*numbered(4)) + b"\x0f\x0f", ["truncated"]),
        (image(*numbered(4), ring=4096)[:1000], ["truncated"]),
        (image(*numbered(4), ring=400, read=320)[:-3], ["truncated"]),
        (stream(*numbered(2), b"garbage", *numbered(2, 2)), ["corrupt"]),
        (image(*numbered(4), ring=400, read=320, write=5), ["corrupt"]),
        (b"\xff" * 20 + stream(*numbered(4))[20:], ["corrupt"]),
        (stream(*numbered(2)) + stream(*numbered(2, 2)), []),
        (b"".join(numbered(4)), []),
        (image(*numbered(2)) + stream(*numbered(2, 2)), []),
    ],
    ids=range(13),
)
def test_every_finished_record_survives(data, codes):
    found = read(data)
    assert (texts(found), problems(found)) == (lines(4), codes)


@pytest.mark.parametrize("count", [5, 500])
@pytest.mark.parametrize("length", [0, 8, 73, 80, 96, 152, 232, 2**20, 2**32 - 8])
def test_a_damaged_length_costs_at_most_its_own_record(count, length):
    records = numbered(count)
    records[1] = records[1][:4] + struct.pack("<I", length) + records[1][8:]
    found = read(stream(*records))
    assert [text for text in texts(found) if text != "line 1\n"] == ["line 0\n", *lines(count - 2, 2)]
    assert "corrupt" in problems(found)


@given(st.integers(0, 2**32), st.sampled_from([256, 1000, 2**16]))
def test_resent_records_are_shown_once_if_the_kernel_never_repeats_itself(seed, ring):
    rng = random.Random(seed)
    records = [simt("line %d\n", n, thread=n, pad=8 * rng.randrange(3)) for n in range(rng.choice([20, 150]))]
    polls = poll_by_poll(rng, records[6:], ring, every_poll=False)[56:]
    found = read(stream(*records[:6], polls, ring=ring))  # the first six show that the kernel counts
    assert texts(found) == lines(len(records))
    assert set(problems(found)) <= {"resent"}


def test_a_window_saved_at_every_poll_until_it_is_finished():
    a, b, c = numbered(3)
    found = read(stream(*[waiting(a), b] * 30, waiting(a), b, c, a, b, c))
    assert (texts(found), problems(found)) == (lines(3), ["resent"])


def test_resent_bytes_are_counted_and_can_be_kept():
    a, b, c = numbered(3)
    data = stream(a, waiting(b), c, b, c)
    assert "160 bytes" in read(data)[1].message
    assert texts(read(data, keep_resent=True)) == ["line 0\n", "line 2\n", "line 1\n", "line 2\n"]


@pytest.mark.parametrize("cut", range(8, 80, 8))
def test_a_record_cut_by_the_end_of_a_poll(cut):
    a, b, c = numbered(3)
    found = read(stream(a, b[:cut], b, c))
    assert (texts(found), problems(found)) == (lines(3), ["resent"])


def test_a_resent_stretch_of_several_windows():
    first, *rest = numbered(40_000)
    found = read(stream(waiting(first), *rest, first, *rest, ring=2**23))
    assert (texts(found), problems(found)) == (lines(40_000), ["resent"])


def test_zeros_count_as_resent_only_if_as_many_bytes_follow():
    a, b = numbered(2)
    assert problems(read(stream(a, bytes(len(b)), b))) == ["resent"]
    assert problems(read(stream(a, bytes(len(b) + 8), b))) == ["unwritten"]


def test_messages_really_printed_twice_stay():
    assert texts(read(stream(*[waiting(simt("same\n")), simt("same\n")] * 5))) == ["same\n"] * 5
    assert texts(read(stream(*[simt("same\n")] * 6))) == ["same\n"] * 6
    a, b, c = numbered(3)
    assert texts(read(stream(waiting(a), b, a, b, c, *[a, b, c] * 2))) == lines(3) * 3


WARP = [simt("same\n", thread=n) for n in range(32)]


@pytest.mark.parametrize("before", [0, 3, 98])
def test_only_the_shortest_copy_is_skipped(before):
    found = read(stream(*WARP * before, waiting(WARP[0]), *WARP[1:], *WARP * (100 - before)))
    assert [record.thread[0] for record in found if record.kind == "printf"] == [*range(32)] * 100
    assert ["may be copies" in message for message in warnings(found)] == [False] + [True] * (before < 98)


def test_zeros_prove_no_copy_of_what_a_kernel_repeats():
    """If the poll ended with the zeros, the two constants are the kernel's own."""
    constant, changing = simt("constant\n"), numbered(12)
    found = read(stream(*changing[:10], bytes(len(changing[10])), constant, changing[10], constant))
    assert (texts(found).count("constant\n"), "may be copies" in warnings(found)[-1]) == (2, True)


def test_a_copy_with_only_one_reading_leaves_no_doubt():
    a, b, c = numbered(3)
    assert warnings(read(stream(a, waiting(b), c, b, c))) == ["skipped 160 bytes that the runtime saved twice"]


def test_a_later_gap_shows_that_the_copy_was_longer():
    truth = WARP * 10
    window = [waiting(record) if number in (0, 70) else record for number, record in enumerate(truth[:80])]
    found = read(stream(*window, *truth))
    assert [record.thread[0] for record in found if record.kind == "printf"] == [*range(32)] * 10
    assert set(problems(found)) == {"resent"}


def test_zeros_at_the_end_of_a_poll_cost_a_loop_nothing():
    found = read(stream(*WARP, bytes(2 * len(WARP[0])), *WARP * 9))
    assert [record.thread[0] for record in found if record.kind == "printf"] == [*range(32)] * 10


@pytest.mark.parametrize(("gap", "is_assumed"), [(waiting, False), (lambda record: bytes(len(record)), True)])
def test_a_skip_of_records_after_zeros_names_its_doubt(gap, is_assumed):
    records = [simt("line %d\n", number, thread=number) for number in range(20)]
    found = read(stream(*records[:10], gap(records[10]), *records[11:14], *records[10:]))
    assert texts(found) == lines(20)
    assert ["may be the kernel's own" in message for message in warnings(found)] == [is_assumed]


def test_possible_copies_are_told_however_many_sure_ones_come_before_them():
    sure = [[waiting(a := simt("a" * 8 * n)), c := simt("c" * 8 * n, thread=1), a, c] for n in range(1, 40)]
    doubtful = [waiting(WARP[0]), *WARP[1:], *WARP * 9]
    said = run("decode", save(stream(*(record for part in [*sure, doubtful] for record in part)))).err.splitlines()
    assert ["may be copies" in line for line in said if "resent:" in line] == [False] * 9 + [True]
    assert "may be there twice" in run("inspect", "dump.bin").text


@pytest.mark.parametrize("changed", [None, 1, 7, 150, 298, 299])
def test_a_long_window_is_a_copy_only_if_every_record_recurs(changed):
    window = [waiting(record) if number % 120 == 0 else record for number, record in enumerate(numbered(300))]
    again = [simt("line %d\n", -1, thread=n) if n == changed else record for n, record in enumerate(numbered(300))]
    found = read(stream(*window, *again))
    assert len(texts(found)) == (300 if changed is None else 597)
