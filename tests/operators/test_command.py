"""One run of an operator project from the command line."""

import shutil
from pathlib import Path
from xml.etree import ElementTree

import ml_dtypes
import numpy as np
import pytest

from tests.cpp.compilers import needs_compiler
from tests.operators.helpers import ACCUMULATE, AFFINE, POSITIVES, found, line_of, simulate
from tests.running import run, save

pytestmark = needs_compiler

HOST, KERNEL = AFFINE / "op_host/affine.cpp", AFFINE / "op_kernel/affine.cpp"
ECHO = "--op echo --input first=3 --input last=2=1,0.25 --shape result=2,2"


def test_seeded_inputs_give_the_right_output_and_repeat():
    outcome = simulate(AFFINE, "--input x=3x5 --attr alpha=2 --save x=x.npy --save y=y.npy")
    assert outcome.code == 0, outcome.err
    assert "ran Affine for the 950, with 4 blocks and tiling key 1: x=float32:3,5 y=float32:3,5" in outcome.err
    x, y = np.load("x.npy"), np.load("y.npy")
    assert (x.shape, x.dtype, len(np.unique(x))) == ((3, 5), np.float32, 15)
    np.testing.assert_array_equal(y, 2 * x)
    simulate(AFFINE, "--input x=3,5 --save x=again.npy")
    np.testing.assert_array_equal(np.load("again.npy"), x)


def test_an_optional_input_from_a_raw_file_picks_another_key_and_type():
    np.savez("inputs.npz", x=np.arange(6, dtype=">f2"))
    np.float16([0.5]).tofile("bias.bin")
    outcome = simulate(AFFINE, "--input x=inputs.npz:x --input bias=bias.bin --attr alpha=3 --save y=y.npy")
    assert outcome.code == 0, outcome.err
    assert np.load("y.npy").dtype == np.float16
    assert np.load("y.npy").tolist() == [0.5, 3.5, 6.5, 9.5, 12.5, 15.5]


def test_a_finding_shows_the_tiling_by_name():
    options = "--input x=10 --attr fault=tail --cores 3"
    outcome = simulate(AFFINE, options)
    assert outcome.code == 1
    assert "  note: tiling: 3 blocks, key 1, 12 bytes of workspace\n" in outcome.err
    assert "  note: tiling data: fault=1 marks=[-7,9] share.per_block=4 alpha=0.1 length=10\n" in outcome.err
    outcome = simulate(AFFINE, options, "--format", "jsonl")
    assert found(outcome) == [("out-of-bounds", "op_kernel", line_of(KERNEL, "// the read"))]
    assert outcome.objects[0]["tiling"]["data"]["share.per_block"] == 4


def test_a_failed_assert_shows_the_tiling_too():
    outcome = simulate(AFFINE, "--input x=5 --attr fault=assert")
    assert outcome.code == 1
    assert "tiling data: fault=4 marks=[-7,9] share.per_block=2 alpha=0.1 length=5\n" in outcome.err


@pytest.mark.parametrize(
    ("fault", "status", "code", "file", "text"),
    [
        ("no_blocks", 1, "misuse", HOST, "SetBlockDim"),
        ("no_size", 1, "misuse", HOST, "GetRawTilingData"),
        ("no_system", 0, "misuse", HOST, "GetWorkspaceSizes"),
        ("unwritten", 1, "uninitialized", KERNEL, "void affine"),
        ("no_workspace", 1, "out-of-bounds", KERNEL, "// the workspace"),
    ],
)
def test_a_wrong_tiling_is_found_at_its_line(fault, status, code, file, text):
    outcome = simulate(AFFINE, f"--input x=10 --attr fault={fault} --format jsonl")
    assert (outcome.code, found(outcome)) == (status, [(code, file.parent.name, line_of(file, text))])


@pytest.mark.parametrize("fault", ["loop", "host_loop"])
def test_a_timeout_ends_a_hang(fault):
    outcome = simulate(AFFINE, f"--input x=10 --attr fault={fault} --timeout 0.5 --format jsonl")
    assert (outcome.code, [code for code, *_ in found(outcome)]) == (1, ["timeout"])


def test_golden_data_gets_the_report_of_diff():
    np.save("y.npy", np.float32([2, 4, 6, 9]))
    options = "--input x=4=1,2,3,4 --attr alpha=2 --golden y=y.npy"
    outcome = simulate(AFFINE, options, "--junit", "report.xml", "--annotate", "github")
    assert outcome.code == 1
    assert "Output y\n" in outcome.text
    assert "coordinates [3]: actual 8, expected 9" in outcome.text
    assert "::error title=output y::y: 1 of 4 elements differ" in outcome.text
    assert ElementTree.parse("report.xml").getroot().get("failures") == "1"
    (difference,) = simulate(AFFINE, options, "--format", "jsonl").objects
    assert (difference["kind"], difference["output"], difference["first"]) == ("difference", "y", 3)
    assert simulate(AFFINE, options, "--atol", "1").code == 0


