import numpy as np
import pytest

from robostream_bt.geometry import Kind, Pose, Shape, Solid
from robostream_bt.ros.markers import scene_markers
from robostream_bt.ros.messages import header


def thing(id, kind, side, presence="seen", cover=None):
    solid = Solid(Shape(kind, (side, side, side)), Pose.at((0.5, 0.1, side / 2), 0.4))
    facts = {"id": id, "name": kind.value, "rgb": (200, 0, 0), "supports": ["table"]}
    return facts | {"presence": presence, "cover": cover} | solid.to_json()


THINGS = [
    thing("#1", Kind.BOX, 0.04, "hidden", "#2"),
    thing("#2", Kind.CUP, 0.07),
    thing("#3", Kind.PRISM, 0.04),
]


def group(name):
    return [marker for marker in scene_markers(THINGS, header(1.0, "base")).markers if marker.ns == name]


def test_an_objects_triangles_face_outwards_and_enclose_it():
    box, _, prism = (
        np.reshape([(p.x, p.y, p.z) for p in marker.points], (-1, 3, 3)) for marker in group("objects")
    )
    volumes = [np.linalg.det(triangles).sum() / 6 for triangles in (box, prism)]
    assert volumes == pytest.approx([0.04**3, 0.04**3 / 2], rel=1e-3)


def test_what_is_hidden_shows_through_its_cup_and_points_to_it():
    assert [marker.color.a < 1 for marker in group("objects")] == [True, True, False]
    assert [[point.z for point in marker.points] for marker in group("relations")] == [[0.02, 0.035]]
