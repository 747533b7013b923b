"""From a refusal, a plan that was not found or a spoilt step, to the events behind it.

An event is called the cause only where the journal ties it to the failure. Others are told as background.
"""

from __future__ import annotations

import re

from robostream_bt.memory import TABLE, EventKind
from robostream_bt.runs.explanation.account import Account, brief
from robostream_bt.runs.explanation.history import MOVES, History, RecordedEvent, RecordedStep
from robostream_bt.runs.explanation.names import named_in
from robostream_bt.runs.explanation.trails import (
    covering,
    origin,
    placing,
    settling,
    surprises,
    trail,
    vanishing,
    with_carriers,
)
from robostream_bt.runs.explanation.whereabouts import state
from robostream_bt.runs.explanation.words import seconds, sentence, the, where
from robostream_bt.runs.journal import Record

#: Preconditions whose refusal lists the very objects that are in the wrong place.
_OF_PLACES = ("known", "clear", "destination free")
#: Those that are about what the objects are, so that the steps which moved them are beside the point.
_OF_KINDS = ("fits", "movable", "well formed")
#: The relations that a look records, so that the journal shows when one ceased to hold.
_UNMET = re.compile(r"(on|in|covers)\([^()]*\) does not hold")


def why_refused(account: Account, refused: Record) -> None:
    history = account.history
    look = history.look_before(refused["n"])
    account.explanation.precondition = refused["precondition"]
    if look < 0:
        return
    named = named_in(history.looks[look], refused["reason"])
    if refused["precondition"] in _OF_PLACES and (ids := _known(history, look, refused["objects"])):
        account.concern([*ids, *named], look)
        for id in ids:
            subject, event = _obstacle(history, id, look, named)
            _broken_by(account, event, trail(history, subject, look))
    else:
        _around(account, refused, look)


def why_no_plan(account: Account, stuck: Record) -> None:
    """Search's refusal may be of a step in an imagined world, so the evidence is what changed since it last
    had a plan."""
    history = account.history
    look = history.look_before(stuck["n"])
    account.explanation.precondition = stuck["precondition"] or None
    goal = history.records("goal", before=stuck["n"])[-1]
    plans = history.records("plan", after=goal["n"], before=stuck["n"])
    ids = _known(history, look, [*stuck["objects"], *named_in(history.looks[look], stuck["reason"])])
    if plans and (changes := surprises(history, history.look_before(plans[-1]["n"]) + 1, look)):
        account.concern(ids, look)
        account.blame(
            origin(history, next((each for each in reversed(changes) if each.subject in ids), None))
        )
        account.list(f"Search still had a plan at {seconds(plans[-1])}. What changed after that", changes)
        for id in (id for id in ids if history.looks[look].things[id]["presence"] == "lost"):
            account.list("Before that", trail(history, id, look), whole=True)
    elif not any(event.look for event in history.events(last=look)):
        account.concern(ids, look)
        account.say("No event is to blame: the scene was still as it was first seen.")
    else:
        _around(account, stuck, look)


def why_spoilt(account: Account, step: RecordedStep) -> None:
    history = account.history
    first = history.look_before(step.began) + 1
    last = len(history.looks) - 1 if step.ended is None else history.look_before(step.ended)
    ids = named_in(history.looks[first - 1], step.record["reason"] or "")
    changes = surprises(history, first, last)
    account.explanation.step = brief(step)
    account.concern(ids, last)
    if step.record["outcome"] in ("interrupted", "misplaced"):  # other outcomes are causes, not effects
        account.blame(origin(history, next((each for each in changes if each.subject in ids), None)))
    account.list("The look that followed showed", changes)


def why_unmet(account: Account, reason: str, look: int) -> None:
    """For a reason that is none of the above, such as a condition's."""
    history = account.history
    ids = named_in(history.looks[look], reason)
    found, pair = _UNMET.fullmatch(reason), [*ids, *[TABLE] * (f", {TABLE})" in reason)]
    if found is None or len(pair) != 2:
        background(account, ids, look)
        return
    subject, other = reversed(pair) if found[1] == "covers" else pair
    things = (each.things.get(subject) for each in history.looks[: look + 1])
    held = [index for index, thing in enumerate(things) if thing and other in _bearers(thing, found[1])]
    if not held or held[-1] == look:
        background(account, ids, look)
        return
    last = history.looks[held[-1]]
    account.concern(ids, look)
    account.say(
        f"At {seconds(last.record)} {the(history, subject)} was still {where(history, last, subject)}."
    )
    changes = [
        each for each in history.looks[held[-1] + 1].events if each.kind in (*MOVES, EventKind.DISAPPEARED)
    ]
    event = next((each for id in (subject, other) for each in changes if each.subject == id), None)
    _broken_by(account, event, trail(history, subject, look))


def _bearers(thing: Record, relation: str) -> list[str]:
    if thing["presence"] in ("lost", "held"):
        return []
    return [thing["cover"]] if relation == "covers" else thing["supports"]


def _broken_by(account: Account, event: RecordedEvent | None, story: list[RecordedEvent]) -> None:
    if event is None:
        return
    account.blame(origin(account.history, event))
    heading = "What broke it" if event.look else "It had been so from the start"
    account.list(heading, with_carriers(account.history, [event]), whole=True)
    account.list("Before that", (each for each in story if 0 < each.look < event.look))
    account.list("Since then", (each for each in story if each.look > event.look))


def background(account: Account, ids: list[str], look: int) -> None:
    """How these objects stood, and why, with no claim that this is the cause."""
    history = account.history
    account.concern(ids, look)
    account.say(*(sentence(state(history, id, look)) for id in ids))
    events = with_carriers(history, (event for id in ids for event in trail(history, id, look)))
    if any(event.look for event in events):
        account.list("How that came about", events)
    elif ids:
        account.say(f"{'It' if len(ids) == 1 else 'They'} had not moved since the first look.")


def _around(account: Account, record: Record, look: int) -> None:
    history = account.history
    text = f"{record['reason']} {record.get('directive', '')}"
    ids = _known(history, look, [*record["objects"], *named_in(history.looks[look], text)])
    if record["precondition"] in _OF_KINDS:
        account.concern(ids, look)
        events = [event for event in surprises(history, last=look) if event.subject in ids]
        account.list("These objects had been disturbed", with_carriers(history, events))
    else:
        background(account, ids, look)


def _known(history: History, look: int, ids: list[str]) -> list[str]:
    return [id for id in dict.fromkeys(ids) if id in history.looks[look].things]


def _obstacle(history: History, id: str, look: int, named: list[str]) -> tuple[str, RecordedEvent | None]:
    """The object whose trail tells it best, and the event by which ``id`` came to be in the way."""
    things = history.looks[look].things
    if things[id]["presence"] == "lost":
        return id, vanishing(history, id, look)
    if under := [other for other in named if things[other]["cover"] == id]:
        return under[0], covering(history, under[0], look)
    rests = any(support in named for support in things[id]["supports"])
    return id, (settling if rests else placing)(history, id, look)
