"""Which token is which object, and which objects are parts of one."""

import numpy as np
import pytest

from memory.watcher import Watcher
from robostream_bt.geometry import Kind, Pose, Shape, Solid
from robostream_bt.geometry.ambiguity import is_mirrored
from robostream_bt.goals.parts import parts_of_one
from robostream_bt.memory import Presence, inventory
from worlds import SHAPES, piece, world_of

BODY = piece("green cylinder", at=(0.5, 0.0), shape=Shape(Kind.CYLINDER, (0.05, 0.05, 0.06)))
NECK = Shape(Kind.CYLINDER, (0.03, 0.03, 0.04))


def test_a_load_that_turns_out_longer_where_it_is_put_keeps_its_id():
    watcher = Watcher(piece("red bar", at=(0.5, 0.1), shape=Shape(Kind.BOX, (0.09, 0.025, 0.025))))
    watcher.act("red bar", (0.5, 0.08))
    watcher.show(piece("red bar", at=(0.5, 0.08), shape=Shape(Kind.BOX, (0.14, 0.025, 0.025))))
    (bar,) = watcher.memory.world.things.values()
    assert (bar.presence, bar.solid.shape.size[0]) == (Presence.SEEN, pytest.approx(0.14, abs=0.003))


def test_a_marker_far_off_is_not_a_block_of_its_colour_that_has_gone():
    watcher = Watcher(piece("red block", at=(0.5, 0.1), shape=Shape(Kind.BOX, (0.06, 0.06, 0.02))))
    watcher.show(piece("red marker", at=(0.5, -0.15), shape=Shape(Kind.MARKER, (0.06, 0.06, 0.001))))
    assert watcher["red block"].presence is Presence.LOST
    assert inventory(watcher.memory.world) == "there is: red marker"


@pytest.mark.parametrize(("color", "height"), [("green", 0.1), ("red", 0.04)])
def test_a_support_of_its_colour_that_vanishes_as_a_load_rises_is_carried_with_it(color, height):
    watcher = Watcher(BODY, piece("red cylinder", on="green cylinder", shape=NECK))
    memory, top = watcher.memory, watcher["red cylinder"]
    if color == "green":
        memory._kept.tracks[top.id].rgb = watcher["green cylinder"].rgb
    memory.gripped(top.id, Pose())
    watcher.show(piece("blue cube", at=(0.5, 0.25)))
    held = memory.world.held
    assert held.solid.height == pytest.approx(height, abs=0.004)
    assert (held.solid.pose @ memory.world.grip).position == pytest.approx(top.solid.center)


def test_two_objects_that_are_joined_have_one_id_and_both_shapes():
    watcher = Watcher(BODY, piece("red cylinder", on="green cylinder", shape=NECK))
    watcher.memory.join(watcher["green cylinder"].id, watcher["red cylinder"].id)
    (whole,) = watcher.memory.world.things.values()
    assert (whole.solid.bottom, whole.solid.top) == pytest.approx((0, 0.1), abs=0.004)


@pytest.mark.parametrize(
    ("text", "upper", "joined"),
    [
        ("on(red object, table)", "red cylinder", True),
        ("Put the red thing on the tray.", "red cylinder", True),
        ("on(every red object, table)", "red cylinder", False),
        ("on(top red object, table)", "red cylinder", False),
        ("on(red cylinder, table)", "red cylinder", False),
        ("on(red object, table)", "red cube", False),
    ],
)
def test_blocks_that_hang_together_are_one_object_only_if_the_goal_speaks_of_one(text, upper, joined):
    world = world_of("red cube", (upper, "red cube"), "blue cube")
    assert [[it.id for it in parts] for parts in parts_of_one(text, world)] == [["#1", "#2"]] * joined


def test_blocks_that_stand_apart_are_never_one_object():
    assert not list(parts_of_one("on(red object, table)", world_of("red cube", "red cylinder")))


@pytest.mark.parametrize(("far_end", "mirrored"), [(0.0, True), (-0.03, False)])
def test_a_prism_seen_only_up_to_its_ridge_may_be_half_as_long(far_end, mirrored):
    across = np.linspace(far_end, 0.03, 50)
    points = np.column_stack([across, np.zeros(50), 0.015 - np.abs(across)])
    assert is_mirrored(Solid(SHAPES["prism"], Pose()), points) is mirrored
