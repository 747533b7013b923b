"""What stands between a stage that seems to hold and the claim that it does."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto

import shapely

from robostream_bt.geometry import WALL, Kind, Solid
from robostream_bt.geometry.ambiguity import is_standing_vessel
from robostream_bt.geometry.cavities import cavities, floor_of
from robostream_bt.geometry.symmetry import SAME_SIDE
from robostream_bt.goals import Stage
from robostream_bt.goals.nouns import is_called
from robostream_bt.goals.scope import Quantifier
from robostream_bt.memory import TABLE, Presence, Relation, Thing, World
from robostream_bt.memory.blind_spots import SIDES, BlindSpots
from robostream_bt.memory.contact import TOUCHING, contains, is_over, overlap
from robostream_bt.memory.likeness import have_one_color
from robostream_bt.perception.bodies.open_vessels import is_open_vessel
from robostream_bt.perception.chromaticity import color_names
from robostream_bt.planning.appearances import (
    is_lump,
    is_recognised,
    is_shut,
    is_unclear,
    may_be_a_stack,
    may_be_hollow,
    may_cover,
    middle,
)
from robostream_bt.relations import Aspect, evaluate, predicate_of, write
from robostream_bt.robot.occlusion import occluded

#: With no object to go by, the side (m) of the smallest cube that must be ruled out even where it is hard to.
_ANY_OBJECT = SIDES[1]
_MORE_LIGHT = 1.2  # times, with which what is white in the arm's shadow would show as white
_BUMP = 0.5  # share of an outline
_STEEP = math.tan(math.radians(25))  # of a line of sight, from the vertical
_BESIDE = 0.1  # m from an object within which the hand that takes it may meet another


class Test(Enum):
    """What could be done with an object to settle a doubt."""

    LIFT = auto()  # look under and behind it, and put it back
    SHIFT = auto()  # take it to where it is seen whole and alone
    REMOVE = auto()  # take or push it out of the way
    TURN = auto()
    OPEN = auto()
    VIEW = auto()  # only look at it from another side
    NONE = auto()


@dataclass(frozen=True)
class Doubt:
    """One thing that is not known.

    Attributes:
        subject: the id of the object that the ``test`` is done to.
        claim, cause: what cannot be confirmed, and why.
        grave: the run fails unless it is settled. Any other is only of a smaller object than those that
            were found, or of something that nothing points to, and is settled if it can be.
        blocking: no step towards the goal is of use until it has been looked into.
        place: what a further camera should look at first, if a view could settle it.
        nearer: it wants one closer look at what the first camera shows, and no other sides.
        once: one view will do.
    """

    subject: str
    test: Test
    claim: str
    cause: str
    grave: bool = True
    blocking: bool = False
    place: tuple[float, ...] | None = None
    nearer: bool = False
    once: bool = False

    @property
    def key(self) -> tuple[str, Test]:
        return self.subject, self.test

    def __str__(self) -> str:
        return f"could not confirm {self.claim}: {self.cause}"


def needs_blind_spots(world: World, stage: Stage) -> bool:
    things = (world.things.get(id) for relation in stage for id in relation.arguments)
    lost = any(thing and thing.presence is Presence.LOST for thing in things)
    return lost or any(relation.name == "clear" for relation in stage)


def of_stage(world: World, stage: Stage, blind: BlindSpots | None) -> Iterator[Doubt]:
    """The doubts about its own relations."""
    world = replace(world, intent=stage)
    for relation in stage:
        thing, claim = world[relation.arguments[0]], write(world, relation)
        aspect, found = predicate_of(world, relation.name).aspect, evaluate(world, relation)
        for lost in filter(None, map(world.things.get, relation.arguments)):
            if lost.presence is Presence.LOST and blind is not None:
                yield from _of_lost(world, lost, blind)
        if not all(world[id].certain for id in relation.arguments if id in world.things):
            continue  # search knows how to make a pose certain
        if found.holds is None and aspect is Aspect.SUPPORT:
            yield Doubt(thing.id, Test.SHIFT, claim, found.fact, blocking=True)
        elif found.holds is None and (aspect is Aspect.ORIENTATION or relation.name == "clear"):
            shows = thing.ambiguous and not is_standing_vessel(thing.solid)
            test = Test.TURN if shows and aspect is Aspect.ORIENTATION else Test.NONE
            yield Doubt(thing.id, test, claim, found.fact, blocking=True, place=middle(thing))
        elif found and relation.name == "clear" and blind is not None:
            for load in _may_rest_on(world, thing):
                cause = f"{world.name(load.id)} may stand on a part of {world.name(thing.id)}"
                yield Doubt(load.id, Test.SHIFT, claim, cause)
            for load in _lost_on(world, thing):
                cause = f"{world.name(load.id)} was lost as it was being taken off"
                yield Doubt(thing.id, Test.NONE, claim, cause, place=middle(load))
            if _has_a_bump(thing):
                cause = f"what stands out of the top of {world.name(thing.id)} may be another object"
                yield Doubt(thing.id, Test.NONE, claim, cause, place=middle(thing))
            yield from _of_space(world, blind, [thing.id], claim, "something", _ANY_OBJECT)
        elif found and relation.name == "open" and (other := _may_be_its_lid(world, thing)):
            cause = f"{world.name(other.id)} may be a lid on {world.name(thing.id)}"
            yield Doubt(thing.id, Test.NONE, claim, cause, place=middle(thing))
        elif found and aspect is Aspect.SUPPORT and (other := _may_lean_on(world, thing)):
            cause = f"{world.name(thing.id)} may lean on {world.name(other.id)}"
            yield Doubt(thing.id, Test.SHIFT, claim, cause, place=middle(thing))
        elif found and relation.name == "in" and _may_lie_across(thing, world[relation.arguments[1]]):
            cause = f"{world.name(thing.id)} may lie across the rim of {world.name(relation.arguments[1])}"
            yield Doubt(thing.id, Test.SHIFT, claim, cause)
        elif found and aspect is Aspect.SUPPORT and (other := _may_stand_in(world, thing)):
            cause = f"{world.name(thing.id)} may stand in {world.name(other.id)}"
            yield Doubt(thing.id, Test.SHIFT, claim, cause, place=middle(thing))
        elif found and aspect is Aspect.SUPPORT and (other := _may_be_its_support(world, thing)):
            cause = f"what seems to be {world.name(thing.id)} may be {world.name(other.id)} itself"
            yield Doubt(thing.id, Test.NONE, claim, cause, place=middle(thing))
        elif found and relation.name == "on" and _hides_its_foot(world, thing):
            yield Doubt(thing.id, Test.SHIFT, claim, f"{world.name(thing.id)} has been seen only from above")
        elif found and _is_guessed(world, relation):
            cause = f"too little of {world.name(thing.id)} has been in view"
            grave = aspect is Aspect.ORIENTATION or is_lump(thing)
            yield Doubt(thing.id, Test.SHIFT, claim, cause, grave, place=middle(thing))
        elif found and aspect is Aspect.ORIENTATION and _is_half_hidden_slope(world, thing):
            cause = f"a part of {world.name(thing.id)} is hidden, and it may lie on another side"
            yield Doubt(thing.id, Test.SHIFT, claim, cause)


def of_undersides(world: World, stage: Stage, colors: Mapping[str, str]) -> Iterator[Doubt]:
    """Lumps that may lie on something of these colours. No lift can tell, as the fingers would take both."""
    for relation in stage:
        thing = world[relation.arguments[0]]
        if relation.name == "on" and thing.id in colors and not (thing.lifted or is_recognised(thing)):
            cause = f"something {colors[thing.id]} shows under {world.name(thing.id)}"
            yield Doubt(thing.id, Test.NONE, write(world, relation), cause)


def of_misses(world: World, stage: Stage, missed: Collection[str]) -> Iterator[Doubt]:
    """Lumps that the fingers have not found as they were seen, and so may be other objects than they seem."""
    for relation in stage:
        thing = world[relation.arguments[0]]
        unheld = thing.id in missed and is_lump(thing) and not thing.lifted
        if unheld and relation.name in ("on", "in") and evaluate(world, relation):
            cause = f"the fingers did not find {world.name(thing.id)} as it was seen"
            yield Doubt(thing.id, Test.SHIFT, write(world, relation), cause)


def of_shapes(world: World, stage: Stage) -> Iterator[Doubt]:
    """The stage's own objects that have not been seen well, and the lumps that stand near them."""
    own = [world[id] for id in dict.fromkeys(id for it in stage for id in it.arguments) if id in world.things]
    own = [thing for thing in own if thing.placed]
    for thing in world.placed if world.further_cameras and world.held is None else ():
        gap = min((thing.solid.footprint.distance(_worked_on(it).footprint) for it in own), default=math.inf)
        lump = thing.askew or thing.solid.shape.is_rough or thing.propped or not thing.supports
        lump &= thing in own or thing.partial or not is_open_vessel(thing.solid)  # Its whole rim has shown.
        # No view shows more of what bears a load.
        half_seen = thing.partial and thing in own and not world.resting_on(thing.id)
        if not (thing.fixed or thing.cover or is_recognised(thing)) and (
            (lump and gap < _BESIDE) or half_seen
        ):
            cause = f"the shape of {world.name(thing.id)} is not clear"
            yield Doubt(thing.id, Test.VIEW, "what it is", cause, False, True, middle(thing))


