"""Answers which, how many, and whether."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from robostream_bt.geometry import Kind
from robostream_bt.goals.name_errors import NothingFitsError
from robostream_bt.goals.resolver import Found, find, is_figure_of_speech, judged, some, unseen_by
from robostream_bt.language.questions.query import Query
from robostream_bt.language.selector import IS_A, Constraint, Selector
from robostream_bt.memory import Presence, Thing
from robostream_bt.queries.answer import Answer, Status
from robostream_bt.queries.census import Census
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
    found, remark = Census(known, partial(_members, query=query, several=True)).take()
    things, number = tuple(found.things), len(found.things)
    lead = f"{number}: {known.the(*things)}" if things else "0"
    if found.maybe or found.unseen:
        text = said(f"at least {lead}" if things else "unknown", *_doubts(known, found))
        bounds = {"at_least": number, "at_most": None if found.unseen else number + len(found.maybe)}
        return Answer(text, "count", None, (*things, *found.maybe), "unknown", details=bounds)
    return Answer(said(lead, _unproven_cups(query, found), remark), "count", number, things)


def exists(known: Knowledge, query: Query) -> Answer:
    wanted, of_all = query.subject.count, replace(query, subject=replace(query.subject, count=0, plural=True))
    members = partial(_members, query=of_all, several=True)
    found, remark = Census(known, members).take() if wanted else (members(known), "")
    things = found.things
    if (wanted or not things) and (found.maybe or found.unseen):
        raise UndecidedError(found.unseen or found.doubts[0], *found.maybe)
    fact = f"there {'are' if things[1:] else 'is'} {known.the(*things)}" if things else "there is none"
    fact = said(fact, _unproven_cups(query, found), remark)
    return yes_or_no(Finding(len(things) == wanted if wanted else bool(things), fact), *things)


def more(known: Knowledge, query: Query) -> Answer:
    first, second = (
        count(known, Query("count", selector)) for selector in (query.subject, query.other or Selector())
    )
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
        for constraint in (constraint for claim in query.claims for constraint in claim.constraints):
            if secret := unseen_by(known, constraint):
                raise UndecidedError(f"no such object is in view, and {secret}") from None
        raise
    findings = [of_all([_claimed(known, claim, thing) for thing in things]) for claim in query.claims]
    if len(findings) == 1:
        return yes_or_no(findings[0], *things)
    true = [index for index, each in enumerate(findings) if each.holds]
    if not true and (doubt := next((each for each in findings if each.holds is None), None)):
        raise UndecidedError(doubt.fact, *things)
    lead = "" if len(true) == 1 else "both" if true else "neither"
    text = said(lead, *(findings[index].fact for index in true or range(len(findings))))
    return Answer(text, "word", lead or _label(query.claims[true[0]]), tuple(things))


def _label(claim: Selector) -> str:
    """A word for a claim that was one of several, such as "upright", "left" or "red"."""
    details = (str(each.detail or each.name).replace("_", " ") for each in claim.constraints)
    halves = ("left" if each.sign < 0 else "right" for each in claim.rankings if each.measure == "across")
    return next(filter(None, (" ".join(claim.terms), *details, *halves)), "").removesuffix(" of")


def _members(known: Knowledge, query: Query, several: bool) -> Found:
    """The subject's members of which the claim is true."""
    subject = query.subject
    found = find(known, replace(subject, plural=subject.many or several, indefinite=True), exact=True)
    if not found.things and not several:
        found = find(known, subject)
    if query.kind != "which":
        found.things = [thing for thing in found.things if thing.presence is not Presence.LOST]
    for claim in query.claims:
        count = subject.count if subject.count != len(found.things) else 0
        loose = replace(claim, plural=several or claim.many, count=claim.count or count)
        loose = replace(loose, indefinite=not claim.rankings)
        sure = find(known, loose, found.things, exact=True)
        doubted = find(known, replace(loose, rankings=()), found.maybe, exact=True)
        if found.maybe and claim.rankings:
            raise UndecidedError(found.doubts[0], *found.maybe)
        sure.maybe += doubted.things + doubted.maybe
        found = replace(sure, doubts=sure.doubts + found.doubts, unseen=sure.unseen or found.unseen)
    return found


def _claimed(known: Knowledge, claim: Selector, thing: Thing) -> Finding:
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
    constraints = [Constraint(IS_A, (claim,))] * bool(claim.terms)
    constraints += [each for each in claim.constraints if not is_figure_of_speech(each, thing)]
    return of_all([finding for constraint in constraints for finding in judged(known, constraint, [thing])])


def of_all(findings: list[Finding]) -> Finding:
    truth = all_of(each.holds for each in findings)
    return Finding(truth, "; ".join(dict.fromkeys(each.fact for each in findings if each.holds is truth)))


def yes_or_no(outcome: Finding, *things: Thing) -> Answer:
    if outcome.holds is None:
        raise UndecidedError(outcome.fact, *things)
    return Answer(
        said("yes" if outcome.holds else "no", outcome.fact), "boolean", bool(outcome.holds), things
    )


def _unproven_cups(query: Query, found: Found) -> str:
    solids = [thing for thing in found.things if thing.solid.shape.kind in (Kind.BOX, Kind.CYLINDER)]
    return "an upturned cup looks like a solid, so this goes by size" * bool(
        solids and "cup" in query.subject.terms
    )


def _doubts(known: Knowledge, found: Found) -> list[str]:
    perhaps = f"perhaps {known.the(*found.maybe)} too: {found.doubts[0]}" if found.maybe else ""
    return [perhaps, found.unseen]
