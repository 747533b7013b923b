import os

import pytest


@pytest.fixture(autouse=True)
def no_settings_from_outside(monkeypatch):
    for name in [name for name in os.environ if name.startswith("ROBOSTREAM_")]:
        monkeypatch.delenv(name)


@pytest.fixture(autouse=True, scope="session")
def an_account_of_its_own(tmp_path_factory):
    """The secret that seals runs is not that of whoever runs the tests."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_STATE_HOME", str(tmp_path_factory.mktemp("state")))
        yield
