"""Picks the tallest, the nearest or the second from the left, and all that tie with it."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from robostream_bt.asking.english.terms import Ranking
from robostream_bt.goals.english.words import NotUnderstoodError
from robostream_bt.memory import Presence, Thing, containers
from robostream_bt.relations.finding import UndecidedError
from robostream_bt.relations.knowledge import Knowledge
from robostream_bt.relations.measures import (
    CAMERA,
    IN_LINE,
    SIZES,
    TIE,
    figure,
    gap,
    landmark,
    measured,
    offset,
)
from robostream_bt.relations.support import is_stacked


def ranked(
    known: Knowledge, things: list[Thing], ranking: Ranking, origin: Thing | None, wanted: int
) -> tuple[list[Thing], bool, list[str]]:
    """The ``wanted`` number of them, or with 0 all that tie; whether more tie; and the deciding facts."""
    if ranking.measure == "distance":
        origin = origin or landmark(known.world, CAMERA)
    own = origin and containers.housing_of(known.world, origin)
    things = [
        thing
        for thing in things
        if thing is not origin and thing is not own and thing.presence is not Presence.LOST
    ]
    held = [
        it for it in things if it.presence is Presence.HELD and ranking.measure not in SIZES and things[2:]
    ]
    things = [thing for thing in things if thing.id not in {each.id for each in held}]
    if ranking.half and not wanted and ranking.measure == "across":
        return [each for each in things if ranking.sign * measured(known, "across", each) > 0], False, []
    if ranking.measure == "middle":
        return _middle(known, things, max(wanted, 1))
    if ranking.half and not wanted and ranking.measure == "away":
        raise NotUnderstoodError("the question does not say in front of what, or behind what")
    if ranking.half and ranking.measure in ("top", "bottom"):
        things = [thing for thing in things if is_stacked(known.world, thing)]
    row = in_order(known, things, ranking, origin)
    chosen = row[ranking.rank - 1 :][: max(wanted, 1)]
    tied = [each for each in row if any(are_level(known, ranking, each, it, origin) for it in chosen)]
    shown = row if len(row) == 2 and ranking.rank == 1 else tied
    facts = list(filter(None, (figure(known, ranking.measure, thing, origin) for thing in shown)))
    facts += [f"that leaves out {known.the(thing)}, which is in the gripper" for thing in held]
    if origin and chosen and known.has(origin) and ranking.rank == 1:
        by_gap = max(row, key=lambda thing: ranking.sign * gap(thing.solid, origin.solid))
        lead = ranking.sign * (gap(by_gap.solid, origin.solid) - gap(chosen[0].solid, origin.solid))
        if lead > TIE and all(by_gap is not thing for thing in tied):
            facts.append(f"that is between centres; by the gap between them it would be {known.the(by_gap)}")
    if ranking.measure in SIZES and (partial := [it for it in row if it.id in known.partial]) and row[1:]:
        facts.append(f"not every side of {known.the(*partial)} is in view, so that is uncertain")
    return tied, bool(wanted) and len(tied) > len(chosen), facts


def in_order(known: Knowledge, things: list[Thing], ranking: Ranking, origin: Thing | None) -> list[Thing]:
    """The most first. Raises UndecidedError if the place of one is not known."""
    return sorted(things, key=lambda thing: -ranking.sign * measured(known, ranking.measure, thing, origin))


def are_level(known: Knowledge, ranking: Ranking, first: Thing, second: Thing, origin: Thing | None) -> bool:
    """Whether they tie. Perspective leans a tower in the picture, but none of it is further left."""
    one, other = (measured(known, ranking.measure, thing, origin) for thing in (first, second))
    if ranking.measure in ("across", "away"):
        apart = [abs(offset(known.world, side, first, second)) for side in ("left", "back")]
        if max(apart) < IN_LINE:
            return True
    return abs(one - other) <= TIE


def _middle(known: Knowledge, things: list[Thing], wanted: int) -> tuple[list[Thing], bool, list[str]]:
    """Along whichever way they are most spread out."""
    if len(things) < wanted + 2:
        raise UndecidedError("there are too few for one to be in the middle", *things)
    spread = {
        way: np.ptp([measured(known, way, each) for each in things]) for way in ("across", "away", "top")
    }
    ranking = Ranking(max(spread, key=spread.__getitem__), rank=(len(things) - wanted) // 2 + 1)
    odd = (len(things) - wanted) % 2
    chosen, tied, _ = ranked(known, things, replace(ranking, half=False), None, wanted + odd)
    return chosen, tied or bool(odd), []
