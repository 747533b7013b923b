"""Real Gazebo is held to the contract of every backend."""

import pytest

from robostream_sim.conformance import CHECKS, Suite


@pytest.fixture(scope="module")
def suite():
    with Suite("gazebo") as opened:
        yield opened


@pytest.mark.parametrize("name", CHECKS)
def test_gazebo_conforms(suite, name):
    verdict = suite.run(name)
    assert verdict.status == "passed", verdict
