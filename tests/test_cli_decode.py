import os
import signal
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest

from asc_dump import __version__
from tests import dumps
from tests.dumps import image, lines, numbered, scalar, simt, simt_assert, stream, vector_stream, waiting
from tests.running import COMMAND, on_terminal, run, save, spawn

GRID = [simt("b%d t%d\n", b, t, block=b, thread=t) for t in (10, 2) for b in (1, 0)]
DAMAGED = stream(waiting(simt("x", thread=9)), *numbered(1))


def test_version():
    assert __version__ in spawn("--version").text


def test_json_objects():
    first, second = run(
        "decode", "--format", "jsonl", save(stream(simt(b"\xff%s %f\n", b"a", float("inf")), simt_assert()))
    ).objects
    origin = {
        "source": "dump.bin",
        "offset": 56,
        "core": 0,
        "core_type": "simt",
        "block": [0, 0, 0],
        "thread": [0, 0, 0],
    }
    assert first == {"kind": "printf", **origin, "text": "\\xffa inf\n", "format": "\\xff%s %f\n", "args": ["a", "inf"]}
    assert (second["kind"], second["file"], second["line"], second["condition"]) == ("assert", "k.asc", 7, "x > 0")


@pytest.mark.parametrize(
    ("data", "options", "code"),
    [
        (stream(simt("%q")), [], 0),
        (stream(simt("%q")), ["--fail-on", "warning"], 1),
        (DAMAGED, [], 3),
        (DAMAGED, ["--fail-on", "assert"], 0),
        (DAMAGED + simt_assert(), ["--kind", "tensor"], 1),
        (DAMAGED + simt_assert(), ["--fail-on", "damage"], 3),
        (DAMAGED + simt_assert(), ["--fail-on", "warning"], 1),
        (DAMAGED, ["--fail-on", "warning"], 3),
        (DAMAGED + simt_assert(), ["--fail-on", "none"], 0),
        (DAMAGED, ["--fail-on", "none,assert"], 2),
        (DAMAGED, ["--thread", "3-1"], 2),
        (DAMAGED, ["--grep", "("], 2),
        (DAMAGED, ["--slice", "::0"], 2),
        (DAMAGED, ["--follow", "--fold"], 2),
    ],
    ids=range(14),
)
def test_exit_codes(data, options, code):
    assert run("decode", save(data), *options).code == code


def test_a_missing_file_does_not_stop_the_others():
    assert run("decode", "nope.bin") == (2, b"", "asc-dump: nope.bin: No such file or directory\n")
    assert run("decode", "nope.bin", save(stream(*numbered(1))))[:2] == (2, b"line 0\n")


def test_origin():
    data = image(simt("a\n", block=2, thread=37), simt("b", thread=(1, 2, 3))) + image(scalar("c\n", block=4), flag=1)
    assert (
        run("decode", "--origin", save(data)).text
        == "[block 2 thread 37] a\n[block 0 thread (1,2,3)] b\n[aiv 0 block 4] c\n"
    )


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        (["--block", "1"], "b1 t10,b1 t2"),
        (["--thread", "0-3,7", "--block", "0", "--block", "1"], "b1 t2,b0 t2"),
        (["--thread", "(4,1,0)"], "3d"),
        (["--thread", "*:1-"], "3d"),
        (["--grep", r"b0 t\d$"], "b0 t2"),
        (["--core", "1"], "vector"),
        (["--sort", "thread", "--grep", "^b"], "b0 t2,b0 t10,b1 t2,b1 t10"),
    ],
)
def test_filters_and_order(options, expected):
    data = image(*GRID, simt("3d\n", block=5, thread=(4, 1, 0))) + image(scalar("vector\n", block=7), flag=1, core=1)
    assert run("decode", save(data), *options).text.splitlines() == expected.split(",")


def test_kind_desc_and_a_filter_that_matches_nothing():
    save(vector_stream(scalar("a"), dumps.tensor(np.int8([1]), 2), dumps.tensor(np.int8([1]), 3), dumps.stamp(2, 0)))

    def kinds(*options):
        return [record["kind"] for record in run("decode", "dump.bin", "--format", "jsonl", *options).objects]

    assert kinds("--desc", "2") == ["tensor", "timestamp"]
    assert kinds("--kind", "printf,timestamp") == ["printf", "timestamp"]
    assert "no record matches" in run("decode", "dump.bin", "--thread", "0").err


def test_legacy_cores_are_selected_by_their_block():
    cube = dumps.legacy_block(51, dumps.legacy_print("cube\n"), core_type=1)
    assert (
        run("decode", "--block", "1", save(dumps.legacy_block(0, dumps.legacy_print("no\n")) + cube)).text == "cube\n"
    )


