"""Steps as a model is shown them, its own and demonstrated ones alike (RoboICL, sections 3.2 and 3.3)."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from PIL.Image import Image

from robostream_bt.models.chat import Part, lines

Row = Mapping[str, Any]


def object_row(id: str, name: str, state: str, supports: Sequence[str], cover: str | None) -> Row:
    return {"id": id, "name": name, "state": state, "on": supports} | ({"under": cover} if cover else {})


@dataclass(frozen=True, eq=False)
class Moment:
    """An observation: an ``object_row`` for each object, and a way to draw the frame if there is one."""

    objects: tuple[Row, ...]
    draw: Callable[[], Image] | None = None

    @cached_property
    def picture(self) -> tuple[Image, ...]:
        """Drawn when it is first shown, which is off the tick."""
        return (self.draw(),) if self.draw else ()


@dataclass(frozen=True)
class Interaction:
    """One executed step. ``action`` has the form of a model's directive, and ``reason`` says what failed."""

    number: int
    before: Moment
    action: Row
    outcome: str
    reason: str | None
    after: Moment


def narrate(shown: Sequence[Interaction], steps: range, now: Moment | None = None) -> Iterator[Part]:
    """Observation, action, receipt, observation. Neighbours share an observation, and gaps are marked.

    Args:
        steps: the numbers of all the steps, shown or not.
        now: the present, which is left for the rest of the prompt to show.
    """
    told, seen = steps.start - 1, None
    for step in shown:
        yield from _gap(told + 1, step.number - 1)
        if step.before is not seen:
            yield from _observation(step.before)
        receipt = {"receipt": step.outcome} | ({"reason": step.reason} if step.reason else {})
        yield lines([{"step": step.number, "action": step.action}, receipt])
        yield from [lines([{"observation": "now"}])] if step.after is now else _observation(step.after)
        told, seen = step.number, step.after
    yield from _gap(told + 1, steps.stop - 1)


def _observation(moment: Moment) -> tuple[Part, ...]:
    return lines([{"observation": moment.objects}]), *moment.picture


def _gap(first: int, last: int) -> tuple[str, ...]:
    which = f"step {first} is" if first == last else f"steps {first} to {last} are"
    return (lines([{"gap": f"{which} not shown"}]),) if first <= last else ()


def anchors(slots: int, steps: range) -> set[int]:
    """The numbers of the steps that are kept for good: evenly spaced, with one slot left for the latest."""
    return {steps.start + slot * len(steps) // slots for slot in range(slots - 1)}


@dataclass(eq=False)
class History:
    """Bounded interaction memory. What is said of an anchor never changes, so a cache of it stays good.

    Attributes:
        kept: the anchors that have been reached, and the latest interaction.
        now: the latest observation, made when memory had taken in so many ``frames`` and the run had
            ``taken`` so many steps.
    """

    kept: list[Interaction] = field(default_factory=list)
    now: Moment | None = None
    frames: int = 0
    taken: int = 0

    def add(self, interaction: Interaction, anchored: set[int]) -> None:
        self.kept = [*(kept for kept in self.kept if kept.number in anchored), interaction]
