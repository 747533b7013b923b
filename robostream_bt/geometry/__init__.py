"""Poses, shapes, cameras and colours. Metres and radians throughout."""

from robostream_bt.geometry.camera import Frame, Intrinsics
from robostream_bt.geometry.pose import Array, Pose
from robostream_bt.geometry.shapes import WALL, Kind, Piece, Shape, Solid

__all__ = ["WALL", "Array", "Frame", "Intrinsics", "Kind", "Piece", "Pose", "Shape", "Solid"]