def test_fold():
    save(stream(*numbered(1), *[simt_assert(thread=t) for t in range(1024)]))
    assert run("decode", "--fold", "dump.bin").text.splitlines() == [
        "line 0",
        "[1024x block 0 threads 0-1023] [ASSERT] k.asc:7: void k(): Assertion `x > 0' failed.",
    ]
    folded = run("decode", "--fold", "--format", "jsonl", "dump.bin").objects[1]
    assert (folded["count"], folded["threads"]) == (1024, "0-1023")


def test_one_assert_on_several_vector_cores_folds():
    form = b"[AIV Block %u/%u] " + dumps.ASSERT_FORMAT
    cores = [vector_stream(scalar(form, n, 4, b"k", 7, b"f", b"c", kind=4, block=n), core=n) for n in range(4)]
    (line,) = run("decode", "--fold", save(b"".join(cores))).text.splitlines()
    assert line.startswith("[4x cores 0-3 blocks 0-3] ")


def test_a_report_is_neither_read_as_a_log_nor_written_over_the_dump():
    assert run("decode", save(stream(simt_assert()), "out/k.bin"), "--junit", "out/report.xml").code == 1
    assert run("decode", save(stream(*numbered(1)), "out/k.bin"), "--junit", "out/k.bin").code == 2
    assert run("decode", "out")[:2] == (0, b"line 0\n")


def test_problems_on_standard_error_are_folded():
    err = run("decode", save(image(*[waiting(simt("x", thread=t)) for t in range(500)]))).err
    assert err.count("\n") == 2
    assert "dump.bin, offset 80: unfinished" in err
    assert "threads 0-499; 500 times" in err


def test_keep_resent():
    a, b = numbered(2)
    assert run("decode", "--keep-resent", save(stream(waiting(a), b, a, b)))[:2] == (0, b"line 1\nline 0\nline 1\n")


def test_a_folder_of_runs_and_stray_files():
    for run_name in ("run10", "run9"):
        for core in (10, 2):
            save(
                vector_stream(scalar(f"{run_name} {core}\n"), core=core),
                f"out/{run_name}/asc_kernel_data_aiv_{core}.bin",
            )
    save(np.arange(64, dtype=np.int32).tobytes(), "out/run9/golden.bin")
    save("notes\n", "out/readme.txt")
    result = run("decode", "--sort", "thread", "out")
    assert result[:2] == (0, b"run9 2\nrun9 10\nrun10 2\nrun10 10\n")
    assert "skipped out/run9/golden.bin" in result.err
    assert "skipped out/readme.txt" in result.err
    os.mkdir("empty")
    assert run("decode", "empty").code == 2


@pytest.mark.parametrize(
    "container", [stream, image, lambda *records: stream(waiting(records[0]), *records[1:], *records, ring=2**25)]
)
def test_standard_input_larger_than_its_spool(container):
    assert spawn("decode", "-", input=container(*numbered(150_000)))[:2] == (0, "".join(lines(150_000)).encode())


def test_an_empty_dump_says_what_to_do():
    assert "ASCEND_DUMP_PATH" in run("decode", save(image(ring=1024, read=560))).err
    assert "ASCENDC_DUMP=0" in run("decode", save(stream())).err


def test_junit_is_well_formed_whatever_the_kernel_printed():
    odd = b"a<b && ]]> \x01\xff\xef\xbf\xbe"
    save(DAMAGED + b"".join(simt_assert(condition, thread=t) for t in range(3) for condition in (b"x", odd)))
    assert run("decode", "dump.bin", "--junit", "out/report.xml").code == 1
    suite = ElementTree.parse("out/report.xml").find("testsuite")
    assert (suite.get("failures"), suite.get("errors"), len(suite.findall("*/failure"))) == ("2", "1", 2)
    assert "a<b && ]]> \\x01\\xff" in suite.findall("*/failure")[1].text
    run("decode", save(stream(*numbered(1))), "--junit", "clean.xml")
    assert ElementTree.parse("clean.xml").find("testsuite").get("failures") == "0"


def test_github_annotations_are_the_only_commands():
    hostile = [simt("::add-mask::a\n  ::error::b\r::x::\n##[error]c\n:"), simt(":warning::d\nstd::vector")]
    save(stream(*hostile, *[simt_assert(b"50%\n::x", file=b"a,b.asc", thread=t) for t in range(2)]))
    text = run("decode", "dump.bin", "--annotate", "github").text
    (command,) = [line for line in text.splitlines() if line.strip().startswith("::") or "##[" in line]
    assert command.startswith("::error file=a%2Cb.asc,line=7,title=assert 50%25%0A%3A%3Ax::[ASSERT]")
    assert "std::vector" in text
    as_json = run("decode", "dump.bin", "--annotate", "github", "--format", "jsonl")
    assert b"##[" not in as_json.out
    assert "##[error]c" in as_json.objects[0]["text"]
    assert "::error file=" in as_json.err


