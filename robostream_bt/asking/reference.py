"""Finds the objects that a phrase picks out, and says where that is in doubt."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from itertools import product

from robostream_bt.asking.conditions import noun_of, verdict
from robostream_bt.asking.english.terms import Condition, Group
from robostream_bt.asking.kinds import NothingFitsError, named, wholes
from robostream_bt.asking.ranking import ranked
from robostream_bt.errors import InputError
from robostream_bt.geometry import Kind
from robostream_bt.goals import naming
from robostream_bt.memory import TABLE, Presence, Thing
from robostream_bt.relations import BUILT_IN
from robostream_bt.relations.evaluation import judge
from robostream_bt.relations.finding import Finding, UndecidedError, all_of, any_of
from robostream_bt.relations.knowledge import Knowledge
from robostream_bt.relations.measures import CAMERA, ROBOT, landmark


@dataclass
class Found:
    """Objects that fit.

    Attributes:
        maybe: those of which it is not known, with the reason under ``doubts``.
        unseen: why there may be more than are known at all.
        tied: whether there are more than were asked for, as they cannot be told apart.
        facts: what decided a ranking.
    """

    things: list[Thing]
    maybe: list[Thing] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)
    unseen: str = ""
    tied: bool = False
    facts: list[str] = field(default_factory=list)


def find(known: Knowledge, group: Group, among: list[Thing] | None = None, exact: bool = False) -> Found:
    """The group's members. With ``exact``, a block does not stand in for a cube."""
    if group.landmark == ROBOT and not known.calibrated:
        raise UndecidedError("the camera file has no camera_to_base, so where the robot stands is not known")
    if group.landmark:
        return Found([landmark(known.world, group.landmark)])
    things = list(known.world.things.values()) if among is None else among
    if group.listed:
        listed = {thing.id: thing for member in group.listed for thing in some(known, member)}
        things = [thing for id, thing in listed.items() if among is None or id in {t.id for t in among}]
    found = Found(wholes(group, named(known, group, things, exact)))
    for condition in group.conditions:
        if not _is_idle(condition, group):
            found = _sifted(known, found, condition, wordless=not group.words)
        if _trait(condition, "direction") and not (
            group.plural or condition.negated or condition.others[0].plural
        ):
            found = _squarest(known, found, condition)
    for ranking in reversed(group.rankings):
        origin = one(known, ranking.origin) if ranking.origin else None
        if found.maybe:
            raise UndecidedError(found.doubts[0], *found.maybe)
        wanted = group.count or (0 if group.plural and not group.listed else 1)
        things, tied, facts = ranked(known, found.things, ranking, origin, wanted)
        found = replace(found, things=things, tied=tied, facts=facts)
    return found


def some(known: Knowledge, group: Group) -> list[Thing]:
    """What a phrase takes to be there: one object, unless it speaks of several or of any."""
    found = find(known, group)
    if found.tied:
        raise UndecidedError(
            f"{known.the(*found.things)} tie, so it is open which is meant", *found.things, tie=True
        )
    if not found.things and (found.maybe or found.unseen):
        raise UndecidedError(found.unseen or found.doubts[0], *found.maybe)
    name = " ".join(group.words) or "object"
    things = [thing for thing in found.things if thing.presence is not Presence.LOST] or found.things
    if not things:
        so = " that is so placed" * bool(group.conditions or group.rankings)
        raise NothingFitsError(f"nothing{so} fits '{name}'; {naming.inventory(known.world)}")
    if not (group.plural or group.indefinite or group.other):
        things = [thing for thing in things if noun_of(thing) in group.words] or things
        group = replace(group, count=len(group.listed) or 1)
    if group.count not in (0, len(things)):
        raise naming.which(known.world, name, things)
    return things


def one(known: Knowledge, group: Group, besides: Thing | None = None) -> Thing:
    things = some(known, group)
    things = [thing for thing in things if not (group.other and thing is besides)] or things
    if len(things) > 1:
        raise naming.which(known.world, " ".join(group.words) or "object", things)
    return things[0]


