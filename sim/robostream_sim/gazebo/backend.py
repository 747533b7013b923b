"""Gazebo as a backend."""

from __future__ import annotations

import os
import threading
from contextlib import closing
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field

from robostream_bt.errors import ComponentError, InputError
from robostream_bt.files import Schema, read_document
from robostream_bt.geometry import Array, Frame
from robostream_bt.robot import BackendOptions, load_robot
from robostream_sim.disturbances import Disturber
from robostream_sim.drives import CONTROL_PERIOD, ArmDrive, GripperDrive
from robostream_sim.gazebo.installation import GAZEBO
from robostream_sim.gazebo.plant import Plant
from robostream_sim.gazebo.server import Server
from robostream_sim.gazebo.world import write_world
from robostream_sim.remote import RemoteBackend, refuse_unsupported, require_fingers
from robostream_sim.scene import Scene, given_scene
from robostream_sim.sensor import Rendering, Sensor
from robostream_sim.truth import Moment


class GazeboSettings(Schema):
    """The file that --backend-config names.

    Attributes:
        gui: opens Gazebo's window. Add ``--realtime`` to watch at a robot's pace.
        patience: seconds without an answer after which the server counts as hung. Its start gets at least
            120.
    """

    format: Literal[1] = 1
    gui: bool = False
    patience: Annotated[float, Field(gt=0, le=3600)] = 30.0


class GazeboBackend(RemoteBackend):
    """A robot and a scene in a Gazebo server of its own. It runs in lockstep unless ``realtime``."""

    _plant: Plant
    _settling = 0.2

    def __init__(
        self, server: Server, scene: Scene, options: BackendOptions, settings: GazeboSettings
    ) -> None:
        self.robot, self.lockstep, self.server = options.robot, not options.realtime, server
        self._directory, self._lock = options.directory, threading.Lock()
        self._sensor = Sensor(options.seed, scene.camera)
        world = write_world(scene, self.robot, self._sensor.room, server.folder, settings.gui)
        self._plant = plant = Plant(server, world, scene, self.robot)
        self.arm, self.gripper = ArmDrive(plant.joints), GripperDrive(plant.fingers, self.robot)
        self.camera = _Camera(plant, self._sensor, self._lock)
        self._disturber = Disturber(scene.disturbances, plant, self.gripper, self._sensor, options.seed)
        if settings.gui:
            server.show()
        self._begin()

    def now(self) -> float:
        return self._plant.joints.time()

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

    def _picture(self) -> Array:
        return self._sensor.picture(self._plant.render()[0])


class _Camera:
    def __init__(self, plant: Plant, sensor: Sensor, world_lock: threading.Lock) -> None:
        self._plant, self._sensor, self._world_lock = plant, sensor, world_lock

    def capture(self) -> Frame:
        with self._world_lock:
            return self._sensor.frame(Rendering(*self._plant.render()), self._plant.joints.time())


def open_backend(options: BackendOptions, installation: Path | None = None) -> GazeboBackend:
    """The ``gazebo`` entry point."""
    if options.resume:
        raise InputError(
            "Gazebo's world ended with its server, so this run cannot be resumed; start a new one"
        )
    scene = given_scene(options.scene, options.seed)
    refuse_unsupported(scene, "Gazebo")
    require_fingers(options.robot, "Gazebo")
    settings = read_document(options.config, GazeboSettings).content if options.config else GazeboSettings()
    if settings.gui and not os.environ.get("DISPLAY"):
        raise InputError(
            "Gazebo's window needs a screen, and DISPLAY is not set; leave gui out", options.config
        )
    server = Server(installation or GAZEBO.find(), settings.patience)
    try:
        return GazeboBackend(server, scene, options, settings)
    except BaseException:
        server.close()
        raise


def try_out(installation: Path) -> None:
    """Start an empty cell and take a frame. Raises ComponentError."""
    with closing(open_backend(BackendOptions(load_robot("panda"), Scene(())), installation)) as backend:
        backend.camera.capture()
