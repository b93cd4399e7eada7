"""What every command does with its input: judge all of it, pass on what the filters admit, and say what went wrong."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from asc_dump import wording
from asc_dump.analysis.explanation import ExplainedProblem
from asc_dump.analysis.folding import ProblemFold
from asc_dump.analysis.selection import Selection
from asc_dump.analysis.verdict import Verdict
from asc_dump.cli.progress import ProgressBar
from asc_dump.cli.streams import Terminal
from asc_dump.errors import InputError
from asc_dump.reader.buffer import Buffer
from asc_dump.reader.decoding.decoder import Item
from asc_dump.reader.events import Event, Note
from asc_dump.reader.inputs.paths import read_paths
from asc_dump.reader.messages import Messages
from asc_dump.records import Problem, Record
from asc_dump.render import escape, explanation, problems


class Session:
    """One command's terminal, progress bar and verdict. Each item of the input goes through `take`."""

    def __init__(self, selection: Selection | None = None, *, in_ci: bool = False) -> None:
        self.terminal = Terminal(in_ci=in_ci)
        self.progress = ProgressBar(self.terminal)
        self.verdict = Verdict()
        self.buffer = Buffer("", "")
        self.blind_filters: set[str] = set()  # filters that ask for a field which a log's records lack
        self._selection = selection if selection and selection.is_active else None
        self._matched = False
        self._told: dict[object, int] = {}

    def events(self, paths: Sequence[str], *, keep_resent: bool = False) -> Iterable[Event]:
        return self.progress.reading(read_paths(paths, keep_resent=keep_resent), paths)

    def take(self, item: Item) -> Record | Messages | Buffer | None:
        self.verdict.add(item)
        if isinstance(item, Buffer):
            self.buffer = item
            return item
        if isinstance(item, Note):
            self.terminal.say(item.text)
        elif isinstance(item, InputError):
            self.terminal.say(str(item), escape.RED)
        if not isinstance(item, Record | Messages):
            return None
        if not self._selection:
            return item
        admitted = self._selection.passing(item, self.buffer)
        if self.buffer.container == "log" and not isinstance(item, Problem):
            self.blind_filters.update(self._selection.lacking(item, self.buffer))
        self._matched |= admitted is not None and (not isinstance(item, Problem) or self._selection.kinds is not None)
        return admitted

    def tell_problems(self, *, final: bool = True) -> None:
        """Prints each new problem on standard error. With `final`, one that has recurred since is printed again."""
        for key, fold in self.verdict.problems.items():
            if key not in self._told or (final and self._told[key] != fold.count):
                self._told[key] = fold.count
                self._tell(fold)
        if final and self._selection and not self._matched and self.verdict.kinds:
            self.terminal.say(f"no record matches the filters; the input has {wording.kinds(self.verdict.kinds)}")

    def _tell(self, fold: ProblemFold) -> None:
        problem, err = fold.first, self.terminal.err
        if isinstance(problem, ExplainedProblem):
            columns = err.width if err.is_terminal else None
            report = explanation.report(problem, fold.count, columns=columns, colour=err.has_colour)
            self.terminal.show(f"{report}\n".encode())
        else:
            self.terminal.say(problems.describe(fold), escape.YELLOW if problem.severity == "warning" else escape.RED)
