"""Carries out a program's phases, and tells memory what the gripper did."""

from __future__ import annotations

import math
from contextlib import closing
from dataclasses import replace
from functools import partial

import numpy as np

from robostream_bt.memory import Relation, Touch
from robostream_bt.nodes.context import Context
from robostream_bt.nodes.driver import START_TOLERANCE, DriverError
from robostream_bt.planning import Grip, Lift, Move, Open, Phase, Program, Stroke
from robostream_bt.planning.motion import MotionPlan, Stance, plan_phase
from robostream_bt.robot import MotionError, Outcome, Trajectory
from robostream_bt.runs.inbox import Waiting

#: How much further (m) the fingers may close before the object between them counts as lost.
SLIP = 0.004
_POSE_ANGLE = math.radians(3)  # by which the tool may be turned from its place as the fingers close or open
_TRACE_STRIDE = 0.005  # m between the points of the path that memory is told
_BACK_OFF = 0.008  # m that a caught rim is raised before it is tried at another spot
_HEADWAY = 0.001  # m since the last stop that show a pushed object to be yielding
_CENTRED, _YIELDS = 0.0003, 3  # m that a handle may drag the arm aside, and how often the arm gives way
_EASING, _CREEP = 0.5, 0.015  # a stroke then goes on at this share of its speed, but no slower (m/s)


class Mishap(Exception):
    """A phase did not go as planned. ``outcome`` is the step's."""

    def __init__(self, outcome: str, reason: str) -> None:
        super().__init__(reason)
        self.outcome = outcome


