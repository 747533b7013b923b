"""The doubts about where an object is that a name asks for, and that is not plainly in view."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterable, Iterator

import numpy as np

from robostream_bt.geometry.colors import SHADED, color_word
from robostream_bt.goals.nouns import is_called
from robostream_bt.language.lexicon import NOUNS
from robostream_bt.memory import TABLE, Thing, World
from robostream_bt.memory.blind_spots import SIDES, BlindSpots
from robostream_bt.perception import Observation
from robostream_bt.perception.stray_colors import showing
from robostream_bt.planning.appearances import (
    is_borne_unseen,
    is_lump,
    is_shut,
    is_unclear,
    may_be_hollow,
    may_be_several,
    may_cover,
    middle,
)
from robostream_bt.planning.doubts import Doubt, Test
from robostream_bt.relations.support import is_flat
from robostream_bt.robot.area import work_area

_WORTH_SEEKING = SIDES[3]
_VIEW_SPAN = 0.4  # m that a close view takes in each way
_SHADES = {"white", "grey", "black"}  # which show on any object, as gloss or shadow
_GUESSES = 3  # of a model's, that are looked at


def of_tints(world: World, tinted: Iterable[tuple[str, str]]) -> Iterator[Doubt]:
    """Objects that have shown another colour than their own, each with that colour's word."""
    for id, color in tinted:
        if (thing := world.things.get(id)) and thing.placed and not (thing.lifted or thing.fixed):
            cause = f"something {color} shows at {world.name(id)}"
            test = Test.VIEW if is_flat(thing) else Test.SHIFT
            yield Doubt(id, test, f"what is {color}", cause, False, True, middle(thing))


def of_namesakes(world: World, name: str) -> Iterator[Doubt]:
    """Those that another view may show to be what it names, or not: a model's best guesses, or by colour."""
    colors = colors_in(name)
    guesses = sorted(
        (score, thing.id)
        for thing in world.placed
        for word, score in (thing.names.scores if thing.names else ())
        if word in name
    )[: -_GUESSES - 1 : -1]
    alike = sorted((it for it in world.placed if it.color in colors), key=lambda it: not may_be_several(it))
    things = [world[id] for _, id in guesses] or alike
    for thing in things if world.further_cameras else ():
        cause = f"{world.name(thing.id)} could be '{name}'"
        yield Doubt(
            thing.id, Test.VIEW, f"where '{name}' is", cause, False, True, middle(thing), bool(guesses)
        )


def of_shadows(world: World, name: str) -> Iterator[Doubt]:
    """Objects of its shape that have the colour which it would have in a shadow, as in the arm's own."""
    darker = " ".join(SHADED.get(color_word(word) or "", word) for word in name.split())
    for thing in world.placed if world.further_cameras and darker != name else ():
        if is_called(darker, thing) and not (thing.lifted or thing.fixed):
            cause = f"{world.name(thing.id)} could be '{name}' in a shadow"
            yield Doubt(thing.id, Test.SHIFT, f"where '{name}' is", cause, False, True, middle(thing))


def of_lookalikes(world: World, name: str) -> Iterator[Doubt]:
    """Objects of its colour whose shape is not clear where they stand."""
    colors = colors_in(name)
    for thing in world.placed:
        if thing.color in colors and is_unclear(thing) and not thing.lifted:
            cause = f"{world.name(thing.id)} could be '{name}'"
            yield Doubt(thing.id, Test.SHIFT, f"where '{name}' is", cause, False, True)


def of_bearers(world: World, name: str) -> Iterator[Doubt]:
    """An object that stands on nothing known shows that there is one more."""
    for thing in filter(is_borne_unseen, world.placed):
        cause = f"'{name}' could be what bears {world.name(thing.id)}"
        yield Doubt(thing.id, Test.SHIFT, f"where '{name}' is", cause, False, True)


def of_sought(world: World, name: str, blind: BlindSpots, opened: Collection[str] = ()) -> Iterator[Doubt]:
    """Where an object of that name could be, the likeliest place first."""
    claim = f"where '{name}' is"
    yield from of_namesakes(world, name)
    yield from of_shadows(world, name)
    yield from of_bearers(world, name)
    yield from of_lookalikes(world, name)
    for thing in filter(may_be_several, world.placed if world.further_cameras else ()):
        cause = f"'{name}' could be a part of {world.name(thing.id)}"
        yield Doubt(thing.id, Test.VIEW, claim, cause, False, True, middle(thing))
    for spot in blind.largest(world):
        free = spot.blocker != spot.surface and not world.resting_on(spot.blocker)
        if free or world.further_cameras:
            cause = f"'{name}' could be {spot.text(world)}"
            yield Doubt(spot.blocker, Test.LIFT if free else Test.VIEW, claim, cause, False, True, spot.place)
    yield from of_oversights(world, claim, f"'{name}'")
    for thing in (thing for thing in world.placed if thing.id not in opened and is_shut(world, thing)):
        yield Doubt(thing.id, Test.OPEN, claim, f"'{name}' could be in {world.name(thing.id)}", False, True)
    for thing in sorted(_covers(world, name), key=may_be_hollow):
        if not thing.lifted and (may_be_hollow(thing) or not world.resting_on(thing.id)):
            cause = f"'{name}' could be under {world.name(thing.id)}"
            yield Doubt(thing.id, Test.LIFT, claim, cause, False, True)


def of_oversights(world: World, claim: str, what: str) -> Iterator[Doubt]:
    """The first camera may miss what is small, flat or of the table's colour."""
    for place in _overview(world) if world.further_cameras else ():
        yield Doubt(TABLE, Test.VIEW, claim, f"{what} could have been overlooked", False, True, place)


def colors_in(name: str) -> set[str]:
    return set(filter(None, map(color_word, name.split())))


def _covers(world: World, name: str) -> Iterator[Thing]:
    """What could have it underneath. A marker is flat enough to lie under anything that is broad."""
    flat = any(word in NOUNS and NOUNS[word] == NOUNS["marker"] for word in name.split())
    for thing in world.placed:
        broad = thing.solid.footprint.area > _WORTH_SEEKING**2 and not (thing.fixed or is_flat(thing))
        if may_cover(thing) or (flat and broad):
            yield thing


def is_worth_seeking(world: World, name: str, seen: Observation) -> bool:
    """Whether more than a slip of the tongue is likely: something looks like it, or could hide it."""
    blind = BlindSpots.of(world)
    roomy = {spot.blocker for spot in blind.largest(world) if spot.side >= _WORTH_SEEKING}
    colors = colors_in(name)
    roomy |= {thing.id for thing in world.placed if is_lump(thing)}
    if any(of_shadows(world, name)) or any(showing(seen, color) for color in colors - _SHADES):
        return True
    roomy |= {thing.id for thing in _covers(world, name) if not may_cover(thing)}
    return any(
        each.nearer
        or each.test in (Test.SHIFT, Test.OPEN)
        or each.subject in roomy
        or world[each.subject].color in colors
        for each in of_sought(world, name, blind)
        if each.subject != TABLE and (each.test is not Test.LIFT or each.subject in roomy)
    )


def _overview(world: World) -> list[tuple[float, ...]]:
    """Places on the table whose close views together take in the work area."""
    xs, ys = (
        np.linspace(low, high, 2 * math.ceil((high - low) / _VIEW_SPAN) + 1)[1::2].tolist()
        for low, high in zip(*work_area(world.cell), strict=True)
    )
    return [(x, y, world.table_height) for x in xs for y in ys]
