"""An explanation, and the means of putting one together."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from robostream_bt.runs.explanation.history import History, RecordedEvent, RecordedStep
from robostream_bt.runs.explanation.sentences import is_doubtful, tell
from robostream_bt.runs.explanation.words import fate, name, titled

FORMAT = 1
BULLET = "  - "
_MOST_LISTED = 6
_STEP = re.compile(r"[Ss]tep (\d{1,9}), ")


@dataclass
class Explanation:
    """Sentences for people, and the facts in them for programs.

    Attributes:
        status: the run's: "success", "failure", "halted", "running", or "unfinished" if its process died.
        lines: paragraphs, and the entries of lists, which start with BULLET.
        node, precondition: the path and the name of those that failed, if any did.
        step: the one that was asked about, or whose failure ended the run.
        objects: those that it is about, each as memory had it.
        cause: the event that brought it about, only where the journal shows that one did.
        chain: every event that the lines tell of.
    """

    status: str
    lines: list[str] = field(default_factory=list)
    node: str | None = None
    precondition: str | None = None
    step: dict[str, Any] | None = None
    objects: list[dict[str, Any]] = field(default_factory=list)
    cause: dict[str, Any] | None = None
    chain: list[dict[str, Any]] = field(default_factory=list)

    def __str__(self) -> str:
        return "\n".join(self.lines)

    def to_json(self) -> dict[str, Any]:
        facts = {key: value for key, value in vars(self).items() if key != "lines"}
        return {"format": FORMAT, "text": str(self)} | facts


class Account:
    """Writes an explanation. No event is told twice."""

    def __init__(self, history: History) -> None:
        self.history, self.explanation = history, Explanation(history.status)
        self.introduced: set[int] = set()
        self._told: set[RecordedEvent] = set()

    def say(self, *sentences: str) -> None:
        """One line. A step is introduced in full the first time, and by its number after that."""
        if not (text := " ".join(filter(None, sentences))):
            return
        for number in {int(number) for number in _STEP.findall(text)} & self.history.steps.keys():
            step = self.history.steps[number]
            title = titled(step).removeprefix("step")
            if title in text and number in self.introduced:
                text = text.replace(f"{title},", f" {number}").replace(f", and {fate(step)}", "")
            elif title in text:
                self.introduced.add(number)
        self.explanation.lines.append(text)

    def list(self, heading: str, entries: Iterable[str | RecordedEvent], whole: bool = False) -> None:
        """Nothing is said if there are no entries. Of many, only the last are, unless ``whole``."""
        new = [entry for entry in dict.fromkeys(entries) if entry not in self._told]
        shown = new if whole else new[-_MOST_LISTED:]
        if new:
            self.say(heading + (f" (the last {len(shown)} of {len(new)}):" if shown != new else ":"))
        for entry in shown:
            if isinstance(entry, RecordedEvent):
                self._told.add(entry)
                self.explanation.chain.append(self._facts(entry))
            self.say(BULLET + (entry if isinstance(entry, str) else tell(self.history, entry)))

    def blame(self, event: RecordedEvent | None) -> None:
        if event is not None and self.explanation.cause is None:
            self.explanation.cause = self._facts(event)

    def concern(self, ids: Iterable[str], look: int) -> None:
        things, known = self.history.looks[look].things, {each["id"] for each in self.explanation.objects}
        for thing in (things[id] for id in dict.fromkeys(ids) if id not in known):
            placed = thing["presence"] in ("seen", "hidden")
            facts = {key: thing[key] for key in ("id", "name", "presence", "where")}
            self.explanation.objects.append(facts | {"position": thing["pose"][:3] if placed else None})

    def _facts(self, event: RecordedEvent) -> dict[str, Any]:
        history = self.history
        step = None if event.step is None or is_doubtful(history, event) else history.steps[event.step]
        return {
            "time": history.looks[event.look].record["time"],
            "kind": event.kind,
            "object": event.subject,
            "name": name(history, event.subject),
            "source": "step" if step else "unknown" if event.step else event.source,
            "step": step and brief(step),
            "text": tell(history, event),
        }


def brief(step: RecordedStep) -> dict[str, Any]:
    return {key: step.record[key] for key in ("number", "directive", "source", "outcome", "reason")}
