"""Gazebo as a backend."""

from __future__ import annotations

import math
import os
import threading
import time
from collections.abc import Mapping
from contextlib import closing
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field

from robostream_bt.errors import ComponentError, InputError
from robostream_bt.files import Schema, read_document
from robostream_bt.geometry import Array, Frame, Pose, Solid
from robostream_bt.robot import BackendOptions, load_robot
from robostream_sim.disturbances import Disturber
from robostream_sim.drives import CONTROL_PERIOD, ArmDrive, GripperDrive
from robostream_sim.gazebo.installation import find
from robostream_sim.gazebo.plant import Plant
from robostream_sim.gazebo.server import Server
from robostream_sim.gazebo.world import write_world
from robostream_sim.scene import Scene, given_scene
from robostream_sim.sensor import Sensor
from robostream_sim.truth import AFTERMATH, STILL, Moment, Truth

_SETTLE = 0.2  # s for a new scene to come to rest


class GazeboSettings(Schema):
    """The file that --backend-config names. ``patience`` is the seconds after which the server has hung."""

    format: Literal[1] = 1
    gui: bool = False
    patience: Annotated[float, Field(gt=0, le=3600)] = 30.0


class GazeboBackend:
    """A robot and a scene in a Gazebo server of its own. It runs in lockstep unless ``realtime``.

    Attributes:
        record: the truth, for judges.
    """

    hardware, motion = False, "builtin"

    def __init__(
        self, server: Server, scene: Scene, options: BackendOptions, settings: GazeboSettings
    ) -> None:
        self.robot, self.lockstep, self.server = options.robot, not options.realtime, server
        self._directory, self._lock = options.directory, threading.Lock()
        self._sensor = Sensor(options.seed)
        world = write_world(scene, self.robot, self._sensor.room, server.folder, settings.gui)
        self._plant = plant = Plant(server, world, scene, self.robot, settings.patience)
        self.arm, self.gripper = ArmDrive(plant.joints), GripperDrive(plant.fingers, self.robot)
        self.camera = _Camera(plant, self._sensor, self._lock)
        self._disturber = Disturber(scene.disturbances, plant, self.gripper, self._sensor, options.seed)
        if settings.gui:
            server.show()
        self._simulate(_SETTLE)
        self.record = Truth(Moment(self.truth()), meddled=self._disturber.meddled)
        self._due = time.monotonic()

    def truth(self) -> dict[str, Solid]:
        with self._lock:
            return self._plant.solids()

    def photograph(self, poses: Mapping[str, Pose]) -> Array:
        """What the camera would show with the objects at these poses. They are then put back."""
        before = self.truth()
        with self._lock:
            for name, pose in poses.items():
                self._plant.put(name, pose)
            color = self._sensor.picture(self._plant.render()[0])
            for name in poses:
                self._plant.put(name, before[name].pose)
        self._simulate(_SETTLE)
        return color

    def now(self) -> float:
        return self._plant.joints.time()

    def advance(self, seconds: float) -> None:
        self._simulate(seconds)
        with self._lock:
            if held := self._plant.gripped():
                self.record.handled.add(held)
        if not self.lockstep:
            self._due = max(self._due + seconds, time.monotonic())
            time.sleep(max(0.0, self._due - time.monotonic()))

    def step_started(self, number: int) -> None:
        with self._lock:
            self._disturber.step_started(number)

    def step_finished(self, number: int) -> None:
        self.record.end_step(number, self._moment())
        with self._lock:
            disturbed = self._disturber.step_finished(number)
        if disturbed:
            self._simulate(AFTERMATH)

    def annotate(self, result: dict[str, Any]) -> dict[str, Any]:
        """With the server gone, the truth at the end is the last that is known."""
        end = Moment([self.record.start, *self.record.steps][-1].solids, still=False)
        try:
            end = self._moment()
        except ComponentError:
            if result.get("status") == "success":
                raise
        return self.record.conclude(end, result, self._directory)

    def close(self) -> None:
        self.server.close()

    def _simulate(self, seconds: float) -> None:
        with self._lock:
            for _ in range(round(seconds / CONTROL_PERIOD)):
                self._disturber.control()
                self.arm.control()
                self.gripper.control()
                self._plant.step()

    def _moment(self) -> Moment:
        """The scene now. A Gazebo world cannot be copied, so the run waits to see whether it stays still."""
        with self._lock:
            solids, gripped = self._plant.solids(), self._plant.gripped()
        self._simulate(AFTERMATH)
        still = all(
            math.dist(solid.center, solids[name].center) < STILL for name, solid in self.truth().items()
        )
        return Moment(solids, still, gripped)


class _Camera:
    def __init__(self, plant: Plant, sensor: Sensor, world_lock: threading.Lock) -> None:
        self._plant, self._sensor, self._world_lock = plant, sensor, world_lock

    def capture(self) -> Frame:
        with self._world_lock:
            return self._sensor.frame(*self._plant.render(), self._plant.joints.time())


def open_backend(options: BackendOptions, installation: Path | None = None) -> GazeboBackend:
    """The ``gazebo`` entry point."""
    if options.resume:
        raise InputError(
            "Gazebo's world ended with its server, so this run cannot be resumed; start a new one"
        )
    scene = given_scene(options.scene, options.seed)
    settings = read_document(options.config, GazeboSettings).content if options.config else GazeboSettings()
    if settings.gui and not os.environ.get("DISPLAY"):
        raise InputError(
            "Gazebo's window needs a screen, and DISPLAY is not set; leave gui out", options.config
        )
    server = Server(installation or find())
    try:
        return GazeboBackend(server, scene, options, settings)
    except BaseException:
        server.close()
        raise


def try_out(installation: Path) -> None:
    """Start an empty cell and take a frame. Raises ComponentError."""
    with closing(open_backend(BackendOptions(load_robot("panda"), Scene(())), installation)) as backend:
        backend.camera.capture()
