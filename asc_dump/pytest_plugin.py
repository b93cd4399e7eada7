"""Shows the whole report of a comparison under a failed `assert result.ok`, where pytest would cut it to one line."""

from __future__ import annotations

import sys
import traceback
from collections.abc import Generator
from typing import Any

import pytest


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport(call: pytest.CallInfo[None]) -> Generator[None, Any, None]:
    outcome = yield
    comparing = sys.modules.get("asc_dump.comparing")  # if no test has loaded it, there is no result to show
    if comparing and call.excinfo and call.excinfo.errisinstance(AssertionError):
        # pytest keeps each part of an assert in a local variable, so this also finds a result that has no name.
        *_, (frame, _) = traceback.walk_tb(call.excinfo.tb)
        results = {id(value): value for value in frame.f_locals.values() if type(value) is comparing.Result}
        outcome.get_result().sections += [("asc-dump diff", str(result)) for result in results.values() if not result]
