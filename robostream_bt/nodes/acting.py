"""Nodes that move the arm, guard it while it moves, and judge what it did."""

from __future__ import annotations

from functools import partial

from robostream_bt.engine import Input, Status
from robostream_bt.goals import holds, references, write
from robostream_bt.memory import Action, EventKind, Presence, World, whereabouts
from robostream_bt.nodes.checking import Clearance
from robostream_bt.nodes.context import RobotCondition, Routine
from robostream_bt.nodes.execution import Execution, Mishap
from robostream_bt.perception import Expectation, look
from robostream_bt.planning import Lift, Move, Phase
from robostream_bt.planning.motion import plan_program
from robostream_bt.robot import MotionError
from robostream_bt.runs.inbox import Waiting
from robostream_bt.runs.result import Step

CLEARANCE = Input("clearance", Clearance, description="from PlanMotion")
_SLIP = 0.004  # m by which the fingers may close further before the object counts as lost
_GONE = 0.3  # share of an object's pixels seen empty at which it has left its place
_CLEAR_ABOVE = 0.04  # m by which a withdrawing hand and its load clear what is near
_NEAR_HAND = 0.13  # m


class RunSkill(Routine):
    """Carry out a checked directive. A halt stops the arm, and never opens a loaded gripper."""

    ports = (CLEARANCE,)

    def run(self) -> Waiting[Status]:
        clearance: Clearance = self.read("clearance")
        context, world = self.context, clearance.proposal.world
        if clearance.commands != context.driver.commands:
            return self.fail(f"the robot has moved since {clearance} was checked")
        number = context.begin_step(Step(str(clearance), clearance.proposal.directive.source))
        planned = {
            id: thing.solid
            for id, thing in clearance.after.things.items()
            if thing.solid is not world[id].solid
        }
        pick = world.held.solid.pose @ world.grip if world.held and world.grip else None
        context.memory.action = Action(number, str(clearance), planned, pick)
        execution = Execution(context, context.stance(world))
        phases = execution.run(clearance.motions)
        try:
            for _ in phases:
                self.feedback_message = execution.phase.label if execution.phase else ""
                yield
        except Mishap as mishap:
            context.spoil_step(mishap.outcome, str(mishap))
            return self.fail(str(mishap))
        finally:
            phases.close()
        return Status.SUCCESS


class GripHolds(RobotCondition):
    """Whatever the fingers closed on is still between them."""

    def check(self) -> bool:
        context = self.context
        held, width = context.memory.world.held, context.driver.grip_width
        if held is None or width is None or context.inbox.gripper.width > width - _SLIP:
            return True
        reason = f"{context.memory.world.name(held.id)} slipped out of the gripper"
        context.driver.grip_width = None
        context.memory.released()
        context.spoil_step("slipped", reason)
        return self.no(reason)


class WatchScene(Routine):
    """Glance at the objects that the step depends on until it lets go. Fails if one is seen to have left."""

    ports = (CLEARANCE, Input("period", float, 0.7, "seconds between glances"))

    def run(self) -> Waiting[Status]:
        clearance: Clearance = self.read("clearance")
        context, world = self.context, clearance.proposal.world
        ids = {id for id in clearance.proposal.directive.values if id in world.things}
        ids |= {id for relation in clearance.expected for id in references(world, relation)}
        while True:
            due = self.now() + self.read("period")
            while self.now() < due or not (expected := self._watched(world, ids)):
                yield
            arm = world.robot.solids(context.inbox.arm.positions, context.inbox.gripper.width)
            frame = yield from context.inbox.call("camera", context.backend.camera.capture)
            sightings = yield from context.inbox.call(
                "guards", partial(look, frame, world.camera, expected, arm)
            )
            for id in self._watched(world, ids):
                if id in sightings and sightings[id].absent > _GONE:
                    context.spoil_step("interrupted", f"{world.name(id)} is no longer where it was")
                    return self.fail(f"{world.name(id)} is no longer where it was")
                if id in sightings and sightings[id].present > _GONE and (action := context.memory.action):
                    action.untouched[id] = len(action.path)

    def _watched(self, world: World, ids: set[str]) -> dict[str, Expectation]:
        action = self.context.memory.action
        if action is None or action.release is not None:
            return {}
        # The object to be moved is the gripper's to watch from the moment that the fingers close.
        touched = action.planned if action.pick is not None or self.context.inbox.gripper.moving else {}
        things = [
            world[id] for id in sorted(ids) if id not in touched and world[id].presence is Presence.SEEN
        ]
        return {thing.id: Expectation(thing.solid, thing.rgb) for thing in things}


class Withdraw(Routine):
    """Rise straight up, with whatever is held, and go home, out of the camera's view."""

    def run(self) -> Waiting[Status]:
        context = self.context
        yield from context.driver.settle()
        stance = context.stance()
        world, tool = stance.world, stance.tool.position
        near = [thing.solid.top for thing in world.near(tool, _NEAR_HAND)]
        planned = context.memory.action.planned.values() if context.memory.action else ()
        highest = max([world.table_height, *near, *(solid.top for solid in planned)])
        rise = highest + _CLEAR_ABOVE + (stance.load.top if stance.load else 0.01) - tool[2]
        lift: list[Phase] = [Lift("rise", rise, frozenset({*world.things, "table"}))] if rise > 0.002 else []
        try:
            plan = yield from context.inbox.call(
                "motion planning", partial(plan_program, context.motion, stance, (*lift, Move("return home")))
            )
            yield from Execution(context, stance).run(plan)
        except (MotionError, Mishap) as error:
            context.tell(f"the arm could not withdraw: {error}")
            return self.fail(str(error))
        return Status.SUCCESS


class EffectObserved(RobotCondition):
    """The step ran to its end, and a frame taken since shows what it was to bring about. Closes the step."""

    ports = (CLEARANCE,)

    def check(self) -> bool:
        clearance: Clearance = self.read("clearance")
        context, world, step = self.context, self.context.memory.world, self.context.step
        if step is None or not context.fresh:
            return self.no(f"{clearance} has not been carried out and looked at")
        directive = clearance.proposal.directive
        moved = world.things.get(directive.skill.moves(clearance.proposal.world, directive) or "")
        for relation in clearance.expected:
            if not holds(world, relation):
                found = f": {world.name(moved.id)} is {whereabouts(world, moved)}" if moved else ""
                context.spoil_step("misplaced", f"{write(world, relation)} does not hold{found}")
        step.outcome = "ok" if step.outcome == "running" else step.outcome
        text = f"{step.directive} {'is done' if step.reason is None else f'failed: {step.reason}'}"
        place = moved.solid.center if moved else context.stance().tool.position
        source = f"action {len(context.result.steps)}"
        context.record(
            [context.memory.note(EventKind.ACTION_DONE, text, place, source, moved.id if moved else None)]
        )
        context.end_step()
        if clearance.proposal.task is not None:
            context.result.reason = None  # whatever went wrong before this step has been got over
        return step.reason is None or self.no(text)