def _worked_on(thing: Thing) -> Solid:
    """Of a part on a joint, the hand comes near only to the handle."""
    return (thing.joint and thing.joint.handle_on(thing.solid)) or thing.solid


def of_suspects(world: World, ids: Iterable[str]) -> Iterator[Doubt]:
    """Objects that a failure casts doubt on, or whose far side the hand is about to sweep."""
    for id in ids if world.further_cameras and world.held is None else ():
        if (thing := world.things.get(id)) and thing.placed and not thing.fixed:
            cause = f"{world.name(id)} has been seen from one side only"
            yield Doubt(id, Test.VIEW, "what is there", cause, False, True, middle(thing), once=True)


def of_quantifier(
    world: World, quantifier: Quantifier, last: Stage, blind: BlindSpots, opened: Collection[str]
) -> Iterator[Doubt]:
    """Whether there is one more. ``last`` is the last stage that is about its members.

    Args:
        opened: the drawers and vessels that have been seen open.
    """
    claim, another = f"that every {quantifier} has been found", f"one more {quantifier}"
    members = [world[id] for id in quantifier.members]
    # One more that is already where they all go changes nothing.
    ends = {r.arguments[1] for r in last if r.name in ("on", "in") and r.arguments[0] in quantifier.members}
    ends = ends if len(ends) == 1 else set()
    surfaces = [id for id in quantifier.holders or (TABLE, *world.things) if id not in ends]
    least = min(min(thing.solid.shape.size) for thing in members) - SAME_SIDE / 2
    for thing in world.placed:
        name = world.name(thing.id)
        if thing.id in surfaces and thing.id not in opened and is_shut(world, thing):
            yield Doubt(thing.id, Test.OPEN, claim, f"{another} could be in {name}")
        if (
            thing.lifted
            and thing.solid.shape.is_rough
            and quantifier.colors
            and _may_be_or_hold(thing, quantifier)
        ):
            # What stands on another thing comes along when that is lifted.
            cause = f"{name} could be {another} or several, as its shape is not clear"
            yield Doubt(
                thing.id, Test.NONE, claim, cause, thing.id not in quantifier.members, place=middle(thing)
            )
        if may_be_a_stack(thing) and quantifier.noun == "cylinder" and quantifier.colors <= {thing.color}:
            yield Doubt(thing.id, Test.NONE, claim, f"{name} could be two of them", place=middle(thing))
        vessels = (world[id] for id in thing.supports if id in ends and id in world.things)
        leans = any(cavities(it.solid) and _may_lie_across(thing, it) for it in vessels)
        if set(thing.supports or surfaces).isdisjoint(surfaces) and not leans:
            continue
        if thing.id not in quantifier.members and _is_small_and_alike(world, thing, quantifier):
            mixed = not thing.plain or (not thing.lifted and _is_entangled(world, thing))
            test = (Test.NONE if thing.lifted else Test.SHIFT) if mixed else Test.VIEW
            yield Doubt(thing.id, test, claim, f"{name} could be {another}", mixed, place=middle(thing))
        if thing.lifted:
            continue
        if thing.id not in quantifier.members and _may_be_one_in_shade(thing, quantifier):
            cause = f"{name} could be {another} in a shadow"
            yield Doubt(thing.id, Test.SHIFT, claim, cause, place=middle(thing))
        if thing.id not in quantifier.members and _may_be_or_hold(thing, quantifier):
            what = "too little of it has been in view" if thing.partial else "its shape is not clear"
            cause = f"{name} could be {another} or several, as {what}"
            yield Doubt(thing.id, Test.SHIFT, claim, cause, place=middle(thing))
        elif may_cover(thing) and (may_be_hollow(thing) or thing.id not in quantifier.members):
            known = thing.solid.shape.kind is Kind.CUP and min(thing.solid.shape.size) > least + WALL
            place = middle(thing) if thing.solid.shape.is_rough else None
            yield Doubt(thing.id, Test.LIFT, claim, f"{another} could be under {name}", known, place=place)
    yield from _of_space(world, blind, surfaces, claim, another, least)


