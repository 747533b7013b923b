"""The project's values as ROS messages, and back."""

from __future__ import annotations

import array
from collections.abc import Iterable, Sequence
from typing import Any

from builtin_interfaces.msg import Duration, Time
from geometry_msgs.msg import Point
from rclpy.qos import DurabilityPolicy, QoSProfile
from sensor_msgs.msg import Image
from std_msgs.msg import Header
from trajectory_msgs.msg import JointTrajectory, JointTrajectoryPoint

from robostream_bt.geometry import Array
from robostream_bt.robot import Trajectory

#: For a topic whose last message a late subscriber must still get.
LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
_NANOSECONDS = 1_000_000_000


def seconds(stamp: Any) -> float:
    """Of a Time or a Duration."""
    return stamp.sec + stamp.nanosec / _NANOSECONDS


def duration(time: float) -> Any:
    whole, rest = divmod(round(time * _NANOSECONDS), _NANOSECONDS)
    return Duration(sec=whole, nanosec=rest)


def header(time: float, frame: str = "") -> Any:
    span = duration(time)
    return Header(stamp=Time(sec=span.sec, nanosec=span.nanosec), frame_id=frame)


def point(position: Iterable[float]) -> Any:
    x, y, z = map(float, position)
    return Point(x=x, y=y, z=z)


def image(pixels: Array, encoding: str, stamped: Any) -> Any:
    height, width = pixels.shape[:2]
    data = array.array("B", pixels.tobytes())
    return Image(
        header=stamped, height=height, width=width, encoding=encoding, step=len(data) // height, data=data
    )


def joint_trajectory(names: Sequence[str], trajectory: Trajectory) -> Any:
    """It starts on arrival. joint_trajectory_controller refuses it unless its last velocities are zero."""
    points = [
        JointTrajectoryPoint(positions=positions, velocities=velocities, time_from_start=duration(time))
        for time, positions, velocities in zip(
            trajectory.times.tolist(),
            trajectory.positions.tolist(),
            trajectory.velocities.tolist(),
            strict=True,
        )
    ]
    points[-1].velocities = [0.0] * len(names)
    return JointTrajectory(joint_names=list(names), points=points)
