"""Nodes that move the arm, guard it while it moves, and judge what it did."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from robostream_bt.engine import Input, Status
from robostream_bt.execution.context import OpenStep
from robostream_bt.execution.path_watch import next_beat
from robostream_bt.execution.program_runner import Execution, Mishap
from robostream_bt.geometry import Frame, Pose, Solid
from robostream_bt.memory import Action, Presence, World
from robostream_bt.memory.action_effects import LIFTED
from robostream_bt.nodes.bases import Instant, RobotCondition, Routine
from robostream_bt.nodes.checks import CLEARANCE, Clearance, checks_of
from robostream_bt.nodes.step_lifecycle import close_step, slip, unmet_effect
from robostream_bt.perception import Expectation, Observation, Sighting, look
from robostream_bt.relations import holds, references
from robostream_bt.robot.hand import HandSize
from robostream_bt.runs.inbox import Waiting
from robostream_bt.runs.result import Step

_GONE = 0.3  # share of an object's pixels seen empty at which it has left its place
_BROADER = 1.5  # times its load's radius, from which a support is plainly another object
_BOX_GONE = 0.8  # the same where only boxes around it are known, much of which were always empty
_SMALL = 0.02  # m, below which an object is so few pixels that the same holds of it


class RunSkill(Routine):
    """Carry out a checked directive. A halt stops the arm, and never opens a loaded gripper."""

    ports = (CLEARANCE,)
    execution = Execution  # the kit for testing trees has one with no physics

    def run(self) -> Waiting[Status]:
        clearance: Clearance = self.read("clearance")
        context, world = self.context, clearance.proposal.world
        if clearance.commands != context.driver.commands:
            return self.fail(f"the robot has moved since {clearance} was checked")
        if (step := context.step) is None or not clearance.continues:
            context.memory.set_completed_actions(
                context.memory.world.completed_actions - set(clearance.expected)
            )
            step = self._opened(clearance)
            supports = clearance.after[step.moves].supports if step.moves else ()
            context.begin_step(Step(str(clearance), clearance.proposal.directive.source), step, supports)
        planned = _planned(world, clearance.after)
        pick = world.held.solid.pose @ world.grip if world.held and world.grip else None
        context.memory.action = action = Action(
            step.number, str(clearance), planned, pick, hand=HandSize.of(world.robot)
        )
        execution = self.execution(context, context.planning_state(world))
        phases = execution.run(clearance.motions)
        try:
            for _ in phases:
                self.feedback_message = execution.phase.label if execution.phase else ""
                yield
        except Mishap as mishap:
            context.spoil_step(mishap.outcome, str(mishap), self.path)
            if mishap.outcome == "missed" and step.moves and (task := clearance.proposal.task):
                task.verification.missed.add(step.moves)
            return self.fail(str(mishap))
        finally:
            phases.close()
            # A load that rocks between the fingers may seem well held again once the arm has stopped.
            action.unwieldy |= slip(context) is not None
        context.carried_out_at = context.driver.commands
        return Status.SUCCESS

    def _opened(self, clearance: Clearance) -> OpenStep:
        context, world, directive = self.context, clearance.proposal.world, clearance.proposal.directive
        return OpenStep(
            len(context.result.steps) + 1,
            self.path,
            {"skill": directive.skill.name} | directive.arguments,
            tuple(id for id in directive.values if id in world.things),
            checks_of(context, directive),
            directive.skill.moves(world, directive),
            clearance.expected,
            telling=not all(holds(context.memory.world, relation) for relation in clearance.expected),
        )


def _planned(before: World, after: World) -> dict[str, Solid]:
    """Where the step leaves each object that it moves. One that it keeps hold of is above its old place."""
    planned = {id: thing.solid for id, thing in after.things.items() if thing.solid is not before[id].solid}
    if (held := after.held) is not None:
        planned[held.id] = held.solid.moved(held.solid.pose.shifted((0, 0, LIFTED)))
    return planned


class GripHolds(RobotCondition):
    """The gripper still holds whatever it took hold of."""

    def check(self) -> bool:
        return (reason := slip(self.context)) is None or self.no(reason)


class WatchScene(Routine):
    """Glance at the objects that the step depends on until it lets go. Fails if one is seen to have left."""

    ports = (CLEARANCE, Input("period", float, 0.4, "seconds between glances"))

    def run(self) -> Waiting[Status]:
        clearance: Clearance = self.read("clearance")
        context, world = self.context, clearance.proposal.world
        ids = {id for id in clearance.proposal.directive.values if id in world.things}
        ids |= {id for relation in clearance.expected for id in references(world, relation)}
        moved = clearance.proposal.directive.skill.moves(world, clearance.proposal.directive)
        bases = (
            {id for id in world[moved].supports if _is_alike_in_outline(world, id, moved)} - ids
            if moved
            else set()
        )
        ids |= bases
        usual = _as_last_seen(context.memory.latest, world, ids)
        while True:
            # Not by the tree's clock: after a pause, look at once.
            due = next_beat(context.inbox.now, self.read("period"))
            while context.inbox.now < due or not (expected := self._watched(world, ids)):
                yield
            arm = world.robot.solids(context.inbox.arm.positions, context.inbox.gripper.width)
            glance = partial(_look_again, context.memory.latest, world.camera, expected, arm)
            sightings = yield from context.camera.glimpse(glance)
            for id in self._watched(world, ids):
                if id in bases and id in sightings and sightings[id].present > _GONE:
                    continue  # Its load may have hidden that it is hollow.
                if id in sightings and sightings[id].absent > _gone(world[id].solid, usual.get(id, 0.0)):
                    reason = f"{world.name(id)} is no longer where it was"
                    if moved and id in bases and (action := context.memory.action) and action.pick:
                        action.unwieldy = True
                        if task := clearance.proposal.task:
                            task.verification.one_piece = (id, moved)
                        reason = f"{world.name(id)} came along with {world.name(moved)}; they may be one"
                    context.spoil_step("interrupted", reason, self.path)
                    return self.fail(reason)
                if id in sightings and sightings[id].present > _GONE and (action := context.memory.action):
                    action.untouched[id] = len(action.path)

    def _watched(self, world: World, ids: set[str]) -> dict[str, Expectation]:
        action = self.context.memory.action
        if world.camera_on_hand:
            return {}  # which cannot keep them in view
        if action is None or action.release is not None or self.context.memory.touch is not None:
            return {}  # in contact, things move and cover each other as they are meant to
        # The object to be moved is the gripper's to watch from the moment that the fingers close.
        touched = action.planned if action.pick is not None or self.context.inbox.gripper.moving else {}
        things = [
            world[id] for id in sorted(ids) if id not in touched and world[id].presence is Presence.SEEN
        ]
        return {thing.id: thing.expectation for thing in things}


def _look_again(
    last: Observation | None,
    camera: Pose,
    expected: dict[str, Expectation],
    arm: Sequence[Solid],
    frame: Frame,
) -> dict[str, Sighting]:
    """With the colour moved onto the depth as in the last full look, or a thin object would seem gone."""
    return look(last.aligned(frame) if last else frame, camera, expected, arm)


def _is_alike_in_outline(world: World, base: str, load: str) -> bool:
    """Whether a support could be the lower part of its load, in another colour."""
    return base in world.things and world[base].solid.radius < _BROADER * world[load].solid.radius


def _as_last_seen(seen: Observation | None, world: World, ids: set[str]) -> dict[str, float]:
    """The share of each object's pixels that looked empty even then, as its shape is not exact."""
    if seen is None:
        return {}
    expected = {id: world[id].expectation for id in sorted(ids) if world[id].presence is Presence.SEEN}
    return {id: it.absent for id, it in look(seen.frame, seen.camera_pose, expected, seen.arm).items()}


def _gone(solid: Solid, usual: float) -> float:
    inexact = solid.shape.is_rough or max(solid.shape.size) < _SMALL
    return max(_BOX_GONE if inexact else _GONE, usual + _GONE * (1 - usual / 2))


class ConfirmEffect(Instant):
    """Close the step. Succeeds if it ran to its end, and a frame taken since shows its effect."""

    former_ids = ("EffectObserved",)
    ports = (CLEARANCE,)

    def act(self) -> bool:
        clearance: Clearance = self.read("clearance")
        context, step = self.context, self.context.step
        if step is not None and context.looked_at is None:
            return False  # the look that failed has said why
        if step is None or not context.fresh:
            return self.no(f"{clearance} has not been carried out and looked at")
        if (unmet := unmet_effect(context, step)) is not None:
            context.spoil_step("misplaced", unmet, self.path)
            if (task := clearance.proposal.task) and step.moves in context.memory.things:
                task.verification.note_misplaced(context.memory.world, str(step.moves))
        text = close_step(context, step)
        if clearance.proposal.task is not None:
            context.result.reason = None  # whatever went wrong before this step has been got over
        return context.result.steps[-1].reason is None or self.no(text)
