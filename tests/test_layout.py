"""The fast forms of a schema read what construct reads, or refuse the schema."""

import random

import construct as c
import numpy as np
import pytest

from asc_dump.wire import schemas
from asc_dump.wire.layout import Layout


@pytest.mark.parametrize("schema", [value for value in vars(schemas).values() if isinstance(value, c.Struct)])
def test_every_schema_reads_as_construct_reads_it(schema):
    layout, data = Layout(schema), random.Random(1).randbytes(schema.sizeof())
    for name in layout.fields:
        expected = np.array(schema.parse(data)[name], np.uint64)
        assert np.array_equal(getattr(layout.parse(data), name), expected)
        assert np.array_equal(np.frombuffer(data, layout.dtype)[name][0], expected)


@pytest.mark.parametrize(
    "field",
    [
        c.Int32ub,
        c.Int32sl,
        c.Int8sl,
        c.Int32un,
        c.Float32l,
        c.Const(7, c.Int32ul),
        c.Int16ub[2],
        c.Bytes(4),
        c.Padded(8, c.Int32ul),
    ],
)
def test_a_field_that_would_be_misread_is_refused(field):
    with pytest.raises(TypeError, match="the field x is no plain"):
        Layout(c.Struct("x" / field))


def test_a_constant_with_no_name_is_refused():
    with pytest.raises(TypeError, match="offset 4 has no name"):
        Layout(c.Struct("x" / c.Int32ul, c.Const(b"AB")))
