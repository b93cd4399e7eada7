"""Asserts in all their forms, and who wrote each line."""

import pytest

from tests.logs.lines import fields, plog
from tests.logs.test_console import HEAD, STAMP
from tests.running import problems, read, run, save


@pytest.mark.parametrize(
    ("text", "function", "condition"),
    [
        ("[ASSERT] /a/k.h:9: void f(char): Assertion `c != 'x'' failed. it's 7", "void f(char)", "c != 'x'"),
        ("[ASSERT] /a/k.h:9: void vf(): Assertion 'n < 4' failed.", "void vf()", "n < 4"),
        ("[ASSERT] [CANN_VERSION : 8.2][TimeStamp : 0] /a/k.h:9: Assertion `(n)' n is 'bad'", None, "(n)"),
        ("[ASSERT] /a/k.h:9: Assertion `n < 4'n doesn't fit", None, "n < 4"),
        ("[ASSERT] /a/k.h:9: Assertion `c == ' ' || c == '\\n'' odd", None, "c == ' ' || c == '\\n'"),
        ("[ASSERT]` args->n > 0 ' at /a/k.h:9", None, "args->n > 0"),
        ("app: /a/k.h:9: void ns::f(): Assertion `n < 4' failed.", "void ns::f()", "n < 4"),
        ("[ASSERT] /a/\n[rank0]:     k.h:9:\n\n[rank0]:     Assertion `n <\n  4' sorry", None, "n < 4"),
        ("[ASSERT] /a/k.h:9: Assertion `the rest was cut", None, "the rest was cut"),
    ],
    ids=range(9),
)
@pytest.mark.parametrize("times", [1, 40])
def test_the_forms_of_an_assert(text, function, condition, times):
    found = read("before\n" + (text + "\n") * times + "[AIV Block 0/1] it's over\n")
    assert [record.kind for record in found] == ["printf", *["assert"] * times, "printf"]
    assert set(fields(found[1:-1], "text", "file", "line", "function", "condition")) == {
        (text + "\n", "/a/k.h", 9, function, condition)
    }
    assert found[-1].source_line == 2 + times * (text.count("\n") + 1)
    assert found[1].core_type == ("aicpu" if " at " in text else None)


@pytest.mark.parametrize(
    "text",
    [
        "[WARNING] /a/k.h:9: void f(): Assertion `n < 4' failed.",
        "0: [WARNING] /a/k.h:9: Assertion `n < 4' failed.",
        plog("Assert ((cache) != nullptr) failed"),
        "AssertionError: 'x' failed.",
        "[ASSERT] 5 checks passed",
        "[ASSERT] /a/\nb/\nc/\nd/\nk.h:9: Assertion `wrapped too often'",
    ],
    ids=range(6),
)
def test_what_is_no_assert(text):
    assert run("decode", save(text + "\n"))[:2] == (0, text.encode() + b"\n")


def writers(text):
    return [(record.text, record.block and record.block[0], record.maybe_foreign) for record in read(text)]


def test_a_prefix_starts_a_record_in_mid_line():
    assert writers("(worker) [AIV Block 2/8] a[AIC Block 13/16] b\n(worker) [AIV Block 3/8] c\n") == [
        ("(worker) ", None, True),
        ("[AIV Block 2/8] a", 2, False),
        ("[AIC Block 13/16] b\n", 13, False),
        ("(worker) ", None, True),
        ("[AIV Block 3/8] c\n", 3, False),
    ]


@pytest.mark.parametrize("times", [1, 40])
def test_a_vector_functions_lines_follow_their_block(times):
    ours = "[AIV Block 1/2] start\n" + "vf: 1\n" * times + "[ASSERT] k.h:1: void vf(): Assertion 'n' failed.\n"
    others = "[ASSERT] k.h:2: void simt(): Assertion `n' failed.\n" + plog("noise") + STAMP
    text = "loading\n[AIV Block 0/2] start\nvf: 0\n" + ours + others + "Traceback (most recent call last):\n  File\n"
    assert run("decode", "--block", "1", save(text)).text == ours
    assert run("decode", "--block", "3", save(HEAD + "[1, 2, 3, 4]\nvf: 3\n")).text.endswith("]\nvf: 3\n")
    assert writers(ours)[1] == ("vf: 1\n", 1, True)


def test_a_summary_keeps_the_header_that_cann_8_prints():
    header = "DumpTensor: desc=1, addr=40, data_type=int8, position=UB, dump_size=1\n"
    assert "\n" + header in run("decode", "--tensors", "summary", save(f"DumpHead: AIV-5,\n{header}[1]\n")).text


def test_the_block_of_a_head():
    found = read(
        "DumpHead: AIV-5, rsv=0\ntext\n[ASSERT] k.h:1: Assertion `n'\nopType=A, blockId=2, threadId=70\nsimt\n"
    )
    assert fields(found[1:], "core_type", "core", "block", "thread") == [
        *[("aiv", 5, (5, 0, 0), None)] * 2,
        *[("simt", 2, (2, 0, 0), (70, 0, 0))] * 2,
    ]


@pytest.mark.parametrize("head", ["==> Logical Block {}\n=> Physical Block\n", "=> Vec {}\n"])
def test_tritons_print_blocks(head):
    first, second = (head.format(block) + f" x: \n[{block},1]\n" for block in (0, 12))
    save("-----HiIPU Print-----\n" + first + second)
    assert [run("decode", "--block", block, "dump.bin").text for block in (0, 12)] == [first, second]


FULL = "Remain block space is not enough, printing information may be incomplete!\n"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"opType=A, {FULL}DumpHead: AIV-1, rsv=7\n", [(1, None)]),
        ("DumpHead: AIV-1, rsv=7\n", [(1, None)]),
        (f"{FULL}DumpHead: AIV-1, rsv=0\n", [(None, None)]),
        (f"opType=A, blockId=2, threadId=3\n{FULL}hi\n{FULL}DumpHead: AIV-1, rsv=7\n", [(2, (3, 0, 0)), (1, None)]),
        (FULL, [(None, None)]),
    ],
    ids=range(5),
)
def test_each_overflow_counts_once(text, expected):
    found = [record for record in read(text) if record.kind == "problem"]
    assert (fields(found, "core", "thread"), set(problems(found))) == (expected, {"overflow"})
    assert run("decode", "dump.bin")[:2] == (3, text.encode())


def test_an_assert_that_is_wrapped_under_a_workers_prefix():
    lines = ["[ASSERT] /a/", "k.h:9: Assertion `(0 <= i &&", "i < n)' Index 2"]
    found = read("".join(f"(Worker_TP0 pid=3) ERROR 03-25 06:14:02 [core.py:88] {line}\n" for line in lines))
    asserts = [record for record in found if record.kind == "assert"]
    assert fields(asserts, "file", "line", "condition") == [("/a/k.h", 9, "(0 <= i && i < n)")]


@pytest.mark.parametrize("times", [1, 100])
@pytest.mark.parametrize(
    "host", ["main.cpp:71 aclError:507034\n", "Busy.[FUNC:Set][FILE:a.cc][LINE:3]\n", "EZ9999: Inner Error!\n  more\n"]
)
def test_the_runtimes_errors_are_not_the_last_blocks(host, times):
    ours = "[AIV Block 1/2] start\n" + "vf: 1\n" * times
    assert run("decode", "--block", "1", save(ours + host)).text == ours
