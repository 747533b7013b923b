"""Frames unlike the embedded simulator's: sharp depth, hard light, patterns, a floor and walls."""

import math
from dataclasses import dataclass

import numpy as np

from robostream_bt.geometry import Frame, Intrinsics, Kind, Pose, Shape, Solid
from robostream_bt.geometry.surfaces import raycast, render_depth, signed_distance

LENS = Intrinsics(640, 480, 560.0, 560.0, 319.5, 239.5)
CAMERA = Pose.looking((1.05, 0.05, 0.62), (0.5, 0.0, 0.0))
RED, BLUE, ORANGE, WHITE, WOOD = (
    (230, 62, 80),
    (88, 138, 230),
    (235, 162, 50),
    (225, 225, 220),
    (190, 150, 110),
)


@dataclass(frozen=True)
class Part:
    """``paint`` is a colour, or a function from (N, 3) points to their colours."""

    solid: Solid
    paint: object


def part(paint, size=(0.04, 0.04, 0.04), at=(0.5, 0.0), bottom=0.0, yaw=0.0, kind=Kind.BOX):
    return Part(Solid(Shape(kind, size), Pose.at((*at, bottom + size[2] / 2), math.radians(yaw))), paint)


def table(paint=WOOD, top=0.0):
    return part(paint, (0.8, 1.0, 0.04), (0.45, 0.0), top - 0.04)


def chequered(first, second, side):
    return lambda points: np.where((points[:, :2] // side).sum(axis=1, keepdims=True) % 2, first, second)


def grained(color):
    return lambda points: np.outer(
        1 + 0.12 * np.sin(400 * points[:, 1] + 3 * np.sin(30 * points[:, 0])), color
    )


def photograph(*parts, ambient=0.25, sun=1.0, camera=CAMERA):
    """The frame, and for each pixel the number of its part from 1. Bright faces are clipped."""
    rays = LENS.rays.reshape(-1, 3) @ camera.rotation.T
    depth, owner = np.full(len(rays), np.inf), np.zeros(len(rays), int)
    for number, one in enumerate(parts, 1):
        large = max(one.solid.shape.size) > 0.5
        window = np.s_[:] if large else render_depth(one.solid, LENS, camera)[0]
        pixels = np.arange(len(rays)).reshape(480, 640)[window].ravel()
        hits = raycast(one.solid, camera.position, rays[pixels])
        nearer = hits < depth[pixels]
        depth[pixels[nearer]], owner[pixels[nearer]] = hits[nearer], number
    color, towards_sun = np.zeros(rays.shape), np.array([0.3, -0.15, 0.94])
    for number, one in enumerate(parts, 1):
        points = camera.position + rays[owner == number] * depth[owner == number, None]
        facing = (
            signed_distance(one.solid, points + 1e-4 * towards_sun) - signed_distance(one.solid, points)
        ) / 1e-4
        paint = one.paint(points) if callable(one.paint) else one.paint
        color[owner == number] = (ambient + sun * facing.clip(0))[:, None] * paint
    depth = np.where(owner > 0, depth, 0).astype(np.float32).reshape(480, 640)
    return Frame(
        color.clip(0, 255).astype(np.uint8).reshape(480, 640, 3), depth, LENS, camera
    ), owner.reshape(480, 640)
