"""The library's reductions, SoftMax and norms against numpy, on both chips."""

import numpy as np
import pytest

from tests.cpp.compilers import needs_compiler
from tests.vector.harness import BLOCK, TYPES, Lines, Trial

pytestmark = needs_compiler

FOLDS = {
    "Sum": (np.sum, "float", "float int32_t uint64_t"),
    "Mean": (np.mean, "float", "float"),
    "Max": (np.max, "half float", "bfloat16_t int8_t uint64_t"),
    "Min": (np.min, "half float", "half int64_t"),
    "Prod": (np.prod, "float", "float"),
    "Any": (np.any, "uint8_t", "float"),
    "All": (np.all, "float", "uint8_t"),
}
REDUCTIONS = [
    (arch, name, kind, pattern)
    for name, (_, *kinds) in FOLDS.items()
    for arch, on_chip in zip(["910b", "950"], kinds)
    for kind in on_chip.split()
    for pattern in ["AR", "RA"]
]


def line(call, kind="float"):
    """n holds the rows, the columns and the pitch. `p` and `q` are small tensors that go in, `x` and `y` come out."""
    return (
        f"using T = {kind}; auto d = ub<T>(0), a = ub<T>(1), p = ub<T>(2), q = p[8192 / sizeof(T)];"
        "auto x = ub<T>(3), y = x[8192 / sizeof(T)]; auto s = ub<uint8_t>(4);"
        f"uint32_t rows = n[0], columns = n[1], pitch = n[2], shape[] = {{rows, columns}}; {call}"
    )


def reduction(name, kind, pattern):
    return line(f"Reduce{name}<T, Pattern::Reduce::{pattern}>(d, a, s, shape, true)", kind)


SHAPE = "{rows, pitch, rows, columns}"
OLD_TILING = "t; t.bLength = 1, t.sLength = rows, t.hLength = pitch, t.originalHLength = columns"
NEW_TILING = "LayerNormSeparateTiling t; t.rLength = columns"
CALLS = {
    "Sum": "Sum(d, a, {rows, pitch, columns})",
    "Mean": "Mean<T, float>(d, a, s, {rows, pitch, columns})",
    "CumSum": "CumSum(d, x, a, s, {rows, pitch})",
    "CumSum down": "static constexpr CumSumConfig down{false}; CumSum<T, down>(d, {}, a, {rows, pitch})",
    "SoftMax": f"SoftMax<T, false, true>(d, x, y, a, s, {{}}, {SHAPE})",
    "SoftMax in place": f"SoftMax(a, a, SoftMaxTiling(), {SHAPE}); DataCopy(d, a, rows * pitch)",
    "SoftMax by shape": "uint32_t all[] = {rows, pitch}; a.SetShapeInfo({2, all, 2, shape, {}}); SoftMax(d, a, s, {})",
    "SimpleSoftMax": f"SoftMax(p, x, y, a, s, {{}}, {SHAPE}); SimpleSoftMax(d, x, y, a, s, {{}}, {SHAPE})",
    "LogSoftMax": f"LogSoftMax(d, x, y, a, s, {{}}, {SHAPE})",
    "SoftmaxGrad": f"SoftmaxGrad(d, p, a, s, {{}}, false, {SHAPE})",
    "SoftmaxGradFront": f"SoftmaxGradFront(d, p, a, s, {{}}, {SHAPE})",
    "RmsNorm": f"RmsNormTiling {OLD_TILING}; RmsNorm(d, a, p, s, 0.125, t)",
    "LayerNorm": f"LayerNormTiling {OLD_TILING}; LayerNorm(d, x, y, a, p, q, 0.125, t)",
}
FLOAT_CALLS = {
    "LayerNorm rstd": f"{NEW_TILING}; LayerNorm(d, x, y, a, p, q, 0.125, s, {{rows, columns, pitch}}, t)",
    "Normalize": "Normalize<T, T, false, NLCFG_NOBETA>(d, x, q, q[64], a, p, {}, 0.125, {rows, columns, pitch})",
    "Adjust": f"Duplicate(x, 0, 64); x(8) = 1; y(0) = AdjustSoftMaxRes<T, T>(a, x, 0x3F800000, 7, {SHAPE})",
    "Welford": """Duplicate(x, 0, 4096);
        for (uint32_t i = 1; i <= rows; ++i)
            WelfordUpdate(x, y, x, y, a[(i - 1) * pitch], {1, pitch, i < rows ? pitch : columns, 1.f / i});
        uint32_t rest = pitch - columns, all = rows * pitch - rest;
        WelfordFinalize(d, d[8], x, y, s, {rows, pitch, rows, columns, rows - 1, rest, 1.f / pitch, 1.f / all})""",
}
FAULTS = {
    "reuse": line("ReduceSum<T, Pattern::Reduce::AR, true>(d, a, shape, true); d(0) = a(0) > 0"),
    "small scratch": line("ReduceSum<T, Pattern::Reduce::AR>(d, a, s[16384 - 256], shape, true)"),
    "undefined": line("Tanh(p, a, a[64].ReinterpretCast<uint8_t>(), 8); Sum(d, a, {2, 64, 64}); x(0) = d(n[0]) > 0"),
    "short scratch": line("s.SetSize(n[0]); CumSum(d, x, a, s, {2, 16})"),
    "padding": line("Sum(d, a, {rows, pitch, columns})"),
    "fractals": line("SoftMax<T, false, false, true>(d, x, y, a, s, {}, {16, 16, 16, 16})"),
    "no shape": line("SoftMax(d, a, s, {})"),
    "type": reduction("Sum", "half", "AR"),
}
CASES = {(name, kind): line(call, kind) for name, call in CALLS.items() for kind in ["half", "float"]}
CASES |= {(name, "float"): line(call) for name, call in FLOAT_CALLS.items()}
LINES = {
    arch: Lines(
        [*CASES.values(), *FAULTS.values(), *(reduction(*case[1:]) for case in REDUCTIONS if arch in case)], arch
    )
    for arch in ["910b", "950"]
}
on_each_chip = pytest.mark.parametrize("arch", LINES)


