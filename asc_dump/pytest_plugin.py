"""Shows the whole report of a comparison under a failed `assert result.ok`, where pytest would cut it to one line."""

from __future__ import annotations

import inspect
import sys
import traceback
from collections.abc import Generator
from types import TracebackType
from typing import Any

import pytest


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport(call: pytest.CallInfo[None]) -> Generator[None, Any, None]:
    outcome = yield
    comparing = sys.modules.get("asc_dump.api.comparing")  # if no test has loaded it, there is no result to show
    if comparing and call.excinfo and call.excinfo.errisinstance(AssertionError):
        results = {id(value): value for value in _locals_at_assert(call.excinfo.tb) if type(value) is comparing.Result}
        outcome.get_result().sections += [("asc-dump diff", str(result)) for result in results.values() if not result]


def _locals_at_assert(trace: TracebackType) -> list[object]:
    """pytest keeps each part of an assert in a local variable, so these include a result that has no name.

    Only a function's are read: `exec` and class bodies may keep theirs in any object. unittest's own are passed by.
    """
    frames = [
        frame
        for frame, _ in traceback.walk_tb(trace)
        if frame.f_code.co_flags & inspect.CO_OPTIMIZED and "__unittest" not in frame.f_globals
    ]
    return list(frames[-1].f_locals.values()) if frames else []
