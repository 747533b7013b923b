"""Whether a condition is true of an object, given the others that it names."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial

from robostream_bt.asking import headings, places
from robostream_bt.asking.answer import Undecided
from robostream_bt.asking.english.terms import Condition
from robostream_bt.asking.knowledge import Knowledge, Verdict
from robostream_bt.asking.measures import MEASURES, SIZES, TIE, gap
from robostream_bt.geometry import Kind
from robostream_bt.goals.sides import SIDES
from robostream_bt.memory import TABLE, Presence, Thing, containers

Test = Callable[..., Verdict]

_FIGURES = {
    "top": "reaches {} above the table",
    "centre": "has its centre {} above the table",
    "bottom": "has its underside {} above the table",
    "height": "is {} tall",
    "width": "is {} wide",
    "length": "is {} long",
    "thickness": "is {} thick",
}


def measured(known: Knowledge, measure: str, thing: Thing, origin: Thing | None = None) -> float:
    """A distance is between centres, or from the table's top. Raises Undecided."""
    for each in (thing, origin) if origin else (thing,) if measure not in SIZES else ():
        if not each.placed or each.unsure:
            raise Undecided(_unplaced(known, each), each)
    if origin is None:
        return MEASURES[measure](known.world, thing)
    if origin.id == TABLE:
        return MEASURES["bottom"](known.world, thing)
    return math.dist(thing.solid.center, origin.solid.center)


def figure(known: Knowledge, measure: str, thing: Thing, origin: Thing | None = None) -> str:
    """The measure as a fact, if it is one that a person would put a number to."""
    if measure == "size":
        return f"{known.the(thing)} takes up {(100 * measured(known, measure, thing)) ** 3:.0f} cm³"
    amount = known.length(measured(known, measure, thing, origin))
    if origin is not None:
        return f"{known.the(thing)} is {amount} from {known.the(origin)}"
    return f"{known.the(thing)} {_FIGURES[measure].format(amount)}" if measure in _FIGURES else ""


def noun_of(thing: Thing) -> str:
    return thing.name.removeprefix(f"{thing.color} ")


def verdict(known: Knowledge, condition: Condition, thing: Thing, *others: Thing) -> Verdict:
    name, detail = condition.name, condition.detail
    try:
        if name in _ANYWHERE:
            return _ANYWHERE[name](known, thing)
        if name == "same":
            return _same(str(detail), known, thing, *others)
        if condition.ranking:
            return _more(condition.ranking.measure, condition.ranking.sign, known, thing, *others)
        if thing.presence is Presence.HELD and name in (
            "on",
            "in",
            "under",
            "hidden by",
            "covered",
            "stacked",
        ):
            return Verdict(False, places.where(known, thing))
        if lacking := [each for each in (thing, *others) if not each.placed or each.unsure]:
            return Verdict(None, _unplaced(known, lacking[0]))
        if name == "points" and not others:
            return headings.points_way(str(detail), known, thing)
        if name in SIDES and detail:
            return places.next_on_side(name, known, thing, *others)
        if name == "within":
            return _within(float(detail), known, thing, *others)
        return _PLACED[name](known, thing, *others)
    except Undecided as undecided:
        return Verdict(None, undecided.reason)


def _unplaced(known: Knowledge, thing: Thing) -> str:
    doubt = ", unless it stayed behind when the cup moved" * thing.unsure
    return places.where(known, thing) + doubt


def _more(measure: str, sign: int, known: Knowledge, thing: Thing, other: Thing, *origin: Thing) -> Verdict:
    if measure in ("across", "away"):
        side = next(name for name, way in SIDES.items() if way[measure == "away"] == sign)
        return verdict(known, Condition(side), thing, other)
    lead = sign * (measured(known, measure, thing, *origin) - measured(known, measure, other, *origin))
    fact = " and ".join(figure(known, measure, each, *origin) for each in (thing, other))
    return Verdict(lead > TIE, fact + ", which is too close to tell apart" * (abs(lead) <= TIE))


def _nearer_to(known: Knowledge, thing: Thing, first: Thing, second: Thing) -> Verdict:
    near, far = (measured(known, "distance", thing, other) for other in (first, second))
    fact = f"{figure(known, 'distance', thing, first)} and {known.length(far)} from {known.the(second)}"
    return Verdict(near < far - TIE, fact + ", which is too close to tell apart" * (abs(near - far) <= TIE))


