"""Which way up, and pointing where, a step is to leave the object that it carries."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from robostream_bt.geometry import Kind, Solid
from robostream_bt.geometry.pose import wrap
from robostream_bt.geometry.symmetry import Posture, period, pointing, posture, same_way_up
from robostream_bt.memory import Relation, Thing, World
from robostream_bt.relations import Aspect, holds, predicate_of
from robostream_bt.relations.orientation import wanted_heading
from robostream_bt.relations.support import PLACE_DISTANCE
from robostream_skills.grasping.free_grasps import free_tipping_grasps, possible_tipping_grasps
from robostream_skills.placement.resting_poses import tips


@dataclass(frozen=True)
class Aim:
    """What is asked of an object's orientation.

    Attributes:
        like: a pose whose side it is to rest on again.
        besides: the relations of the goal that it takes on, beyond the step's own.
    """

    posture: Posture | None = None
    like: Solid | None = None
    direction: str | None = None
    besides: tuple[Relation, ...] = ()

    @classmethod
    def of(cls, world: World, thing: Thing, own: Sequence[Relation]) -> Aim:
        """From what a step is to bring about. If the goal asks for that, from the goal too."""
        if thing.askew:
            return cls()
        serves = any(relation in world.intent for relation in own)
        turning = (r for r in world.intent if predicate_of(world, r.name).aspect is Aspect.ORIENTATION)
        wishes = [r for r in turning if serves and r not in own]
        besides = tuple(r for r in wishes if r.arguments[0] == thing.id)
        last = {r.name: r.arguments[-1] for r in (*besides, *own) if r.arguments[0] == thing.id}
        was = world.snapshots[last["restored"]].get(thing.id) if "restored" in last else None
        wanted = next((way_up for way_up in Posture if way_up in last), None)
        return cls(wanted, was.solid if was else None, last.get("points"), besides)

    def suits(self, solid: Solid) -> bool:
        """Whether the solid rests on a side that will do."""
        if self.like is not None:
            return abs(solid.height - self.like.height) <= PLACE_DISTANCE and same_way_up(solid, self.like)
        if self.posture is not None:
            return posture(solid) is self.posture
        return self.direction is None or solid.shape.kind is not Kind.BOX or pointing(solid) is not None

    def headed(self, world: World, solid: Solid) -> Solid:
        """The solid turned the least that makes it point as it should."""
        if self.direction is None or (heading := pointing(solid)) is None:
            return solid
        turn = wrap(wanted_heading(world, self.direction, solid.center) - heading, period(solid))
        return solid.moved(solid.pose.turned(turn))

    def unmet(self, world: World) -> tuple[Relation, ...]:
        return tuple(relation for relation in self.besides if not holds(world, relation))


def on_its_new_side(world: World, thing: Thing, aim: Aim) -> Solid | None:
    """The thing where it stands, as one grasp can leave it that suits the aim; None if there is none."""
    if aim.suits(thing.solid):
        return thing.solid
    sides: dict[float, Solid] = {}
    for tip in tips(thing.solid):
        if aim.suits(tip.solid):
            sides.setdefault(round(tip.solid.height, 3), tip.solid)
    ordered = sorted(sides.values(), key=lambda side: abs(side.height - aim.like.height) if aim.like else 0)
    for offers in (free_tipping_grasps, possible_tipping_grasps):
        for side in ordered:
            if way := next(offers(world, thing, side), None):
                return way[0].solid
    return None


def imagined(world: World, thing: Thing, solid: Solid) -> World:
    """The world in which the thing has that pose, and all else is as it is."""
    if solid is thing.solid:
        return world
    return replace(world, things={**world.things, thing.id: replace(thing, solid=solid)})
