"""C++ expressions as functions of numpy arrays. All that a test module declares are compiled together, once."""

import ctypes
import subprocess

import ml_dtypes
import numpy as np

from asc_dump.sim.cpp.building.options import BuildOptions
from tests.running import ROOT

INCLUDE = ROOT / "asc_dump/sim/cpp/include"

# A pair, such as half2, is two neighbours in an array of its part.
DTYPES = {
    "bool": np.bool_,
    "uint8_t": np.uint8,
    "unsigned short": np.uint16,
    "int": np.int32,
    "unsigned": np.uint32,
    "long": np.int64,
    "long long": np.int64,
    "unsigned long long": np.uint64,
    "double": np.float64,
    "float": np.float32,
    "half": np.float16,
    "bfloat16_t": ml_dtypes.bfloat16,
    "float8_e4m3_t": ml_dtypes.float8_e4m3fn,
    "float8_e5m2_t": ml_dtypes.float8_e5m2,
    "hifloat8_t": np.uint8,
}
PAIRS = {
    "float2": "float",
    "half2": "half",
    "bfloat16x2_t": "bfloat16_t",
    "float8_e4m3x2_t": "float8_e4m3_t",
    "float8_e5m2x2_t": "float8_e5m2_t",
    "hifloat8x2_t": "hifloat8_t",
}


def dtype_of(type_name):
    return np.dtype(DTYPES[PAIRS.get(type_name, type_name)])


def width_of(type_name):
    return 2 if type_name in PAIRS else 1


def compile_cpp(compiler, source, *flags):
    command = [compiler, "-std=c++17", "-Wall", "-Wextra", "-Werror", f"-I{INCLUDE}", "-xc++", "-", *flags]
    command += BuildOptions().preprocessor_flags
    done = subprocess.run(command, input=source, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[:4000]
    return done.stdout


class Expression:
    """`text`, of type `result`, in terms of a, b, c and d, whose types are `parameters`."""

    def __init__(self, symbol, text, result, parameters):
        self.symbol, self.text, self.result, self.parameters = symbol, text, result, parameters

    def __repr__(self):
        return f"{self.text} of {', '.join(self.parameters)}"

    def source(self):
        inputs = "".join(
            f"auto {name} = static_cast<{kind}*>(arrays[{n}])[i];"
            for n, (name, kind) in enumerate(zip("abcd", self.parameters), 1)
        )
        return f"""extern "C" void {self.symbol}(long count, void** arrays) {{
            for (long i = 0; i < count; ++i) {{
                {inputs}
                auto result = {self.text};
                static_assert(std::is_same_v<decltype(result), {self.result}>);
                static_cast<{self.result}*>(arrays[0])[i] = result;
            }}
        }}"""


class Expressions:
    def __init__(self):
        self.declared = []

    def __call__(self, text, result, *parameters):
        """A bare name stands for a call with all the parameters."""
        if text.isidentifier():
            text += f"({', '.join('abcd'[: len(parameters)])})"
        self.declared.append(Expression(f"expression_{len(self.declared)}", text, result, parameters))
        return self.declared[-1]

    def build(self, compiler, folder):
        """A function that evaluates one of the expressions over arrays."""
        source = "\n".join(['#include "asc_sim/numeric.h"', *(expression.source() for expression in self.declared)])
        path = folder / "expressions.so"
        # -Bsymbolic: functions that have libm's names must not resolve to the libm that Python has loaded.
        compile_cpp(compiler, source, "-fno-builtin", "-shared", "-fPIC", "-Wl,-Bsymbolic", f"-o{path}")
        library = ctypes.CDLL(str(path))

        def evaluate(expression, *arrays):
            inputs = [np.ascontiguousarray(x, dtype_of(kind)) for x, kind in zip(arrays, expression.parameters)]
            (count,) = {len(x) // width_of(kind) for x, kind in zip(inputs, expression.parameters, strict=True)}
            output = np.empty(count * width_of(expression.result), dtype_of(expression.result))
            pointers = (ctypes.c_void_p * (1 + len(inputs)))(*(x.ctypes.data for x in [output, *inputs]))
            library[expression.symbol](ctypes.c_long(count), pointers)
            return output

        return evaluate


def assert_same(actual, expected):
    """Equal in value and in the sign of zero. Any NaN equals any other."""
    actual, expected = (np.asarray(x).astype(np.float64) for x in (actual, expected))
    np.testing.assert_array_equal(actual, expected)
    np.testing.assert_array_equal(np.signbit(actual[actual == 0]), np.signbit(expected[actual == 0]))


def every_value(type_name):
    dtype = dtype_of(type_name)
    return np.arange(1 << 8 * dtype.itemsize).astype(f"u{dtype.itemsize}").view(dtype)
