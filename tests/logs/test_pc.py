"""The failing instruction. Every case puts 0x12 into pc bits 2-9 and 5 into bits 10-17, which makes 0x1448."""

import pytest

from tests.logs.lines import core, extend, faults, fields

START, CURRENT = 0x1000, 0x1700


def blamed(*more, start=START, **line):
    return fields(faults(core(start=start, current=CURRENT, **line), *more), "unit", "pc_offset")[0]


@pytest.mark.parametrize(
    ("bit", "unit", "info"),
    [(9, "cube", 0x0500_0012), (2, "ccu", 0x0280_0012), (48, "mte", 0x5_0000_0012), (49, "vec", 0x5_FFFF_FF12)],
)
def test_each_unit_of_an_a2(bit, unit, info):
    assert blamed(code=hex(1 << bit), **{unit: info}) == (unit, 0x448)


def test_the_extend_line_has_the_higher_error_bits():
    assert blamed(extend(words=f"{1 << 36:#x}, 0", fixp=(0xF12, 5)), code="0") == ("fixp", 0x448)
    assert blamed(extend(words=f"0, {1 << 32:#x}"), code="0", vec=0x5_0000_0012) == ("vec", 0x448)


def test_of_several_units_the_lowest_word_counts_and_then_the_order():
    assert blamed(code=hex(1 << 2 | 1 << 9), cube=0x0500_0012, ccu=0)[0] == "cube"
    assert blamed(extend(words=f"{1 << 50:#x}, 0"), code=hex(1 << 49), vec=0x5_0000_0012, cube=0)[0] == "vec"


@pytest.mark.parametrize(
    ("code", "unit", "info"),
    [
        ("263", "su", 0x512),
        ("95", "mte", 0xF_0512),
        ("340", "vec", 0x1448 << 32),
        ("7", "cube", 0x512 << 32),
        ("130", "l1", 0x512 << 32),
        ("7, 82, 340", "mte", 0x512),
    ],
)
def test_each_unit_of_a_950(code, unit, info):
    assert blamed(code=code, **{"su": 0, unit: info}) == (unit, 0x448)


@pytest.mark.parametrize(
    "line",
    [
        {"code": "0", "mte": 0x5_0000_0012},
        {"code": "0", "su": 0, "cube": 0x512 << 32},
        {"code": "0x1", "mte": 0x5_0000_0012},
        {"mte": 0x1_0000_0012},
        {"opening": "The error from device(0), serial number is {}, there is an aicore error", "mte": 0x5_0000_0012},
    ],
    ids=["no error", "no error on a 950", "no unit", "before the kernel", "older chip"],
)
def test_when_the_reported_pc_stands(line):
    assert blamed(**line)[1] == 0x700


def test_only_the_low_48_bits_are_an_address():
    assert blamed(start=1 << 60 | START, code="0")[1] == 0x700
    assert blamed(start=0x2000, code="0")[1] is None
