import json
import os
import signal
import subprocess
from pathlib import Path

import numpy as np
import pytest

from asc_dump.columns import sort
from asc_dump.render.export import trace, vendor_tree
from tests import dumps
from tests.dumps import shape, stamp, tensor, vector_stream
from tests.running import COMMAND, full_disk, run, save, spawn

SIX = np.arange(6, dtype=np.int32)


def tree(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def test_npy_files_are_shaped_widened_and_never_collide():
    vector = vector_stream(tensor(SIX, 2, shape=(2, 3)), tensor(SIX, 2), tensor(b"\xc0\x3f", 3, dtype=27, block=1))
    assert run("export", save(vector + dumps.stream(tensor(SIX, 2), flag=dumps.AIC)), "-o", "out").code == 0
    assert {name: np.load(f"out/{name}").tolist() for name in os.listdir("out")} == {
        "desc2_aiv_block0_0.npy": [[0, 1, 2], [3, 4, 5]],
        "desc2_aiv_block0_1.npy": [0, 1, 2, 3, 4, 5],
        "desc2_aic_block0_0.npy": [0, 1, 2, 3, 4, 5],
        "desc3_aiv_block1_0.npy": [1.5],
    }
    run("export", "dump.bin", save(vector, "other/dump.bin"), "-o", "two", "--desc", "3")
    assert sorted(tree("two")) == [f"run{n}_dump.bin/desc3_aiv_block1_0.npy" for n in range(2)]


def test_an_export_replaces_nothing_unless_forced():
    save(vector_stream(tensor(SIX, 1), tensor(SIX, 2)))
    mine = Path(save("mine", "out/desc2_aiv_block0_0.npy"))
    assert run("export", "dump.bin", "-o", "out").code == 2
    assert tree("out") == {mine.name: b"mine"}
    assert run("export", "dump.bin", "-o", "out", "--force").code == run("export", "dump.bin", "-o", "out").code == 0
    assert np.load(mine).tolist() == SIX.tolist()
    assert run("export", save(vector_stream(stamp(1, 1))), "--as", "trace", "-o", "dump.bin").code == 2


def test_a_failed_write_leaves_nothing():
    save(vector_stream(tensor(SIX, 1), tensor(np.zeros(9999, np.int32), 2)))
    result = spawn("export", "dump.bin", "-o", "out", **full_disk())
    assert (result.code, os.listdir()) == (2, ["dump.bin"])
    assert "cannot write out" in result.err


def test_nothing_to_export_says_so():
    assert "nothing was written" in run("export", save(dumps.stream(*dumps.numbered(1))), "-o", "out").err
    assert not Path("out").exists()


@pytest.mark.parametrize(("options", "duration"), [([], 10), (["--clock", "1GHz"], 0.5)])
def test_trace(options, duration):
    save(vector_stream(stamp(0x30, 1000), stamp(0x10000, 1500), stamp(0, 9000)) + vector_stream(stamp(5, 1100), core=1))
    result = run("export", "dump.bin", "--as", "trace", "-o", "trace.json", *options)
    events = json.loads(Path("trace.json").read_text())["traceEvents"]
    assert [event["args"]["name"] for event in events if event["name"] == "thread_name"] == ["aiv 0", "aiv 1"]
    spans = [(event["name"], event["ts"], event["dur"]) for event in events if event["ph"] == "X"]
    assert spans == [("TIME_STAMP_TPIPE to 65536", 0, duration)]
    assert "MHz" in result.err


@pytest.mark.parametrize("held", [0, vendor_tree._HELD])
def test_the_vendors_tree(held, monkeypatch):
    monkeypatch.setattr(vendor_tree, "_HELD", held)
    halves = np.arange(9, dtype=np.float16) / 2
    save(
        vector_stream(tensor(halves, 0), shape(2, 3), tensor(SIX, 1), stamp(0, 50), stamp(7, 80), core=3),
        "in/asc_kernel_data_aiv_3.bin",
    )
    save(dumps.stream(*dumps.numbered(1) * 2), "in/asc_kernel_data_simt_0.bin")
    assert "wrote 7 files" in run("export", "in", "--as", "show_kernel_debug_data", "-o", "out").err
    table = "\ufeff打点标识,Cycle,Cycle间隔,PC指针\r\nTIME_STAMP_WRAP_FIRST,50,50,8192\r\n7,80,30,8192\r\n"
    assert tree("out/dump_data") == {
        "0/asc_kernel_data_simt_0_thread_0_0_0.txt": b"line 0\nline 0\n",
        "3/asc_kernel_data_aiv_3_index_0_loop_0.bin": halves.tobytes(),
        "3/asc_kernel_data_aiv_3_index_0_loop_0.txt": b"0.0,0.5,1.0,1.5,2.0,2.5,3.0,3.5,\n4.0,",
        "3/asc_kernel_data_aiv_3_index_1_loop_0.bin": SIX.tobytes(),
        "3/asc_kernel_data_aiv_3_index_1_loop_0.txt": b"[[0,1,2],\n[3,4,5]]",
        "3/time_stamp_core_3.csv": table.encode(),
        "index_dtype.json": b'{\n    "0": "float16",\n    "1": "int32"\n}',
    }
    run(
        "export",
        save(dumps.legacy_block(1, dumps.legacy_tensor(SIX[:2], 4))),
        "--as",
        "show_kernel_debug_data",
        "-o",
        "old",
    )
    assert tree("old")["dump_data/1/index_4/core_1_index_4_loop_0.txt"] == b"0,1,"


def test_a_filter_keeps_the_cores_of_a_log_apart():
    log = "".join(f"descId is {desc}, rsv is 0, timeStamp is {n}, pcPtr is 0.\n" for n, desc in enumerate([0, 7, 0, 7]))
    run("export", save(log, "log"), "--as", "trace", "--desc", "7", "-o", "trace.json")
    events = json.loads(Path("trace.json").read_text())["traceEvents"]
    assert [event["tid"] for event in events if event["ph"] in "iX"] == [1, 2]


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP])
def test_a_signal_leaves_no_scratch_folder(number):
    options = {"stdin": subprocess.PIPE, "preexec_fn": lambda: signal.signal(number, signal.SIG_DFL)}
    with subprocess.Popen([*COMMAND, "export", "-", "-o", "out"], **options) as process:
        # More than a pipe holds, so the export is under way when this returns.
        process.stdin.write(vector_stream(*[tensor(np.zeros(9999, np.int32))] * 20))
        process.stdin.flush()
        assert len(os.listdir()) == 1
        process.send_signal(number)
        assert (process.wait(timeout=60), os.listdir()) == (-number, [])


def test_a_trace_is_the_same_when_its_stamps_spill(monkeypatch):
    cores = [vector_stream(*[stamp(n % 4, 9 * n + 2**63) for n in range(50)], core=n % 3) for n in range(7)]
    run("export", save(b"".join(cores)), "--as", "trace", "-o", "held.json")
    monkeypatch.setattr(sort, "HELD", 5000)
    monkeypatch.setattr(trace, "_EVENTS_AT_ONCE", 7)
    run("export", "dump.bin", "--as", "trace", "-o", "spilled.json")
    text = Path("spilled.json").read_text()
    assert text == Path("held.json").read_text() == json.dumps(json.loads(text))
    marks = [(event["tid"], event["args"]["cycle"]) for event in json.loads(text)["traceEvents"] if event["ph"] == "i"]
    assert marks == [(core + 1, 9 * n + 2**63) for core in (0, 0, 0, 1, 1, 2, 2) for n in range(50)]
