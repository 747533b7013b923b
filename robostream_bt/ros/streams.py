"""Subscriptions that are read on demand, and that know when they have gone stale."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Collection, Iterator, Sequence
from typing import Any

import numpy as np
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.qos import QoSProfile, ReliabilityPolicy
from sensor_msgs.msg import JointState

from robostream_bt.geometry import Array
from robostream_bt.ros.connection import Connection
from robostream_bt.ros.messages import seconds

_CLOCK_LAG = (
    30.0  # s by which a simulator's messages may overtake its /clock on their way into a busy process
)


def sensor_qos(depth: int) -> Any:
    """Best effort, which matches every publisher."""
    return QoSProfile(depth=depth, reliability=ReliabilityPolicy.BEST_EFFORT)


def _silent(topic: str, key: str) -> str:
    return f"nothing has come on {topic}; start its driver, or set '{key}'"


class _NeverCalled(ReentrantCallbackGroup):  # type: ignore[misc]
    def can_execute(self, entity: Any) -> bool:
        return False


class Mailbox:
    """A subscription that the executor passes by: a Python callback for each of 1000 messages a second
    would leave little time for anything else."""

    def __init__(self, connection: Connection, kind: Any, topic: str, qos: Any) -> None:
        self._subscription = connection.node.create_subscription(
            kind, topic, lambda _: None, qos, callback_group=_NeverCalled()
        )
        self.topic: str = self._subscription.topic_name

    def take(self) -> Iterator[Any]:
        """The messages that are waiting, oldest first."""
        subscription = self._subscription
        for _ in range(subscription.qos_profile.depth):
            with subscription.handle:
                taken = subscription.handle.take_message(subscription.msg_type, False)
            if taken is None:
                return
            yield taken[0]


class Latest:
    """The last message of a topic that has no stamps. ``key`` is the config key that names the topic."""

    def __init__(self, connection: Connection, kind: Any, topic: str, key: str, qos: Any) -> None:
        self._mailbox, self._key = Mailbox(connection, kind, topic, qos), key
        self.topic = self._mailbox.topic
        self.message: Any = None

    def poll(self) -> None:
        for message in self._mailbox.take():
            self.message = message

    def problem(self) -> str | None:
        return _silent(self.topic, self._key) if self.message is None else None


class Stream:
    """The latest stamped message of a topic. A message that is merely repeated is no news.

    Args:
        key: the config key that names the topic.

    Attributes:
        intervals: the latest times between two stamps.
    """

    def __init__(
        self, connection: Connection, kind: Any, topic: str, key: str, timeout: float, qos: Any = None
    ) -> None:
        self._connection, self._key, self._timeout = connection, key, timeout
        self._mailbox = Mailbox(connection, kind, topic, qos or sensor_qos(1))
        self.topic = self._mailbox.topic
        self.latest: Any = None
        self.stamp = self._arrival = 0.0
        self.intervals: deque[float] = deque(maxlen=50)

    def poll(self) -> list[Any]:
        """Take in what has come, and return it."""
        news = []
        for message in self._mailbox.take():
            now = self._connection.now()
            stamp = seconds(message.header.stamp) or now
            if self._connection.simulated and now < stamp < now + _CLOCK_LAG:
                now = stamp
            if (stamp != self.stamp or self.latest is None) and self._accept(message):
                self.intervals.extend([stamp - self.stamp] * (self.latest is not None))
                self.latest, self.stamp, self._arrival = message, stamp, now
                news.append(message)
        return news

    @property
    def delay(self) -> float:
        """How long after its stamp the latest message came, in seconds."""
        return self._arrival - self.stamp

    def problem(self, now: float) -> str | None:
        if self.latest is None:
            return _silent(self.topic, self._key)
        if now - self._arrival > self._timeout:
            return f"{self.topic} is stale: nothing new for {now - self._arrival:.1f} s; check its driver"
        if abs(skew := self.delay) > self._timeout:
            off = f"{abs(skew):.1f} s in the {'past' if skew > 0 else 'future'}"
            return f"the stamps on {self.topic} are {off}; synchronise the clocks, and check use_sim_time"
        return None

    def _accept(self, message: Any) -> bool:
        return True


class JointStream(Stream):
    """Some joints by name, in whatever order and among whichever others they are published.

    Those that are ``endless`` count on from their first reading, though a driver may wrap them round.
    """

    def __init__(
        self,
        connection: Connection,
        topic: str,
        key: str,
        timeout: float,
        names: Sequence[str],
        endless: Collection[str] = (),
    ) -> None:
        super().__init__(connection, JointState, topic, key, timeout, sensor_qos(5))
        self.names = tuple(names)
        self._endless = np.array([name in endless for name in names])
        self.positions: Array = np.zeros(len(names))
        self.effort: Array | None = None
        self._others: set[str] = set()

    def problem(self, now: float) -> str | None:
        if (
            self.latest is None
            and (missing := [name for name in self.names if name not in self._others])
            and self._others
        ):
            found = ", ".join(sorted(self._others))
            key = "gripper_joints" if self._key == "gripper_topic" else "prefix"
            return f"{self.topic} has no joint {missing[0]}, only {found}; check --robot and '{key}'"
        return super().problem(now)

    def _accept(self, message: Any) -> bool:
        columns = {name: column for column, name in enumerate(message.name)}
        if not columns.keys() >= set(self.names) or len(message.position) != len(message.name):
            self._others = self._others | columns.keys()
            return False
        wanted = [columns[name] for name in self.names]
        positions = np.asarray(message.position)[wanted]
        if not np.isfinite(positions).all():
            return False
        if self.latest is not None:
            positions += math.tau * np.round((self.positions - positions) / math.tau) * self._endless
        effort = np.asarray(message.effort)[wanted] if len(message.effort) == len(message.name) else None
        self.positions, self.effort = (
            positions,
            effort if effort is not None and np.isfinite(effort).all() else None,
        )
        return True
