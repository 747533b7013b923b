"""What a real arm adds to a run, on the embedded simulator."""

import io
import json
from dataclasses import replace

import pytest

from robostream_bt import open_run, replay
from robostream_bt.settings import Settings
from robostream_sim.benchmark import operated
from robostream_sim.benchmark.report import as_table, summarise
from robostream_sim.benchmark.suites import TASKS
from robostream_sim.embedded.backend import EmbeddedBackend
from scenes import scene_of
from worlds import PANDA

GOAL = "on(red cube, blue cube)"


class SlowedArm:
    """Its controller stretches each motion, as for a speed slider."""

    def __init__(self, backend, share, tells):
        self._arm, self._share, self._tells, self._lag, self._time = backend.arm, share, tells, 0.0, 0.0
        self.stop = self._arm.stop

    def execute(self, trajectory, contact_limit=None):
        self._arm.execute(trajectory.slowed(self._share), contact_limit)

    def state(self):
        state = self._arm.state()
        self._lag += (state.time - self._time) * (1 - self._share) * (state.outcome == "moving") * self._tells
        self._time = state.time
        return replace(state, lag=self._lag)


class Cell:
    def __init__(self, share=1.0, tells=True):
        self._backend, self.prepared = EmbeddedBackend(scene_of("red cube", "blue cube"), PANDA, 1), []
        self.arm = SlowedArm(self._backend, share, tells)

    def __getattr__(self, name):
        return getattr(self._backend, name)

    def prepare(self):
        self.prepared.append(self.now())

    def recover(self, home_hand=False):
        return "it is recovered"


def test_a_motion_that_the_controller_stretches_is_waited_for_and_replayed(tmp_path):
    cell = Cell(0.2)
    with open_run(goal=GOAL, connected=cell, out=tmp_path) as run:
        result = run.execute()
    assert (result.status, [step.outcome for step in result.steps], len(cell.prepared)) == (
        "success",
        ["ok"],
        1,
    )
    assert replay(tmp_path).divergence is None


def test_one_that_is_late_for_no_stated_reason_is_not():
    with open_run(goal=GOAL, connected=Cell(0.05, tells=False)) as run:
        assert run.execute().status == "failure"


@pytest.mark.parametrize("options", [{"goal": GOAL, "plan_only": True}, {"goal": "on(pink moon, blue cube)"}])
def test_a_run_that_moves_nothing_prepares_nothing(options):
    with open_run(connected=(cell := Cell()), **options) as run:
        run.execute()
    assert cell.prepared == []


@pytest.mark.parametrize(
    ("answers", "success", "kind"),
    [("n y y n", True, None), ("y n", False, "perception"), ("y y y", False, "motion")],
)
def test_the_operator_judges_an_episode(tmp_path, monkeypatch, capsys, answers, success, kind):
    monkeypatch.setattr("sys.stdin", io.StringIO("\n".join(answers.split())))
    score = operated.run_operated("hide-free", 0, Settings(), tmp_path)
    assert (score.success, score.claimed, score.kind) == (success, True, kind)
    assert "brown cup (70 × 70 × 70 mm) at x 0." in capsys.readouterr().err
    summary = json.loads(json.dumps(summarise("one", ["hide-free"], [score], Settings(backend="ros"))))
    assert (summary["judge"], summary["false_successes"]) == ("operator", int(not success))
    assert "judged by the operator" in str(as_table(summary).renderables[0].title)


def test_the_operator_is_told_what_stands_on_what():
    lines = list(operated.layout(TASKS["bridge"].episode(0).pictured))
    assert sorted(line.partition(") ")[2] for line in lines)[2:] == [
        "on blue cube",
        "on green cube and yellow cube",
        "on red cube",
    ]
