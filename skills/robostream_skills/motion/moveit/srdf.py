"""What a user's SRDF says of collisions between links."""

from __future__ import annotations

from dataclasses import dataclass

from robostream_bt.robot import Robot
from robostream_bt.robot.urdf import Element

Pair = frozenset[str]


@dataclass(frozen=True)
class Srdf:
    """``unchecked`` links are checked only in the ``enabled`` pairs."""

    disabled: frozenset[Pair]
    enabled: frozenset[Pair]
    unchecked: frozenset[str]

    def disables(self, pair: Pair) -> bool:
        return pair in self.disabled or (pair not in self.enabled and not pair.isdisjoint(self.unchecked))


def read_srdf(srdf: Element, robot: Robot) -> Srdf:
    """InputError unless one of its groups has this robot's arm."""
    ours = {robot.prefix + name for joint in robot.arm_joints for name in (joint.name, joint.child)}
    ours.add(robot.prefix + robot.links[0].name)
    members = {name for member in srdf.every("group/*") for name in member.attrib.values()}
    if ours.isdisjoint(members):
        groups = ", ".join(group.word("name") for group in srdf.every("group")) or "it has none"
        raise srdf.error(
            f"no group of this SRDF ({groups}) has a link or joint of the robot '{robot.name}',"
            f" such as {robot.prefix}{robot.links[0].name}"
        )
    unchecked = frozenset(element.word("link") for element in srdf.every("disable_default_collisions"))
    return Srdf(_pairs(srdf, "disable_collisions"), _pairs(srdf, "enable_collisions"), unchecked)


def _pairs(srdf: Element, tag: str) -> frozenset[Pair]:
    return frozenset(frozenset((pair.word("link1"), pair.word("link2"))) for pair in srdf.every(tag))
