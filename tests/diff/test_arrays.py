"""Array files, in every format and element type. ml_dtypes and en_dtypes say what the bits mean."""

import gzip
import io
import json
import os
import pickle
import random
import re
import struct
import subprocess
import sys
import tarfile
import zipfile
from pathlib import Path

import ml_dtypes
import numpy as np
import pytest

from asc_dump.wire.elements import BY_NAME
from tests import dumps
from tests.diff.helpers import bad_elements, differences, dump, numbers, spoilt
from tests.running import run, save

ARRAY = numbers(6, 8)
BAD = spoilt(ARRAY, (4, 5))
FOUND = [(1, [4, 5])]
NATIVE = [name for name, element in BY_NAME.items() if name == np.dtype(element.dtype).name]
ADDED = {
    **{name: ("ml_dtypes", name) for name in ("bfloat16", "float8_e5m2", "float8_e4m3fn", "int4", "complex32")},
    "float8_e8m0": ("ml_dtypes", "float8_e8m0fnu"),
    "float4_e2m1": ("ml_dtypes", "float4_e2m1fn"),
    **{name: ("en_dtypes", name) for name in ("float4_e1m2", "hifloat8")},
}


def safetensors(**arrays):
    header, body = {"__metadata__": {"format": "pt"}}, b""
    for key, (dtype, shape, data) in arrays.items():
        header[key] = {"dtype": dtype, "shape": shape, "data_offsets": [len(body), len(body) + len(data)]}
        body += data
    text = json.dumps(header).encode()
    return struct.pack("<Q", len(text)) + text + body


def on_device(array, name):
    data = np.frombuffer(array.tobytes(), np.uint8)
    return (data[::2] & 15 | data[1::2] << 4).tobytes() if BY_NAME[name].bits == 4 else data.tobytes()


@pytest.mark.parametrize("name", [*NATIVE, *ADDED])
def test_every_element_type(name):
    dtype = name if name in NATIVE else getattr(pytest.importorskip(ADDED[name][0]), ADDED[name][1], None)
    if not dtype:
        pytest.skip("this ml_dtypes lacks the type")
    values = np.resize([1, 0 if name in ("bool", "float4_e1m2") else 2, 1], (6, 8))
    changed = values.copy()
    changed[4, 5] = 1 if name in ("bool", "float4_e1m2") else 4
    array, bad = values.astype(dtype), changed.astype(dtype)
    np.save("golden.npy", array)
    np.save("output.npy", bad)
    save(on_device(array, name), "golden.bin")
    save(on_device(bad, name), "output.bin")
    save(dumps.vector_stream(dumps.tensor(on_device(bad, name), dtype=BY_NAME[name].code)))
    for words in (
        ["dump.bin", "--golden", "0=golden.npy"],
        ["dump.bin", "--golden", "0=golden.bin", "--shape", "6,8"],
        ["output.npy", "golden.npy", "--dtype", name],
        ["output.bin", "golden.npy", "--dtype", name],
        ["output.npy", "golden.bin", "--dtype", name],
        ["output.bin", "golden.bin", "--dtype", name, "--shape", "-1x8"],
    ):
        (found,) = differences(*words)
        assert (found["count"], found["coordinates"]) == FOUND[0]
        assert np.ravel(found["actual"])[0] == changed[4, 5]


def test_raw_bytes_take_the_other_side_s_type():
    BAD.tofile("output.bin")
    np.save("golden.npy", ARRAY)
    assert bad_elements("output.bin", "golden.npy") == bad_elements("golden.npy", "output.bin") == FOUND
    np.save("wide.npy", ARRAY.astype(np.float32))
    assert bad_elements("output.bin", "wide.npy", "--dtype", "half") == FOUND
    assert differences("output.bin", "wide.npy")[0]["message"].endswith("would fit with --dtype float16")
    result = run("diff", "output.bin", "output.bin")
    assert (result.code, "--dtype" in result.err) == (2, True)


def test_raw_bytes_that_look_like_text():
    save(b"ABCD\nFGH", "output.bin")
    assert bad_elements("output.bin", save(b"ABCD\nFGI", "golden.bin"), "--dtype", "int8") == [(1, [7])]


