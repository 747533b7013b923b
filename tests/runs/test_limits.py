"""What holds a run within bounds: the motion checks, the disk quota, and planning without moving."""

from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from robostream_bt import Achieve, Sequence, Withdraw, open_run
from robostream_bt.drawing import GUTTER
from robostream_bt.geometry import Pose
from robostream_bt.perception.frames import write_png
from robostream_bt.robot import Cell, Trajectory
from robostream_bt.robot.ik import solve_ik
from robostream_bt.robot.limits import violation
from robostream_skills.motion.builtin import BuiltinMotion
from robostream_skills.motion.time_parameterization import timed
from runs.support import HIDE, STACK, outcomes, record_run, records
from worlds import PANDA

WORKSPACE = {"min": (0.3, -0.2, 0), "max": (0.6, 0.2, 0.3)}


def motion_to(*point):
    pose = Pose(np.array(point), PANDA.tool_pose(PANDA.home).rotation)
    return timed(np.array([PANDA.home, solve_ik(PANDA, pose, PANDA.home)]), PANDA)


@pytest.mark.parametrize(
    ("point", "cell", "words"),
    [
        ((0.5, 0.1, 0.02), {"workspace": WORKSPACE}, None),
        ((0.5, 0.3, 0.02), {"workspace": WORKSPACE}, "ends outside the cell's workspace"),
        ((0.5, 0.1, 0.02), {"table_height": 0.05}, "takes the tool below the table"),
        (
            (0.5, 0, 0.02),
            {"keep_out": [{"name": "lamp", "min": (0.2, -0.1, 0.15), "max": (0.7, 0.1, 0.2)}]},
            "takes the tool into the keep-out 'lamp'",
        ),
    ],
)
def test_a_motion_is_held_against_the_cell(point, cell, words):
    assert violation(PANDA, Cell(**cell), motion_to(*point)) == words


def test_a_motion_that_understates_its_speed_is_too_fast():
    hurried = replace(motion := motion_to(0.5, 0.1, 0.02), times=motion.times / 5)
    assert violation(PANDA, Cell(), hurried) == "is faster than the joints' limits"


@pytest.mark.parametrize("share", [0.0, 0.3, 0.5, 0.99, 1.0])
def test_the_rest_of_a_stopped_motion_starts_from_rest_where_the_arm_is_and_ends_as_planned(share):
    motion = motion_to(0.5, 0.1, 0.02)
    here = motion.at(share * motion.duration)[0] + 0.001
    rest = motion.remainder(here)
    assert np.allclose(rest.positions[[0, -1]], [here, motion.positions[-1]])
    assert np.allclose(rest.velocities[[0, -1]], 0, atol=1e-6)
    assert np.allclose(np.gradient(rest.positions, rest.times, axis=0), rest.velocities, atol=0.03)
    assert violation(PANDA, Cell(), rest) is None


def test_a_planner_that_breaks_a_limit_has_its_directive_refused(tmp_path, monkeypatch):
    plan = BuiltinMotion.plan
    monkeypatch.setattr(BuiltinMotion, "plan", lambda self, request: plan(self, request).slowed(20))
    report = record_run(tmp_path, goal=STACK).report
    assert (report["steps"], "faster than the joints' limits" in report["refused"][0]["reason"]) == ([], True)


def test_the_fingers_do_not_close_where_the_arm_is_out_of_place(tmp_path):
    def sag(run, record):
        arm = run.executive.context.backend.arm
        if record["type"] == "intent" and record["label"].startswith("reach down"):
            execute, drift = arm.execute, np.eye(7)[0] * 0.03

            def drifting(motion, limit):
                shares = (motion.times / motion.duration)[:, None]
                execute(Trajectory(motion.times, motion.positions + shares * drift, motion.velocities), None)
                run.executive.context.backend.arm.execute = execute

            arm.execute = drifting
        if record["type"] == "step" and record["outcome"] != "running":
            run.executive.halt()

    run = record_run(tmp_path, goal=STACK, listen=sag)
    assert (outcomes(run), "from where it should grip" in run.report["steps"][0]["reason"]) == (
        ["fault"],
        True,
    )
    assert not [record for record in records(tmp_path / "run", "intent") if "force" in record]


