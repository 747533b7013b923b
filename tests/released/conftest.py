import shutil

import pytest
from typer.testing import CliRunner

from released.support import RELEASED
from robostream_bt.cli.app import build_app


@pytest.fixture
def here(tmp_path, monkeypatch):
    """The working directory, with a copy of all that was released."""
    monkeypatch.chdir(shutil.copytree(RELEASED, tmp_path / "released"))
    return tmp_path / "released"


@pytest.fixture
def robostream(here):
    def invoke(*arguments, status=0):
        outcome = CliRunner().invoke(build_app(), list(map(str, arguments)), catch_exceptions=False)
        assert outcome.exit_code == status or status is None, outcome.output
        return outcome

    return invoke
