"""Compares calls that only move bytes with models of them in numpy."""

from functools import cached_property

import numpy as np

from tests.vector.harness import TENSORS, TYPES, Lines, Trial, random_tensor


class Models:
    """A model is a generator, which gets a source of random numbers and the harness's five tensors.

    It prepares the tensors and yields the numbers for its line. Then it changes them as that line should.
    """

    def __init__(self):
        self._models = {}
        self.cases = []

    def add(self, line, on_910b, on_950, name=None):
        """The line is run with `T` as each of the types that are given for a chip."""

        def register(model):
            key = name or model.__name__
            self._models[key] = line, model
            self.cases += [("910b", key, kind) for kind in on_910b]
            self.cases += [("950", key, kind) for kind in on_950]

        return register

    def check(self, arch, name, kind):
        random, trials, expected = np.random.default_rng(list(map(ord, arch + name + kind))), [], []
        for _ in range(16):
            tensors = [random_tensor(random, TYPES[kind]) for _ in range(TENSORS)]
            steps = self._models[name][1](random, *tensors)
            numbers = next(steps)
            trials.append(Trial([tensor.copy() for tensor in tensors], numbers))
            next(steps, None)
            expected.append(np.stack(tensors).view(np.uint8))
        np.testing.assert_array_equal(self._lines[arch].run(self._line(name, kind), trials), expected)

    def _line(self, name, kind):
        return f"using T = {kind}; {self._models[name][0]}"

    @cached_property
    def _lines(self):
        return {
            chip: Lines([self._line(name, kind) for arch, name, kind in self.cases if arch == chip], arch=chip)
            for chip in ("910b", "950")
        }
