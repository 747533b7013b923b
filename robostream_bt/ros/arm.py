"""An arm behind a FollowJointTrajectory action."""

from __future__ import annotations

import math
import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from robostream_bt.errors import ComponentError, RobostreamError
from robostream_bt.geometry import Array
from robostream_bt.robot import ArmState, Load, Outcome, Robot, Trajectory
from robostream_bt.robot.inertial_force import inertial_force
from robostream_bt.ros.action_goal import ActionGoal, RemoteAction
from robostream_bt.ros.alarm import Alarm
from robostream_bt.ros.arm_feedback import ArmFeedback
from robostream_bt.ros.config import RosConfig
from robostream_bt.ros.connection import Connection
from robostream_bt.ros.contact_watch import ContactWatch, Feeling
from robostream_bt.ros.load_services import open_load_service
from robostream_bt.ros.makers.driver import ArmDriver
from robostream_bt.ros.messages import duration, joint_trajectory
from robostream_bt.ros.packages import require
from robostream_bt.ros.tracking_error import Stillness, off_path

#: At rest is within this angle (rad) for this long (s); or, for an arm that trembles, the second pair.
_REST, _TREMBLING = (0.0005, 0.12), (0.005, 1.0)
_GOAL_TIME = 1.0  # s after a trajectory's end at which the controller gives up on its own goal tolerances
_TRIMS = 2
_LARGEST_TRIM = 0.02  # rad; friction and a payload leave less, so more is an obstacle
_TRIM_TIME = 0.3  # s
_NUMB = "it feels no force in this posture, as near a singularity; if it never does, set 'contact'"
_LEVER = 0.1  # m from the tool at which its turn is measured as a distance


@dataclass(eq=False)
class _Motion:
    """One call of ``execute``. ``ending`` is set once it is being cut short."""

    path: Array
    touching: bool
    contact: ContactWatch | None
    sent: ActionGoal
    set_point: Array
    trims: int = 0
    ending: Outcome | None = None
    rest: Stillness = field(default_factory=lambda: Stillness(_REST[0]))
    trembling: Stillness = field(default_factory=lambda: Stillness(_TREMBLING[0]))


