"""A robot on ROS as a backend."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from typing import Any

from robostream_bt.cameras.realsense import RealSenseCamera
from robostream_bt.cameras.rig import SOLE_CAMERA
from robostream_bt.errors import ComponentError, InputError, RobostreamError
from robostream_bt.geometry import Pose
from robostream_bt.perception.camera_file import read_camera
from robostream_bt.robot import Robot
from robostream_bt.ros.alarm import Alarm
from robostream_bt.ros.arm import RosArm
from robostream_bt.ros.camera import TopicCamera, WristCamera
from robostream_bt.ros.config import RosConfig
from robostream_bt.ros.connection import Connection
from robostream_bt.ros.description import Description
from robostream_bt.ros.drives import Drives
from robostream_bt.ros.gripper import RosGripper
from robostream_bt.ros.packages import is_installed
from robostream_bt.ros.vacuum import RosVacuum

_PERIOD = 0.01  # s between looks at the robot
_LONGEST_SLEEP = 4  # times the wanted time that ``advance`` waits for a slow simulator
_DESCRIPTION = 3.0  # s that the first frame waits for the name of the robot's base
_LAST_STOP = 2.0  # s that ``close`` waits for a moving arm, before it leaves it to the watchdog


class RosBackend:
    """A thread of its own watches the robot, and stops the arm on any trouble, whatever the tick is doing.

    The first use of ``robot``, ``arm`` or ``gripper`` connects to them: a snapshot needs only a camera.

    Args:
        named: false if ``robot`` is only the default, so that ``robot_description`` tells which it is.

    Attributes:
        problems: for each part of the robot, what is wrong with it now, or None.
    """

    lockstep = False

    def __init__(
        self,
        connection: Connection,
        config: RosConfig,
        robot: Robot,
        named: bool = True,
        on_close: Callable[[], None] = lambda: None,
    ) -> None:
        self._connection, self._config, self._alarm = connection, config, Alarm()
        self._description = Description(connection, config, robot, named)
        self._description_patience = 0.0 if config.base_frame else _DESCRIPTION
        self.hardware, self.simulated_time = config.hardware, connection.simulated
        self.motion = "moveit" if is_installed("moveit") else "builtin"
        self.problems: dict[str, str | None] = {}
        self._cleanup = ExitStack()
        self._cleanup.callback(on_close)
        self.camera = self._open_camera()
        self.cameras: dict[str, TopicCamera | RealSenseCamera] = {SOLE_CAMERA: self.camera}
        if config.wrist_color_topic:
            self.cameras["wrist"] = WristCamera(connection, config, self._wrist_frame, self._wrist_pose)
        self.drives: Drives | None = None
        self._driven: Robot | None = None
        self._unfit: RobostreamError | None = None  # why there are no drives for that robot
        self._looks, self._wanted, self._connected, self._closing = 0, False, False, threading.Event()
        self._time, self._time_moved = connection.now(), time.monotonic()
        self._thread = threading.Thread(target=self._supervise, name="supervisor", daemon=True)
        self._thread.start()

    @property
    def robot(self) -> Robot:
        return self._ready().robot

    @property
    def known_robot(self) -> Robot:
        """As far as it is known without waiting."""
        return self._description.robot or self._description.given

    def base_frame(self) -> str:
        return self._config.base_frame or self.known_robot.prefix + self.known_robot.links[0].name

    @property
    def arm(self) -> RosArm:
        return self._ready().arm

    @property
    def gripper(self) -> RosGripper | RosVacuum:
        return self._ready().gripper

    def discover(self) -> None:
        """Start to look for the arm and the gripper, without waiting for them."""
        self._wanted = True

    def find(self) -> Drives:
        """Forget the connection, and wait for the description. Raises ComponentError or InputError."""
        self._connection.failure, self._connected, self._wanted, since = None, False, True, self._looks

        def unknown() -> str | None:
            if self._looks < since + 2:
                return "the robot's description is still being read"
            if fault := self._description.fault or self._unfit:
                raise fault
            return None if self.drives else self._description.problem() or "the robot has not been looked at"

        self._connection.wait_for(unknown, self._config.connect_timeout)
        assert self.drives is not None
        self.drives.begin()
        return self.drives

    def connect(self) -> None:
        """Wait until every part is well, and forget earlier trouble. Raises ComponentError or InputError."""
        self.find()
        try:
            self.await_parts()
        except ComponentError as error:
            raise ComponentError(self.why_stopped() or str(error)) from None
        self._alarm.clear()
        self._connected = True

    def await_parts(self) -> None:
        """Raises ComponentError with all that is still wrong after the ``connect_timeout``."""
        drives = self.drives

        def unready() -> str | None:
            problems = self.problems
            if drives is None or "arm" not in problems:
                return "the robot has not been looked at"
            moving = None if drives.at_rest else "the arm has not confirmed its last stop"
            return "\n".join(filter(None, (*problems.values(), moving))) or None

        self._connection.wait_for(unready, self._config.connect_timeout if drives else 0.0)

    def prepare(self) -> bool:
        return self._ready().prepare()

    def recover(self, home_hand: bool = False) -> str:
        drives = self.find()
        done = drives.driver.recover()
        self.connect()
        if home_hand:
            drives.home_hand()
        return done + "; the hand is homed" * home_hand

    def stop(self) -> None:
        if drives := self.drives:
            drives.arm.stop()

    def now(self) -> float:
        return self._connection.now()

    def advance(self, seconds: float) -> None:
        """Sleep by ROS time, and tell the watchdog that the caller lives. Raises each trouble once."""
        due, deadline = self.now() + seconds, time.monotonic() + _LONGEST_SLEEP * seconds
        while True:
            if self.drives:
                self.drives.beat()
            if self._alarm.unreported:
                self._alarm.explain(self.why_stopped)
                self._alarm.check()
            if self.now() >= due or time.monotonic() >= deadline:
                return
            time.sleep(_PERIOD)

    def step_started(self, number: int) -> None:
        """A real scene needs no telling."""

    def step_finished(self, number: int) -> None:
        """A real scene needs no telling."""

    def annotate(self, result: dict[str, Any]) -> dict[str, Any]:
        if not (self.drives and (count := self.drives.arm.held_back)):
            return result
        self.drives.arm.held_back = 0
        cause = (
            f"to stay below the arm's collision thresholds, such as {self.drives.config.collision_force:g} N"
        )
        note = f"{count} of its motions stopped short of the force that they might have used, {cause}"
        return result | {"notes": [*result.get("notes", ()), note]}

    def close(self) -> None:
        """Stop the arm if it moves, and leave the gripper as it is."""
        with self._cleanup:
            if drives := self.drives:
                self._cleanup.callback(drives.close)
                drives.arm.stop()
                deadline = time.monotonic() + _LAST_STOP
                while not drives.at_rest and time.monotonic() < deadline:
                    time.sleep(_PERIOD)
            self._closing.set()
            self._thread.join()

    def _ready(self) -> Drives:
        if not self._connected:
            self.connect()
        assert self.drives is not None
        return self.drives

    def why_stopped(self) -> str | None:
        with suppress(ComponentError):  # what stopped the arm may have stopped its driver too
            return self.drives.driver.why_stopped() if self.drives else None
        return None

    def _described_frame(self) -> str:
        """A camera alone is enough, so the description is not waited for long."""
        with suppress(ComponentError):
            self._connection.wait_for(self._description.problem, self._description_patience)
        self._description_patience = 0.0
        return self.base_frame()

    def _wrist_frame(self) -> str:
        return self.robot.prefix + self.robot.arm_joints[-1].child

    def _open_camera(self) -> TopicCamera | RealSenseCamera:
        config = self._config
        pose = read_camera(config.calibration).camera_to_base if config.calibration else None
        if config.calibration and pose is None:
            raise InputError(
                "it has no camera_to_base; 'robostream calibrate' writes one", config.calibration
            )
        if config.camera == "topics":
            return TopicCamera(self._connection, config, self._described_frame, pose)
        camera = RealSenseCamera(config.realsense, self.now, pose)
        self._cleanup.callback(camera.close)
        return camera

    def _wrist_pose(self) -> Pose:
        robot = self.robot
        return robot.link_poses(self.arm.state().positions, 0.0)[robot.arm_joints[-1].child]

    def _supervise(self) -> None:
        while not self._closing.wait(_PERIOD):
            try:
                self._look()
            except Exception as error:  # an arm that nobody watches must not move
                self._alarm.trip(
                    ComponentError(f"the robot cannot be watched: {type(error).__name__}: {error}")
                )
                self.stop()

    def _look(self) -> None:
        if not self._connected and (self.drives is None or self.drives.at_rest):
            self._follow_description()
        now = self.now()  # first, so that what is read after it cannot seem older than it is
        drives = self.drives
        problems = drives.poll(now) if drives else {}
        if self._wanted and not self._connected:
            problems["description"] = str(self._unfit or "") or self._description.problem()
        problems["clock"] = self._connection.problem() or self._clock_problem(now)
        for name, camera in self.cameras.items():
            part = "camera" if camera is self.camera else f"{name} camera"
            if isinstance(camera, TopicCamera):
                camera.poll()
                problems[part] = camera.problem(now)
            else:
                problems[part] = camera.problem()
        self.problems, self._looks = problems, self._looks + 1
        if self._connected and (problem := next(filter(None, problems.values()), None)):
            self._alarm.trip(ComponentError(problem))
        if drives:
            drives.supervise(now)

    def _follow_description(self) -> None:
        self._description.poll()
        if not self._wanted or (robot := self._description.robot) is self._driven:
            return
        if self.drives is not None:
            self.drives.close()
        self.drives, self._driven, self._unfit = None, robot, None
        try:
            self.drives = Drives(self._connection, self._config, robot, self._alarm) if robot else None
        except RobostreamError as error:
            self._unfit = error

    def _clock_problem(self, now: float) -> str | None:
        """Nothing goes stale by a clock that stands still, so that is watched by the wall's."""
        earlier, self._time = self._time, now
        if now != earlier:
            self._time_moved = time.monotonic()
        if now < earlier - self._config.state_timeout:
            return f"ROS time has jumped back by {earlier - now:.1f} s"
        if time.monotonic() - self._time_moved > self._config.connect_timeout:
            return f"/clock has stood still for {self._config.connect_timeout:g} s; is the simulator running?"
        return None
