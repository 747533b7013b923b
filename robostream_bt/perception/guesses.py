"""First guesses of every primitive that a patch might be, from the extent of its points."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from robostream_bt.geometry import WALL, Array, Kind, Pose, Shape, Solid
from robostream_bt.perception.patch import Patch
from robostream_bt.perception.thresholds import CONTACT, DEPTH_STEP, MARKER_THICKNESS, RAISED

_HEADINGS = np.radians(np.arange(0, 90, 5))
_AXES = np.array([[np.cos(_HEADINGS), np.sin(_HEADINGS)], [-np.sin(_HEADINGS), np.cos(_HEADINGS)]])


@dataclass(frozen=True, eq=False)
class Rectangle:
    """A footprint: its centre in x and y, its two sides, and the heading of the first."""

    center: Array
    length: float
    width: float
    yaw: float

    def solid(self, kind: Kind, bottom: float, top: float, turned: bool = False) -> Solid:
        x, y = (self.width, self.length) if turned else (self.length, self.width)
        pose = Pose.at((*self.center, (bottom + top) / 2), self.yaw + turned * math.pi / 2)
        return Solid(Shape(kind, (x, y, top - bottom)), pose)


def guesses(patch: Patch, bottom: float, table_height: float) -> list[Solid]:
    """Level solids that reach down to ``bottom``. What is as flat as the table can only be a marker."""
    footprint = rectangle(patch)
    if is_flat(patch, table_height):
        marker = footprint.solid(Kind.MARKER, table_height, table_height + MARKER_THICKNESS)
        return [marker, _rounded(marker, Kind.MARKER, patch)]
    top = max(patch.top, bottom + CONTACT)
    box = footprint.solid(Kind.BOX, bottom, top)
    found = [box, _rounded(box, Kind.CYLINDER, patch)]
    local = box.pose.local(patch.points)
    inset = (np.array(box.shape.size[:2]) / 2 - np.abs(local[:, :2])).min(axis=1)
    middle = patch.points[inset > min(footprint.length, footprint.width) / 4, 2]
    if (
        len(middle)
        and np.mean(middle > top - CONTACT) > 0.8
        and np.mean(local[inset > 2 * WALL, 2] < 0) < 0.02
    ):
        if np.mean(patch.points[inset > 2 * WALL, 2] > top - CONTACT) > 0.9:
            return found  # Its top is flat.
    for turned in (False, True):
        found.append(footprint.solid(Kind.PRISM, bottom, top + patch.pixel_size, turned))
        found.append(_lying(footprint.solid(Kind.BOX, bottom, top, turned)))
    rim = np.quantile(patch.points[inset < 2 * WALL, 2], 0.95) if np.any(inset < 2 * WALL) else top
    tray = footprint.solid(Kind.TRAY, bottom, max(rim + patch.pixel_size, bottom + RAISED))
    return [*found, tray, _rounded(tray, Kind.TRAY, patch)]


def is_flat(patch: Patch, table_height: float) -> bool:
    """Whether it is nearer to a marker's height than a tray's floor is, and has no walls."""
    low = float(np.median(patch.points[:, 2])) < table_height + (MARKER_THICKNESS + WALL) / 2
    return low and patch.top < table_height + RAISED


def rectangle(patch: Patch) -> Rectangle:
    """The rectangle around the points whose sides they lie closest to. Two sides of a box are enough."""
    along = np.einsum("adh,nd->ahn", _AXES, patch.points[:, :2])
    ordered = np.sort(along, axis=2)
    stray = len(patch.points) // 100
    low, high = ordered[..., stray : stray + 1], ordered[..., -1 - stray, None]
    inset = np.abs(np.minimum(along - low, high - along)).min(axis=0)
    best = int(np.sqrt(inset + patch.pixel_size).mean(axis=1).argmin())
    low, high, axes = (
        low[:, best, 0] - patch.pixel_size / 2,
        high[:, best, 0] + patch.pixel_size / 2,
        _AXES[..., best],
    )
    sides, eye = high - low, axes @ patch.eye[:2]
    thin = int(sides.argmin())
    if sides[thin] < DEPTH_STEP < patch.top - patch.bottom:
        # A single face is in view. The likeliest body behind it is as deep as the face's shorter side.
        extra = max(min(sides[1 - thin], patch.top - patch.bottom) - sides[thin], 0)
        if eye[thin] > high[thin]:
            low[thin] -= extra
        else:
            high[thin] += extra
    length, width = high - low
    return Rectangle((low + high) / 2 @ axes, float(length), float(width), float(_HEADINGS[best]))


def _rounded(solid: Solid, kind: Kind, patch: Patch) -> Solid:
    """An upright round shape that is as wide as the patch looks, and whose near side is the patch's."""
    away = solid.center[:2] - patch.eye[:2]
    away /= max(float(np.hypot(*away)), 1e-9)
    axes = np.array([away, (-away[1], away[0])])
    spans = np.sort(axes @ patch.points[:, :2].T, axis=1)
    stray = len(patch.points) // 100
    (near, left), (far, right) = spans[:, stray], spans[:, -1 - stray]
    diameter = float(max(right - left, far - near)) + 2 * patch.pixel_size
    center = np.array([near + diameter / 2, (left + right) / 2]) @ axes
    shape = Shape(kind, (diameter, diameter, solid.shape.size[2]), round=True)
    return Solid(shape, Pose.at((*center, solid.center[2])))


def _lying(box: Solid) -> Solid:
    """The cylinder whose axis is the box's x axis."""
    length, _, diameter = box.shape.size
    return Solid(
        Shape(Kind.CYLINDER, (diameter, diameter, length)), Pose.at(box.center, box.yaw, math.pi / 2)
    )
