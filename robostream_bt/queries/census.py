"""Why a count of objects may be short: one more could be hidden, or a lump could be several."""

from __future__ import annotations

import math
import statistics
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from robostream_bt.geometry import Kind, Pose, Shape, Solid
from robostream_bt.geometry.symmetry import SAME_SIDE
from robostream_bt.goals.cubes import count_of_cubes
from robostream_bt.goals.resolver import Found
from robostream_bt.memory import Presence, Thing
from robostream_bt.memory.blind_spots import SIDES, BlindSpot
from robostream_bt.relations.knowledge import Knowledge

_IMAGINED = "#0"
_WORTH_SAYING = SIDES[2]


@dataclass(frozen=True)
class Census:
    """Finds out by asking the question again, of a world that has one more object.

    Attributes:
        members: the objects that the question counts in a world.
    """

    known: Knowledge
    members: Callable[[Knowledge], Found]

    def take(self) -> tuple[Found, str]:
        """The members, and a remark if only a smaller one than those could have been missed."""
        found = self.members(self.known)
        unseen, remark = found.unseen or next(self._lumps(found), ""), ""
        least = min(found.things, key=_bulk, default=None)
        for spot in () if unseen or least is None else self.known.blind_spots():
            assert least is not None
            alike = spot.side >= min(_bulk(least) - SAME_SIDE / 2, SIDES[-1])
            if (alike or spot.side >= _WORTH_SAYING) and self._would_count(_standing(least, spot)):
                place = spot.text(self.known.world)
                if alike:
                    unseen = f"one more could be {place}"
                else:
                    remark = f"a smaller one, of up to {self.known.length(spot.side)}, could be {place}"
                break
        return replace(found, unseen=unseen), remark

    def _lumps(self, found: Found) -> Iterator[str]:
        """A box is doubted if a cube of its kind is in view, or if cubes are asked for and none is."""
        world = self.known.world
        cubes = [thing for thing in world.placed if thing.name.endswith(" cube")]
        for lump in (thing for thing in world.placed if thing.plain and not thing.fixed):
            if (count := count_of_cubes(lump.solid)) == 1 or lump.name in (
                it.name for it in world.cell.objects
            ):
                continue
            side = min(lump.solid.shape.size)
            twin = any(it.color == lump.color and abs(_bulk(it) - side) < SAME_SIDE for it in cubes)
            solid = Solid(Shape(Kind.BOX, (side,) * 3), lump.solid.pose)
            cube = replace(lump, id=_IMAGINED, name=f"{lump.color} cube", solid=solid)
            if (twin or not found.things) and self._would_count(cube):
                yield f"{self.known.the(lump)} could be {count} cubes that stand flush"

    def _would_count(self, thing: Thing) -> bool:
        world = replace(self.known.world, things={**self.known.world.things, thing.id: thing})
        found = self.members(replace(self.known, world=world))
        return any(each.id == thing.id for each in (*found.things, *found.maybe))


def _bulk(thing: Thing) -> float:
    """The side of a cube that is about as hard to hide."""
    size = thing.solid.shape.size
    return max(statistics.median(size), math.prod(size) ** (1 / 3))


def _standing(thing: Thing, spot: BlindSpot) -> Thing:
    """A twin of it, in that spot."""
    solid = thing.solid
    center = (*spot.place[:2], spot.place[2] + solid.center[2] - solid.bottom)
    return replace(
        thing,
        id=_IMAGINED,
        solid=solid.moved(Pose.at(center) @ Pose(rotation=solid.pose.rotation)),
        supports=(spot.surface,),
        cover=None,
        presence=Presence.HIDDEN,
        hidden_by=spot.blocker,
        children=(),
    )