@pytest.mark.parametrize("integers", ["<u2", "<i2", ">u2"])
def test_integers_beside_bfloat16_are_its_bits(integers):
    right, bad = (array.astype(ml_dtypes.bfloat16) for array in (ARRAY, BAD))
    np.save("bits.npy", right.view("<u2").astype(integers))
    np.save("bad_bits.npy", bad.view("<u2"))
    np.save("bad.npy", bad)
    save(dumps.vector_stream(dumps.tensor(bad.tobytes(), dtype=27)))
    for words in (["dump.bin"], ["bad.npy"], ["bad_bits.npy", "--dtype=bf16"]):
        (found,) = differences(*words, "bits.npy")
        assert (found["actual"], found["expected"]) == (96, float(right[4, 5]))
    assert differences("bits.npy", "bad.npy")[0]["expected"] == 96


@pytest.mark.parametrize("store", [np.savez, np.savez_compressed])
def test_npz(store):
    store("both.npz", **{"out": BAD, "a:ref": np.asfortranarray(ARRAY.astype(">f4"))})
    store("one.npz", ARRAY)
    assert bad_elements("both.npz:out", "both.npz:a:ref") == bad_elements("both.npz:out", "one.npz") == FOUND
    assert "2 arrays (out, a:ref); name one as both.npz:KEY" in run("diff", "both.npz", "one.npz").err
    assert "no array 'x'; the file has out, a:ref" in run("diff", "both.npz:x", "one.npz").err


def test_safetensors():
    halves = ARRAY.astype(ml_dtypes.bfloat16)
    arrays = {
        "odd": ("U8", [1], b"x"),
        "out": ("F16", [6, 8], BAD.tobytes()),
        "ref": ("BF16", [6, 8], halves.tobytes()),
    }
    save(safetensors(**arrays), "t")
    assert bad_elements("t:out", "t:ref", "--rtol", "0.01") == FOUND


def test_torch():
    torch = pytest.importorskip("torch")
    tensors = {"out": torch.tensor(BAD).bfloat16(), "refs": [torch.tensor(ARRAY.T.copy()).bfloat16().T]}
    torch.save(tensors, "new.pt")
    torch.save(tensors["refs"][0], "old.pt", _use_new_zipfile_serialization=False)
    assert bad_elements("new.pt:out", "new.pt:refs.0") == bad_elements("new.pt:out", "old.pt") == FOUND
    torch.save(MakesAFolder(), "code.pt")
    result = run("diff", "code.pt", "old.pt")
    assert (result.code, "weights_only" in result.err, os.path.exists("ran")) == (2, True, False)
    with zipfile.ZipFile("new.pt") as saved, zipfile.ZipFile("npu.pt", "w") as changed:
        for name in saved.namelist():
            changed.writestr(name, NPU_PICKLE if name.endswith("data.pkl") else saved.read(name))
    assert "call .cpu()" in run("diff", "npu.pt", "old.pt").err


class MakesAFolder:
    def __reduce__(self):
        return os.mkdir, ("ran",)


def zipped(name, data=b""):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        archive.writestr(name, data)
    return content.getvalue()


def tarred():
    with tarfile.open(fileobj=(content := io.BytesIO()), mode="w") as archive:
        archive.addfile(tarfile.TarInfo("golden.bin"))
    return content.getvalue()


def npy(array):
    np.save(content := io.BytesIO(), array)
    return content.getvalue()


NPU_PICKLE = b"\x80\x02ctorch_npu.utils.storage\n_rebuild_npu_tensor\n)R."
UNUSABLE = {
    "gzip archive": gzip.compress(ARRAY.tobytes()),
    "tar archive": tarred(),
    "zstd archive": bytes.fromhex("28b52ffd 04 58 190000 616263 990977ad"),  # `printf abc | zstd`
    "call .cpu()": zipped("golden/data.pkl", NPU_PICKLE),
    "no array in it": zipped("golden.bin", ARRAY.tobytes()),
    "cannot be read": zipped("a.npy", npy(ARRAY))[:-30],
    "needs torch": zipped("golden/data.pkl", pickle.dumps(MakesAFolder())),
    "it is text": b"1.5e+00,-2.25,3\r\n4,5,6\r\n",
    "a pickle": pickle.dumps(ARRAY),
    "pickled Python objects": npy(np.array([MakesAFolder()])),
    "is no number": npy(np.array(["text"])),
    "promises 224 bytes": npy(ARRAY)[:-2],
    "header is damaged": npy(ARRAY).replace(b"descr", b"xxxxx"),
    "name their type with --dtype": npy(ARRAY.astype(ml_dtypes.float8_e4m3fn)),
    "cut short": safetensors(a=("F16", [6, 8], ARRAY.tobytes()))[:-2],
    "gives 96 bytes": safetensors(a=("F16", [1 << 60], ARRAY.tobytes())),
    "none that a kernel can dump": safetensors(a=("F6_E2M3", [4], b"abc")),
}


