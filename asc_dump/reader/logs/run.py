"""What the logs of one run share. Every input gets one, so it loads the rest of this package only for a log."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING

from asc_dump.limits import MAX_OPEN_FAULTS
from asc_dump.reader.events import Note
from asc_dump.records import Fault

if TYPE_CHECKING:
    from asc_dump.reader.logs.copies import Copies
    from asc_dump.reader.logs.faults.drafts import Drafts

_QUIET_SECONDS = 3.0  # the runtime can take over a second from a core's report to its status, to write a dump


class LogRun:
    """The faults and records of one run's logs.

    Later lines can add to a fault, so faults are yielded when the run has ended.
    """

    def __init__(self) -> None:
        self.quiet_plogs: set[str] = set()  # passed over in a folder, since they hold nothing of a kernel's
        self._has_news = False
        self._due: float | None = None  # when the news is to be told, if no more comes

    @cached_property
    def drafts(self) -> Drafts:
        from asc_dump.reader.logs.faults.drafts import Drafts

        return Drafts()

    @cached_property
    def copies(self) -> dict[str, Copies]:
        """The records that wait for their copy, by kind, so that a flood of one kind cannot push out the others."""
        from asc_dump.reader.logs.copies import Copies

        return defaultdict(Copies)

    def after_clues(self) -> Iterable[Fault | Note]:
        """To be called when lines have added to the drafts. In a flood, the oldest faults wait no longer."""
        self._has_news, self._due = True, None
        return self.drafts.tell(keep=MAX_OPEN_FAULTS // 2) if len(self.drafts) > MAX_OPEN_FAULTS else ()

    def while_idle(self, now: float) -> Iterable[Fault | Note]:
        """Yields the faults once a followed log has been quiet for a while, since such a log never ends."""
        if self._due is None:
            self._due = now + _QUIET_SECONDS
        return self.finish() if now >= self._due else ()

    def finish(self) -> Iterable[Fault | Note]:
        has_news, self._has_news = self._has_news, False
        return self.drafts.tell() if has_news else ()
