import subprocess
import sys

from tests.running import ROOT


def test_decode_loads_neither_rich_nor_the_simulator():
    command = [sys.executable, "-X", "importtime", "-m", "asc_dump", "decode", ROOT / "samples/tiles.dump.bin"]
    loaded = {
        line.split("|")[-1].strip()
        for line in subprocess.run(command, capture_output=True, text=True).stderr.splitlines()
    }
    assert "numpy" in loaded
    assert not loaded & {
        "rich",
        "orjson",
        "asc_dump.reader.containers.legacy",
        "asc_dump.reader.logs.console",
        "greenlet",
        "ml_dtypes",
        "asc_dump.simt",
    }
