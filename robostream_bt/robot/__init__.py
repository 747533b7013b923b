"""The robot, the cell it works in, and the seams to cameras, arms and motion planners."""

from robostream_bt.robot.cell import Cell, load_cell
from robostream_bt.robot.end_effector import EndEffector
from robostream_bt.robot.model import Robot
from robostream_bt.robot.protocols import (
    Arm,
    ArmState,
    Backend,
    BackendOptions,
    Blender,
    BlendRequest,
    Camera,
    ContactJudge,
    FreeMover,
    Gripper,
    GripperState,
    Hardware,
    Load,
    LoadBearer,
    MotionError,
    MotionPlanner,
    MotionRequest,
    NamedCameras,
    Outcome,
)
from robostream_bt.robot.robot_file import load_robot
from robostream_bt.robot.trajectory import Trajectory

__all__ = [
    "Arm",
    "ArmState",
    "Backend",
    "BackendOptions",
    "BlendRequest",
    "Blender",
    "Camera",
    "Cell",
    "ContactJudge",
    "EndEffector",
    "FreeMover",
    "Gripper",
    "GripperState",
    "Hardware",
    "Load",
    "LoadBearer",
    "MotionError",
    "MotionPlanner",
    "MotionRequest",
    "NamedCameras",
    "Outcome",
    "Robot",
    "Trajectory",
    "load_cell",
    "load_robot",
]
