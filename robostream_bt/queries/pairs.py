"""Answers questions about pairs and rows of objects."""

from __future__ import annotations

from dataclasses import replace
from itertools import combinations, pairwise

from robostream_bt.errors import InputError
from robostream_bt.goals.comparisons import finding_of
from robostream_bt.goals.ranks import are_level, in_order
from robostream_bt.goals.resolver import (
    one,
    some,
)
from robostream_bt.language.questions.query import Query
from robostream_bt.language.selector import Selector
from robostream_bt.queries.answer import Answer
from robostream_bt.queries.selections import of_all, said, yes_or_no
from robostream_bt.relations.finding import UndecidedError
from robostream_bt.relations.knowledge import Knowledge
from robostream_bt.relations.measures import TIE, measured


def mutual(known: Knowledge, query: Query) -> Answer:
    things, (constraint,) = some(known, replace(query.subject, plural=True)), query.claims[0].constraints
    if len(things) < 2:
        raise InputError(f"this needs two objects, but the question names only {known.the(*things)}")
    either_way = (
        finding_of(known, constraint, first, second) or finding_of(known, constraint, second, first)
        for first, second in combinations(things, 2)
    )
    return yes_or_no(of_all(list(either_way)), *things)


def closest_pair(known: Knowledge, query: Query) -> Answer:
    things, sign = some(known, replace(query.subject, plural=True)), -1 if query.detail else 1
    pairs = [(sign * measured(known, "distance", *pair), pair) for pair in combinations(things, 2)]
    if not pairs:
        raise InputError(f"this needs two objects, but there is only {known.the(*things)}")
    least = min(apart for apart, _ in pairs)
    best = [pair for apart, pair in pairs if apart <= least + TIE]
    text = f"{'; '.join(known.the(*pair) for pair in best)}: {known.length(abs(least))} between centres"
    if best[1:]:
        raise UndecidedError(
            f"these tie: {text}", *{it.id: it for pair in best for it in pair}.values(), tie=True
        )
    return Answer(said(text), "objects", [known.world.name(thing.id) for thing in best[0]], best[0])


def rank(known: Knowledge, query: Query) -> Answer:
    thing, row = one(known, query.subject), query.other or Selector()
    (ranking,), others = row.rankings, some(known, replace(row, rankings=()))
    if all(other is not thing for other in others):
        raise InputError(f"{known.the(thing)} is not among {known.the(*others)}")
    if level := [it for it in others if it is not thing and are_level(known, ranking, it, thing, None)]:
        raise UndecidedError(f"{known.the(thing, *level)} tie", thing, *level, tie=True)
    ordered = in_order(known, others, ranking, None)
    number = [each.id for each in ordered].index(thing.id) + 1
    return Answer(said(f"number {number} of {known.the(*ordered)}"), "count", number, (thing,))


def row(known: Knowledge, query: Query) -> Answer:
    selector = query.other or Selector()
    (ranking,), things = selector.rankings, some(known, replace(selector, rankings=()))
    ordered = in_order(known, things, ranking, None)
    ties = [f"{known.the(*pair)} tie" for pair in pairwise(ordered) if are_level(known, ranking, *pair, None)]
    names, text = [known.world.name(thing.id) for thing in ordered], said(known.the(*ordered), *ties)
    return Answer(text, "objects", names, tuple(ordered), "tie" if ties else "answered")
