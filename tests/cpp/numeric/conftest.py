import numpy as np
import pytest

from tests.cpp.compilers import COMPILERS


@pytest.fixture(scope="module", params=COMPILERS)
def run(request, tmp_path_factory):
    """Evaluates an expression that the test module has declared with its `cpp`."""
    return request.module.cpp.build(request.param, tmp_path_factory.mktemp("numeric"))


@pytest.fixture(autouse=True)
def quiet_numpy():
    with np.errstate(all="ignore"):
        yield
