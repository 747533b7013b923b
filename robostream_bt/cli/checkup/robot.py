"""Checks of a robot on ROS. They only listen and ask: nothing is set, and nothing moves."""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from functools import partial
from statistics import median
from typing import cast

import numpy as np

from robostream_bt.api.single_frame import cell_of
from robostream_bt.cameras.arm_view import ArmView
from robostream_bt.cameras.steadiness import Bearings, camera_fault
from robostream_bt.catalogue import open_backend
from robostream_bt.cli.checkup.diagnosis import Diagnosis, raised
from robostream_bt.errors import ComponentError, RobostreamError
from robostream_bt.geometry import Frame
from robostream_bt.perception import Perceiver
from robostream_bt.ros.camera import TopicCamera
from robostream_bt.ros.contact_watch import HEADROOM
from robostream_bt.ros.drives import Drives
from robostream_bt.ros.gripper import RosGripper
from robostream_bt.ros.robot import RosBackend
from robostream_bt.ros.streams import Stream
from robostream_bt.settings import Settings

_LISTENING = 2.0  # s
_FEEDBACK_RATE, _GRIPPER_RATE, _FRAME_RATE = 30.0, 5.0, 2.0  # Hz, at the least
_DELAY = 0.1  # s that joint states may take to come
_UNDECLARED = 8.0  # N that a Franka at rest may feel, as its estimate errs by a few
_NOISE = 5.0  # N, at which a touch is no longer felt


def check_robot(settings: Settings) -> Iterator[Diagnosis]:
    try:
        backend = cast(RosBackend, open_backend(settings))
    except RobostreamError as error:
        yield raised("connection", error, "check the backend's config")
        return
    with closing(backend):
        drives = None
        try:
            drives = backend.find()
        except RobostreamError as error:
            yield raised("description", error, "correct it, or name a robot file with --robot")
        with suppress(ComponentError):
            backend.await_parts()
        time.sleep(_LISTENING)
        yield from _Examination(backend, drives, settings).findings()


class _Examination:
    """Each check gives what it found or raises what is wrong, with the fix after a semicolon."""

    def __init__(self, backend: RosBackend, drives: Drives | None, settings: Settings) -> None:
        self._backend, self._drives, self._settings = backend, drives, settings
        self._problems, self._frames = backend.problems, dict[str, Frame]()

    def findings(self) -> Iterator[Diagnosis]:
        if drives := self._drives:
            for name, check in (
                ("description", _description),
                ("driver", self._driver),
                ("joints", self._joints),
                ("force", _force),
                ("controller", self._controller),
                ("thresholds", _thresholds),
                ("gripper", self._gripper),
                ("watchdog", self._watchdog),
            ):
                yield self._found(name, partial(check, drives))
        yield self._found("clock", self._clock)
        for name, camera in self._backend.cameras.items():
            part = "camera" if camera is self._backend.camera else f"{name} camera"
            yield self._found(part, partial(self._camera, name, part))
        frame = next(iter(self._frames.values()), None) if not self._problems.get("camera") else None
        yield self._found("calibration", lambda: _calibration(frame) if frame and drives else None)
        yield self._found(
            "arm in view", lambda: self._arm_in_view(frame, drives) if frame and drives else None
        )

    def _found(self, name: str, check: Callable[[], str | None]) -> Diagnosis:
        try:
            detail = check()
        except RobostreamError as error:
            return raised(name, error, "see docs/reference/ros.md")
        return Diagnosis(name, "ok", detail) if detail else Diagnosis(name, "skipped", "it needs those above")

    def _require(self, part: str) -> None:
        if problem := self._problems.get(part):
            raise ComponentError(problem)

    def _driver(self, drives: Drives) -> str:
        if cause := self._backend.why_stopped():
            raise ComponentError(cause)
        self._require("driver")
        if drives.manager is None:
            return "'mode_topic' is empty, so the arm's own stops show only by their effects"
        return f"{drives.config.driver}: ready to move, at {drives.driver.speed_share:.0%} speed"

    def _joints(self, drives: Drives) -> str:
        joints, robot = drives.arm.feedback.joints, drives.robot
        rate = _rate(joints, _FEEDBACK_RATE, self._backend.now())
        for name, joint, reading in zip(joints.names, robot.arm_joints, joints.positions, strict=True):
            if not joint.lower <= reading <= joint.upper:
                limits = f"{joint.lower:.2f} to {joint.upper:.2f}"
                raise ComponentError(
                    f"{name} is at {reading:.2f}, outside {limits}; guide the arm back by hand"
                )
        return rate

    def _controller(self, drives: Drives) -> str:
        self._require("controller")
        if drives.manager is not None:
            drives.manager.require_active()
        return f"{drives.arm.server.name} is there" + ", and active" * (drives.manager is not None)

    def _gripper(self, drives: Drives) -> str:
        self._require("gripper")
        if not isinstance(gripper := drives.gripper, RosGripper):
            return f"the tool holds {'something' if gripper.loaded else 'nothing'}"
        rate = _rate(gripper.joints, _GRIPPER_RATE, self._backend.now())
        return f"{drives.config.gripper}, {gripper.state().width * 1000:.0f} mm open; {rate}"

    def _watchdog(self, drives: Drives) -> str:
        self._require("watchdog")
        return "it has found the controller" if drives.config.watchdog else "it is switched off"

    def _clock(self) -> str:
        self._require("clock")
        joints = self._drives and self._drives.arm.feedback.joints
        if self._backend.simulated_time or not (joints and joints.latest):
            return (
                "simulated time runs"
                if self._backend.simulated_time
                else "no stamps have come to check it by"
            )
        if abs(joints.delay) > _DELAY:
            off = f"{abs(joints.delay) * 1000:.0f} ms {'old' if joints.delay > 0 else 'early'}"
            raise ComponentError(
                f"joint states come {off}; synchronise the computers' clocks, as with chrony"
            )
        return f"joint states come {joints.delay * 1000:.0f} ms after their stamps"

    def _camera(self, name: str, part: str) -> str:
        self._require(part)
        camera, now = self._backend.cameras[name], self._backend.now()
        streams = camera.streams.values() if isinstance(camera, TopicCamera) else ()
        rates = [_rate(stream, _FRAME_RATE, now) for stream in streams]
        frame = self._frames[name] = camera.capture()
        if not (share := float(np.mean(frame.depth > 0))) > 0.3:
            raise ComponentError(
                f"only {share:.0%} of its pixels have depth; put it 0.4 to 1.5 m from the table"
            )
        return ", ".join([f"{frame.intrinsics.width} × {frame.intrinsics.height}", *rates[:1]])

    def _arm_in_view(self, frame: Frame, drives: Drives) -> str | None:
        if frame.camera_to_base is None or drives.arm.feedback.joints.latest is None:
            return None
        arm = drives.robot.solids(drives.arm.state().positions, drives.gripper.state().width)
        seen = Perceiver(table_height=cell_of(self._settings).table_height).observe(frame, arm)
        view = ArmView.of(seen, arm)
        table = Bearings.of_table(frame.camera_to_base, seen.camera_pose, seen.table_height)
        if fault := camera_fault(None, Bearings(table.up, table.height, view), (), ()):
            raise ComponentError(f"{fault}; fix the camera in place, and run 'robostream calibrate'")
        level = f"the table is level, at z = {table.height:.3f} m"
        if view is None or view.fix is None:
            return f"too little of the arm is seen to check it; {level}"
        return f"the arm is seen {math.hypot(*view.fix.offset) * 1000:.0f} mm from its model; {level}"


