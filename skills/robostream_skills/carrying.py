"""What all skills that carry one object to a destination have in common: preconditions, effect and poses."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from robostream_bt.geometry import Kind, Solid
from robostream_bt.memory import TABLE, Relation, Thing, World
from robostream_bt.memory.contact import TOUCHING
from robostream_bt.planning import Argument, Directive, Precondition, Program, Refusal, Skill
from robostream_skills import poses
from robostream_skills.grasps import SPARE_OPENING, Grasp, crowding, enters_keep_out, in_reach, widths
from robostream_skills.spots import Area
from robostream_skills.stability import first_to_tip
from robostream_skills.transfer import Transfer, free_grasps, occupants, possible_grasps, transfers

#: Where the object may end: exact poses and open areas, best first.
Destinations = Sequence[Solid | Area]

_APPROACH = (0.0, 0.0, 0.05)  # the arm must also reach this far above each grasp


def carrying_skill(
    name: str,
    summary: str,
    arguments: Sequence[Argument],
    destinations: Callable[[World, Directive], Destinations],
    expected: Callable[[World, Directive], Iterable[Relation]],
    achieves: Callable[[World, Relation], tuple[str, ...] | None] = lambda world, relation: None,
    preconditions: Sequence[Precondition] = (),
    moves: Callable[[World, Directive], str | None] = lambda world, directive: directive.values[0],
    verb: str = "",
) -> Skill:
    """Declare a skill that picks one object up and sets it down at one of its ``destinations``.

    Its own ``preconditions`` are tested first, then those of every carry. The other arguments are Skill's.
    """
    carry = _Carry(moves, destinations)
    common = (
        Precondition("movable", carry.movable),
        Precondition("hand free", carry.hand_free),
        Precondition("clear", carry.clear),
        Precondition("destination free", carry.destination_free),
        Precondition("reachable", carry.reachable, costly=True),
        Precondition("graspable", carry.graspable, costly=True),
        Precondition("destination free", carry.room_to_release, costly=True),
        Precondition("stable", carry.stable, costly=True),
    )
    return Skill(
        name,
        summary,
        tuple(arguments),
        (*preconditions, *common),
        carry.effect,
        carry.programs,
        expected,
        achieves,
        moves,
        verb,
    )


def set_aside(world: World, things: Iterable[Thing], reason: str) -> Refusal:
    """A refusal that moving these things away would help to lift."""
    ids = tuple(dict.fromkeys(thing.cover or thing.id for thing in things))
    return Refusal(reason, ids, tuple(Relation("on", (id, TABLE)) for id in ids if _can_move(world[id])))


def _can_move(thing: Thing) -> bool:
    return not thing.fixed and thing.solid.shape.kind is not Kind.MARKER


def _listing(world: World, things: Iterable[Thing]) -> str:
    return " and ".join(dict.fromkeys(world.name(thing.cover or thing.id) for thing in things))


@dataclass(frozen=True)
class _Carry:
    moves: Callable[[World, Directive], str | None]
    destinations: Callable[[World, Directive], Destinations]

    def thing(self, world: World, directive: Directive) -> Thing:
        return world[self.moves(world, directive) or directive.values[0]]

    def movable(self, world: World, directive: Directive) -> Refusal | None:
        thing = self.thing(world, directive)
        if _can_move(thing):
            return None
        what = "a fixture, which must not be moved" if thing.fixed else "flat, and cannot be picked up"
        return Refusal(f"{world.name(thing.id)} is {what}", (thing.id,))

    def hand_free(self, world: World, directive: Directive) -> Refusal | None:
        if world.held is None or world.held is self.thing(world, directive):
            return None
        return set_aside(world, [world.held], f"the gripper holds {world.name(world.held.id)}")

    def clear(self, world: World, directive: Directive) -> Refusal | None:
        thing = self.thing(world, directive)
        name, solid = world.name(thing.id), thing.solid
        if thing.cover:
            return Refusal(
                f"{name} is under {world.name(thing.cover)}",
                (thing.cover,),
                (Relation("uncovered", (thing.id,)),),
            )
        if loads := world.resting_on(thing.id):
            return set_aside(
                world, loads, f"{_listing(world, loads)} rest{'s' * (len(loads) == 1)} on {name}"
            )
        higher = [other for other in world.around(solid) if other.solid.bottom > solid.top - TOUCHING]
        over = [other for other in higher if other.solid.footprint.intersection(solid.footprint).area > 2e-5]
        if over and thing.placed:
            return set_aside(world, over, f"{_listing(world, over)} hangs over {name}")
        return None

    def destination_free(self, world: World, directive: Directive) -> Refusal | None:
        """Quick, and so only for exact poses."""
        thing, blockers = self.thing(world, directive), []
        for end in self.destinations(world, directive):
            if isinstance(end, Area) or not (found := occupants(world, thing, end)):
                return None
            blockers.append(found)
        if not blockers:
            return Refusal(f"there is no place for {world.name(thing.id)}", (thing.id,))
        return set_aside(
            world,
            blockers[0],
            f"{_listing(world, blockers[0])} is in the place where {world.name(thing.id)} would go",
        )

    def reachable(self, world: World, directive: Directive) -> Refusal | None:
        thing = self.thing(world, directive)
        name, ends = world.name(thing.id), self.destinations(world, directive)
        if thing.placed and (problem := _out_of_bounds(world, thing.solid)):
            return Refusal(f"{name} is {problem}", (thing.id,))
        problems = [None if isinstance(end, Area) else _out_of_bounds(world, end) for end in ends]
        return Refusal(f"the place for {name} is {problems[0]}", (thing.id,)) if all(problems) else None

    def graspable(self, world: World, directive: Directive) -> Refusal | None:
        thing = self.thing(world, directive)
        name, options = world.name(thing.id), possible_grasps(world, thing)
        if next(free_grasps(world, thing), None):
            return None
        if not options:
            least = min((width for _, width in widths(world, thing.solid)), default=0.0)
            if least + SPARE_OPENING <= world.robot.max_width:
                return Refusal(f"{name} offers the fingers no two upright sides", (thing.id,))
            widest = world.robot.max_width - SPARE_OPENING
            sizes = f"{least * 1000:.0f} mm across, and the gripper takes {widest * 1000:.0f} mm"
            return Refusal(f"{name} is {sizes}", (thing.id,))
        return _no_room(world, thing, options, f"grip {name}")

    def room_to_release(self, world: World, directive: Directive) -> Refusal | None:
        if self.best(world, directive):
            return None
        thing = self.thing(world, directive)
        name = world.name(thing.id)
        for end in islice(self.ends(world, directive), 1):
            ways = [Transfer(thing, grasp, end) for grasp in free_grasps(world, thing)]
            return _no_room(world, thing, [way.release for way in ways], f"let go of {name}")
        for area in (end for end in self.destinations(world, directive) if isinstance(end, Area)):
            for spot in islice(
                area.spots(world, thing, crowded=True), area.surface != TABLE or area.wish is not None
            ):
                near = [
                    t
                    for t in world.around(spot, 0.01)
                    if t.id not in (thing.id, area.surface) and t.solid.top > spot.bottom + TOUCHING
                ]
                return set_aside(
                    world, near, f"there is no room for {name} beside {_listing(world, near) or 'the walls'}"
                )
        return Refusal(f"there is no free spot for {name} within reach", (thing.id,))

    def stable(self, world: World, directive: Directive) -> Refusal | None:
        thing, after = self.thing(world, directive), self.effect(world, directive)
        if not after[thing.id].supports:
            return Refusal(f"nothing would be under {world.name(thing.id)}", (thing.id,))
        if tipping := first_to_tip(after, thing.id):
            return Refusal(f"{world.name(tipping.id)} would tip over", (tipping.id,))
        return None

    def effect(self, world: World, directive: Directive) -> World:
        if (transfer := self.best(world, directive)) is None:
            return world
        return world.memo(("effect", directive), lambda: world.with_placed(transfer.thing.id, transfer.end))

    def programs(self, world: World, directive: Directive) -> Iterator[Program]:
        """Only ways to the place that was checked, and that memory will expect."""
        if best := self.best(world, directive):
            for transfer in transfers(world, best.thing, [best.end]):
                yield from poses.programs(world, transfer)

    def best(self, world: World, directive: Directive) -> Transfer | None:
        thing = self.thing(world, directive)
        return world.memo(
            ("transfer", directive), lambda: next(transfers(world, thing, self.ends(world, directive)), None)
        )

    def ends(self, world: World, directive: Directive) -> Iterator[Solid]:
        thing = self.thing(world, directive)
        for destination in self.destinations(world, directive):
            for end in destination.spots(world, thing) if isinstance(destination, Area) else [destination]:
                if not occupants(world, thing, end) and not _out_of_bounds(world, end):
                    yield end


def _out_of_bounds(world: World, solid: Solid) -> str | None:
    where = f"at ({', '.join(f'{value:.2f}' for value in solid.center)}) m"
    if world.cell.workspace is not None and not world.cell.workspace.holds(solid.center):
        return f"{where}, outside the cell's workspace"
    for zone in world.cell.keep_out:
        if (
            zone.min[2] < solid.top
            and solid.bottom < zone.max[2]
            and zone.solid.footprint.intersects(solid.footprint)
        ):
            return f"{where}, in the keep-out volume '{zone.name}'"
    top = solid.center.copy()
    top[2] = solid.top
    if not (in_reach(world.robot, top + _APPROACH) and in_reach(world.robot, solid.center)):
        return f"{where}, out of the arm's reach"
    return None


def _no_room(world: World, thing: Thing, hands: list[Grasp], purpose: str) -> Refusal:
    """Why none of the hand's poses has room, blaming as few objects, and as movable ones, as will do."""
    crowds = [crowding(world, hand, thing.id) for hand in hands if not enters_keep_out(world, hand)]
    if not crowds:
        zone = enters_keep_out(world, hands[0])
        return Refusal(f"to {purpose}, the hand would enter the keep-out volume '{zone}'", (thing.id,))
    crowd = min(crowds, key=lambda things: (not all(map(_can_move, things)), len(things)))
    return set_aside(world, crowd, f"the hand has no room to {purpose} beside {_listing(world, crowd)}")
