"""The arm leaves the camera's view by no more than it must, and nothing is judged from behind it."""

import math
from contextlib import closing
from importlib.resources import files

import numpy as np
import pytest

from robostream_bt import PlaceOn, open_run, replay
from robostream_bt.geometry import Pose
from robostream_bt.planning.line_of_sight import hides_work_area
from robostream_bt.robot.ik import solve_ik
from robostream_sim.embedded.backend import EmbeddedBackend
from robostream_sim.scene import given_scene
from robostream_skills.motion.time_parameterization import timed
from runs.support import SCENE, STACK, STACKED, fault, outcomes, record_run, records, resumed
from worlds import PANDA

TWO_STEPS = "on(blue cube, red cube) then on(blue cube, table)"


def labels(directory):
    return [record["label"] for record in records(directory, "intent")]


def is_home(run):
    return np.abs(run.executive.context.backend.arm.state().positions - PANDA.home).max() < 0.01


def block_view(backend):
    """Hang the hand between the camera and the blue cube."""
    there = solve_ik(PANDA, Pose.at((0.53, -0.02, 0.075), roll=math.pi), PANDA.home)
    backend.arm.execute(timed(np.array([PANDA.home, there]), PANDA))
    backend.advance(3.0)


@pytest.fixture
def in_the_way(tmp_path):
    (scene := tmp_path / "scene.yaml").write_text(SCENE)
    with closing(EmbeddedBackend(given_scene(scene, 0), PANDA)) as backend:
        block_view(backend)
        yield backend


def run_on(backend, directory, what=None, **options):
    with open_run(what, connected=backend, out=directory, **options) as run:
        run.execute()
    return run


def test_the_arm_goes_home_only_after_the_last_step(tmp_path):
    run = record_run(tmp_path, goal=TWO_STEPS)
    ends = [label for label in labels(tmp_path / "run") if label in ("clear the view", "return home")]
    assert (ends, outcomes(run), is_home(run)) == (["clear the view", "return home"], ["ok", "ok"], True)
    presences = {
        thing["presence"] for scene in records(tmp_path / "run", "scene") for thing in scene["things"]
    }
    assert presences == {"seen"}
    assert replay(tmp_path / "run").identical


def test_a_robot_that_parks_nearby_ends_clear_of_the_work_area_and_not_at_home(tmp_path):
    shipped = files("robostream_bt.robot").joinpath("descriptions/panda.yaml").read_text()
    (robot := tmp_path / "arm.yaml").write_text(shipped.replace("franka.urdf", "Franka") + "park: Nearby\n")
    run = record_run(tmp_path, goal=STACK, robot=robot)
    assert (fault(run, STACKED), labels(tmp_path / "run")[-1], is_home(run)) == (
        None,
        "clear the view",
        False,
    )
    assert not hides_work_area(run.executive.context.planning_state())


def test_robot_seconds_run_from_the_first_motion_to_the_end_of_the_last(hiding):
    began = records(hiding / "run", "intent")[0]["time"]
    ended = [
        r["time"] for r in records(hiding / "run", "inbox") if r.get("arm", {}).get("outcome") == "moving"
    ][-1]
    assert records(hiding / "run", "end")[0]["result"]["robot_seconds"] == pytest.approx(
        ended - began, abs=0.11
    )


def test_a_surprise_between_steps_is_looked_at_from_home(tmp_path):
    scene = SCENE + "disturbances: [{after_step: 1, move: cup, to: [0.36, 0.15]}]"
    run = record_run(tmp_path, goal=TWO_STEPS, scene=scene)
    done = labels(tmp_path / "run")
    assert done[done.index("clear the view") + 1] == "return home"
    assert run.executive.context.memory.world["#1"].solid.center[:2] == pytest.approx((0.36, 0.15), abs=0.01)


@pytest.mark.parametrize("job", [{"goal": STACK}, {"what": PlaceOn(object="blue cube", on="red cube")}])
def test_an_arm_that_starts_in_the_way_gets_out_of_it_and_looks_again(in_the_way, tmp_path, job):
    run = run_on(in_the_way, tmp_path / "run", **job)
    assert (outcomes(run), fault(run, STACKED)) == (["ok"], None)
    done = labels(tmp_path / "run")
    assert done.index("clear the view") < done.index("move above blue cube")


def test_a_goals_first_memory_is_of_the_whole_scene(in_the_way, tmp_path):
    run_on(in_the_way, tmp_path / "run", goal="on(blue cube, table)")
    assert len(records(tmp_path / "run", "scene")[0]["things"]) == 3
    assert replay(tmp_path / "run").identical


@pytest.mark.parametrize("options", [{"plan_only": True}, {"approve": True, "operator": lambda *_: "no"}])
def test_an_arm_that_may_not_leave_stays_and_the_run_says_what_it_hides(in_the_way, tmp_path, options):
    run = run_on(in_the_way, tmp_path / "run", goal=STACK, **options)
    assert (run.report["status"], labels(tmp_path / "run")) == ("failure", [])
    assert any("the arm hides" in record["text"] for record in records(tmp_path / "run", "notice"))


def test_a_run_that_is_halted_on_its_way_out_of_the_view_is_resumed(tmp_path):
    def get_in_the_way_then_halt(run, record):
        if record["type"] == "start":
            block_view(run.executive.context.backend)
        if record.get("label") == "clear the view":
            run.executive.halt()

    record_run(tmp_path, goal=STACK, listen=get_in_the_way_then_halt)
    assert records(tmp_path / "run", "scene") == []
    run = resumed(tmp_path / "run")
    assert (outcomes(run), fault(run, STACKED)) == (["ok"], None)
