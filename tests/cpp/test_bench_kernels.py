"""The benchmark's programs check their own results, and a finding would stop it."""

import pytest

from tests.cpp.compilers import needs_compiler
from tests.running import ROOT, run


@needs_compiler
@pytest.mark.parametrize(
    ("file", "arguments"),
    [
        *(("pair.asc", [kernel, 512]) for kernel in ("add", "reduce")),
        *(("vector.asc", [kernel, 1 << 14, 1]) for kernel in ("add", "softmax", "register-softmax")),
    ],
)
def test_they_run_clean(file, arguments):
    outcome = run("simulate", ROOT / "bench/kernels" / file, "--fail-on", "warning", "--", *arguments)
    assert outcome.code == 0, outcome.err
