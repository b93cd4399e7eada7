"""What a whole input amounts to: counts, folded problems, distinct failures and the exit code."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Hashable
from typing import cast

import numpy as np

from asc_dump.analysis.explanation import ExplainedProblem
from asc_dump.analysis.faults.folding import FaultFold, likeness
from asc_dump.analysis.folding import Fold, ProblemFold, fold_into
from asc_dump.codes.exits import Exit
from asc_dump.codes.problems import SEVERITIES
from asc_dump.errors import InputError
from asc_dump.reader.buffer import Buffer
from asc_dump.reader.decoding.decoder import Item
from asc_dump.reader.events import Examined
from asc_dump.reader.messages import FEW, Messages
from asc_dump.records import Assert, Fault, Problem, Record

DEFAULT_FAIL_ON = frozenset({"assert", "damage"})
_FOLDS_PER_CODE = 8  # in one file, for each way to fold
_AMOUNT = re.compile(r"\d[\d,]*( bytes?)?")


class Verdict:
    """Counts records and problems, and decides the exit code. It sees every item, so filters cannot change that."""

    def __init__(self) -> None:
        self.kinds: Counter[str] = Counter()
        self.severities: Counter[str] = Counter()
        self.allowed = 0  # findings that a comment in the source has made warnings
        self.asserts: dict[Hashable, Fold[Assert]] = {}
        self.assert_sources: dict[Hashable, set[str]] = {}  # by the same keys
        self.problems: dict[Hashable, ProblemFold] = {}
        self.errors: list[InputError] = []
        self.logs: list[Examined] = []
        self.drained: Buffer | None = None
        self.last_buffer: Buffer | None = None
        self._folds_begun: Counter[Hashable] = Counter()

    def add(self, item: Item) -> None:
        if isinstance(item, Messages):
            self.kinds.update(item.kinds())
            if item.assertions:
                self._add_asserts(item)
        elif isinstance(item, ExplainedProblem):
            self._add_finding(item)
        elif isinstance(item, Problem):
            self._add_problem(item)
        elif isinstance(item, Record):
            self.kinds[item.kind] += 1
            if isinstance(item, Assert):
                self._add_assert(item)
        elif isinstance(item, Examined):
            self.logs.append(item)
        elif isinstance(item, InputError):
            self.errors.append(item)
        elif isinstance(item, Buffer):
            self.last_buffer = item
            if item.container == "image" and item.write_offset and item.read_offset == item.write_offset:
                self.drained = item

    def exit_code(self, fail_on: Collection[str] = DEFAULT_FAIL_ON) -> Exit:
        if self.errors:
            return Exit.UNUSABLE
        if self.asserts and "assert" in fail_on:
            return Exit.FAILED
        failing = (kind for kind in SEVERITIES if self.severities[kind.name] and kind.fail_on.intersection(fail_on))
        return next((kind.exit_code for kind in failing), Exit.OK)

    def _add_asserts(self, messages: Messages) -> None:
        """Counts a table's failed asserts. One that fails often is counted by columns, after its first record."""
        numbers, alone, floods = messages.assertion_numbers, messages.is_assert.copy(), []
        for number in np.flatnonzero(np.bincount(numbers[alone], minlength=1) >= FEW).tolist():
            fields = messages.assertions[number]
            if fields.get("file"):
                key = fields["file"], fields.get("line"), fields.get("condition")
                rows = np.flatnonzero(numbers == number)[key not in self.asserts :]
                alone[rows] = False
                floods.append((key, rows))
        for record in messages.filter(alone).records() if alone.any() else ():
            self._add_assert(cast(Assert, record))
        for key, rows in floods:
            self.asserts[key].add_all(messages.take(rows))
            self.assert_sources[key].add(messages.buffer.source)

    def _add_assert(self, record: Assert) -> None:
        key = (record.file, record.line, record.condition) if record.file else record.data
        fold_into(self.asserts, key, record)
        self.assert_sources.setdefault(key, set()).add(record.source)

    def _add_finding(self, problem: ExplainedProblem) -> None:
        """Counts a finding of the simulator, but only once however many launches have it."""
        if fold := self.problems.get(problem.identity):
            fold.add(problem)
        else:
            self.problems[problem.identity] = ProblemFold(problem)
            self.severities[problem.severity] += 1
            self.allowed += bool(problem.allowed)

    def _add_problem(self, problem: Problem) -> None:
        self.severities[problem.severity] += 1
        key = likeness(problem) if isinstance(problem, Fault) else self._key_of(problem)
        if fold := self.problems.get(key):
            fold.add(problem)
        else:
            self.problems[key] = FaultFold(problem) if isinstance(problem, Fault) else ProblemFold(problem)

    def _key_of(self, problem: Problem) -> Hashable:
        """What a problem is folded by: its message.

        If a file has too many distinct ones, numbers are ignored, and then all but the code.
        """
        family = problem.source, problem.code
        exact = (*family, problem.message, problem.file, problem.line)
        if exact in self.problems or self._may_begin_fold((*family, "exact")):
            return exact
        alike = (*family, _AMOUNT.sub("", problem.message))
        return alike if alike in self.problems or self._may_begin_fold((*family, "alike")) else family

    def _may_begin_fold(self, way: Hashable) -> bool:
        self._folds_begun[way] += 1
        return self._folds_begun[way] <= _FOLDS_PER_CODE
