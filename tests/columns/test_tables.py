"""The column toolkit, against Python's own lists, dicts and json."""

import json
import random
from itertools import pairwise
from unittest import mock

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from asc_dump.columns import hashing, keys, sort
from asc_dump.columns.cells import Cells, concat
from asc_dump.columns.dictionary import Dictionary
from asc_dump.columns.table import Table
from asc_dump.render import json_columns

seeds = st.integers(0, 2**32)


def strings(rng, count=300):
    """Some are equal, and some differ only in a trailing NUL or in their last byte."""
    longest = rng.choice([3, 20, 70, 700])
    stems = [rng.randbytes(rng.randrange(longest)) for _ in range(40)]
    return [rng.choice(stems) + rng.choice([b"", b"\0", b"x", b"y"]) for _ in range(count)]


@given(seeds)
def test_cells_are_taken_and_joined_as_lists_are(seed):
    rng = random.Random(seed)
    left, right = strings(rng), strings(rng)
    rows = [rng.randrange(300) for _ in range(rng.choice([0, 5, 500]))]
    joined = concat(Cells.of(left), b"<>", Cells.of(right), b"")[np.array(rows, int)]
    assert joined.tolist() == [left[row] + b"<>" + right[row] for row in rows]


@given(seeds, st.booleans())
def test_equal_cells_are_found_exactly_even_when_all_hashes_collide(seed, collide):
    rng = random.Random(seed)
    dictionary, seen = Dictionary(), {}
    with mock.patch.object(hashing, "_MULTIPLIERS", hashing._MULTIPLIERS * np.uint64(not collide)):
        words = strings(rng, 60)
        for batch in (words[:30], strings(rng, 30), words):
            assert dictionary.encode(Cells.of(batch)).tolist() == [seen.setdefault(word, len(seen)) for word in batch]
        firsts, owners = hashing.distinct(Cells.of(words))
    assert firsts[owners].tolist() == [words.index(word) for word in words]


@given(seeds)
def test_keys_order_rows_as_tuples_do(seed):
    rng = random.Random(seed)
    choices = [[rng.getrandbits(bits) - 2 ** (bits - 1) for _ in range(5)] for bits in rng.choices([1, 7, 33, 64], k=4)]
    rows = [tuple(map(rng.choice, choices)) for _ in range(200)]
    columns = list(np.array(rows, np.int64).T)
    assert keys.order(columns).tolist() == sorted(range(200), key=rows.__getitem__)
    assert keys.below(columns, rows[0]).tolist() == [row < rows[0] for row in rows]


@given(seeds, st.sampled_from([500, 5000, 2**23]))
def test_the_sort_loses_no_row_and_keeps_equal_keys_together(seed, held):
    rng = random.Random(seed)
    rows = [(rng.randrange(rng.choice([3, 200, 2**40])) - 1, text) for text in strings(rng)]
    with mock.patch.multiple(sort, HELD=held, PIECE=400, MOST_BATCHES=3):
        sorter = sort.Sorter(lambda table: [table["key"]])
        for start in range(0, 280, 40):
            numbers, texts = zip(*rows[start : start + 40])
            sorter.add(Table(40, {"key": np.array(numbers), "text": Cells.of(texts)}))
        for key, text in rows[280:]:
            sorter.add_row({"key": key, "text": text})
        for _ in range(2):
            tables = [list(zip(table["key"].tolist(), table["text"].tolist())) for table in sorter]
            found = [row for table in tables for row in table]
            assert [key for key, _ in found] == sorted(key for key, _ in rows)
            assert sorted(found) == sorted(rows)
            assert all(table[-1][0] < following[0][0] for table, following in pairwise(tables))


@pytest.mark.parametrize("dtype", ["float16", "float32", "float64", "int8", "int64", "uint64"])
def test_numbers_are_spelled_as_json_spells_them(dtype):
    values = np.frombuffer(random.Random(1).randbytes(80_000), dtype)
    if dtype == "float64":
        edges = np.array([0.0, -0.0, 1e-4, 1e-5, 1e15, 1e16, 5e-324, 0.1])
        values = np.concatenate([values, edges, np.nextafter(edges, 0), 1.7 ** np.arange(-30, 80)])
    expected = [json.dumps(value if abs(value) < float("inf") else str(value)) + ", " for value in values.tolist()]
    assert [cell.decode() for cell in json_columns.listed_numbers(values).tolist()] == expected


@given(st.lists(st.binary(max_size=5) | st.text(max_size=5).map(str.encode)))
def test_texts_are_escaped_as_json_escapes_them(texts):
    expected = [json.dumps(text.decode(errors="backslashreplace"))[1:-1].encode() for text in texts]
    assert json_columns.escaped(Cells.of(texts)).tolist() == expected
