import pytest

from robostream_sim.conformance import CHECKS, Suite


@pytest.fixture(scope="module")
def suite():
    with Suite("mujoco") as opened:
        yield opened


@pytest.mark.parametrize("name", CHECKS)
def test_the_embedded_simulator_conforms(suite, name):
    verdict = suite.run(name)
    assert verdict.status == "passed", verdict
