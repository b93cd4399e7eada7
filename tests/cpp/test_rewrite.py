"""The rewriter, as text to text. test_cases.py shows that what it writes compiles and runs."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from asc_dump.sim.cpp.building.rewrite import rewrite


def squeezed(text):
    return "".join(text.split())


def shared_names(source):
    return re.findall(r"static auto& (\w+) =", rewrite(source))


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("k<<<1, 2>>>(x);", "(::asc_sim::Launch(1, 2), k(x));"),
        ("a::b<T, c<4>><<<n >> 1, 2>>>();", "(::asc_sim::Launch(n >> 1, 2), a::b<T, c<4>>());"),
        ("k<(a > b)> << <g, size<T>>> >(x);", "(::asc_sim::Launch(g, size<T>), k<(a > b)>(x));"),
        (
            "if (a) ::k<<<1>>>(); else (*p)<<<2>>>();",
            "if (a) (::asc_sim::Launch(1), ::k()); else (::asc_sim::Launch(2), (*p)());",
        ),
        ("return t->all[i]<<<1>>>();", "return (::asc_sim::Launch(1), t->all[i]());"),
        ("x; k<1 << 3, n >= 2><<<1>>>();", "x; (::asc_sim::Launch(1), k<1 << 3, n >= 2>());"),
        ("T::template k<1><<<1>>>();", "(::asc_sim::Launch(1), T::template k<1>());"),
    ],
)
def test_launches(source, expected):
    assert squeezed(rewrite(source)) == squeezed(expected)


@pytest.mark.parametrize(
    "source",
    [
        'puts("k<<<1>>>(x) for (;;) __ubuf__ int a;");',
        'auto s = R"x(" )" \nk<<<1>>>(x);\n# 1 \n)x";',
        "friend ostream& operator<<<>(ostream&, A<B<C<int>>>(x));",
        "int n = 1'000'000, c = '\"', for_each = do_it(while_);",
        '# 1 "/usr/include/vector" 1 3\nfor (;;) k<<<1>>>();\n',
    ],
)
def test_look_alikes_stay(source):
    assert rewrite(source) == source


@pytest.mark.parametrize(
    ("source", "names"),
    [
        ("__ubuf__ float a[2][N + 1], *p, b;", ["a", "b"]),
        ("static volatile unsigned __ubuf__ flag;", ["flag"]),
        ("alignas(32) __ubuf__ Pair<int, float*> pairs[4] __attribute__((aligned(8)));", ["pairs"]),
        ("__ubuf__ struct { int a; float* b; } state;", ["state"]),
        ("switch (n) { case 1: __ubuf__ int a[1]; }", ["a"]),
        ("run([&] { extern __ubuf__ char pool[]; });", ["pool"]),
        ("__ubuf__ std::array<int, 1 << N> table;", ["table"]),
        ("__gm__ int* __ubuf__ chosen;", ["chosen"]),
        ("__ubuf__ float* rows[4];", []),
        ("__ubuf__ float& first = tile[0];", []),
        ("auto p = (__ubuf__ float*)q; x = static_cast<__ubuf__ T*>(y)[0];", []),
        ("typedef __ubuf__ float Row[4]; using Cell = __ubuf__ int;", []),
        ("__ubuf__ T* address(__ubuf__ T row[4]); __ubuf__ T* address() { return p; }", []),
    ],
)
def test_which_declarations_are_shared(source, names):
    assert shared_names(source) == names
    assert "__ubuf__" not in rewrite(source)


def test_a_shared_variable_takes_no_initializer():
    assert "cannot have an initializer" in rewrite("__ubuf__ int count = 0;")


WORDS = [
    *("__global__", "__simt_vf__", "__ubuf__", "__launch_bounds__", "__attribute__", "extern", "struct", "float"),
    *("for", "while", "do", "k", "<<<", ">>>", ">>>(", "::", 'R"('),
    *"<>()[]{};,*&=:.\"'\\#1",
]


@given(st.lists(st.sampled_from([*WORDS, "\n", '\n# 3 "a.h" 1 3\n', '\n# 9 "b.h" 2\n']), max_size=40))
def test_any_text_keeps_its_lines(words):
    source = " ".join(words)
    assert rewrite(source).count("\n") == source.count("\n")


@pytest.mark.parametrize(
    ("source", "is_declared"),
    [
        ("void f() { Pack<A, B>(a, b); Pack(a, b); }", True),
        ("template <class T> class Pack {}; Pack<int> op;", False),
        ("int Pack = 1; bool few = Pack < 2;", False),
        ("void f() { Reg::Pack<A, B>(a, b); op.Pack<A>(); }", False),
    ],
)
def test_a_register_call_gets_a_template_of_its_name_unless_that_would_clash(source, is_declared):
    assert rewrite(source).startswith("template <class> void Pack(") == is_declared
