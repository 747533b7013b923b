"""Where an object is, and why."""

from __future__ import annotations

from robostream_bt.errors import listing
from robostream_bt.runs.explanation.account import Account, Explanation
from robostream_bt.runs.explanation.history import History, RecordedEvent, RecordedStep
from robostream_bt.runs.explanation.sentences import last_seen
from robostream_bt.runs.explanation.trails import covering, origin, placing, trail, vanishing
from robostream_bt.runs.explanation.words import how, seconds, sentence, the, titled, where


def explain_objects(history: History, ids: list[str], look: int, step: int | None) -> Explanation:
    account = Account(history)
    moment = "" if step is None else f"after step {step}, " if step else "at the start, "
    verb = "is" if step is None else "was"
    account.concern(ids, look)
    for id in ids:
        if step is None and (handled := _handled_since(history, id, look)):
            account.say(sentence(handled), sentence(f"before that, {state(history, id, look)}"))
            account.list("How it had come there", trail(history, id, look), whole=True)
            presence, now = (
                ("held", "in the gripper") if history.holding == id else ("unknown", "not yet seen")
            )
            account.explanation.objects[ids.index(id)] |= {
                "presence": presence,
                "where": now,
                "position": None,
            }
            continue
        account.say(sentence(moment + state(history, id, look, verb)), *_doubts(history, id, look))
        held = history.looks[look].things[id]["presence"] == "held"
        account.list("Before that" if held else "How that came about", trail(history, id, look), whole=True)
        if len(ids) == 1:
            account.blame(origin(history, _decisive(history, id, look)))
    return account.explanation


def state(history: History, id: str, look: int, verb: str = "was") -> str:
    """Such as "the red cube is on the table, at x 0.50 m, y 0.15 m"."""
    thing, it = history.looks[look].things[id], the(history, id)
    if thing["presence"] == "lost":
        return f"{it} {verb} lost: its place was seen empty, and it {verb} nowhere in view"
    place = ", at x {:.2f} m, y {:z.2f} m".format(*thing["pose"]) if thing["presence"] != "held" else ""
    return f"{it} {verb} {where(history, history.looks[look], id)}{how(thing)}{place}"


def _decisive(history: History, id: str, look: int) -> RecordedEvent | None:
    thing = history.looks[look].things[id]
    if thing["presence"] == "lost":
        return vanishing(history, id, look)
    if thing["presence"] == "held":
        return None
    events = [placing(history, id, look), covering(history, id, look) if thing["cover"] else None]
    return max(filter(None, events), key=lambda event: event.look, default=None)


def _doubts(history: History, id: str, look: int) -> list[str]:
    """How far the answer can be trusted."""
    things, time = history.looks[look].things, seconds(history.looks[look].record)
    thing, seen = things[id], last_seen(history, id, look)
    said = [f"it was seen there at {time}"] if thing["presence"] == "seen" else []
    if thing["presence"] == "hidden":
        said.append(f"that is remembered, not seen: it was last in view at {seen}")
    if thing["presence"] == "lost":
        said.append(f"it was last in view at {seen}")
    if thing["unsure"]:
        said.append("it may have stayed behind when the cup moved; only lifting the cup can tell")
    if thing["presence"] == "held" and (step := _picking(history, look)):
        said.append(f"{titled(step)}, picked it up")
    said += [f"{titled(step)}, pressed it" for step in history.pressings(id, look)[-1:]]
    if loads := [the(history, other) for other in things if id in things[other]["supports"]]:
        said.append(f"it bears {listing(loads)}")
    return list(map(sentence, said))


def _picking(history: History, look: int) -> RecordedStep | None:
    steps = (history.steps[number] for number in range(history.looks[look].steps, 0, -1))
    return next((step for step in steps if step.gripped), None)


def _handled_since(history: History, id: str, look: int) -> str:
    """Where it is, if a step has taken hold of it since the last look of all."""
    step = history.steps.get(len(history.steps))
    if step is None or step.gripped != id or step.began < history.looks[look].record["n"]:
        return ""
    if history.holding == id:
        return f"{the(history, id)} is in the gripper: {titled(step)}, picked it up"
    return f"{the(history, id)} has not been seen since {titled(step)}, picked it up and then let go of it"
