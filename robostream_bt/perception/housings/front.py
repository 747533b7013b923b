"""A drawer's front, its handle and the gap behind it. Clouds are in the frame of the cabinet's top."""

from __future__ import annotations

import numpy as np
from scipy.ndimage import maximum_filter1d

from robostream_bt.geometry import Array
from robostream_bt.perception.housings.cloud import ON_FACE, Cloud, profile, settled
from robostream_bt.perception.housings.housed_tray import Bounds
from robostream_bt.perception.housings.top import Top
from robostream_bt.perception.thresholds import MIN_PIXELS, RAISED

#: The thickest (m) that a drawer's front may be.
THICKEST = 0.02
#: A front is seen edge on within this slope of the line of sight, from before it or from behind.
EDGE_ON = 0.25
_CELL = 0.008  # m: a face is measured in squares of this side, as it has few pixels when seen at a slant
_COVERED = 0.3  # share of the cabinet's cross-section that the visible part of a front fills at least
_PEAK = 9  # steps of 2 mm within which two faces are one
_HANDLE_LENGTHS, _WIDEST_HANDLE = (0.012, 0.06), 0.06  # m
_CENTRED = (
    0.004  # m within which a handle is in the middle: the cabinet's sides tell that better than its own
)
_DIP = 0.002  # m below a level at which the median of a row of readings has left it
_ROW = 8  # readings that make a row
_UNSEEN = 0.006  # m between two rows from which a gap might hide between them


def fronts(cloud: Cloud, top: Top) -> list[float]:
    """The x of each upright face that is about as large as the cabinet's, outermost first."""
    edge = _outer_edge(cloud, top)
    slope = (cloud.eye[0] - edge) / max(abs(cloud.eye[1]), ON_FACE)
    faces = _faces(cloud, top) if slope > EDGE_ON else []
    return faces + [edge] * bool(slope < 2 * EDGE_ON)


def _faces(cloud: Cloud, top: Top) -> list[float]:
    start = top.depth / 2 - THICKEST
    ahead = _across(cloud, top)
    ahead = ahead[(ahead.x > start) & (ahead.x < start + top.depth + 2 * THICKEST)]
    step = ON_FACE / 2
    cells = ((ahead.points - (start, -top.width / 2, 0)) / (step, _CELL, _CELL)).astype(int)
    filled = np.zeros(cells.max(axis=0, initial=0) + 3, bool)
    filled[cells[:, 0] + 1, cells[:, 1], cells[:, 2]] = True
    covered = (filled[:-1] | filled[1:]).sum(axis=(1, 2)) * _CELL**2 / (top.width * top.height)
    peaks = np.flatnonzero((covered > _COVERED) & (covered == maximum_filter1d(covered, _PEAK)))
    return [settled(ahead.x, start + peak * step) for peak in peaks[::-1]]


def _outer_edge(cloud: Cloud, top: Top) -> float:
    """How far the top's level reaches along x. Of a front that is seen edge on, little else shows."""
    x, y = cloud[np.abs(cloud.z - top.height) < ON_FACE].at_height(top.height).T
    near = x < 1.5 * top.depth + THICKEST
    strips = (near & (np.abs(y - middle) < _CELL / 2) for middle in np.arange(-0.4, 0.41, 0.1) * top.width)
    return float(np.median([x[strip].max(initial=0.0) for strip in strips]))


def _across(cloud: Cloud, top: Top) -> Cloud:
    """The points in line with the cabinet, clear of the table and of its upper and outer edges."""
    inside = (np.abs(cloud.y) < top.width / 2 - ON_FACE) & (cloud.z < top.height - ON_FACE)
    return cloud[inside & (cloud.z > RAISED)]


