from pathlib import Path

import pytest


@pytest.fixture(scope="module", autouse=True)
def stand_in():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", str(Path(__file__).with_name("stand_in")), prepend=":")
        patch.setenv("COPPELIASIM_ROOT", "stand-in")
        patch.setenv("OMP_NUM_THREADS", "1")
        yield
