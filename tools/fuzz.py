"""Fuzz a parser with atheris: python -m tools.fuzz containers|logs|formats CORPUS [libFuzzer's options]."""

import io
import struct
import sys
from pathlib import Path

import atheris
import numpy as np

with atheris.instrument_imports(include=["asc_dump"]):
    import asc_dump.reader.containers.legacy
    import asc_dump.reader.containers.wrapper
    import asc_dump.reader.logs.console
    from asc_dump.analysis.inspect.survey import Survey
    from asc_dump.analysis.verdict import Verdict
    from asc_dump.printf import numerals
    from asc_dump.printf.format import parse
    from asc_dump.reader import walk
    from asc_dump.reader.containers.table import read_source
    from asc_dump.reader.decode import decode, records_of
    from asc_dump.reader.source import Source
    from asc_dump.render import ci, jsonl
    from asc_dump.render.inspect import stored_records
    from asc_dump.render.inspect.ring_map import ring_map
    from asc_dump.render.text import TextRenderer

from tests import dumps
from tests.containers.test_bad_input import SPECIMENS
from tests.logs.test_console import HEAD, LOG


def events(data):
    return read_source(Source("fuzz", io.BytesIO(data)))


def containers(data):
    """Everything that a command does with an input must end without an exception."""
    verdict = Verdict()
    survey = Survey(
        verdict, lambda number, entry: entry.frame and number < 9 and list(stored_records.hex_view(number, entry))
    )
    try:
        items = list(survey.take(events(data)))
    except asc_dump.NotADump:
        return
    for item in items:
        verdict.add(item)
        for record in records_of(item):
            for view in ("values", "summary", "register") if record.kind == "tensor" else ["values"]:
                list(TextRenderer(origin=True, tensor_view=view).render(record))
            jsonl.render(record)
    for facts in survey.blocks:
        ring_map(facts, 80)
    ci.junit(verdict, ["damage"])


def logs(data):
    containers(data.replace(b"\0", b"\n"))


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
        results.append(
            [jsonl.line(jsonl.as_object(record)) for item in decode(events(dump)) for record in records_of(item)]
        )
    assert results[0] == results[1]


SEEDS = {
    containers: SPECIMENS[:-1],
    logs: [text.encode() for text in (LOG, f"DumpHead: AIV-0, rsv=7\n{HEAD}shape is [3, 2], dumpSize is 4\n1,2,...\n")],
    formats: [
        np.float64([1.5, -3, 1e9]).tobytes() + form for form in (b"%d %s %f\n", b"%-+08.3f %#llx %*d %%", b"%a%c%p")
    ],
}

if __name__ == "__main__":
    target, corpus = {function.__name__: function for function in SEEDS}[sys.argv[1]], Path(sys.argv[2])
    corpus.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(SEEDS[target]):
        (corpus / f"seed{number}").write_bytes(seed)
    walk._SCAN_FROM, numerals.FEW = 1024, 1  # so that small inputs reach the numpy paths too
    atheris.Setup([sys.argv[0], *sys.argv[2:]], target)
    atheris.Fuzz()
