import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

from asc_dump.symbols.names import demangle, function_name, kernel_name
from tests.inspect import logs
from tests.inspect.objects import COMPILER, COMPILERS, build, line_of, needs_clang, needs_compiler
from tests.running import run, save

ADD, SCALE = "AddCustom_ab1b6750d7f5_3", "_Z5scaleIiLi6EEvPVT_"


def decode(kernel, offset, argument="kernel.o", *options, **fields):
    log = save(logs.crash(kernel, offset=offset, **fields), "run.log")
    return run("decode", "--format", "jsonl", "--kind", "problem", "--kernel-object", argument, *options, log)


def place(*args, **fields):
    (fault,) = decode(*args, **fields).objects
    return Path(fault.get("file", "")).name, fault.get("line"), fault.get("function")


@needs_compiler
@pytest.mark.parametrize("compiler", COMPILERS)
@pytest.mark.parametrize(
    ("flags", "linked"),
    [
        ("-g -O2", False),
        ("-g -O2", True),
        ("-gdwarf-4 -O0", True),
        ("-gdwarf-4 -O2 -ffunction-sections -gz", False),
        ("-gdwarf-5 -O1 -ffunction-sections", False),
    ],
)
def test_an_offset_becomes_the_authors_line(compiler, flags, linked):
    at = build(*flags.split(), compiler=compiler, linked=linked)
    assert place(ADD, at["mark1"] - at[ADD]) == ("kernel.cpp", line_of("mark1"), "Add::CopyIn")
    assert place(ADD, at["mark2"] - at[ADD]) == ("kernel.cpp", line_of("mark2"), ADD)
    assert place(SCALE, at["mark6"] - at[SCALE]) == ("kernel.cpp", line_of("mark5"), "scale<int, 6>")


@needs_clang
@pytest.mark.parametrize("flags", ["-O0", "-O2 -ffunction-sections", "-O2 -gdwarf-4"])
@pytest.mark.parametrize("linked", [False, True])
def test_an_object_with_line_tables_only(flags, linked):
    at = build(*flags.split(), "-gline-tables-only", linked=linked)
    assert place(ADD, at["mark1"] - at[ADD]) == ("kernel.cpp", line_of("mark1"), "CopyIn")
    assert place(SCALE, at["mark6"] - at[SCALE]) == ("kernel.cpp", line_of("mark5"), "scale<int, 6>")
    assert place("first_kernel", at["mark7"] - at["first_kernel"]) == ("kernel.cpp", line_of("mark7"), "first_kernel")


@needs_clang
@pytest.mark.parametrize(("kernel", "mark"), [("Gate_mix_aiv", "mark4"), ("first_kernel", "mark7")])
def test_line_tables_of_discarded_functions_are_passed_over(kernel, mark):
    at = build("-gline-tables-only", "-O2", "-ffunction-sections", linked=True, only=kernel)
    assert place(kernel, at[mark]) == ("kernel.cpp", line_of(mark), kernel)


@pytest.mark.skipif(not shutil.which("g++"), reason="needs g++")
def test_a_function_that_has_rows_in_the_line_table_and_no_entry():
    rows = "".join(f".loc 1 {line}\nnop\n.balign 8\n" for line in (7, 9))
    code = f'.file 1 "bare.cpp"\n.globl bare\n.type bare, @function\nbare:\n{rows}'
    subprocess.run(["g++", "-c", save(code, "bare.s"), "-o", "kernel.o"], check=True)
    assert [place("bare", offset) for offset in (0, 8)] == [("bare.cpp", line, "bare") for line in (7, 9)]


@needs_compiler
@pytest.mark.parametrize("dwarf", ["-gdwarf-4", "-gdwarf-5"])
def test_discarded_functions_at_address_0_are_passed_over(dwarf):
    at = build(dwarf, "-O2", "-ffunction-sections", linked=True, only="Gate_mix_aiv")
    assert at["Gate_mix_aiv"] == 0
    assert place("Gate", at["mark4"]) == ("kernel.cpp", line_of("mark4"), "Gate_mix_aiv")


@needs_compiler
@pytest.mark.parametrize("logged", ["Gate", "Gate_mix_aic", "Gate_mix_aiv"])
def test_each_core_of_a_mixed_kernel_runs_its_own_half(logged):
    at = build("-g", "-O2")
    assert place(logged, at["mark3"] - at["Gate_mix_aic"], kind="aicore")[1] == line_of("mark3")
    assert place(logged, at["mark4"] - at["Gate_mix_aiv"], kind="aivec")[1] == line_of("mark4")


@needs_compiler
@pytest.mark.parametrize(
    ("logged", "argument"), [("AddCustom", "kernel.o"), ("AddCustom_3", "kernel.o"), ("7_Node", f"kernel.o:{ADD}")]
)
def test_a_kernel_that_the_log_names_otherwise(logged, argument):
    at = build("-g", "-O2")
    assert place(logged, at["mark2"] - at[ADD], argument)[1] == line_of("mark2")


@needs_compiler
def test_a_built_in_operator_shows_its_own_line_and_not_the_apis():
    at = build("-g", "-O2", source="Ascend/opp/add.cpp")
    assert place(ADD, at["mark1"] - at[ADD])[:2] == ("add.cpp", line_of("mark1"))


