import bz2
import gzip
import io
import lzma
import os
import random
import re
import resource
import struct
import subprocess
from contextlib import closing
from pathlib import Path
from unittest import mock

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import asc_dump
from asc_dump.reader.binary import walk
from asc_dump.reader.containers.detection import read_source
from asc_dump.reader.decoding.decoder import decode, records_of
from asc_dump.reader.source import PipeSource, Source
from tests import dumps
from tests.containers.hosts import polled
from tests.containers.test_core_dumps import WORKSPACE
from tests.dumps import image, numbered, scalar, simt, stream, tensor, vector_stream
from tests.logs.test_console import LOG
from tests.running import COMMAND, ROOT, full_disk, problems, read, run, save, spawn, texts

SIX = np.arange(6, dtype=np.float32)
VECTOR = [scalar("%s %f\n", b"a", 1.5), dumps.shape(2, 3), tensor(SIX), dumps.stamp(48, 9), tensor(SIX, shape=(3, 2))]
PIECES = dumps.split_tensor(bytes(range(200)), 64, (12, 13))
SPECIMENS = [
    stream(*numbered(3), dumps.waiting(simt("%5s", b"x")), dumps.simt_assert(), bytes(16), *numbered(2)),
    image(*numbered(4), ring=400, read=300) + image(*VECTOR, flag=1, cores=2) + image(*PIECES, flag=0, core=1),
    polled(random.Random(1), VECTOR * 8, 920, stale=True),
    b"".join(VECTOR),
    dumps.operator_dump(WORKSPACE),
    WORKSPACE[2048:],
    LOG.encode(),
]
EARLY_RING = struct.pack("<4I2HIQ", 1024, 0, 1, 944, 0xAE86, 0, 0, 0) + struct.pack("<IIQQ", 9, 16, 0, 0) + bytes(968)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (random.Random(0).randbytes(5000), "not a dump"),
        (random.Random(0).randbytes(200).replace(b"\0", b"\1"), "not a dump"),
        (bytes(3_000_000), "not a dump"),
        (gzip.compress(SPECIMENS[0]), "gzip -dc"),
        (lzma.compress(SPECIMENS[0]), "xz -dc"),
        (bz2.compress(SPECIMENS[0]), "bzip2 -dc"),
        (LOG.encode("utf-16"), "iconv"),
        (EARLY_RING, "early ring"),
        (struct.pack("<Q", 5) + b"\x0a\x032.0", "operator dump"),
    ],
    ids=range(10),
)
def test_what_is_no_dump_is_refused_by_name(data, cause):
    for command in (["decode"], ["inspect"], ["export", "-o", "out"], ["diff", "--golden", "0=x"]):
        result = run(*command, save(data, "input"))
        assert (result.code, result.out, result.err.count("\n")) == (2, b"", 1)
        assert result.err.startswith("asc-dump: input: ")
        assert cause in result.err
    with pytest.raises(asc_dump.NotADump):
        list(asc_dump.read("input"))


@pytest.mark.parametrize(
    "data", [stream(*numbered(6)), polled(random.Random(0), VECTOR * 3, 920, stale=False)], ids=["simt", "vector"]
)
def test_any_truncation_gives_a_prefix(data):
    whole = read(data)
    for size in range(56, len(data)):
        found = [record for record in read(data[:size]) if record.kind != "problem"]
        assert found == whole[: len(found)]
        assert len(found) >= sum(record.offset + 104 <= size for record in whole)


def test_the_data_of_a_cut_tensor_is_not_taken_for_records():
    data = vector_stream(scalar("a"), tensor(dumps.stamp(6, 7) * 20, dtype=4))
    assert [record.kind for record in read(data[:-100])] == ["printf", "problem"]
    assert problems(read(data[:-100])) == ["truncated"]


@pytest.mark.parametrize(
    ("container", "record"),
    [(vector_stream, tensor(bytes(256), dtype=4)), (stream, simt("x" * 250))],
    ids=["vector", "simt"],
)
def test_a_cut_record_does_not_swallow_the_next_stream(container, record):
    found = read(container(record, record)[:-160] + container(record, record))
    assert [item.kind == "problem" for item in found] == [False, True, False, False]


@pytest.mark.parametrize(
    ("data", "count"),
    [
        (b"\xff" * 100 + stream(*numbered(9))[100:], 8),
        (b"\xff" * 100 + vector_stream(*[scalar("x")] * 9)[100:], 7),
        (b"\1" + image(flag=1, cores=2)[1:] + image(scalar("x"), flag=1, core=1), 1),
        (dumps.waiting(simt("x", thread=9)) + b"".join(numbered(2)), 2),
        (stream()[:40], 0),
        (dumps.legacy_block(0)[:24], 0),
    ],
    ids=range(6),
)
def test_damage_at_the_very_start(data, count):
    assert len(texts(read(data))) == count
    assert run("inspect", "dump.bin").code == spawn("decode", "-", input=data).code == 3


mutations = st.tuples(st.integers(0, 2**16), st.integers(0, 8), st.binary(max_size=8) | st.just(b"\xff" * 4))


