"""Decode the debug output of Ascend C kernels: `for record in asc_dump.read(path)`.

Names are loaded on first use, so that the command line is ready for Ctrl-C before anything slow is imported.
PYTEST_DONT_REWRITE keeps pytest, which loads our plugin, from warning if the package was imported before it.
"""

from __future__ import annotations

from importlib import import_module

TYPE_CHECKING = False
if TYPE_CHECKING:
    from asc_dump.api.comparing import Difference, Result, compare
    from asc_dump.api.reading import read
    from asc_dump.errors import AscDumpError, InputError, NotADump, UsageError
    from asc_dump.records import Assert, Fault, Message, Printf, Problem, Record, Tensor, Timestamp

__version__ = "0.1.0"
__all__ = [
    "AscDumpError",
    "Assert",
    "Difference",
    "Fault",
    "InputError",
    "Message",
    "NotADump",
    "Printf",
    "Problem",
    "Record",
    "Result",
    "Tensor",
    "Timestamp",
    "UsageError",
    "compare",
    "read",
]
_HOMES = ("errors", "records", "api.reading", "api.comparing")  # the cheapest first: the last two need numpy


def __getattr__(name: str) -> object:
    for home in _HOMES if name in __all__ else ():
        if value := getattr(import_module(f"{__name__}.{home}"), name, None):
            return globals().setdefault(name, value)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
