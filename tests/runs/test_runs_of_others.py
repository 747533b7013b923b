"""Opening someone else's run executes none of their code, and gives their server no key."""

import os
import shutil
import stat
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from robostream_bt import InputError, ask, open_resume, replay, resume
from robostream_bt.cli.app import build_app
from robostream_bt.models import endpoint
from runs.support import record_run, records, resumed, rewrite

PLUGIN = """
from pathlib import Path
from robostream_bt.engine import Condition

Path(__file__).with_suffix(".ran").touch()

class Ready(Condition):
    def check(self):
        return Path(__file__).with_suffix(".ready").exists()
"""
TREE = '<root BTCPP_format="4"><BehaviorTree ID="T"><Sequence><Look/>{}</Sequence></BehaviorTree></root>'
URL = "http://127.0.0.1:9/v1"  # the tests put a stand-in in the place of the client


def robostream(*arguments):
    return CliRunner().invoke(build_app(), list(map(str, arguments)))


def failed_run(folder, node, **settings):
    (folder / "tree.xml").write_text(TREE.format(node))
    assert record_run(folder, folder / "tree.xml", **settings).report["status"] == "failure"
    return folder / "run"


@pytest.fixture
def plugin(tmp_path):
    (tmp_path / "theirs.py").write_text(PLUGIN)
    return tmp_path / "theirs.py"


@pytest.fixture
def run(tmp_path, plugin):
    """With a plugin that this process has then forgotten."""
    directory = failed_run(tmp_path, "<Ready/>", plugins=[plugin])
    for name in [name for name in sys.modules if name.startswith("_plugin_theirs")]:
        del sys.modules[name]
    plugin.with_suffix(".ran").unlink()
    return directory


@pytest.fixture
def become_another(tmp_path, monkeypatch):
    """As when a run is unpacked from an archive: the files are the user's, and the run is not."""
    return lambda: monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "another"))


@pytest.fixture
def keys(monkeypatch):
    """The key that each client of a server is made with."""
    given = []
    monkeypatch.setenv("ROBOSTREAM_API_KEY", "sk-mine")
    monkeypatch.setattr(endpoint, "Endpoint", lambda url, model, key, *_, **__: given.append(key) or object())
    return given


def test_ones_own_run_loads_its_plugins_wherever_it_is_copied(run, plugin, tmp_path):
    copy = shutil.copytree(run, tmp_path / "copy")
    plugin.with_suffix(".ready").touch()
    assert resume(copy).status == "success"
    assert replay(copy).identical


def test_the_secret_is_private_and_not_in_the_run(run):
    secret = Path(os.environ["XDG_STATE_HOME"], "robostream", "secret")
    assert stat.S_IMODE(secret.stat().st_mode) == 0o600
    assert secret.read_bytes().hex() not in (run / "journal.jsonl").read_text()


def test_no_command_runs_the_code_of_someone_elses_run(run, plugin, become_another, tmp_path):
    become_another()
    for opener in (resume, replay):
        with pytest.raises(InputError, match=f"not loaded.*--plugin {plugin}"):
            opener(run)
    for command in (
        ["explain", run],
        ["ask", run, "how many cubes are there?"],
        ["export", run, tmp_path / "a.mcap"],
    ):
        assert robostream(*command).exit_code == 0
    assert not plugin.with_suffix(".ran").exists()


def test_a_flag_names_what_may_be_loaded(run, plugin, become_another):
    become_another()
    plugin.with_suffix(".ready").touch()
    for command in ("resume", "replay"):
        assert robostream(command, run, "--plugin", plugin).exit_code == 0


@pytest.mark.parametrize(
    "change",
    [
        lambda start: start["settings"]["plugins"].append("more.py"),
        lambda start: start.pop("seal"),
        lambda start: start.update(seal="é"),
    ],
)
def test_a_run_that_was_altered_or_never_sealed_is_not_ones_own(run, plugin, change):
    rewrite(run, lambda record: record["type"] == "start" and change(record))
    with pytest.raises(InputError, match="nothing shows that this run is your own"):
        replay(run)
    assert not plugin.with_suffix(".ran").exists()


def test_nor_is_a_journal_that_belongs_to_another_account(run, monkeypatch):
    monkeypatch.setattr(os, "geteuid", lambda: os.getuid() + 1)
    with pytest.raises(InputError, match="nothing shows that this run is your own"):
        replay(run)


@pytest.mark.parametrize("returned", [False, True], ids=["theirs", "mine, sent back"])
def test_a_config_file_that_came_with_the_run_is_not_read(
    tmp_path, plugin, become_another, monkeypatch, returned
):
    run = failed_run(tmp_path, "<AlwaysFailure/>")
    (run / "robostream.yaml").write_text(f"plugins: [{plugin}]")
    returned or become_another()
    monkeypatch.chdir(run)
    assert ask(".", "how many cubes are there?").value == 2
    assert not plugin.with_suffix(".ran").exists()


def test_their_endpoint_gets_no_key_however_often_the_run_is_resumed(tmp_path, keys, become_another):
    run = failed_run(tmp_path, "<AlwaysFailure/>", endpoint=URL)
    resumed(run)
    assert keys == ["sk-mine", "sk-mine"]
    become_another()
    resumed(run), resumed(run), replay(run)
    assert keys[2:] == [None, None]
    assert any("gets no API key" in record["text"] for record in records(run, "notice"))
    resumed(run, endpoint=URL), resumed(run)
    assert keys[4:] == ["sk-mine", "sk-mine"]


def test_their_run_cannot_waive_approval_on_hardware(tmp_path, become_another, monkeypatch):
    run = failed_run(tmp_path, "<AlwaysFailure/>", approve=False)
    monkeypatch.setattr("robostream_sim.embedded.backend.EmbeddedBackend.hardware", True)
    with open_resume(run) as own:
        assert not own.executive.context.settings.approve
    become_another()
    with open_resume(run) as theirs:
        assert theirs.executive.context.settings.approve


@pytest.mark.parametrize("name", ["result.json", "checkpoint.json.new", "simulator/steps.jsonl.new"])
def test_a_resume_writes_through_no_link(copy_of, tmp_path, name):
    run, precious = copy_of("reaching"), tmp_path / "thesis.txt"
    precious.write_text("mine")
    (run / name).unlink(missing_ok=True)
    (run / name).symlink_to(precious)
    with pytest.raises(InputError, match="this is a link"):
        resume(run)
    assert precious.read_text() == "mine"


def test_a_run_goes_on_where_the_account_has_no_place_for_a_secret(tmp_path, plugin, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(plugin))
    assert records(failed_run(tmp_path, "<AlwaysFailure/>"), "start")[0]["seal"] is None
