import os
from dataclasses import dataclass

import pytest

from compose.support import SCENE, document
from robostream_bt import Result, open_run


@dataclass
class Outcome:
    result: Result
    report: dict
    records: list

    @property
    def truth(self):
        return self.report["truth"]

    @property
    def told(self):
        """What Tell nodes said."""
        said = [r for r in self.records if r["type"] == "node" and r["status"] == "SUCCESS"]
        return [r["message"] for r in said if r["path"].rpartition("/")[2].startswith("Tell")]


@pytest.fixture(autouse=True)
def _no_settings_from_outside(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    for name in [name for name in os.environ if name.startswith("ROBOSTREAM_")]:
        monkeypatch.delenv(name)


@pytest.fixture
def write(tmp_path):
    def write(name, text):
        (tmp_path / name).write_text(text)
        return tmp_path / name

    return write


@pytest.fixture
def scene(write):
    return write("scene.yaml", SCENE)


@pytest.fixture
def execute():
    """Runs anything in the simulator. ``listen(run, record)`` hears the journal, on the tick's thread."""

    def execute(what, listen=None, **options):
        records = []
        with open_run(what, **options) as run:
            run.executive.journal.subscribe(records.append)
            if listen:
                run.executive.journal.subscribe(lambda record: listen(run, record))
            return Outcome(run.execute(), run.report, records)

    return execute


@pytest.fixture
def play(write, execute):
    """Runs lines of XML in the usual scene."""

    def play(*lines, disturbance=None, **options):
        scene = write("scene.yaml", SCENE + (f"disturbances: [{disturbance}]" if disturbance else ""))
        return execute(write("tree.xml", document(*lines)), scene=scene, **options)

    return play
