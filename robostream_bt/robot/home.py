"""What can be wrong with a robot's home: it hits itself or the table, or hides the work area."""

from __future__ import annotations

from xml.etree.ElementTree import tostring

import numpy as np

from robostream_bt.geometry import Array, Pose
from robostream_bt.robot.cell import Cell
from robostream_bt.robot.mjcf import add_robot, body_name, new_model
from robostream_bt.robot.model import NEIGHBOURS, Robot
from robostream_bt.robot.occlusion import occluded, work_area_points

_HIDDEN = 0.05  # share of the work area that the arm may hide


def self_collision(robot: Robot, positions: Array) -> str | None:
    """Such as "the gripper would hit the forearm"."""
    import mujoco  # slow to import

    description, world = new_model()
    add_robot(description, world, robot)
    model = mujoco.MjModel.from_xml_string(tostring(description, encoding="unicode"))
    data = mujoco.MjData(model)
    for joint, position in zip(robot.arm_joints, positions, strict=True):
        data.joint(joint.name).qpos[0] = position
    mujoco.mj_kinematics(model, data)
    mujoco.mj_collision(model, data)
    links = {model.body(body_name(link.name)).id: link.name for link in robot.links}
    for pair in model.geom_bodyid[data.contact.geom].tolist():
        inner, outer = sorted((links[body] for body in pair), key=robot.depths.__getitem__)
        if robot.depths[outer] - robot.depths[inner] > NEIGHBOURS:
            return f"the {outer} would hit the {inner}"
    return None


def table_collision(robot: Robot, table_height: float) -> str | None:
    """What to tell the user if the arm would be in the table at home."""
    poses = robot.link_poses(robot.home, robot.max_width)
    for link in robot.links:
        raised = [solid for solid in link.solids if not robot.is_foot(link.name, solid.center)]
        bottoms = [solid.moved(poses[link.name] @ solid.pose).bottom for solid in raised]
        if (depth := table_height - min(bottoms, default=np.inf)) > 0:
            return f"at home the {link.name} is {depth * 1000:.0f} mm in the table; choose another home"
    return None


def hidden_view(robot: Robot, cell: Cell, camera: Pose) -> str | None:
    """What to tell the user if the arm at home stands between the camera and the work area."""
    arm = robot.solids(robot.home, robot.max_width)
    if (share := float(occluded(work_area_points(cell), camera.position, arm).mean())) <= _HIDDEN:
        return None
    return (
        f"at home the arm hides {share:.0%} of the work area from the camera, so things there go unseen; "
        "choose another 'home' in the robot file"
    )