@pytest.mark.parametrize("cause", UNUSABLE)
def test_a_file_that_cannot_be_used_is_never_read_as_raw_bytes(cause, monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    ARRAY.tofile("output.bin")
    name = save(UNUSABLE[cause], "golden")
    for words in ([dump([(0, ARRAY)]), f"--golden=2={name}"], ["output.bin", name, "--dtype=float16"]):
        result = run("diff", *words)
        assert (result.code, "golden: " in result.err, cause in result.err) == (2, True, True), result.err
    assert not os.path.exists("ran")


LOOK_ALIKES = {
    "safetensors": np.int64([101, 8827]).tobytes(),
    "empty safetensors": np.int64([2, 32123]).tobytes(),
    "gzip": np.int32([559903]).tobytes(),
    "zip": np.int32([67324752]).tobytes(),
    "empty zip": np.int32([101010256]).tobytes(),
    "zstd": np.int32([-47205080]).tobytes(),
    "tar": bytes(257) + b"ustar\0\0",
    "UTF-16": np.int16([-257, 3]).tobytes(),
    "stream file": np.int32([2, 96]).tobytes(),
}


@pytest.mark.parametrize("start", LOOK_ALIKES.values(), ids=LOOK_ALIKES)
@pytest.mark.parametrize(
    "rest",
    [bytes(5000), np.arange(1250, dtype=np.int32).tobytes(), random.Random(0).randbytes(5000)],
    ids=["zeros", "counting", "random"],
)
def test_raw_values_that_spell_a_signature_are_raw_values(start, rest):
    values = np.frombuffer(start + rest, np.int32)
    values.tofile("golden.bin")
    spoilt(values, -1).tofile("output.bin")
    assert bad_elements("output.bin", "golden.bin", "--dtype=int32") == [(1, [len(values) - 1])]
    assert differences(dump([(0, values)]), "--golden=2=golden.bin") == []
    assert not re.search("archive|UTF-16", run("decode", "golden.bin").err)


def test_golden_data_from_a_pipe():
    reader, writer = os.pipe()
    os.write(writer, npy(ARRAY))
    os.close(writer)
    assert bad_elements(dump([(0, BAD)]), f"--golden=2=/dev/fd/{reader}") == FOUND
    os.close(reader)


def test_shapes_and_sizes():
    for name, array in {
        "a": ARRAY,
        "flat": ARRAY.ravel(),
        "t": ARRAY.reshape(8, 6),
        "b": ARRAY[None],
        "s": BAD[4:],
    }.items():
        save(npy(array), name)
    assert differences("a", "flat") == differences("flat", "a") == differences("a", "b") == []
    assert "shape is [6, 8], expected [8, 6]" in differences("a", "t")[0]["message"]
    assert differences("a", "t", "--shape", "6,8") == []
    assert "s has 16 elements, and a has 48" in differences("s", "a")[0]["message"]
    assert bad_elements("s", "a", "--at", "4:") == FOUND
    result = run("diff", *[save(npy(ARRAY[:0]), "empty")] * 2)
    assert (result.code, "nothing was compared" in result.err) == (1, True)


def test_a_dump_beside_an_array():
    save(npy(ARRAY), "a")
    assert bad_elements(dump([(0, BAD)]), "a") == FOUND
    two = save(dumps.vector_stream(dumps.tensor(BAD, 1), dumps.tensor(ARRAY, 2)), "two")
    assert differences(two, "a", "--desc", "2") == []
    for words, advice in (
        ([two, "a"], "descs 1-2"),
        (["a", two], "dump first"),
        (["a", "--golden=1=a"], "as EXPECTED"),
    ):
        result = run("diff", *words)
        assert (result.code, advice in result.err) == (2, True)


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_large_inputs_are_not_held_in_memory():
    tile = numbers(1 << 16)
    dump([(block, tile) for block in range(512)])  # 64 MiB
    np.tile(tile.astype(np.float32), 512).tofile("golden.bin")
    report_peak = "import atexit; atexit.register(lambda: print(open('/proc/self/status').read()))"
    script = f"{report_peak}; from asc_dump.cli import main; main()"
    words = ["diff", "dump.bin", "dump.bin", "--golden=2=golden.bin", "--dtype=float32"]
    done = subprocess.run([sys.executable, "-c", script, *words], capture_output=True, text=True, check=True)
    assert int(re.search(r"VmHWM:\s*(\d+) kB", done.stdout)[1]) < 120 * 1024
    for name in ("dump.bin", "golden.bin"):
        Path(name).unlink()
