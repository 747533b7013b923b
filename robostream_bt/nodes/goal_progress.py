"""Nodes that keep the account of a goal: the stages that are done, and what has gone wrong."""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np

from robostream_bt.engine import Input
from robostream_bt.errors import InputError
from robostream_bt.execution.goal_findings import report_findings
from robostream_bt.execution.task import Task
from robostream_bt.goals import Goal, write_stage
from robostream_bt.goals.cubes import is_row
from robostream_bt.goals.mistaken_identity import SMALL
from robostream_bt.goals.request import read_or_seek
from robostream_bt.goals.revision import revised, with_namesakes, with_wholes
from robostream_bt.memory import EventKind, Presence, Relation, World
from robostream_bt.memory.events import INITIAL_SCENE
from robostream_bt.memory.likeness import have_one_color
from robostream_bt.nodes.bases import Instant
from robostream_bt.nodes.clear_view import behind_arm
from robostream_bt.nodes.goal_nodes import TASK, adopt, join_parts, part_lumps
from robostream_bt.planning.agenda import hand_suits, is_met
from robostream_bt.planning.line_of_sight import hides_work_area
from robostream_bt.relations import Aspect, predicate_of

_DISTURBED = 0.01  # m
_TOUCHED = (EventKind.COLLIDED, EventKind.MOVED_AS_PLANNED, EventKind.MOVED_UNEXPECTEDLY)


class ConfirmGoal(Instant):
    """Mark off the stages that hold, in a frame newer than any motion in which the arm hides no object.

    A goal that speaks of all objects of a kind is first brought up to date with the objects that are there.
    Succeeds once every stage has held in turn with nothing left in doubt, and nothing else is held.
    """

    former_ids = ("GoalReached",)
    ports = (TASK,)

    def act(self) -> bool:
        task: Task = self.read("task")
        context = self.context
        if not (context.fresh and self._read_again(task)):
            return False
        # While an object is sought nothing is claimed, and the places to look at must still be found.
        seeking = task.goal.sought and not hides_work_area(context.planning_state())
        if not seeking and (hidden := behind_arm(context)) is not None:
            return self.no(f"the arm hides {context.memory.world.name(hidden.id)} from the camera")
        if not self._revise(task):
            return False
        world = context.memory.world
        if broken := self._broken_prohibition(task):
            task.hopeless = True
            return self.no(broken)
        if mistake := task.looks.mistake(
            task.request.goal or task.request.say or "", task.goal.things(world)
        ):
            task.hopeless = True
            return self.no(mistake)
        task.goal = task.goal.with_finds(world, context.memory.finds)
        task.verification.take_in(world, task.goal, context.memory.observation.arm)
        task.verification.note_colors(task.goal, context.memory.observation, context.memory.in_view)
        while task.remaining and self._is_confirmed(task):
            if task.remaining[0]:
                self._note_stage(task)
            task.stage += 1
            if task.remaining:
                context.memory.set_completed_actions(())
        self.feedback_message = str(task)
        report_findings(context, task)
        if task.remaining or not (task.goal.stages or task.claimed):
            return False
        last = task.goal.stages[-1] if task.goal.stages else ()
        if not hand_suits(world, last):
            return False
        seen = all(map(self._is_seen, last))
        context.result.verified = task.claimed or ("observed" if seen else "remembered")
        return True

    def _broken_prohibition(self, task: Task) -> str | None:
        context = self.context
        own = {f"action {number}" for number in range(task.first_step + 1, len(context.result.steps) + 1)}
        for event in context.memory.log if task.goal.untouched else ():
            if event.subject in task.goal.untouched and event.source in own and event.kind in _TOUCHED:
                name = context.memory.world.name(event.subject)
                return f"{name} was to stay untouched, but {event.text} ({event.source})"
        # What was partly hidden may shift a little with no event, as that passes for a better measurement.
        explained = {event.subject for event in context.memory.log if event.kind in _TOUCHED}
        for id in sorted(task.goal.untouched - explained) if own else ():
            was, now = task.start and task.start.things.get(id), context.memory.things.get(id)
            if was and now and (shift := math.dist(was.solid.center, now.solid.center)) > _DISTURBED:
                return f"{now.name} was to stay untouched, but is {shift * 1000:.0f} mm from where it was"
        return None

    def _read_again(self, task: Task) -> bool:
        """A goal for which an object is sought, once that may have been found; or whose names a close
        look may have given other objects."""
        context, memory = self.context, self.context.memory
        unmoved = task.request.goal and task.stage == 0 and len(context.result.steps) == task.first_step
        news, task.verification.news = task.verification.news, False
        if (sought := task.goal.sought) is None and not (news and unmoved):
            return True
        if task.goal.by_model:
            return True  # The grammar could not read it.
        if sought and sought.in_view and task.verification.has_unviewed_rival(memory.world, sought.name):
            return True
        memory.add_to_start()
        if sought and sought.error and task.verification.inspection is None:
            join_parts(context, task.request)
        part_lumps(context, task.request)
        try:
            goal = read_or_seek(task.request, memory.world, memory.observation, earlier=context.earlier_topic)
        except InputError as error:
            if sought is None:
                return True  # A name goes on meaning what it meant, though another object now fits it too.
            task.hopeless = True
            return self.no(str(error))
        if sought is None and goal.sought and goal.sought.in_view:
            return True
        if (
            sought
            and _names_a_speck(goal, memory.world)
            and task.verification.has_unseen_rival(memory.world, sought.name)
        ):
            return True
        if sought and (goal.sought and goal.sought.name) != sought.name:
            task.verification.inspection = None  # What was lifted would go back in front of it.
        if goal.stages != task.goal.stages:
            task.grant(sum(map(len, goal.stages)))
            adopt(context, goal)
        task.goal = replace(goal, untouched=goal.untouched | task.goal.untouched)
        return True

    def _revise(self, task: Task) -> bool:
        """Fails if the goal's words cannot be obeyed with the objects that are there now."""
        context, memory, before = self.context, self.context.memory, task.goal
        if before.scope is not None or any(map(is_row, memory.world.placed)):
            part_lumps(context, task.request)
        if before.scope is None:
            task.goal = with_wholes(before, task.request, memory.world, memory.observation)
            if task.goal is not before:
                context.tell(f"with the whole object in view, the goal is: {task.goal.text(memory.world)}")
            self._turn_to_namesakes(task)
            return True
        try:
            goal = revised(before, memory.world, memory.taken_away)
            task.goal = replace(goal, untouched=goal.untouched | before.untouched, by_model=before.by_model)
        except InputError as error:
            task.hopeless = True
            return self.no(f"the scene has changed, and now {error}")
        if goal.stages == before.stages or goal.scope is None:
            return True
        joined = goal.scope.members - before.scope.members
        about = [n for n, stage in enumerate(goal.stages) if any(joined & set(r.arguments) for r in stage)]
        task.stage = min(task.stage, len(goal.stages) - 1, *about[-1:])
        task.grant(len(joined - task.joined))  # One that comes and goes must not keep the run going.
        task.joined |= joined
        if goal.scope.changes.gone - before.scope.changes.gone:
            task.verification.start_afresh()
        if joined:  # What was lifted would go back in front of them.
            task.verification.inspection = None
        for name, arrangement in goal.snapshots.items():
            memory.remember(name, arrangement)
        context.tell(f"with the objects that are there now, the goal is: {goal.text(memory.world)}")
        return True

    def _turn_to_namesakes(self, task: Task) -> None:
        """What was done with the wrong object is to be done again."""
        memory, before = self.context.memory, task.goal
        goal = with_namesakes(before, task.request, memory.world, memory.observation, task.looks.first)
        if goal is before:
            return
        changed = [number for number, stage in enumerate(goal.stages) if stage != before.stages[number]]
        task.goal, task.stage = goal, min(task.stage, *changed)
        task.grant(sum(map(len, goal.stages)))
        self.context.tell(f"with the colours seen better, the goal is: {adopt(self.context, goal)}")

    def _is_confirmed(self, task: Task) -> bool:
        world, state = self.context.memory.world, task.verification
        state.review(world, task.goal.stages[task.stage :], task.goal)
        if (sought := task.goal.sought) is not None:
            return self.no(sought.error) if sought.error and state.inspection is None else False
        if state.inspection is None and state.due:
            return self.no(str(state.due[0])) if is_met(world, task.remaining[0]) else False
        return state.inspection is None and is_met(world, task.remaining[0])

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
        place = np.mean([world[relation.arguments[0]].solid.center for relation in stage], axis=0)
        text = f"stage {task.stage + 1} is done: {write_stage(world, stage)}"
        source = f"action {steps}" if steps else INITIAL_SCENE
        context.record([context.memory.note(EventKind.STAGE_DONE, text, place, source)])