@pytest.mark.parametrize(
    ("golden", "cause"),
    [
        ("turned.npy", "the shape is [2, 3], and turned.npy has [3, 2]\n"),
        ("short.npy", "the shape is [2, 3], and short.npy has [3]\n"),
        ("halves.bin", "the shape is [2, 3], and halves.bin has [3] when read as float32\n"),
    ],
)
def test_golden_data_of_another_shape_gets_no_advice_for_the_options_of_diff(golden, cause):
    np.save("turned.npy", np.ones((3, 2)))
    np.save("short.npy", np.ones(3))
    np.ones(6, np.float16).tofile("halves.bin")
    outcome = simulate(AFFINE, f"--input x=2,3=1 --attr alpha=1 --golden y={golden}")
    assert outcome.code == 1
    assert cause in outcome.text
    assert "--" not in outcome.text


def test_nothing_is_launched_for_an_empty_output():
    outcome = simulate(AFFINE, "--input x=0,4 --attr fault=division --save y=y.npy")
    assert (outcome.code, np.load("y.npy").shape) == (0, (0, 4))
    assert "nothing is launched" in outcome.err


def test_nothing_is_written_into_the_project(monkeypatch):
    before = sorted(AFFINE.rglob("*"))
    monkeypatch.chdir(AFFINE)
    assert simulate(AFFINE, "--input x=4").code == 0
    assert sorted(AFFINE.rglob("*")) == before


def test_the_host_code_sees_its_defaults_and_the_chip():
    said = simulate(AFFINE, ECHO, "--attr", "count=5").err
    assert "attributes 5 0 2.5 0 -2\n" in said
    assert "last is tensor 1, holds 0.25, and first has none\n" in said
    assert "result DT_INT8 4\n" in said
    assert "chip 48 24 196352\n" in said
    # As the vendor's own functions give them.
    assert "library 12800 1024 688 5\n" in said


def test_the_host_code_sees_what_the_options_say():
    attributes = "--attr count=-3 --attr flag=True --attr weights=1,.5e1 --attr axes=(1,2,) --attr pads=[[],[7]]"
    said = simulate(AFFINE, f"{ECHO} {attributes} --input middle=int4:3 --arch 950 --cores 8").err
    assert "attributes -3 1 5 2 7\n" in said
    assert "last is tensor 2," in said
    assert "result DT_INT64 4\n" in said
    assert "chip 8 4 253952\n" in said
    assert "no AddConfig of Echo names a 3510 chip" in said


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("", "no value is given for the input x"),
        ("--input x=4 --input z=4", "there is no input called z"),
        ("--input x=4 --input x=4", "the input x is one tensor, and is given 2"),
        ("--input x=int8:4", "x is int8, but it must be float32 or float16"),
        ("--input x=half:4 --input bias=float:1", "bias is float32, but with x as float16 it must be float16"),
        ("--input x=half:4 --shape y=float:4", "y is float32, but with x as float16 it must be float16"),
        ("--input x=4 --attr beta=1", "there is no attribute called beta"),
        ("--input x=4 --attr alpha=much", "the attribute alpha is 'much', which is no float"),
        ("--input x=4 --save z=z.npy", "there is no output or input called z"),
        ("--input x=701", "the tiling function refuses x=float32:701 y=float32:701:\n  at most 700 elements\n"),
        ("--input x=3 --attr fault=division", f"affine.cpp:{line_of(HOST, '// the division')}: the tiling function"),
        ("--input x=3 --attr fault=values", "GetData gave null, as it does for an input without ValueDepend"),
        ("--input x=3 --attr fault=no_shape", "since InferShape leaves it open; give --shape y=SHAPE"),
        (ECHO, "no value is given for the attribute count"),
        ("--op Echo --input first=3 --input last=2 --attr count=1", "no InferShape; give --shape result=SHAPE"),
    ],
)
def test_bad_input_is_told_with_what_the_operator_takes(options, cause):
    outcome = simulate(AFFINE, options)
    assert outcome.code == 2
    assert cause in outcome.err
    assert " takes:\n  input " in outcome.err


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--input x", "expected a name and a value"),
        ("--input x=n", "n is no file, and no axis that --sweep names"),
        ("--input x=real:4", "'real' is not one of float32"),
        ("--input x=missing.npy", "missing.npy: No such file"),
        ("--input x=4=1,2", "x has the shape [4], but 2 values"),
        ("--input x=99999,99999", "a launch may have 4 GiB"),
        ("--input x=4 --sweep n=1-9", "no shape has the axis n"),
        ("--input x=n --sweep n=1-9 --save y=y.npy", "are for one size"),
        ("--input x=n-2 --sweep n=1-9", "has a negative length at n=1"),
        ("--input x=x.npy --save y=x.npy", "which it would replace"),
        ("--input x=4 --rtol 1", "are for --golden"),
        ("--input x=4 --cores 73", "from 1 to 72 vector cores"),
        ("--op Other", "choose with --op, or op= in Python, from Affine, Echo, Unbuildable"),
        ("--op unbuildable", "unbuildable.cpp uses matmul_tiling, which tiles for the cube unit"),
        ("--input x=x.csv", "x.csv: it is text; save the numbers with np.save"),
    ],
)
def test_wrong_options_name_their_cause(options, cause):
    np.save("x.npy", np.zeros(4, np.float32))
    np.savetxt("x.csv", np.eye(4), delimiter=",", newline="\r\n", encoding="utf-8-sig")
    outcome = simulate(AFFINE, options)
    assert outcome.code == 2
    assert cause in " ".join(outcome.err.split())


