"""The embedded simulator as a backend."""

from __future__ import annotations

import threading
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal

import mujoco
import numpy as np

from robostream_bt.files import Schema, read_document
from robostream_bt.geometry import Solid
from robostream_bt.robot import BackendOptions, Cell, Robot
from robostream_bt.robot.lookout import lookout
from robostream_bt.runs.directory import Entry
from robostream_sim.disturbances import Disturber
from robostream_sim.embedded.camera import RayCamera
from robostream_sim.embedded.contact_monitor import ContactMonitor
from robostream_sim.embedded.drives import CONTROL_PERIOD, SimulatedArm, simulated_tool
from robostream_sim.embedded.physics import TIMESTEP, Physics
from robostream_sim.embedded.saved_world import WorldKeeper, kept_scene
from robostream_sim.embedded.step_films import Filming
from robostream_sim.embedded.wrist_camera import WristCamera
from robostream_sim.layout import SOLE_WRIST_INTRINSICS, SOLE_WRIST_POSE
from robostream_sim.pace import Pace
from robostream_sim.scene import Scene, given_scene
from robostream_sim.truth import AFTERMATH, STILL, Moment, Truth

_SETTLE = 0.2  # s for a new scene to come to rest


class _OwnSettings(Schema):
    """The file that --backend-config names.

    Attributes:
        film: keeps two pictures a second from both cameras in ``film/``, for ``robostream chrono``. The
            executive does not see them, and the disk quota does not count them.
        cameras: with ``wrist``, the robot has only one camera, of 640×480, on its hand.
    """

    format: Literal[1] = 1
    film: bool = False
    cameras: Literal["both", "wrist"] = "both"


