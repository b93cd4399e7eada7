"""Random programs, spelled in random ways, against a model that runs a warp in lockstep as the device does."""

import random
from itertools import count

from hypothesis import given
from hypothesis import strategies as st

from asc_dump.simt import asc_vf_call
from tests.sim.launching import load

LANES = 4
NAMES = ["helper", "max", "len", "print", "np", "math", "simt", "enumerate", "zip", "asc_all", "shared", "counters"]
FILES = count()

# A number for each lane and each value of the innermost loop variable.
numbers = st.lists(st.tuples(*[st.integers(0, 2)] * 2), min_size=LANES, max_size=LANES).map(tuple)
programs = st.recursive(
    st.just(("vote",)),
    lambda part: (
        st.tuples(st.just("both"), part, part)
        | st.tuples(st.just("if"), numbers, part, part)
        | st.tuples(st.just("loop"), numbers, part)
    ),
    max_leaves=6,
)


def in_lockstep(program, lanes, i, masks):
    match program:
        case ("vote",):
            for lane in lanes:
                masks[lane].append(sum(1 << other for other in lanes))
        case ("both", first, second):
            in_lockstep(first, lanes, i, masks)
            in_lockstep(second, lanes, i, masks)
        case ("if", table, then, otherwise):
            in_lockstep(then, [lane for lane in lanes if table[lane][i]], i, masks)
            in_lockstep(otherwise, [lane for lane in lanes if not table[lane][i]], i, masks)
        case ("loop", table, body):
            for step in range(2):
                in_lockstep(body, [lane for lane in lanes if step < table[lane][i]], step, masks)


class Speller:
    """Writes a program as Python, with a random choice wherever it must not matter."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.names = iter([*self.random.sample(NAMES, len(NAMES)), *(f"f{n}" for n in range(100))])
        self.helpers = []

    def function(self, program):
        name = next(self.names)
        if self.random.randrange(2):
            self.helpers.append(f"{name} = lambda t, i, masks: {self.expression(program, 'i')}")
        else:
            self.helpers.append("\n".join([f"def {name}(t, i, masks):", *self.block(program, "i")]))
        return name

    def block(self, program, i):
        return [f"    {line}" for line in self.statements(program, i)]

    def statements(self, program, i):
        match program if self.random.randrange(2) else None:
            case ("both", first, second):
                return self.statements(first, i) + self.statements(second, i)
            case ("if", table, then, otherwise):
                return [f"if {table}[t][{i}]:", *self.block(then, i), "else:", *self.block(otherwise, i)]
            case ("loop", table, body) if self.random.randrange(2):
                return [f"for {i}i in range({table}[t][{i}]):", *self.block(body, f"{i}i")]
            case ("loop", table, body):
                return [f"{i}i = -1", f"while ({i}i := {i}i + 1) < {table}[t][{i}]:", *self.block(body, f"{i}i")]
        return [self.expression(program, i)]

    def expression(self, program, i):
        if not self.random.randrange(4):
            return f"{self.function(program)}(t, {i}, masks)"
        match program:
            case ("both", first, second):
                return f"({self.expression(first, i)}, {self.expression(second, i)})"
            case ("if", table, then, otherwise):
                return f"({self.expression(then, i)} if {table}[t][{i}] else {self.expression(otherwise, i)})"
            case ("loop", table, body):
                forms = ["[{0} for {1} in {2}]", "[*({0} for {1} in {2})]", "[*map(lambda {1}: {0}, {2})]"]
                return self.random.choice(forms).format(
                    self.expression(body, f"{i}i"), f"{i}i", f"range({table}[t][{i}])"
                )
        return "masks[t].append(asc_activemask())"


@given(programs, st.integers())
def test_names_and_spellings_change_no_result(program, seed):
    expected, masks = [[] for _ in range(LANES)], [[] for _ in range(LANES)]
    in_lockstep(program, range(LANES), 0, expected)
    speller = Speller(seed)
    body = ["def body(masks):", "    t, i = threadIdx.x, 0", *speller.block(program, "i")]
    kernel = load("\n".join([*speller.helpers, *body]), f"kernel{next(FILES)}.py")["body"]
    assert asc_vf_call(kernel, LANES, masks).warnings == []
    assert masks == expected
