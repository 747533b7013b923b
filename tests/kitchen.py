"""An exact world with one of everything that a sentence can name. It is too crowded to plan in."""

from dataclasses import replace

import numpy as np

from robostream_bt.geometry import Kind, Pose, Shape
from robostream_bt.geometry.joints import Joint
from robostream_bt.memory import START
from robostream_bt.memory.joints import with_joints
from robostream_bt.perception.housings.housed_tray import HousedTray
from robostream_sim.scene.forms import form
from worlds import piece, world_of

MUG, LID = form("mug", (0.085, 0.06, 0.07)), form("lid", (0.096, 0.096, 0.03))
BUTTON = Shape(Kind.CYLINDER, (0.035, 0.035, 0.012))
_CABINET = HousedTray.build(
    Pose.at((0.76, 0.2, 0)),
    housing=((-0.07, -0.07, 0), (0.07, 0.07, 0.07)),
    tray=((-0.06, -0.06, 0.005), (0.07, 0.06, 0.055)),
    front=((0.07, -0.07, 0.003), (0.076, 0.07, 0.07)),
    handle=((0.076, -0.02, 0.03), (0.1, 0.02, 0.045)),
)

KITCHEN = {
    "mug": piece("red mug", shape=MUG, at=(0.4, -0.3)),
    "bottle": piece("green bottle", shape=form("bottle", (0.04, 0.04, 0.1)), at=(0.4, -0.15)),
    "spoon": piece("grey spoon", shape=form("spoon", (0.13, 0.036, 0.014)), at=(0.4, 0.0), yaw=30),
    "carrot": piece("orange carrot", shape=form("carrot", (0.11, 0.028, 0.028)), at=(0.4, 0.15), yaw=-100),
    "can": piece("red cylinder", shape=Shape(Kind.CYLINDER, (0.04, 0.04, 0.07)), at=(0.4, 0.3)),
    "plate": piece("white tray", shape=Shape(Kind.TRAY, (0.15, 0.15, 0.015), round=True), at=(0.56, -0.3)),
    "basket": piece("brown tray", shape=Shape(Kind.TRAY, (0.16, 0.13, 0.05)), at=(0.56, -0.12)),
    "pot": piece("blue tray", shape=Shape(Kind.TRAY, (0.09, 0.09, 0.05), round=True), at=(0.56, 0.04)),
    "lid": piece("black lid", shape=LID, on="blue tray"),
    "cube": piece("pink cube", at=(0.56, 0.15)),
    "bar": piece("yellow bar", at=(0.56, 0.28), yaw=20),
    "yellow": piece("yellow button", shape=BUTTON, at=(0.7, -0.3)),
    "cyan": piece("cyan button", shape=BUTTON, at=(0.7, -0.2)),
    "marker": piece("green marker", at=(0.7, 0.0)),
    "cabinet": piece("purple cabinet", shape=_CABINET.housing.shape, at=(0.76, 0.2)),
    "drawer": piece("purple drawer", shape=_CABINET.part.shape, at=(0.76, 0.2)),
}
IDS = {name: f"#{number}" for number, name in enumerate(KITCHEN, 1)}


def kitchen():
    """With the lid on the pot's rim, and the drawer closed."""
    world = world_of(*KITCHEN.values())
    lid, rim = world[IDS["lid"]].solid, world[IDS["pot"]].solid.top
    world = world.with_placed(IDS["lid"], lid.moved(lid.pose.shifted((0, 0, rim - lid.bottom))))
    world = world.with_placed(IDS["drawer"], _CABINET.part)
    things = with_joints(world.things, world.cell)
    for cap in (world[IDS["yellow"]], world[IDS["cyan"]]):
        things[cap.id] = replace(
            cap, joint=Joint(np.array([0, 0, -1.0]), 0.004, cap.solid.center, sprung=True)
        )
    return replace(world, things=things, snapshots={START: things})
