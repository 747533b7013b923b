"""A run as MCAP, in the Protobuf schemas that Foxglove's panels know."""

from __future__ import annotations

import io
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from foxglove_schemas_protobuf.CameraCalibration_pb2 import CameraCalibration
from foxglove_schemas_protobuf.CompressedImage_pb2 import CompressedImage
from foxglove_schemas_protobuf.FrameTransforms_pb2 import FrameTransforms
from foxglove_schemas_protobuf.JointStates_pb2 import JointStates
from foxglove_schemas_protobuf.KeyValuePair_pb2 import KeyValuePair
from foxglove_schemas_protobuf.Log_pb2 import Log
from foxglove_schemas_protobuf.RawImage_pb2 import RawImage
from foxglove_schemas_protobuf.SceneUpdate_pb2 import SceneUpdate
from mcap_protobuf.writer import Writer
from PIL import Image

from robostream_bt.errors import InputError
from robostream_bt.geometry import Intrinsics, Pose
from robostream_bt.inspector.export import entities
from robostream_bt.inspector.export.playback import Body, Playback
from robostream_bt.inspector.lines import Story
from robostream_bt.perception.camera_file import read_camera
from robostream_bt.runs.journal import Record
from robostream_bt.runs.picture import verdict
from robostream_bt.runs.untrusted import kept_file, making_sense

FORMAT = 1
_CAMERA = "camera_optical"
_LEVELS = {"bad": "WARNING"}
_JPEG_QUALITY = 92

Messages = Iterator[tuple[str, Any]]  # each with its topic


def write_mcap(playback: Playback, path: Path) -> None:
    topics = _Topics(playback)
    with path.open("wb") as stream, Writer(stream) as writer:
        writer.add_metadata("robostream_bt", {"format": str(FORMAT)})
        for record in playback:
            with making_sense(playback.directory, record):
                nanoseconds = round(record["time"] * 1e9)
                for topic, message in topics.messages(record, nanoseconds):
                    writer.write_message(topic, message, nanoseconds, nanoseconds)


class _Topics:
    def __init__(self, playback: Playback) -> None:
        self._playback, self._story = playback, Story()
        self._bodies: dict[str, Body] = {}
        self._lens: Intrinsics | None = None
        self._arm_shown = False
        self._stamp: Any = None

    def messages(self, record: Record, nanoseconds: int) -> Messages:
        self._stamp = stamp = dict(zip(("seconds", "nanos"), divmod(nanoseconds, 10**9), strict=True))
        for line in self._story.take(record):
            yield self._log(_LEVELS.get(line.tone, "INFO"), record["type"], line.text)
        match record["type"]:
            case "inbox" if "arm" in record or "gripper" in record:
                yield from self._arm()
            case "scene":
                yield "/tf", FrameTransforms(transforms=self._transforms())
                yield from self._frame(record["frame"])
            case "glimpse":
                yield from self._color(self._playback.picture(record["picture"]))
            case "node":
                yield "/tree", KeyValuePair(key=record["path"], value=record["status"])
            case "end":
                level = "INFO" if record["result"]["status"] == "success" else "ERROR"
                yield self._log(level, "end", verdict(record["result"]))
        if (bodies := self._playback.bodies) is not self._bodies and (bodies or self._bodies):
            gone: Any = [{"timestamp": stamp, "id": id} for id in self._bodies.keys() - bodies.keys()]
            shown: Any = [entities.of_body(body, self._playback.robot, stamp) for body in bodies.values()]
            self._bodies = bodies
            yield "/scene", SceneUpdate(deletions=gone, entities=shown)

    def _log(self, level: str, name: str, text: str) -> tuple[str, Log]:
        return "/log", Log(timestamp=self._stamp, level=Log.Level.Value(level), name=name, message=text)

    def _arm(self) -> Messages:
        robot, positions = self._playback.robot, self._playback.positions
        if robot is None or positions is None:
            return
        yield "/tf", FrameTransforms(transforms=self._transforms())
        values = dict(zip(robot.arm_joints, positions.tolist(), strict=True))
        values |= robot.hand_positions(self._playback.width)
        joints: Any = [{"name": robot.prefix + it.name, "position": value} for it, value in values.items()]
        yield "/joints", JointStates(timestamp=self._stamp, joints=joints)
        if not self._arm_shown:
            self._arm_shown = True
            links: Any = [entities.of_link(link, self._stamp) for link in robot.links if link.solids]
            yield "/robot", SceneUpdate(entities=links)

    def _transforms(self) -> list[Any]:
        """All frames each time, so that a viewer that jumps to any moment finds them in one message."""
        playback, poses = self._playback, dict[str, Pose]()
        if playback.robot is not None and playback.positions is not None:
            poses = playback.robot.link_poses(playback.positions, playback.width)
        if playback.camera is not None:
            poses[_CAMERA] = playback.camera
        return [entities.transform(frame, pose, self._stamp) for frame, pose in poses.items()]

    def _frame(self, folder: str) -> Messages:
        if (file := kept_file(self._playback.directory, f"{folder}/camera.json")) is not None:
            try:
                self._lens = read_camera(file).intrinsics
            except InputError:  # a crash cut it short
                self._lens = None
        if self._lens is not None:
            yield "/camera/calibration", _calibration(self._lens, self._stamp)
        yield from self._color(self._playback.picture(f"{folder}/color.png"))
        if depth := self._playback.picture(f"{folder}/depth.png"):
            size = {"width": depth.width, "height": depth.height, "step": 2 * depth.width}
            data = np.asarray(depth).astype("<u2").tobytes()
            yield (
                "/camera/depth",
                RawImage(timestamp=self._stamp, frame_id=_CAMERA, encoding="16UC1", data=data, **size),
            )

    def _color(self, picture: Image.Image | None) -> Messages:
        if picture is None:
            return
        if self._lens is not None:  # a glimpse may have been kept smaller than the calibration says
            picture = picture.resize((self._lens.width, self._lens.height))
        picture.convert("RGB").save(data := io.BytesIO(), "JPEG", quality=_JPEG_QUALITY)
        yield (
            "/camera/color",
            CompressedImage(timestamp=self._stamp, frame_id=_CAMERA, format="jpeg", data=data.getvalue()),
        )


def _calibration(lens: Intrinsics, stamp: Any) -> CameraCalibration:
    matrix = np.array([[lens.fx, 0, lens.cx, 0], [0, lens.fy, lens.cy, 0], [0, 0, 1, 0]])
    return CameraCalibration(
        timestamp=stamp,
        frame_id=_CAMERA,
        width=lens.width,
        height=lens.height,
        distortion_model="plumb_bob",
        D=[0.0] * 5,
        K=matrix[:, :3].ravel().tolist(),
        R=np.eye(3).ravel().tolist(),
        P=matrix.ravel().tolist(),
    )
