"""Shapes that have a way up or a front, and worlds in which something has been tipped over."""

import math
from dataclasses import replace

import numpy as np

from robostream_bt.geometry import Kind, Piece, Pose, Shape, Solid
from robostream_bt.memory import START


def body(noun, *parts):
    """A shape of (kind, size, position, pitch in degrees) parts, centred on the box around them."""
    solids = [
        Solid(Shape(kind, size, round=kind is Kind.TRAY), Pose.at(position, 0, math.radians(pitch)))
        for kind, size, position, pitch in parts
    ]
    corners = np.vstack([solid.vertices for solid in solids])
    middle = (corners.min(axis=0) + corners.max(axis=0)) / 2
    pieces = tuple(Piece.of(solid.moved(solid.pose.shifted(-middle))) for solid in solids)
    return Shape(Kind.OTHER, tuple(np.ptp(corners, axis=0)), pieces=pieces, label=noun, framed=True)


ROD = Shape(Kind.CYLINDER, (0.035, 0.035, 0.08))
MUG = body(
    "mug", (Kind.TRAY, (0.06, 0.06, 0.07), (0, 0, 0), 0), (Kind.BOX, (0.025, 0.01, 0.04), (0.042, 0, 0), 0)
)
BOTTLE = body(
    "bottle",
    (Kind.CYLINDER, (0.045, 0.045, 0.08), (0, 0, 0), 0),
    (Kind.CYLINDER, (0.02, 0.02, 0.035), (0, 0, 0.0575), 0),
)
CARROT = body(
    "carrot",
    (Kind.CYLINDER, (0.03, 0.03, 0.06), (-0.03, 0, 0), 90),
    (Kind.CYLINDER, (0.018, 0.018, 0.06), (0.03, 0, 0), 90),
)


def tipped(world, id, yaw=0, pitch=90, roll=0, from_start=True):
    """The world with an object at these angles in degrees, resting where it did."""
    was = world[id].solid
    solid = was.moved(Pose.at(was.center, *map(math.radians, (yaw, pitch, roll))))
    world = world.with_placed(id, solid.moved(solid.pose.shifted((0, 0, was.bottom - solid.bottom))))
    return replace(world, snapshots={START: world.things}) if from_start else world