def of_the_way(world: World, blocking: Iterable[str], stages: Sequence[Stage]) -> Iterator[Doubt]:
    """Whether the arm has a way once these objects are elsewhere. The goal's own stay where they are."""
    own = {id for stage in stages for relation in stage for id in relation.arguments}
    for id in blocking:
        if (it := world.things.get(id)) and it.placed and not (it.lifted or it.fixed or id in own):
            yield Doubt(
                id, Test.REMOVE, "a way", f"{world.name(id)} may be all that is in the arm's way", False, True
            )


def _of_lost(world: World, lost: Thing, blind: BlindSpots) -> Iterator[Doubt]:
    name, least = world.name(lost.id), min(lost.solid.shape.size) / 2
    for spot in blind.largest(world):
        if spot.blocker != spot.surface and spot.side >= min(least, SIDES[-1]):
            yield Doubt(
                spot.blocker,
                Test.LIFT,
                f"where {name} is",
                f"{name} could be {spot.text(world)}",
                False,
                True,
                spot.place,
            )


def _of_space(
    world: World, blind: BlindSpots, surfaces: Sequence[str], claim: str, what: str, least: float
) -> Iterator[Doubt]:
    for spot in blind.largest(world, surfaces):
        cause = f"{what} of {spot.side * 1000:.0f} mm could be {spot.text(world)}"
        test = Test.NONE if spot.blocker == spot.surface else Test.LIFT
        yield Doubt(spot.blocker, test, claim, cause, spot.side >= min(least, SIDES[-1]), place=spot.place)


