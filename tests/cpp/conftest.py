import os
from pathlib import Path

import pytest

from asc_dump.sim.cpp.building.build import build
from tests.cpp.compilers import COMPILERS


@pytest.fixture(params=COMPILERS)
def each_compiler(request, monkeypatch):
    monkeypatch.setenv("CXX", request.param)


_built = {}


@pytest.fixture(autouse=True)
def build_each_file_once(monkeypatch):
    """Even a cached build preprocesses and rewrites its source, which takes longer than most cases run."""

    def remembered(sources, options, driver=""):
        if not all(Path(source).is_relative_to(Path(__file__).parent) for source in sources):
            return build(sources, options, driver)
        key = repr((sources, options, driver, os.environ.get("CXX"), os.environ.get("XDG_CACHE_HOME")))
        if key not in _built:
            _built[key] = build(sources, options, driver)
        return _built[key]

    for module in ("program", "kernel"):
        monkeypatch.setattr(f"asc_dump.sim.cpp.{module}.build", remembered)
