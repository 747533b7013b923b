"""Find the table in a frame, and level the camera on it."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import shapely
from scipy.spatial.distance import cdist
from scipy.spatial.transform import Rotation
from skimage.draw import line_nd

from robostream_bt.errors import InputError
from robostream_bt.geometry import Array, Frame, Pose
from robostream_bt.perception import thresholds
from robostream_bt.perception.images import components, dilate, thinned

_SAMPLES_ACROSS = 80
_GLIMPSE = 0.004  # the share of the picture that a surface must fill if it is at the declared height
_PART_CELL, _PART_CELLS = 0.07, 150  # m; a gap of three such cells parts two tables
_SURFACES = 4  # level ones that are considered, the largest first
_SETTLED = 0.002  # the share of a plane's samples that may change without moving it
_TRIALS, _SPAN = 80, 5  # planes that are tried, and the samples between the three points of each


class BlindFrame(InputError):
    """The frame has no usable depth or shows no table. A later frame may do."""


@dataclass(frozen=True, eq=False)
class Table:
    """The table as one frame shows it.

    Attributes:
        camera_pose: the optical frame, in a frame in which the table is level.
        height: z of the table top.
        outline: the convex outline of the visible top, in x and y.
        rgb: its main colour.
        noise: the deviation of a depth reading at 1 m, measured on it. It grows with the square of depth.
    """

    camera_pose: Pose
    height: float
    outline: shapely.Polygon
    rgb: Array
    noise: float

    def inset(self, points: Array) -> Array:
        """How far each (..., 2) point lies within the outline; negative outside it."""
        outline = shapely.geometry.polygon.orient(self.outline.simplify(thresholds.RAISED))
        corners = np.array(outline.exterior.coords)
        inward = np.diff(corners, axis=0)[:, ::-1] * (-1, 1)
        inward /= np.linalg.norm(inward, axis=1, keepdims=True)
        margins = inward.astype(np.float32) @ points.reshape(-1, 2).T.astype(np.float32)
        margins -= np.sum(inward * corners[:-1], axis=1).astype(np.float32)[:, None]
        return margins.min(axis=0).reshape(points.shape[:-1])


def find_table(frame: Frame, declared_height: float | None) -> Table:
    """The level surface that the work stands on: the one at the declared height, if there is one.

    Otherwise it is the largest plane in the picture, unless a table stands on that.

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
    cloud = (np.moveaxis(frame.intrinsics.rays[grid], -1, 0) * depth).astype(float, order="C")
    calibration = frame.camera_to_base
    largest = _largest_plane(cloud, read, calibration)
    surfaces = _level_surfaces(cloud, read, largest, step / abs(frame.intrinsics.fx))
    plane = np.append(largest[:3], _work_surface(surfaces, calibration, declared_height, depth.size))
    plane, top = _settled(plane, cloud, read, 3)
    if np.count_nonzero(top) < _GLIMPSE * depth.size:
        raise _no_table(calibration)
    pose, height = _levelled(plane, frame.camera_to_base, declared_height)
    points = _where(cloud, top)
    # The distance from the plane is the depth error times plane[3] / depth.
    errors = np.abs(plane[:3] @ points + plane[3]) / (plane[3] * points[2])
    places = pose.rotation[:2] @ points + pose.position[:2, None]
    beyond = read & (_along(plane[:3], cloud) + plane[3] < -thresholds.HEAP_GAP)
    outline = shapely.convex_hull(shapely.linestrings(places.T[_main_part(places, top, beyond)]))
    if not isinstance(outline, shapely.Polygon):
        raise _no_table(frame.camera_to_base)
    return Table(
        pose,
        height,
        outline,
        _main_color(frame.color[grid][top].astype(np.float32)),
        1.48 * float(np.median(errors)),
    )


def _main_color(colors: Array) -> Array:
    """The median of a table of one colour. That of a table of two would be neither."""
    samples = thinned(colors, 80)
    channels = samples.T.copy()
    alike = np.abs(channels[:, :, None] - channels[:, None]).max(axis=0) < thresholds.TABLE_SHADES
    commonest = alike[alike.sum(axis=1).argmax()]
    return np.median(colors if commonest.mean() > thresholds.EVEN_SHARE else samples[commonest], axis=0)


def _no_table(calibration: Pose | None) -> BlindFrame:
    if calibration is None:
        return BlindFrame("no table is in view: no plane fills enough of the picture")
    return BlindFrame("no level table is in view; is the camera blocked, or camera_to_base wrong?")


def _largest_plane(cloud: Array, read: Array, calibration: Pose | None) -> Array:
    """RANSAC, among level planes if there is a calibration.

    A plane is a unit normal towards the camera, and the camera's distance from it.
    """
    corners = np.s_[..., :-_SPAN, :-_SPAN], np.s_[..., _SPAN:, :-_SPAN], np.s_[..., :-_SPAN, _SPAN:]
    usable = np.all([read[corner] for corner in corners], axis=0)
    first, second, third = (_where(cloud[corner], usable) for corner in corners)
    normals = np.cross(second - first, third - first, axis=0)
    planes = np.vstack([*normals, -np.einsum("ij,ij->j", normals, first)])
    planes *= np.sign(planes[3]) / np.linalg.norm(planes[:3], axis=0).clip(1e-12)
    tried = np.arange(planes.shape[1])
    if calibration is not None:
        tried = tried[calibration.rotation[2] @ planes[:3] > math.cos(thresholds.MAX_TABLE_TILT)]
    if not len(tried):
        raise _no_table(calibration)
    planes, points = planes[:, thinned(tried, _TRIALS)].T, _where(cloud, read)[:, ::3]
    gaps = planes.astype(np.float32) @ np.vstack([points, np.ones(points.shape[1])], dtype=np.float32)
    votes = (np.abs(gaps) < thresholds.TABLE_BAND).sum(axis=1, dtype=np.int16)
    return _settled(planes[votes.argmax()], cloud, read, 2)[0]


