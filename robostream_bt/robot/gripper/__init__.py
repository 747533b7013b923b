"""Gives an arm its gripper and its tool frame, from the URDF's own fingers or from a few sizes.

It ends with two sliding fingers, each of whose positions is half the width between their pads, or with none.
Where the real ones swing, the joints of a Linkage follow them.
"""

from robostream_bt.robot.gripper.described import with_described_gripper
from robostream_bt.robot.gripper.own import with_own_fingers
from robostream_bt.robot.gripper.rigid import with_cup, with_rigid_tool

__all__ = ["with_cup", "with_described_gripper", "with_own_fingers", "with_rigid_tool"]
