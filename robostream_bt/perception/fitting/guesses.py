"""First guesses of every primitive that a patch might be, from the extent of its points."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from robostream_bt.geometry import WALL, Array, Kind, Pose, Shape, Solid
from robostream_bt.perception.fitting.patch import Patch
from robostream_bt.perception.thresholds import CONTACT, DEPTH_STEP, MARKER_THICKNESS, RAISED

_SEEN_FLANK = 0.68  # of a lying cylinder's height, which is what a camera above it measures
_CREST, _WIDE = 0.08, 0.8  # In this top share of its height, no roof or roller has this share of its width,
_LID = 0.35  # and no tray has this share of its points.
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


def marker_guesses(patch: Patch, table_height: float) -> list[Solid]:
    marker = rectangle(patch).solid(Kind.MARKER, table_height, table_height + MARKER_THICKNESS)
    return [marker, _rounded(marker, Kind.MARKER, patch)]


def turned_markers(patch: Patch, table_height: float) -> Iterator[Solid]:
    """Around the points at every heading, as their longest side may be the edge of what hides the rest."""
    for heading in np.radians(np.arange(0, 90, 10)):
        frame = Pose.at((0, 0, 0), heading)
        local = frame.local(patch.points)
        low, high = local.min(axis=0), local.max(axis=0)
        length, width, _ = high - low
        around = Rectangle(frame.apply((low + high) / 2)[:2], length, width, heading)
        yield around.solid(Kind.MARKER, table_height, table_height + MARKER_THICKNESS)


def upright_guesses(patch: Patch, bottom: float) -> list[Solid]:
    """A box and an upright cylinder that reach down to ``bottom``."""
    box = rectangle(patch).solid(Kind.BOX, bottom, max(patch.top, bottom + CONTACT))
    return [box, _rounded(box, Kind.CYLINDER, patch)]


def other_guesses(patch: Patch, box: Solid, table_height: float) -> list[Solid]:
    """The prisms, lying cylinders and trays that would fill this box, less those that its top rules out."""
    length, width, _ = box.shape.size
    footprint = Rectangle(box.center[:2], length, width, box.yaw)
    underside = max(min(box.bottom, box.top - (patch.top - patch.bottom) / _SEEN_FLANK), table_height)
    underside = min(underside, box.bottom)
    local = box.pose.local(patch.points)[:, :2]
    on_top = local[patch.points[:, 2] > patch.top - min(CONTACT, _CREST * box.height)]
    level = len(on_top) > 0 and bool((np.ptp(on_top, axis=0) > _WIDE * np.ptp(local, axis=0)).all())
    if level and len(on_top) > _LID * len(local):
        return []
    found = []
    for turned in () if level else (False, True):
        found.append(_roof(footprint.solid(Kind.BOX, box.bottom, box.top + patch.pixel_size, turned), patch))
        found.append(_lying(footprint.solid(Kind.BOX, underside, box.top, turned), patch))
    inset = ((length / 2, width / 2) - np.abs(local)).min(axis=1)
    walls = np.sort(patch.points[inset <= max(2 * WALL, inset.min()), 2])
    rim = max(walls[-1 - len(walls) // 20] + patch.pixel_size, box.bottom + RAISED)
    tray = footprint.solid(Kind.TRAY, box.bottom, rim)
    return [*found, tray, _rounded(tray, Kind.TRAY, patch)]


def fallen_guesses(patch: Patch, floor: float) -> list[Solid]:
    """Round and square cups on their sides, with the mouth at whichever end the camera can see."""
    footprint, found = rectangle(patch), []
    for turned in (False, True):
        box = footprint.solid(Kind.BOX, floor, patch.top + patch.pixel_size / 2, turned)
        length, width, height = box.shape.size
        if min(box.shape.size) > 3 * RAISED and abs(width - height) < height / 4:
            yaw = box.yaw + math.pi * (box.pose.local(patch.eye)[0] > 0)
            for round in (True, False):
                shape = Shape(Kind.CUP, (height, height if round else width, length), round)
                found.append(Solid(shape, Pose.at(box.center, yaw, math.pi / 2)))
    return found


def is_flat(patch: Patch, table_height: float) -> bool:
    """Whether it is nearer to a marker's height than a tray's floor is, and has no walls."""
    if patch.top >= table_height + RAISED:
        return False
    return (
        float(np.median(patch.points[:, 2])) < table_height + (MARKER_THICKNESS + WALL) / 2 + 2 * patch.ripple
    )


def rectangle(patch: Patch) -> Rectangle:
    """The rectangle around the points whose sides they lie closest to. Two sides of a box are enough."""
    along = (_AXES.transpose(0, 2, 1) @ patch.points[:, :2].T).astype(np.float32)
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
    if sides[thin] < DEPTH_STEP + 2 * patch.noise and patch.top - patch.bottom > DEPTH_STEP:
        # A single face is in view. The likeliest body behind it is square from above, or else a bar.
        wide, tall = sides[1 - thin], patch.top - patch.bottom + 4 * patch.pixel_size
        extra = max((wide if wide < 1.5 * tall else tall) - sides[thin], 0)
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


def _lying(box: Solid, patch: Patch) -> Solid:
    """The cylinder along the box's x axis. The camera sees its near flank, and little of the far one."""
    length, width, diameter = box.shape.size
    towards_eye = np.sign(box.pose.local(patch.eye)[1])
    center = box.pose.apply(np.array([0, towards_eye * min(width - diameter, 0) / 2, 0]))
    return Solid(Shape(Kind.CYLINDER, (diameter, diameter, length)), Pose.at(center, box.yaw, math.pi / 2))


def _roof(box: Solid, patch: Patch) -> Solid:
    """The prism with its ridge along the box's y axis, at the highest points. One slope may be hidden."""
    width, length, height = box.shape.size
    across = box.pose.local(patch.points[patch.points[:, 2] >= patch.top])[:, 0]
    ridge = float(np.median(across))
    return Solid(
        Shape(Kind.PRISM, (width + 2 * abs(ridge), length, height)), box.pose @ Pose.at((ridge, 0, 0))
    )
