"""Follows an object's present state back through the events that led to it."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from robostream_bt.memory import EventKind
from robostream_bt.runs.explanation.history import MOVES, History, RecordedEvent
from robostream_bt.runs.explanation.sentences import carrier
from robostream_bt.runs.journal import Record

_PLACINGS = (*MOVES, EventKind.APPEARED)


def trail(history: History, id: str, look: int) -> list[RecordedEvent]:
    """The events that account for how the object stood at that look, oldest first."""
    thing = history.looks[look].things[id]
    events = [settling(history, id, look), placing(history, id, look)]
    if thing["presence"] == "lost":
        vanished = vanishing(history, id, look)
        known = max(vanished.look - 1, 0) if vanished else look
        earlier = trail(history, id, known) if id in history.looks[known].things and known < look else []
        events = [*earlier, vanished]
    elif thing["cover"]:
        covered = covering(history, id, look)
        before = placing(history, id, covered.look - 1) if covered and covered.look else None
        events = [before, covered, *events[1:]]
    elif thing["presence"] == "hidden":
        blocker = thing["hidden_by"] and placing(history, thing["hidden_by"], look)
        events += [blocker, _last(history, id, look, (EventKind.OCCLUDED,))]
    if (moved := placing(history, id, look)) and moved.surprising and moved.look and not thing["cover"]:
        before = placing(history, id, moved.look - 1)
        events.append(before if before and before.kind == EventKind.MOVED_AS_PLANNED else None)
    return with_carriers(history, filter(None, events))


def with_carriers(history: History, events: Iterable[RecordedEvent]) -> list[RecordedEvent]:
    """The events in order, each after the moves that carried its object along."""
    ordered: list[RecordedEvent] = []
    for event in sorted(events, key=lambda event: event.look):
        chain = [event]
        while (carried := carrier(history, chain[0])) and carried not in chain:
            chain.insert(0, carried)
        ordered += chain
    return list(dict.fromkeys(ordered))


def origin(history: History, event: RecordedEvent | None) -> RecordedEvent | None:
    """The move that began it, if its object was only carried along."""
    return event and with_carriers(history, [event])[0]


def placing(history: History, id: str, look: int) -> RecordedEvent | None:
    """The object's last move, or else its appearance."""
    return _last(history, id, look, _PLACINGS)


def vanishing(history: History, id: str, look: int) -> RecordedEvent | None:
    return _last(history, id, look, (EventKind.DISAPPEARED,))


def settling(history: History, id: str, look: int) -> RecordedEvent | None:
    """The move by which it came onto what it rests on. On the table, that is simply its last."""
    if history.looks[look].things[id]["supports"] in ([], ["table"]):
        return placing(history, id, look)
    return placing(history, id, _since(history, id, look, lambda thing: thing["supports"]))


def covering(history: History, id: str, look: int) -> RecordedEvent | None:
    """The move by which its cup came over it."""
    cup = history.looks[look].things[id]["cover"]
    return placing(history, cup, _since(history, id, look, lambda thing: thing["cover"]))


def surprises(history: History, first: int = 0, last: int | None = None) -> list[RecordedEvent]:
    """What the looks from ``first`` to ``last`` showed that no step had intended."""
    return with_carriers(history, (event for event in history.events(first, last) if event.surprising))


def _last(history: History, id: str, look: int, kinds: tuple[str, ...]) -> RecordedEvent | None:
    events = (event for each in reversed(history.looks[: look + 1]) for event in reversed(each.events))
    return next((event for event in events if event.subject == id and event.kind in kinds), None)


def _since(history: History, id: str, look: int, aspect: Callable[[Record], object]) -> int:
    """The first look from which that aspect of the object stayed as it is."""
    now = aspect(history.looks[look].things[id])
    while look and (was := history.looks[look - 1].things.get(id)) and aspect(was) == now:
        look -= 1
    return look
