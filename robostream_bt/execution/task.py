"""The state of one goal while it is being worked towards."""

from __future__ import annotations

from collections import Counter, deque
from dataclasses import dataclass, field, replace
from typing import Literal

from robostream_bt.goals import Goal, Stage
from robostream_bt.goals.mistaken_identity import Looks
from robostream_bt.goals.request import GoalRequest
from robostream_bt.goals.rows import Row
from robostream_bt.memory import World
from robostream_bt.planning import Directive
from robostream_bt.planning.history import History
from robostream_bt.planning.remaining_steps import RemainingSteps
from robostream_bt.planning.verification import Verification
from robostream_bt.runs.journal import Record
from robostream_bt.settings import Settings

HORIZON = 4  # stages, so that the time for a step does not grow with the length of the task
#: A task may take this many steps, and this many more for each step of its first plan.
BASE_STEPS, STEPS_PER_PLANNED = 20, 8


@dataclass(eq=False)
class Task:
    """A goal, how far it has come, and what has been spent on it.

    Attributes:
        first_step: how many steps the run had taken before this task.
        plan: search's plan, made at the time ``planned_at``. Its length measures anyone's progress.
        shortest: the fewest stages and steps that were left since the world last interfered.
        shortest_at: how many steps the run had taken then.
        allowance: the most steps that the task may take.
        barred: directives for which no motion was found in the world as last seen.
        declined: those that the operator has turned down in every way offered, with the words for that.
        declined_at: how many steps the run had taken then. After another, they may be offered again.
        refused: what the model was refused in that world, and why.
        refused_before: the latest refusals of earlier steps, with their times.
        setbacks: how often each thing has gone wrong.
        joined: the objects that have come under a goal about all of a kind.
        outages: the steps, since its last answer, at which the model gave none.
        hopeless: trying again cannot help.
        claimed: on whose word a goal without stages is reached.
        concluded: the model has had its last word on this round, so nobody chooses a step.
        view_granted: that word was to ask for another view, which is no setback.
        looks: how the goal's objects have looked so far.
        start: the world in which it was read, unless the run has been resumed since.
        answers: the model's questions and corrections, each with what came of it.
        no_plan: why search has found none, while the model leads for that reason.
        history, remaining_steps: the past steps that the model is shown, and those to come that it has given.
        verification: what is in doubt. The stages of its inspection come before the goal's own.
        findings: what the views were last told of its relations.
    """

    request: GoalRequest
    goal: Goal
    first_step: int
    stage: int = 0
    plan: list[Directive] = field(default_factory=list)
    planned_at: float = 0.0
    shortest: tuple[int, int] | None = None
    shortest_at: int = 0
    allowance: int | None = None
    barred: set[Directive] = field(default_factory=set)
    declined: dict[Directive, str] = field(default_factory=dict)
    declined_at: int = 0
    refused: list[tuple[str, str]] = field(default_factory=list)
    refused_before: deque[tuple[float, str, str]] = field(default_factory=lambda: deque(maxlen=5))
    setbacks: Counter[str] = field(default_factory=Counter)
    joined: set[str] = field(default_factory=set)
    outages: list[int] = field(default_factory=list)
    hopeless: bool = False
    claimed: Literal["model", "operator"] | None = None
    concluded: bool = False
    looks: Looks = field(default_factory=Looks)
    start: World | None = None
    answers: list[Row] = field(default_factory=list)
    no_plan: str | None = None
    view_granted: bool = False
    history: History = field(default_factory=History)
    remaining_steps: RemainingSteps | None = None
    verification: Verification = field(default_factory=Verification)
    findings: Record | None = None

    @property
    def remaining(self) -> tuple[Stage, ...]:
        inspection = self.verification.inspection
        return (*(inspection.stages if inspection else ()), *self.goal.stages[self.stage :])

    @property
    def ahead(self) -> tuple[Stage, ...]:
        """The stages to plan for: all until the goal is known to be possible, then only the next few."""
        return self.remaining if self.allowance is None else self.remaining[:HORIZON]

    @property
    def left(self) -> tuple[int, int]:
        """How far off the goal is: in stages, and then in steps of search's plan."""
        return len(self.remaining), len(self.plan)

    @property
    def foreseen(self) -> range:
        """The numbers of the steps of its first plan, or where there was none, of all that it may take."""
        planned = ((self.allowance or BASE_STEPS) - BASE_STEPS) // STEPS_PER_PLANNED
        return range(self.first_step + 1, self.first_step + 1 + (planned or BASE_STEPS))

    def is_for_search(self, settings: Settings) -> bool:
        """An inspection is the executive's own affair, so no model is asked for its steps."""
        inspecting = self.verification.inspection is not None
        return inspecting or (settings.chosen_planner == "search" and bool(self.goal.stages))

    def grant(self, steps: int) -> None:
        """More has turned out to be needed than the first plan had."""
        self.plan, self.shortest = [], None
        self.allowance = self.allowance and self.allowance + STEPS_PER_PLANNED * steps

    def intending(self, world: World) -> World:
        """The world with the present stage as its intent."""
        return replace(self.bound(world), intent=self.remaining[0] if self.remaining else ())

    def bound(self, world: World) -> World:
        """The world under the goal's prohibitions. A new object may be a spared one that was lost."""
        if not (spared := self.goal.untouched):
            return world
        lost = {world[id].color for id in spared if id in world.things and not world[id].placed}
        known = self.start.things if self.start else {}
        new = {thing.id for thing in world.placed if thing.color in lost and thing.id not in known}
        return replace(world, untouched=spared | new)

    def __str__(self) -> str:
        return f"stage {min(self.stage + 1, len(self.goal.stages))} of {len(self.goal.stages)}"