class Execution:
    """Runs phases one after the other, from the world that they were planned in."""

    def __init__(self, context: Context, stance: Stance) -> None:
        self._context, self._stance = context, stance
        self.phase: Phase | None = None
        self._rest: Program = ()
        self._aim: Move | None = None  # the last motion, if it was to a pose
        self._took_handle = False  # in this program, and not in one that was broken off
        self._aside = np.zeros(3)  # how far from its planned place the hand found that handle

    def run(self, plan: MotionPlan) -> Waiting[None]:
        """Raises Mishap."""
        with self._context.driver.claim(), closing(self._phases(plan)) as phases:
            for _ in phases:
                self._trace()
                yield

    def _phases(self, plan: MotionPlan) -> Waiting[None]:
        for number, (phase, trajectory) in enumerate(zip(plan.program, plan.trajectories, strict=True), 1):
            self.phase, self._rest = phase, plan.program[number:]
            if isinstance(phase, Grip):
                yield from self._grip(phase)
            elif isinstance(phase, Open):
                yield from self._open(phase)
            elif isinstance(phase, Stroke):
                yield from self._stroke(phase, trajectory)
            elif not (yield from self._move(phase, trajectory)) and isinstance(phase, Move):
                yield from self._probe(phase)

    @property
    def _here(self) -> Stance:
        return replace(self._stance, positions=self._context.inbox.arm.positions)

    @property
    def _on_handle(self) -> bool:
        touch = self._context.memory.touch
        return touch is not None and touch.handle is not None

    @property
    def _felt(self) -> bool:
        """Whether the last motion was stopped by its force limit, rather than for a stall."""
        return self._context.inbox.arm.outcome is Outcome.CONTACT

    def _move(self, phase: Move | Lift, trajectory: Trajectory | None = None) -> Waiting[bool]:
        """Whether the tool got there, rather than meeting something on the way."""
        outcome = yield from self._follow(phase, trajectory)
        if not self._on_handle:
            self._context.touches(None)
        self._aim = phase if isinstance(phase, Move) and phase.pose else None
        return outcome is Outcome.ARRIVED or (
            isinstance(phase, Move) and self._shortfall(phase) <= phase.slack
        )

    def _stroke(self, phase: Stroke, trajectory: Trajectory | None) -> Waiting[None]:
        context, start, self._aim = self._context, self._here.tool, None
        if self._on_handle:
            phase, trajectory = replace(phase, pose=phase.pose.shifted(self._aside)), None
        else:
            line = phase.pose.position - start.position
            context.touches(Touch(along=tuple((line / max(np.linalg.norm(line), 1e-9)).tolist())))
        if phase.moves:
            context.took_charge(start)
        met = yield from self._bear_on(phase, trajectory)
        travelled = math.dist(start.position, self._here.tool.position)
        if context.memory.action is not None:
            context.memory.action.travelled.append(travelled)
        if met and (self._shortfall(phase) > phase.slack or travelled < phase.least):
            stop = f"{travelled * 1000:.0f} of {math.dist(start.position, phase.pose.position) * 1000:.0f} mm"
            raise Mishap("blocked", f"could not {phase.label}, and stopped after {stop}: {phase.blocked}")
        if phase.unmet and not met:
            raise Mishap("missed", f"could not {phase.label}: {phase.unmet}")
        if phase.moves and not self._on_handle:
            context.let_go(self._here.tool)
        if phase.presses is not None:
            if not self._felt:  # a stalled arm bends by as much as a button travels
                raise Mishap(
                    "missed", f"could not {phase.label}: the arm felt nothing, and needs force sensing"
                )
            context.memory.set_deeds({*context.memory.world.deeds, Relation("pressed", (phase.presses,))})
            context.journal.checkpoint_due = True
        self._stance = self._here.after(phase)

    def _bear_on(self, phase: Stroke, trajectory: Trajectory | None) -> Waiting[bool]:
        """Whether something stopped it."""
        while True:
            left = self._shortfall(phase)
            if (yield from self._follow(phase, trajectory)) is Outcome.ARRIVED:
                return False
            if not (phase.persists and self._felt) or left - self._shortfall(phase) < _HEADWAY:
                return True
            phase, trajectory = replace(phase, speed=max(_EASING * phase.speed, _CREEP)), None

    def _follow(self, phase: Move | Stroke | Lift, trajectory: Trajectory | None) -> Waiting[Outcome]:
        """Gives ARRIVED or CONTACT."""
        context = self._context
        yield from context.driver.settle()
        if (
            trajectory is None
            or np.abs(trajectory.positions[0] - self._here.positions).max() > START_TOLERANCE
        ):
            try:
                trajectory = yield from context.inbox.call(
                    "motion planning", partial(plan_phase, context.motion, self._here, phase, self._rest)
                )
            except MotionError as error:
                raise Mishap("blocked", str(error)) from error
        if isinstance(phase, Stroke):
            outcome = yield from context.driver.follow(phase.label, trajectory, phase.force, may_stall=True)
        else:
            limit = phase.contact_limit if isinstance(phase, Move) else None
            outcome = yield from context.driver.follow(phase.label, trajectory, limit)
        if outcome in (Outcome.FAULT, Outcome.STOPPED):
            raise Mishap(
                "fault",
                f"the arm could not {phase.label}: {context.inbox.arm.fault or 'it was stopped or moved'}",
            )
        return outcome

    def _probe(self, phase: Move) -> Waiting[None]:
        for x, y in phase.probes if phase.pose else ():
            aim = replace(phase, pose=phase.pose and phase.pose.shifted((x, y, 0)))
            assert aim.pose is not None
            raised = aim.pose.shifted((0, 0, self._here.tool.position[2] - aim.pose.position[2] + _BACK_OFF))
            yield from self._move(Lift("back off", _BACK_OFF, phase.touching))
            yield from self._move(replace(aim, label="shift a little", pose=raised, contact_limit=None))
            if (yield from self._move(aim)):
                return
        raise Mishap(
            "blocked",
            f"could not {phase.label} the last {self._shortfall(phase) * 1000:.0f} mm: {phase.blocked}",
        )

    def _shortfall(self, phase: Move | Stroke) -> float:
        return math.inf if phase.pose is None else math.dist(self._here.tool.position, phase.pose.position)

    def _confirm_pose(self, phase: Grip | Open) -> None:
        """The fingers take hold and let go only where the arm is measured to be in place."""
        if self._aim is None or self._aim.pose is None:
            return
        distance, angle = self._shortfall(self._aim), self._here.tool.angle_to(self._aim.pose)
        if distance > self._context.settings.pose_tolerance + self._aim.slack or angle > _POSE_ANGLE:
            off = f"{distance * 1000:.0f} mm and {math.degrees(angle):.0f}°"
            raise Mishap("fault", f"the arm is {off} from where it should {phase.label}")

    def _grip(self, phase: Grip) -> Waiting[None]:
        context, name = self._context, self._stance.world.name(phase.object)
        self._confirm_pose(phase)
        width = yield from context.driver.close_fingers(phase.label, context.settings.grip_force)
        if abs(width - phase.width) > context.settings.grip_tolerance:
            yield from context.driver.set_width("open the fingers again", self._stance.width)
            found = (
                "nothing" if width < self._stance.world.robot.min_width + SLIP else f"{width * 1000:.0f} mm"
            )
            raise Mishap(
                "missed", f"the fingers closed on {found}, not on {name} ({phase.width * 1000:.0f} mm)"
            )
        opening, self._stance = self._stance.width, self._here.after(phase)
        if phase.carries:
            assert self._stance.world.grip is not None
            context.gripped(phase.object, self._stance.world.grip, self._here.tool)
        else:
            context.touches(Touch(phase.object, opening))
            yield from self._give_way(phase)
            context.driver.grip_width, self._took_handle = context.inbox.gripper.width, True
            context.took_charge(self._here.tool)

    def _give_way(self, phase: Grip) -> Waiting[None]:
        """A handle cannot come to the middle of the fingers, so they drag the arm. Go where it is dragged."""
        for _ in range(_YIELDS):
            if self._aim is None or self._aim.pose is None:
                return
            aim, closing = self._aim.pose.shifted(self._aside), self._aim.pose.rotation[:, 1]
            drag = closing * float((self._here.tool.position - aim.position) @ closing)
            if np.linalg.norm(drag) < _CENTRED:
                return
            self._aside = self._aside + drag
            own = frozenset({phase.object})
            yield from self._follow(Move("centre the hand", aim.shifted(drag), True, touching=own), None)
            yield from self._context.driver.close_fingers(phase.label, self._context.settings.grip_force)

    def _open(self, phase: Open) -> Waiting[None]:
        context, holding = self._context, self._stance.world.held is not None
        if holding:
            self._confirm_pose(phase)
        elif context.driver.maybe_loaded and not self._on_handle:
            yield from self._confirm_empty()
        try:
            yield from context.driver.set_width(phase.label, phase.width)
        finally:
            # Once the fingers have been told to open, the object is let go, even if the step is halted.
            if context.driver.grip_width is None and context.memory.world.held is not None:
                context.released(self._here.tool)
        if self._on_handle:
            context.touches(None)
            if self._took_handle:
                context.let_go(self._here.tool)
        self._stance = self._here.after(phase)

    def _confirm_empty(self) -> Waiting[None]:
        """Partly closed fingers may hold what an earlier run left in them, or what only half slipped."""
        context, robot = self._context, self._stance.world.robot
        if robot.min_width + SLIP < context.inbox.gripper.width < robot.max_width - SLIP / 2:
            width = yield from context.driver.close_fingers("feel for a load", context.settings.grip_force)
            if width > robot.min_width + SLIP:
                cause = f"the gripper holds something {width * 1000:.0f} mm wide that it should not"
                raise DriverError(f"{cause}; take it out, or resume the run that picked it up")

    def _trace(self) -> None:
        """Tell memory where the tool and its load are, by the arm's feedback."""
        if (action := self._context.memory.action) is not None:
            load = self._stance.load
            point = self._stance.world.robot.tool_pose(self._context.inbox.arm.positions).position
            if not action.path or math.dist(point, action.path[-1][0]) > _TRACE_STRIDE:
                action.path.append((point, 0.0 if load is None else load.top))
