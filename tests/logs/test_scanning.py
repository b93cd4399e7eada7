"""The column tools against plain Python, and windows against the whole."""

import random
import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from asc_dump.reader.logs.scanning.keywords import Keywords
from asc_dump.reader.logs.scanning.lines import clean
from asc_dump.reader.logs.scanning.text import Text
from asc_dump.reader.logs.tensors import values
from asc_dump.wire.elements import BY_NAME
from tests.logs.lines import CRASH, plog
from tests.logs.test_console import ASSERT, HEAD, LOG
from tests.running import read

WORDS = [b"abcdefg", b"bcdefgh 12", b"[Block 7/", b"aaaaaaa", b"x" * 30 + b"y" * 45]


@given(st.lists(st.sampled_from([*WORDS, b"A", b"h 90", b"[bLOCK 0/", b"\n", b"\xe9", b"abc"]), max_size=40))
def test_keywords_are_found_wherever_they_lie(parts):
    data = b"".join(parts)
    hits = Keywords(WORDS).find(Text(data))
    for word in WORDS:
        pattern = b"(?i)(?=%b)" % re.sub(rb"\d", rb"\\d", re.escape(word))
        assert hits[word].tolist() == [match.start() for match in re.finditer(pattern, data)]


def test_a_keyword_that_could_be_missed_is_refused():
    with pytest.raises(ValueError, match="shorter"):
        Keywords([b"ERROR"])


def test_lines_of_many_shapes_are_cleaned():
    rng = random.Random(0)
    stamps = ["", "10:00:01 ", "[10:00:01] ", "Mar  4 10:00:01\t", "2026-03-02T08:15:00+08:00 ", "10:00:01Z 01E+ "]
    stamps += [f"2026-03-02 08:15:00.{'7' * digits}Z " for digits in range(1, 30)]
    kept = ["2026-03-02 08:15:00,123 INFO\n", "10:00:01x\n", "ab:cd:ef\n", "\x1b[\n", "\n", "07 x\n"]
    lines = [(stamp, rng.choice(kept) if stamp else kept[0]) for stamp in rng.choices(stamps, k=2000)]
    saved = "".join(f"\x1b[{'1;' * rng.randrange(30)}m{stamp}{line}" for stamp, line in lines)
    assert clean(saved.encode()).data.decode() == "".join(line for _, line in lines)


PADDING = [0] * 1100  # enough for the column parser


@given(st.lists(st.floats() | st.floats(-1e9, 1e9) | st.floats(-1, 1), max_size=30), st.sampled_from(["%f", "%g"]))
def test_floats_are_those_that_python_reads(numbers, form):
    words = [form % number for number in numbers + PADDING]
    for name in ("float64", "float16"):
        with np.errstate(over="ignore"):
            expected = np.array(list(map(float, words))).astype(name)
        assert values.parse(f"[{', '.join(words)},-]".encode(), BY_NAME[name]).tobytes() == expected.tobytes()


@pytest.mark.parametrize("name", ["int8", "uint8", "int32", "int64", "uint64"])
@pytest.mark.parametrize("padding", [[], PADDING], ids=["few", "many"])
def test_integers_are_exact_up_to_their_types_limits(name, padding):
    least, most = int(np.iinfo(name).min), int(np.iinfo(name).max)
    numbers = [*(bound // 7**power for bound in (least, most) for power in range(23)), *padding]
    assert values.parse(str(numbers).encode(), BY_NAME[name]).tolist() == numbers
    for wrong in (least - 1, most + 1, "1.5", "1_0", "--1", "1-", "x"):
        with pytest.raises(ValueError):
            values.parse(f"{wrong}, {numbers}".encode(), BY_NAME[name])


@pytest.mark.parametrize("wrong", ["1.00000x", "1..000000", "1-000000x", "1+000000", "1.2.000000", "\xe9.000000"])
def test_what_is_no_float_is_refused(wrong):
    with pytest.raises(ValueError):
        values.parse(f"{wrong}, {PADDING}".encode(), BY_NAME["float32"])


def listing(rows):
    return HEAD.replace("=4\n", f"={rows * 2}\n") + "[[" + "],\n[".join(f"{n}.0,1.0" for n in range(rows)) + "]]\n"


@pytest.mark.parametrize("intruder", ["", "[[1.0,2.0]],\n", "7, 8,\n", "[retry, 2],\n", plog("[1.0,2.0],")])
@pytest.mark.parametrize("lead", ["", "[rank0]: "])
def test_a_long_tensor_is_read_in_bulk_and_takes_no_stranger_along(intruder, lead):
    lines = listing(300).splitlines(True)
    lines.insert(150, intruder)
    (tensor,) = (record for record in read("".join(lead + line for line in lines if line)) if record.kind != "printf")
    assert tensor.array.tolist() == [[n, 1] for n in range(300)]


@pytest.mark.parametrize("rows", [2, 300])
def test_another_programs_whole_list_does_not_open_a_tensor(rows):
    (tensor,) = (r for r in read(listing(rows).replace("\n", "\n[[7,8]],\n", 1)) if r.kind != "printf")
    assert tensor.array.tolist() == [[n, 1] for n in range(rows)]


def test_tensors_of_several_types_that_are_read_together():
    arrays = [np.arange(-60, 60).reshape(-1, 4).astype(name) for name in ("int8", "float32", "int64", "complex64")]
    arrays[1][7, 1], arrays[2][3, 3] = np.inf, 1 << 62
    text = ""
    for gap, array in enumerate(arrays * 3):
        form = "%f" if array.dtype.kind == "f" else "%s"
        rows = "],\n[".join(",".join((form % value).strip("()") for value in row) for row in array.tolist())
        text += HEAD.replace("float16", array.dtype.name) + f"[[{rows}]]\n" + "step 300, 1e9\n" * gap
    found = [record.array for record in read(text) if record.kind == "tensor"]
    assert [(array.dtype, array.tolist()) for array in found] == [(array.dtype, array.tolist()) for array in arrays * 3]


@pytest.mark.parametrize("size", [1, 7, 100, 333])
def test_window_edges_change_nothing(size, monkeypatch):
    wrapped = "error: [ASSERT] /a/\n  k.h:9:\n  Assertion `n' no\n"
    in_plog = plog(HEAD.strip()) + plog("DumpTensor: [[1,2],\n[3,4]]") + plog(ASSERT)
    data = (LOG + "vf\n" * 30 + wrapped + listing(9) + in_plog + CRASH).replace("\n", "\r\n")
    whole = list(map(repr, read(data)))
    monkeypatch.setattr("asc_dump.reader.source.CHUNK", size)
    assert list(map(repr, read(data))) == whole
