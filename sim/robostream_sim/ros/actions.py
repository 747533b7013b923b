"""Action servers whose goals the simulation's loop works on."""

from __future__ import annotations

import threading
from collections.abc import Callable
from typing import Any

from rclpy.action import ActionServer, CancelResponse, GoalResponse
from rclpy.task import Future

from robostream_bt.ros.connection import Connection


class Job:
    """An accepted goal. Any thread may end it."""

    def __init__(self, connection: Connection, handle: Any) -> None:
        self._connection, self.handle, self.ended = connection, handle, Future()

    def end(self, succeeded: bool, result: Any) -> None:
        self._connection.resolve(self.ended, (succeeded, result))


def serve(
    connection: Connection,
    lock: threading.Lock,
    kind: Any,
    name: str,
    start: Callable[[Job], None],
    valid: Callable[[Any], bool] = lambda goal: True,
) -> Any:
    """Hand each valid goal to ``start``, with the world's ``lock`` held. Every cancel is accepted."""

    async def execute(handle: Any) -> Any:
        job = Job(connection, handle)
        with lock:
            start(job)
        succeeded, result = await job.ended
        (handle.canceled if handle.is_cancel_requested else handle.succeed if succeeded else handle.abort)()
        return result

    return ActionServer(
        connection.node,
        kind,
        name,
        execute,
        goal_callback=lambda goal: GoalResponse.ACCEPT if valid(goal) else GoalResponse.REJECT,
        cancel_callback=lambda _: CancelResponse.ACCEPT,
    )
