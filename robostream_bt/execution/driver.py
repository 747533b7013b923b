"""The only code that commands the arm and the gripper."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np

from robostream_bt.errors import RobostreamError
from robostream_bt.execution.stall_watch import StallWatch
from robostream_bt.execution.tracking_watch import TrackingWatch
from robostream_bt.geometry import Array
from robostream_bt.planning import Open
from robostream_bt.robot import (
    Backend,
    Cell,
    FreeMover,
    GripperState,
    Hardware,
    Load,
    LoadBearer,
    Outcome,
    Trajectory,
)
from robostream_bt.robot.inertial_force import inertial_force
from robostream_bt.robot.limits import violation
from robostream_bt.robot.ratings import GRAVITY
from robostream_bt.robot.trajectory import RAMP
from robostream_bt.runs.inbox import Inbox, Waiting

#: How far (rad) the arm may be from a trajectory's start. Further, the motion is planned again.
START_TOLERANCE = 0.002
_STRAYED = 10 * START_TOLERANCE
_OVERTIME = 5.0  # s past its due time at which a motion counts as stuck
_TELLING = 10.0  # s in which an arm's controller takes a new load in


class DriverError(RobostreamError):
    """A motion was not started, or did not end, as it must."""


@dataclass(frozen=True)
class Limits:
    """At what a motion stops.

    Attributes:
        force: the change of the force on the tool, in newtons.
        free: it is to meet nothing, and may be fast.
        give: on a slow line, the metres by which the arm may bend under load before that is a stall.
    """

    force: float
    free: bool = False
    give: float | None = None


class Guard(Protocol):
    """Sees whether the rest of a motion is clear."""

    def confirm(self, whole: Trajectory) -> Waiting[None]:
        """With the arm at rest: wait until it is known to be, or raise."""

    def watch(self, whole: Trajectory) -> Waiting[None]:
        """With the arm moving: end as soon as it may not be. The arm stops, and ``confirm`` decides."""

    def stopped(self) -> None:
        """The arm has come to rest after that."""


class Driver:
    """Each motion waits until the last has come to rest and its own intent is on disk. A halt stops it.

    Attributes:
        speed: the share of their planned speed at which motions run.
        locked: whether it refuses every command, as in a run that only plans.
        seconds: the time from the first command until the robot came to rest after the latest.
        commands: how many the arm and the gripper have been given.
        pauses: grows with every tick of a pause.
        grip: the gripper's feedback as it took hold of its object, while there is one.
        load: that object, if its mass is known. The arm is told of it before it next moves.
        maybe_loaded: whether the gripper may hold something that memory does not know of, as it may at
            the start, and after an object has slipped in it.
        broken_off: the opening from which a grasp began that was broken off, until the next command.
        prepare: what the robot's set-up still needs before the first command.
    """

    def __init__(self, backend: Backend, inbox: Inbox, cell: Cell, speed: float, locked: bool) -> None:
        self._backend, self._inbox, self._journal, self._cell = backend, inbox, inbox.journal, cell
        self._commanded_at = -1
        self._claimed = self._following = self._interrupted = False
        self._paused_at: Array | None = None
        self.speed, self.locked = speed, locked
        self.commands, self.pauses, self.seconds = 0, 0, 0.0
        self._timed_until: float | None = None
        self._untimed = False
        self.grip: GripperState | None = None
        self.load: Load | None = None
        self._told: Load | None = None
        self._arm_knows = not any(known.mass for known in cell.objects)  # an earlier run may have left one
        self.slack = 0.0  # m by which what is gripped may settle between the fingers, and still be held
        self.maybe_loaded = True
        self.broken_off: float | None = None
        self.prepare: Callable[[], bool] | None = backend.prepare if isinstance(backend, Hardware) else None

    @property
    def at_rest(self) -> bool:
        inbox = self._inbox
        return (
            inbox.tick > self._commanded_at
            and inbox.arm.outcome is not Outcome.MOVING
            and not inbox.gripper.moving
        )

    @contextmanager
    def claim(self) -> Iterator[None]:
        """Own the arm for a while."""
        if self._claimed:
            raise DriverError("two nodes want to move the arm at once")
        self._claimed = True
        try:
            yield
        finally:
            self._claimed = False

    def settle(self, seconds: float = 0.0) -> Waiting[None]:
        """Wait until the robot is at rest, which it should be within ``seconds``."""
        inbox = self._inbox
        deadline = inbox.clock() - inbox.arm.lag + seconds + _OVERTIME
        while not self.at_rest:
            if inbox.clock() - inbox.arm.lag > deadline:
                raise DriverError(f"the robot is still moving {_OVERTIME:g} s after it should have stopped")
            yield
        self.keep_time()

    def keep_time(self) -> None:
        """Bring ``seconds`` up to now, if the robot has moved since they last were."""
        if self._untimed and self._timed_until is not None:
            self.seconds = round(self.seconds + self._inbox.now - self._timed_until, 3)
            self._timed_until, self._untimed = self._inbox.now, not self.at_rest

    def reset_time(self) -> None:
        """Count ``seconds`` afresh, from the next command."""
        self.seconds, self._timed_until, self._untimed = 0.0, None, False

    def hold(self) -> None:
        """For each tick of a pause: stop the motion under way, so that ``follow`` can finish it later."""
        self.pauses += 1
        if self._following and not self._interrupted:
            self._interrupted = True
            self._backend.arm.stop()
        if self._interrupted and self._paused_at is None and self.at_rest:
            self._paused_at = self._inbox.arm.positions

    def follow(
        self,
        label: str,
        trajectory: Trajectory,
        limits: Limits,
        guard: Guard | None = None,
        via: str | None = None,
        opening: Open | None = None,
    ) -> Waiting[Outcome]:
        """Gives STOPPED if someone moved the arm during a pause, and STALLED at the tracking limit.

        ``via`` is the label of a motion that is blended into the start of this one. ``opening`` is done
        on the way, by a gripper that holds nothing.
        """
        whole = trajectory = trajectory.slowed(self.speed)
        longest, inbox = trajectory.duration + RAMP, self._inbox
        if (
            load := self.load if self.grip else None
        ):  # Its own inertia, and its weight at first, are no contact.
            own = inertial_force(self._backend.robot, whole, load.mass)
            limits = replace(
                limits,
                force=limits.force + own + GRAVITY * load.mass * (limits.free and load is not self._told),
            )
        yield from self._tell_arm(load)
        while True:
            goal = np.round(trajectory.positions[-1], 4).tolist()
            yield from guard.confirm(whole) if guard and not self.locked else ()
            if opening is not None:
                yield from self._announce_opening(opening.label, opening.width)
            blended = {"via": via} if via else {}
            yield from self._announce(label, goal=goal, duration=round(trajectory.duration, 3), **blended)
            yield from guard.confirm(whole) if guard else ()  # there may have been a pause since
            if np.abs(trajectory.positions[0] - inbox.arm.positions).max() > _STRAYED:
                return Outcome.STOPPED
            if opening is not None:
                self._move_gripper(opening.width)
                opening = None
            if (yield from self._execute(trajectory, whole, limits, guard, longest)):
                return Outcome.CONTACT if inbox.arm.outcome is Outcome.CONTACT else Outcome.STALLED
            arm = inbox.arm
            strayed = self._paused_at is not None and np.abs(arm.positions - self._paused_at).max() > _STRAYED
            if strayed or not (self._interrupted and arm.outcome is Outcome.STOPPED):
                return Outcome.STOPPED if strayed else arm.outcome
            # Not of the last remainder, whose ramps would pile up.
            trajectory = whole.remainder(arm.positions)

    def release(self, label: str, width: float) -> Waiting[None]:
        yield from self._tell_arm(None)  # first, or a soft arm would jump as the weight leaves it
        yield from self._announce_opening(label, width)
        self._move_gripper(width)
        yield from self.settle()

    def grasp(self, label: str, force: float) -> Waiting[GripperState]:
        """Take hold, and give the gripper's feedback once it is at rest."""
        yield from self._announce(label, force=force)
        self._command()
        self.broken_off = self._inbox.gripper.width
        self._backend.gripper.grasp(force)
        yield from self.settle()
        self.broken_off = None
        return self._inbox.gripper

    def _tell_arm(self, load: Load | None) -> Waiting[None]:
        """The same ticks pass whether or not the arm listens, as a replay has no arm to ask."""
        if self.locked or (load is self._told and self._arm_knows):
            return
        yield from self._announce("tell the arm its load", mass=round(load.mass, 4) if load else 0.0)
        self._arm_knows, self._commanded_at = False, self._inbox.tick
        if isinstance(arm := self._backend.arm, LoadBearer):
            arm.set_load(load)
        yield from self.settle(_TELLING)
        self._told, self._arm_knows = load, self._inbox.arm.outcome is not Outcome.FAULT

    def _announce_opening(self, label: str, width: float) -> Waiting[None]:
        idle = not self._backend.robot.fingers and self.grip is None
        return self._announce("switch the tool off" if idle else label, width=round(width, 4))

    def _move_gripper(self, width: float) -> None:
        self._command()
        self._backend.gripper.move(width)
        self.grip = None  # only now, as a gripper that refuses still holds its object
        self.maybe_loaded = False

    def _execute(
        self, trajectory: Trajectory, whole: Trajectory, limits: Limits, guard: Guard | None, seconds: float
    ) -> Waiting[bool]:
        """Whether it was stopped for a stall."""
        stalled, warned, inbox, robot, arm = False, False, self._inbox, self._backend.robot, self._backend.arm
        if fault := violation(robot, self._cell, trajectory):
            raise DriverError(f"the planned motion {fault}")
        start = robot, whole, inbox.arm.positions, inbox.now - inbox.arm.lag
        watch = StallWatch(*start, limits.give) if limits.give else TrackingWatch(*start)
        watching = guard.watch(whole) if guard else None
        self._command()
        self._following, self._interrupted, self._paused_at = True, False, None
        try:
            execute = arm.execute_free if limits.free and isinstance(arm, FreeMover) else arm.execute
            execute(trajectory, limits.force)
            for _ in self.settle(seconds):
                if not (stalled or self._interrupted):
                    stalled = watch.has_stalled(inbox.arm.positions, inbox.now - inbox.arm.lag)
                    self._interrupted = warned = bool(watching and next(watching, True))
                    if stalled or warned:
                        arm.stop()
                yield
        except BaseException:
            arm.stop()
            raise
        finally:
            self._following = False
            if watching is not None:
                watching.close()
        if guard and warned:
            guard.stopped()
        return stalled and self._inbox.arm.outcome is not Outcome.FAULT

    def _announce(self, label: str, **intent: object) -> Waiting[None]:
        if self.locked:
            raise DriverError(f"this run only plans, and its tree would {label} before any step")
        yield from self.settle()
        while self.prepare is not None:
            if not (yield from self._inbox.fetch("preparing the robot", self.prepare)):
                self.prepare = None
        self._journal.write("intent", label=label, **intent)
        if self._journal.checkpoint_due:
            # It is written as the tick ends, and must be on disk too.
            yield from self._inbox.call("journal", self._journal.sync)
        yield from self._inbox.call("journal", self._journal.sync)

    def _command(self) -> None:
        self.broken_off = None
        self._commanded_at = self._inbox.tick
        self.commands += 1
        self._timed_until = self._inbox.now if self._timed_until is None else self._timed_until
        self._untimed = True
