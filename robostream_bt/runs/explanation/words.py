"""Phrases for objects, places, steps and moments."""

from __future__ import annotations

import re

from robostream_bt.errors import listing
from robostream_bt.relations import BUILT_IN
from robostream_bt.runs.explanation.history import History, Look, RecordedStep
from robostream_bt.runs.journal import Record

#: The words of an object's state that say what was done to it.
_CHOOSERS = {"search": "search", "endpoint": "the model", "local": "the model", "tree": "the tree"}
_OUTCOMES = {
    "ok": "was done",
    "running": "has not ended",
    "missed": "missed its grasp",
    "slipped": "lost its grip",
    "blocked": "was blocked",
    "interrupted": "was interrupted",
    "misplaced": "did not have its effect",
    "fault": "met a fault of the arm",
    "halted": "was halted",
}


def sentence(text: str) -> str:
    text = text.strip()
    return text[:1].upper() + text[1:] + ("" if text.endswith((".", "?", "!")) else ".")


def seconds(record: Record) -> str:
    return f"{record['time']:.1f} s"


def name(history: History, id: str) -> str:
    """The latest, since a cylinder may turn out to be a cup."""
    return history.last_known(id).get("name", f"object {id}")


def the(history: History, id: str) -> str:
    return f"the {name(history, id)}"


def names_in(look: Look) -> re.Pattern[str]:
    """Finds its objects' names in a text."""
    names = sorted((thing["name"] for thing in look.things.values()), key=len, reverse=True)
    return re.compile(rf"(?<!\w)({'|'.join(map(re.escape, names)) or '(?!)'})(?!\w)")


def where(history: History, look: Look, id: str) -> str:
    """Such as "on the table, under the brown cup"."""
    ids = {thing["name"]: id for id, thing in look.things.items()}
    return names_in(look).sub(lambda found: the(history, ids[found[0]]), look.things[id]["where"])


def how(thing: Record) -> str:
    """Such as ", lying and pointing left", to follow its place."""
    words = [word for word in thing.get("state", ()) if not (word in BUILT_IN and BUILT_IN[word].is_action)]
    return f", {listing(words)}" if words else ""


def when(look: Look) -> str:
    """Such as "at 9.7 s, after step 1"."""
    stage = f"{'in' if look.during else 'after'} step {look.steps}" if look.steps else "before any step"
    return f"at {seconds(look.record)}, {'on resuming ' * look.resumed}{stage}"


def chooser(record: Record) -> str:
    source: str = record["source"]
    return _CHOOSERS.get(source, source)


def titled(step: RecordedStep) -> str:
    """Such as "step 3, cover(red cube, with=brown cup), chosen by search"."""
    return f"step {step.record['number']}, {step.record['directive']}, chosen by {chooser(step.record)}"


def fate(step: RecordedStep) -> str:
    """Such as "lost its grip: red cube slipped out of the gripper"."""
    outcome, reason = step.record["outcome"], step.record["reason"]
    return _OUTCOMES.get(outcome, f"ended as '{outcome}'") + (f": {reason}" if reason else "")


def refusal(record: Record) -> str:
    failed = f"it failed the precondition '{record['precondition']}': {record['reason']}"
    return sentence(f"at {seconds(record)} {chooser(record)} proposed {record['directive']}, and {failed}")
