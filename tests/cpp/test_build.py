"""Choosing a compiler, its errors, and the cache."""

import os
import re
import shutil
import subprocess
import time
from pathlib import Path

import pytest

from asc_dump.sim.cpp.building import build, cache, runtime
from asc_dump.sim.cpp.building.compiler import find_compiler
from asc_dump.sim.cpp.building.options import BuildOptions
from tests.cpp.compilers import needs_compiler
from tests.running import COMMAND, ROOT, on_terminal, run, save, spawn

HELLO = '#include "word.h"\n__global__ void hello() { printf(WORD); }\nint main() { hello<<<1, 1, 0, nullptr>>>(); }\n'


def test_without_a_compiler_only_cpp_fails(tmp_path):
    bare = {**os.environ, "PATH": str(tmp_path), "CXX": ""}
    outcome = spawn("simulate", ROOT / "samples/race.asc", env=bare)
    assert outcome.code == 2 and "install g++ or clang++" in outcome.err
    assert spawn("simulate", ROOT / "samples/hello.py", env=bare).code == 0


@pytest.mark.parametrize(
    ("command", "cause"), [("no-such-c++", "not installed"), ("false", "does not work"), ("'", "no command")]
)
def test_a_bad_cxx(command, cause, monkeypatch):
    monkeypatch.setenv("CXX", command)
    outcome = run("simulate", ROOT / "samples/race.asc")
    assert outcome.code == 2 and cause in outcome.err


def test_a_compile_error_has_the_users_line(each_compiler):
    source = "__global__ void k(int* x) {\n  __ubuf__ int a[2],\n    b;\n  for (;;)\n    asc_lacking(x);\n}\n"
    outcome = run("simulate", save(source, "bad.asc"))
    assert outcome.code == 2
    assert any(line.startswith("bad.asc:5:") and "asc_lacking" in line for line in outcome.err.splitlines())
    assert "\n    5 |     asc_lacking(x);\n" in outcome.err


def test_a_file_with_no_main(each_compiler):
    outcome = run("simulate", ROOT / "samples/scale.asc")
    assert outcome.code == 2 and "scale.asc has no main" in outcome.err


@pytest.mark.parametrize(
    ("line", "name"),
    [
        ("AscendC::Mmad(c, a, b, {});", "Mmad"),
        ("AscendC::TQue<AscendC::TPosition::A1, 1> left; pipe.InitBuffer(left, 1, 512);", "this buffer"),
    ],
)
def test_the_cube_unit_gets_one_sentence(each_compiler, line, name):
    source = f'#include "kernel_operator.h"\n__global__ __aicore__ void k() {{\nAscendC::TPipe pipe;\n{line}\n}}'
    outcome = run("simulate", save(source, "cube.asc"))
    expected = f"asc-dump: cube.asc:4: {name} needs the cube unit, which is not simulated\n"
    assert (outcome.code, outcome.err) == (2, expected)


UNUSED = """#include "kernel_operator.h"
#include "lib/matmul_intf.h"
using namespace matmul;
namespace ops {
template <typename T, int size = (1 < 2)>
class Product {
public:
    __aicore__ inline Product() : rows{1}, columns(2) {}
    __aicore__ inline void Run();
    __aicore__ inline void Load(const AscendC::LoadData2DParams& parameters) {}
private:
    Matmul<T, T, T> product;
    int rows, columns;
};
template <typename T, int size>
__aicore__ inline void Product<T, size>::Run() {
    product.IterateAll();
}
template <typename T>
struct Mixed {
    int cube() {
        AscendC::Mmad(1, 2);
    }
    int vector() { return 7; }
};
__aicore__ inline void misspelt() {
    AscendC::Dupilcate(1);
}
}
int main() {
    printf("%d", ops::Mixed<int>().vector());
    USE;
}
"""


@pytest.mark.parametrize(
    ("use", "shown"),
    [
        ("", "7"),
        ("ops::Mixed<int>().cube()", "unused.asc:22: Mmad needs the cube unit, which is not simulated"),
        ("ops::Product<half> product", "needs the cube unit"),
        ("ops::misspelt()", "   27 |     AscendC::Dupilcate(1);"),
    ],
)
def test_code_that_does_not_compile_matters_only_if_it_is_used(each_compiler, use, shown):
    outcome = run("simulate", save(UNUSED, "unused.asc"), "-D", f"USE={use}")
    assert (outcome.code, shown in outcome.text + outcome.err) == (2 if use else 0, True), outcome.err