class RosArm:
    """Someone must call ``supervise`` often, from a thread that the tick cannot hold up.

    Args:
        guard: is told the id of each goal before it is sent, and None when the arm is at rest again.
        prepare: is called before each motion, and may block before the first.

    Attributes:
        held_back: how many motions it has stopped short of their limit, to stay below the arm's thresholds.
    """

    def __init__(
        self,
        connection: Connection,
        config: RosConfig,
        robot: Robot,
        alarm: Alarm,
        guard: Callable[[bytes | None], None],
        driver: ArmDriver,
        prepare: Callable[[], None],
    ) -> None:
        self._config, self._robot, self._alarm, self._guard = config, robot, alarm, guard
        self._driver, self._prepare = driver, prepare
        kind = require("control_msgs.action").FollowJointTrajectory
        self.server = RemoteAction(connection, kind, config.arm_action, "arm_action")
        self.feedback = ArmFeedback(connection, config, robot)
        self._load_service = open_load_service(connection, config, robot)
        self._telling: Iterator[None] | None = None
        self._joints = self.feedback.joints
        self._lock = threading.RLock()
        self._motion: _Motion | None = None
        self._outcome = Outcome.ARRIVED
        self._lag, self._supervised_at, self.held_back = 0.0, 0.0, 0

    def state(self) -> ArmState:
        with self._lock:
            fault, joints = (
                str(self._alarm.error or _NUMB) if self._outcome is Outcome.FAULT else "",
                self._joints,
            )
            return ArmState(joints.stamp, joints.positions, self._outcome, joints.effort, fault, self._lag)

    def execute(self, trajectory: Trajectory, contact_limit: float | None = None) -> None:
        self._start(trajectory, math.inf if contact_limit is None else contact_limit, contact_limit is None)

    def execute_free(self, trajectory: Trajectory, force_limit: float) -> None:
        """Efforts include the arm's inertia and perhaps its weight, which a wrench does not."""
        if self._config.contact == "effort":
            # From speeding up to braking, with half of the arm's mass taken to be at the tool.
            force_limit += inertial_force(
                self._robot, trajectory, sum(link.mass for link in self._robot.links)
            )
        self._start(trajectory, force_limit, free=True)

    def set_load(self, load: Load | None) -> None:
        """No stop breaks it off, so that a controller that was deactivated for it comes back."""
        with self._lock:
            self._alarm.check()
            if self._load_service is not None:
                self._telling, self._outcome = self._load_service.tell(load), Outcome.MOVING

    def problem(self) -> str | None:
        return self.server.problem() or (self._load_service.problem() if self._load_service else None)

    def stop(self) -> None:
        self._cut_short(Outcome.STOPPED)

    def supervise(self, now: float) -> None:
        with self._lock:
            self._go_on_telling()
            elapsed, self._supervised_at = now - self._supervised_at, now
            if (motion := self._motion) is None:
                return
            if not (motion.sent.done or motion.ending):
                self._lag += elapsed * (1 - self._driver.speed_share)
            self._watch(motion, now)
            if self._alarm.error is not None:
                self._cut_short(Outcome.FAULT)
            if self._has_ended(motion, now) and (outcome := motion.ending or self._arrive(motion)):
                self._motion, self._outcome = None, outcome
                self._guard(None)

    def _start(self, trajectory: Trajectory, limit: float, free: bool) -> None:
        self._alarm.check()
        self._prepare()
        with self._lock:
            self._alarm.check()
            if self._outcome is Outcome.MOVING:
                raise RuntimeError("the arm was given a motion before the last one had ended")
            feels, path = self._config.contact != "none", trajectory.positions
            contact = ContactWatch(self.feedback, self._config, self._robot, limit, free) if feels else None
            self._motion = _Motion(path, not free, contact, self._send(trajectory), path[-1])
            self._outcome = Outcome.MOVING

    def _go_on_telling(self) -> None:
        try:
            if self._telling is not None and next(self._telling, True):
                self._telling, self._outcome = None, Outcome.ARRIVED
        except ComponentError as error:
            self._alarm.trip(error)
            self._telling, self._outcome = None, Outcome.FAULT

    def _send(self, trajectory: Trajectory) -> ActionGoal:
        tolerance, names = require("control_msgs.msg").JointTolerance, self._joints.names
        goal = self.server.kind.Goal(
            trajectory=joint_trajectory(names, trajectory),
            path_tolerance=[tolerance(name=name, position=self._config.path_tolerance) for name in names],
            goal_time_tolerance=duration(_GOAL_TIME),
        )
        return ActionGoal(self.server, goal, self._guard)

    def _cut_short(self, ending: Outcome) -> None:
        with self._lock:
            if (motion := self._motion) is not None:
                if motion.ending is None:
                    motion.sent.cancel()
                motion.ending = ending if ending is Outcome.FAULT else motion.ending or ending

    def _watch(self, motion: _Motion, now: float) -> None:
        sent, config = motion.sent, self._config
        silence = sent.silence(now)
        if not sent.done and (sent.reporting or not sent.accepted) and silence > 2 * config.state_timeout:
            self._alarm.trip(
                ComponentError(f"the controller {self.server.name} has been silent for {silence:.1f} s")
            )
        if motion.ending is not None:
            return
        if sent.done and (error := self._complaint(sent)):
            self._alarm.trip(error)
        self._check_tracking(off_path(motion.path, self._joints.positions), "has left its path")
        match motion.contact and motion.contact.feel():
            case Feeling.CONTACT:
                self._cut_short(Outcome.CONTACT)
            case Feeling.CEILING:  # A touch must not be taken to have pressed as hard as it was meant to.
                self.held_back += 1
                self._cut_short(Outcome.STALLED if motion.touching else Outcome.CONTACT)
            case Feeling.NUMB if motion.touching:
                self._cut_short(Outcome.FAULT)

    def _complaint(self, sent: ActionGoal) -> RobostreamError | None:
        """What is wrong with how the controller ended a goal. How near it came is judged here, not there."""
        name, result = self.server.name, sent.result
        if not sent.accepted:
            return ComponentError(
                f"the controller {name} rejected the motion; is it active, with the same joints?"
            )
        if sent.cancelled:
            return RobostreamError(f"someone else cancelled the motion on {name}")
        if result.error_code == result.PATH_TOLERANCE_VIOLATED:
            return RobostreamError(
                f"tracking error: the arm fell behind its trajectory ({result.error_string})"
            )
        if sent.succeeded or result.error_code == result.GOAL_TOLERANCE_VIOLATED:
            return None
        return ComponentError(
            f"the controller {name} gave the motion up: {result.error_string or 'no reason given'}"
        )

    def _check_tracking(self, errors: Array, what: str) -> None:
        if errors.max() > self._config.path_tolerance:
            joint = self._joints.names[int(errors.argmax())]
            self._alarm.trip(RobostreamError(f"tracking error: {joint} {what} by {errors.max():.2f} rad"))

    def _has_ended(self, motion: _Motion, now: float) -> bool:
        """The controller and the joints both say so. After a fault, whichever still speaks is believed."""
        if not motion.sent.done and motion.ending is not Outcome.FAULT:
            return False
        if self._joints.problem(now):
            return motion.sent.done and motion.ending is Outcome.FAULT
        sample = self._joints.stamp, self._joints.positions
        still = motion.rest.see(*sample) >= _REST[1] and motion.sent.done
        return motion.trembling.see(*sample) >= _TREMBLING[1] or still

    def _arrive(self, motion: _Motion) -> Outcome | None:
        """Soft gains leave the arm short of its set point. If so, move that past the goal and give None."""
        goal, here, robot = motion.path[-1], self._joints.positions, self._robot
        self._check_tracking(np.abs(goal - here), "has stopped short of its goal")
        if self._alarm.error is not None:
            return Outcome.FAULT
        wanted, tool = robot.tool_pose(goal), robot.tool_pose(here)
        if (
            max(math.dist(wanted.position, tool.position), wanted.angle_to(tool) * _LEVER)
            <= self._config.arrival_tolerance
        ):
            return Outcome.ARRIVED
        aim = np.clip(motion.set_point + goal - here, robot.lower, robot.upper)
        numb = motion.touching and motion.contact is None
        if motion.trims == _TRIMS or np.abs(aim - goal).max() > _LARGEST_TRIM or numb:
            return Outcome.STALLED if motion.touching else Outcome.ARRIVED
        ends = np.array([motion.set_point, aim])
        sent = self._send(Trajectory(np.array([0.0, _TRIM_TIME]), ends, np.zeros_like(ends)))
        self._motion = replace(
            motion,
            sent=sent,
            set_point=aim,
            trims=motion.trims + 1,
            rest=Stillness(_REST[0]),
            trembling=Stillness(_TREMBLING[0]),
        )
        return None
