"""Stages that are reached only to settle a doubt."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from robostream_bt.geometry.ambiguity import turned_to_show
from robostream_bt.goals import Stage
from robostream_bt.memory import Relation, Thing, World
from robostream_bt.memory.contact import TOUCHING
from robostream_bt.planning.agenda import is_met
from robostream_bt.planning.doubts import Doubt, Test
from robostream_bt.planning.search import NoPlanError, find_plan
from robostream_bt.planning.skill import Skills
from robostream_bt.relations.support import is_flat

#: The name of the snapshot that has an inspection's places.
PLACES = "its spot"
_BACK = 0.01  # m
_TIGHT = 0.003  # m


@dataclass(frozen=True)
class Inspection:
    """The stage that shows what is in doubt, and the one that then puts things back as they were.

    Attributes:
        look, undo: either is empty once it is over.
        places: what their ``restored`` relations refer to.
    """

    doubt: Doubt
    look: Stage
    undo: Stage = ()
    places: Mapping[str, Thing] = field(default_factory=dict)

    @property
    def stages(self) -> tuple[Stage, ...]:
        return tuple(filter(None, (self.look, self.undo)))

    def is_undone(self, world: World) -> bool:
        """What is back at its spot is not gripped again for its heading, which might knock a neighbour."""
        return is_met(world, self.undo) or (
            bool(self.places)
            and all(
                world[id].placed and math.dist(world[id].solid.center, was.solid.center) < _BACK
                for id, was in self.places.items()
            )
        )


def first_possible(
    world: World, doubts: Sequence[Doubt], goal: Sequence[Stage], skills: Skills
) -> tuple[Inspection | None, list[Doubt]]:
    """An inspection for which there is a plan, and the doubts before its own, for which there is none."""
    for number, doubt in enumerate(doubts):
        for inspection in _inspections(world, doubt, goal):
            imagined = replace(world, snapshots={**world.snapshots, PLACES: inspection.places})
            with suppress(NoPlanError):
                find_plan(imagined, [*inspection.stages, ()], skills)
                return inspection, list(doubts[:number])
    return None, list(doubts)


def _inspections(world: World, doubt: Doubt, goal: Sequence[Stage]) -> Iterator[Inspection]:
    """The gentlest first. A doubt that is not grave is worth no tray's being moved, and seldom a push."""
    thing, own = world[doubt.subject], (doubt.subject,)
    if doubt.test is Test.OPEN:
        yield Inspection(doubt, (Relation("open", own),), (Relation("closed", own),))
    elif doubt.test is Test.TURN:
        turned = replace(thing, solid=turned_to_show(thing.solid, world.camera.position))
        yield Inspection(doubt, _restored([thing.id]), places={thing.id: turned})
    elif doubt.test is not Test.NONE and (doubt.grave or not is_flat(thing)):
        if not any(Relation("pushed", own) in stage for stage in goal):
            pile = {each.id: each for each in _pile(world, thing)}
            if doubt.test is Test.LIFT and all(_can_go_back(world, each, pile) for each in pile.values()):
                yield Inspection(doubt, (Relation("held", own),), _restored(list(pile)), pile)
            yield Inspection(doubt, (Relation("held", own),))
        if doubt.grave or doubt.test is Test.REMOVE:
            yield Inspection(doubt, (Relation("pushed", own),))


def _can_go_back(world: World, thing: Thing, pile: Mapping[str, Thing]) -> bool:
    """Not if its shape is a guess, or if it would have to be lowered right against a neighbour."""
    solid = thing.solid
    near = (it for it in world.around(solid, _TIGHT) if it.id not in (*pile, *thing.supports))
    beside = (it.solid for it in near if it.solid.top > solid.bottom + TOUCHING and it.cover != thing.id)
    return not solid.shape.is_rough and all(it.footprint.distance(solid.footprint) > _TIGHT for it in beside)


def _restored(ids: Sequence[str]) -> Stage:
    return tuple(Relation("restored", (id, PLACES)) for id in ids)


def _pile(world: World, thing: Thing) -> Iterator[Thing]:
    """The object, and all that must come off before it can be lifted."""
    yield thing
    for load in world.resting_on(thing.id):
        if load.solid.bottom > thing.solid.bottom:
            yield from _pile(world, load)
