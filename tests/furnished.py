"""Drawers and lidded pots: exact ones of other proportions than the simulator's, and the simulator's."""

import math
from dataclasses import replace

from robostream_bt.geometry import Kind, Piece, Pose, Shape, Solid
from robostream_bt.geometry.cavities import floor_of
from robostream_bt.geometry.colors import PALETTE
from robostream_bt.memory import START, TABLE, Thing
from robostream_bt.memory.joints import with_joints
from robostream_bt.perception import describe
from robostream_bt.perception.housings.housed_tray import HousedTray
from robostream_skills import standing
from worlds import id_of, piece

POT = Shape(Kind.TRAY, (0.12, 0.12, 0.05), round=True)

#: Entries of scene files.
DRAWER = {
    "name": "drawer",
    "shape": "drawer",
    "size": [0.14, 0.15, 0.07],
    "color": "brown",
    "at": [0.42, 0.0],
}
CUBE = {"name": "cube", "shape": "box", "size": [0.03, 0.03, 0.03], "color": "red"}
POT_ENTRY = {
    "name": "pot",
    "shape": "tray",
    "round": True,
    "size": [0.12, 0.12, 0.05],
    "color": "blue",
    "at": [0.45, -0.1],
}
LID = {"name": "lid", "shape": "lid", "size": [0.126, 0.126, 0.03], "color": "yellow"}


def cabinet(out=0.0, at=(0.4, 0.0), yaw=0.0, height=0.075):
    """15 cm deep and 14 cm wide, with a front of 8 mm and a handle of 32 mm."""
    closed = HousedTray.build(
        Pose.at((*at, 0), math.radians(yaw)),
        housing=((-0.075, -0.07, 0), (0.075, 0.07, height)),
        tray=((-0.065, -0.062, 0.007), (0.075, 0.062, 0.04)),
        front=((0.075, -0.07, 0.007), (0.083, 0.07, height)),
        handle=((0.083, -0.008, 0.03), (0.115, 0.008, 0.048)),
    )
    return closed.slid_to(out)


def with_drawer(world, inside=None, out=0.0, **placement):
    """With a brown drawer, and with the object of this name near the front of it."""
    made, things = cabinet(out, **placement), dict(world.things)
    for solid in (made.housing, made.part):
        id, name = f"#{len(things) + 1}", describe("brown", solid.shape)
        things[id] = Thing(id, name, "brown", PALETTE["brown"], solid, (TABLE,), fixed=True)
    world = replace(world, things=with_joints(things, world.cell))
    if inside:
        thing, spot = (
            world[id_of(world, inside)],
            made.front.center - 0.075 * made.housing.pose.rotation[:, 0],
        )
        world = world.with_placed(
            thing.id, standing(thing.solid, spot, floor_of(made.part), made.housing.yaw)
        )
    return replace(world, snapshots={START: world.things})


def lid(name="yellow lid", across=0.126, **placement):
    plate = Solid(Shape(Kind.CYLINDER, (across, across, 0.004)), Pose.at((0, 0, -0.012)))
    knob = Solid(Shape(Kind.CYLINDER, (0.02, 0.02, 0.024)), Pose.at((0, 0, 0.002)))
    shape = Shape(Kind.OTHER, (across, across, 0.028), pieces=(Piece.of(plate), Piece.of(knob)), framed=True)
    return piece(name, shape=shape, **placement)


def lidded(world, lid="yellow lid", pot="blue tray"):
    top, rim = world[id_of(world, lid)], world[id_of(world, pot)].solid
    return world.with_placed(top.id, standing(top.solid, rim.center, rim.top))
