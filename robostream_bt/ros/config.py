"""Where a robot is on ROS, and how closely it is watched. The defaults fit the makers' drivers."""

from __future__ import annotations

import operator
import re
from pathlib import Path
from typing import Annotated, Literal

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from robostream_bt.files import Schema, read_document
from robostream_bt.robot import Robot

#: N·m and N: where franka_ros2's examples have the arm note a contact. They let it stop only at 10 more.
_TORQUES, _FRANKA_FORCE = (25.0, 25.0, 22.0, 20.0, 19.0, 17.0, 14.0), 30.0
_TOPICS = {
    "franka": {
        "joint_topic": "franka/joint_states",
        "mode_topic": "franka_robot_state_broadcaster/robot_state",
        "wrench_topic": "franka_robot_state_broadcaster/external_wrench_in_base_frame",
        "gripper_topic": "franka_gripper/joint_states",
    },
    "ur": {
        "joint_topic": "joint_states",
        "mode_topic": "io_and_status_controller/safety_mode",
        "wrench_topic": "force_torque_sensor_broadcaster/wrench",
        "gripper_topic": "joint_states",
    },
}
_NAME = re.compile(r"(~/|/)?[A-Za-z_]\w*(/[A-Za-z_]\w*)*", re.ASCII)


def _ros_name(text: str) -> str:
    if text and not _NAME.fullmatch(text):
        raise ValueError(f"'{text}' is no ROS name: words of letters, digits and _, joined by /")
    return text


_Word = BeforeValidator(lambda value: value.strip().lower() if isinstance(value, str) else value)
_OptionalName = Annotated[str, AfterValidator(_ros_name)]
_Name = Annotated[str, Field(min_length=1), AfterValidator(_ros_name)]
_Torque = Annotated[float, Field(ge=2, le=100)]
_Pin = Annotated[int, Field(ge=0, le=17)]
_Seconds = Annotated[float, Field(ge=0.05, le=600)]


