"""Answers where, how far, how big, what colour and which way."""

from __future__ import annotations

import math
from dataclasses import replace

from robostream_bt.geometry.pose import wrap
from robostream_bt.geometry.symmetry import period
from robostream_bt.goals.comparisons import noun_of
from robostream_bt.goals.name_errors import NothingFitsError
from robostream_bt.goals.resolver import one, some, two
from robostream_bt.language.noun_phrase import listed
from robostream_bt.language.questions.query import Query
from robostream_bt.memory import TABLE, Presence, Thing, containers, inventory
from robostream_bt.queries.answer import Answer
from robostream_bt.queries.selections import said
from robostream_bt.relations import headings
from robostream_bt.relations.finding import UndecidedError
from robostream_bt.relations.knowledge import Knowledge
from robostream_bt.relations.measures import (
    CAMERA,
    dimensions,
    figure,
    gap,
    landmark,
    measured,
    relative,
    sides,
)
from robostream_bt.relations.support import stands_on


def where(known: Knowledge, query: Query) -> Answer:
    things = some(known, query.subject)
    if len(things) == 1 and things[0].presence is not Presence.HELD:
        measured(known, "centre", things[0])
    centres = [thing.solid.center.round(4).tolist() if thing.placed else None for thing in things]
    facts = (
        known.where(thing) + (", at x {:z.3f}, y {:z.3f}, z {:z.3f} m".format(*at) if at else "")
        for thing, at in zip(things, centres, strict=True)
    )
    return Answer(said(*facts), "position", centres[0] if len(things) == 1 else centres, tuple(things))


def side(known: Knowledge, query: Query) -> Answer:
    thing, other = _pair(known, query)
    measured(known, "distance", thing, other)
    found = {name.replace(" ", "_"): round(far, 4) for name, far in sides(known.world, thing, other)}
    word = next(iter(found), "same place").replace("_", " ").removesuffix(" of").removeprefix("in ")
    return Answer(said(relative(known, thing, other)), "word", word, (thing, other), details=found)


def distance(known: Knowledge, query: Query) -> Answer:
    alone = query.other is None and not query.subject.many
    thing, other = (
        (one(known, query.subject), landmark(known.world, CAMERA)) if alone else _pair(known, query)
    )
    thing, other = (other, thing) if not known.has(thing) else (thing, other)
    if other.id == TABLE and known.has(thing):
        return _level(known, thing, "bottom")
    figures = {"centres": measured(known, "distance", thing, other), "gap": gap(thing.solid, other.solid)}
    figures["level"] = math.dist(thing.solid.center[:2], other.solid.center[:2])
    centres, apart, level = map(known.length, figures.values())
    both = known.the(thing, other)
    text = {
        "": f"{centres} between the centres of {both}" + f"; the gap is {apart}" * known.has(other),
        "gap": f"{apart} is the gap between {both}; their centres are {centres} apart",
        "level": f"{level} between the centres of {both}, seen from above",
    }[query.detail]
    details = {name: round(value, 4) for name, value in figures.items()}
    return Answer(said(text), "length", details[query.detail or "centres"], (thing, other), details=details)


def extent(known: Knowledge, query: Query) -> Answer:
    thing = one(known, query.subject)
    doubt = "not every side of it is in view, so that is uncertain" * thing.partial
    size = [round(value, 4) for value in dimensions(thing.solid)]
    whole = "{} long, {} wide and {} tall".format(*map(known.length, size))
    if query.detail == "size":
        return Answer(said(f"{known.the(thing)} is {whole}", doubt), "size", size, (thing,))
    fuller = f"from above it is {known.length(size[0])} long" if query.detail == "width" else ""
    raised = query.detail == "height" and thing.certain and TABLE not in thing.supports
    top = figure(known, "top", thing).replace(known.the(thing), "it") if raised else ""
    text = said(figure(known, query.detail, thing), fuller * (size[0] > 1.1 * size[1]), top, doubt)
    return Answer(text, "length", round(measured(known, query.detail, thing), 4), (thing,))


def level(known: Knowledge, query: Query) -> Answer:
    return _level(known, one(known, query.subject), query.detail or "top")


