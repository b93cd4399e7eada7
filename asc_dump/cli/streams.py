"""Standard output and standard error, and how a command ends when they fail."""

from __future__ import annotations

import errno
import io
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any, TextIO

from asc_dump.codes.exits import Exit
from asc_dump.errors import AscDumpError, BuildError, OperatorError
from asc_dump.limits import KIB
from asc_dump.render import escape

if TYPE_CHECKING:
    from rich.console import RenderableType

_BUFFERED = 64 * KIB
_WRITE_ERRORS = {errno.EBADF, errno.EDQUOT, errno.EFBIG, errno.EIO, errno.ENOSPC, errno.EPIPE}


class StreamFailed(KeyboardInterrupt):
    """Nothing more can be shown. Like Ctrl-C, this passes through a kernel's code without being blamed on it."""

    def __init__(self, cause: OSError) -> None:
        super().__init__()
        self.cause = cause


class Stream:
    def __init__(self, file: TextIO | None, *, in_ci: bool = False) -> None:
        self._file: Any = file.buffer if file else io.BytesIO()
        self._in_ci = in_ci
        self._pending = bytearray()
        self._failed = False
        self.is_terminal = bool(file and file.isatty())
        self.has_colour = self.is_terminal and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
        self.at_line_start = True
        self.before_write: Callable[[], None] = lambda: None

    @property
    def width(self) -> int:
        return max(40, os.get_terminal_size(self._file.fileno()).columns or 80) if self.is_terminal else 100

    def write(self, data: bytes) -> None:
        if len(data) >= _BUFFERED and not self._in_ci:
            self.flush()
            self._send(data)
            return
        self._pending += data
        if len(self._pending) >= _BUFFERED and (not self._in_ci or b"\n" in data):
            self.flush()

    def rendered(self, lines: Iterable[RenderableType], *, wrap: bool = True) -> bytes:
        from rich.console import Console

        page = io.StringIO()
        console = Console(
            file=page,
            width=self.width,
            color_system="standard" if self.has_colour else None,
            force_terminal=self.has_colour,
        )
        for line in lines:
            console.print(line, soft_wrap=not wrap)
        return "".join(line.rstrip(" ") + "\n" for line in page.getvalue().split("\n")[:-1]).encode()

    def write_command(self, line: bytes) -> None:
        """Writes a workflow command, such as an annotation. All other output is escaped so that CI cannot obey it."""
        self.flush(everything=True)
        self._send(line if self.at_line_start else b"\n" + line)

    def flush(self, *, everything: bool = False) -> None:
        """Sends what is pending.

        In CI only whole lines go, since two messages could spell a workflow command between them.
        """
        size = len(self._pending)
        if self._in_ci and not everything:
            size = self._pending.rfind(b"\n") + 1
        data = bytes(self._pending[:size])
        del self._pending[:size]
        self._send(escape.for_ci(data) if self._in_ci else data)

    def _send(self, data: bytes) -> None:
        if not data or self._failed:
            return
        self.before_write()
        try:
            rest = memoryview(data)
            while rest:
                rest = rest[self._file.write(rest) or 0 :]  # an unbuffered stream may take only a part
            self._file.flush()
        except OSError as error:
            self._failed = True
            _point_at_null(self._file.fileno(), os.O_WRONLY)  # or Python would try the same bytes again when it exits
            raise StreamFailed(error) from error
        self.at_line_start = data.endswith(b"\n")


class Terminal:
    """Results go to `out`; everything else is said on `err`."""

    def __init__(self, *, in_ci: bool = False) -> None:
        self.out = Stream(sys.stdout, in_ci=in_ci)
        self.err = Stream(sys.stderr, in_ci=in_ci)

    def say(self, text: str, colour: bytes | None = None, *, lead: str = "asc-dump: ") -> None:
        line = (lead + escape.one_line(text)).encode()
        self.show(escape.painted(line, colour) if colour and self.err.has_colour else line)

    def show(self, lines: bytes) -> None:
        """Like `say`, for text that is already laid out and safe."""
        self.out.flush()
        if self.out.is_terminal and not self.out.at_line_start:
            self.err.write(b"\n")
            self.out.at_line_start = True
        self.err.write(lines + b"\n")
        self.err.flush()


def stand_in_for_closed_streams() -> None:
    """Replaces a closed standard output with one whose first write fails.

    After `>&-`, Python would drop all in silence.

    It also keeps the descriptors from going to files that are opened later.
    """
    if sys.stdout is None:
        sys.stdout = os.fdopen(_point_at_null(1, os.O_RDONLY), "w")
    if sys.stderr is None:
        sys.stderr = os.fdopen(_point_at_null(2, os.O_WRONLY), "w")


def _point_at_null(descriptor: int, mode: int) -> int:
    if (null := os.open(os.devnull, mode)) != descriptor:
        os.dup2(null, descriptor)
        os.close(null)
    return descriptor


@contextmanager
def ending_cleanly() -> Iterator[None]:
    try:
        yield
    except StreamFailed as failure:
        _end_without_output(failure.cause)
    except OSError as error:  # click prints help and usage by itself
        if error.filename or error.errno not in _WRITE_ERRORS:
            raise
        for file in (sys.stdout, sys.stderr):
            try:
                file.flush()
            except OSError:
                _point_at_null(file.fileno(), os.O_WRONLY)
        _end_without_output(error)
    except KeyboardInterrupt:
        _last_words("interrupted", Exit.INTERRUPTED)
    except (BuildError, OperatorError) as error:  # these messages keep their lines
        first, *more = str(error).split("\n")
        _last_words(first, Exit.UNUSABLE, more)
    except AscDumpError as error:
        _last_words(str(error), Exit.UNUSABLE)
    except MemoryError:
        _last_words("out of memory", Exit.UNUSABLE)


def _end_without_output(cause: OSError) -> None:
    if isinstance(cause, BrokenPipeError):
        sys.exit(Exit.PIPE_CLOSED)
    reason = "it is closed" if cause.errno == errno.EBADF else cause.strerror
    _last_words(f"cannot write the output: {reason}", Exit.UNUSABLE)


def _last_words(text: str, code: Exit, more_lines: Iterable[str] = ()) -> None:
    with suppress(StreamFailed):
        terminal = Terminal(in_ci=bool(more_lines))  # a line with no lead could spell a workflow command
        terminal.say(text)
        for line in more_lines:
            terminal.say(line, lead="")
    sys.exit(code)