@needs_compiler
def test_a_host_program_is_searched_for_the_device_object_inside_it():
    at = build("-g", "-O2")
    host = f'extern "C" void {ADD}() {{}}\nasm(".section .ascend.kernel\\n.incbin \\"kernel.o\\"\\n.text");\n'
    subprocess.run([COMPILER, "-g", "-shared", save(host, "host.cpp"), "-o", "host.so"], check=True)
    assert place(ADD, at["mark2"] - at[ADD], "host.so")[:2] == ("kernel.cpp", line_of("mark2"))


@needs_compiler
@pytest.mark.parametrize(
    ("flags", "kernel", "offset", "phrase"),
    [
        ("-O2", ADD, 4, "kernel.o has no debug information; build the kernel with -g"),
        ("-g", "Softmax_1", 4, "kernel.o has no symbol Softmax_1, only "),
        ("-g", "AddCustom_99ff6750d7f5_3", 4, "has no symbol"),
        ("-g", "AddCustom_ab1b6750d7f5_4", 4, "has no symbol"),
        ("-g", None, 4, "choose one with kernel.o:SYMBOL"),
        ("-g", ADD, 0x9000, "offset 0x9000 lies past the end of"),
    ],
)
def test_a_fault_with_no_line_is_told_why_once(flags, kernel, offset, phrase):
    build(flags)
    result = decode(kernel, offset, blocks=range(3))
    assert (result.code, result.err.count(phrase)) == (1, 1), result.err
    assert [fault.get("line") for fault in result.objects] == [None] * 3


@needs_compiler
def test_an_offset_into_another_function_is_flagged():
    at = build("-g", "-O2", linked=True)
    result = decode("first_kernel", at["mark2"] - at["first_kernel"])
    assert result.objects[0]["line"] == line_of("mark2")
    assert "from another build" in result.err


@needs_compiler
def test_the_line_reaches_every_report():
    at = build("-g", "-O2")
    file, line = str(Path("kernel.cpp").resolve()), line_of("mark1")
    result = decode(ADD, at["mark1"] - at[ADD], "kernel.o", "--junit", "report.xml", "--annotate", "github")
    assert f"::error file={file},line={line}," in result.err
    assert (
        ElementTree.parse("report.xml").find(".//testcase").attrib.items() >= {"file": file, "line": str(line)}.items()
    )
    inspect = ["inspect", "--kernel-object", "kernel.o", "run.log"]
    assert f"{file}:{line},inAdd::CopyIn" in "".join(run(*inspect).text.split())
    assert json.loads(run(*inspect, "--format", "json").out)["problems"][0]["line"] == line


@needs_compiler
def test_a_file_that_cannot_be_used():
    build("-g")
    save(Path("kernel.o").read_bytes()[:300], "cut.o")
    causes = {"none.o": "No such file", "run.log": "no ELF object", "cut.o": "damaged", "kernel.o:x": "no function x"}
    for argument, cause in causes.items():
        result = decode(ADD, 0, argument)
        assert (result.code, cause in result.err) == (2, True), result.err


@pytest.mark.parametrize(
    ("symbol", "name"),
    [
        ("AddCustom_ab1b6750d7f510985325b603cb06dc8b_0", "AddCustom"),
        ("Take_5d1c09e2_high_performance_12_mix_aiv", "Take"),
        ("te_gatherv2_064b280adc07451d_1__kernel0", "te_gatherv2"),
        ("fused_mix_aic", "fused"),
        ("conv_3", "conv_3"),
        ("model_20260501", "model_20260501"),
        ("_Z8rms_normPhS_S_j", "rms_norm"),
        ("_Z8rms_normPhS_S_j_mix_aic", "rms_norm"),
        ("_Z8rms_normPhS_S_j_2_mix_aic", "rms_norm"),
        ("_ZN3ops5scaleIfLi4EEEvPU3AS1T_j", "ops::scale<float, 4>"),
        ("_ZN12_GLOBAL__N_13runEv", "(anonymous namespace)::run"),
        ("_Znonsense", "_Znonsense"),
    ],
)
def test_names_for_people(symbol, name):
    assert kernel_name(symbol).readable == name


def test_an_operator_keeps_its_name():
    assert function_name("_ZNK4TileclEi") == "Tile::operator()"


def test_a_name_that_doubles_with_each_part_is_left_alone():
    bomb = "_Z1f1AIiiE" + "".join(f"S_IS{digit}_S{digit}_E" for digit in "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ")
    assert kernel_name(bomb).readable == bomb


@needs_compiler
def test_an_object_that_was_built_after_the_crash_gets_a_note():
    at = build("-g", "-O2")
    assert "newer than the log" not in decode(ADD, at["mark2"] - at[ADD]).err
    os.utime("run.log", (0, 0))
    assert "kernel.o is newer than the log" in run("inspect", "--kernel-object", "kernel.o", "run.log").err


@pytest.mark.parametrize("library", [None, "libmissing.so.6"])
def test_a_name_stays_mangled_where_there_is_no_cpp_library(library, monkeypatch):
    assert demangle("_Z3addv") == "add()"
    monkeypatch.delitem(sys.modules, "cxxfilt")
    monkeypatch.setattr("ctypes.util.find_library", lambda name: library)
    assert demangle("_Z3addv") == "_Z3addv"
