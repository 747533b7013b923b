"""Gives an arm its gripper and its tool frame, from the URDF's own fingers or from a few sizes.

Either way it ends with two sliding fingers, each of whose positions is half the width between their pads.
"""

from robostream_bt.robot.gripper.described import with_described_gripper
from robostream_bt.robot.gripper.own import with_own_fingers

__all__ = ["with_described_gripper", "with_own_fingers"]
