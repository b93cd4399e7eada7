"""What a person reads about a C++ kernel's fault, as whole texts, and how findings are counted."""

import shutil
from pathlib import Path

import pytest

from asc_dump.sim.cpp.building.compiler import find_compiler
from tests.cpp.compilers import needs_compiler
from tests.running import run, save

pytestmark = needs_compiler
FAULTS = Path(__file__).with_name("programs") / "faults.asc"


def report_of(fault):
    shutil.copy(FAULTS, "faults.asc")
    return run("simulate", "faults.asc", "--", fault).err.partition("\n\nasc-dump: wrote")[0]


def problems_of(*arguments):
    records = run("simulate", FAULTS, "--format", "jsonl", "--", *arguments).objects
    return {record["code"]: record["message"] for record in records}


RACE = """\
faults.asc:9: race: two threads use cell[0] in no fixed order
  block 0 thread 1 writes cell[0]
    at faults.asc:9 in put
    9 | __aicore__ void put(int* place, int value) { *place = value; }
    from faults.asc:12 in collide
  block 0 thread 0 wrote it
    at faults.asc:9 in put
    9 | __aicore__ void put(int* place, int value) { *place = value; }
    from faults.asc:12 in collide
  note: 3 times in block 0 threads 1-3
  fix: give each thread its own element, use an atomic, or put a barrier,
       asc_syncthreads(), between the two"""

OVERRUN = """\
faults.asc:16: out-of-bounds: a write past the end of y
  block 0 thread 10 writes y[10]
    at faults.asc:16 in overrun
    16 | reinterpret_cast<float*>(y)[threadIdx.x] = 1;
  note: y has room for 10 elements of this type
  note: 2 times in block 0 threads 10-11
  fix: check how the index is computed, and that threads past the end of the
       data skip this line"""

DEADLOCK = """\
faults.asc:21: deadlock: every block that has not ended waits for ever
  blocks 0-1 thread 0 poll memory that nothing changes
    at faults.asc:21 in hang
    21 | while (asc_atomic_add(flag, 0) == 0) {}
  blocks 0-1 threads 1-63 wait for other threads
    at faults.asc:23 in hang
    23 | asc_syncthreads();
  fix: check that what they wait for is done on every path, and before its own
       block starts to wait"""


@pytest.mark.parametrize(("fault", "report"), [("race", RACE), ("overrun", OVERRUN), ("deadlock", DEADLOCK)], ids=len)
def test_a_whole_report(fault, report, each_compiler):
    assert report_of(fault) == report


def test_repeats_are_counted_over_all_launches():
    # From the second launch on, thread 0 changes the cell too, but nothing has come before it.
    assert f"{3000 * 31:,} times in block 0 threads 1-31" in problems_of("many")["race"]


def test_a_forked_child_adds_to_its_parents_findings():
    problems = problems_of("fork")
    assert list(problems) == ["race", "out-of-bounds", "deadlock"]
    assert "; 3 times" in problems["race"] and "; 2 times" in problems["out-of-bounds"]


def test_the_configuration_can_enlarge_the_stack():
    assert "has 1,200 bytes of arrays" in run("simulate", FAULTS, "--", "stack").err
    configuration = save('\ufeff{"StackSize": {"simt_stack_size": 1153}}', "acl.json")
    assert run("simulate", FAULTS, "--", "stack", configuration).code == 0


def test_unwritten_memory_and_unset_variables_hold_poison(each_compiler):
    values = run("simulate", FAULTS, "--", "stack").out
    assert values[4:] == bytes(32) + b"\xfe" * 4
    if any("auto-var-init" in flag for flag in find_compiler().hook_flags):
        assert values[:4] in (b"\xfe" * 4, b"\xaa" * 4)


@pytest.mark.parametrize(
    ("qualifiers", "complaint"),
    [
        ("__launch_bounds__(4096)", "from 1 to 2048 threads"),
        ("__maxnreg__(0)", "from 1 to 128 registers"),
        ("__launch_bounds__(64) __maxnreg__(16)", "not both"),
    ],
)
def test_qualifiers_that_the_vendors_compiler_refuses(qualifiers, complaint):
    outcome = run("simulate", save(f"__global__ {qualifiers} void k() {{}}\nint main() {{}}", "k.asc"))
    assert outcome.code == 2 and complaint in outcome.err
