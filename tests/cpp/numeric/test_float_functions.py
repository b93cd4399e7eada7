"""Functions of floats, against Python's maths and the values that the vendor documents."""

import math
import statistics

import numpy as np
import pytest

from tests.cpp.numeric.elementwise import Expressions, assert_same
from tests.cpp.numeric.reference import INF, NAN

cpp = Expressions()

NORMAL = statistics.NormalDist()
TAILS = np.geomspace(1e-44, 0.5, 200)
UNIT = np.concatenate([TAILS, np.linspace(0.5, 1 - 2**-23, 200)])
WIDE = np.linspace(-9, 9, 401) + 1 / 64


def bessel_i(order, x):
    angles = (np.arange(400) + 0.5) * np.pi / 400
    return np.mean(np.exp(x * np.cos(angles)) * np.cos(order * angles))


def erfcx(x):
    if x < 20:
        return math.exp(x * x) * math.erfc(x)
    fraction = x
    for k in range(40, 0, -1):
        fraction = x + k / 2 / fraction
    return 1 / fraction / math.sqrt(math.pi)


@pytest.mark.parametrize(
    ("function", "inputs", "reference"),
    [
        (cpp(name, "float", "float"), inputs, reference)
        for name, inputs, reference in [
            ("sinpif", WIDE, lambda x: math.sin(math.pi * x)),
            ("cospif", WIDE, lambda x: math.cos(math.pi * x)),
            ("tanpif", WIDE, lambda x: math.tan(math.pi * x)),
            ("rsqrtf", UNIT, lambda x: x**-0.5),
            ("rcbrtf", UNIT, lambda x: x ** (-1 / 3)),
            ("erfinvf", 2 * UNIT[190:] - 1, lambda x: NORMAL.inv_cdf((x + 1) / 2) / 2**0.5),
            ("erfinvf", TAILS[40:150], lambda x: x * math.pi**0.5 / 2),
            ("erfcinvf", 2 * UNIT, lambda x: -NORMAL.inv_cdf(x / 2) / 2**0.5),
            ("erfcxf", np.concatenate([WIDE, np.geomspace(9, 1e30, 300)]), erfcx),
            ("normcdff", WIDE / 2, NORMAL.cdf),
            ("normcdfinvf", UNIT, NORMAL.inv_cdf),
            ("cyl_bessel_i0f", 10 * WIDE, lambda x: bessel_i(0, x)),
            ("cyl_bessel_i1f", 10 * WIDE, lambda x: bessel_i(1, x)),
        ]
    ],
)
def test_maths_that_libm_lacks(run, function, inputs, reference):
    inputs = inputs.astype(np.float32)
    np.testing.assert_allclose(run(function, inputs), [reference(x) for x in inputs.tolist()], rtol=2**-23)


def literal(value):
    return {"inf": "ASCRT_INF_F", "-inf": "-ASCRT_INF_F", "nan": "ASCRT_NAN_F"}.get(str(value), f"{float(value)}f")


# What the vendor documents for special inputs, and a plain value where no other test has one.
SPECIAL_VALUES = {
    "sinpif": {1e30: 0, INF: NAN, 0.5: 1},
    "cospif": {0.5: 0, 1e30: 1, NAN: NAN},
    "rsqrtf": {0: INF, INF: 0, -1: NAN},
    "erfinvf": {0: 0, 1: INF, -1: -INF, 2: NAN, NAN: NAN},
    "erfcinvf": {0: INF, 2: -INF, 1: 0, -1: NAN, 3: NAN},
    "erfcxf": {0: 1, INF: 0, -INF: INF, NAN: NAN},
    "normcdfinvf": {0: -INF, 1: INF, 0.5: 0, 2: NAN},
    "cyl_bessel_i0f": {0: 1, -INF: INF, 1e30: INF, NAN: NAN},
    "cyl_bessel_i1f": {0: 0, -INF: -INF, 200: INF, NAN: NAN},
    "__saturatef": {-1: 0, 0.25: 0.25, INF: 1, NAN: 0},
    "lrintf": {2.5: 2, NAN: 0},
    "llrintf": {3.5: 4, NAN: 0},
    "lroundf": {2.5: 3, NAN: 0},
    "llroundf": {-2.5: -3, NAN: 0},
    "ilogbf": {0.3: -2, 0: -(2**31), NAN: -(2**31), -INF: 2**31 - 1},
    "fmaxf": {(-0.0, 0): 0, (NAN, 1): 1, (2, NAN): 2},
    "fminf": {(0, -0.0): -0.0, (NAN, 1): 1, (2, 1): 1},
    "copysignf": {(-2, 3): 2, (2, -0.0): 2, (2, NAN): -2},
    "jnf": {(-1, 1): NAN, (0, 0): 1},
    "ynf": {(-1, 1): NAN, (2, 0): -INF},
    "fdividef": {(1, 4): 0.25},
    "rhypotf": {(0, 4): 0.25, (0, 0): INF, (NAN, INF): 0},
    "norm3df": {(2, 3, 6): 7, (NAN, 1, -INF): INF},
    "rnorm3df": {(0, 0, 2**100): 2**-100},
    "norm4df": {(1, 2, 2, 4): 5},
    "rnorm4df": {(1, 1, 1, 1): 0.5},
    "signbit": {-0.0: 1, 1: 0},
    "isfinite": {1: 1, INF: 0, NAN: 0},
}
STATEMENTS = {
    "float s, c; sincosf(0, &s, &c); return 10 * s + c": 1,
    "float s, c; sincospif(1.5f, &s, &c); return 10 * s + c": -10,
    "int e; float f = frexpf(12, &e); return e + f": 4.75,
    "float w; float f = modff(-2.25f, &w); return 10 * w + f": -20.25,
    "int q; float r = remquof(203, -2, &q); return 10 * q + r": -1021,
    "float v[] = {-3, 4, 12}; return normf(3, v) + 100 * normf(0, v)": 313,
    "float v[] = {2, 2, 2, 2}; return rnormf(4, v)": 0.25,
    "return half(2048) + 1": 2048,
    "return half(2048) + 1.0f": 2049,
    "volatile half v[2]; v[0] = 3; v[1] = v[0]; v[0] *= v[1]; half h = v[0]; return h + v[1]": 12,
    "return ASCRT_MAX_NORMAL_FP16": 65504,
    "return ASCRT_MIN_DENORM_BF16": 2**-133,
    "return __float_as_uint(ASCRT_NAN_F)": 0x7FFFFFFF,
    "return ASCRT_3PIO4_F": np.float32(0.75 * math.pi),
    "return ASCRT_SQRT_HALF_LO_F": np.float32(0.5**0.5 - float(np.float32(0.5**0.5))),
    "return ASCRT_MINUS_PIO2_LO_F": np.float32(float(np.float32(math.pi / 2)) - math.pi / 2),
    "return alignof(long4) + alignof(half2) + sizeof(float3) + make_uchar4(1, 2, 3, 4).w": 32 + 4 + 16 + 4,
    **{
        f"return {name}({', '.join(map(literal, np.atleast_1d(arguments)))})": expected
        for name, cases in SPECIAL_VALUES.items()
        for arguments, expected in cases.items()
    },
}


@pytest.mark.parametrize(
    ("expression", "expected"),
    [(cpp(f"[](int) -> double {{ {body}; }}(a)", "double", "int"), x) for body, x in STATEMENTS.items()],
    ids=STATEMENTS,
)
def test_single_values(run, expression, expected):
    assert_same(run(expression, [0]), [expected])
