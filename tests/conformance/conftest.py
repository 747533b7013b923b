import pytest

from robostream_sim.conformance import Suite
from robostream_sim.embedded.backend import open_backend


@pytest.fixture
def altered():
    """A suite over the embedded simulator, after ``alter`` has been at each backend that is opened."""

    def suite(alter, **options):
        def opener(given):
            backend = open_backend(given)
            alter(backend)
            return backend

        return Suite(opener, **options)

    return suite
