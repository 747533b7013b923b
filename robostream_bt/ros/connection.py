"""One ROS node, with a context and a spinning thread of its own."""

from __future__ import annotations

import secrets
import threading
import time
from collections.abc import Callable, Sequence
from typing import Any

from rclpy.clock import Clock, ClockType
from rclpy.context import Context
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node
from rclpy.parameter import Parameter

from robostream_bt.errors import ComponentError, InputError

_POLL = 0.01  # s


class Connection:
    """Callbacks run on its one thread. It handles no signal, since ROS must outlast the stop.

    Attributes:
        impatient: while it is set, nothing is waited for.
        failure: what a callback raised, if one did.
    """

    def __init__(self, name: str, arguments: Sequence[str], **options: Any) -> None:
        self._context = Context()
        try:
            self._context.init(list(arguments))
        except RuntimeError as error:
            raise InputError(f"ROS cannot start with these arguments: {error}") from None
        self.node = Node(name, context=self._context, **options)
        self._executor = SingleThreadedExecutor(context=self._context)
        self._executor.add_node(self.node)
        self._closing = False
        self._thread = threading.Thread(target=self._spin, name="ros", daemon=True)
        self.impatient = False
        self.failure: Exception | None = None

    @classmethod
    def anonymous(cls, name: str, namespace: str = "", use_sim_time: bool = False) -> Connection:
        """A node with a name that no other has, which takes no arguments from the command line."""
        return cls(
            f"{name}_{secrets.token_hex(3)}",
            [],
            namespace=namespace,
            parameter_overrides=[Parameter("use_sim_time", value=use_sim_time)],
            start_parameter_services=False,
        )

    def start(self) -> None:
        self._thread.start()

    @property
    def simulated(self) -> bool:
        return self.node.get_clock().ros_time_is_active

    def now(self) -> float:
        return self.node.get_clock().now().nanoseconds / 1e9

    def problem(self) -> str | None:
        if self.failure is not None:
            return f"a ROS callback failed: {type(self.failure).__name__}: {self.failure}"
        return (
            None if self.now() else "use_sim_time is set, and nothing has come on /clock; start the simulator"
        )

    def soon(self, work: Callable[[], object]) -> None:
        """Have the spinning thread do ``work``. rclpy's action clients can lose a reply to any other."""
        self._executor.create_task(work)

    def resolve(self, future: Any, value: object) -> None:
        """Let the coroutine that awaits ``future`` go on. Safe from any thread."""
        future.set_result(value)
        self._executor.wake()

    def every(self, seconds: float, work: Callable[[], object]) -> None:
        """A timer that also runs while simulated time stands still."""
        self.node.create_timer(seconds, work, clock=Clock(clock_type=ClockType.STEADY_TIME))

    def wait_for(self, problem: Callable[[], str | None], seconds: float) -> None:
        """Wait until ``problem`` gives None, or raise ComponentError with what it gave last."""
        deadline = time.monotonic() + seconds
        while (reason := problem()) is not None:
            if time.monotonic() > deadline or self._closing or self.impatient:
                raise ComponentError(reason)
            time.sleep(_POLL)

    def close(self) -> None:
        self._closing = True
        if self._thread.is_alive():
            self.soon(lambda: None)  # only work ends a spin
            self._thread.join()
        self._executor.shutdown()
        self.node.destroy_node()
        self._context.try_shutdown()

    def _spin(self) -> None:
        while not self._closing:
            try:
                self._executor.spin_once()
            except Exception as error:  # the thread must live on to carry the stop that this leads to
                self.failure = error
                self.node.get_logger().error(str(self.problem()), throttle_duration_sec=5.0)
