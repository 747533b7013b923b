"""Pieces for ``worlds.world_of``: everyday objects as perception reports them."""

from robostream_bt.geometry import Kind, Shape
from robostream_sim.scene.forms import form
from worlds import piece

MUG, BOTTLE = form("mug", (0.085, 0.06, 0.07)), form("bottle", (0.04, 0.04, 0.1))
SPOON, CARROT = form("spoon", (0.13, 0.036, 0.014)), form("carrot", (0.11, 0.028, 0.028))
LID = form("lid", (0.096, 0.096, 0.03))
PLATE, BASKET = Shape(Kind.TRAY, (0.15, 0.15, 0.015), round=True), Shape(Kind.TRAY, (0.16, 0.13, 0.05))
POT = Shape(Kind.TRAY, (0.09, 0.09, 0.05), round=True)
BUTTON = Shape(Kind.CYLINDER, (0.035, 0.035, 0.012), noun="button")

#: Too crowded to plan in, but one of everything that a sentence can name.
KITCHEN = {
    "mug": piece("red mug", shape=MUG, at=(0.4, -0.3)),
    "bottle": piece("green bottle", shape=BOTTLE, at=(0.4, -0.15)),
    "spoon": piece("grey spoon", shape=SPOON, at=(0.4, 0.0), yaw=30),
    "carrot": piece("orange carrot", shape=CARROT, at=(0.4, 0.15), yaw=-100),
    "can": piece("red cylinder", shape=Shape(Kind.CYLINDER, (0.04, 0.04, 0.07)), at=(0.4, 0.3)),
    "plate": piece("white tray", shape=PLATE, at=(0.56, -0.3)),
    "basket": piece("brown tray", shape=BASKET, at=(0.56, -0.12)),
    "pot": piece("blue tray", shape=POT, at=(0.56, 0.04)),
    "lid": piece("black lid", shape=LID, on="blue tray"),
    "cube": piece("pink cube", at=(0.56, 0.15)),
    "bar": piece("yellow bar", at=(0.56, 0.28), yaw=20),
    "yellow button": piece("yellow button", shape=BUTTON, at=(0.7, -0.3)),
    "cyan button": piece("cyan button", shape=BUTTON, at=(0.7, -0.2)),
    "marker": piece("green marker", at=(0.7, 0.0)),
    "drawer": piece(
        "purple drawer", shape=Shape(Kind.TRAY, (0.12, 0.12, 0.05), noun="drawer"), at=(0.76, 0.2)
    ),
    "cabinet": piece(
        "purple cabinet", shape=Shape(Kind.OTHER, (0.14, 0.14, 0.07), noun="cabinet"), at=(0.76, 0.2)
    ),
}
