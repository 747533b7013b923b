"""Nodes that keep the account of a goal: the stages that are done, and what has gone wrong."""

from __future__ import annotations

import numpy as np

from robostream_bt.engine import Input
from robostream_bt.goals import write_stage
from robostream_bt.memory import EventKind, Presence, Relation
from robostream_bt.memory.events import INITIAL_SCENE
from robostream_bt.nodes.bases import Instant
from robostream_bt.nodes.clear_view import behind_arm
from robostream_bt.nodes.goal_nodes import TASK
from robostream_bt.nodes.task import Task
from robostream_bt.planning.agenda import hand_suits, is_met
from robostream_bt.relations import Aspect, predicate_of


class ConfirmGoal(Instant):
    """Mark off the stages that hold, in a frame newer than any motion in which the arm hides no object.

    Succeeds once every stage has held in turn, and nothing else is held.
    """

    former_ids = ("GoalReached",)
    ports = (TASK,)

    def act(self) -> bool:
        task: Task = self.read("task")
        context, world = self.context, self.context.memory.world
        if not context.fresh:
            return False
        if (hidden := behind_arm(context)) is not None:
            return self.no(f"the arm hides {world.name(hidden.id)} from the camera")
        task.goal = task.goal.with_finds(world, context.memory.finds)
        while task.remaining and is_met(context.memory.world, task.remaining[0]):
            self._note_stage(task)
            task.stage += 1
            if task.remaining:
                context.memory.set_completed_actions(())
        self.feedback_message = str(task)
        if task.remaining or not (task.goal.stages or task.claimed):
            return False
        last = task.goal.stages[-1] if task.goal.stages else ()
        if not hand_suits(world, last):
            return False
        seen = all(map(self._is_seen, last))
        context.result.verified = "model" if task.claimed else "observed" if seen else "remembered"
        return True

    def _is_seen(self, relation: Relation) -> bool:
        """A press leaves nothing to see, and of a held object there is only the place that it has left."""
        memory = self.context.memory
        if (aspect := predicate_of(memory.world, relation.name).aspect) in (Aspect.GRIP, Aspect.ACTION):
            return aspect is Aspect.GRIP and memory.vacated
        things = filter(None, map(memory.things.get, relation.arguments))
        return all(thing.presence is Presence.SEEN for thing in things)

    def _note_stage(self, task: Task) -> None:
        context, stage = self.context, task.remaining[0]
        world, steps = context.memory.world, len(context.result.steps)
        place = np.mean(
            [world[relation.arguments[0]].solid.center for relation in stage] or [np.zeros(3)], axis=0
        )
        text = f"stage {task.stage + 1} is done: {write_stage(world, stage)}"
        source = f"action {steps}" if steps else INITIAL_SCENE
        context.record([context.memory.note(EventKind.STAGE_DONE, text, place, source)])


class CountSetback(Instant):
    """Count what has just gone wrong. Fails once it has ``attempts`` times, or if no retry can help."""

    former_ids = ("MayTryAgain",)
    ports = (TASK, Input("attempts", int, 3))

    def act(self) -> bool:
        task: Task = self.read("task")
        result = self.context.result
        last = result.steps[-1] if len(result.steps) > task.first_step else None
        stumbled = (
            last is not None and last.outcome != "ok" and not task.setbacks[f"step {len(result.steps)}"]
        )
        setback = last.directive if last and stumbled else f"planning after step {len(result.steps)}"
        task.setbacks.update([setback, f"step {len(result.steps)}"])
        if task.hopeless or task.setbacks[setback] < self.read("attempts"):
            return not task.hopeless
        if last and stumbled:
            self.explain(f"{last.directive} failed {task.setbacks[setback]} times: {last.reason}")
        return False
