"""A suction cup from a user's file moves what the fingers cannot, with no change in the executive."""

from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

from robostream_bt import InputError, PlaceOn, open_run, replay
from robostream_sim.embedded.backend import EmbeddedBackend
from robostream_sim.scene import given_scene
from runs.support import outcomes
from worlds import PANDA

SCENE = """\
format: 1
objects:
  - {name: slab, shape: box, size: [0.10, 0.10, 0.02], color: red, at: [0.50, 0.13]}
  - {name: base, shape: box, size: [0.12, 0.12, 0.03], color: blue, at: [0.50, -0.12]}
  - {name: can, shape: cylinder, size: [0.04, 0.04, 0.05], color: green, at: [0.38, 0.0]}
"""
GOAL = "on(red object, blue object)"
PLUGIN = str(Path(__file__).with_name("suction_cup.py"))
SUCTION = {"plugins": [PLUGIN], "end_effector": "SuctionCup", "grasp_sampler": "FlatTops"}


class Vacuum:
    """The device: the closed fingertips are the cup, and the slab follows them while it is sealed."""

    def __init__(self, backend):
        self.fingers, self.arm, self.physics = backend.gripper, backend.arm, backend._physics
        self.hold, self.leaks = None, 0

    @property
    def tool(self):
        return PANDA.tool_pose(self.arm.state().positions)

    def state(self):
        return replace(self.fingers.state(), signal=0.9 * (self.hold is not None))

    def move(self, width):
        self.hold = None
        self.fingers.move(0.0)

    def grasp(self, force):
        slab = self.physics.solid("slab")
        if self.leaks:
            self.leaks -= 1
        elif abs(self.tool.position[2] - 0.009 - slab.top) < 0.005:
            self.hold = self.tool.inverse() @ slab.pose

    def control(self):
        self.fingers.control()
        if self.hold is not None:
            self.physics.put("slab", self.tool @ self.hold)


@pytest.fixture
def backend(tmp_path):
    (scene := tmp_path / "scene.yaml").write_text(SCENE)
    with closing(EmbeddedBackend(given_scene(scene, 0), PANDA)) as backend:
        backend.gripper = Vacuum(backend)
        yield backend


def test_it_carries_a_slab_after_a_leak_and_a_lost_seal_and_replays(backend, tmp_path):
    backend.gripper.leaks, drops = 1, [None]

    def drop_once(record):
        if record.get("label", "").startswith("carry") and drops:
            backend.gripper.hold = drops.pop()

    with open_run(goal=GOAL, connected=backend, out=tmp_path / "run", **SUCTION) as run:
        run.executive.journal.subscribe(drop_once)
        result = run.execute()
    assert (result.status, outcomes(run)) == ("success", ["missed", "slipped", "ok"])
    assert "the cup did not seal" in result.steps[0].reason
    assert backend.truth()["slab"].center == pytest.approx((0.5, -0.12, 0.04), abs=0.01)
    assert replay(tmp_path / "run").identical


@pytest.mark.parametrize(
    ("options", "thing", "words"),
    [({}, "red object", "the gripper takes 74 mm"), (SUCTION, "green object", "FlatTops finds no grasp")],
)
def test_what_the_sampler_has_no_grasp_for_is_refused(backend, options, thing, words):
    with open_run(PlaceOn(object=thing, on="blue object"), connected=backend, **options) as run:
        assert words in run.execute().reason


@pytest.mark.parametrize(
    ("name", "words"), [("Magnet", "no class of a --plugin"), ("FlatTops", "lacks missed")]
)
def test_a_wrong_end_effector_is_named(backend, name, words):
    with (
        pytest.raises(InputError, match=words),
        open_run(goal=GOAL, connected=backend, plugins=[PLUGIN], end_effector=name),
    ):
        pass
