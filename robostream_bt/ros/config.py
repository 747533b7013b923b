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
    """The file of ``--backend-config``, and the node's parameters. Two defaults are a Franka's and a UR's.

    Attributes:
        namespace: the namespace of every relative name.
        use_sim_time: whether to follow ``/clock``.
        hardware: if false, steps need no approval and run at full speed by default.
        prefix: what stands before each joint's and link's name. By default it comes from the description or
            the robot file.
        description_topic: where the robot's URDF is published. With ``""``, the robot file's own URDF is
            used.
        driver: ``franka`` or ``ur``, which chooses the defaults. It is ``ur`` if the arm has a UR's joint
            names.
        joint_topic: the driver's own joint states: ``franka/joint_states`` or ``joint_states``. Avoid
            joint_state_publisher, which goes on publishing when a driver is dead.
        arm_action: ``follow_joint_trajectory`` of ``ROBOT_arm_controller``, where ROBOT is the robot's name
            up to any ``-``, or of ``scaled_joint_trajectory_controller``.
        mode_topic: ``franka_robot_state_broadcaster/robot_state`` or
            ``io_and_status_controller/safety_mode``. Give ``""`` for another driver or mock hardware: no
            thresholds are then set, and nothing is recovered.
        speed_topic: a UR's speed slider, in per cent.
        recovery_action: ``action_server/error_recovery`` or ``ur_robot_state_helper/set_mode``.
        contact: how the arm feels a surface: ``wrench``, ``effort`` (from the joints' efforts) or ``none``.
        wrench_topic: a ``WrenchStamped``: ``franka_robot_state_broadcaster/external_wrench_in_base_frame`` or
            ``force_torque_sensor_broadcaster/wrench``.
        contact_margin: newtons added to each contact limit. Raise it if the arm stops in mid-air as
            "blocked".
        collision_force: newtons along each axis at which the arm stops itself. A Franka's is set to 30 by
            default.
        collision_moment, collision_torques: a Franka's thresholds in N·m, about each axis and for each joint.
        threshold_service: the service that sets a Franka's thresholds.
        load: how the arm is told what it carries: ``none``, ``franka`` (``SetLoad``) or ``ur``
            (``SetPayload``). A refusal by the driver ends the run.
        load_service: ``service_server/set_load`` or ``io_and_status_controller/set_payload``.
        switch_service: the controller manager's service. Its other services are looked for beside it.
        tool_mass, tool_center: for ``load: ur``, the tool's kg and its centre of gravity in metres from the
            flange, as on the pendant.
        gripper: ``franka`` (Grasp and Move), ``parallel`` (ParallelGripperCommand), ``command``
            (GripperCommand) or ``trajectory`` (FollowJointTrajectory). The default is ``franka`` or
            ``command``, and ``parallel`` for a 2F-85.
        gripper_action: by kind, ``franka_gripper``, ``gripper_controller/gripper_cmd`` or
            ``gripper_controller/follow_joint_trajectory``. For a 2F-85,
            ``robotiq_gripper_controller/gripper_cmd``.
        gripper_topic: ``franka_gripper/joint_states`` or ``joint_states``.
        gripper_joints: the joints that are read, and that a trajectory names. The default is the first
            finger's.
        gripper_closed, gripper_open: their positions at each end, by default from the URDF. The width is
            linear in between, except on a 2F-85.
        gripper_speed: the fingers' speed in m/s, from 0.02.
        home_hand: whether a Franka Hand is homed before the first motion.
        vacuum_switch: how a suction cup is switched: ``set_bool`` (``std_srvs/SetBool``) or ``ur``
            (``ur_msgs/SetIO``).
        vacuum_service: by kind, ``vacuum/switch`` or ``io_and_status_controller/set_io``.
        vacuum_output, vacuum_input: on a UR, the pins of the valve and of the vacuum switch. Those on the
            tool connector are 16 and 17.
        vacuum_sensor: ``pressure`` (``FluidPressure``), ``bool`` (``Bool``, true when sealed), ``ur``
            (``IOStates``) or ``epick`` (``ObjectDetectionStatus``).
        vacuum_topic: by kind, ``vacuum/pressure``, ``vacuum/sealed``, ``io_and_status_controller/io_states``
            or ``object_detection_status``.
        vacuum_timeout: seconds in which a seal must form, or be gone.
        air_pressure: pascals that a pressure sensor reads with the vacuum off. It is less at altitude, and 0
            for a gauge that reads the difference.
        camera: ``topics``, or ``realsense`` to open the camera with pyrealsense2.
        color_topic: the colour image, as rgb8, bgr8, rgba8 or bgra8.
        depth_topic: depth in the colour image's frame, as 16UC1 in mm or 32FC1 in m.
        info_topic: the colour camera's ``CameraInfo``.
        rectified: true if the images are rectified already. Otherwise plumb_bob and rational distortion are
            undone.
        realsense: a serial number in quotes, or a recording. By default the only camera is opened.
        calibration: a camera file, of which only ``camera_to_base`` is used. Without one, the latest TF gives
            the camera's pose.
        base_frame: the robot's base in TF, and the markers' frame. The default is ``link0`` after the prefix.
        wrist_color_topic, wrist_depth_topic, wrist_info_topic: the topics of a second camera, on the wrist.
        path_tolerance: radians that a joint may be off its trajectory.
        arrival_tolerance: metres from its goal beyond which the tool's position is corrected, at most twice
            and by at most 0.02 rad a joint.
        stamp_tolerance: seconds allowed between a colour image and its depth.
        state_timeout: seconds allowed without joint states, force or mode. A controller gets twice as long.
        frame_timeout: seconds allowed without a frame.
        connect_timeout: seconds allowed to find the robot, and for ``/clock`` to stand still.
        watchdog, watchdog_timeout: whether a separate process stops the arm if the executive does not tick
            for so many seconds of wall time.
    """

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