class EmbeddedBackend:
    """A robot and a scene in MuJoCo. It runs in lockstep unless ``realtime``.

    Attributes:
        record: the truth, for judges.

    With a ``directory`` it keeps its world there, and with ``resume`` it takes that up again. With
    ``film`` it also keeps pictures of each step there, from the fixed camera and from the wrist.
    It begins as the run in the directory ``after`` left things.
    With ``wrist_only`` its one camera is on the hand, and the robot's home is where that sees the work area.
    """

    hardware, motion = False, "builtin"

    def __init__(
        self,
        scene: Scene,
        robot: Robot,
        seed: int = 0,
        realtime: bool = False,
        directory: Path | None = None,
        resume: bool = False,
        film: bool = False,
        wrist_only: bool = False,
        after: Path | None = None,
    ) -> None:
        if (
            wrist_only
            and (home := lookout(robot, Cell(), SOLE_WRIST_POSE, SOLE_WRIST_INTRINSICS)) is not None
        ):
            robot = replace(robot, home=home)
        self.robot, self.lockstep = robot, not realtime
        self._directory, self._lock = directory, threading.Lock()
        self._physics = Physics(scene, robot)
        self.arm = SimulatedArm(self._physics, robot)
        self.gripper = simulated_tool(self._physics, robot)
        fixed = RayCamera(self._physics, seed, self._lock, scene.camera, scene.flaws)
        self.cameras: dict[str, Any] = {"fixed": fixed, "wrist": WristCamera(fixed, robot.tool, seed)}
        if wrist_only:
            self.cameras = {
                "wrist": WristCamera(fixed, robot.tool, seed, SOLE_WRIST_POSE, SOLE_WRIST_INTRINSICS)
            }
        self.camera = next(iter(self.cameras.values()))
        self._disturber = Disturber(scene.disturbances, self._physics, self.gripper, fixed.sensor, seed)
        if after is not None:
            WorldKeeper(after, self._physics, self.gripper, Truth(Moment({}))).take_up()
            self.arm.hold_here()
        for _ in range(round(_SETTLE / CONTROL_PERIOD)):
            self._control_period()
        self.record = Truth(Moment(self.truth()), meddled=self._disturber.meddled)
        self._keeper = WorldKeeper(directory, self._physics, self.gripper, self.record) if directory else None
        if self._keeper is not None and resume:
            self._keeper.take_up()
            self.arm.hold_here()
            mujoco.mj_forward(self._physics.model, self._physics.data)  # for the force at the wrist
        elif self._keeper is not None:
            self._keeper.begin(scene)
        self._contacts = ContactMonitor(self._physics, scene, self.record.harms)
        if self._keeper is not None and resume:
            self._contacts.peak_force = self._keeper.kept_force()
        self._film = None
        if film and directory:
            own = RayCamera(self._physics, seed, self._lock, scene.camera, scene.flaws)
            self._film = Filming(self._physics, own, WristCamera(own, robot.tool, seed), directory)
        self._pace = Pace()

    def truth(self) -> dict[str, Solid]:
        return self._physics.solids()

    def now(self) -> float:
        return self._physics.data.time

    def advance(self, seconds: float) -> None:
        self._simulate(seconds)
        if held := self._physics.gripped():
            self.record.note_grip(held, self._physics.solid(held))
        self.record.pressed |= self._physics.pressed()
        if self._keeper is not None:
            self._keeper.keep(self._contacts.peak_force)
        if self._film is not None:
            self._film.advanced()
        if not self.lockstep:
            self._pace.keep(seconds)

    def step_announced(self, moved: Solid | None, named: tuple[Solid, ...]) -> None:
        self._contacts.announce(moved, named)

    def step_started(self, number: int) -> None:
        self._contacts.step_started(number)
        self._disturber.step_started(number)
        if self._film is not None:
            self._film.step_started(number)

    def step_finished(self, number: int) -> None:
        if self._film is not None:
            self._film.step_finished()
        first = self.record.end_step(number, self._moment())
        if self._keeper is not None:
            self._keeper.keep_step(number)
        with self._lock:
            disturbed = first and self._disturber.step_finished(number)
        if disturbed:
            self._simulate(AFTERMATH)

    def annotate(self, result: dict[str, Any]) -> dict[str, Any]:
        peak, self._contacts.peak_force = self._contacts.peak_force, 0.0  # a session's next run has its own
        return self.record.conclude(self._moment(), result, self._directory) | {"peak_force": round(peak, 1)}

    def close(self) -> None:
        if self._keeper is not None:
            self._keeper.close()

    def _simulate(self, seconds: float) -> None:
        with self._lock:
            self._physics.mind_the_edge()
            for _ in range(round(seconds / CONTROL_PERIOD)):
                self._control_period()
                self._contacts.watch(self._disturber.struck)

    def _control_period(self) -> None:
        self._disturber.control()
        self.arm.control()
        self.gripper.control()
        mujoco.mj_step(self._physics.model, self._physics.data, round(CONTROL_PERIOD / TIMESTEP))

    def _moment(self) -> Moment:
        """The scene now. Whether it stays still is tried on a copy, so that the run is not changed."""
        model, data = self._physics.model, self._physics.data
        future = mujoco.MjData(model)
        with self._lock:
            mujoco.mj_copyData(future, model, data)
        mujoco.mj_step(model, future, round(AFTERMATH / TIMESTEP))
        bodies = list(self._physics.bodies.values())
        still = bool(np.all(np.abs(future.xpos[bodies] - data.xpos[bodies]) < STILL))
        return Moment(self.truth(), still, self._physics.gripped())


def open_backend(options: BackendOptions) -> EmbeddedBackend:
    """The ``mujoco`` entry point."""
    scene = kept_scene(options.directory) if options.resume and options.directory else options.scene
    after = scene if isinstance(scene, Path) and (scene / Entry.SIMULATOR).is_dir() else None
    scene = replace(kept_scene(after), disturbances=()) if after else given_scene(scene, options.seed)
    own = read_document(options.config, _OwnSettings).content if options.config else _OwnSettings()
    return EmbeddedBackend(
        scene,
        options.robot,
        options.seed,
        options.realtime,
        options.directory,
        options.resume,
        own.film,
        own.cameras == "wrist",
        after,
    )