def _description(drives: Drives) -> str:
    source = drives.config.description_topic or "its robot file alone"
    return f"{drives.robot.name}, with its kinematics and shapes from {source}"


def _force(drives: Drives) -> str:
    feedback, config = drives.arm.feedback, drives.config
    if feedback.wrench is None:
        if config.contact == "effort" and feedback.load() is None:
            raise ComponentError("the joint states have no efforts; set 'contact' to wrench")
        return "from the joints' efforts" if config.contact == "effort" else "none, so nothing stops a touch"
    rate = _rate(feedback.wrench, _FEEDBACK_RATE, feedback.joints.stamp)
    if (force := feedback.load()) is None:
        raise ComponentError(f"{feedback.wrench.topic} gives no force; bend the arm out of its singularity")
    if config.driver == "franka" and (weight := float(np.linalg.norm(force))) > _UNDECLARED:
        raise ComponentError(f"the arm at rest feels {weight:.0f} N; set its end effector's mass in Desk")
    if feedback.noise > _NOISE:
        raise ComponentError(
            f"its noise hides {feedback.noise:.0f} N; see that nothing shakes the arm or its table"
        )
    return f"{rate}; a touch is felt from {feedback.noise:.1f} N"


def _thresholds(drives: Drives) -> str:
    if (force := drives.config.collision_force) is None:
        return "the arm's own; give its force limit as 'collision_force' if that is below 100 N"
    if problem := drives.driver.threshold_problem():
        raise ComponentError(problem)
    return f"the arm stops itself at {force:g} N, so motions stop at {HEADROOM * force:.0f} N"


def _calibration(frame: Frame) -> str:
    if (pose := frame.camera_to_base) is None:
        raise ComponentError(
            "neither TF nor a 'calibration' file gives the camera's pose; run 'robostream calibrate'"
        )
    return "the camera is at x {:.3f}, y {:.3f}, z {:.3f} m".format(*pose.position)


def _rate(stream: Stream, least: float, now: float) -> str:
    if problem := stream.problem(now):
        raise ComponentError(problem)
    rate = 1 / median(list(stream.intervals) or [math.inf])
    if rate < least:
        raise ComponentError(
            f"{stream.topic} comes at {rate:.1f} Hz; have its driver publish at {least:g} Hz or more"
        )
    return f"{stream.topic} at {rate:.0f} Hz"
