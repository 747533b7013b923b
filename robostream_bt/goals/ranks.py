"""Picks the tallest, the nearest or the second from the left, and all that tie with it."""

from __future__ import annotations

import numpy as np

from robostream_bt.goals.nouns import is_loose
from robostream_bt.language.selector import Ranking
from robostream_bt.language.words import NotUnderstoodError
from robostream_bt.memory import Presence, Thing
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

#: The share by which sizes must differ for one object to be called small, or tall, beside another.
_PLAINLY = 0.07
_SLENDER = 1.3  # times its next longest side: what is long in itself, however it stands

Ranked = tuple[list[Thing], bool, list[str]]


def ranked(
    known: Knowledge, things: list[Thing], ranking: Ranking, origin: Thing | None, wanted: int
) -> Ranked:
    """The ``wanted`` number of them, or with 0 all that tie; whether more tie; and the deciding facts."""
    if ranking.measure == "distance":
        origin = origin or landmark(known.world, CAMERA)
    own = {origin.id, origin.joint and origin.joint.parent} if origin else set()
    things = [thing for thing in things if thing.id not in own and thing.presence is not Presence.LOST]
    skips_held = things[2:] and ranking.measure not in SIZES and not known.acting
    held = [thing for thing in things if skips_held and thing.presence is Presence.HELD]
    things = _competing(known, [thing for thing in things if all(thing is not it for it in held)], ranking)
    if not things:
        return [], False, []
    if known.acting and ranking.of_two and len(things) < 2:
        raise NotUnderstoodError(f"cannot understand '{ranking}' of {known.the(*things)} alone")
    if ranking.measure == "middle":
        return _middle(known, things, max(wanted, 1))
    if ranking.half and not wanted and ranking.measure == "across":
        return [each for each in things if ranking.sign * measured(known, "across", each) > 0], False, []
    if ranking.half and not wanted and ranking.measure == "away" and not known.acting:
        raise NotUnderstoodError("nothing says in front of what, or behind what")
    row = in_order(known, things, ranking, origin)
    if ranking.plain and ranking.measure in (*SIZES, "away") and not wanted:
        return _at_that_end(known, row, ranking), False, []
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
            tied += [by_gap] * known.acting
    if ranking.measure in SIZES and (partial := [it for it in row if it.partial]) and row[1:]:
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
    plainly = _PLAINLY * max(one, other) if ranking.plain and ranking.measure in SIZES else 0.0
    return abs(one - other) <= max(TIE, plainly)


def _competing(known: Knowledge, things: list[Thing], ranking: Ranking) -> list[Thing]:
    """Levels are those of a tower. What is called tall or long must be so, or more so than its rivals."""
    stacked = [thing for thing in things if is_stacked(known.world, thing)]
    if ranking.measure == "level" or (known.acting and ranking.measure == "bottom"):
        return stacked or (things if known.acting or not ranking.half else [])
    if ranking.measure == "middle" and known.acting and len(stacked) > 2:
        return stacked
    if ranking.plain and ranking.sign > 0 and ranking.measure in ("height", "length") and things:
        row = in_order(known, things, ranking, None)
        if are_level(known, ranking, row[0], row[-1], None):
            return [thing for thing in things if _stands_out(known, thing, ranking.measure)]
    return things


def _stands_out(known: Knowledge, thing: Thing, measure: str) -> bool:
    """Whether it is tall or long for its own shape, or beside most of the other objects."""
    *_, middle, longest = sorted(thing.solid.shape.size)
    others = [
        measured(known, measure, it)
        for it in known.world.things.values()
        if is_loose(it) and it.id != thing.id
    ]
    usual = [measured(known, "width", thing), *([float(np.median(others))] if others else [])]
    return longest > _SLENDER * middle or measured(known, measure, thing) * (1 - _PLAINLY) > min(usual)


def _at_that_end(known: Knowledge, row: list[Thing], ranking: Ranking) -> list[Thing]:
    """The "small cubes" are those nearer the smallest than the largest."""
    sizes = [measured(known, ranking.measure, thing) for thing in row]
    return [
        thing
        for thing, size in zip(row, sizes, strict=True)
        if abs(size - sizes[0]) < abs(size - sizes[-1]) - TIE
        or are_level(known, ranking, thing, row[0], None)
    ]


def _middle(known: Knowledge, things: list[Thing], wanted: int) -> Ranked:
    """Along whichever way they are most spread out."""
    if len(things) < wanted + 2:
        if known.acting:
            return things, len(things) > wanted, []
        raise UndecidedError("there are too few for one to be in the middle", *things)
    spread = {
        way: np.ptp([measured(known, way, each) for each in things]) for way in ("across", "away", "top")
    }
    if known.acting and all(is_stacked(known.world, thing) for thing in things):
        spread["top"] = np.inf
    ranking = Ranking(max(spread, key=spread.__getitem__), rank=(len(things) - wanted) // 2 + 1)
    odd = (len(things) - wanted) % 2
    chosen, tied, _ = ranked(known, things, ranking, None, wanted + odd)
    return chosen, tied or bool(odd), []