def assert_close(actual, expected):
    tolerance = {2: 2e-3, 4: 1e-6}[actual.itemsize]
    np.testing.assert_allclose(actual.astype(float), expected, tolerance, tolerance)


@pytest.mark.parametrize(("arch", "name", "kind", "pattern"), REDUCTIONS)
def test_reductions_along_an_axis(arch, name, kind, pattern):
    dtype, random = TYPES[kind], np.random.default_rng(list(map(ord, name + kind)))
    for rows, columns in [(1, 1), (3, 7), (9, 64), (13, 101)]:
        pitch = columns + -columns % (BLOCK // dtype.itemsize) if arch == "910b" else columns
        if name in ("Any", "All"):
            matrix = (random.random((rows, pitch)) < 0.05) ^ (name == "All")
        elif dtype.kind in "iu":
            matrix = random.integers(np.iinfo(dtype).min, np.iinfo(dtype).max, (rows, pitch), dtype)
        else:
            matrix = random.uniform(-1.5, 1.5, (rows, pitch))
        matrix = matrix.astype(dtype)
        [after] = LINES[arch].run(reduction(name, kind, pattern), [Trial([matrix[:0], matrix], [rows, columns])])

        source = matrix[:, :columns] if dtype.kind in "iu" else matrix[:, :columns].astype(float)
        expected = FOLDS[name][0](source, axis=pattern.index("R")).astype(dtype)
        actual, rest = np.split(after[0].view(dtype), [expected.size])
        (np.testing.assert_array_equal if dtype.kind in "iu" else assert_close)(actual, expected.astype(source.dtype))
        assert not rest.view(np.uint8).any()


class Run:
    """One call on 5 rows of 70 columns, padded to 80. Inputs are doubles, and outputs have the call's type."""

    def __init__(self, arch, name, kind="float", columns=70):
        dtype, random = TYPES[kind], np.random.default_rng(list(map(ord, name)))
        whole, small = random.uniform(-3, 3, (5, 80)).astype(dtype), random.uniform(1, 2, (2, 8192 // dtype.itemsize))
        small = small.astype(dtype)
        [after] = LINES[arch].run(CASES[name, kind], [Trial([whole[:0], whole, small], [5, columns, 80])])
        self.whole, self.a, (self.p, self.q) = (
            whole.astype(float),
            whole[:, :columns].astype(float),
            small.astype(float),
        )
        self.d, self.source, (self.x, self.y) = (
            after[0].view(dtype),
            after[1].view(dtype),
            np.split(after[3].view(dtype), 2),
        )
        self.matrix = self.d[:400].reshape(5, 80)[:, :columns]


def blocks(tensor):
    return tensor[: 5 * BLOCK // tensor.itemsize].reshape(5, -1)


@on_each_chip
@pytest.mark.parametrize("kind", ["half", "float"])
class TestEachType:
    @pytest.mark.parametrize("name", ["Sum", "Mean"])
    def test_sums_of_rows(self, arch, kind, name):
        run = Run(arch, name, kind)
        assert_close(run.d[:6], [*getattr(np, name.lower())(run.a, axis=1), 0])

    def test_running_sums(self, arch, kind):
        along, down = Run(arch, "CumSum", kind), Run(arch, "CumSum down", kind)
        assert_close(along.matrix, along.a.cumsum(1))
        assert_close(along.x[:70], along.a[-1].cumsum())
        assert_close(down.matrix, down.a.cumsum(0))

    @pytest.mark.parametrize("name", [name for name in CALLS if "SoftMax" in name])
    def test_softmax(self, arch, kind, name):
        run = Run(arch, name, kind)
        maxima = run.a.max(1, keepdims=True)
        powers = np.exp(run.a - maxima)
        sums = powers.sum(1, keepdims=True)
        assert_close(run.matrix, np.log10(powers / sums) if name == "LogSoftMax" else powers / sums)
        if " " not in name:
            assert_close(blocks(run.x), np.broadcast_to(sums, blocks(run.x).shape))
            assert_close(blocks(run.y), np.broadcast_to(maxima, blocks(run.y).shape))

    @pytest.mark.parametrize("name", ["SoftmaxGrad", "SoftmaxGradFront"])
    def test_its_gradient(self, arch, kind, name):
        run = Run(arch, name, kind)
        gradient = run.p[:400].reshape(5, 80)[:, :70]
        sums = (gradient * run.a).sum(1, keepdims=True)
        if name == "SoftmaxGrad":
            assert_close(run.matrix, (gradient - sums) * run.a)
        else:
            assert_close(blocks(run.d), np.broadcast_to(sums, blocks(run.d).shape))

    def test_rms_norm(self, arch, kind):
        run = Run(arch, "RmsNorm", kind)
        assert_close(run.matrix, run.a / np.sqrt((run.a**2).mean(1, keepdims=True) + 0.125) * run.p[:70])

    def test_layer_norm(self, arch, kind):
        run = Run(arch, "LayerNorm", kind, columns=80)
        assert_close(run.matrix, layer_norm(run))
        assert_close(run.x[:5], run.a.mean(1))
        assert_close(run.y[:5], run.a.var(1))

    def test_it_sums_the_padding_too(self, arch, kind):
        run = Run(arch, "LayerNorm", kind)
        assert_close(run.x[:5], run.whole.sum(1) / 70)


def layer_norm(run):
    centred = run.a - run.a.mean(1, keepdims=True)
    return (
        centred / np.sqrt(run.a.var(1, keepdims=True) + 0.125) * run.p[: centred.shape[1]] + run.q[: centred.shape[1]]
    )


@on_each_chip
def test_layer_norm_that_gives_rstd(arch):
    run = Run(arch, "LayerNorm rstd")
    assert_close(run.matrix, layer_norm(run))
    assert_close(run.y[:5], (run.a.var(1) + 0.125) ** -0.5)


@on_each_chip
def test_normalize(arch):
    run = Run(arch, "Normalize")
    rstds = (run.q[64:69] + 0.125) ** -0.5
    assert_close(run.matrix, (run.a - run.q[:5, None]) * rstds[:, None] * run.p[:70])
    assert_close(run.x[:5], rstds)


@on_each_chip
def test_welfords_method_with_a_short_last_row(arch):
    run = Run(arch, "Welford")
    values = run.whole.ravel()[:-10]
    assert_close(run.d[[0, 8]], [values.mean(), values.var()])


@on_each_chip
def test_rows_with_a_given_maximum_are_replaced(arch):
    run = Run(arch, "Adjust")
    run.whole[1] = 7
    assert_close(run.source[:400], run.whole.ravel())
    assert run.y[0] == 1


@pytest.mark.parametrize(
    ("name", "numbers", "finding"),
    [
        ("reuse", [2, 64], None),
        ("reuse", [2, 65], "uninitialized"),
        ("small scratch", [1, 100], None),
        ("small scratch", [2, 100], "out-of-bounds: ReduceSum goes past the end"),
        ("short scratch", [2048], None),
        ("short scratch", [2016], "misuse: CumSum needs at least 2,048 bytes of scratch space"),
        ("undefined", [0], None),
        ("undefined", [1], "uninitialized"),
        ("padding", [1, 7, 7], None),
        ("padding", [2, 7, 7], "misuse: inner must be a multiple of 8"),
        ("fractals", [], "unsupported: isDataFormatNZ is not simulated"),
        ("no shape", [], "misuse: the length of a row must be from 1"),
        ("type", [1, 1], "unsupported: ReduceSum takes no float16 tensors"),
    ],
)
def test_findings(name, numbers, finding):
    found = LINES["910b"].findings(FAULTS[name], *numbers)
    assert found[0].startswith(finding) if finding else found == []
