import json
import shlex
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from asc_dump.analysis.inspect.steps import without_numbers
from tests import dumps
from tests.dumps import scalar, simt, stamp, waiting
from tests.inspect import logs
from tests.running import run, save

WORDS = {"i": "init", "l": "load", "s": "store", "d": "done", "w": "waiting", "t": "tiling"}


def report(path):
    return json.loads(run("inspect", "--format", "json", path).out)


def interleaved(scripts):
    steps = [(n, block, WORDS[letter]) for block, script in enumerate(scripts) for n, letter in enumerate(script)]
    return [(block, word, 37 * n - 50 * block) for n, block, word in sorted(steps)]


def as_log(scripts):
    lines = (logs.printed(block, f"{word} {n:5} {n / 7:.2e} {n * n:#x}") for block, word, n in interleaved(scripts))
    return save("".join(lines), "run.log")


def as_dump(scripts):
    return save(dumps.stream(*(simt(f"{word} %d\n", n, block=block) for block, word, n in interleaved(scripts))))


@pytest.mark.parametrize("write", [as_log, as_dump])
@pytest.mark.parametrize("lead", ["", "t" * 30], ids=["records", "columns"])
@pytest.mark.parametrize(
    ("scripts", "behind"),
    [
        pytest.param("ilsd ilsd il ilsd", [2], id="stopped early"),
        pytest.param("ilsd ilsd ilsd", [], id="all ended"),
        pytest.param("ilslsd ilslsd ilsd", [], id="a shorter tail"),
        pytest.param("ilsls ilsls ilsl", [2], id="in a loop"),
        pytest.param("ils ils ilsl", [], id="a round ahead"),
        pytest.param("ils ils ilsd", [], id="went further"),
        pytest.param("id id iwwwww", [2], id="spinning"),
        pytest.param("il ilsd", [0], id="one of two"),
        pytest.param("il is", [], id="different jobs"),
    ],
)
def test_who_is_behind(write, lead, scripts, behind):
    scripts = [lead + script for script in scripts.split()]
    seen = report(write(scripts))["last_seen"]
    assert [entry["block"][0] for entry in seen if entry["behind"]] == behind
    assert [entry["records"] for entry in seen] == list(map(len, scripts))
    assert all(WORDS[script[-1]] in entry["text"] for entry, script in zip(seen, scripts))


def test_the_last_message_of_each_block_over_many_windows():
    records = [simt("n=%d %s\n", n, b"ok", block=(n * n % 5, n % 2, 0)) for n in range(60_000)]
    blocks = [(n * n % 5, n % 2, 0) for n in range(60_000)]
    last, counts = {block: f"n={n} ok\n" for n, block in enumerate(blocks)}, Counter(blocks)
    seen = report(save(dumps.stream(*records, ring=2**26)))["last_seen"]
    assert {tuple(entry["block"]): (entry["text"], entry["records"]) for entry in seen} == {
        block: (last[block], counts[block]) for block in last
    }


def test_a_block_that_escaped_an_assert_is_not_behind_it():
    data = dumps.stream(simt("a", block=0), simt("a", block=1), dumps.simt_assert(block=1))
    assert [entry["behind"] for entry in report(save(data))["last_seen"]] == [False, False]


@pytest.mark.parametrize("count", [1, 30], ids=["records", "columns"])
@pytest.mark.parametrize(
    ("lines", "last"),
    [
        ("[AIV Block 1/2] tile\nthe host's own line\n", "[AIV Block 1/2] tile\n"),
        ("DumpHead: AIV-1, CoreType=AIV\ntile\n\n", "tile\n"),
        ("==> Logical Block 1\ntile\n\n", "tile\n"),
    ],
)
def test_which_unmarked_lines_are_a_blocks(count, lines, last):
    (entry,) = report(save(lines * count, "run.log"))["last_seen"]
    assert (entry["block"], entry["text"]) == ([1, 0, 0], last)


def test_more_formats_than_are_remembered():
    records = [simt(f"step {n}\n", block=block) for n in range(100) for block in range(3) if block != 1 or n < 90]
    assert [entry["behind"] for entry in report(save(dumps.stream(*records)))["last_seen"]] == [False, True, False]


def test_core_types_and_runs_are_judged_apart():
    log = logs.printed(0, "a", kind="AIC") + logs.printed(0, "a", "b") + logs.printed(1, "a", "b")
    assert [entry["behind"] for entry in report(save(log, "run.log"))["last_seen"]] == [False] * 3
    for name, text in (("one", "x"), ("two", "y")):
        save(dumps.vector_stream(scalar(text)), f"runs/{name}/asc_kernel_data_aiv_0.bin")
    assert [(entry["run"], entry["text"]) for entry in report("runs")["last_seen"]] == [
        ("runs/one", "x"),
        ("runs/two", "y"),
    ]