def test_a_terminal_gets_escapes_and_colour_and_a_pipe_the_exact_bytes():
    save(stream(simt(b"a\x1b[2J\r\xff\xc2\x9b\t\n"), simt_assert()))
    assert spawn("decode", "dump.bin").out.startswith(b"a\x1b[2J\r\xff\xc2\x9b\t\n[ASSERT]")
    assert on_terminal("decode", "dump.bin").startswith("a\\x1b[2J\\r\\xff\\x9b\t\n\x1b[1;31m[ASSERT]")
    assert "\x1b" not in on_terminal("decode", "dump.bin", env={"NO_COLOR": "1"})


def test_follow_waits_for_half_written_records_and_new_files():
    a, b, c, d = numbered(4)
    first = Path(save(stream(a, b[:30]), "out/asc_kernel_data_simt_0.bin"))

    def append(path, data):
        with open(path, "ab") as file:
            file.write(data)

    with subprocess.Popen(
        [*COMMAND, "decode", "--follow", "out"], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as process:
        try:
            assert process.stdout.readline() == b"line 0\n"
            append(first, b[30:] + waiting(c) + d)
            assert process.stdout.readline() == b"line 1\n"
            append(first, c + d)
            assert [process.stdout.readline() for _ in range(2)] == [b"line 2\n", b"line 3\n"]
            vector = vector_stream(scalar("v\n"), dumps.shape(1, 1), dumps.tensor(np.int8([5])))
            append("out/asc_kernel_data_aiv_0.bin", vector[:-40])
            assert process.stdout.readline() == b"v\n"
            append("out/asc_kernel_data_aiv_0.bin", vector[-40:])
            assert [process.stdout.readline() for _ in range(2)][1] == b"[[5]]\n"
            os.replace(save(vector_stream(scalar("new run\n"))), "out/asc_kernel_data_aiv_0.bin")
            assert process.stdout.readline() == b"new run\n"
            save(vector_stream(scalar("in place\n"), scalar("again\n")), "out/asc_kernel_data_aiv_0.bin")
            assert [process.stdout.readline() for _ in range(2)] == [b"in place\n", b"again\n"]
            late = vector_stream(scalar("late\n"), core=1)
            append("out/asc_kernel_data_aiv_1.bin", late[:30])
            for _ in range(2):  # a round for the reader to meet the cut header
                append(first, a)
                assert process.stdout.readline() == b"line 0\n"
            append("out/asc_kernel_data_aiv_1.bin", late[30:])
            assert process.stdout.readline() == b"late\n"
            append(first, a[:16])
        finally:
            process.send_signal(signal.SIGINT)
        out, err = process.communicate(timeout=60)
    assert (process.returncode, out) == (3, b"")
    assert b"truncated" in err


def test_shell_completion():
    environment = {
        **os.environ,
        "_ASC_DUMP_COMPLETE": "bash_complete",
        "COMP_WORDS": "asc-dump decode --ori",
        "COMP_CWORD": "2",
    }
    assert "--origin" in spawn(env=environment).text


@pytest.mark.parametrize(
    ("content", "problem"), [(b"", "truncated"), (bytes(10), "truncated"), (bytes(999), "corrupt")]
)
def test_an_unreadable_stream_file_in_a_folder_is_damage(content, problem):
    save(stream(*numbered(1)), "out/asc_kernel_data_simt_0.bin")
    save(content, "out/asc_kernel_data_aiv_3.bin")
    result = run("decode", "out")
    assert (result.code, result.text) == (3, "line 0\n")
    assert problem in result.err


def test_linked_folders_are_read_once():
    save(stream(*numbered(1)), "out/first/asc_kernel_data_simt_0.bin")
    save(stream(*numbered(1, 1)), "elsewhere/asc_kernel_data_simt_0.bin")
    for name, target in {"latest": "first", "second": "../elsewhere", "third": "../elsewhere", "up": ".."}.items():
        Path("out", name).symlink_to(target)
    assert run("decode", "out")[:2] == (0, b"line 0\nline 1\n")


def test_a_report_replaces_no_dump_in_a_folder():
    dump = save(stream(*numbered(1)), "out/dump.bin")
    assert run("decode", "out", "--junit", dump).code == 2
    assert [run("decode", "out", "--junit", "out/report.xml")[:2] for _ in range(2)] == [(0, b"line 0\n")] * 2
