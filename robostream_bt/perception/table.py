"""Find the table in a frame, and level the camera on it."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np
import shapely
from scipy.spatial.transform import Rotation

from robostream_bt.errors import InputError
from robostream_bt.geometry import Array, Frame, Pose
from robostream_bt.perception import thresholds
from robostream_bt.perception.images import components, dilate

_SAMPLES_ACROSS = 80
_TRIALS = 120


class BlindFrame(InputError):
    """The frame has no usable depth or shows no table. A later frame may do."""


@dataclass(frozen=True, eq=False)
class Table:
    """The table as one frame shows it.

    Attributes:
        camera_pose: the optical frame, in a frame in which the table is level.
        height: z of the table top.
        outline: the convex outline of the visible top, in x and y.
        rgb: its median colour.
        noise: the deviation of a depth reading at 1 m, measured on it. It grows with the square of depth.
    """

    camera_pose: Pose
    height: float
    outline: shapely.Polygon
    rgb: Array
    noise: float

    def covers(self, points: Array) -> Array:
        """Whether each (..., 2) point lies over the outline."""
        outline = shapely.geometry.polygon.orient(self.outline.simplify(thresholds.RAISED))
        corners = np.array(outline.exterior.coords)
        inward = np.diff(corners, axis=0)[:, ::-1] * (-1, 1)
        margins = inward @ points.reshape(-1, 2).T - np.sum(inward * corners[:-1], axis=1)[:, None]
        return (margins.min(axis=0) >= 0).reshape(points.shape[:-1])


def find_table(frame: Frame, declared_height: float | None) -> Table:
    """The largest plane in the frame; with a calibration, the largest level one.

    Without a calibration the origin is the point of the table below the camera, with x towards the camera's
    back, so that +y is to the right in the picture as it is for a camera that faces the robot.

    Raises:
        BlindFrame: if there is too little depth, or no such plane.
    """
    step = max(1, frame.intrinsics.width // _SAMPLES_ACROSS)
    grid = np.s_[step // 2 :: step, step // 2 :: step]
    depth = frame.depth[grid]
    read = depth > 0
    needed = max(thresholds.MIN_TABLE_SHARE * depth.size, 3)
    if read.sum() < needed:
        raise BlindFrame(f"only {read.mean():.1%} of the pixels have a depth; is the camera covered?")
    cloud = (frame.intrinsics.rays[grid] * depth[..., None]).astype(float)
    plane = _best_plane(cloud[read], frame.camera_to_base, declared_height, needed)
    for _ in range(3):
        top = _areas(read & (np.abs(cloud @ plane[:3] + plane[3]) < thresholds.TABLE_BAND))
        if top.sum() < needed:
            raise _no_table(frame.camera_to_base)
        plane = _refit(cloud[top])
    pose, height = _levelled(plane, frame.camera_to_base, declared_height)
    points = cloud[top]
    # The distance from the plane is the depth error times plane[3] / depth.
    errors = np.abs(points @ plane[:3] + plane[3]) / (plane[3] * points[:, 2])
    outline = shapely.convex_hull(shapely.linestrings(pose.apply(points)[:, :2]))
    if not isinstance(outline, shapely.Polygon):
        raise _no_table(frame.camera_to_base)
    rgb = np.median(frame.color[grid][top], axis=0).astype(np.float32)
    return Table(pose, height, outline, rgb, 1.48 * float(np.median(errors)))


def _no_table(calibration: Pose | None) -> BlindFrame:
    if calibration is None:
        return BlindFrame("no table is in view: no plane fills enough of the picture")
    return BlindFrame("no level table is in view; is the camera blocked, or camera_to_base wrong?")


def _best_plane(points: Array, calibration: Pose | None, height: float | None, needed: float) -> Array:
    """RANSAC. A plane is a unit normal towards the camera, and the camera's distance from it."""
    first, second, third = points[np.random.default_rng(0).integers(len(points), size=(3, _TRIALS))]
    normals = np.cross(second - first, third - first)
    lengths = np.linalg.norm(normals, axis=1)
    planes = np.column_stack([normals, -np.sum(normals * first, axis=1)])[lengths > 0]
    planes *= (np.sign(planes[:, 3]) / lengths[lengths > 0])[:, None]
    if calibration is not None:
        up = calibration.rotation[2]
        planes = planes[planes[:, :3] @ up > math.cos(thresholds.MAX_TABLE_TILT)]
        if height is not None:
            declared = np.append(up, calibration.position[2] - height)
            near = points[np.abs(points @ up + declared[3]) < thresholds.MAX_TABLE_SHIFT]
            if len(near) >= max(needed, len(points) / 5):  # It wins even over a larger floor.
                return _refit(near)
    if not len(planes):
        raise _no_table(calibration)
    votes = (np.abs(points[::3] @ planes[:, :3].T + planes[:, 3]) < thresholds.TABLE_BAND).sum(axis=0)
    return planes[votes.argmax()]


def _refit(points: Array) -> Array:
    """Least squares in inverse depth, which is linear in the pixel and has even noise."""
    rays, inverse_depth = points / points[:, 2:], 1 / points[:, 2]
    slope = np.linalg.lstsq(rays.T @ rays, rays.T @ inverse_depth, rcond=None)[0]
    return np.append(-slope, 1) / np.linalg.norm(slope)


def _areas(mask: Array) -> Array:
    """The mask without its lines, which are where the table's plane cuts through walls and other things."""
    blocks = mask[1:, 1:] & mask[1:, :-1] & mask[:-1, 1:] & mask[:-1, :-1]
    return mask & dilate(np.pad(components(blocks, 3)[0] > 0, (0, 1)))


def _levelled(plane: Array, calibration: Pose | None, declared: float | None) -> tuple[Pose, float]:
    up, distance = plane[:3], float(plane[3])
    if calibration is None:
        right = np.array([1.0, 0, 0]) - up[0] * up
        right /= np.linalg.norm(right)
        return Pose(np.array([0, 0, distance]), np.array([np.cross(right, up), right, up])), 0.0
    seen_up = calibration.rotation @ up
    if seen_up[2] < math.cos(thresholds.MAX_TABLE_TILT):
        raise _no_table(calibration)
    # At these angles the sine is the angle.
    correction = Rotation.from_rotvec(np.cross(seen_up, [0, 0, 1])).as_matrix()
    pose = Pose(calibration.position, correction @ calibration.rotation)
    measured = float(calibration.position[2]) - distance
    if declared is None or abs(measured - declared) > thresholds.MAX_TABLE_SHIFT:
        return pose, measured
    return pose.shifted((0, 0, declared - measured)), declared
