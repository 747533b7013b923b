import pytest
from robostream_sim.conformance import CHECKS, Suite
from my_package.backend import open_backend


@pytest.fixture(scope="module")
def suite():
    with Suite(open_backend) as opened:
        yield opened


@pytest.mark.parametrize("name", CHECKS)
def test_conforms(suite, name):
    suite.require(name)
