import math
import os
import signal
import sys

import numpy as np

from pyrep.const import ObjectType
from pyrep.errors import PyRepError
from pyrep.objects import grouped
from pyrep.world import MODEL_ORIGIN, PANDA, WORLD, Node
from robostream_bt.geometry import Pose

_CAMERAS = ("over_shoulder_left", "over_shoulder_right", "overhead", "wrist", "front")


class PyRep:
    def __init__(self):
        if "COPPELIASIM_ROOT" not in os.environ:
            raise PyRepError("COPPELIASIM_ROOT not defined. See installation instructions.")
        self._steps, self.running = 0, False

    def launch(self, scene_file="", headless=False):
        """RLBench's empty scene."""
        Node(ObjectType.SHAPE, "diningTable")
        Node(ObjectType.SHAPE, "workspace", Pose.at((0.25, 0, 0.752)))
        eye, tilt = np.array([1.35, 0, 1.58]), math.radians(25)
        view = Pose.looking(eye, eye - (math.cos(tilt), 0, math.sin(tilt))) @ Pose.at((0, 0, 0), math.pi)
        for name in (f"cam_{name}{suffix}" for name in _CAMERAS for suffix in ("", "_mask")):
            Node(ObjectType.VISION_SENSOR, name, view).angle = 40.0
        _add_panda()

    def start(self):
        self.running = True

    def step(self):
        self._steps += 1
        if os.environ.get("STAND_IN_CRASH") == str(self._steps):
            print("Error: signal 11", file=sys.stderr, flush=True)
            os.kill(os.getpid(), signal.SIGKILL)
        if self.running:
            WORLD.step()

    def group_objects(self, objects):
        return grouped(objects)


def _add_panda():
    solid = {"respondable"}
    last = Node(ObjectType.SHAPE, "Panda", MODEL_ORIGIN, link="link0", flags=solid)
    for number, joint in enumerate(PANDA.arm_joints, 1):
        last = Node(ObjectType.JOINT, f"Panda_joint{number}", Pose.at((0, 0, -0.02)), last, joint.child)
    hand = Node(ObjectType.SHAPE, "Panda_gripper", parent=last, link="hand", flags=solid)
    Node(ObjectType.DUMMY, "Panda_tip", Pose.at((0, 0, 0), yaw=math.pi), hand, PANDA.tool)
    Node(ObjectType.FORCE_SENSOR, "Panda_gripper_attachPoint", parent=hand, link=PANDA.tool)
    for number, finger in enumerate(PANDA.fingers, 1):
        along = Pose.at((0, 0, 0), roll=-finger.axis[1] * math.pi / 2)
        joint = Node(ObjectType.JOINT, f"Panda_gripper_joint{number}", along, hand, finger.child)
        Node(ObjectType.SHAPE, f"Panda_finger{number}", parent=joint, link=finger.child, flags=solid)
