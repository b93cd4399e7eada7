import pytest
from hypothesis import given
from hypothesis import strategies as st

from asc_dump.analysis.diff.placing.index import parse_index

NAMES = {"block": 3, "n": 5, "offset": 700}


@pytest.mark.parametrize(
    ("text", "parts", "is_flat"),
    [
        ("block*256 + n*64", (1088,), True),
        (" (N*4 + BLOCK) * 0x10 ", (368,), True),
        ("-n // 2 % 7 + offset - 007", (697,), True),
        ("block, :", (3, slice(None)), False),
        ("[block*8:block*8+8, ::n]", (slice(24, 32), slice(None, None, 5)), False),
        ("block,", (3,), False),
        ("(block, n)", (3, 5), False),
        ("..., 0:n", (..., slice(0, 5)), False),
        ("n:", (slice(5, None),), False),
    ],
)
def test_values(text, parts, is_flat):
    index = parse_index(text)
    assert (index.evaluate(NAMES), index.is_flat) == (parts, is_flat)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        ("blockIdx*256", "'blockidx' is not one of the names"),
        ("__import__('os')", "not one of the names"),
        ("block.real", "not one of the names"),
        ("9**9**9", "no powers"),
        ("n/2", "divide with //"),
        ("n << 2", "operators are"),
        ("1.5*n", "no whole number"),
        ("2n", "no whole number"),
        ("2(n+1)", "write the *"),
        ("(n+1", "brackets"),
        ("n*", "missing"),
        ("1 2", "missing"),
        ("0][1", "group with"),
        ("(1, 2)*3", "whole number should"),
        ("*n", "whole number should|missing"),
        ("..., ...", "only once"),
        ("1+" * 100_000, "200,000 characters"),
    ],
    ids=lambda value: value[:20],
)
def test_a_wrong_index_names_its_cause(text, cause):
    with pytest.raises(ValueError, match=cause):
        parse_index(text)


@pytest.mark.parametrize(
    ("text", "value"), [("-" * 399 + "n", -5), ("(" * 50 + "n" + ")" * 50, 5)], ids=["signs", "()"]
)
def test_deep_nesting(text, value):
    assert parse_index(text).evaluate(NAMES) == (value,)


@given(st.lists(st.sampled_from([*NAMES, *"0279+-*%(),:[]. ", "//", "...", "\0", "é"]), max_size=9).map("".join))
def test_what_is_accepted_means_what_it_does_to_python(text):
    try:
        parts = parse_index(text).evaluate(NAMES)
        python = eval(f"echo[{text.strip().removeprefix('[').removesuffix(']')}]", {"echo": Echo(), **NAMES})
    except (ValueError, ZeroDivisionError):
        return
    except SyntaxError as error:
        assert "leading zeros" in str(error) or "invalid decimal" in str(error) or "* *" in text
        return
    assert parts == (python if isinstance(python, tuple) else (python,))


class Echo:
    def __getitem__(self, index):
        return index