def _names_a_speck(goal: Goal, world: World) -> bool:
    """The colour and the shape of a small object are easily misread, so its name may be another's."""
    return any(max(thing.solid.shape.size) < SMALL for thing in goal.things(world))


class CountSetback(Instant):
    """Count what has just gone wrong. Fails once it has ``attempts`` times, or if no retry can help."""

    former_ids = ("MayTryAgain",)
    ports = (TASK, Input("attempts", int, 3))

    def act(self) -> bool:
        task: Task = self.read("task")
        result = self.context.result
        if task.view_granted:
            task.view_granted = False
            return True
        self._join_what_came_along(task)
        last = result.steps[-1] if len(result.steps) > task.first_step else None
        stumbled = (
            last is not None and last.outcome != "ok" and not task.setbacks[f"step {len(result.steps)}"]
        )
        setback = last.directive if last and stumbled else f"planning after step {len(result.steps)}"
        if task.declined and not stumbled:  # Each no leaves fewer steps to offer, so they come to an end.
            setback += f" with {len(task.declined)} declined"
        task.setbacks.update([setback, f"step {len(result.steps)}"])
        if task.verification.inspection and not task.hopeless and task.setbacks[setback] > stumbled:
            task.verification.inspection = None  # The doubt stays, and may be tested another way.
            return True
        if task.hopeless or task.setbacks[setback] < self.read("attempts"):
            return not task.hopeless
        if last and stumbled:
            self.explain(f"{last.directive} failed {task.setbacks[setback]} times: {last.reason}")
        return False

    def _join_what_came_along(self, task: Task) -> None:
        """Or it would be lifted in the same way again. What the goal names stays an object, and ends it."""
        memory, state = self.context.memory, task.verification
        pair, state.one_piece = state.one_piece, None
        if pair is None or not all(id in memory.things and memory.world[id].placed for id in pair):
            return
        base, load = pair
        # Of one colour, the two are still what the name of the lower one meant.
        named = set(task.goal.arguments) - (
            {base} if have_one_color(*map(memory.world.__getitem__, pair)) else set()
        )
        if not (named | task.goal.untouched).isdisjoint(pair):
            task.hopeless = True
            self.explain(f"{memory.world.name(load)} cannot be lifted off {memory.world.name(base)}")
        elif state.handled.isdisjoint(pair) and base in memory.world[load].supports:
            self.context.tell(f"taking {memory.world.name(load)} for a part of {memory.world.name(base)}")
            memory.join(base, load)
