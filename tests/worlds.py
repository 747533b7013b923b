"""Exact worlds for tests of goals, skills and planners, with no simulator or camera."""

import math
from dataclasses import replace
from itertools import pairwise

from robostream_bt.geometry import Kind, Pose, Shape, Solid
from robostream_bt.geometry.cavities import floor_of
from robostream_bt.geometry.colors import PALETTE
from robostream_bt.memory import START, Thing, World
from robostream_bt.robot import Cell, load_robot
from robostream_sim.layout import CAMERA_POSE, INTRINSICS
from robostream_sim.scene import resting

PANDA = load_robot("panda")
SHAPES = {
    "cube": Shape(Kind.BOX, (0.04, 0.04, 0.04)),
    "block": Shape(Kind.BOX, (0.06, 0.04, 0.03)),
    "bar": Shape(Kind.BOX, (0.12, 0.035, 0.025)),
    "cylinder": Shape(Kind.CYLINDER, (0.04, 0.04, 0.04)),
    "prism": Shape(Kind.PRISM, (0.06, 0.035, 0.03)),
    "cup": Shape(Kind.CUP, (0.07, 0.07, 0.07), round=True),
    "tray": Shape(Kind.TRAY, (0.14, 0.09, 0.02)),
    "marker": Shape(Kind.MARKER, (0.08, 0.08, 0.001)),
}
_SPOTS = [(x, y) for x in (0.62, 0.40, 0.51) for y in (-0.24, -0.08, 0.08, 0.24)]


def piece(name, on=None, at=None, shape=None, yaw=0.0):
    """A piece such as "red cube": at (x, y), on the latest piece of a name, or at the next spot."""
    return {"name": name, "on": on, "at": at, "shape": shape or SHAPES[name.split()[-1]], "yaw": yaw}


def world_of(*pieces, cell=None, robot=PANDA):
    """Each piece is a name, a (name, on) pair or a ``piece``. They get the ids #1, #2 and so on."""
    world, spots = World({}, robot, cell or Cell(), CAMERA_POSE, INTRINSICS), iter(_SPOTS)
    for number, given in enumerate(pieces, 1):
        spec = (
            given if isinstance(given, dict) else piece(*given) if isinstance(given, tuple) else piece(given)
        )
        base = [thing.solid for thing in world.things.values() if thing.name == spec["on"]][-1:]
        x, y = spec["at"] or (base[0].center[:2] if base else next(spots))
        solid = Solid(spec["shape"], Pose.at((x, y, 0), math.radians(spec["yaw"])))
        solid = resting(solid, floor_of(base[0]) if base else 0.0)
        color, id = spec["name"].split()[0], f"#{number}"
        far_away = solid.moved(solid.pose.shifted((10, 0, 0)))
        thing = Thing(id, spec["name"], color, PALETTE[color], far_away)
        world = replace(world, things={**world.things, id: thing}).with_placed(id, solid)
    return replace(world, snapshots={START: world.things})


def tower(*names, at=None):
    """Pieces for ``world_of``, bottom first."""
    return [piece(names[0], at=at), *(piece(upper, on=lower) for lower, upper in pairwise(names))]


def id_of(world, name):
    (id,) = (id for id, thing in world.things.items() if thing.name == name)
    return id


def under_the_arm(positions, gap):
    """A small cube so far below the lowest point of the Panda's forearm."""
    pose, (forearm,) = (
        PANDA.link_poses(positions, 0.0)["link5"],
        (it for it in PANDA.links if it.name == "link5"),
    )
    corners = (corner for solid in forearm.solids for corner in pose.apply(solid.vertices))
    lowest = min(corners, key=lambda corner: corner[2])
    return Solid(Shape(Kind.BOX, (0.01,) * 3), Pose.at(lowest - (0, 0, gap + 0.005)))