def two(known: Knowledge, group: Group) -> tuple[Thing, Thing]:
    """As in "the cup and the tray" or "the two bars"."""
    if group.listed:
        first = one(known, group.listed[0])
        return first, one(known, group.listed[1], besides=first)
    things = some(known, replace(group, plural=True))
    if len(things) != 2:
        raise InputError(f"this needs two objects, but the question names {known.the(*things)}")
    return things[0], things[1]


def judged(known: Knowledge, condition: Condition, thing: Thing) -> Finding:
    """Whether the condition is true of the object."""
    if condition.name == "is":
        found = Finding(bool(named(known, condition.others[0], [thing], True)), f"it is {known.the(thing)}")
    else:
        choices = [others for others in _others(known, condition) if all(it is not thing for it in others)]
        verdicts = [verdict(known, condition, thing, *others) for others in choices]
        of_any = _trait(condition, "of_any") or any(group.indefinite for group in condition.others)
        truth = (any_of if of_any else all_of)(each.holds for each in verdicts) if verdicts else False
        fact = next((each.fact for each in verdicts if each.holds is truth), "that is the object itself")
        found = Finding(truth, fact)
    return replace(found, holds=not found.holds) if condition.negated and found.holds is not None else found


def unseen_by(known: Knowledge, condition: Condition) -> str:
    """Why an object that was never seen could meet the condition, if one could."""
    if condition.negated or not _trait(condition, "conceals"):
        return ""
    if not condition.others:
        return "" if known.of_run else "one frame cannot show what is hidden"
    group = condition.others[0]
    secrets = (
        known.secret(thing, hollow="cup" in group.words and thing.solid.shape.kind is not Kind.OTHER)
        for thing in some(known, group)
    )
    return next(filter(None, secrets), "")


def _trait(condition: Condition, name: str) -> bool:
    return bool(getattr(BUILT_IN.get(condition.name), name, False))


def _others(known: Knowledge, condition: Condition) -> list[tuple[Thing, ...]]:
    if condition.name == "between":
        return [two(known, condition.others[0])]
    origin = condition.ranking and condition.ranking.origin
    if condition.ranking and condition.ranking.measure == "distance":
        origin = origin or Group(landmark=CAMERA)
    groups = (*condition.others, origin) if origin else condition.others
    return list(product(*(find(known, g).things if g.indefinite else some(known, g) for g in groups)))


def _is_idle(condition: Condition, group: Group) -> bool:
    """Of many objects, "on the table" is said of a whole tower too."""
    on_table = condition.name == "on" and condition.others[0].landmark == TABLE
    loose = group.plural or group.indefinite or bool(group.rankings)
    return on_table and loose and not (condition.negated or condition.detail)


def _squarest(known: Knowledge, found: Found, condition: Condition) -> Found:
    """ "The cube behind the cup" is not one that is far off to the side, if another is squarely behind."""
    others = [other for (other,) in _others(known, condition) if known.has(other)]
    squarely = [
        thing
        for thing in found.things
        if any(judge(known, condition.name, thing, it, strictly=True) for it in others)
    ]
    aside = [thing for thing in found.things if all(thing is not each for each in squarely)]
    facts = [f"that leaves out {known.the(*aside)}, as mostly off to the side"] if aside else []
    return replace(found, things=squarely, maybe=[], facts=facts) if squarely else found


def _sifted(known: Knowledge, found: Found, condition: Condition, wordless: bool) -> Found:
    sifted = Found([], [], list(found.doubts), found.unseen or unseen_by(known, condition))
    for thing in (*found.things, *found.maybe):
        if thing.presence is Presence.LOST:
            continue
        idle = condition.passing and (wordless or thing.name.endswith("cube"))
        outcome = Finding(True, "") if idle else judged(known, condition, thing)
        if outcome.holds is None:
            sifted.doubts.append(outcome.fact)
        if outcome.holds is not False:
            sure = outcome.holds and any(each is thing for each in found.things)
            (sifted.things if sure else sifted.maybe).append(thing)
    return sifted
