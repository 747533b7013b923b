"""A robot in the physics model, with its servos and its force sensor."""

from __future__ import annotations

from dataclasses import replace
from itertools import pairwise
from xml.etree.ElementTree import Element, SubElement

import numpy as np

from robostream_bt.geometry import Solid
from robostream_bt.robot import Robot
from robostream_bt.robot.links import Joint
from robostream_bt.robot.mjcf import add_robot, add_solid, numbers
from robostream_bt.robot.model import CUP_LINK
from robostream_sim.drives import FINGER_DAMPING, FINGER_STIFFNESS
from robostream_sim.servos import servos

SERVO_LAG = 0.1  # s: each arm servo's damping over its stiffness
#: Only the fingers' pads are rubber. Were all of the hand so, what it pushes would wedge against the table.
_SMOOTH = {"friction": "0.3 0.005 0.0001", "priority": "1"}
_PAD = 0.0003  # m by which a pad stands proud of its finger, and lies within its edges


def add_driven_robot(model: Element, world: Element, robot: Robot, timestep: float) -> None:
    bodies = add_robot(model, world, robot)
    dark = [CUP_LINK, *(finger.child for finger in robot.fingers)]
    # A linkage's bars turn fast, and bear little.
    bars = {joint.name for joint in robot.followers if joint.kind == "revolute"}
    for name, body in bodies.items():
        body.set("gravcomp", "1")
        for joint in body.findall("joint"):
            joint.set("armature", "0.0001" if joint.get("name") in bars else "0.1")
        for geom in body.findall("geom"):
            # The robot meets everything but itself.
            geom.attrib |= {"contype": "0", "rgba": "0.2 0.2 0.22 1" if name in dark else "0.9 0.9 0.9 1"}
            geom.attrib |= _SMOOTH
    for finger in robot.fingers:
        _add_pads(model, bodies[finger.child], finger, robot)
    actuators = SubElement(model, "actuator")
    for arm_joint, servo in zip(robot.arm_joints, servos(robot), strict=True):
        gains = {"kp": str(servo.stiffness), "kv": str(servo.stiffness * SERVO_LAG)}
        rotor = servo.stiffness * SERVO_LAG * timestep / 2  # With less, a saturated servo chatters for ever.
        next(bodies[arm_joint.child].iter("joint")).set("armature", str(max(rotor, 0.1)))
        effort = numbers((-servo.effort, servo.effort))
        SubElement(actuators, "position", gains, joint=arm_joint.name, forcerange=effort)
    for finger in robot.fingers:
        SubElement(actuators, "position", joint=finger.name, kp=str(FINGER_STIFFNESS), kv=str(FINGER_DAMPING))
    for first, second in pairwise(finger.name for finger in robot.fingers):
        SubElement(SubElement(model, "equality"), "joint", joint1=first, joint2=second, solref="0.004 1")
    if linkage := robot.linkage:
        for name, positions in linkage.followers.items():
            curve = numbers(np.polynomial.polynomial.polyfit(np.array(linkage.widths) / 2, positions, 4))
            pair = {"joint1": name, "joint2": robot.fingers[0].name, "polycoef": curve}
            SubElement(SubElement(model, "equality"), "joint", pair, solref="0.004 1")
    SubElement(bodies[robot.arm_joints[-1].child], "site", name="wrist")
    SubElement(SubElement(model, "sensor"), "force", site="wrist")


def _add_pads(model: Element, body: Element, finger: Joint, robot: Robot) -> None:
    """Set the finger's shapes back a little. Unseen pads take the place of their inner faces."""
    outward = _PAD * finger.axis
    for geom in body.findall("geom"):
        geom.set("pos", numbers(np.array(geom.attrib["pos"].split(), float) + outward))
    for solid in next(link.solids for link in robot.links if link.name == finger.child):
        x, y, z = (max(side - 2 * _PAD, _PAD) for side in solid.shape.size)
        pad = Solid(replace(solid.shape, size=(x, y, z)), solid.pose.shifted(-outward))
        add_solid(model, body, pad, contype="0", group="3", mass="0")
