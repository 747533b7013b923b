"""RGB-D cameras on ROS topics."""

from __future__ import annotations

import threading
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any

from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy
from sensor_msgs.msg import CameraInfo, Image

from robostream_bt.errors import ComponentError
from robostream_bt.geometry import Frame, Pose
from robostream_bt.ros.config import RosConfig
from robostream_bt.ros.connection import Connection
from robostream_bt.ros.images import ImageError, decode_frame
from robostream_bt.ros.messages import seconds
from robostream_bt.ros.packages import require
from robostream_bt.ros.streams import Mailbox, Stream, sensor_qos
from robostream_bt.ros.transforms import Transforms

_KEPT = 8  # images of each kind among which a partner is looked for
_TF_PATIENCE = 3.0  # s that the first frame waits for its pose: discovery may find /tf_static last


class TopicCamera:
    """Pairs colour with the depth of the same moment. Someone must call ``poll`` often.

    Args:
        calibrated: the camera's pose; without it, TF is asked for its pose in ``base_frame()``.
        keys: what the keys of its topics begin with in the config.
    """

    def __init__(
        self,
        connection: Connection,
        config: RosConfig,
        base_frame: Callable[[], str],
        calibrated: Pose | None,
        keys: str = "",
    ) -> None:
        self._connection, self._config, self._base, self._calibrated = (
            connection,
            config,
            base_frame,
            calibrated,
        )
        self._keys = keys
        self._info = Mailbox(connection, CameraInfo, getattr(config, f"{keys}info_topic"), sensor_qos(1))
        self._topics = {key: getattr(config, key) for key in (f"{keys}color_topic", f"{keys}depth_topic")}
        self.streams: dict[str, Stream] = {}
        self._recent: dict[str, deque[Any]] = {key: deque(maxlen=_KEPT) for key in self._topics}
        self._latest_info: Any = None
        self._pair: tuple[float, Any, Any] | None = None
        self._tf, self._tf_lock, self._tf_patience = Transforms(), threading.Lock(), _TF_PATIENCE
        self._tf_topics = [] if calibrated else _listen_to_tf(connection)

    def poll(self) -> None:
        for info in self._info.take():
            self._latest_info = info
        for key, recent in self._recent.items():
            if (stream := self.streams.get(key) or self._subscribe(key)) and (images := stream.poll()):
                recent += images
                self._pair = self._newest_pair() or self._pair

    def problem(self, now: float) -> str | None:
        for key, topic in self._topics.items():
            if key not in self.streams:
                name = self._connection.node.resolve_topic_name(topic)
                return f"nothing publishes {name}; start the camera with aligned depth, or set '{key}'"
            if problem := self.streams[key].problem(now):
                return problem
        if self._latest_info is None:
            key = f"{self._keys}info_topic"
            return f"nothing has come on {self._info.topic}; name the CameraInfo's topic as '{key}'"
        newest = min(stream.stamp for stream in self.streams.values())
        if self._pair is None or newest - self._pair[0] > self._config.frame_timeout:
            return (
                f"no colour and depth image have stamps within {self._config.stamp_tolerance * 1000:g} ms; "
                "start realsense-ros with enable_sync:=true, or raise 'stamp_tolerance'"
            )
        return None

    def capture(self) -> Frame:
        connection, config = self._connection, self._config
        connection.wait_for(lambda: None if self._pair else self._late(), config.connect_timeout)
        begun, before = connection.now(), self._pair

        def pending() -> str | None:
            if problem := self.problem(connection.now()):
                raise ComponentError(problem)
            return (
                None if self._pair is not before and self._pair and self._pair[0] >= begun else self._late()
            )

        connection.wait_for(lambda: self.problem(connection.now()), config.frame_timeout)
        connection.wait_for(pending, config.connect_timeout)
        assert self._pair is not None
        time, color, depth = self._pair
        try:
            decoded = decode_frame(color, depth, self._latest_info, config.rectified)
        except ImageError as error:
            topic = self.streams[f"{self._keys}color_topic"].topic
            raise ComponentError(f"the camera on {topic}: {error}") from None
        return Frame(*decoded, self._calibrated or self._pose(color.header.frame_id), time)

    def _late(self) -> str:
        return self.problem(self._connection.now()) or "no new frame has come; check the camera and the clock"

    def _subscribe(self, key: str) -> Stream | None:
        """Reliably if the publisher allows it: best effort loses an image with any one of its fragments."""
        node, topic = self._connection.node, self._topics[key]
        if not (publishers := node.get_publishers_info_by_topic(node.resolve_topic_name(topic))):
            return None
        reliable = all(info.qos_profile.reliability == ReliabilityPolicy.RELIABLE for info in publishers)
        qos = QoSProfile(depth=2) if reliable else sensor_qos(2)
        self.streams[key] = Stream(self._connection, Image, topic, key, self._config.frame_timeout, qos)
        return self.streams[key]

    def _newest_pair(self) -> tuple[float, Any, Any] | None:
        colors, depths = (
            [(seconds(one.header.stamp), one) for one in kept] for kept in self._recent.values()
        )
        for time, color in reversed(colors if depths else []):
            other, depth = min(depths, key=lambda entry: abs(entry[0] - time))
            if abs(other - time) <= self._config.stamp_tolerance:
                return min(time, other), color, depth
        return None

    def _pose(self, frame: str) -> Pose | None:
        base = self._base()

        def unknown() -> str | None:
            for mailbox in self._tf_topics:
                for message in mailbox.take():
                    self._tf.add(message.transforms)
            return None if self._tf.pose(frame, base) else f"TF does not join {frame} to {base}"

        with self._tf_lock:
            try:
                self._connection.wait_for(unknown, self._tf_patience)
            except ComponentError as error:
                if self._keys:
                    raise ComponentError(f"{error}; publish the camera's mount on /tf_static") from None
                if self._tf_patience:
                    self._connection.node.get_logger().warning(f"{error}, and no 'calibration' file is set")
            self._tf_patience = 0.0
            return self._tf.pose(frame, base)


class WristCamera(TopicCamera):
    """TF gives its mount on the arm's last link, and the joints say where that is, as TF may lag behind them.

    Args:
        link: gives that link's name in TF.
        link_pose: where it is now.
    """

    def __init__(
        self,
        connection: Connection,
        config: RosConfig,
        link: Callable[[], str],
        link_pose: Callable[[], Pose],
    ) -> None:
        super().__init__(connection, config, link, None, "wrist_")
        self._link_pose = link_pose

    def capture(self) -> Frame:
        frame = super().capture()
        return replace(
            frame, camera_to_base=frame.camera_to_base and self._link_pose() @ frame.camera_to_base
        )


def _listen_to_tf(connection: Connection) -> list[Mailbox]:
    """Without tf2_msgs there is no TF, and frames come without a pose."""
    with suppress(ComponentError):
        kind = require("tf2_msgs.msg").TFMessage
        static = QoSProfile(depth=100, durability=DurabilityPolicy.TRANSIENT_LOCAL)
        return [
            Mailbox(connection, kind, "/tf_static", static),
            Mailbox(connection, kind, "/tf", sensor_qos(100)),
        ]
    return []
