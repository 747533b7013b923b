"""Answers which, how many, and whether."""

from __future__ import annotations

from dataclasses import replace

from robostream_bt.asking.answer import Answer, Status
from robostream_bt.asking.english.terms import Group, Query
from robostream_bt.asking.kinds import NothingFitsError, named
from robostream_bt.asking.reference import Found, find, judged, some, unseen_by
from robostream_bt.geometry import Kind
from robostream_bt.memory import Presence, Thing
from robostream_bt.relations.finding import Finding, UndecidedError, all_of
from robostream_bt.relations.knowledge import Knowledge
from robostream_bt.relations.measures import measured
from robostream_bt.runs.explanation.words import sentence


def said(*parts: str) -> str:
    return " ".join(sentence(part) for part in dict.fromkeys(parts) if part)


def which(known: Knowledge, query: Query) -> Answer:
    found = _members(known, query, several=query.detail == "several")
    things = found.things
    if not things and (found.maybe or found.unseen):
        raise UndecidedError(found.unseen or found.doubts[0], *found.maybe)
    lead = f"{known.the(*things)} tie" if found.tied else known.the(*things) if things else "nothing"
    if len(things) == 1 and found.facts and found.facts[0].startswith(f"{lead} "):
        lead = f"{lead}, which{found.facts.pop(0).removeprefix(lead)}"
    names = [known.world.name(thing.id) for thing in things]
    status: Status = "tie" if found.tied else "answered"
    return Answer(said(lead, *found.facts, *_doubts(known, found)), "objects", names, tuple(things), status)


def count(known: Knowledge, query: Query) -> Answer:
    found = _members(known, query, several=True)
    things, number = tuple(found.things), len(found.things)
    lead = f"{number}: {known.the(*things)}" if things else "0"
    if found.maybe or found.unseen:
        text = said(f"at least {lead}" if things else "unknown", *_doubts(known, found))
        bounds = {"at_least": number, "at_most": None if found.unseen else number + len(found.maybe)}
        return Answer(text, "count", None, (*things, *found.maybe), "unknown", details=bounds)
    return Answer(said(lead, _unproven_cups(query, found)), "count", number, things)


def exists(known: Knowledge, query: Query) -> Answer:
    found = _members(known, replace(query, subject=replace(query.subject, count=0)), several=True)
    wanted, things = query.subject.count, found.things
    if (wanted or not things) and (found.maybe or found.unseen):
        raise UndecidedError(found.unseen or found.doubts[0], *found.maybe)
    fact = f"there {'are' if things[1:] else 'is'} {known.the(*things)}" if things else "there is none"
    fact = said(fact, _unproven_cups(query, found))
    return yes_or_no(Finding(len(things) == wanted if wanted else bool(things), fact), *things)


def more(known: Knowledge, query: Query) -> Answer:
    first, second = (count(known, Query("count", group)) for group in (query.subject, query.other or Group()))
    if first.value is None or second.value is None:
        raise UndecidedError((first if first.value is None else second).text)
    fact = f"there are {first.value} against {second.value}"
    return yes_or_no(Finding(first.value > second.value, fact), *first.objects, *second.objects)


def is_it(known: Knowledge, query: Query) -> Answer:
    if query.subject.indefinite and len(query.claims) == 1:
        return exists(known, query)
    try:
        things = some(known, query.subject)
    except NothingFitsError:
        for condition in (condition for claim in query.claims for condition in claim.conditions):
            if secret := unseen_by(known, condition):
                raise UndecidedError(f"no such object is in view, and {secret}") from None
        raise
    verdicts = [of_all([_claimed(known, claim, thing) for thing in things]) for claim in query.claims]
    if len(verdicts) == 1:
        return yes_or_no(verdicts[0], *things)
    true = [index for index, each in enumerate(verdicts) if each.holds]
    if not true and (doubt := next((each for each in verdicts if each.holds is None), None)):
        raise UndecidedError(doubt.fact, *things)
    lead = "" if len(true) == 1 else "both" if true else "neither"
    text = said(lead, *(verdicts[index].fact for index in true or range(len(verdicts))))
    return Answer(text, "word", lead or query.claims[true[0]].label, tuple(things))


def _members(known: Knowledge, query: Query, several: bool) -> Found:
    """The subject's members of which the claim is true."""
    subject = query.subject
    found = find(known, replace(subject, plural=subject.plural or several, indefinite=True), exact=True)
    if not found.things and not several:
        found = find(known, subject)
    if query.kind != "which":
        found.things = [thing for thing in found.things if thing.presence is not Presence.LOST]
    for claim in query.claims:
        count = subject.count if subject.count != len(found.things) else 0
        loose = replace(claim, plural=several or claim.plural, count=claim.count or count)
        loose = replace(loose, indefinite=not claim.rankings)
        sure = find(known, loose, found.things, exact=True)
        doubted = find(known, replace(loose, rankings=()), found.maybe, exact=True)
        if found.maybe and claim.rankings:
            raise UndecidedError(found.doubts[0], *found.maybe)
        sure.maybe += doubted.things + doubted.maybe
        found = replace(sure, doubts=sure.doubts + found.doubts, unseen=sure.unseen or found.unseen)
    return found


def _claimed(known: Knowledge, claim: Group, thing: Thing) -> Finding:
    if claim.rankings and not (claim.rankings[0].half and claim.rankings[0].measure in ("across", "away")):
        found = find(known, claim, exact=True)
        winners = f"that is {known.the(*found.things)}" if found.things else "nothing is"
        if not any(each is thing for each in found.things):
            return Finding(False, winners)
        if found.tied:
            raise UndecidedError(f"{known.the(*found.things)} tie", *found.things, tie=True)
        return Finding(True, (*found.facts, winners)[0])
    if claim.rankings:
        side = any(each is thing for each in find(known, replace(claim, plural=True)).things)
        half = "left" if measured(known, "across", thing) < 0 else "right"
        return Finding(side, f"{known.the(thing)} is in the {half} half of the picture")
    conditions = [each for each in claim.conditions if not (each.passing and thing.name.endswith("cube"))]
    fits = [Finding(bool(named(known, claim, [thing], True)), f"it is {known.the(thing)}")] * bool(
        claim.words
    )
    return of_all([*fits, *(judged(known, condition, thing) for condition in conditions)])


def of_all(verdicts: list[Finding]) -> Finding:
    truth = all_of(each.holds for each in verdicts)
    return Finding(truth, "; ".join(dict.fromkeys(each.fact for each in verdicts if each.holds is truth)))


def yes_or_no(outcome: Finding, *things: Thing) -> Answer:
    if outcome.holds is None:
        raise UndecidedError(outcome.fact, *things)
    return Answer(
        said("yes" if outcome.holds else "no", outcome.fact), "boolean", bool(outcome.holds), things
    )


def _unproven_cups(query: Query, found: Found) -> str:
    solids = [thing for thing in found.things if thing.solid.shape.kind in (Kind.BOX, Kind.CYLINDER)]
    return "an upturned cup looks like a solid, so this goes by size" * bool(
        solids and "cup" in query.subject.words
    )


def _doubts(known: Knowledge, found: Found) -> list[str]:
    perhaps = f"perhaps {known.the(*found.maybe)} too: {found.doubts[0]}" if found.maybe else ""
    return [perhaps, found.unseen]
