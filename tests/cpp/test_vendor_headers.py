"""Cooperative groups and kernel_operator.h, through programs whose kernels assert what they should give."""

from pathlib import Path

import pytest

from asc_dump.sim.cpp.building.options import BuildOptions
from tests.cpp.compilers import COMPILERS
from tests.cpp.numeric.elementwise import INCLUDE, compile_cpp
from tests.running import run

PROGRAMS = Path(__file__).with_name("programs")


@pytest.fixture(params=COMPILERS)
def simulate(request, monkeypatch):
    monkeypatch.setenv("CXX", request.param)
    monkeypatch.chdir(PROGRAMS)  # builds are cached by folder
    dump = request.getfixturevalue("tmp_path") / "dump.bin"
    return lambda name, *arguments, seed=0: run("simulate", name, "-o", dump, "--seed", seed, "--", *arguments)


@pytest.mark.parametrize("seed", [0, 1])
def test_groups_have_the_right_ranks_and_exchange_the_right_values(simulate, seed):
    outcome = simulate("groups.asc", "values", seed=seed)
    assert (outcome.code, outcome.text) == (0, "finished\n"), outcome.err


@pytest.mark.parametrize(("tile", "size"), [("small", 8), ("large", 128)])
def test_a_tiles_sync_orders_its_own_threads_only(simulate, tile, size):
    assert simulate("groups.asc", tile, size - 1, seed=1).code == 0
    assert ": race: " in simulate("groups.asc", tile, size).err


@pytest.mark.parametrize(
    ("kernel", "cause"),
    [("no_scratch", "this_thread_block(scratch)"), ("odd_size", "power of two"), ("own_scratch", "the thread's own")],
)
def test_a_tile_that_the_device_cannot_make_is_an_exception(simulate, kernel, cause):
    outcome = simulate("groups.asc", kernel)
    assert ": exception: " in outcome.err
    assert cause in outcome.err


def test_an_operator_runs_as_written(simulate):
    outcome = simulate("operator.asc")
    assert (outcome.code, outcome.text) == (0, "12 30 50 50\n"), outcome.err


def test_an_overrun_of_halves_is_found_at_the_users_line(simulate):
    lines = (PROGRAMS / "operator.asc").read_text().splitlines()
    (line,) = (number for number, text in enumerate(lines, 1) if "x[i] = doubled" in text)
    assert f"operator.asc:{line}: out-of-bounds: " in simulate("operator.asc", "overrun").err


@pytest.mark.parametrize(
    ("fault", "finding"),
    [("none", "no records\n"), ("no_sync", ": race: "), ("early_return", "for ever"), ("too_many", "more than 72")],
)
def test_sync_all_orders_blocks_and_keeps_their_shared_memory(simulate, fault, finding):
    outcome = simulate("sync_all.asc", fault, seed=2)
    assert finding in outcome.err
    assert outcome.text == "4 8 8 4\n"  # from a second launch, which has no fault


def test_the_checks_see_what_maths_functions_do_through_pointers(simulate):
    (finding,) = (
        line for line in simulate("outputs.asc").err.splitlines() if "outputs.asc:" in line and line[0] != " "
    )
    assert "uninitialized: results[6] is read" in finding


@pytest.mark.parametrize("compiler", COMPILERS)
def test_the_headers_compile_together_without_warnings(compiler):
    names = ["asc_sim/prelude.h", *(path.relative_to(INCLUDE) for path in INCLUDE.rglob("*.h")), "math.h"]
    includes = "".join(f"#include <{name}>\n" for name in names if Path(name).name not in ("driver.h", "gtest.h"))
    compile_cpp(compiler, includes, "-fsyntax-only", *BuildOptions().preprocessor_flags)