def _is_guessed(world: World, relation: Relation) -> bool:
    """Whether it rests on the hidden part of an object that has stood there from the start."""
    thing = world[relation.arguments[0]]
    by_form = relation.name == "on" or predicate_of(world, relation.name).aspect is Aspect.ORIENTATION
    # A load hides only a top, where a vessel may be open. With none, the underside may not have been seen.
    loaded = bool(world.resting_on(thing.id))
    unseen = not loaded if relation.name == "on" else loaded and is_standing_vessel(thing.solid)
    unseen |= thing.hidden_by is not None
    return by_form and thing.partial and unseen and not thing.lifted


def _hides_its_foot(world: World, thing: Thing) -> bool:
    """A tall body's fit reaches down to what is seen around it, and from above nothing tells against that."""
    solid, sight = thing.solid, world.camera.position - thing.solid.center
    tall = bool(solid.shape.pieces) and solid.height > 2 * max(solid.shape.size[:2])
    steep = math.hypot(*sight[:2]) < _STEEP * sight[2]
    return tall and steep and not (thing.lifted or thing.fixed)


def _is_half_hidden_slope(world: World, thing: Thing) -> bool:
    """A shape with slopes looks much the same on any of them, until its lower edges are seen."""
    others = (it.solid for it in world.placed if it is not thing and it.id not in thing.supports)
    sloped = thing.solid.shape.kind is Kind.PRISM and not thing.lifted
    return sloped and bool(occluded(thing.solid.vertices, world.camera.position, others).any())


def _may_lean_on(world: World, thing: Thing) -> Thing | None:
    """A lump is taken to reach down to its support, which it need not if it touches something else."""
    if thing.lifted or not thing.solid.shape.is_rough:
        return None
    near = (it for it in world.around(thing.solid, TOUCHING) if it.id not in (thing.id, *thing.supports))
    lower = (it for it in near if thing.id not in it.supports and it.solid.shape.kind is not Kind.MARKER)
    return next((it for it in lower if it.solid.footprint.distance(thing.solid.footprint) < TOUCHING), None)


def _may_lie_across(thing: Thing, vessel: Thing) -> bool:
    """A lump is taken to reach down to the floor, which it need not if it is over the wall."""
    if thing.lifted or not thing.solid.shape.is_rough or thing.solid.top < vessel.solid.top:
        return False
    return not any(it.opening.contains(thing.solid.footprint) for it in cavities(vessel.solid))


