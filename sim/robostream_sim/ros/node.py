"""The simulator's node and its loop."""

from __future__ import annotations

import json
import threading
import time
from itertools import count
from pathlib import Path
from typing import Any

from control_msgs.action import FollowJointTrajectory
from rcl_interfaces.msg import ParameterDescriptor, SetParametersResult
from rosgraph_msgs.msg import Clock
from std_srvs.srv import Trigger

from robostream_bt.errors import InputError, choices
from robostream_bt.robot import load_robot
from robostream_bt.ros.config import RosConfig
from robostream_bt.ros.connection import Connection
from robostream_bt.ros.messages import header
from robostream_bt.tasks import WorldTask, named_tasks
from robostream_sim.embedded.drives import CONTROL_PERIOD
from robostream_sim.ros.actions import serve
from robostream_sim.ros.controller import TrajectoryController
from robostream_sim.ros.franka import Franka
from robostream_sim.ros.hand import Hand
from robostream_sim.ros.load_services import LoadServices
from robostream_sim.ros.plant import Plant
from robostream_sim.ros.sensors import ArmTopics, CameraTopics, publish_mounts
from robostream_sim.ros.universal_robots import UniversalRobots
from robostream_sim.ros.vacuum import Vacuum
from robostream_sim.scene import Scene, load_scene

_STOPS = ("reflex", "protective_stop")  # Either is the arm's own stop, and lasts until it is recovered from.
#: What the parameter ``failure`` can be set to, to see what the executive does about it.
FAILURES = (
    "none",
    "camera",
    "joint_states",
    "controller",
    "jam",
    "singular",
    "finger",
    "leak",
    "gauge",
    *_STOPS,
)
_FAST, _SLOW = 2, 8  # control periods between joint states, and between the gripper's states
_CATCH_UP = 0.25  # s of wall time that the loop makes up for after a delay


