"""RLBench as a backend."""

from __future__ import annotations

import os
import threading
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from robostream_bt.errors import ComponentError, InputError
from robostream_bt.geometry import Array, Frame, Pose
from robostream_bt.robot import BackendOptions
from robostream_sim.bridge.process import SimulatorProcess
from robostream_sim.disturbances import Disturber
from robostream_sim.drives import ArmDrive, GripperDrive
from robostream_sim.remote import RemoteBackend, refuse_unsupported, require_fingers
from robostream_sim.rlbench.plant import STEP, Plant
from robostream_sim.rlbench.settings import RLBenchSettings, load_settings
from robostream_sim.scene import Scene, given_scene
from robostream_sim.sensor import Rendering, Sensor
from robostream_sim.truth import Moment

_INSTALL = (
    "Install CoppeliaSim 4.1, PyRep and RLBench as docs/guides/other-simulators.md says; "
    "if they are in another Python, name it as 'python' in the --backend-config file"
)


class RLBenchBackend(RemoteBackend):
    """RLBench in a process of its own. It runs in lockstep unless ``realtime``.

    Attributes:
        record: the truth about a scene file's objects, for judges.
        descriptions: RLBench's sentences for its own task, if that is what it runs.
    """

    _plant: Plant
    _settling = 0.5

    def __init__(
        self, process: SimulatorProcess, scene: Scene, options: BackendOptions, own: RLBenchSettings
    ) -> None:
        self.robot, self.lockstep, self.process = options.robot, not options.realtime, process
        self._directory, self._own, self._lock = options.directory, own, threading.Lock()
        self._plant = plant = Plant(process, self.robot, scene, own, options.seed)
        self.descriptions = plant.descriptions
        self.arm, self.gripper = ArmDrive(plant, STEP), GripperDrive(plant.fingers, self.robot, STEP)
        self._sensor = Sensor(options.seed, plant.render().camera_to_base or Pose())
        self.camera = _Camera(plant, self._sensor, self._lock)
        self._disturber = Disturber(scene.disturbances, plant, self.gripper, self._sensor, options.seed)
        self._owed = 0.0
        self._begin()

    def now(self) -> float:
        return self._plant.time()

    def annotate(self, result: dict[str, Any]) -> dict[str, Any]:
        """With RLBench gone, the truth at the end is the last that is known."""
        end, plant = Moment(self.truth(), still=False), self._plant
        with suppress(ComponentError):
            end = self._moment()
        facts = {
            "attach": self._own.attaches,
            "attached": plant.state["attached"],
            "model_error": round(plant.mounting.error, 5),
        }
        attached = ", ".join(plant.state["attached"]) or "nothing"
        notes = [
            f"RLBench attached {attached} to the gripper."
            if self._own.attaches
            else "Grasps held by friction."
        ]
        result = result | {"rlbench": facts, "notes": notes}
        if not self._own.task:
            return self.record.conclude(end, result, self._directory)
        notes.append(f"RLBench's own check says: {'success' if plant.state['success'] else 'no success'}.")
        facts |= self._own.model_dump(include={"task", "variation"})
        facts |= {"descriptions": self.descriptions, "success": plant.state["success"]}
        return result | {"truth": {n: pose.to_list() for n, pose in plant.poses().items()}}

    def close(self) -> None:
        self.process.close()

    def _simulate(self, seconds: float) -> None:
        """RLBench takes only whole steps, so what is left of one is owed to the next call."""
        steps = round((self._owed + seconds) / STEP)
        self._owed += seconds - steps * STEP
        with self._lock:
            for _ in range(steps):
                self._disturber.control()
                self.arm.control()
                self.gripper.control()
                self._plant.step()

    def _picture(self) -> Array:
        return self._sensor.picture(self._plant.render().color)


class _Camera:
    def __init__(self, plant: Plant, sensor: Sensor, world_lock: threading.Lock) -> None:
        self._plant, self._sensor, self._world_lock = plant, sensor, world_lock

    def capture(self) -> Frame:
        with self._world_lock:
            exact = self._plant.render()
            noisy = self._sensor.frame(Rendering(exact.color, exact.depth), self._plant.time())
        # Where the rendering has no depth, noise and flying pixels would give it one.
        depth = np.where(exact.depth > 0, noisy.depth.clip(min=0), np.float32(0))
        return replace(noisy, depth=depth, intrinsics=exact.intrinsics)


def open_backend(options: BackendOptions) -> RLBenchBackend:
    """The ``rlbench`` entry point."""
    if options.resume:
        raise InputError(
            "RLBench's world ended with its process, so this run cannot be resumed; start a new one"
        )
    own = load_settings(options.config)
    scene = Scene(()) if own.task and options.scene is None else given_scene(options.scene, options.seed)
    if own.task and scene.objects:
        cause = f"RLBench's task '{own.task}' has its own scene; run rlbench-task, or leave 'task' out"
        raise InputError(cause, options.config)
    refuse_unsupported(scene, "RLBench")
    require_fingers(options.robot, "RLBench")
    if weighed := [item.name for item in scene.objects if item.mass]:
        raise InputError(f"RLBench takes no mass, such as that of '{weighed[0]}'; use --backend mujoco")
    process = SimulatorProcess("RLBench's process", own.patience, _INSTALL)
    try:
        process.start([own.python], Path(__file__).with_name("worker") / "adapter.py", os.environ)
        return RLBenchBackend(process, scene, options, own)
    except BaseException:
        process.close()
        raise
