"""Chooses the pushes that take an object to its place, and turns them into phases."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice, product

import numpy as np

from robostream_bt.geometry import Pose, Solid
from robostream_bt.memory import TABLE, Thing, World
from robostream_bt.planning import Lift, Move, Open, Phase, Program, Refusal, Stroke
from robostream_bt.robot.area import work_area
from robostream_bt.robot.ik import can_reach
from robostream_skills.grasping.free_grasps import possible_grasps
from robostream_skills.grasping.hand import BUMP
from robostream_skills.grasping.pick_checks import listing, set_aside
from robostream_skills.motion.reach import strain
from robostream_skills.pushing.lanes import Lane
from robostream_skills.pushing.pusher import RUN_UP, Push, pushes_along
from robostream_skills.pushing.routes import Leg, routes

FORCE_LIMIT = 40.0  # N: enough for 2 kg on a grippy table
_GIVE = 0.012  # m by which an arm may bend under that force
_SPEED = 0.08  # m/s, at which nothing slides on by itself
_SLACK = 0.003  # m short at which a stop is left to the next look
_HOVER = 0.04  # m between the tool and what is near, where free motions start and end
_NEIGHBOURHOOD = 0.04  # m
_RETRIES = 2  # of a stroke that knocks
_UNWIELDY = 4
_TRIES = 4  # programs for one route
_HALF_TURN = Pose.at((0, 0, 0), math.pi)


@dataclass(frozen=True, eq=False)
class Way:
    """The thing, and the pushes that take it to ``end``. There are none if it is there."""

    thing: Thing
    pushes: tuple[Push, ...]

    @property
    def end(self) -> Solid:
        return self.pushes[-1].leg.end if self.pushes else self.thing.solid


def find_way(world: World, thing: Thing, ends: Iterable[Solid]) -> Way | Refusal:
    """The best way to the first end that has one; or else the refusal that is easiest to lift."""
    refusals = []
    for found in (found for end in ends for found in _ways_to(world, thing, end)):
        if isinstance(found, Way):
            return found
        refusals.append(found)
    nowhere = Refusal(f"there is no free spot for {world.name(thing.id)} within reach", (thing.id,))
    return min(refusals, key=partial(_hardship, world), default=nowhere)


def _ways_to(world: World, thing: Thing, end: Solid) -> Iterator[Way | Refusal]:
    for route in routes(thing.solid, end):
        if all(is_in_work_area(world, leg.end) for leg in route[:-1]):
            found = [_best_push(world, thing, leg) for leg in route]
            refusals = [refusal for refusal in found if isinstance(refusal, Refusal)]
            pushes = tuple(push for push in found if isinstance(push, Push))
            yield max(refusals, key=partial(_hardship, world)) if refusals else Way(thing, pushes)


def _hardship(world: World, refusal: Refusal) -> float:
    """How many things must be set aside to lift it. One that must be pushed itself counts for several."""
    if len(refusal.remedies) != len(refusal.objects):
        return math.inf
    return sum(1 if any(possible_grasps(world, world[id])) else _UNWIELDY for id in refusal.objects)


def _best_push(world: World, thing: Thing, leg: Leg) -> Push | Refusal:
    refusals = []
    for push in pushes_along(world, leg):
        if (refusal := _against(world, thing, push)) is None:
            return push
        refusals.append(refusal)
    tips = Refusal(f"{world.name(thing.id)} is so narrow that a push would tip it over", (thing.id,))
    return min(refusals, key=partial(_hardship, world), default=tips)


def _against(world: World, thing: Thing, push: Push) -> Refusal | None:
    name, own, lane = world.name(thing.id), (thing.id,), Lane.of(world, push)
    for zone in (zone for zone in world.cell.keep_out if lane.is_blocked_by(zone.solid)):
        return Refusal(f"to push {name}, it or the hand would enter the keep-out volume '{zone.name}'", own)
    if blockers := lane.blockers(world, {thing.id, *(t.id for t in world.resting_on(thing.id))}):
        are = "is" if len(blockers) == 1 else "are"
        return set_aside(world, blockers, f"{listing(world, blockers)} {are} in the way of pushing {name}")
    above = (tool.shifted((0, 0, _rise(world, thing, tool))) for tool in (push.start, push.end))
    if not all(_in_reach(world, tool) for tool in (push.start, push.end, *above)):
        return Refusal(f"the arm cannot reach behind {name} to push it there", own)
    return None


def is_in_work_area(world: World, solid: Solid) -> bool:
    low, high = work_area(world.cell)
    return bool(np.all(solid.center[:2] >= low) and np.all(solid.center[:2] <= high))


def _in_reach(world: World, tool: Pose) -> bool:
    return any(can_reach(world.robot, pose, world.table_height) for pose in (tool, tool @ _HALF_TURN))


def programs(world: World, way: Way) -> Iterator[Program]:
    """A few for each route to the way's end, as only a motion planner can tell which the arm can follow."""
    for other in _ways_to(world, way.thing, way.end):
        if isinstance(other, Way):
            yield from islice(_programs_along(world, other), _TRIES)


def _programs_along(world: World, way: Way) -> Iterator[Program]:
    """First with the best hold of the hand on every leg, then with the second best on each, and so on."""
    options = [list(_holds(world, way.thing, push.leg)) for push in way.pushes]
    for ranks in sorted(product(*(range(len(holds)) for holds in options)), key=lambda r: len(set(r))):
        phases = (_phases(world, way.thing, holds[rank]) for holds, rank in zip(options, ranks, strict=True))
        yield (Open("close the fingers", 0.0), *chain.from_iterable(phases), Move("return home"))


def _holds(world: World, thing: Thing, leg: Leg) -> Iterator[Push]:
    """The hand pushes as well with either side. It takes the one that strains the arm less first."""
    for push in pushes_along(world, leg):
        if _against(world, thing, push) is None:
            sides = (push, Push(leg, push.start @ _HALF_TURN, push.end @ _HALF_TURN))
            yield from sorted(sides, key=lambda side: strain(world.robot, side.start))


def _phases(world: World, thing: Thing, push: Push) -> list[Phase]:
    name, start, end = world.name(thing.id), push.start, push.end
    shift = push.leg.end.pose @ thing.solid.pose.inverse()
    moves = {t.id: t.solid.moved(shift @ t.solid.pose) for t in (thing, *world.resting_on(thing.id))}
    touching, back = frozenset({*moves, TABLE}), -push.leg.shift / push.leg.length
    return [
        Move(f"move behind {name}", start.shifted((0, 0, _rise(world, thing, start)))),
        Move(f"reach down behind {name}", start, True, 0.15, frozenset({TABLE}), BUMP, 0.003),
        Stroke(
            f"push {name}",
            end,
            FORCE_LIMIT,
            _SPEED,
            touching,
            moves,
            slack=_SLACK,
            give=_GIVE,
            retries=_RETRIES,
            blocked=f"{FORCE_LIMIT:g} N do not move it, so it is too heavy, fixed or caught on something",
        ),
        Lift("back off", RUN_UP, touching, tuple(back)),
        Lift("rise", _rise(world, thing, end), touching),
    ]


def _rise(world: World, thing: Thing, tool: Pose) -> float:
    near = [thing, *world.resting_on(thing.id), *world.near(tool.position, _NEIGHBOURHOOD)]
    return max(other.solid.top for other in near) + _HOVER - float(tool.position[2])
