"""Reads and writes URDF."""

from robostream_bt.robot.urdf.elements import Element, parse
from robostream_bt.robot.urdf.reader import Urdf, read_joint, read_urdf

__all__ = ["Element", "Urdf", "parse", "read_joint", "read_urdf"]
