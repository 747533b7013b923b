"""Action goals that any thread can send, look at and cancel."""

from __future__ import annotations

import time
import uuid
from collections.abc import Callable
from typing import Any

from action_msgs.msg import GoalInfo, GoalStatus
from rclpy.action import ActionClient

from robostream_bt.ros.connection import Connection


class RemoteAction:
    """Someone else's action server. ``key`` is the config key that names it."""

    def __init__(self, connection: Connection, kind: Any, name: str, key: str) -> None:
        self.connection, self.kind, self._key = connection, kind, key
        self.name: str = connection.node.resolve_topic_name(
            name
        )  # so that one remapping rule moves all of it
        self.client = ActionClient(connection.node, kind, self.name)

    def problem(self) -> str | None:
        if self.client.server_is_ready():
            return None
        return f"no controller serves {self.name}; start it, or name the right action as '{self._key}'"

    def reach(self, goal: Any, seconds: float) -> ActionGoal:
        """Send the goal and wait for its end. Raises ComponentError, and cancels it, past that time."""
        self.connection.wait_for(self.problem, seconds)
        sent, late = ActionGoal(self, goal), f"{self.name} has not finished in {seconds:g} s"
        try:
            self.connection.wait_for(lambda: None if sent.done else late, seconds)
        finally:
            sent.cancel()
        return sent


class ActionGoal:
    """One goal. A cancel that comes before the server has accepted it is sent as soon as it has.

    Args:
        announce: is told the goal's id before the server can know of it.

    Attributes:
        result: the action's, once it is ``done``, unless it was rejected.
    """

    def __init__(
        self, server: RemoteAction, goal: Any, announce: Callable[[bytes], None] = lambda _: None
    ) -> None:
        self._server, self._connection = server, server.connection
        self._handle: Any = None
        self._cancel_wanted = False
        self.accepted = self.reporting = self.done = False
        self.status: int = GoalStatus.STATUS_UNKNOWN
        self.result: Any = None
        self._hear()
        identity = uuid.uuid4().bytes
        announce(identity)
        self._connection.soon(lambda: self._send(goal, identity))

    @property
    def cancelled(self) -> bool:
        return bool(self.status == GoalStatus.STATUS_CANCELED)

    @property
    def succeeded(self) -> bool:
        return bool(self.status == GoalStatus.STATUS_SUCCEEDED)

    def cancel(self) -> None:
        self._cancel_wanted = True
        self._connection.soon(self._send_cancel)

    def silence(self, now: float) -> float:
        """The seconds since the server last answered or gave feedback, or else since the goal was made.

        Both clocks must agree: simulated time stands still, and leaps when a busy process catches up with it.
        """
        ros_time, wall_time = self._heard
        return min(now - ros_time, time.monotonic() - wall_time)

    def _hear(self) -> None:
        self._heard = self._connection.now(), time.monotonic()

    def _send(self, goal: Any, identity: bytes) -> None:
        if self._cancel_wanted:
            self.status, self.done = GoalStatus.STATUS_CANCELED, True
            return
        goal_id = GoalInfo().goal_id
        goal_id.uuid = list(identity)
        sent = self._server.client.send_goal_async(goal, self._on_feedback, goal_id)
        sent.add_done_callback(self._on_answer)

    def _send_cancel(self) -> None:
        if self._handle is not None and self._cancel_wanted and not self.done:
            self._handle.cancel_goal_async()

    def _on_answer(self, answer: Any) -> None:
        self._hear()
        handle = answer.result()
        if not handle.accepted:
            self.done = True
            return
        self._handle, self.accepted = handle, True
        self._send_cancel()
        handle.get_result_async().add_done_callback(self._on_result)

    def _on_feedback(self, _: Any) -> None:
        self._hear()
        self.reporting = True

    def _on_result(self, answer: Any) -> None:
        self.status, self.result = answer.result().status, answer.result().result
        self.done = True
