"""Why a step was taken, and what came of it."""

from __future__ import annotations

from collections.abc import Iterator

from robostream_bt.errors import listing
from robostream_bt.runs.explanation.account import Account, Explanation, brief
from robostream_bt.runs.explanation.causes import why_spoilt
from robostream_bt.runs.explanation.history import History, RecordedStep
from robostream_bt.runs.explanation.trails import surprises, with_carriers
from robostream_bt.runs.explanation.words import fate, how, refusal, seconds, sentence, the, titled


def explain_step(history: History, step: RecordedStep) -> Explanation:
    account, record = Account(history), step.record
    account.explanation.step = brief(step)
    passed = [f"'{check['name']}'" for check in record["checks"] if check["ok"]]
    account.say(
        sentence(f"{titled(step)}, {fate(step)}"),
        sentence(f"it {'began' if step.ended is None else 'ended'} at {seconds(record)}"),
        sentence(f"before the arm moved, it passed the checks {listing(passed)}") if passed else "",
    )
    first = history.look_before(step.began) + 1
    if record["reason"]:
        name_node(account, record["node"], "noticed")
        why_spoilt(account, step)
    account.concern((id for id in record["objects"] if id in history.looks[first - 1].things), first - 1)
    effects = (event for event in history.events(first) if event.step == record["number"])
    account.list("Its effects", [*with_carriers(history, effects), *_unmarked(history, step)])
    _lead_up(account, step)
    return account.explanation


def _unmarked(history: History, step: RecordedStep) -> Iterator[str]:
    """Effects that move nothing to a new place, and so are no event."""
    look = history.look_after(step.record["number"])
    for id, thing in history.looks[look].things.items() if step.ended else ():
        if thing["presence"] == "held":
            yield sentence(f"{the(history, id)} was left in the gripper{how(thing)}")
        if any(each is step for each in history.pressings(id, look)):
            yield sentence(f"{the(history, id)} was pressed")


def name_node(account: Account, path: str | None, deed: str, place: str = "") -> None:
    if path:
        account.explanation.node = path
        node = account.history.nodes.get(path, {"name": path.rpartition("/")[2]})
        kind = f" ({node['id']})" if node.get("id", node["name"]) != node["name"] else ""
        account.say(f"The node that {deed} is '{node['name']}'{kind}{place}. Its path: {path}")


def _lead_up(account: Account, step: RecordedStep) -> None:
    """What came between the step before and this one."""
    history = account.history
    earlier = history.steps.get(step.record["number"] - 1)
    since = -1 if earlier is None else earlier.ended or earlier.began
    if earlier is not None and earlier.record["reason"]:
        account.say(sentence(f"before it, {titled(earlier)}, {fate(earlier)}"))
    first = history.look_before(earlier.began) + 1 if earlier else 0
    account.list("It was chosen after", surprises(history, first, history.look_before(step.began)))
    account.list(
        "Refused in its place", map(refusal, history.records("refused", after=since, before=step.began))
    )
    for notice in history.records("notice", after=since, before=step.began):
        if notice["text"].startswith("search takes step"):
            account.say(sentence(f"search stood in because {notice['text'].partition(': ')[2]}"))
