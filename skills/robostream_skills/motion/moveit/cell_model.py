"""The URDF that a move_group plans with. Besides the arm it may have walls, a rail or a wrist camera."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np

from robostream_bt.errors import InputError
from robostream_bt.geometry import Pose
from robostream_bt.geometry.surfaces import signed_distance
from robostream_bt.robot import Robot
from robostream_bt.robot.links import beyond
from robostream_bt.robot.urdf import Element, Urdf
from robostream_bt.robot.urdf.packages import Packages
from robostream_skills.motion.moveit.surroundings import Part
from robostream_skills.motion.moveit.urdf_shapes import link_parts, superfluous_links

_SHELL = 0.005  # m within which a link's shape counts as inside the robot's own


class CellModel:
    """Link names are the driver's, with the robot's prefix.

    Attributes:
        links: all but those that open and close on the hand. The robot file has the fingers.
    """

    def __init__(self, urdf: Element, robot: Robot, packages: Packages) -> None:
        self._urdf = tree = Urdf.of(urdf, packages)
        self._robot, self._base, self.root = robot, robot.prefix + robot.links[0].name, tree.root
        self._arm = [robot.prefix + joint.name for joint in robot.arm_joints]
        if self._base not in tree.link_elements or not tree.joints.keys() >= set(self._arm):
            raise InputError(f"it lacks the link {self._base} or a joint of '{robot.name}'", urdf.source)
        joints, at_home = list(tree.joints.values()), robot.link_poses(robot.home, robot.max_width)
        self._carriers = {
            link: (robot.prefix + joint.child, at_home[joint.child])
            for joint in robot.arm_joints
            for link in beyond(tree.joints[robot.prefix + joint.name].child, joints)
        }
        fingers = [
            tree.joints[name] for it in robot.fingers if (name := robot.prefix + it.name) in tree.joints
        ]
        left_out = superfluous_links(tree, robot).union(*(beyond(finger.child, joints) for finger in fingers))
        self.links = [link for link in tree.link_elements if link not in left_out]

    def poses(self, positions: Mapping[str, float]) -> dict[str, Pose]:
        """Of every link in the base frame, with the arm at home and any other joint as given."""
        values = {**positions, **dict(zip(self._arm, self._robot.home.tolist(), strict=True))}
        frames = {self.root: np.eye(4)}
        for joint in self._urdf.joints.values():
            frames[joint.child] = frames[joint.parent] @ joint.transform(values.get(joint.name, 0.0))
        to_base = np.linalg.inv(frames[self._base])
        return {name: Pose.from_matrix(to_base @ frame) for name, frame in frames.items()}

    def carrier(self, link: str) -> tuple[str | None, Pose]:
        """The link of our arm that carries it, and where that is at home; or None and the base frame."""
        return self._carriers.get(link, (None, Pose()))

    def parts(self, link: str) -> tuple[Part, ...]:
        """Its collision shapes in its own frame; none if the robot file has them under another name."""
        if not (parts := link_parts(self._urdf, link)):
            return ()
        points = self.poses({})[link].apply(np.vstack([part.vertices for part in parts]))
        robot, carrier = self._robot, self.carrier(link)[0]
        depth = robot.depths[carrier.removeprefix(robot.prefix)] if carrier else 0
        poses, gaps = robot.link_poses(robot.home, robot.max_width), np.full(len(points), np.inf)
        for own in (it for it in robot.links if robot.depths[it.name] == depth):
            for solid in own.solids:
                gaps = np.minimum(gaps, signed_distance(solid, poses[own.name].local(points)))
        return () if gaps.max() < _SHELL else parts
