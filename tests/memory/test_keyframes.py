"""What several views together say of an object's shape."""

from dataclasses import replace

import numpy as np
import pytest

from perception.ray_traced import BLUE, CAMERA, RED, WHITE, Part, part, photograph, table
from robostream_bt.geometry import Kind, Pose, Shape, Solid
from robostream_bt.geometry.height_map import HeightMap
from robostream_bt.geometry.surfaces import signed_distance
from robostream_bt.memory import Cstg
from robostream_bt.memory.fused_shape import fused_shape
from robostream_bt.memory.keyframes import Keyframe, Preference, preferred
from robostream_bt.perception import Perceiver
from robostream_bt.robot import Cell
from worlds import PANDA

CLOSE = [Pose.looking((0.5 + x, y, 0.3), (0.5, 0.0, 0.0)) for x, y in ((-0.15, 0.1), (0.05, -0.18))]
CUBE = part(RED)


def views_of(*parts):
    return [Keyframe(photograph(table(), *parts, camera=pose)[0], pose, 0.0) for pose in CLOSE]


@pytest.mark.parametrize(
    ("size", "preference"),
    [
        pytest.param((0.04, 0.07, 0.04), Preference.KNOWN, id="it fills space that is seen empty"),
        pytest.param((0.04, 0.015, 0.04), Preference.KNOWN, id="it leaves out what is seen"),
        pytest.param((0.041, 0.042, 0.04), Preference.EITHER, id="it differs by no more than the noise"),
    ],
)
def test_views_tell_against_a_wrong_shape(size, preference):
    assert preferred(views_of(CUBE), part(RED, size).solid, CUBE.solid, []) is preference


def test_a_shape_need_not_account_for_what_is_another_objects():
    neighbour, both = part(BLUE, at=(0.5, 0.04)), part(RED, (0.04, 0.08, 0.04), at=(0.5, 0.02)).solid
    views = views_of(CUBE, neighbour)
    assert preferred(views, CUBE.solid, both, []) is Preference.KNOWN
    assert preferred(views, CUBE.solid, both, [neighbour.solid]) is Preference.EITHER


def test_the_boxes_over_a_ramp_step_down_with_it():
    x, y = (it.ravel() for it in np.meshgrid(np.arange(0, 0.07, 0.001), np.arange(0, 0.04, 0.001)))
    points = np.column_stack([x, y, 0.005 + 0.7 * x])
    body = Solid.of_pieces(HeightMap(points, 0.004).boxes(0.01), np.eye(3))
    assert signed_distance(body, points).max() < 1e-6
    assert signed_distance(body, points + np.array([0, 0, 0.016])).min() > 0


def test_a_leaning_bar_is_fused_without_its_prop_and_the_space_under_it():
    bar = Solid(Shape(Kind.BOX, (0.12, 0.02, 0.012)), Pose.at((0.5, 0, 0.031), pitch=-0.43))
    prop, hull = part(BLUE, (0.02, 0.04, 0.036), at=(0.542, 0)), part(RED, (0.12, 0.04, 0.065)).solid
    fused = fused_shape(views_of(Part(bar, RED), prop), [hull], [prop.solid])
    assert signed_distance(fused, bar.pose.apply(bar.shape.vertices * 0.8)).max() < 0.003
    empty = np.array([(0.515, 0.0, 0.008), (0.455, 0.0, 0.045), (0.542, 0.017, 0.02)])
    assert signed_distance(fused, empty).min() > 0


def remembering(*parts, **changes):
    """A memory whose first look has given its last token so."""
    seen = Perceiver().observe(photograph(table(), *parts)[0])
    memory = Cstg(PANDA, Cell(), further_cameras=True)
    memory.update(replace(seen, tokens=(*seen.tokens[:-1], replace(seen.tokens[-1], **changes))))
    return memory


def look_closely(memory, *parts, camera=CLOSE[0], error=(0, 0, 0)):
    frame = replace(photograph(table(), *parts, camera=camera)[0], camera_to_base=camera.shifted(error))
    memory.refine(Perceiver().observe(frame), (), lambda token: False)


def test_a_close_view_replaces_a_clear_shape_that_it_sees_through():
    memory = remembering(CUBE, solid=part(RED, (0.075, 0.075, 0.04), kind=Kind.CYLINDER).solid)
    look_closely(memory, CUBE)
    (thing,) = memory.world.placed
    assert (thing.name, thing.solid.shape.size) == ("red cube", pytest.approx((0.04,) * 3, abs=0.002))


def test_what_shows_only_at_the_edge_of_a_close_view_is_not_forgotten():
    small = part(WHITE, (0.024,) * 3)
    memory = remembering(small, whole=False)
    edgewise = Pose.looking((0.5, -0.187, 0.3), (0.501, -0.187, 0.0))
    look_closely(memory, small, camera=edgewise, error=(0, -0.011, 0))
    assert len(memory.world.placed) == 1


def test_what_a_close_view_shows_not_to_be_there_is_forgotten():
    memory = remembering(CUBE, whole=False)
    look_closely(memory)
    assert not memory.world.placed


def test_a_close_view_tells_most_of_the_first_cameras_error_and_tells_it_once():
    memory = remembering(CUBE)
    assert memory.world.camera.position == pytest.approx(CAMERA.position, abs=0.001)
    look_closely(memory, CUBE, error=(0.0, -0.006, 0.0))
    first = memory.world.offset
    look_closely(memory, CUBE, error=(0.0, -0.006, 0.0))
    assert 0.003 < first[1] < 0.006
    assert memory.world.offset == pytest.approx(first)
