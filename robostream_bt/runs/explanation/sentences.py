"""One event and its cause as sentences. What memory only inferred is said to be inferred."""

from __future__ import annotations

import math

from robostream_bt.errors import listing
from robostream_bt.memory import EventKind
from robostream_bt.memory.events import INITIAL_SCENE
from robostream_bt.runs.explanation.history import MOVES, History, RecordedEvent
from robostream_bt.runs.explanation.words import (
    fate,
    how,
    seconds,
    sentence,
    the,
    titled,
    when,
    where,
)

_NOTABLE = 0.005  # m: a shorter move was a turn, or one that had been recorded already


def tell(history: History, event: RecordedEvent) -> str:
    look, it = history.looks[event.look], the(history, event.subject)
    there = where(history, look, event.subject) + how(look.things[event.subject])
    if event.source == INITIAL_SCENE:
        return sentence(f"{it} was {there} at the first look")
    match event.kind:
        case EventKind.APPEARED if event.step is not None:
            said = [f"{when(look)}, {it} was first seen, {there}, where that step let the camera see"]
        case EventKind.APPEARED:
            said = [
                f"{when(look)}, {it} was first seen, {there}",
                "the journal does not show what brought it",
            ]
        case EventKind.MOVED_AS_PLANNED if event.step is not None:
            deed = _deed(history, event, there)
            said = [f"{titled(history.steps[event.step])}, {deed} (at {seconds(look.record)})"]
        case EventKind.OCCLUDED:
            blocker = look.things[event.subject]["hidden_by"]
            behind = the(history, blocker) if blocker else "something that is no known object"
            said = [f"{when(look)}, {it} was out of view, hidden by {behind}"]
        case EventKind.REVEALED:
            said = [f"{when(look)}, {it} was in view again, {there}"]
        case EventKind.DISAPPEARED:
            said = [
                f"{when(look)}, {it} was not where it should be, and nowhere in view",
                *_why(history, event),
            ]
        case _:
            said = _move(history, event)
    return " ".join(map(sentence, said))


def carrier(history: History, event: RecordedEvent) -> RecordedEvent | None:
    """The move, at the same look and from the same cause, of the cup over it or of what it stood on."""
    was = history.before(event)
    if event.kind != EventKind.MOVED_UNEXPECTEDLY:
        return None
    unseen = history.looks[event.look].things[event.subject]["presence"] == "hidden"
    bearers = [*was["supports"], *([was["cover"]] if unseen else [])]
    moves = (other for other in history.looks[event.look].events if other.kind in MOVES)
    return next((other for other in moves if other.subject in bearers and other.source == event.source), None)


def is_doubtful(history: History, event: RecordedEvent) -> bool:
    """Whether memory put it down to a step that never had hold of the object."""
    if carried := carrier(history, event):
        return is_doubtful(history, carried)
    if event.step is None or event.kind not in (EventKind.MOVED_UNEXPECTEDLY, EventKind.DISAPPEARED):
        return False
    step = history.steps[event.step]
    before = history.looks[history.look_before(step.began)].things.get(event.subject, {})
    return before.get("presence") != "held" and step.gripped != event.subject


def last_seen(history: History, id: str, look: int) -> str:
    """The time of the last look, up to this one, that had the object in view."""
    looks = (each for each in reversed(history.looks[: look + 1]) if id in each.things)
    return seconds(
        next((each for each in looks if each.things[id]["presence"] == "seen"), history.looks[0]).record
    )


def _deed(history: History, event: RecordedEvent, there: str) -> str:
    """What a step did to the object, as it had planned to."""
    things, it = history.looks[event.look].things, the(history, event.subject)
    now, was = things[event.subject], history.before(event)
    if now.get("noun") == "drawer":
        return {"open": f"opened {it}", "closed": f"closed {it}"}.get(now["where"], f"left {it} {there}")
    drawers = [id for id in now["supports"] if things.get(id, {}).get("noun") == "drawer"]
    if drawers and was["supports"] == now["supports"] and history.steps[event.step or 0].gripped != now["id"]:
        return f"slid {it} along in {the(history, drawers[0])}"
    if covered := [the(history, id) for id, thing in things.items() if thing["cover"] == event.subject]:
        return f"put {it} over {listing(covered)}"
    return f"pushed {it}, which was then {there}" if "pushed" in now.get("state", ()) else f"put {it} {there}"


def _move(history: History, event: RecordedEvent) -> list[str]:
    look, id = history.looks[event.look], event.subject
    was, it = history.before(event), the(history, id)
    there = where(history, look, id)
    if carried := carrier(history, event):
        bearer = the(history, carried.subject)
        if carried.subject == was["cover"]:
            return [f"{it} is taken to have slid along under {bearer}, which no look has confirmed"]
        return [f"{it} moved when {bearer} beneath it did, and was then {there}"]
    distance = _distance(history, event)
    moved = f"{distance * 100:.1f} cm from where it had been" if distance > _NOTABLE else "shifted or turned"
    return [f"{when(look)}, {it} was found {there}, {moved}", *_why(history, event)]


def _distance(history: History, event: RecordedEvent) -> float:
    now = history.looks[event.look].things[event.subject]
    return math.dist(history.before(event)["pose"][:3], now["pose"][:3])


def _why(history: History, event: RecordedEvent) -> list[str]:
    was = history.before(event)
    since = last_seen(history, event.subject, event.look - 1)
    unwatched = [f"it had been out of view since {since}"] if was["presence"] in ("hidden", "lost") else []
    if event.step is None:
        return [*unwatched, "no step accounts for that, so the cause is taken to lie outside the robot"]
    step = history.steps[event.step]
    if event.kind == EventKind.COLLIDED:
        return [
            f"in {titled(step)}, the hand or its load had passed close by, and is taken to have knocked it"
        ]
    if is_doubtful(history, event):
        unknown = "the journal does not show what moved it"
        return [f"{titled(step)}, was to move it but never had hold of it, so {unknown}"]
    return [
        f"{titled(step)}, had been carrying it" + (f", and {fate(step)}" if step.record["reason"] else "")
    ]
