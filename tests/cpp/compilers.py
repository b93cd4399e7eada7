"""The compilers that the C++ tests run on: the one that CXX names, or else each of the two that is installed."""

import os
import shutil
from pathlib import Path

import pytest

_NAMED = [os.environ["CXX"]] if os.environ.get("CXX") else ["g++", "clang++"]
INSTALLED = [command for command in _NAMED if shutil.which(command.split()[0])]

needs_compiler = pytest.mark.skipif(not INSTALLED, reason="no C++ compiler is installed")
HAS_GTEST = any(Path(prefix, "include/gtest/gtest.h").is_file() for prefix in ("/usr", "/usr/local"))
needs_gtest = pytest.mark.skipif(not HAS_GTEST, reason="gtest is not installed")
COMPILERS = INSTALLED or [pytest.param(_NAMED[0], marks=needs_compiler)]
