"""Lanes meet, and barriers open, only in the same iteration, however the loop is written."""

import contextlib
import functools
import linecache
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from asc_dump.simt import asc_activemask, asc_any, asc_ballot, asc_syncthreads, asc_vf_call, threadIdx
from tests.running import save
from tests.sim.launching import findings, line_of, load, outcome

EVEN, ODD, ALL = 0b0101, 0b1010, 0b1111
IN_TURN = [[EVEN, 0], [0, ODD]] * 2


def vote(i):
    return asc_ballot(True) if threadIdx.x % 2 == i else 0


def each_lane(function, **settings):
    results = [None] * 4

    def body():
        results[threadIdx.x] = function()

    result = outcome(body, **settings)
    assert (result.findings, result.warnings) == ([], [])
    return results


def with_for():
    masks = []
    for i in range(
        2,
    ):
        masks.append(vote(i))
    return masks


def with_while():
    masks = []
    while len(masks) < 2:
        masks.append(vote(len(masks)))
    return masks


def with_continue():
    masks = [0, 0]
    for i in range(2):
        if threadIdx.x % 2 != i:
            continue
        masks[i] = asc_ballot(True)
    return masks


def with_an_exception():
    masks = []
    for i in range(2):
        try:
            masks.append(1 // (threadIdx.x % 2 == i) and asc_ballot(True))
        except ZeroDivisionError:
            masks.append(0)
    return masks


def in_an_assert():
    masks = []
    assert [masks.append(vote(i)) for i in range(2)] == [None, None]
    return masks


def generated():
    for i in range(2):
        yield vote(i)


def delegated():
    yield from generated()


def recursive(i=0):
    return [vote(i), *recursive(i + 1)] if i < 2 else []


def twice(function):
    @functools.wraps(function)
    def wrapper():
        return [function(i) for i in range(2)]

    return wrapper


def closure():
    def inner(count):
        return [cast(i) for i in range(count)]

    cast = vote
    return functools.partial(inner, 2)


class Base:
    def __votes(self):
        return [vote(i) for i in range(2)]

    def votes(self):
        return self.__votes()


class Voter(Base):
    def votes(self):
        return super().votes()

    @staticmethod
    def static():
        return [vote(i) for i in range(2)]

    @property
    def computed(self):
        return [vote(i) for i in range(2)]

    def __neg__(self):
        return [vote(i) for i in range(2)]


@contextlib.contextmanager
def voting():
    yield [vote(i) for i in range(2)]


def in_a_context_manager():
    with voting() as masks:
        return masks


TABLE = {"votes": [lambda: None, lambda: [vote(i) for i in range(2)]]}
FORMS = {
    "for": with_for,
    "while": with_while,
    "continue": with_continue,
    "exception": with_an_exception,
    "assert": in_an_assert,
    "list": lambda: [vote(i) for i in range(2)],
    "dict": lambda: list({i: vote(i) for i in range(2)}.values()),
    "two clauses": lambda: [vote(j) for i in range(2) for j in range(i, i + 1)],
    "nested": lambda: [[vote(j) for j in range(2)] for _ in range(2)][1],
    "generator expression": lambda: list(vote(i) for i in range(2)),  # noqa: C400
    "generator": lambda: list(generated()),
    "yield from": lambda: list(delegated()),
    "map": lambda: list(map(vote, range(2))),
    "map in a loop": lambda: [list(map(vote, range(2))) for _ in range(2)][1],
    "map of a lambda": lambda: [mask for mask in map(lambda i: vote(i), range(2))],  # noqa: C416, C417
    "reduce": lambda: functools.reduce(lambda masks, i: [*masks, vote(i)], range(2), []),
    "recursion": recursive,
    "decorator": twice(vote),
    "closure": closure(),
    "method": Voter().votes,
    "static method": lambda: Voter.static(),
    "property": lambda: Voter().computed,
    "operator": lambda: -Voter(),
    "context manager": in_a_context_manager,
    "table": lambda: TABLE["votes"][1](),
    "computed name": lambda: globals()["with_" + "for"](),
}


@pytest.mark.parametrize("settings", [{}, {"seed": 1, "checks": False}])
@pytest.mark.parametrize("form", FORMS)
def test_lanes_of_different_iterations_do_not_meet(form, settings):
    assert each_lane(FORMS[form], **settings) == IN_TURN


def odd_lanes_vote():
    return asc_activemask() if threadIdx.x % 2 else 0


def in_a_condition():
    masks = []
    # fmt: off
    while asc_activemask() == ALL and len(masks) < 3: masks.append(odd_lanes_vote())  # noqa: E701
    # fmt: on
    return ALL if len(masks) == 3 else 0


def everyone():
    while True:
        yield asc_activemask()


def in_an_iterable():
    for _, mask in zip(range(3), everyone()):  # noqa: B007
        odd_lanes_vote()
    return mask


def after_a_handler():
    try:
        1 // (threadIdx.x % 2)
    except ZeroDivisionError:
        asc_activemask()
    return asc_activemask()


def in_finally():
    masks = []
    for _ in range(1):
        try:
            if threadIdx.x == 0:
                break
            odd_lanes_vote()
        finally:
            masks.append(asc_activemask())
    return masks[0]


@contextlib.contextmanager
def voting_at_the_end(masks):
    yield
    masks.append(asc_activemask())


def on_leaving_with():
    with voting_at_the_end(masks := []):
        odd_lanes_vote()
    return masks[0]


def as_the_last_call():
    return asc_ballot(1 if threadIdx.x % 2 else 2)


@pytest.mark.parametrize(
    "function",
    [
        in_a_condition,
        in_an_iterable,
        after_a_handler,
        in_finally,
        on_leaving_with,
        as_the_last_call,
        lambda: asc_ballot(1 if threadIdx.x % 2 else 2),
        lambda: asc_ballot(1 + odd_lanes_vote()),
        lambda: asc_activemask() if threadIdx.x % 2 or asc_any(True) else 0,
        lambda: [(mask, odd_lanes_vote()) for _, mask in zip(range(3), everyone())][2][0],
        lambda: ([odd_lanes_vote() for _ in range(threadIdx.x)], asc_activemask())[1],
        lambda: sum(asc_activemask() for _ in range(40)) // 40,
    ],
)
def test_lanes_meet_again_after_they_diverged(function):
    assert each_lane(function) == [ALL] * 4


def wait():
    asc_syncthreads()


def barrier_in_turn(fixed):
    for i in range(2):
        if fixed or threadIdx.x % 2 == i:
            asc_syncthreads()


def barrier_in_a_helper(fixed):
    barrier_in_turn(fixed)


def barrier_in_a_comprehension(fixed):
    [wait() for i in range(2) if fixed or threadIdx.x % 2 == i]


def barrier_in_try(fixed):
    i = 0
    while (i := i + 1) < 3:
        try:
            if fixed or threadIdx.x % 2 == i - 1:
                asc_syncthreads()
        finally:
            pass


@pytest.mark.parametrize("early_return", [False, True])
@pytest.mark.parametrize("body", [barrier_in_turn, barrier_in_a_helper, barrier_in_a_comprehension, barrier_in_try])
def test_a_barrier_that_is_reached_in_different_iterations(body, early_return):
    (finding,) = outcome(body, False, early_return=early_return).findings
    assert finding.code == "barrier"
    assert "threads 0,2 wait in iteration 1 at " in finding.message
    assert "threads 1,3 wait in iteration 2 at " in finding.message
    assert findings(body, True) == []


def test_barriers_of_the_kernel_mix_with_those_of_helpers_and_with_votes():
    def body(log):
        for _ in range(2):
            log.append(0)
            asc_syncthreads()
            log.append(asc_activemask())
            wait()
            log.append(1)
            with np.errstate(all="raise"):
                asc_syncthreads()

    asc_vf_call(body, 4, log := [], blocks=2)
    assert log == [*[0] * 4, *[ALL] * 4, *[1] * 4, *[0] * 4, *[ALL] * 4, *[1] * 4] * 2


@pytest.mark.parametrize("error", [ValueError, StopIteration])
def test_a_traceback_has_the_users_lines_alone(error):
    def fail(_):
        raise error("on purpose")

    def body():
        for _ in range(2):
            asc_syncthreads()
            list([fail(i) for i in range(2)])  # noqa: C411

    (finding,) = outcome(body).findings
    assert (finding.line, finding.explanation.heading) == (line_of(fail, "raise"), f"{error.__name__}: on purpose")
    lines = {int(line.split()[3].rstrip(",")) for line in finding.traceback.splitlines() if line.startswith("  File")}
    assert lines == {line_of(body, "list("), finding.line}


def test_functions_get_their_code_back():
    codes = with_for.__code__, vote.__code__
    outcome(lambda: with_for() / 0)
    assert with_for.__code__ is codes[0]
    assert vote.__code__ is codes[1]


LOOP = """
def body(masks):
    for i in range(2):
        if threadIdx.x % 2 == i:
            masks[threadIdx.x] = asc_ballot(True)
"""


def run(body):
    result = asc_vf_call(body, 4, masks := np.zeros(4, np.int64))
    return masks.tolist(), [(warning.code, warning.line) for warning in result.warnings]


def test_without_source_a_loop_gets_a_warning_and_other_code_none():
    exec(compile("from asc_dump.simt import *" + LOOP + "plain = lambda _: asc_any(1)", "<typed>", "exec"), names := {})
    assert run(names["body"]) == ([ALL] * 4, [("unchecked", 5)])
    assert run(names["plain"])[1] == []


def test_a_file_that_was_edited_after_it_was_loaded_is_not_run():
    body = load(LOOP, "edited.py")["body"]
    save("from asc_dump.simt import *\n" + LOOP.replace("True", "False"), "edited.py")
    assert run(body) == ([ALL] * 4, [("unchecked", 6)])


def test_a_cell_of_a_notebook(monkeypatch):
    cell = "from asc_dump import simt\nfrom asc_dump.simt import *" + LOOP.replace("asc_ballot", "simt.asc_ballot")
    monkeypatch.setitem(linecache.cache, "<cell>", (len(cell), None, cell.splitlines(keepends=True), "<cell>"))
    imports, _, definition = cell.partition("def")
    exec(imports, names := {})
    exec(compile("\n\ndef" + definition, "<cell>", "exec"), names)
    assert run(names["body"]) == ([EVEN, ODD] * 2, [])


@pytest.mark.parametrize("command", [[], ["-m", "asc_dump", "simulate"]])
def test_helpers_in_other_modules(command):
    for name in ("early.py", "late.py"):
        save("from asc_dump.simt import *\n" + LOOP, name)
    script = """
import numpy as np, early
from asc_dump.simt import kernel
@kernel
def k(masks):
    import late
    early.body(masks[0])
    late.body(masks[1])
k[1, 2](masks := np.zeros((2, 2), int))
print(masks.tolist())
"""
    done = subprocess.run([sys.executable, *command, save(script, "k.py")], capture_output=True, text=True)
    assert (done.stdout, "unchecked" in done.stderr) == ("[[1, 2], [1, 2]]\n", False)


def test_an_installed_kernel_library(monkeypatch):
    save("from asc_dump.simt import *\n" + LOOP, "site-packages/warp_tools.py")
    monkeypatch.syspath_prepend(Path("site-packages").absolute())
    import warp_tools

    assert run(lambda masks: warp_tools.body(masks)) == ([EVEN, ODD] * 2, [])