def _settled(plane: Array, cloud: Array, read: Array, rounds: int) -> tuple[Array, Array]:
    """The plane, refitted at most so many times to the samples on it, and those samples."""
    near = top = np.zeros_like(read)
    for _ in range(rounds):
        before, near = near, read & (np.abs(_along(plane[:3], cloud) + plane[3]) < thresholds.TABLE_BAND)
        if np.count_nonzero(near != before) <= _SETTLED * np.count_nonzero(before):
            break
        top = _areas(near)
        plane = _refit(_where(cloud, top)) if top.any() else plane
    return plane, top


def _along(direction: Array, cloud: Array) -> Array:
    """A cloud is (3, rows, columns), in the optical frame."""
    return (direction @ cloud.reshape(3, -1)).reshape(cloud.shape[1:])


def _where(cloud: Array, mask: Array) -> Array:
    return cloud.reshape(3, -1).compress(mask.ravel(), axis=1)


class _Surface(NamedTuple):
    distance: float  # below the camera
    samples: int
    area: float


def _level_surfaces(cloud: Array, read: Array, largest: Array, cell: float) -> list[_Surface]:
    """Those parallel to the largest plane, the largest in the picture first. ``cell`` is a sample's angle."""
    below = np.where(read, -_along(largest[:3], cloud), np.nan)
    steps = np.maximum(np.abs(np.diff(below, axis=0)[:, :-1]), np.abs(np.diff(below, axis=1)[:-1]))
    distances, surfaces = np.sort(below[:-1, :-1][steps < thresholds.TABLE_BAND]), list[_Surface]()
    while len(distances) > _GLIMPSE * read.size and len(surfaces) < _SURFACES:
        counts = np.searchsorted(distances, distances + thresholds.TABLE_BAND) - np.arange(len(distances))
        distance = float(distances[counts.argmax() + counts.max() // 2])
        top = _areas(np.abs(below - distance) < thresholds.TABLE_BAND)
        area = float(np.sum(cloud[2][top] ** 3)) * cell**2 / max(abs(distance), cell)
        surfaces.append(_Surface(distance, int(top.sum()), area))
        distances = distances[np.abs(distances - distance) > 2 * thresholds.TABLE_BAND]
    return sorted(surfaces, key=lambda surface: -surface.samples)


def _work_surface(
    surfaces: list[_Surface], calibration: Pose | None, height: float | None, samples: int
) -> float:
    """Its distance below the camera."""
    declared = math.inf if calibration is None or height is None else calibration.position[2] - height
    named = [
        surface
        for surface in surfaces
        if abs(surface.distance - declared) < thresholds.DECLARED_HEIGHT_ERROR
        and surface.samples >= _GLIMPSE * samples
    ]
    if named and (height or named[0].area < thresholds.FLOOR_AREA):  # Zero is also where floors are.
        return named[0].distance
    wide = [surface for surface in surfaces if surface.samples >= thresholds.MIN_TABLE_SHARE * samples]
    if not wide:
        raise _no_table(calibration)
    ground = (named or wide)[0].distance
    legs = thresholds.TABLE_LEGS
    tables = (s.distance for s in wide if s.area > thresholds.TABLE_AREA and ground - s.distance > legs)
    distance = next(tables, ground)
    if height and distance > declared + legs:
        raise BlindFrame(
            f"no surface is in view at the cell's height, only a floor {distance - declared:.2f} m lower"
        )
    return distance


def _main_part(points: Array, top: Array, beyond: Array) -> Array:
    """Which of the (2, N) points, that are ``top`` in the picture, are not on another table of that height.

    Between two tables the camera sees ``beyond`` their plane, and between two parts of one it does not.
    """
    cells = ((points - points.min(axis=1, keepdims=True)) / _PART_CELL).astype(int).clip(max=_PART_CELLS)
    taken = np.zeros(cells.max(axis=1) + 1, bool)
    taken[*cells] = True
    parts = components(dilate(taken), 1)[0][*cells]
    main, places = np.bincount(parts).argmax(), np.argwhere(top)
    joined = [main]
    for part in np.setdiff1d(parts, main):
        here, there = (thinned(np.flatnonzero(parts == one), _TRIALS) for one in (main, part))
        gaps = cdist(points.T[here], points.T[there])
        start, end = np.unravel_index(gaps.argmin(), gaps.shape)
        between = line_nd(places[here[start]], places[there[end]])
        if gaps.min() < thresholds.ROOM_SIZE / 2 and not beyond[between].any():
            joined.append(part)
    return np.isin(parts, joined)


def _refit(points: Array) -> Array:
    """Least squares in inverse depth, which is linear in the pixel and has even noise."""
    rays, inverse_depth = points / points[2], 1 / points[2]
    slope = np.linalg.lstsq(rays @ rays.T, rays @ inverse_depth, rcond=None)[0]
    return np.append(-slope, 1) / np.linalg.norm(slope)


def _areas(mask: Array) -> Array:
    """The mask without its lines, which are where the table's plane cuts through walls and other things."""
    blocks = mask[1:, 1:] & mask[1:, :-1] & mask[:-1, 1:] & mask[:-1, :-1]
    wide = np.zeros_like(mask)
    wide[:-1, :-1] = components(blocks, 3)[0] > 0
    return mask & dilate(wide)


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
