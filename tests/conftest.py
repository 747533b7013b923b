import os

import pytest


@pytest.fixture(autouse=True)
def no_settings_from_outside(monkeypatch):
    for name in [name for name in os.environ if name.startswith("ROBOSTREAM_")]:
        monkeypatch.delenv(name)
