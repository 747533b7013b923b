import pytest
from typer.testing import CliRunner

from robostream_bt.cli.app import build_app


@pytest.fixture
def robostream(tmp_path, monkeypatch):
    """Runs a command in an empty folder, at 80 columns. Our own errors are raised."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "80")
    return lambda *words: CliRunner().invoke(build_app(), list(map(str, words)), catch_exceptions=False)
