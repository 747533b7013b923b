"""A cabinet and the drawer that slides in it."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from robostream_bt.geometry.pose import Array, Pose
from robostream_bt.geometry.shapes import WALL, Kind, Piece, Shape, Solid

#: The nouns of the two shapes.
CABINET, DRAWER = "cabinet", "drawer"
#: The share of its cabinet's depth by which a drawer is pulled out, unless an end stop comes first.
TRAVEL = 0.8
_PLAY = 0.003  # m between a drawer and the base under it
_FULLY = 0.008  # m short of its travel at which it is as good as right out

#: A box as its (x, y, z) minimum and maximum.
Bounds = tuple[tuple[float, float, float], tuple[float, float, float]]


@dataclass(frozen=True, eq=False)
class Cabinet:
    """Two rigid bodies, each with its own +x the way that the drawer slides out.

    Attributes:
        housing: the box that stays where it is.
        drawer: a tray, with the tray's size and centre. Its pieces are that tray, the front and the handle.
    """

    housing: Solid
    drawer: Solid

    @classmethod
    def build(cls, frame: Pose, housing: Bounds, tray: Bounds, front: Bounds, handle: Bounds) -> Cabinet:
        """From boxes in a level frame whose +x is the way out."""
        basin = _box(tray, Kind.TRAY)
        pieces = tuple(
            Piece.of(part.moved(part.pose.shifted(-basin.center)))
            for part in (basin, _box(front), _box(handle))
        )
        body = _box(housing, Kind.OTHER)
        return cls(
            Solid(replace(body.shape, noun=CABINET), frame @ body.pose),
            Solid(replace(basin.shape, pieces=pieces, noun=DRAWER), frame @ basin.pose),
        )

    @property
    def axis(self) -> Array:
        return self.housing.pose.rotation[:, 0]

    @property
    def depth(self) -> float:
        return self.housing.shape.size[0]

    @property
    def travel(self) -> float:
        return TRAVEL * self.depth

    @property
    def out(self) -> float:
        """How far the back of the drawer's front is from the housing."""
        return self.beyond(self.front.vertices).min().item()

    @property
    def is_right_out(self) -> bool:
        return self.out > self.travel - _FULLY

    @property
    def tray(self) -> Solid:
        return basin_of(self.drawer)

    @property
    def front(self) -> Solid:
        return front_of(self.drawer)

    @property
    def handle(self) -> Solid:
        return _piece(self.drawer, 2)

    @property
    def nose(self) -> float:
        """How far the front and its handle stand out when the drawer is closed."""
        return self.beyond(self.handle.vertices).max().item() - self.out

    @property
    def ceiling(self) -> float:
        """The height of the opening's upper edge. The housing's top is taken to be as thick as its base."""
        return self.housing.top - max(self.tray.bottom - self.housing.bottom - _PLAY, WALL)

    def beyond(self, points: Array) -> Array:
        """How far each of the (N, 3) points is in front of the housing."""
        return self.housing.pose.local(points)[..., 0] - self.depth / 2

    def ahead(self, start: float, end: float) -> Solid:
        """The space of the housing's width and height between two distances in front of it."""
        _, width, height = self.housing.shape.size
        middle = Pose.at(((self.depth + start + end) / 2, 0, 0))
        return Solid(Shape(Kind.BOX, (end - start, width, height)), self.housing.pose @ middle)

    def slid_to(self, out: float) -> Cabinet:
        pose = self.drawer.pose.shifted(self.axis * (out - self.out))
        return replace(self, drawer=self.drawer.moved(pose))


def basin_of(tray: Solid) -> Solid:
    """A drawer's tray without its front and handle. Any other solid is itself."""
    return _piece(tray, 0) if tray.shape.noun == DRAWER else tray


def front_of(drawer: Solid) -> Solid:
    return _piece(drawer, 1)


def houses(housing: Solid, drawer: Solid) -> bool:
    """Whether these are a cabinet and its own drawer."""
    if (housing.shape.noun, drawer.shape.noun) != (CABINET, DRAWER):
        return False
    along, aside, up = np.abs(housing.pose.local(drawer.center)) / housing.shape.size
    parallel = housing.pose.rotation[:, 0] @ drawer.pose.rotation[:, 0] > 0.9
    return bool(parallel and along < 1.2 and aside < 0.25 and up < 0.5)


def _piece(drawer: Solid, index: int) -> Solid:
    piece = drawer.shape.pieces[index].solid
    return piece.moved(drawer.pose @ piece.pose)


def _box(bounds: Bounds, kind: Kind = Kind.BOX) -> Solid:
    low, high = np.array(bounds)
    return Solid(Shape(kind, tuple(high - low)), Pose((low + high) / 2))
