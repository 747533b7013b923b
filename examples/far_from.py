"""A relation of your own.

robostream run --scene examples/row.scene.yaml --plugin examples/far_from.py --goal "far_from(blue, red)"
"""

import shapely

from robostream_bt.memory import Thing, World
from robostream_bt.relations import Predicate, Region

FAR = 0.25  # m between two outlines


def is_far(world: World, a: Thing, b: Thing) -> bool:
    return a.solid.footprint.distance(b.solid.footprint) >= FAR


def far_places(world: World, a: Thing, b: Thing) -> Region:
    """Anywhere but around B. Search keeps to the free spots that the arm reaches and the camera sees."""
    return Region(shapely.box(-2, -2, 2, 2) - b.solid.footprint.buffer(FAR + a.solid.radius))


FAR_FROM = Predicate(
    "far_from(A, B)",
    "A is at least 25 cm from B",
    is_far,
    wording="(far [away] | well away) from B",
    region=far_places,
    excludes=("near(A, B)", "near(B, A)"),
)
