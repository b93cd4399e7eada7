"""What a whole input amounts to: counts, folded problems, distinct failures and the exit code."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Hashable

from asc_dump.analysis.folding import Fold, ProblemFold, fold_into
from asc_dump.errors import InputError
from asc_dump.exits import Exit
from asc_dump.problem_codes import SEVERITIES
from asc_dump.reader.decode import Item
from asc_dump.reader.events import Buffer
from asc_dump.reader.messages import Batch
from asc_dump.records import Assert, Problem, Record

DEFAULT_FAIL_ON = frozenset({"assert", "damage"})
_WORDINGS_PER_CODE = 8  # in one file; any further ones share a fold


class Verdict:
    """Sees every item before any filter does."""

    def __init__(self) -> None:
        self.kinds: Counter[str] = Counter()
        self.severities: Counter[str] = Counter()
        self.asserts: dict[Hashable, Fold[Assert]] = {}
        self.problems: dict[Hashable, ProblemFold] = {}
        self.errors: list[InputError] = []
        self.drained: Buffer | None = None
        self.last_buffer: Buffer | None = None
        self._wordings: Counter[tuple[str, str]] = Counter()

    def add(self, item: Item) -> None:
        if isinstance(item, Batch):
            self.kinds["printf"] += len(item)
        elif isinstance(item, Problem):
            self._add_problem(item)
        elif isinstance(item, Record):
            self.kinds[item.kind] += 1
            if isinstance(item, Assert):
                fold_into(self.asserts, (item.file, item.line, item.condition) if item.file else item.data, item)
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

    def _add_problem(self, problem: Problem) -> None:
        self.severities[problem.severity] += 1
        family = problem.source, problem.code
        key: Hashable = (*family, problem.message, problem.file, problem.line)
        if key not in self.problems and problem.severity != "finding":
            self._wordings[family] += 1
            key = family if self._wordings[family] > _WORDINGS_PER_CODE else key
        if fold := self.problems.get(key):
            fold.add(problem)
        else:
            self.problems[key] = ProblemFold(problem)
