"""The steps that a model gave beyond its first, and whether they still stand."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

from robostream_bt.memory import Event, EventKind, Relation, World
from robostream_bt.memory.events import OUTSIDE
from robostream_bt.planning.reply import Fields
from robostream_bt.relations import holds, write

#: What an action may be expected to cause. Any other event is news to the model.
_FORESEEN = (
    EventKind.MOVED_AS_PLANNED,
    EventKind.OCCLUDED,
    EventKind.REVEALED,
    EventKind.ACTION_DONE,
    EventKind.STAGE_DONE,
)


@dataclass(frozen=True)
class RemainingSteps:
    """What is to follow a directive.

    Attributes:
        steps: as the model wrote them. Each is read and checked in the world that it meets.
        after: the directive, with ids for names, which is to be step ``number`` of the run.
        time: of the observation in which that was chosen.
        left: the stages, and the steps of search's plan, that were left then.
    """

    steps: tuple[Fields, ...]
    after: Fields
    number: int
    time: float
    left: tuple[int, int]

    def surprise(self, world: World, log: Iterable[Event], expected: Iterable[Relation]) -> str | None:
        """What the CSTG shows that the model cannot have reckoned with, if anything."""
        for event in log:
            if event.time > self.time and (event.kind not in _FORESEEN or event.source == OUTSIDE):
                return event.text
        return next((f"{write(world, r)} does not hold" for r in expected if not holds(world, r)), None)