def mutated(specimen, changes):
    data = bytearray(specimen)
    for position, size, replacement in changes:
        start = position % len(data)
        data[start : start + (size if size % 2 else len(replacement))] = replacement
    return bytes(data)


@given(st.lists(st.sampled_from(SPECIMENS[:4]), min_size=1, max_size=3), st.lists(mutations, max_size=4))
def test_a_pipe_that_forgets_early_gives_what_a_file_gives(specimens, changes):
    def records(kind):
        with closing(kind("input", io.BytesIO(mutated(b"".join(specimens), changes)))) as opened:
            try:
                return [record for item in decode(read_source(opened)) for record in records_of(item)]
            except asc_dump.NotADump as error:
                return str(error)

    class Forgetful(PipeSource):
        floor = 0

        def release(self, offset):
            self.floor = max(offset, self.floor)

        def read(self, offset, size):
            assert offset >= self.floor
            return super().read(offset, size)

        read_window = read

    with mock.patch.object(walk, "CHUNK", 200):
        assert repr(records(Forgetful)) == repr(records(Source))


@settings(max_examples=2 * settings().max_examples)
@given(st.sampled_from(SPECIMENS), st.lists(mutations, min_size=1, max_size=4))
def test_any_mutation_is_survived(specimen, changes):
    save(mutated(specimen, changes))
    for command in (
        ["decode", "--tensors", "summary"],
        ["decode"],
        ["inspect"],
        ["inspect", "--hex", "1"],
        ["diff", "dump.bin"],
    ):
        assert run(*command, "dump.bin").code in (0, 1, 2, 3)
    assert all("kind" in record for record in run("decode", "--format", "jsonl", "dump.bin").objects)


@pytest.mark.parametrize(
    "data",
    [
        stream(*[simt("%2000000000d %.2000000000f", 1, 1.0)] * 500),
        vector_stream(tensor(SIX, shape=(65535,) * 4)),
        image(*numbered(1), ring=96)[:12].replace(b"\xc8\0\0\0", b"\xf8\xff\xff\xff")
        + struct.pack("<I", 2**32 - 112)
        + image(*numbered(1), ring=96)[16:],
        vector_stream(dumps.record(12, PIECES[0][8:72] + struct.pack("<Q", 2**62) + PIECES[0][80:])),
        b"DumpTensor: desc=0, addr=0, data_type=int8, position=UB, dump_size=99999999999\n"
        b"shape is [65535, 65535], dumpSize is 1\n[1]\n",
    ],
    ids=range(5),
)
def test_no_field_decides_how_much_is_allocated(data):
    for options in ([], ["--slice", "1:", "--format", "jsonl"]):
        result = spawn(
            "decode", save(data), *options, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))
        )
        assert result.code in (0, 3)
        assert 0 < len(result.out) < 1_000_000


def test_thousands_of_gaps_lose_nothing_and_fill_no_screen():
    gaps = [dumps.waiting(simt("x", block=9, thread=n)) if n % 2 else b"\xee" * (n % 50 + 1) for n in range(3000)]
    data = stream(*(part for pair in zip(gaps, numbered(3000)) for part in pair))
    assert texts(read(data)) == dumps.lines(3000)
    err = run("decode", "dump.bin").err
    assert err.count("\n") < 15
    assert sum(int(size.replace(",", "")) for size in re.findall(r"([\d,]+) bytes in all", err)) == sum(
        map(len, gaps[::2])
    )


def test_any_bytes_any_path_and_the_c_locale():
    text = "误差 ".encode() + b"\xff\n"
    environment = {**os.environ, "LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    for name in ("目录 a/转储.bin", os.fsdecode(b"\xff.bin")):
        save(stream(simt(text), dumps.simt_assert(text)), name)
        assert spawn("decode", name, "--junit", "r.xml", env=environment).out.startswith(text)
        assert spawn("inspect", name, env=environment).code == 1
        assert (
            spawn("decode", name, "--format", "jsonl", env=environment).objects[0]["source"].encode().endswith(b".bin")
        )
    assert "目录 a/无.bin" in spawn("decode", "目录 a/无.bin", env=environment).err


def test_a_closed_pipe_ends_quietly():
    command = [*COMMAND, "decode", save(stream(*numbered(50_000)))]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == b""
    assert process.returncode == 141


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_a_full_disk_ends_cleanly_and_keeps_the_earlier_dump():
    with open("/dev/full", "wb") as full:
        done = subprocess.run([*COMMAND, "decode", save(SPECIMENS[0])], stdout=full, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, done.stderr) == (2, "asc-dump: cannot write the output: No space left on device\n")
    assert spawn("simulate", ROOT / "samples/hello.py", "-o", "dump.bin", **full_disk()).code == 2
    assert (os.listdir(), Path("dump.bin").read_bytes()) == (["dump.bin"], SPECIMENS[0])


def test_a_full_temporary_folder_is_named(tmp_path):
    result = spawn("decode", "-", input=dumps.legacy_block(0, size=2**24), **full_disk(TMPDIR=str(tmp_path)))
    assert result.code == 2
    assert result.err.startswith(f"asc-dump: cannot use the temporary folder {tmp_path}: File too large;")
