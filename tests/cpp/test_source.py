"""The questions about a line of C++ that are judged from its tokens."""

import pytest

from asc_dump.sim.cpp.findings.source import UserSource
from asc_dump.sim.findings import Place

LINE = Place("k.asc", 3, "k")


def source_with(line, after=""):
    return UserSource(
        [f'# 1 "k.asc"\nvoid k(volatile int* v, int t) {{\nvolatile int flag; int a, b;\n{line}\n{after}}}']
    )


@pytest.mark.parametrize(
    ("line", "after", "is_tested"),
    [
        ("while (!*v) {}", "", True),
        ("if (v[t] == 2) return;", "", True),
        ("while (flag < t);", "", True),
        ("a = v[0] ? 1 : 2;", "", True),
        ("a = v[0];", "b = a & 1; if (b) return;", True),
        ("state.ready |= v[t];", "while (!state.ready) {}", True),
        ("a = v[t];", "if (t) v[0] = a;", False),
        ("if (t < 32) v[t] += v[t + 32];", "", False),
        ("for (int i = 0; i <= t; ++i) a += v[i];", "", False),
    ],
)
def test_whether_a_value_is_tested(line, after, is_tested):
    assert source_with(line, after).tests_value([LINE]) == is_tested


@pytest.mark.parametrize(
    ("line", "is_address"),
    [
        ("p = &x[t];", True),
        ("p = (float4*)&x[t];", True),
        ("p = &(get(t)->rows[a][t].x);", True),
        ("p = x + t;", True),
        ("v[t] = *(x + t);", True),
        ("const float* row = x[t];", True),
        ("a = b & x[t] && x[0];", False),
        ("*v = x[t];", False),
        ("if ((a >> t) & 1) x[t] = 0;", False),
        ("f(&v[t], x[t]);", False),
        ("asc_atomic_add(&x[0][t], 1);", False),
    ],
)
def test_whether_an_index_only_gives_an_address(line, is_address):
    assert source_with(line).only_takes_address(LINE) == is_address


def test_an_index_that_ends_on_a_later_line():
    assert not source_with("a = x[", "t];").only_takes_address(Place("k.asc", 4))


@pytest.mark.parametrize(
    ("line", "is_used"),
    [
        ("if (t) ::Simt::AtomicAdd<half>(p, 1);", False),
        ("(void)asc_atomic_add(p, 1);", False),
        ("f(AtomicAdd(p));", True),
        ("a = (float)asc_atomic_add(p, 1);", True),
    ],
)
def test_whether_a_result_is_used(line, is_used):
    assert source_with(line).uses_result([LINE], "[Aa]tomic") == is_used


def test_the_function_around_a_line():
    text = '# 1 "k.asc"\nstruct S {\n__attribute__((cold)) int f(int x) const {\nreturn [&] { return x; }();\n}\n};'
    assert [UserSource([text]).function_at(Place("k.asc", line)) for line in (1, 3)] == [None, "f"]
