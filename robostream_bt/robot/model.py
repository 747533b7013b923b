"""An arm with its tool: forward kinematics, limits and shapes."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from robostream_bt.geometry import Array, Pose, Solid
from robostream_bt.robot.links import Joint, Link
from robostream_bt.robot.ratings import Cup, GripRating

#: What the names of links and joints begin with that come from a robot file, and not from its URDF.
ADDED = "robostream_"
#: The link that ends in a suction cup's lip. Its frame is the tool's.
CUP_LINK = f"{ADDED}cup"
#: How far (m) the fingertips, or the face of a tool that has none, reach past the tool point.
FINGERTIP = 0.009
#: Links within this many arm joints of each other overlap by design, or are kept apart by the limits.
NEIGHBOURS = 2
_HOUSING = 0.06  # m from the second joint's axis within which a shape is its housing
_SPARE_TURN = 0.1  # rad beyond a whole turn, so that every angle has a reading clear of the limits

#: The speed (m/s) at which a rigid arm that meets a rigid thing presses with about 20 N.
CREEP = 0.008


@dataclass(frozen=True)
class Linkage:
    """Fingers that swing, at some widths between their pads.

    Attributes:
        joint, readings: the one joint that their driver moves, and what it reports of it.
        followers: the positions of the robot's other joints that move as the fingers part, by name.
    """

    joint: str
    readings: tuple[float, ...]
    widths: tuple[float, ...]  # rising
    followers: dict[str, tuple[float, ...]] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Robot:
    """A kinematic tree rooted in the base frame.

    The tool frame lies between the fingertips, with z along the fingers and y the way they close.
    A tool without ``fingers`` has no moving part, and every width is 0.

    Attributes:
        prefix: what the robot's driver puts before the URDF's joint names.
        home: joint positions that leave the work area in the camera's view.
        finger_zero, finger_sign: the driver's reading of the first finger where the pads meet, and which way
            it counts as they part.
        parks_nearby: whether its work ends at the nearest pose that leaves that area in view.
        creep: its speed (m/s) in unknown space.
        payload: the most (kg) that the arm may carry, its tool included.
        tool_payload: the most that the tool may carry.
        file: the path of the robot file that it was made from.
        grip: how hard the tool can grip, if that is known.
    """

    name: str
    links: tuple[Link, ...]
    joints: tuple[Joint, ...]
    tool: str
    fingers: tuple[Joint, ...]
    home: Array
    prefix: str = ""
    finger_zero: float = 0.0
    finger_sign: float = 1.0
    parks_nearby: bool = False
    creep: float = CREEP
    payload: float = math.inf
    tool_payload: float = math.inf
    grip: GripRating | None = None
    cup: Cup | None = None
    linkage: Linkage | None = None
    file: str = ""

    @property
    def arm_name(self) -> str:
        """Its name without the variant, such as "fr3" of "fr3-suction"."""
        return self.name.partition("-")[0]

    @cached_property
    def tool_mass(self) -> float:
        """Of all that is mounted on the arm's last link."""
        last, depth = self.arm_joints[-1].child, len(self.arm_joints)
        return sum(link.mass for link in self.links if self.depths[link.name] == depth and link.name != last)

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

    @property
    def min_width(self) -> float:
        """Between the pads of closed fingers, which on most grippers meet."""
        return sum(finger.lower for finger in self.fingers)

    @cached_property
    def followers(self) -> tuple[Joint, ...]:
        """The joints of a linkage, which go where the fingers' width takes them."""
        return tuple(joint for joint in self.joints if self.linkage and joint.name in self.linkage.followers)

    def hand_positions(self, width: float) -> dict[Joint, float]:
        """Of the fingers' joints, and then of the followers."""
        positions = {finger: max(width / 2, finger.lower) for finger in self.fingers}
        if linkage := self.linkage:
            for joint in self.followers:
                positions[joint] = float(np.interp(width, linkage.widths, linkage.followers[joint.name]))
        return positions

    def finger_reading(self, width: float) -> float:
        """What the driver reports of the first finger's joint at this width."""
        return self.finger_zero + self.finger_sign * width / 2

    @cached_property
    def full_turns(self) -> Array:
        """Which joints have more than a whole turn to give, so that one posture has several readings."""
        return self._turns & (self.upper - self.lower > math.tau + _SPARE_TURN)

    @cached_property
    def shoulder(self) -> Array:
        """The point about which the second joint turns, at home."""
        return self.link_poses(self.home, 0.0)[self.arm_joints[1].child].position

    @cached_property
    def span(self) -> float:
        """A distance from the shoulder that the tool never exceeds."""
        first, second = (self.chain.index(joint) for joint in self.arm_joints[:2])
        lengths = [float(np.linalg.norm(joint.origin.position)) for joint in self.chain]
        slides = sum(joint.upper - joint.lower for joint in self.arm_joints if joint.kind == "prismatic")
        return 2 * sum(lengths[first + 1 : second + 1]) + sum(lengths[second + 1 :]) + 2 * slides

    def tool_pose(self, positions: Array) -> Pose:
        return Pose.from_matrix(self._frames(positions[None])[0, -1] @ self._terms[1])

    def jacobian(self, positions: Array) -> tuple[Pose, Array]:
        """The tool's pose, and its linear then angular velocity for each joint, in the base frame."""
        frames, jacobians = self.jacobians(positions[None])
        return Pose.from_matrix(frames[0]), jacobians[0]

    def jacobians(self, postures: Array) -> tuple[Array, Array]:
        """For many postures at once: the tool's 4×4 frames, and the Jacobians."""
        frames = self._frames(postures)
        tools = frames[:, -1] @ self._terms[1]
        axes = np.einsum("pnij,nj->pin", frames[..., :3, :3], self._axes)
        levers = tools[:, :3, 3:] - frames[..., :3, 3].transpose(0, 2, 1)
        swing = axes[:, [1, 2, 0]] * levers[:, [2, 0, 1]] - axes[:, [2, 0, 1]] * levers[:, [1, 2, 0]]
        return tools, np.concatenate([np.where(self._turns, swing, axes), axes * self._turns], axis=1)

    def lowest(self, positions: Array) -> float:
        """The height of the arm's lowest point between its foot and its hand."""
        frames = self._frames(positions[None])[0]
        return min(
            (float((corners @ frames[n, 2, :3]).min() + frames[n, 2, 3]) for n, corners in self._corners),
            default=math.inf,
        )

    def is_foot(self, link: str, center: Array) -> bool:
        """Whether a shape centred there in the link only turns in place, and so may be near the table."""
        second = self.arm_joints[1]
        housing = link == second.child and np.linalg.norm(np.cross(center, second.axis)) < _HOUSING
        return bool(self.depths[link] <= 1 or housing)

    def link_poses(self, positions: Array, width: float) -> dict[str, Pose]:
        values = dict(zip(self.arm_joints, positions.tolist(), strict=True)) | self.hand_positions(width)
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
        """The shapes that the last arm joint carries, in the tool frame. The fingers' come last."""
        return self._carried(len(self.arm_joints), width, self.tool)

    @cached_property
    def depths(self) -> dict[str, int]:
        """How many of the arm's joints lie between the base and each link."""
        depths = {self.links[0].name: 0}
        for joint in self.joints:
            depths[joint.child] = depths[joint.parent] + (joint in self.arm_joints)
        return depths

    def _carried(self, depth: int, width: float, frame: str) -> tuple[Solid, ...]:
        """The shapes of the links at one depth, in the frame of one of them."""
        poses = self.link_poses(self.home, width)
        to_frame = poses[frame].inverse()
        links = [link for link in self.links if self.depths[link.name] == depth]
        return tuple(
            solid.moved(to_frame @ poses[link.name] @ solid.pose) for link in links for solid in link.solids
        )

    def _frames(self, postures: Array) -> Array:
        """The frame of each arm joint's child, shaped (postures, joints, 4, 4)."""
        origins, firsts, seconds = self._terms[0]
        sines = np.where(self._turns, np.sin(postures), postures)[..., None, None]
        frames = origins + sines * firsts + (1 - np.cos(postures))[..., None, None] * seconds
        for number in range(1, len(origins)):
            frames[:, number] = frames[:, number - 1] @ frames[:, number]
        return frames

    @cached_property
    def _terms(self) -> tuple[Array, Array]:
        """The arm joints' terms with the fixed joints folded in, and the tool in the last link's frame."""
        terms, fixed = [], np.eye(4)
        for joint in self.chain:
            if joint.kind == "fixed":
                fixed = fixed @ joint.origin.matrix
            else:
                terms.append(fixed @ joint.terms)
                fixed = np.eye(4)
        return np.stack(terms, axis=1), fixed

    @cached_property
    def _corners(self) -> list[tuple[int, Array]]:
        """The corners of what each joint carries, in its own frame, without the foot and the hand."""
        corners = []
        for number, joint in enumerate(self.arm_joints[:-1]):
            solids = self._carried(number + 1, 0.0, joint.child)
            if moving := [solid.vertices for solid in solids if not self.is_foot(joint.child, solid.center)]:
                corners.append((number, np.vstack(moving)))
        return corners

    @cached_property
    def _axes(self) -> Array:
        return np.array([joint.axis for joint in self.arm_joints])

    @cached_property
    def _turns(self) -> Array:
        return np.array([joint.kind == "revolute" for joint in self.arm_joints])
