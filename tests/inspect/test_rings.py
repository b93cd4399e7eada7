import json
from itertools import groupby, pairwise

import pytest

from tests import dumps
from tests.dumps import image, numbered, scalar, simt, waiting
from tests.running import on_terminal, run, save

STUCK = image(*numbered(2), waiting(simt("x" * 20, block=3, thread=17)), bytes(80), *numbered(1), ring=800, read=1360)


def report(data, *options):
    result = run("inspect", save(data), *options)
    return result.code, " ".join(result.text.split())


@pytest.mark.parametrize(
    ("data", "code", "phrases"),
    [
        (
            STUCK,
            3,
            ["Block 3 thread 17 stopped inside printf", "never wrote", "laps 2", "fill 50%", "packIdx 5 (3 found)"],
        ),
        (image(*numbered(3), ring=250, write=800), 3, ["waiting for the host", "simt_printf_fifo_size"]),
        (image(ring=1024, read=560), 0, ["already drained", "ASCEND_DUMP_PATH"]),
        (image(dumps.simt_assert()), 1, ["`x > 0` at k.asc:7 failed 1 time"]),
        (dumps.legacy_block(0, rsv=7), 3, ["legacy workspace", "records were dropped"]),
        (b"DumpHead: AIV-0, x\nDumpHead: AIC-1, x\nhi\n", 0, ["console log aiv 0: 1 message aic 1: 2 messages"]),
        (b"[AIV Block 0/1] hi\n", 0, ["console log", "1 message", "Nothing is wrong"]),
    ],
    ids=range(7),
)
def test_diagnosis(data, code, phrases):
    status, text = report(data)
    assert (status, [phrase for phrase in phrases if phrase not in text]) == (code, [])


@pytest.mark.parametrize("columns", [80, 120])
def test_the_ring_map_fits_and_needs_no_colour(columns):
    screen = on_terminal("inspect", save(STUCK), columns=columns, env={"NO_COLOR": "1"}).splitlines()
    bar, markers = next(pair for pair in pairwise(screen) if pair[0].startswith("  >"))
    assert [mark for mark, _ in groupby(bar.strip())] == list(">0#.#W>")
    assert (markers.index("^read"), markers.index("^write")) == (bar.index(".#") + 1, bar.index("#."))
    assert max(map(len, screen)) == columns


def test_alike_cores_share_a_line():
    cores = [image(*[scalar("x")] * (core >= 60), ring=200, flag=1, core=core, cores=75) for core in range(75)]
    _, text = report(b"".join(cores))
    assert "cores 0-59: idle aiv cores 60-74: 15 messages" in text


def test_json():
    found = json.loads(run("inspect", "--format", "json", "--records", "--hex", "0", save(STUCK)).out)
    wanted = {
        "container": "image",
        "core_type": "simt",
        "records": 3,
        "ring_size": 800,
        "read_offset": 1360,
        "write_offset": 1760,
    }
    assert found["blocks"][0].items() >= wanted.items()
    assert [problem["code"] for problem in found["problems"]] == ["unfinished", "unwritten"]
    assert [record["type"] for record in found["records"]] == ["SIMT_PRINTF", "SIMT_PRINTF", "WAIT", "SIMT_PRINTF"]
    assert found["hex"][0] == {"field": "type", "at": 0, "bytes": "0f0ff0f0"}


def test_the_busiest_formats():
    data = dumps.stream(*numbered(500), *[simt("[b]%s", b"x" * 999)] * 50)
    formats = json.loads(run("inspect", "--format", "json", save(data)).out)["formats"]
    assert [tuple(row.values()) for row in formats] == [("[b]%s", 50, 53600), ("line %d\n", 500, 40000)]
    assert "50 53,600 57% [b]%s" in report(data)[1]


def test_the_record_list():
    rows = [line.split() for line in run("inspect", "--records", save(STUCK)).text.splitlines()]
    assert rows[3] == ["2", "800", "WAIT", "72", "block", "3", "thread", "17"]
    assert "0 line 1 printf" in report(b"[AIV Block 0/1] hi\n", "--records")[1]


def test_hex_names_each_field_across_a_wrap():
    data = image(simt("x=%d", -2, block=7), ring=200, read=188)
    _, text = report(data, "--hex", "0")
    assert "276 07 00 00 00 blockIdx [7, 0, 0] -- the ring wraps here -- 80 00" in text
    assert "fmtOffset 16" in text
    assert "slot 0 -2" in text
    assert "there is no record 1" in run("inspect", "dump.bin", "--hex", "1").err