def tower(known: Knowledge, _: Query) -> Answer:
    world = known.world
    tops = [thing for thing in world.placed if stands_on(world, thing) and not world.resting_on(thing.id)]
    if len(tops) != 1:
        cause = "there are several towers, so name the top of one" if tops else "nothing is stacked"
        raise NothingFitsError(f"{cause}; {inventory(world)}")
    return _level(known, tops[0], "top")


def opening(known: Knowledge, query: Query) -> Answer:
    thing = one(known, query.subject)
    drawer = containers.opening_part(known.world, thing) or thing
    if (joint := containers.slide_of(drawer)) is None:
        raise UndecidedError(f"{known.the(thing)} is not seen to be a drawer", thing)
    out = 0.0 if containers.is_closed(known.world, drawer) else round(joint.position(drawer.solid), 4)
    return Answer(said(f"{known.the(drawer)} is {known.length(out)} out"), "length", out, (drawer,))


def difference(known: Knowledge, query: Query) -> Answer:
    things = _pair(known, query)
    first, second = (measured(known, query.detail, thing) for thing in things)
    facts = " and ".join(figure(known, query.detail, thing) for thing in things)
    apart = abs(first - second)
    return Answer(said(f"they differ by {known.length(apart)}: {facts}"), "length", round(apart, 4), things)


def attribute(known: Knowledge, query: Query) -> Answer:
    things = some(known, query.subject)
    words = list(dict.fromkeys(it.color if query.detail == "colour" else noun_of(it) for it in things))
    if words == ["object"]:
        raise UndecidedError(f"{known.the(*things)} has none of the shapes that are known", *things)
    value = ", ".join(words)
    return Answer(said(f"{value}: {known.the(*things)}"), "word", value, tuple(things))


def heading(known: Knowledge, query: Query) -> Answer:
    thing = one(known, query.subject)
    measured(known, "centre", thing)
    if headings.is_erect(thing):
        way = "down" if (found := headings.posture_of(known, thing)) == "upside down" else "up"
        return Answer(said(f"{way}: {known.the(thing)} is {found}"), "word", way, (thing,))
    degrees = round(math.degrees(wrap(headings.heading_of(known, thing), period(thing.solid))))
    text = said(headings.told(known, thing), f"that is {degrees}° in the base frame")
    return Answer(
        text, "word", " to ".join(headings.ways_of(known, thing)), (thing,), details={"degrees": degrees}
    )


def orientation(known: Knowledge, query: Query) -> Answer:
    """Which way up it is, and which way it points if it points any."""
    way_up = posture(known, query)
    (thing,) = way_up.objects
    if headings.is_erect(thing) or period(thing.solid) < math.pi:
        return way_up
    way = heading(known, query)
    return replace(way, text=f"{way_up.text} {way.text}", details=way.details | {"posture": way_up.value})


def posture(known: Knowledge, query: Query) -> Answer:
    thing = one(known, query.subject)
    measured(known, "centre", thing)
    found = headings.posture_of(known, thing)
    return Answer(said(f"{known.the(thing)} is {found}"), "word", found, (thing,))


def angle(known: Knowledge, query: Query) -> Answer:
    first, second = _pair(known, query)
    measured(known, "distance", first, second)
    degrees = round(math.degrees(headings.angle_between(known, first, second)))
    text, details = f"{degrees}° between {known.the(first, second)}", {}
    if min(period(first.solid), period(second.solid)) <= math.pi and known.has(second):
        text, details = f"{text}, or {180 - degrees}° from the other end", {"supplement": 180 - degrees}
    return Answer(said(text), "angle", degrees, (first, second), details=details)


def _pair(known: Knowledge, query: Query) -> tuple[Thing, Thing]:
    return two(known, listed((query.subject, query.other)) if query.other else query.subject)


def _level(known: Knowledge, thing: Thing, part: str) -> Answer:
    levels = {each: round(measured(known, each, thing), 4) for each in ("top", "centre", "bottom")}
    other = "bottom" if part == "top" else "top"
    text = said(figure(known, part, thing), f"its {other} is at {known.length(levels[other])}")
    return Answer(text, "length", levels[part], (thing,), details=levels)
