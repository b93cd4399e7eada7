import os
import shutil

import pytest

from tests.cpp.numeric.elementwise import COMPILERS


@pytest.fixture(params=COMPILERS)
def each_compiler(request, monkeypatch):
    if not shutil.which(request.param.split()[0]):
        pytest.skip(f"{request.param} is not installed")
    monkeypatch.setenv("CXX", request.param)


@pytest.fixture
def any_compiler():
    if not (os.environ.get("CXX") or shutil.which("g++") or shutil.which("clang++")):
        pytest.skip("no C++ compiler is installed")