def _may_stand_in(world: World, thing: Thing) -> Thing | None:
    """A lump around it may be a tray whose floor passes for the table."""
    if thing.lifted or thing.supports != (TABLE,):
        return None
    lumps = (it for it in world.around(thing.solid) if it is not thing and is_lump(it))
    return next((it for it in lumps if is_over(thing.solid, it.solid)), None)


def _may_be_its_support(world: World, thing: Thing) -> Thing | None:
    """A lump that has its support's colour and takes up its room may be that, with a bit of something."""
    supports = (world[id] for id in thing.supports if id in world.things and thing.solid.shape.is_rough)
    alike = (it for it in supports if have_one_color(thing, it) and thing.solid.bottom < it.solid.center[2])
    return next((it for it in alike if is_over(it.solid, thing.solid)), None)


def _may_be_its_lid(world: World, vessel: Thing) -> Thing | None:
    """From above, a lid that hides its vessel passes for a solid that stands in the vessel's place."""
    own = vessel.solid
    near = (it for it in world.around(own) if it is not vessel and not (vessel.fixed or cavities(it.solid)))
    taller = (it for it in near if it.solid.bottom < own.center[2] and it.solid.top > own.top)
    return next((it for it in taller if it.solid.footprint.buffer(TOUCHING).contains(own.footprint)), None)


def _may_rest_on(world: World, thing: Thing) -> list[Thing]:
    """What reaches over it with no gap that has been seen, whatever memory takes for its support.

    A marker may go on under whatever it touches, and a lump's top may be a load's.
    """
    solid = thing.solid
    flat = solid.shape.kind is Kind.MARKER
    area = solid.footprint.buffer(TOUCHING if flat else -SAME_SIDE)
    level = min(floor_of(solid), solid.center[2]) if solid.shape.is_rough else floor_of(solid)
    return [
        it
        for it in world.placed
        if it is not thing and it.id not in thing.supports and it.solid.shape.kind is not Kind.MARKER
        if level < it.solid.top and it.solid.bottom < solid.top + TOUCHING
        if area.intersects(it.solid.footprint) and not _is_one_fixture(thing, it)
        if not contains(it.solid, solid)
    ]


def _lost_on(world: World, thing: Thing) -> list[Thing]:
    """What the fingers have had hold of there, and has not been seen since."""
    lost = (it for it in world.things.values() if it.presence is Presence.LOST and it.lifted)
    return [it for it in lost if is_over(it.solid, thing.solid) and it.solid.top > thing.solid.bottom]


def _is_one_fixture(first: Thing, second: Thing) -> bool:
    """As a drawer and its cabinet are."""
    return any(it.joint and it.joint.parent == other.id for it, other in ((first, second), (second, first)))


def _has_a_bump(thing: Thing) -> bool:
    """Whether it is a lump of which only a small part reaches the top, as a block with a die on it is."""
    solid = thing.solid
    if not is_lump(thing) or cavities(solid):
        return False
    high = shapely.union_all([part.footprint for part in solid.parts if part.top > solid.top - TOUCHING])
    return bool(high.area < _BUMP * solid.footprint.area)


def _is_entangled(world: World, thing: Thing) -> bool:
    """Whether its shape takes up room that another's does, so that one of the two is wrong."""
    others = (it.solid for it in world.around(thing.solid) if it is not thing)
    return any(overlap(thing.solid, other) for other in others if other.shape.kind is not Kind.CUP)


def _may_be_or_hold(thing: Thing, quantifier: Quantifier) -> bool:
    """Whether it has the colour, and may be another shape than it seems, or a heap."""
    colored = quantifier.colors <= {thing.color}
    return colored and is_unclear(thing) and not thing.solid.shape.framed and bool(quantifier.noun)


def _may_be_one_in_shade(thing: Thing, quantifier: Quantifier) -> bool:
    """Whether it has the shape, and would have the colour too in a little more light."""
    lit = color_names(thing.rgb, (_MORE_LIGHT,)) - color_names(thing.rgb, ())
    return bool(lit & quantifier.colors) and is_called(quantifier.noun, thing)


def _is_small_and_alike(world: World, thing: Thing, quantifier: Quantifier) -> bool:
    """From afar, a small cube and a small cylinder look the same."""
    small = max(thing.solid.shape.size) < SIDES[3] and quantifier.colors <= {thing.color}
    return small and world.further_cameras and bool(quantifier.noun)
