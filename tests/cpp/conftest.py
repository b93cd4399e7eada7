import pytest

from tests.cpp.compilers import COMPILERS


@pytest.fixture(params=COMPILERS)
def each_compiler(request, monkeypatch):
    monkeypatch.setenv("CXX", request.param)
