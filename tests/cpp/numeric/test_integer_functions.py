"""Functions of integers, against Python's own."""

import operator

import numpy as np
import pytest

from tests.cpp.numeric.elementwise import Expressions, dtype_of
from tests.cpp.numeric.reference import INTEGERS, samples

cpp = Expressions()


def low_24_signed(x):
    return (x & 0x7FFFFF) - (x & 0x800000)


def byte_perm(x, y, selector):
    source = (y << 32 | x).to_bytes(8, "little")
    return int.from_bytes(bytes(source[selector >> shift & 7] for shift in (0, 4, 8, 12)), "little")


INT, UINT, LL, ULL = INTEGERS.values()


@pytest.mark.parametrize(
    ("function", "reference"),
    [
        (cpp("__brev", UINT, UINT), lambda x: int(f"{x:032b}"[::-1], 2)),
        (cpp("__brev", ULL, ULL), lambda x: int(f"{x:064b}"[::-1], 2)),
        (cpp("__clz", INT, INT), lambda x: 32 - (x % 2**32).bit_length()),
        (cpp("__clz", INT, "long"), lambda x: 64 - (x % 2**64).bit_length()),
        *((cpp("__ffs", INT, t), lambda x: (x & -x).bit_length()) for t in (INT, LL)),
        *((cpp("__popc", INT, t), int.bit_count) for t in (UINT, ULL)),
        (cpp("__byte_perm", UINT, UINT, UINT, UINT), byte_perm),
        (cpp("__mul_i32toi64", LL, INT, INT), operator.mul),
        (cpp("__mul_i32toi64", ULL, UINT, UINT), operator.mul),
        *((cpp(name, t, t, t), lambda x, y: x * y >> 32) for name, t in (("__mulhi", INT), ("__umulhi", UINT))),
        *((cpp(name, t, t, t), lambda x, y: x * y >> 64) for name, t in (("__mul64hi", LL), ("__umul64hi", ULL))),
        (cpp("__mul24", INT, INT, INT), lambda x, y: low_24_signed(x) * low_24_signed(y)),
        (cpp("__umul24", UINT, UINT, UINT), lambda x, y: (x % 2**24) * (y % 2**24)),
        *((cpp(name, t, t, t), lambda x, y: (x + y) // 2) for name, t in (("__hadd", INT), ("__uhadd", UINT))),
        *((cpp(name, t, t, t), lambda x, y: -(-(x + y) // 2)) for name, t in (("__rhadd", INT), ("__urhadd", UINT))),
        *((cpp(n, UINT, t, t, UINT), lambda x, y, z: abs(x - y) + z) for n, t in (("__sad", INT), ("__usad", UINT))),
        *(
            (cpp(prefix + pick.__name__, t, t, t), pick)
            for pick in (max, min)
            for prefix, t in (("", INT), ("", ULL), ("u", UINT), ("ll", LL), ("ull", ULL))
        ),
    ],
    ids=lambda value: "" if callable(value) else repr(value),
)
def test_integer_functions(run, function, reference):
    choose = np.random.default_rng(2).choice
    arrays = [np.append(choose(samples(t), 500), dtype_of(t).type(0)) for t in function.parameters]
    modulus = 1 << 8 * dtype_of(function.result).itemsize
    expected = [reference(*row) % modulus for row in zip(*(x.tolist() for x in arrays))]
    assert [x % modulus for x in run(function, *arrays).tolist()] == expected