class SimulatorNode:
    """With ``publish_clock`` it keeps the time, at any pace. Without, it goes by the wall's clock."""

    def __init__(self, connection: Connection) -> None:
        self._connection, node = connection, connection.node
        self._robot, self._seed = load_robot(self._fixed("robot", "fr3")), self._fixed("seed", 0)
        self._scene = _scene(self._fixed("scene", "hide-and-restore"), self._seed)
        if self._scene.disturbances:
            node.get_logger().warning("the scene's disturbances are left out: a robot knows of no steps")
        self._clock = (
            node.create_publisher(Clock, "/clock", 1) if self._fixed("publish_clock", False) else None
        )
        self._pace, rate = self._fixed("real_time_factor", 1.0), self._fixed("frame_rate", 4.0)
        if not (self._pace > 0 and 0 < rate <= 1 / CONTROL_PERIOD) or (self._pace != 1 and not self._clock):
            raise InputError(
                "frame_rate is from above 0 to 100; real_time_factor is above 0, and needs publish_clock"
            )
        self._frame_periods = round(1 / rate / CONTROL_PERIOD)
        self._lock, self.ending = threading.Lock(), threading.Event()
        config = RosConfig().for_robot(self._robot)
        self._soft = config.driver == "franka"
        maker = Franka if self._soft else UniversalRobots
        self._maker: Franka | UniversalRobots = maker(connection, self._lock, self._robot, config)
        self._failure, self._slider, self._time = "none", 1.0, 0.0
        node.add_on_set_parameters_callback(self._set_parameters)
        node.declare_parameter("failure", "none")
        node.declare_parameter("speed_slider", 1.0)
        self._plant = Plant(self._scene, self._robot, self._seed, self._soft)
        self._names = [self._robot.prefix + joint.name for joint in self._robot.arm_joints]
        self._controller = TrajectoryController(self._names, self._robot.home)
        self._arm_topics = ArmTopics(node, self._robot, config, self._fixed("robot_description", ""))
        self._fixed_topics, self._wrist_topics = CameraTopics(node, "camera"), CameraTopics(node, "wrist")
        if self._fixed("calibrated", True):
            publish_mounts(node, self._robot, self._plant, self._fixed_topics, self._wrist_topics)
        cup, tool = self._robot.cup, lambda: self._plant.gripper
        self._hand = None if cup else Hand(connection, self._lock, tool, self._robot)
        self._vacuum = Vacuum(node, self._lock, tool, cup.vacuum) if cup else None
        self._loads = LoadServices(node, self._lock, lambda: self._plant, self._robot, self._maker.manager)
        self._server = serve(
            connection,
            self._lock,
            FollowJointTrajectory,
            config.arm_action,
            lambda job: self._controller.start(job, self._plant.positions),
            lambda goal: self._controlling and self._controller.accepts(goal),
        )
        node.create_service(Trigger, "~/truth", self._truth)
        node.create_service(Trigger, "~/reset", self._reset)

    def run(self) -> None:
        """Until ``ending`` is set."""
        self._connection.start()
        self._connection.node.get_logger().info(f"a simulated {self._robot.name} is ready")
        due = time.monotonic()
        for number in count(1):
            with self._lock:
                self._step(number)
            if number % _FAST == 0:
                due = max(due + _FAST * CONTROL_PERIOD / self._pace, time.monotonic() - _CATCH_UP)
                time.sleep(max(due - time.monotonic(), 0.001))  # never nothing, or callbacks would starve
                if self.ending.is_set():
                    return

    @property
    def _controlling(self) -> bool:
        return self._failure != "controller" and self._maker.manager.controlling

    def _step(self, number: int) -> None:
        plant, maker, failure = self._plant, self._maker, self._failure
        self._controller.active = self._controlling
        plant.jam(failure == "jam" or not maker.manager.controlling)  # An arm that is let go holds itself.
        motion = plant.positions, plant.velocities, maker.speed_share(self._slider)
        plant.step(*self._controller.set_point(self._time, CONTROL_PERIOD, *motion))
        maker.control(plant)
        if self._hand:
            self._hand.blocked = failure == "finger"
            self._hand.control()
        elif failure == "leak":
            plant.gripper.lose_grip(2 * CONTROL_PERIOD)
        now = self._time = number * CONTROL_PERIOD if self._clock else time.time()
        if failure != "joint_states" and maker.broadcasting:
            self._arm_topics.publish_force(
                maker.force(plant) * (failure != "singular"), maker.wrench_frame, now
            )
        if number % _FAST == 0:
            if self._clock:
                self._clock.publish(Clock(clock=header(now).stamp))
            if failure != "joint_states" and maker.broadcasting:
                self._arm_topics.publish_joints(plant, now)
            if self._vacuum and failure != "gauge":
                self._vacuum.publish(now)
        if number % _SLOW == 0:
            self._arm_topics.publish_slow(plant, now)
            maker.publish(now, self._slider)
        if number % self._frame_periods == 0 and failure != "camera":
            self._fixed_topics.publish(plant.camera, now)
            self._wrist_topics.publish(plant.wrist_camera, now)

    def _fixed(self, name: str, default: Any) -> Any:
        descriptor = ParameterDescriptor(read_only=True, dynamic_typing=True)
        value = self._connection.node.declare_parameter(name, default, descriptor).value
        if type(value) is not type(default) and (type(value), type(default)) != (int, float):
            raise InputError(f"the parameter {name} takes a value such as {default!r}, not {value!r}")
        return value

    def _set_parameters(self, parameters: list[Any]) -> Any:
        for failure in (parameter.value for parameter in parameters if parameter.name == "failure"):
            if failure not in FAILURES:
                return SetParametersResult(successful=False, reason=choices(str(failure), FAILURES))
            self._failure = failure
            if failure in _STOPS:
                with self._lock:
                    self._maker.stop()
        for share in (parameter.value for parameter in parameters if parameter.name == "speed_slider"):
            if not 0 <= share <= 1:
                return SetParametersResult(successful=False, reason="the speed slider is from 0 to 1")
            self._slider = share
        return SetParametersResult(successful=True)

    def _truth(self, _: Any, response: Any) -> Any:
        with self._lock:
            response.success, response.message = (
                True,
                json.dumps(
                    {"format": 1, "time": self._time, "controlling": self._controller.active}
                    | {"stopped": self._maker.stopped, "thresholds": self._maker.thresholds.tolist()}
                    | {"homings": self._hand.homings if self._hand else 0}
                    | self._plant.truth()
                ),
            )
        return response

    def _reset(self, _: Any, response: Any) -> Any:
        with self._lock:
            self._controller.give_up("the simulator was reset", self._plant.positions)
            self._plant = Plant(self._scene, self._robot, self._seed, self._soft)
            self._maker.reset()
            self._controller = TrajectoryController(self._names, self._robot.home)
        response.success = True
        return response


def _scene(name: str, seed: int) -> Scene:
    tasks = named_tasks()
    if seed < 0:
        raise InputError("the seed must not be negative")
    if name.lower() not in tasks:
        if not Path(name).suffix:
            raise InputError(f"'{name}' is neither a task nor a scene file; {choices(name, tasks)}")
        return load_scene(name, seed)
    task = tasks[name.lower()]
    scene = None if isinstance(task, WorldTask) else task.scene(seed)
    if not isinstance(scene, Scene):
        raise InputError(f"the task '{name}' has no scene for this simulator")
    return scene