class RosConfig(Schema):
    """The file of ``--backend-config``, and the node's parameters. See docs/ros-reference.md."""

    format: Literal[1] = 1
    namespace: Annotated[str, AfterValidator(lambda text: _ros_name(text.strip("/")))] = ""
    use_sim_time: bool = False
    hardware: bool = True

    prefix: str | None = None
    description_topic: _OptionalName = "robot_description"
    driver: Annotated[Literal["franka", "ur"] | None, _Word] = None
    joint_topic: _OptionalName = ""
    arm_action: _OptionalName = ""
    mode_topic: _OptionalName | None = None
    speed_topic: _Name = "speed_scaling_state_broadcaster/speed_scaling"
    recovery_action: _OptionalName = ""
    contact: Annotated[Literal["wrench", "effort", "none"], _Word] = "wrench"
    wrench_topic: _OptionalName = ""
    contact_margin: Annotated[float, Field(ge=0, le=50)] = 0.0
    collision_force: Annotated[float, Field(ge=10, le=250)] | None = None
    collision_moment: Annotated[float, Field(ge=1, le=100)] = 25.0
    collision_torques: Annotated[tuple[_Torque, ...], Field(min_length=7, max_length=7)] = _TORQUES
    threshold_service: _Name = "service_server/set_full_collision_behavior"
    load: Annotated[Literal["none", "franka", "ur"], _Word] = "none"
    load_service: _OptionalName = ""
    switch_service: _Name = "controller_manager/switch_controller"
    tool_mass: Annotated[float, Field(gt=0, le=100)] | None = None
    tool_center: tuple[float, ...] = ()

    gripper: Annotated[Literal["franka", "parallel", "command", "trajectory"] | None, _Word] = None
    gripper_action: _OptionalName = ""
    gripper_topic: _OptionalName = ""
    gripper_joints: tuple[str, ...] = ()
    gripper_closed: float | None = None
    gripper_open: float | None = None
    gripper_speed: Annotated[float, Field(ge=0.02, le=1)] = 0.05  # slower, and the fingers count as stuck
    home_hand: bool = True

    vacuum_switch: Annotated[Literal["set_bool", "ur"], _Word] = "set_bool"
    vacuum_service: _OptionalName = ""
    vacuum_output: _Pin | None = None
    vacuum_sensor: Annotated[Literal["pressure", "bool", "ur", "epick"], _Word] = "pressure"
    vacuum_topic: _OptionalName = ""
    vacuum_input: _Pin | None = None
    vacuum_timeout: Annotated[float, Field(ge=0.1, le=4)] = 1.0
    air_pressure: Annotated[float, Field(ge=0, le=110_000)] = 101_325.0

    camera: Annotated[Literal["topics", "realsense"], _Word] = "topics"
    color_topic: _Name = "camera/camera/color/image_raw"
    depth_topic: _Name = "camera/camera/aligned_depth_to_color/image_raw"
    info_topic: _Name = "camera/camera/color/camera_info"
    rectified: bool = False
    realsense: str | None = None
    calibration: str | None = None
    base_frame: str | None = None
    wrist_color_topic: _OptionalName = ""
    wrist_depth_topic: _OptionalName = ""
    wrist_info_topic: _OptionalName = ""

    path_tolerance: Annotated[float, Field(gt=0, le=0.5)] = 0.08
    arrival_tolerance: Annotated[float, Field(gt=0, le=0.05)] = 0.0015
    stamp_tolerance: Annotated[float, Field(ge=0, le=0.5)] = 0.02
    state_timeout: _Seconds = 0.5
    frame_timeout: _Seconds = 2.0
    connect_timeout: _Seconds = 15.0
    watchdog: bool = True
    watchdog_timeout: _Seconds = 0.5

    @property
    def loosens_thresholds(self) -> bool:
        given = self.collision_force or 0.0, self.collision_moment, *self.collision_torques
        return any(map(operator.gt, given, (_FRANKA_FORCE, RosConfig().collision_moment, *_TORQUES)))

    def for_robot(self, robot: Robot) -> RosConfig:
        """With its driver's defaults for all that is not given."""
        driver = self.driver or ("ur" if robot.arm_joints[-1].name.endswith("wrist_3_joint") else "franka")
        controller = "scaled_joint_trajectory" if driver == "ur" else f"{robot.arm_name}_arm"
        defaults: dict[str, object] = {
            **_TOPICS[driver],
            "driver": driver,
            "arm_action": f"{controller}_controller/follow_joint_trajectory",
            "gripper": "parallel" if robot.linkage else "command" if driver == "ur" else "franka",
        }
        if self.mode_topic == "":  # which says that none of the driver's own services are there
            del defaults["mode_topic"]
        elif driver == "franka":
            defaults["collision_force"] = _FRANKA_FORCE
        return self.model_copy(
            update={key: value for key, value in defaults.items() if not getattr(self, key)}
        )

    @model_validator(mode="after")
    def _fingers_travel(self) -> RosConfig:
        if self.gripper_open is not None and self.gripper_open == self.gripper_closed:
            raise ValueError("gripper_open and gripper_closed must differ")
        return self

    @model_validator(mode="after")
    def _nothing_guessed(self) -> RosConfig:
        if self.vacuum_switch == "ur" and self.vacuum_output is None:
            raise ValueError("vacuum_switch: ur needs vacuum_output, the pin of the valve")
        if self.vacuum_sensor == "ur" and self.vacuum_input is None:
            raise ValueError("vacuum_sensor: ur needs vacuum_input, the pin of the vacuum switch")
        if 0 < self.air_pressure < 50_000:
            raise ValueError(
                "air_pressure is in pascals, such as 101325; or 0 for a sensor that reads the difference"
            )
        centered = len(self.tool_center) == 3 and max(map(abs, self.tool_center)) < 1
        if self.load == "ur" and not (self.tool_mass and centered):
            raise ValueError(
                "load: ur replaces the whole payload, so give the empty tool's tool_mass, "
                "and its tool_center as [x, y, z] in metres"
            )
        return self

    @model_validator(mode="after")
    def _whole_wrist_camera(self) -> RosConfig:
        if len({bool(self.wrist_color_topic), bool(self.wrist_depth_topic), bool(self.wrist_info_topic)}) > 1:
            raise ValueError("give wrist_color_topic, wrist_depth_topic and wrist_info_topic together")
        return self


def load_config(path: Path | None) -> RosConfig:
    """The defaults, or what the file says. The files that it names are found relative to it."""
    return RosConfig() if path is None else anchored(read_document(path, RosConfig).content, path.parent)


def anchored(config: RosConfig, folder: Path) -> RosConfig:
    """With the files that it names, which are relative to ``folder``, as absolute paths."""
    files = {"calibration": config.calibration}
    if config.realsense and not config.realsense.isdecimal():
        files["realsense"] = config.realsense
    return config.model_copy(
        update={key: str(folder.absolute() / Path(name).expanduser()) for key, name in files.items() if name}
    )
