"""An arm with a parallel gripper: forward kinematics, limits and shapes."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from robostream_bt.geometry import Array, Pose, Solid
from robostream_bt.robot.urdf import Joint, Link


@dataclass(frozen=True, eq=False)
class Robot:
    """A kinematic tree rooted in the base frame.

    The tool frame lies between the fingertips, with z along the fingers and y the way they close.

    Attributes:
        prefix: what the robot's driver puts before the URDF's joint names.
        home: joint positions that leave the work area in the camera's view.
    """

    name: str
    links: tuple[Link, ...]
    joints: tuple[Joint, ...]
    tool: str
    fingers: tuple[Joint, ...]
    home: Array
    prefix: str = ""

    @cached_property
    def chain(self) -> tuple[Joint, ...]:
        """The joints from the base to the tool, fixed ones included."""
        by_child = {joint.child: joint for joint in self.joints}
        chain = [by_child[self.tool]]
        while chain[-1].parent in by_child:
            chain.append(by_child[chain[-1].parent])
        return tuple(reversed(chain))

    @cached_property
    def arm_joints(self) -> tuple[Joint, ...]:
        """The joints that every vector of positions lists, in order."""
        return tuple(joint for joint in self.chain if joint.kind != "fixed")

    @cached_property
    def lower(self) -> Array:
        return np.array([joint.lower for joint in self.arm_joints])

    @cached_property
    def upper(self) -> Array:
        return np.array([joint.upper for joint in self.arm_joints])

    @cached_property
    def max_velocity(self) -> Array:
        return np.array([joint.velocity for joint in self.arm_joints])

    @property
    def max_width(self) -> float:
        return sum(finger.upper for finger in self.fingers)

    def tool_pose(self, positions: Array) -> Pose:
        return self.jacobian(positions)[0]

    def jacobian(self, positions: Array) -> tuple[Pose, Array]:
        """The tool's pose, and its linear then angular velocity for each joint, in the base frame."""
        frame, values, frames = np.eye(4), iter(positions.tolist()), []
        for joint in self.chain:
            frame = frame @ joint.transform(0.0 if joint.kind == "fixed" else next(values))
            if joint.kind != "fixed":
                frames.append(frame)
        stack = np.array(frames)
        axes = np.einsum("nij,nj->in", stack[:, :3, :3], self._axes)
        levers = (frame[:3, 3] - stack[:, :3, 3]).T
        swing = axes[[1, 2, 0]] * levers[[2, 0, 1]] - axes[[2, 0, 1]] * levers[[1, 2, 0]]
        columns = np.vstack([np.where(self._turns, swing, axes), axes * self._turns])
        return Pose(frame[:3, 3], frame[:3, :3]), columns

    def link_poses(self, positions: Array, width: float) -> dict[str, Pose]:
        values = dict(zip(self.arm_joints, positions.tolist(), strict=True))
        values |= dict.fromkeys(self.fingers, width / len(self.fingers))
        frames = {self.links[0].name: np.eye(4)}
        for joint in self.joints:
            frames[joint.child] = frames[joint.parent] @ joint.transform(values.get(joint, 0.0))
        return {name: Pose.from_matrix(frame) for name, frame in frames.items()}

    def solids(self, positions: Array, width: float) -> tuple[Solid, ...]:
        """The whole robot's shapes in the base frame."""
        poses = self.link_poses(positions, width)
        return tuple(
            solid.moved(poses[link.name] @ solid.pose) for link in self.links for solid in link.solids
        )

    def hand(self, width: float) -> tuple[Solid, ...]:
        """The shapes that the last arm joint carries, in the tool frame."""
        carried = {self.arm_joints[-1].child}
        for joint in self.joints:
            if joint.parent in carried:
                carried.add(joint.child)
        poses = self.link_poses(self.home, width)
        to_tool = poses[self.tool].inverse()
        links = [link for link in self.links if link.name in carried]
        return tuple(
            solid.moved(to_tool @ poses[link.name] @ solid.pose) for link in links for solid in link.solids
        )

    @cached_property
    def _axes(self) -> Array:
        return np.array([joint.axis for joint in self.arm_joints])

    @cached_property
    def _turns(self) -> Array:
        return np.array([joint.kind == "revolute" for joint in self.arm_joints])
