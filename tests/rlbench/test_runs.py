"""The backend over the stand-in."""

from contextlib import closing

import numpy as np
import pytest

from robostream_bt.api import open_run
from robostream_bt.executive import Executive
from robostream_bt.geometry import Kind, Pose, Shape, Solid
from robostream_bt.goals import parse_goal
from robostream_bt.robot import BackendOptions
from robostream_sim.benchmark.judge import judge
from robostream_sim.benchmark.task import Episode
from robostream_sim.conformance import CHECKS, Suite
from robostream_sim.rlbench.backend import open_backend
from robostream_sim.scene import Disturbance, Scene, SceneObject
from worlds import PANDA

GOAL = "covers(brown cup, red cube)"


def piece(name, kind, size, at, rgb):
    return SceneObject(name, Solid(Shape(kind, size), Pose.at((*at, size[2] / 2), yaw=0.3)), rgb)


@pytest.fixture(scope="module")
def suite():
    with Suite("rlbench") as opened:
        yield opened


@pytest.mark.parametrize("name", CHECKS)
def test_it_conforms(suite, name):
    verdict = suite.run(name)
    assert verdict.status == "passed", verdict


@pytest.fixture(scope="module")
def covered():
    """A run in which the cube is moved while the cup is on its way, and the prism is pushed afterwards."""
    objects = (
        piece("red cube", Kind.BOX, (0.035, 0.035, 0.035), (0.5, 0.1), (205, 40, 40)),
        piece("brown cup", Kind.CUP, (0.06, 0.06, 0.06), (0.45, -0.1), (120, 75, 40)),
        piece("green prism", Kind.PRISM, (0.05, 0.04, 0.04), (0.62, -0.24), (45, 165, 65)),
    )
    faults = (
        Disturbance(during_step=1, move="red cube", to=(0.42, 0.2)),
        Disturbance(after_step=1, topple="green prism"),
    )
    scene = Scene(objects, faults)
    with closing(open_backend(BackendOptions(PANDA, scene, seed=1))) as backend:
        report = backend.annotate(Executive(backend).achieve(GOAL).to_json())
    return scene, backend.record, report


def test_groups_and_meshes_start_where_the_scene_has_them(covered):
    scene, record, _ = covered
    for item in scene.objects:
        assert record.start.solids[item.name].pose.matrix == pytest.approx(item.solid.pose.matrix, abs=1e-3)


def test_a_disturbed_task_is_done_as_the_judge_sees_it(covered):
    scene, record, report = covered
    assert (report["status"], judge(Episode(scene, parse_goal(GOAL), {}), record).fault) == ("success", None)
    assert report["truth"]["brown cup"][:2] == pytest.approx((0.42, 0.2), abs=0.01)


def test_a_push_moves_its_object(covered):
    assert np.hypot(*np.subtract(covered[2]["truth"]["green prism"][:2], (0.62, -0.24))) > 0.01


def test_a_scene_file_is_grasped_by_friction_and_the_result_says_so(covered):
    assert covered[2]["rlbench"] == {"attach": False, "attached": [], "model_error": 0.0}
    assert covered[2]["notes"] == ["Grasps held by friction."]


def test_its_own_task_is_done_from_its_description_and_checked_by_rlbench(tmp_path):
    (config := tmp_path / "stack.yaml").write_text("task: Stack_Blocks\nvariation: 1\n")
    with open_run("rlbench-task", backend="rlbench", backend_config=config) as run:
        before = run.executive.context.backend.annotate({})["rlbench"]
        run.execute()
    after = run.report["rlbench"]
    assert (before["success"], before["attached"]) == (False, [])
    assert (run.report["status"], after["success"]) == ("success", True)
    assert after["descriptions"][0] == "stack 2 blue blocks"
    assert after["attached"] in (["stack_blocks_target0"], ["stack_blocks_target1"])
