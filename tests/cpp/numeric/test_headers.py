"""The headers beside the standard library, and under the simulator's hooks."""

import re
import subprocess

import pytest

from tests.cpp.compilers import COMPILERS
from tests.cpp.numeric.elementwise import compile_cpp


@pytest.mark.parametrize("compiler", COMPILERS)
@pytest.mark.parametrize("order", [1, -1])
def test_names_do_not_clash_with_the_standard_library(compiler, order):
    includes = ['#include "asc_sim/numeric.h"', "#include <math.h>\n#include <stdlib.h>\n#include <algorithm>"]
    program = """
        using namespace std;
        static_assert(is_trivial_v<half> && is_trivial_v<bfloat16x2_t>);
        static_assert(half(0.1f).bits == 0x2E66 && bfloat16_t(3).bits == 0x4040);
        double all(half h, float f) {
            return max(1, 2) + min(f, f) + max(1.0, 2.0) + max<long>(1, 2L) + max(h, h) + isnan(f) + isnan(h)
                + std::abs(h) + sqrt(h) + std::copysign(f, f) + labs(1);
        }"""
    compile_cpp(compiler, "\n".join([*includes[::order], program]), "-fsyntax-only")


@pytest.mark.parametrize("compiler", COMPILERS)
def test_vectors_of_three_and_steps_of_small_floats_follow_the_vendors_tables(compiler):
    sizes = {"char3": 4, "ushort3": 8, "int3": 16, "float3": 16, "ulong3": 32, "longlong3": 32}
    source = '#include "asc_sim/numeric.h"\n'
    source += "".join(f"static_assert(sizeof({t}) == {n} && alignof({t}) == {n});" for t, n in sizes.items())
    source += """
        template <class T, class T2>
        bool steps() {
            T a = 1.5f;
            volatile T v = a;
            T2 p{1, 5};
            bool scalar = a++ == 1.5f && ++a == 3.5f && a-- == 3.5f && --a == 1.5f && v++ == 1.5f && --v == 1.5f;
            return scalar && p++.y == 5.f && (++p).x == 3.f && p--.x == 3.f && (--p).y == 5.f;
        }
        int main() { return !(steps<half, half2>() && steps<bfloat16_t, bfloat16x2_t>()); }"""
    compile_cpp(compiler, source, "-osteps")
    assert subprocess.run("./steps").returncode == 0


@pytest.mark.parametrize("compiler", COMPILERS)
def test_arithmetic_has_no_hooks(compiler):
    source = """#include "asc_sim/numeric.h"
        extern "C" void user(float x, int i, half* p) {
            *p = erfinvf(x), cyl_bessel_i0f(x), __brev(1u), __byte_perm(i, i, i);
        }
    """
    flags = ["-Wno-unused-value", "-fsanitize=thread", "-S", "-o-"]
    assembly = compile_cpp(compiler, source, *flags)
    bodies = re.findall(r"^(user|_Z\w+):(.*?)\.cfi_endproc", assembly, re.MULTILINE | re.DOTALL)
    assert len(bodies) > 8
    assert [name for name, body in bodies if re.search("__tsan_(read|write)", body)] == ["user"]