def test_what_is_no_project_is_told_apart():
    Path("half/op_host").mkdir(parents=True)
    assert "no operator project, since it has no op_kernel/" in run("simulate", "half").err
    assert "; try half" in run("simulate", ".").err
    assert "gone: No such file" in run("simulate", "gone", "--input", "x=1").err
    assert "--input is for an operator project" in run("simulate", save("", "kernel.py"), "--input", "x=1").err


def test_a_file_of_a_project_is_sent_to_its_folder():
    for source in (KERNEL, HOST):
        outcome = run("simulate", source)
        assert outcome.code == 2
        assert f"name its folder, {AFFINE}" in outcome.err


def test_host_code_that_does_not_compile_is_quoted():
    Path("broken/op_kernel").mkdir(parents=True)
    save("int size = missing;\n", "broken/op_host/broken.cpp")
    outcome = run("simulate", "broken")
    assert outcome.code == 2
    assert "broken/op_host/broken.cpp:1: error: " in outcome.err
    assert "1 | int size = missing;" in outcome.err


def test_an_operator_of_a_repository_takes_lists_and_changes_its_input():
    inputs = "--input total=2=1,2 --input parts=2=10,20 --input parts=2=300,400 --input factor=()=3"
    outcome = simulate(ACCUMULATE, f"{inputs} --save total=total.npy --save doubled=0.npy --save doubled=1.npy")
    assert outcome.code == 0, outcome.err
    assert [np.load(f"{name}.npy").tolist() for name in ("total", 0, 1)] == [[931, 1262], [120, 140], [700, 900]]


def test_a_plain_struct_and_template_arguments_are_shown_by_name():
    outcome = simulate(ACCUMULATE, "--input total=3 --input parts=3 --input factor=1=8")
    assert outcome.code == 1
    assert "repository/math/helpers/op_kernel/add.h:7: out-of-bounds" in outcome.err
    assert f"key {3 | 3 << 8 | 1 << 12} (T=int32_t, factor=8, adds=1)" in outcome.err
    assert "tiling data: length=4 chip.cores=[72,0] chip.share=0.1\n" in outcome.err


@pytest.mark.parametrize(
    ("factor", "status", "text"),
    [(2, 1, "no kernel is built for the tiling key"), (-1, 2, "accumulate_tiling.cpp:19: the factor -1 is negative")],
)
def test_a_key_with_no_kernel_and_a_logged_refusal(factor, status, text):
    outcome = simulate(ACCUMULATE, f"--input total=3 --input parts=3 --input factor=1={factor}")
    assert outcome.code == status
    assert text in outcome.err


def test_a_kernel_tells_its_own_shape_and_prints():
    np.save("x.npy", np.array([1, -2, 3], ml_dtypes.bfloat16).view(np.uint16))
    np.save("sum.npy", np.float32([14]))
    options = "--input x=bfloat16:x.npy --shape sum=1=10 --golden sum=sum.npy --save values=values.npy -o dump.bin"
    outcome = simulate(POSITIVES, options)
    assert (outcome.code, outcome.text) == (0, "[AIV Block 0/1] 2 positive\n"), outcome.err
    assert np.load("values.npy").view(ml_dtypes.bfloat16).tolist() == [1, 3]
    assert run("decode", "dump.bin").text == "[AIV Block 0/1] 2 positive\n"


def test_a_project_saved_on_windows_with_other_spellings_runs():
    for source in shutil.copytree(POSITIVES, Path("my project")).rglob("*.cpp"):
        include = '#include "eca_tiling.h"\n' * (source.parent.name == "op_host")
        source.write_text(include + source.read_text(), encoding="utf-8-sig", newline="\r\n")
    save("#pragma once\n", "my project/op_host/e_c_a_tiling.h")
    outcome = simulate("my project", "--input x=2=1 --shape sum=1=0")
    assert (outcome.code, outcome.text) == (0, "[AIV Block 0/1] 2 positive\n"), outcome.err
