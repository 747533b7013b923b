"""One directive to carry an object, worked out in one world: where it ends, how, and what is against it."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, islice, product

from robostream_bt.geometry import Solid
from robostream_bt.geometry.cavities import cavities
from robostream_bt.geometry.symmetry import period
from robostream_bt.memory import TABLE, Relation, Thing, World
from robostream_bt.memory.contact import TOUCHING, contains
from robostream_bt.planning import Refusal
from robostream_bt.relations import holds
from robostream_skills.grasping import pick_checks
from robostream_skills.grasping.free_grasps import free_grasps
from robostream_skills.grasping.hand import FINGER_ROOM
from robostream_skills.grasping.pick_checks import can_move, listing, no_room, out_of_bounds, set_aside
from robostream_skills.placement import turn_checks
from robostream_skills.placement.resting_poses import as_seen
from robostream_skills.placement.spots import Area
from robostream_skills.placement.stability import first_to_tip
from robostream_skills.placement.target_orientation import Aim, imagined, on_its_new_side
from robostream_skills.placement.transfer import (
    Transfer,
    can_let_go,
    candidates,
    is_tipped,
    occupants,
    seat_for,
    transfers,
)

#: Where the object may end: exact poses and open areas, best first.
Destinations = Sequence[Solid | Area]

_OTHER_HEADINGS = (math.pi / 2, -math.pi / 2, math.pi)


@dataclass(frozen=True, eq=False)
class Carry:
    """The thing, the relations that the step is to bring about, and where in a world it may put the thing."""

    world: World
    thing: Thing
    relations: tuple[Relation, ...]
    destinations_in: Callable[[World], Destinations]

    @cached_property
    def aim(self) -> Aim:
        return Aim.of(self.world, self.thing, self.relations)

    @cached_property
    def side(self) -> Solid | None:
        """The thing where it stands, on the side that it is to end on."""
        return on_its_new_side(self.world, self.thing, self.aim)

    @cached_property
    def turned(self) -> World:
        """The world with the thing already oriented, in which its fit and its destinations are judged."""
        return imagined(self.world, self.thing, self.aim.headed(self.world, self.side or self.thing.solid))

    @cached_property
    def destinations(self) -> Destinations:
        return [
            replace(end, turning=self.aim.direction is None)
            if isinstance(end, Area)
            else self.aim.headed(self.world, end)
            for end in self.destinations_in(self.turned)
        ]

    @cached_property
    def best(self) -> Transfer | None:
        return next(transfers(self.world, self.thing, self._ends()), None)

    @cached_property
    def effect(self) -> World:
        if self.best is None:
            return self.world
        return self.world.with_placed(self.thing.id, as_seen(self.best.end))

    def turnable(self) -> Refusal | None:
        if not can_move(self.thing):
            return None
        if self.side is None:
            return turn_checks.no_turn(self.world, self.thing, self.aim)
        return turn_checks.no_heading(self.world, self.thing, self.side) if self.aim.direction else None

    def destination_free(self) -> Refusal | None:
        """Quick, and so only for exact poses."""
        thing, blockers = self.thing, []
        for end in self.destinations:
            if isinstance(end, Area) or not (found := self._occupants(end)):
                return None
            blockers.append(found)
        if not blockers:
            return Refusal(f"there is no place for {self._name}", (thing.id,))
        return self._taken_by(blockers[0])

    def reachable(self) -> Refusal | None:
        world, thing = self.world, self.thing
        if thing.placed and (problem := out_of_bounds(world, thing.solid)):
            return Refusal(f"{self._name} is {problem}", (thing.id,))
        problems = [None if isinstance(end, Area) else out_of_bounds(world, end) for end in self.destinations]
        return Refusal(f"the place for {self._name} is {problems[0]}", (thing.id,)) if all(problems) else None

    def graspable(self) -> Refusal | None:
        if self.side is not None and is_tipped(self.thing.solid, self.side):
            return turn_checks.no_tilted_grasp(self.world, self.thing, self.side)
        return pick_checks.graspable(self.world, self.thing)

    def room_to_release(self) -> Refusal | None:
        if self.best:
            return None
        for end in islice(self._ends(), 1):
            if not (ways := list(candidates(self.world, self.thing, end))):
                if seat_for(self.world, self.thing, end) and any(free_grasps(self.world, self.thing)):
                    reason = f"{self._name} cannot be gripped squarely enough to insert it from there"
                    return set_aside(self.world, [self.thing], reason)
                return None  # it cannot be picked up, which has been said
            hands = [way.feeling for way in ways]
            refusal = no_room(self.world, self.thing, hands, f"let go of {self._name}", ways[0].floor)
            # What cannot be turned on the way may be turned where there is room, and then carried.
            if ways[0].tipped:
                first = (*self.aim.unmet(self.world), Relation("on", (self.thing.id, TABLE)))
                return replace(refusal, remedies=(*first, *refusal.remedies))
            if any(can_let_go(self.world, way) for way in ways):
                return replace(refusal, remedies=turn_checks.halfway(self.thing, end))
            return refusal
        return self._no_spot()

    def stable(self) -> Refusal | None:
        after, id = self.effect, self.thing.id
        if not after[id].supports:
            return Refusal(f"nothing would be under {self._name}", (id,))
        if tipping := first_to_tip(after, id):
            reason = f"{self.world.name(tipping.id)} would tip over"
            if tipping.id == id or any(r.name == "on" and r.arguments[0] == tipping.id for r in after.intent):
                return Refusal(reason, (tipping.id,))
            return set_aside(self.world, [self.world[tipping.id]], reason)
        return None

    @property
    def _name(self) -> str:
        return self.world.name(self.thing.id)

    def _taken_by(self, things: list[Thing]) -> Refusal:
        reason = f"{listing(self.world, things)} is in the place where {self._name} would go"
        return set_aside(self.world, things, reason)

    def _occupants(self, end: Solid) -> list[Thing]:
        """A vessel that stands at the place is one, unless to be in that will do."""
        if found := occupants(self.world, self.thing, end):
            return found
        if found := self._in_the_way_down(end):
            return found
        near = (it for it in self.world.around(end) if it is not self.thing)
        vessels = [it for it in near if contains(it.solid, end) and can_move(it)]
        return vessels if vessels and not self._serves(end) else []

    def _in_the_way_down(self, end: Solid) -> list[Thing]:
        """What it would scrape past on its way onto another object, and can be taken away first."""
        world = self.world
        if end.bottom < world.table_height + TOUCHING or all(it.name != "on" for it in self.relations):
            return []
        near = (it for it in world.around(end, FINGER_ROOM) if it is not self.thing and can_move(it))
        tall = (it for it in near if it.solid.top > end.bottom + TOUCHING and not cavities(it.solid))
        close = (it for it in tall if it.solid.footprint.distance(end.footprint) < FINGER_ROOM)
        return [it for it in close if not (it.lifted or it.id in world.untouched) and self._can_go(it)]

    def _can_go(self, other: Thing) -> bool:
        return not self.world.resting_on(other.id) and any(free_grasps(self.world, other))

    def _ends(self) -> Iterator[Solid]:
        for end in chain(self._as_aimed(), self._turned_further()):
            if not (self.world.is_declined(end) or self._occupants(end) or out_of_bounds(self.world, end)):
                yield end

    def _as_aimed(self) -> Iterator[Solid]:
        ends = (self.aim.headed(self.world, spot) for spot in self._spots())
        return ends if self.aim.direction is None else filter(self._serves, ends)

    def _turned_further(self) -> Iterator[Solid]:
        """A tilted hand reaches only some ways round, so what is tipped may end at another heading.

        Not between walls, where a spot fits only the heading that it was chosen for.
        """
        side = self.side
        if side is None or self.aim.direction or not (is_tipped(self.thing.solid, side) and period(side)):
            return
        for turn, spot in product(_OTHER_HEADINGS, self._spots()):
            walled = any(contains(other.solid, spot) for other in self.world.around(spot))
            if not walled and self._serves(end := spot.moved(spot.pose.turned(turn))):
                yield end

    def _spots(self) -> Iterator[Solid]:
        world, thing = self.turned, self.turned[self.thing.id]
        for place in self.destinations:
            yield from place.spots(world, thing) if isinstance(place, Area) else [place]

    def _serves(self, end: Solid) -> bool:
        """Whether what the step is for still holds of a spot once the thing has been given its heading."""
        after = self.world.with_placed(self.thing.id, end)
        return all(holds(after, relation) for relation in self.relations)

    def _no_spot(self) -> Refusal:
        world, thing = self.turned, self.turned[self.thing.id]
        for area in (end for end in self.destinations if isinstance(end, Area)):
            named = area.surface != TABLE or area.wish is not None
            for spot in islice(area.spots(world, thing, crowded=True), named):
                near = [
                    other
                    for other in world.around(spot, 0.01)
                    if other.id not in (thing.id, area.surface) and other.solid.top > spot.bottom + TOUCHING
                ]
                reason = f"there is no room for {self._name} beside {listing(world, near) or 'the walls'}"
                return set_aside(world, near, reason)
        for end in (end for end in self.destinations if not isinstance(end, Area)):
            if found := self._occupants(end):
                return self._taken_by(found)
        pointing = f" at which it points at {world.name(way)}" if (way := self.aim.direction) else ""
        return Refusal(f"there is no free spot for {self._name} within reach{pointing}", (thing.id,))