@needs_compiler
def test_the_cache_follows_the_preprocessed_source():
    def built():
        return build.build(["hello.asc"], BuildOptions()).path

    save(HELLO, "hello.asc")
    save('#define WORD "one"', "word.h")
    first = built()
    inode = first.stat().st_ino
    save('#define WORD "one"  // a remark', "word.h")
    assert (built(), first.stat().st_ino) == (first, inode)
    save('#define WORD "two"', "word.h")
    assert built() != first
    assert run("simulate", "hello.asc").text == "two"


@pytest.fixture
def cache_without_runtime(tmp_path, monkeypatch):
    """It has the runtime's units, which take long to compile, but not the library that is linked from them."""
    save(HELLO, "hello.asc")
    save('#define WORD "one"', "word.h")
    warm = build.build(["hello.asc"], BuildOptions()).path.parent
    folder = tmp_path / "cache/asc-dump"
    folder.mkdir(parents=True)
    for unit in warm.glob("unit-*"):
        shutil.copy(unit, folder)
    monkeypatch.setenv("XDG_CACHE_HOME", str(folder.parent))
    return folder


@needs_compiler
def test_runs_at_once_and_a_killed_one_leave_sound_entries(cache_without_runtime):
    def built():
        files = [path for path in cache_without_runtime.iterdir() if path.is_file() and path.stat().st_size]
        return sorted(kind for path in files if (kind := path.name.partition("-")[0]) != "unit")

    command = [*COMMAND, "simulate", "hello.asc"]
    with subprocess.Popen(command) as killed:
        while killed.poll() is None and not list(cache_without_runtime.glob("runtime-*")):
            time.sleep(0.001)
        killed.terminate()
    assert built() == []
    runs = [subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) for _ in range(2)]
    assert [process.communicate()[0] for process in runs] == [b"one"] * 2
    assert built() == ["program", "runtime"]


@needs_compiler
def test_a_person_is_told_of_the_first_build_only(cache_without_runtime):
    first, second = (on_terminal("simulate", "hello.asc") for _ in range(2))
    assert "building the C++ runtime" in first
    assert "building the C++ runtime" not in second


def test_the_cache_drops_what_was_used_longest_ago(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    entries = [cache.entry("program", [str(number)]) for number in range(502)]
    for age, entry in enumerate(entries):
        entry.write_bytes(b"built")
        os.utime(entry, (0, 10**6 - age))
    assert cache.is_built(entries[-1])
    with cache.scratch_beside(entries[0]):
        assert [entry for entry in entries if not entry.exists()] == entries[-3:-1]


def test_the_runtimes_includes_point_down():
    layers = [
        "entries",
        "registers",
        "library",
        "moves",
        "arithmetic",
        "vector",
        "launch",
        "simt",
        "races",
        "memory",
        "process",
    ]
    for path in runtime.RUNTIME.glob("*/*"):
        included = set(re.findall(r'#include "(\w+)/', path.read_text())).intersection(layers)
        assert included <= set(layers[layers.index(path.parent.name) :]), path


def test_the_runtime_and_headers_have_no_warnings(each_compiler):
    strict = ["-fsyntax-only", "-Wall", "-Wextra", "-Werror", "-xc++", "-"]
    headers = b'#include "kernel_operator.h"\n#include "asc_sim/driver.h"\n'
    units = [(unit.flags, unit.text) for unit in runtime.units()]
    for flags, text in [*units, ([f"-I{runtime.INCLUDE}", *BuildOptions().preprocessor_flags], headers)]:
        assert find_compiler().run(*flags, *strict, text=text) == b""


@pytest.mark.skipif(
    not (shutil.which("aarch64-linux-gnu-g++") and shutil.which("qemu-aarch64")), reason="no emulator for aarch64"
)
def test_on_aarch64(monkeypatch):
    monkeypatch.setattr(runtime, "_WANTED_INSTRUCTIONS", ())  # those of this machine
    for name in ("units", "_ingredients"):
        monkeypatch.setattr(runtime, name, getattr(runtime, name).__wrapped__)
    monkeypatch.setenv("CXX", "aarch64-linux-gnu-g++ -DASC_SIM_ARENA_BITS=34")
    monkeypatch.setenv("QEMU_LD_PREFIX", "/usr/aarch64-linux-gnu")
    native = build.build

    def emulated(*arguments):
        executable = native(*arguments)
        script = Path(save(f'#!/bin/sh\nexec qemu-aarch64 {executable.path} "$@"\n', "emulate")).absolute()
        script.chmod(0o700)
        return executable._replace(path=script)

    monkeypatch.setattr("asc_dump.sim.cpp.program.build", emulated)
    assert run("simulate", ROOT / "samples/race.asc", "-D", "FIXED").text == "reversed: 63 62 61 60 ...\n"
    vector = run("simulate", ROOT / "samples/add.asc", "--arch", "910b")
    assert (vector.text, "the flag MTE2_V is missing" in vector.err) == ("sums: 256 258 260 ...\n", True)