def handle_on(cloud: Cloud, top: Top, front: float) -> Bounds | None:
    """A block that stands out from near the middle of the front, and does not reach down to the table."""
    out = cloud.x - front
    near = cloud[(out > 1.5 * ON_FACE) & (np.abs(cloud.y) < top.width / 2) & (cloud.z < top.height)]
    near = near[(near.x < front + _HANDLE_LENGTHS[1] + ON_FACE) & (near.z > RAISED)]
    root = near[near.x < front + _HANDLE_LENGTHS[0] + ON_FACE]
    if len(root) < MIN_PIXELS // 3:
        return None
    middle, level = np.median(root.points[:, 1:], axis=0)
    block = near[
        (np.abs(near.y - middle) < _WIDEST_HANDLE / 2) & (np.abs(near.z - level) < _WIDEST_HANDLE / 2)
    ]
    if len(block) < MIN_PIXELS:
        return None
    # Most of the readings are of its top, and many of its tip, so that noise carries more of them past those.
    left, right = np.quantile(block.y, (0.04, 0.96)).tolist()
    bottom, upper = np.quantile(block.z, (0.04, 0.7)).tolist()
    tip = float(np.quantile(block.x, 0.93))
    middle, half = (left + right) / 2, (right - left) / 2
    standing = np.count_nonzero((block.z < 2 * RAISED) & (np.abs(block.y - middle) < half + ON_FACE)) > _ROW
    if tip - front < _HANDLE_LENGTHS[0] or standing or abs(middle) > top.width / 4:
        return None
    past = (
        (out > 1.5 * ON_FACE) & (cloud.x < tip + ON_FACE) & (cloud.z > bottom) & (cloud.z < upper + ON_FACE)
    )
    past &= np.abs(np.abs(cloud.y) - top.width / 2) < _CELL
    if np.count_nonzero(past) > MIN_PIXELS:  # a rail or a wall that runs by
        return None
    middle *= abs(middle) > _CENTRED
    return (front, middle - half, min(bottom, upper - RAISED)), (tip, middle + half, upper)


def gap_behind(cloud: Cloud, top: Top, front: float) -> tuple[float, float] | None:
    """The x of the housing's face and of the back of the front; equal if they touch, None if that is hidden.

    Seen from above, a gap is a dip in the level of the top. The readings in it are of the housing's face.
    """
    start = min(top.depth / 2, front) - 1.5 * THICKEST
    places, rows = _rows(cloud, top, top.height, start, front + _UNSEEN + _DIP)
    dips = np.flatnonzero(rows[:, 2] < top.height - _DIP)
    if not len(dips) or not dips[0] or np.diff(places[: dips[0] + 1]).max() > _UNSEEN:
        return None
    face = float(np.clip(rows[dips[0], 0], places[dips[0] - 1] - _DIP, places[dips[0]]))
    if face > front - _DIP:
        return front, front
    rim = rim_of(cloud, top, front)
    places, rows = _rows(cloud, top, rim, max(face, front - THICKEST - ON_FACE), front - _DIP / 2)
    dips = np.flatnonzero(rows[:, 2] < rim - _DIP)
    if not len(places):
        return None
    back = places[dips[-1] : dips[-1] + 2].mean() if len(dips) else places[0]
    return face, float(back)


def rim_of(cloud: Cloud, top: Top, front: float) -> float:
    """The height of the front's upper edge."""
    board = cloud[(np.abs(cloud.x - front + ON_FACE / 2) < ON_FACE) & (np.abs(cloud.y) < top.width / 2)]
    heights = board.z[board.z < top.height + 2 * ON_FACE]
    highest = float(np.quantile(heights, 0.97))
    return top.height if highest > top.height - _DIP else highest


def _rows(cloud: Cloud, top: Top, level: float, start: float, end: float) -> tuple[Array, Array]:
    """For each millimetre of x at which rays cross the level: that x, and the median point they reach."""
    x, y = cloud.at_height(level).T
    chosen = (x > start) & (x < end) & (np.abs(y) < top.width / 2 - 2 * ON_FACE)
    chosen &= cloud.z < level + 2 * ON_FACE
    return profile(x[chosen], cloud.points[chosen], _ROW)