def test_the_quota_drops_the_oldest_frames_and_nothing_else(tmp_path):
    record_run(tmp_path, goal=HIDE, disk_quota=2.5)
    run = tmp_path / "run"
    assert sum(path.stat().st_size for path in run.rglob("*") if path.is_file()) < 2.6e6
    dropped = [name for record in records(run, "dropped") for name in record["frames"]]
    taken = [record["picture"] for record in records(run, "glimpse")]
    taken += [record["frame"] for record in records(run, "scene")]
    assert dropped[0] == "frames/00001"
    assert [name for name in taken if (run / name).exists() == (name in dropped)] == []
    assert (run / records(run, "scene")[-1]["frame"] / "labels.png").is_file()
    assert records(run, "end")[0]["result"]["status"] == "success"


def test_a_run_that_only_plans_shows_each_grasp_and_moves_nothing(tmp_path):
    report = record_run(tmp_path, goal=HIDE, plan_only=True).report
    assert (report["exit_status"], report["status"], records(tmp_path / "run", "intent")) == (0, "halted", [])
    grasps = np.array([step["grasp"][:2] for step in report["plan"]])
    assert np.allclose(grasps, [(0.55, -0.15), (0.5, 0.1)], atol=0.01)
    assert Image.open(tmp_path / "run" / "plan.png").width == 2 * 640 + 3 * GUTTER


def test_a_tree_cannot_move_the_arm_in_a_run_that_only_plans(tmp_path):
    report = record_run(tmp_path, Withdraw(), plan_only=True).report
    assert ("only plans" in report["reason"], records(tmp_path / "run", "intent")) == (True, [])


@pytest.mark.parametrize(("shape", "kind"), [((7, 5, 3), np.uint8), ((7, 5), np.uint16)])
def test_stored_images_read_back_exactly(tmp_path, shape, kind):
    image = np.random.default_rng(0).integers(0, np.iinfo(kind).max, shape, kind)
    write_png(image[:, ::-1], tmp_path / "image.png")
    assert np.array_equal(np.array(Image.open(tmp_path / "image.png")), image[:, ::-1])


@pytest.mark.parametrize(
    ("halted_at", "gripped", "status"), [("carry", "blue", "failure"), ("move", None, "success")]
)
def test_a_new_run_does_not_drop_what_a_halted_one_holds(tmp_path, halted_at, gripped, status):
    def halt_when_due(run, record):
        if record["type"] == "intent" and record["label"].startswith(halted_at):
            run.executive.halt()

    backend = record_run(tmp_path, goal=STACK, listen=halt_when_due).executive.context.backend
    with open_run(goal="on(red cube, cup)" if gripped else STACK, connected=backend) as run:
        run.execute()
    assert (run.report["status"], backend.record.end.gripped) == (status, gripped)
    assert not gripped or "the gripper holds something 40 mm wide" in run.report["reason"]


def test_a_tree_that_begins_by_withdrawing_does_not_drop_an_unknown_load_either(tmp_path):
    def halt_while_carrying(run, record):
        if record["type"] == "intent" and record["label"].startswith("carry"):
            run.executive.halt()

    backend = record_run(tmp_path, goal=STACK, listen=halt_while_carrying).executive.context.backend
    with open_run(Sequence(Withdraw(), Achieve(goal="on(red cube, cup)")), connected=backend) as run:
        assert "the gripper holds something" in run.execute().reason
    assert backend.record.end.gripped == "blue"


def test_an_object_that_only_half_slips_is_put_back(tmp_path):
    def give_way(run, record):
        if record["type"] == "intent" and record["label"].startswith("carry"):
            state = (gripper := run.executive.context.backend.gripper).state
            gripper.state = lambda: replace(state(), width=state().width - 0.005)

    run = record_run(tmp_path, goal="on(blue cube, red cube) and on(red cube, cup)", listen=give_way)
    truth = run.executive.context.backend.record
    assert run.report["steps"][0]["reason"] == "red cube turned in the gripper"
    assert truth.steps[0].gripped is None
    for name, solid in truth.start.solids.items():
        assert truth.steps[0].solids[name].center == pytest.approx(solid.center, abs=0.005)


def test_the_arm_does_not_withdraw_against_the_operators_word(tmp_path):
    report = record_run(tmp_path, Withdraw(), approve=True, operator=lambda *_: "no").report
    assert (report["status"], records(tmp_path / "run", "intent")) == ("failure", [])
