"""Keeps what a release wrote and offered, for `test_releases.py`: `python -m tests.promises.record CHECKOUT NAME`.

A release's folder is never edited afterwards.
"""

import json
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np

from tests import dumps

HERE = Path(__file__).parent
SAMPLES = ("hello.py", "tiles.py", "failed_assert.py", "race.py", "wrap.py", "block_sum.py", "crash.log")
SMALL = "--ring-size 2KiB --core-ring-size 2KiB"
LOG = """\
an unrelated line
[AIV Block 0] DumpTensor: desc=2, addr=0x40, data_type=float16, position=UB, dump_size=3
[1.000000, 2.500000, nan]
descId is 48, rsv is 0, timeStamp is 81234, pcPtr is 2006, entry is 81000.
[ASSERT] k.asc:7: void k(): Assertion `x > 0' failed.
"""

# What these write is kept, as the input of later commands.
WRITING = [
    f"simulate hello.py -o hello.bin {SMALL}",
    f"simulate failed_assert.py -o assert.bin {SMALL}",
    "simulate wrap.py -o stalled.bin --ring-size 1KiB --no-drain --format jsonl",
    f"simulate tiles.py -o good.bin {SMALL} --kind timestamp -- --golden golden.npy",
    "simulate tiles.py -o bad --container files --core-ring-size 1KiB --block 3 --desc 1 -- --bug",
    "export good.bin --desc 2 --block 0 -o npy",
    "export good.bin log.txt --as trace --clock 50MHz -o trace.json",
    "export good.bin --block 1 --desc 2,65536 --as show_kernel_debug_data -o tree",
]
DUMPS = (
    "hello.bin",
    "assert.bin",
    "stalled.bin",
    "bad --block 2 --desc 2,65537",
    "legacy.bin",
    "damaged.bin",
    "log.txt",
    "crash.log",
)
READING = [
    *(f"decode {dump} {form}" for dump in DUMPS for form in ("", "--format jsonl")),
    *(f"inspect {dump.split()[0]} --format json" for dump in DUMPS),
    "inspect hello.bin --records --format json",
    "inspect hello.bin --hex 0",
    "decode assert.bin --fold --format jsonl",
    "decode assert.bin --fold --origin --sort thread --junit report.xml",
    "decode assert.bin --kind assert --thread 4-5 --grep indices --fail-on none",
    "decode good.bin --core 1 --desc 2 --tensors summary",
    "decode good.bin --block 0:0:0 --desc 0 --slice 0:2,::2 --tensors register",
    "decode damaged.bin --keep-resent --fail-on assert",
    "decode missing.bin",
    "decode golden.npy",
    "decode hello.bin --no-such-option",
    "diff good.bin good.bin",
    "diff bad good.bin --format jsonl",
    "diff hello.bin assert.bin --format jsonl",
    "diff good.bin --golden 2=golden.npy --rtol 0 --atol 0 --shape 4,2,4,8 --layout nd",
    "diff bad --golden 2=golden.npy --format jsonl",
    "diff bad --golden 2=golden.npy --max-bad 0.5",
    "diff bad --golden 2=golden.npy --at 'block*64 + n*32' --core-type aiv --format jsonl",
    "diff bad --golden 2=golden.npy --at auto --block 2 --occurrence 1 --format jsonl",
    "diff npy/desc2_aiv_block0_0.npy npy/desc2_aiv_block0_1.npy --format jsonl",
    "simulate race.py -o race.bin --format jsonl",
    "simulate race.py -o race.bin --seed 1 --timeout 600 -- --fixed",
    "simulate block_sum.py -o sum.bin --no-checks",
]


def other_inputs():
    """Containers that only a device writes, for the JSON fields and exit codes that they bring."""
    a, b, c = dumps.numbered(3)
    values = dumps.legacy_tensor(np.arange(3, dtype=np.int32))
    yield "legacy.bin", dumps.legacy_block(0, dumps.legacy_print("x=%d\n", 1), values, rsv=7)
    yield (
        "damaged.bin",
        dumps.stream(a, dumps.waiting(b), c, b, c, dumps.simt("%d\n"), dumps.waiting(a), b"\xff" * 8, b[:9]),
    )
    yield "log.txt", LOG.encode()


def one_entry_a_line(value):
    lines = [f"{json.dumps(key)}: {json.dumps(entry)}" for key, entry in value.items()]
    return "{\n" + ",\n".join(lines) + "\n}"


def main(checkout, name):
    folder = HERE / "releases" / name
    (files := folder / "files").mkdir(parents=True)
    environment = {**os.environ, "PYTHONPATH": checkout, "PYTHONDONTWRITEBYTECODE": "1"}

    def python(*args):
        return subprocess.run([sys.executable, *args], cwd=files, env=environment, capture_output=True, text=True)

    def outcomes(commands):
        done = {command.strip(): python("-m", "asc_dump", *shlex.split(command)) for command in commands}
        return {command: {"exit": result.returncode, "output": result.stdout} for command, result in done.items()}

    for sample in SAMPLES:
        shutil.copy(Path(checkout, "samples", sample), files)
    for file, data in other_inputs():
        (files / file).write_bytes(data)
    runs = outcomes(WRITING)
    kept = set(files.iterdir())
    runs |= outcomes(READING)
    for path in set(files.iterdir()) - kept:
        path.unlink()
    interface = json.loads(python(HERE / "interface.py", checkout).stdout)
    parts = (f"{json.dumps(part)}: {one_entry_a_line(entries)}" for part, entries in interface.items())
    (folder / "interface.json").write_text("{\n" + ",\n".join(parts) + "\n}\n")
    (folder / "runs.json").write_text(one_entry_a_line(runs) + "\n")


if __name__ == "__main__":
    main(os.path.abspath(sys.argv[1]), sys.argv[2])
