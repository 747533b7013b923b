"""Publishes what an arm's and a RealSense's drivers would, on the ``ros`` backend's default topics."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import Any
from xml.etree.ElementTree import SubElement, tostring

import numpy as np
from geometry_msgs.msg import TransformStamped, WrenchStamped
from sensor_msgs.msg import CameraInfo, Image, JointState
from std_msgs.msg import String
from tf2_msgs.msg import TFMessage

from robostream_bt.geometry import Array, Pose
from robostream_bt.robot import Camera, Robot
from robostream_bt.robot.gripper.robotiq import BASE_LINK
from robostream_bt.robot.links import Joint, Link
from robostream_bt.robot.model import ADDED
from robostream_bt.robot.urdf.writer import written
from robostream_bt.ros.config import RosConfig
from robostream_bt.ros.fingers import Fingers
from robostream_bt.ros.messages import LATCHED, header, image
from robostream_sim.ros.plant import Plant

_TOPICS = RosConfig()


class ArmTopics:
    """``urdf`` is published as the description; without one, the robot is written out."""

    def __init__(self, node: Any, robot: Robot, config: RosConfig, urdf: str) -> None:
        self._robot, self._base = robot, robot.prefix + robot.links[0].name
        self._fingers = Fingers.of(robot, config) if robot.fingers else None
        self._joints = node.create_publisher(JointState, config.joint_topic, 1)
        self._gripper = node.create_publisher(JointState, config.gripper_topic, 1)
        self._wrench = node.create_publisher(WrenchStamped, config.wrench_topic, 5)
        self._tf = node.create_publisher(TFMessage, "/tf", 10)
        node.create_publisher(String, config.description_topic, LATCHED).publish(
            String(data=urdf or _description(robot))
        )

    def publish_joints(self, plant: Plant, now: float) -> None:
        self._joints.publish(
            JointState(
                header=header(now, self._base),
                name=[self._robot.prefix + joint.name for joint in self._robot.arm_joints],
                position=plant.positions.tolist(),
                velocity=plant.velocities.tolist(),
                effort=plant.effort.tolist(),
            )
        )

    def publish_force(self, force: Array, frame: str, now: float) -> None:
        message = WrenchStamped(header=header(now, frame))
        message.wrench.force.x, message.wrench.force.y, message.wrench.force.z = force.tolist()
        self._wrench.publish(message)

    def publish_slow(self, plant: Plant, now: float) -> None:
        robot, width = self._robot, plant.gripper.state().width
        if fingers := self._fingers:
            names, positions = list(fingers.joints), [fingers.position(width)]
            if not robot.linkage:
                names, positions = [*names, robot.prefix + robot.fingers[1].name], [*positions, width / 2]
            self._gripper.publish(JointState(header=header(now), name=names, position=positions))
        if self._tf.get_subscription_count():
            _, *poses = robot.link_poses(plant.positions, width).items()
            self._tf.publish(
                TFMessage(
                    transforms=[
                        _transform(now, self._base, robot.prefix + link, pose) for link, pose in poses
                    ]
                )
            )


class CameraTopics:
    """The topics of a RealSense that its driver calls ``name``."""

    def __init__(self, node: Any, name: str) -> None:
        def topic(default: str) -> str:
            return default.replace("camera/camera/", f"camera/{name}/")

        self.frame = f"{name}_color_optical_frame"
        self._color = node.create_publisher(Image, topic(_TOPICS.color_topic), 1)
        self._depth = node.create_publisher(Image, topic(_TOPICS.depth_topic), 1)
        self._info = node.create_publisher(CameraInfo, topic(_TOPICS.info_topic), 1)

    def publish(self, camera: Camera, now: float) -> None:
        if not (self._color.get_subscription_count() or self._depth.get_subscription_count()):
            return
        frame, stamped = camera.capture(), header(now, self.frame)
        lens = frame.intrinsics
        matrix = np.array([[lens.fx, 0, lens.cx, 0], [0, lens.fy, lens.cy, 0], [0, 0, 1, 0]])
        info = CameraInfo(
            header=stamped, width=lens.width, height=lens.height, distortion_model="plumb_bob", d=[0.0] * 5
        )
        info.k, info.r, info.p = matrix[:, :3].ravel(), np.eye(3).ravel(), matrix.ravel()
        self._info.publish(info)
        self._color.publish(image(frame.color, "rgb8", stamped))
        self._depth.publish(image(np.round(frame.depth * 1000).astype("<u2"), "16UC1", stamped))


def publish_mounts(node: Any, robot: Robot, plant: Plant, fixed: CameraTopics, wrist: CameraTopics) -> None:
    """Where a good calibration would put the cameras: a little off."""
    poses, last = robot.link_poses(robot.home, 0.0), robot.arm_joints[-1].child
    on_wrist = poses[last].inverse() @ poses[robot.tool] @ plant.wrist_camera.mount
    mounts = [_transform(0.0, robot.prefix + last, wrist.frame, on_wrist)]
    if pose := plant.camera.capture().camera_to_base:
        mounts.append(_transform(0.0, robot.prefix + robot.links[0].name, fixed.frame, pose))
    node.create_publisher(TFMessage, "/tf_static", LATCHED).publish(TFMessage(transforms=mounts))


def _description(robot: Robot) -> str:
    """As a driver has it: without what the robot file adds, but with the link that marks a 2F-85."""
    links = [link for link in robot.links if not link.name.startswith(ADDED)]
    joints = [joint for joint in robot.joints if not joint.child.startswith(ADDED)]
    if robot.linkage and not any(link.name.endswith(BASE_LINK) for link in links):
        mount = next(joint for joint in robot.joints if joint.child.startswith(ADDED))
        links.append(Link(BASE_LINK, 0.0, ()))
        origin = mount.origin @ Pose.at((0, 0, 0), math.pi / 2)
        joints.append(replace(mount, name="robotiq_85_base_joint", child=BASE_LINK, origin=origin))
    own = [finger for finger in robot.fingers if finger in joints]
    joints = [_as_read(robot, joint) if joint in own[:1] else joint for joint in joints]
    urdf = written(replace(robot, links=tuple(links), joints=tuple(joints)))
    for follower in (it for it in urdf.iter("joint") if own and it.get("name") == robot.prefix + own[1].name):
        sign, offset = str(robot.finger_sign), str(-robot.finger_sign * robot.finger_zero)
        SubElement(follower, "mimic", joint=robot.prefix + own[0].name, multiplier=sign, offset=offset)
    return tostring(urdf, encoding="unicode")


def _as_read(robot: Robot, finger: Joint) -> Joint:
    """The first finger's joint, counted as its driver does."""
    lower, upper = sorted(map(robot.finger_reading, (robot.min_width, robot.max_width)))
    origin = Pose.from_matrix(finger.transform(-robot.finger_sign * robot.finger_zero))
    return replace(finger, origin=origin, axis=robot.finger_sign * finger.axis, lower=lower, upper=upper)


def _transform(now: float, parent: str, child: str, pose: Pose) -> Any:
    stamped = TransformStamped(header=header(now, parent), child_frame_id=child)
    shift, turn = stamped.transform.translation, stamped.transform.rotation
    shift.x, shift.y, shift.z, turn.x, turn.y, turn.z, turn.w = pose.to_list()
    return stamped