def _same(attribute: str, known: Knowledge, first: Thing, second: Thing) -> Verdict:
    if attribute in MEASURES:
        ways = ("length", "thickness", "size") if attribute == "size" else (attribute,)
        same = all(abs(measured(known, way, first) - measured(known, way, second)) <= TIE for way in ways)
        return Verdict(same, " and ".join(figure(known, attribute, each) for each in (first, second)))
    same = first.color == second.color if attribute == "colour" else noun_of(first) == noun_of(second)
    return Verdict(same, f"they are {known.the(first, second)}")


def _within(limit: float, known: Knowledge, thing: Thing, other: Thing) -> Verdict:
    centres, apart = measured(known, "distance", thing, other), gap(thing.solid, other.solid)
    fact = f"{figure(known, 'distance', thing, other)} between centres, with a gap of {known.length(apart)}"
    return Verdict(True if centres <= limit else False if apart > limit else None, fact)


def _opened(wanted: str, known: Knowledge, thing: Thing) -> Verdict:
    """A drawer that is part open is open to a person, though not yet to a goal."""
    world = known.world
    box = containers.drawer_of(world, thing) or thing
    if not containers.can_open(box):
        return Verdict(None, f"{known.the(thing)} is not seen to be a drawer or a vessel")
    state, cabinet = containers.state_of(world, box), containers.cabinet_of(world, box)
    out = f", {known.length(cabinet.out)} out" if cabinet and state != "closed" else ""
    return Verdict((state == "closed") == (wanted == "closed"), f"{known.the(box)} is {state}{out}")


def _empty(known: Knowledge, thing: Thing) -> Verdict:
    world = known.world
    box = containers.drawer_of(world, thing) or thing
    if inside := containers.contents(world, box) + world.under(box.id):
        return Verdict(False, f"{known.the(box)} holds {known.the(*inside)}")
    if secret := known.secret(box, hollow=box.solid.shape.kind in (Kind.BOX, Kind.CYLINDER)):
        return Verdict(None, secret)
    return Verdict(True, f"nothing is in {known.the(box)}")


def _clear(known: Knowledge, thing: Thing) -> Verdict:
    loads = known.world.resting_on(thing.id) + [known.world[id] for id in [thing.cover] if id]
    return Verdict(not loads, f"{known.the(thing)} has {known.the(*loads) if loads else 'nothing'} on it")


def _pressed(known: Knowledge, thing: Thing) -> Verdict:
    if not known.of_run:
        return Verdict(None, "a button springs back, so one frame cannot show whether it has been pressed")
    pressed = thing.id in known.pressed
    return Verdict(pressed, f"the run has {'' if pressed else 'not '}pressed {known.the(thing)}")


def _told(test: Callable[[Knowledge, Thing], object]) -> Test:
    return lambda known, thing: Verdict(bool(test(known, thing)), places.where(known, thing))


def _reversed(test: Test) -> Test:
    return lambda known, thing, other: test(known, other, thing)


#: Tests that need no known place.
_ANYWHERE: dict[str, Test] = {
    "held": _told(lambda _, thing: thing.presence is Presence.HELD),
    "visible": _told(lambda _, thing: thing.presence is Presence.SEEN),
    "hidden": _told(lambda _, thing: thing.presence is Presence.HIDDEN),
    "round": lambda known, thing: Verdict(thing.solid.shape.round, f"it is {known.the(thing)}"),
    "pressed": _pressed,
}
_PLACED: dict[str, Test] = {
    **{side: partial(places.on_side, side) for side in SIDES},
    "on": places.on,
    "bears": _reversed(places.on),
    "in": places.inside,
    "contains": _reversed(places.inside),
    "under": places.under,
    "over": _reversed(places.under),
    "above": places.above,
    "below": lambda known, thing, other: (
        covered if (covered := places.under(known, thing, other)).holds else places.above(known, other, thing)
    ),
    "hidden by": places.hidden_by,
    "hides": _reversed(places.hidden_by),
    "near": places.near,
    "touches": places.touches,
    "between": places.between,
    "nearer to": _nearer_to,
    "covered": _told(lambda _, thing: thing.cover),
    "stacked": _told(places.is_stacked),
    "clear": _clear,
    "empty": _empty,
    **{state: partial(_opened, state) for state in ("open", "closed")},
    **{
        name: partial(headings.has_posture, name.replace("_", " "))
        for name in ("upright", "lying", "upside_down", "tilted")
    },
    "points": headings.points_at,
    "pointed at": _reversed(headings.points_at),
    **{name: partial(headings.at_angle, name) for name in ("same way", "parallel", "perpendicular")},
}
