import runpy
from pathlib import Path

import numpy as np
import pytest

from tests.running import ROOT, run

DUMPS = {
    "hello": ["hello.py", "--ring-size", "2152"],
    "failed_assert": ["failed_assert.py", "--ring-size", "2k"],
    "wrap": ["wrap.py", "--ring-size", "1k", "--container", "image"],
    "hang": ["wrap.py", "--ring-size", "1k", "--no-drain"],
    "tiles": ["tiles.py", "--ring-size", "256", "--core-ring-size", "2k"],
}


@pytest.mark.parametrize("dump", sorted((ROOT / "samples").glob("*.dump.bin")), ids=lambda path: path.name)
def test_each_dump_is_what_its_kernel_writes(dump):
    Path("samples").symlink_to(ROOT / "samples")
    script, *options = DUMPS[dump.name.removesuffix(".dump.bin")]
    run("simulate", f"samples/{script}", *options, "-o", "fresh")
    assert Path("fresh").read_bytes() == dump.read_bytes()


@pytest.mark.parametrize(
    ("args", "code", "text"),
    [
        (["block_sum.py"], 0, "total: 499500"),
        (["trans_data.py"], 0, "nz[523] <- nd[0][0][27]"),
        (["race.py"], 1, ""),
        (["race.py", "--seed", "3", "--", "--fixed"], 0, "[63 62 61 60]"),
    ],
)
def test_samples_run(args, code, text):
    result = run("simulate", ROOT / "samples" / args[0], *args[1:])
    assert (result.code, text in result.text) == (code, True)


@pytest.mark.parametrize("dtype", [np.int8, np.float16, np.float32])
@pytest.mark.parametrize("shape", [(1, 16, 32), (3, 17, 33), (2, 1, 1)])
def test_nd_to_nz(dtype, shape):
    nd = (1 + np.arange(np.prod(shape)) % 90).astype(dtype).reshape(shape)
    nz = runpy.run_path(str(ROOT / "samples/trans_data.py"))["to_nz"](nd)
    c0 = 32 // nd.itemsize
    assert (nz.shape[2] % 16, nz.shape[3], np.count_nonzero(nz)) == (0, c0, nd.size)
    assert all(nz[b, c // c0, r, c % c0] == nd[b, r, c] for b, r, c in np.ndindex(shape))
