"""What is in the way of a push: of the object, and of the hand behind it."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import shapely

from robostream_bt.geometry import Kind, Solid
from robostream_bt.memory import Thing, World
from robostream_skills.pushing.pusher import Push, closed_hand

_ROOM = 0.006  # m kept from other things, as a pushed object strays a little
_BRUSH = 0.002  # m by which two fitted outlines may overlap and still be side by side
_BELOW_HAND = 0.004  # m that a thing must be lower than a part of the hand that passes over it


@dataclass(frozen=True, eq=False)
class Lane:
    """The ground that one push covers.

    Attributes:
        hand, undersides: the outline that each part of the hand sweeps, and how low that part is.
    """

    push: Push
    slid: shapely.Geometry
    hand: np.ndarray
    undersides: np.ndarray

    @classmethod
    def of(cls, world: World, push: Push) -> Lane:
        parts = [
            np.vstack([push.start.apply(part), push.end.apply(part)]) for part in closed_hand(world.robot)
        ]
        return cls(
            push,
            _hull(np.vstack([push.leg.start.vertices, push.leg.end.vertices])),
            np.array([_hull(corners) for corners in parts]),
            np.array([corners[:, 2].min() for corners in parts]),
        )

    def is_blocked_by(self, other: Solid) -> bool:
        """What stands close at either end may be passed as closely."""
        leg, outline = self.push.leg, other.footprint
        if other.bottom < leg.start.top and (gap := self.slid.distance(outline)) < _ROOM:
            room = min(_ROOM, *(end.footprint.distance(outline) - _BRUSH for end in (leg.start, leg.end)))
            if gap < room or self.slid.buffer(-_BRUSH).intersects(outline):
                return True
        low = self.hand[self.undersides < other.top + _BELOW_HAND]
        return bool(np.any(shapely.distance(low, outline) < _ROOM))

    def blockers(self, world: World, moving: set[str]) -> list[Thing]:
        """Markers are like paint, and things slide over them."""
        others = (t for t in world.placed if t.id not in moving and t.solid.shape.kind is not Kind.MARKER)
        return [thing for thing in others if self.is_blocked_by(thing.solid)]


def _hull(corners: np.ndarray) -> shapely.Geometry:
    return shapely.convex_hull(shapely.linestrings(corners[:, :2]))