def test_a_hang_names_the_block_that_stopped_first():
    log = "".join(logs.printed(n, *["waiting for flag 3", "done"][: 1 + (n != 2)]) for n in range(4))
    text = " ".join(run("inspect", save(log + logs.ending(status=507034), "run.log")).text.split())
    assert text.startswith("Kernel Pool_0 timed out.")
    assert "aiv 2 (behind) 1 waiting for flag 3 aiv 0-1,3 2 done" in text
    assert "asc-dump decode --origin --block 2 run.log" in text


@pytest.mark.parametrize(
    ("one", "other", "alike"),
    [
        ("x=1.5 y=-2", "x=-1e-07 y=30", True),
        ("mask 3fa0 at 0xDEAD", "mask ab120 at 0x10", True),
        ("sum nan", "sum   -0.25", True),
        ("tile3", "tile14", True),
        ("step a", "step b", False),
        ("add 1", "dec 1", False),
    ],
)
def test_lines_are_alike_apart_from_numbers(one, other, alike):
    assert (without_numbers(one.encode()) == without_numbers(other.encode())) == alike


def test_durations():
    def core(block, *cycles):
        stamps = [stamp(desc, cycle, block) for desc, cycle in zip([70000, 70001, 70002], cycles)]
        return dumps.image(*stamps, ring=400, flag=dumps.AIV, core=block, cores=4)

    path = save(core(0, 100, 110, 1110) + core(1, 500, 530, 531) + core(2, 0, 90) + core(3, 7, 22))
    figures = ("from", "to", "count", "least", "median", "most", "most_in")
    assert [[entry[name] for name in figures] for entry in report(path)["durations"]] == [
        [70000, 70001, 4, 10, 22.5, 90, [2, 0, 0]],
        [70001, 70002, 2, 1, 500.5, 1000, [0, 0, 0]],
    ]
    assert "aiv 70000 > 70001 4 10 22.5 90 block 2" in " ".join(run("inspect", path).text.split())


def test_no_duration_spans_two_launches_or_two_cores_of_a_log():
    stamps = [(0, 100, 100), (48, 130, 100), (0, 900, 900), (48, 950, 900), (49, 5000, 4000)]
    log = "".join("descId is %d, rsv is 0, timeStamp is %d, pcPtr is 1, entry is %d.\n" % row for row in stamps)
    (entry,) = report(save(log, "run.log"))["durations"]
    assert (entry["from"], entry["to"], entry["least"], entry["most"]) == (0, 48, 30, 50)


_BLOCKS = st.integers(0, 3)
_ORIGINS = st.fixed_dictionaries(
    {"block": st.tuples(_BLOCKS, st.integers(0, 1), st.just(0)), "thread": st.tuples(_BLOCKS, st.just(0), _BLOCKS)}
)
_TEXTS = st.sampled_from(["a\n", "b\n", "c\n"])
_SIMT_RECORDS = st.one_of(
    st.builds(lambda text, origin: simt(text, **origin), _TEXTS, _ORIGINS),
    st.builds(lambda origin: dumps.simt_assert(**origin), _ORIGINS),
    st.builds(lambda origin: waiting(simt("lost", **origin)), _ORIGINS),
    st.just(bytes(80)),
)
_LOG_LINES = st.one_of(
    _TEXTS,
    st.builds(logs.printed, _BLOCKS, st.sampled_from("abc"), kind=st.sampled_from(["AIV", "AIC"])),
    st.builds(logs.failed_assert, _BLOCKS),
    st.just("[ASSERT] k.h:3: Assertion `x' bare\n"),
    st.builds("DumpHead: AIV-{}, CoreType=AIV\n".format, _BLOCKS),
    st.builds(logs.core, _BLOCKS, reason=st.sampled_from([logs.TRAP, logs.WRITE])),
    st.builds(logs.ending, status=st.sampled_from([507034, 507035])),
)
_LEGACY_RECORDS = st.builds(dumps.legacy_print, _TEXTS, kind=st.sampled_from([1, 4]))
_INPUTS = st.one_of(
    st.lists(_SIMT_RECORDS, min_size=1, max_size=8).map(lambda records: dumps.image(*records)),
    st.lists(_LOG_LINES, min_size=1, max_size=10).map("".join),
    st.lists(st.lists(_LEGACY_RECORDS, max_size=3), min_size=1, max_size=3).map(
        lambda cores: b"".join(dumps.legacy_block(n, *records, cores=len(cores)) for n, records in enumerate(cores))
    ),
)


@settings(max_examples=150)
@given(_INPUTS, st.sampled_from(["run", "it's a run", "./-run"]))
def test_every_suggested_command_matches_something(data, name):
    text = run("inspect", save(data, name)).text
    for command in (line[line.index("asc-dump ") :] for line in text.splitlines() if "asc-dump " in line):
        result = run(*shlex.split(command)[1:])
        assert (bool(result.out), result.code != 2, "no record matches" in result.err) == (True, True, False), command
