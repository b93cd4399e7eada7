"""Fuzz a parser with atheris: python -m tools.fuzz TARGET CORPUS [libFuzzer's options]. `SEEDS` names the targets."""

import importlib
import io
import os
import pkgutil
import struct
import sys
import tempfile
import zlib
from contextlib import suppress
from pathlib import Path

import atheris
import numpy as np

with atheris.instrument_imports(include=["asc_dump"]):
    import asc_dump

    # The commands import their work lazily, which would be too late to instrument it.
    for module in pkgutil.walk_packages(asc_dump.__path__, "asc_dump."):
        if not module.name.startswith(("asc_dump.sim.python", "asc_dump.pytest_plugin")):
            importlib.import_module(module.name)

from asc_dump.analysis.diff.placing.index import parse_index
from asc_dump.printf import numerals
from asc_dump.printf.format import parse
from asc_dump.reader.binary import walk
from asc_dump.sim.cpp.building.rewrite import rewrite
from tests import dumps
from tests.containers.test_bad_input import SPECIMENS
from tests.logs import lines, test_exception_dump, test_fault_forms, test_plog_copies
from tests.logs.test_console import ASSERT, HEAD, LOG
from tests.running import ROOT, run, save

COMMANDS = [
    "decode --origin {}",
    "decode --format jsonl {}",
    "decode --fold --sort thread --tensors summary --junit report.xml --annotate github {}",
    "decode --tensors register --block 0-3 {}",
    "inspect {}",
    "inspect --format json --records --hex 1 {}",
    "diff {} {}",
]
TILES = dumps.vector_stream(*(dumps.tensor(np.arange(6.0) + 6 * n, 1, block=n // 2, shape=(2, 3)) for n in range(4)))


def containers(data):
    """Every command must end with an exit code of its own, never an exception. The input's checksum picks one."""
    command = COMMANDS[zlib.crc32(data) % len(COMMANDS)]
    outcome = run(*command.replace("{}", save(data)).split())
    assert outcome.code in range(4)
    if "jsonl" in command:
        assert all("kind" in record for record in outcome.objects)


def logs(data):
    containers(data.replace(b"\0", b"\n"))


def faults(data):
    logs(data)


def exceptions(data):
    containers(data)


def formats(data):
    """The first bytes are three slots, and the rest a format. Columns must agree with records one by one."""
    slots, form = struct.unpack("<3Q", data[:24].ljust(24, b"\0")), data[24:].replace(b"\0", b"")
    conversions = parse(form).conversions[:6]
    args = [
        b"text" if conversion.letter == "s" and slots[0] % 5 else slots[n % 3]
        for n, conversion in enumerate(conversions)
    ]
    dump, results = dumps.stream(*[dumps.simt(form, *args)] * 3), []
    for walk._SCAN_FROM in (0, sys.maxsize):
        results.append(repr(list(asc_dump.read(io.BytesIO(dump)))))
    assert results[0] == results[1]


def at(data):
    """An index is refused with its cause, or places the tiles."""
    text = data.decode(errors="replace")
    try:
        parse_index(text)
    except ValueError:
        return
    with suppress(asc_dump.AscDumpError):
        str(asc_dump.compare(save(TILES), golden={1: np.arange(24.0).reshape(2, 4, 3)}, at=text))


def rewriter(data):
    """Every token must stay on its line, or findings would name the wrong one."""
    text = data.decode(errors="replace")
    assert rewrite(text).count("\n") == text.count("\n")


def _encoded(*texts):
    return [text.encode() for text in texts]


SEEDS = {
    containers: SPECIMENS[:-1],
    logs: _encoded(
        LOG,
        f"DumpHead: AIV-0, rsv=7\n{HEAD}shape is [3, 2], dumpSize is 4\n1,2,...\n",
        "".join(
            map(test_plog_copies.info, [test_plog_copies.HEADER + ".", "DumpTensor: [1, 2, 3, 4]", "PrintInfo: x"])
        ),
        "---HiIPU Print---\n==> Logical Block 2\n[rank0]: [ASSERT] /a/\n[rank0]: b.h:3: Assertion `n' no\n",
    ),
    faults: _encoded(
        lines.CRASH + ASSERT,
        (ROOT / "samples/crash.log").read_text(),
        test_fault_forms.SIGNAL.format("AIV_1", 50),
        lines.plog("Aicpu kernel execute failed, device_id=0, stream_id=2, task_id=3, fault op_name=Top."),
        "[ERROR][Core_2][op.cpp:7][Check][51] Bad mask.\n[V] [ErrorSync2] on write 0x7f51 0x20B\n",
        "====== ERROR: illegal read of size 64\n======  at 0x10 on GM in k\n======  in block aiv(1) on device 0\n"
        "======  code in pc current 0x7c\n======  #0 op.cpp:5:9\n",
    ),
    exceptions: [test_exception_dump.DUMP, dumps.operator_dump(dumps.legacy_block(0, dumps.legacy_print("x\n")))],
    formats: [
        np.float64([1.5, -3, 1e9]).tobytes() + form for form in (b"%d %s %f\n", b"%-+08.3f %#llx %*d %%", b"%a%c%p")
    ],
    at: _encoded("block*12 + n*6", "block, n*2:n*2+2, :", "[offset // 2 % 3, ..., ::-1]"),
    rewriter: [path.read_bytes() for path in sorted(ROOT.glob("samples/*.asc")) + sorted(ROOT.glob("tests/**/*.asc"))],
}

if __name__ == "__main__":
    target, corpus = {function.__name__: function for function in SEEDS}[sys.argv[1]], Path(sys.argv[2]).resolve()
    corpus.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(SEEDS[target]):
        (corpus / f"seed{number}").write_bytes(seed)
    walk._SCAN_FROM, numerals.FEW = 1024, 1  # so that small inputs reach the numpy paths too
    with tempfile.TemporaryDirectory() as scratch:
        atheris.Setup([sys.argv[0], str(corpus), f"-artifact_prefix={Path.cwd()}/", *sys.argv[3:]], target)
        os.chdir(scratch)
        atheris.Fuzz()
