"""A process of its own that cancels the arm's goal if the executive dies or hangs.

The executive writes lines to its standard input: a goal's id in hex, "-" for no goal, or an empty one as a
heartbeat. The end of that pipe is the executive's death, however it came.
"""

from __future__ import annotations

import os
import select
import signal
import subprocess
import sys
import time
from contextlib import suppress
from typing import Any

from action_msgs.srv import CancelGoal
from rclpy.context import Context
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node

_READY, _STOPPING = b"r", b"s"
_NO_GOAL = b"-"
_RETRY = 0.05  # s between cancels of a goal that the controller does not know yet
_PERSISTENCE = 10.0  # s for which they are sent
_IDLE = 0.1  # s between looks at whether the controller has been found


class Watchdog:
    """The executive's end of the pipe."""

    def __init__(self, action: str, timeout: float) -> None:
        self._action, self._timeout = action, timeout
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, action, str(timeout)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,  # out of reach of what is sent to the executive's process group
        )
        assert self._process.stdin
        assert self._process.stdout
        self._to, self._from = self._process.stdin.fileno(), self._process.stdout.fileno()
        for pipe in (self._to, self._from):
            os.set_blocking(pipe, False)
        self._said = b""

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def guard(self, goal: bytes | None) -> None:
        self._write(goal.hex().encode() if goal else _NO_GOAL)

    def beat(self) -> None:
        self._write(b"")

    def problem(self) -> str | None:
        """That it has stopped the arm is told once."""
        with suppress(BlockingIOError):
            self._said += os.read(self._from, 64)
        if _STOPPING in self._said:
            self._said = _READY
            return f"the watchdog stopped the arm: the executive did not tick for {self._timeout:g} s"
        if not self.alive:
            return f"the watchdog's process has ended with status {self._process.returncode}"
        return None if _READY in self._said else f"the watchdog has not found {self._action}"

    def close(self) -> None:
        """If a goal is still guarded, it is cancelled first."""
        try:
            self._process.communicate(timeout=2 * _PERSISTENCE)
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.wait()

    def _write(self, line: bytes) -> None:
        with suppress(OSError):  # ``problem`` tells of its death
            os.write(self._to, line + b"\n")


def _watch(action: str, timeout: float) -> None:
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, signal.SIG_IGN)
    reports = os.dup(1)
    os.dup2(2, 1)  # ROS may log to standard output
    context = Context()
    context.init([])
    node = Node(f"robostream_watchdog_{os.getpid()}", context=context, start_parameter_services=False)
    executor = SingleThreadedExecutor(context=context)
    executor.add_node(node)
    client = node.create_client(CancelGoal, f"{action}/_action/cancel_goal")
    goal, unread, ready, ended = _NO_GOAL, b"", False, False
    while not ended:
        if not ready and (ready := client.service_is_ready()):
            _report(reports, _READY)
        if heard := bool(select.select([0], [], [], timeout if ready else _IDLE)[0]):
            ended = not (chunk := os.read(0, 4096))
            *lines, unread = (unread + chunk).split(b"\n")
            goal = next(filter(None, reversed(lines)), goal)
        if goal != _NO_GOAL and (ended or not heard):
            _report(reports, _STOPPING)
            outcome = (
                "its motion is cancelled" if _cancel(executor, client, goal) else f"{action} does not answer"
            )
            node.get_logger().error(f"the executive {'has ended' if ended else 'hangs'}; {outcome}")
            goal = _NO_GOAL
    node.destroy_node()
    context.try_shutdown()


def _report(pipe: int, news: bytes) -> None:
    with suppress(BrokenPipeError):
        os.write(pipe, news)


def _cancel(executor: Any, client: Any, goal: bytes) -> bool:
    """Keep at it until the controller knows the goal: the executive may have died as it sent it."""
    request, deadline = CancelGoal.Request(), time.monotonic() + _PERSISTENCE
    request.goal_info.goal_id.uuid = list(bytes.fromhex(goal.decode()))
    calls: list[Any] = []
    while time.monotonic() < deadline:
        calls.append(client.call_async(request))
        due = time.monotonic() + _RETRY
        while (left := due - time.monotonic()) > 0:
            executor.spin_once(left)
        answers = [call.result() for call in calls if call.done()]
        if any(
            answer.goals_canceling or answer.return_code == answer.ERROR_GOAL_TERMINATED for answer in answers
        ):
            return True
    return False


if __name__ == "__main__":
    _watch(sys.argv[1], float(sys.argv[2]))
