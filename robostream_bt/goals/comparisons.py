"""Whether a constraint is true of an object, given the others that it names."""

from __future__ import annotations

from robostream_bt.language.selector import NEARER_TO, SAME_AS, WITHIN, Constraint
from robostream_bt.memory import Thing
from robostream_bt.relations import predicate_of
from robostream_bt.relations.evaluation import judge
from robostream_bt.relations.finding import Finding, UndecidedError
from robostream_bt.relations.knowledge import Knowledge
from robostream_bt.relations.measures import (
    IN_LINE,
    MEASURES,
    SIDES,
    TIE,
    figure,
    gap,
    measured,
    offset,
    relative,
)
from robostream_bt.relations.position import SIDE_PREDICATES


def noun_of(thing: Thing) -> str:
    return thing.name.removeprefix(f"{thing.color} ")


def finding_of(known: Knowledge, constraint: Constraint, thing: Thing, *others: Thing) -> Finding:
    name, detail = constraint.name, constraint.detail
    try:
        if name == SAME_AS:
            return _same(str(detail), known, thing, *others)
        if constraint.ranking:
            return _more(constraint.ranking.measure, constraint.ranking.sign, known, thing, *others)
        if name == WITHIN:
            return _within(float(detail), known, thing, *others)
        if name == NEARER_TO:
            return _nearer_to(known, thing, *others)
    except UndecidedError as undecided:
        return Finding(None, undecided.cause)
    values = (*others, thing) if constraint.converse else (thing, *(others or [str(detail)] * bool(detail)))
    found = judge(known, name, *values)
    if not (constraint.directly and found):
        return found
    if predicate_of(known.world, name).direction and not constraint.converse:
        return _next_on_side(name, known, thing, *others)
    return Finding(judge(known, name, *values, strictly=True).holds if others else True, found.fact)


def _next_on_side(name: str, known: Knowledge, thing: Thing, other: Thing) -> Finding:
    """Squarely on that side, with nothing nearer there."""
    if not (squarely := judge(known, name, thing, other, strictly=True)):
        return Finding(squarely.holds, judge(known, name, thing, other).fact)
    side = next(side for side, predicate in SIDE_PREDICATES.items() if predicate.name == name)
    there = [each for each in known.world.placed if judge(known, name, each, other, strictly=True)]
    first = min(offset(known.world, side, each, other) for each in there)
    return Finding(offset(known.world, side, thing, other) < first + IN_LINE, relative(known, thing, other))


def _more(measure: str, sign: int, known: Knowledge, thing: Thing, other: Thing, *origin: Thing) -> Finding:
    if measure in ("across", "away"):
        side = next(name for name, way in SIDES.items() if way[measure == "away"] == sign)
        return judge(known, SIDE_PREDICATES[side].name, thing, other)
    lead = sign * (measured(known, measure, thing, *origin) - measured(known, measure, other, *origin))
    fact = " and ".join(figure(known, measure, each, *origin) for each in (thing, other))
    return Finding(lead > TIE, fact + ", which is too close to tell apart" * (abs(lead) <= TIE))


def _nearer_to(known: Knowledge, thing: Thing, first: Thing, second: Thing) -> Finding:
    near, far = (measured(known, "distance", thing, other) for other in (first, second))
    fact = f"{figure(known, 'distance', thing, first)} and {known.length(far)} from {known.the(second)}"
    return Finding(near < far - TIE, fact + ", which is too close to tell apart" * (abs(near - far) <= TIE))


def _same(attribute: str, known: Knowledge, first: Thing, second: Thing) -> Finding:
    if attribute in MEASURES:
        ways = ("length", "thickness", "size") if attribute == "size" else (attribute,)
        same = all(abs(measured(known, way, first) - measured(known, way, second)) <= TIE for way in ways)
        return Finding(same, " and ".join(figure(known, attribute, each) for each in (first, second)))
    same = first.color == second.color if attribute == "colour" else noun_of(first) == noun_of(second)
    return Finding(same, f"they are {known.the(first, second)}")


def _within(limit: float, known: Knowledge, thing: Thing, other: Thing) -> Finding:
    centres, apart = measured(known, "distance", thing, other), gap(thing.solid, other.solid)
    fact = f"{figure(known, 'distance', thing, other)} between centres, with a gap of {known.length(apart)}"
    return Finding(True if centres <= limit else False if apart > limit else None, fact)
