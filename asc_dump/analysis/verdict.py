"""What a whole input amounts to: counts, folded problems, distinct failures and the exit code."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Hashable
from typing import cast

from asc_dump.analysis.faults.folding import FaultFold, likeness
from asc_dump.analysis.folding import Fold, ProblemFold, fold_into
from asc_dump.columns import keys
from asc_dump.errors import InputError
from asc_dump.exits import Exit
from asc_dump.problem_codes import SEVERITIES
from asc_dump.reader.decode import Item
from asc_dump.reader.events import Buffer, Examined
from asc_dump.reader.messages import FEW, Messages
from asc_dump.records import Assert, Fault, Problem, Record

DEFAULT_FAIL_ON = frozenset({"assert", "damage"})
_WORDINGS_PER_CODE = 8  # in one file; any further ones share a fold


class Verdict:
    """Sees every item before any filter does."""

    def __init__(self) -> None:
        self.kinds: Counter[str] = Counter()
        self.severities: Counter[str] = Counter()
        self.asserts: dict[Hashable, Fold[Assert]] = {}
        self.assert_sources: dict[Hashable, set[str]] = {}  # by the same keys
        self.problems: dict[Hashable, ProblemFold] = {}
        self.errors: list[InputError] = []
        self.logs: list[Examined] = []
        self.drained: Buffer | None = None
        self.last_buffer: Buffer | None = None
        self._wordings: Counter[tuple[str, str]] = Counter()

    def add(self, item: Item) -> None:
        if isinstance(item, Messages):
            self.kinds.update(item.kinds())
            if item.assertions:
                self._add_asserts(item)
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
        failed = messages.filter(messages.is_assert)
        rows = keys.order([failed.assertion_numbers])
        # Folds are kept in the order that they began.
        for group in sorted(keys.stretches([failed.assertion_numbers[rows]]), key=lambda group: rows[group.start]):
            alike = failed.take(rows[group])
            first = alike.record(0)
            assert isinstance(first, Assert)
            if len(alike) < FEW or not first.file:
                for record in alike.records():
                    self._add_assert(cast(Assert, record))
            else:
                self._add_assert(first).add_all(alike.take(slice(1, None)))

    def _add_assert(self, record: Assert) -> Fold[Assert]:
        key = (record.file, record.line, record.condition) if record.file else record.data
        fold_into(self.asserts, key, record)
        self.assert_sources.setdefault(key, set()).add(record.source)
        return self.asserts[key]

    def _add_problem(self, problem: Problem) -> None:
        self.severities[problem.severity] += 1
        family = problem.source, problem.code
        key: Hashable = (*family, problem.message, problem.file, problem.line)
        if isinstance(problem, Fault):
            key = likeness(problem)
        elif key not in self.problems and problem.severity != "finding":
            self._wordings[family] += 1
            key = family if self._wordings[family] > _WORDINGS_PER_CODE else key
        if fold := self.problems.get(key):
            fold.add(problem)
        else:
            self.problems[key] = FaultFold(problem) if isinstance(problem, Fault) else ProblemFold(problem)
