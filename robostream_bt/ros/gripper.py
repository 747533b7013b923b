"""A parallel gripper behind an action."""

from __future__ import annotations

import threading

import numpy as np

from robostream_bt.errors import ComponentError
from robostream_bt.robot import GripperState, Robot
from robostream_bt.ros.action_goal import ActionGoal
from robostream_bt.ros.alarm import Alarm
from robostream_bt.ros.config import RosConfig
from robostream_bt.ros.connection import Connection
from robostream_bt.ros.fingers import Fingers
from robostream_bt.ros.gripper_actions import FrankaActions, open_actions
from robostream_bt.ros.streams import JointStream
from robostream_bt.ros.tracking_error import Stillness

_STILL = 0.0003  # m
_SETTLED = 0.2  # s of stillness after the result: a Franka Hand reports its width only 15 times a second
_STALLED = 1.5  # s of stillness that end a goal which its driver keeps open while the fingers press
_NEAR_ENOUGH = 0.004  # m from the wanted width
_AT_END = 0.001  # m from shut or fully open, within which the fingers hold nothing
_HOMING = 30.0  # s


class RosGripper:
    """No grasp is ever cancelled, since it might let go. ``supervise`` must be called often."""

    def __init__(self, connection: Connection, config: RosConfig, robot: Robot, alarm: Alarm) -> None:
        self._fingers = Fingers.of(robot, config)
        self.joints = JointStream(
            connection, config.gripper_topic, "gripper_topic", config.state_timeout, self._fingers.joints
        )
        self._actions = open_actions(connection, config, self._fingers, robot)
        self._alarm, self._patience = alarm, 2 * config.state_timeout
        self._lock = threading.Lock()
        self._sent: ActionGoal | None = None
        self._wanted: float | None = None  # None for a grasp
        self._gripped: float | None = None
        self._stalling, self._settling = Stillness(_STILL), Stillness(_STILL)

    @property
    def loaded(self) -> bool:
        """Whether the last command was a grasp, and the fingers still are where they met something."""
        if self._gripped is None:
            return False
        return self._gripped - self._fingers.min_width > _NEAR_ENOUGH > abs(self._width - self._gripped)

    @property
    def _width(self) -> float:
        return self._fingers.width(self.joints.positions)

    def state(self) -> GripperState:
        with self._lock:
            return GripperState(self._width, self._sent is not None)

    def move(self, width: float) -> None:
        self._alarm.check()
        width = min(max(float(width), self._fingers.min_width), self._fingers.max_width)
        self._begin(self._actions.move(self._width, width), width)

    def grasp(self, force: float) -> None:
        self._alarm.check()
        self._begin(self._actions.grasp(self._width, float(force)), None)

    @property
    def homeable(self) -> bool:
        """Whether it is a Franka Hand that holds nothing."""
        ends = self._fingers.min_width + _AT_END, self._fingers.max_width - _AT_END
        return isinstance(self._actions, FrankaActions) and not ends[0] < self._width < ends[1]

    def home(self) -> None:
        """Have a Franka Hand measure its stroke, for which it shuts and opens. Blocks."""
        if not isinstance(actions := self._actions, FrankaActions):
            raise ComponentError("only a Franka Hand can be homed")
        self._alarm.check()
        shut = self._width < self._fingers.min_width + _AT_END
        if not (sent := actions.homing.reach(actions.homing.kind.Goal(), _HOMING)).succeeded:
            said = getattr(sent.result, "error", "") or "no reason given"
            raise ComponentError(f"the hand could not be homed ({said}); see that its fingers are free")
        self._gripped = None
        if shut:  # as the next motion was checked
            self.move(self._fingers.min_width)
            actions.homing.connection.wait_for(
                lambda: "the hand has not shut" if self._sent else None, _HOMING
            )

    def poll(self) -> None:
        self.joints.poll()

    def problem(self, now: float) -> str | None:
        return self.joints.problem(now) or next(
            filter(None, (s.problem() for s in self._actions.servers)), None
        )

    def supervise(self, now: float) -> None:
        with self._lock:
            if (sent := self._sent) is None:
                return
            sample = self.joints.stamp, np.array(self._width)
            if not sent.accepted and not sent.done and sent.silence(now) > self._patience:
                self._end(f"it has not answered for {sent.silence(now):.1f} s")
            elif self.joints.problem(now):
                self._end(self.joints.problem(now))
            elif sent.done and self._settling.see(*sample) >= _SETTLED:
                self._end(self._complaint(sent))
            elif sent.accepted and self._stalling.see(*sample) >= _STALLED:
                if self._wanted is not None:  # A Franka Hand whose finger is blocked never ends its Move.
                    sent.cancel()
                self._end(None if self._wanted is None else self._complaint(sent))

    def _begin(self, sent: ActionGoal, wanted: float | None) -> None:
        with self._lock:
            self._sent, self._wanted, self._gripped = sent, wanted, None
            self._stalling, self._settling = Stillness(_STILL), Stillness(_STILL)

    def _end(self, complaint: str | None) -> None:
        if complaint is not None:
            self._alarm.trip(
                ComponentError(f"the gripper {self._actions.servers[0].name} failed: {complaint}")
            )
        self._sent, self._gripped = None, self._width if self._wanted is None else None

    def _complaint(self, sent: ActionGoal) -> str | None:
        """A move is judged by the width. A grasp may end as a failure only because it met something."""
        if not sent.accepted:
            return "it rejected the command; is its controller active?"
        said = getattr(sent.result, "error", "") or getattr(sent.result, "error_string", "")
        if self._wanted is None:
            pressing = sent.succeeded or getattr(sent.result, "stalled", False)
            return None if pressing else f"it gave the grasp up: {said or 'no reason given'}"
        if abs(self._width - self._wanted) > _NEAR_ENOUGH:
            stopped = f"it stopped at {self._width * 1000:.0f} mm, not at {self._wanted * 1000:.0f} mm"
            return f"{stopped}: {said}" if said and not sent.succeeded else f"{stopped}; is a finger blocked?"
        return None
