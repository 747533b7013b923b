"""The camera, the robot, the table and named places, as things that distances can be measured to."""

from __future__ import annotations

from robostream_bt.asking.english.terms import CAMERA, ROBOT
from robostream_bt.geometry import Kind, Pose, Shape, Solid
from robostream_bt.memory import TABLE, Thing, World

_POINT = Shape(Kind.BOX, (0.001, 0.001, 0.001))
_TABLE_TOP = Shape(Kind.MARKER, (100.0, 100.0, 0.001))


def landmark(world: World, name: str) -> Thing:
    """Its id is its name, as in a relation."""
    if name == TABLE:
        solid = Solid(_TABLE_TOP, Pose.at((0, 0, world.table_height - _TABLE_TOP.size[2] / 2)))
    elif place := world.cell.place(name):
        solid = Solid(_POINT, Pose.at((*place.at, world.table_height)))
    else:
        solid = Solid(_POINT, Pose.at(world.camera.position if name == CAMERA else (0, 0, 0)))
    return Thing(name, "robot's base" if name == ROBOT else name, "", (0, 0, 0), solid)
