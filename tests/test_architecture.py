import ast
import subprocess
import sys

from tests.running import ROOT

LAYERS = ["cli", "simt", "sim", "render", "analysis", "reader", "printf", "wire"]


def test_imports_point_down_only():
    upward = []
    for rank, layer in enumerate(LAYERS):
        for path in (ROOT / "asc_dump" / layer).glob("*.py"):
            modules = (
                node.module for node in ast.walk(ast.parse(path.read_bytes())) if isinstance(node, ast.ImportFrom)
            )
            upward += [(path.name, name) for name in modules if [*name.split("."), ""][1] in LAYERS[:rank]]
    assert upward == []


def test_decode_loads_neither_rich_nor_the_simulator():
    command = [sys.executable, "-X", "importtime", "-m", "asc_dump", "decode", ROOT / "samples/tiles.dump.bin"]
    loaded = {
        line.split("|")[-1].strip()
        for line in subprocess.run(command, capture_output=True, text=True).stderr.splitlines()
    }
    assert "numpy" in loaded
    assert not loaded & {"rich", "greenlet", "ml_dtypes", "asc_dump.simt"}
