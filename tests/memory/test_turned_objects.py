"""Objects keep their identity, name and form when someone turns them between two frames."""

import math
from dataclasses import replace

import pytest

from robostream_bt.geometry import Kind, Pose, Shape, Solid
from robostream_bt.geometry.colors import PALETTE
from robostream_bt.geometry.pose import wrap
from robostream_bt.geometry.symmetry import period, pointing, posture
from robostream_bt.memory import Action, Cstg, Presence
from robostream_bt.perception import Perceiver
from robostream_bt.robot import Cell
from robostream_sim.embedded.backend import EmbeddedBackend
from robostream_sim.scene import Scene, SceneObject, resting
from robostream_sim.scene.forms import assembled, block, form
from worlds import PANDA

MUG = form("mug", (0.085, 0.06, 0.07))
HAMMER = assembled([block((0.09, 0.016, 0.016), 0.045, 0, 0), block((0.026, 0.06, 0.026), -0.013, 0, 0)])
CUP = Shape(Kind.CUP, (0.06, 0.06, 0.07), round=True)


def show(memory, shape, at=(0.5, 0.0), yaw=0, pitch=0, roll=0):
    """Let memory see one red object, and return where that truly is and the kinds of event."""
    solid = resting(Solid(shape, Pose.at((*at, 0), *map(math.radians, (yaw, pitch, roll)))), 0)
    sim = EmbeddedBackend(Scene((SceneObject("it", solid, PALETTE["red"]),)), PANDA, seed=4)
    frame = replace(sim.camera.capture(), time=len(memory.log))
    events = memory.update(Perceiver().observe(frame, PANDA.solids(PANDA.home, 0.08), memory.expectations()))
    return sim.truth()["it"], [event.kind.value for event in events]


def only_thing(memory):
    (thing,) = memory.things.values()
    assert (thing.presence, thing.askew) == (Presence.SEEN, False)
    return thing


@pytest.mark.parametrize(
    ("shape", "name", "turn"),
    [
        (MUG, "red mug", {"yaw": 170}),
        (MUG, "red mug", {"yaw": 60, "roll": 180}),
        (MUG, "red mug", {"at": (0.55, 0.15), "yaw": -50, "roll": 90}),
        (form("bottle", (0.045, 0.045, 0.11)), "red bottle", {"at": (0.45, -0.1), "yaw": 200, "pitch": 90}),
        (form("spoon", (0.125, 0.036, 0.014)), "red spoon", {"yaw": 240}),
        (HAMMER.shape, "red object", {"at": (0.55, 0.15), "yaw": -100}),
    ],
)
def test_a_turned_body_keeps_its_identity_name_pieces_and_front(shape, name, turn):
    memory = Cstg(PANDA, Cell())
    show(memory, shape, yaw=60)
    known = only_thing(memory).solid.shape
    true, events = show(memory, shape, **turn)
    thing = only_thing(memory)
    assert (thing.name, thing.solid.shape, events) == (name, known, ["moved unexpectedly"])
    assert posture(thing.solid) is posture(true)
    assert abs(wrap(pointing(thing.solid) - pointing(true), period(true))) < math.radians(5)


def test_a_body_that_stays_makes_no_event_after_a_restore():
    memory, resumed = Cstg(PANDA, Cell()), Cstg(PANDA, Cell())
    show(memory, MUG, yaw=60)
    resumed.restore(memory.save())
    assert show(resumed, MUG, yaw=60)[1] == []
    assert only_thing(resumed).solid.shape == only_thing(memory).solid.shape


@pytest.mark.parametrize("turn", [{"yaw": 150, "pitch": 90}, {"yaw": 30, "pitch": 90}, {"roll": 180}])
def test_a_cup_that_is_turned_stays_a_cup_with_its_mouth_the_right_way(turn):
    memory = Cstg(PANDA, Cell())
    show(memory, CUP)
    memory.assume_hollow(memory.things)
    true, events = show(memory, CUP, **turn)
    thing = only_thing(memory)
    assert (thing.name, thing.solid.shape.kind, events) == ("red cup", Kind.CUP, ["moved unexpectedly"])
    assert thing.solid.pose.rotation[:, 2] @ true.pose.rotation[:, 2] > 0.98
    assert show(memory, CUP, **turn)[1] == []


@pytest.mark.parametrize(
    "shape", [Shape(Kind.BOX, (0.035, 0.03, 0.09)), Shape(Kind.CYLINDER, (0.04, 0.04, 0.08))]
)
def test_a_primitive_that_is_stood_up_stays_itself(shape):
    memory = Cstg(PANDA, Cell())
    show(memory, shape, yaw=30, pitch=90)
    name = only_thing(memory).name
    show(memory, shape, at=(0.55, 0.1))
    assert (only_thing(memory).name, posture(only_thing(memory).solid)) == (name, "upright")


def test_a_block_that_is_seen_as_a_nameless_body_after_a_move_keeps_its_name_and_is_askew():
    memory = Cstg(PANDA, Cell())
    show(memory, Shape(Kind.BOX, (0.11, 0.05, 0.026)))
    show(memory, HAMMER.shape, at=(0.55, 0.15), yaw=30)
    assert [(thing.name, thing.askew) for thing in memory.things.values()] == [("red bar", True)]


def test_a_nameless_body_that_is_plainly_a_block_once_it_has_been_handled_is_that_block():
    memory, shape = Cstg(PANDA, Cell()), Shape(Kind.BOX, (0.11, 0.05, 0.026))
    show(memory, HAMMER.shape)
    there = resting(Solid(shape, Pose.at((0.55, 0.15, 0))), 0)
    memory.action = Action(1, "place", {"#1": there}, Pose(), Pose())
    show(memory, shape, at=(0.55, 0.15))
    assert only_thing(memory).name == "red bar"
