"""A step from its start to its verdict, which may come in another process."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from robostream_bt.engine import Fallback, Sequence, Status
from robostream_bt.execution.context import Context, OpenStep
from robostream_bt.memory import EventKind, whereabouts
from robostream_bt.nodes.bases import RobotNode
from robostream_bt.relations import holds, write


class OneStep(RobotNode, Sequence):
    """A Sequence that chooses, checks and carries out one step.

    After a crash it succeeds if that step turns out to be done, and otherwise starts from its first child.
    """

    restarts_children = True
    _interrupted: int | None = None
    _earlier = 0  # steps that had begun when it started; one that an earlier turn left open is among them

    def on_tick(self) -> Status:
        if self.state is not Status.RUNNING:
            self._earlier = len(self.context.result.steps)
        number, self._interrupted = self._interrupted, None
        if number is not None and self.context.result.steps[number - 1].outcome == "ok":
            return Status.SUCCESS
        return super().on_tick()

    def on_halted(self) -> None:
        super().on_halted()
        self._interrupted = None

    def save(self) -> dict[str, Any]:
        step, running = self.context.step, self.state is Status.RUNNING
        ours = step is not None and step.node.startswith(f"{self.path}/") and step.number > self._earlier
        number = step.number if step and ours and running else self._interrupted
        return {"step": number, "earlier": self._earlier}

    def restore(self, saved: dict[str, Any]) -> None:
        self._interrupted, self._earlier = saved["step"], saved["earlier"]


class RestartingFallback(Fallback):
    """A Fallback that starts from its first child when the run is resumed, as the cause may be put right."""

    restarts_children = True

    def save(self) -> dict[str, Any]:
        return {}


def slip(context: Context) -> str | None:
    """What to say if the gripper has lost what it took hold of."""
    grip = context.driver.grip
    if grip is None:
        return None
    if not context.end_effector.has_lost(
        replace(grip, width=grip.width - context.driver.slack), context.inbox.gripper
    ):
        return None
    world, touch = context.memory.world, context.memory.touch
    id = world.held.id if world.held else touch.handle if touch else None
    return None if id is None else f"{world.name(id)} slipped out of the gripper"


def note_slip(node: RobotNode) -> None:
    """Tell memory and the open step of a slip. It is put down to the guard that saw it, if one did."""
    context = node.context
    if (reason := slip(context)) is not None:
        context.released(None)
        context.spoil_step(
            "slipped", reason, context.culprit if context.result.reason == reason else node.path
        )


def unmet_effect(context: Context, step: OpenStep) -> str | None:
    """What the step was to bring about, and memory does not show."""
    world = context.memory.world
    moved = world.things.get(step.moves or "")
    found = f": {world.name(moved.id)} is {whereabouts(world, moved)}" if moved else ""
    unmet = (relation for relation in step.expected if not holds(world, relation))
    return next((f"{write(world, relation)} does not hold{found}" for relation in unmet), None)


def close_step(context: Context, step: OpenStep) -> str:
    """End the step as done, unless something has spoilt it. Gives the sentence that goes into the log."""
    record, moved = context.result.steps[step.number - 1], context.memory.world.things.get(step.moves or "")
    record.outcome = "ok" if record.outcome == "running" else record.outcome
    text = f"{record.directive} {'is done' if record.reason is None else f'failed: {record.reason}'}"
    place = moved.solid.center if moved else context.planning_state().tool.position
    subject = moved.id if moved else None
    context.record(
        [context.memory.note(EventKind.ACTION_DONE, text, place, f"action {step.number}", subject)]
    )
    context.end_step()
    return text
