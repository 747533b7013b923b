"""The shape of whatever no primitive explains: boxes that rise from its underside to its points."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from robostream_bt.geometry import Array, Kind, Pose, Shape, Solid
from robostream_bt.geometry.height_map import ever_coarser
from robostream_bt.geometry.surfaces import signed_distance
from robostream_bt.perception import thresholds
from robostream_bt.perception.bodies.cloud import span
from robostream_bt.perception.fitting.alignment import align
from robostream_bt.perception.fitting.choice import bounding_box
from robostream_bt.perception.fitting.guesses import rectangle
from robostream_bt.perception.images import blur, thinned
from robostream_bt.perception.objects.items import Item
from robostream_bt.perception.objects.recognition import Match

_MAX_POINTS = 6000
_CELL, _CELLS_ACROSS = 0.006, 60
_SOLID = 0.65  # share of the box around it from which that box will do
_LOWER = 0.65  # share of its height up to which a carton or a bottle has upright sides
_BOX_LIKE = 0.45  # the misfit up to which a box says something of its heading and its width
_ON_IT = 0.85  # share of a fragment's points
_UNSEEN_BEFORE = 0.02  # share of its points outside a remembered shape from which that is added to


def free_form(item: Item) -> Solid:
    """The box around it, if it nearly fills that. Otherwise it has pieces, so that it may be hollow."""
    box = bounding_box(item.patch, item.view.table.height)
    return _carved(item, box, _points(item)) or _fitted_box(item, box)


def completed_form(item: Item, known: Solid) -> Solid:
    """A remembered free form, with any parts of it that were hidden before."""
    if np.mean(signed_distance(known, item.patch.points) > thresholds.RAISED) < _UNSEEN_BEFORE:
        return known
    tops = [piece.pose.apply(_top_face(piece.shape)) for piece in known.pieces]
    return _carved(item, known, np.vstack([_points(item), *tops])) or known


def with_fragments_joined(matches: list[Match]) -> list[Match]:
    """A wall that is seen at a grazing angle touches nothing in the picture, but it lies under its rim."""
    forms = [match for match in matches if match.fit.solid.shape.pieces and not match.fit.solid.shape.framed]
    for form in sorted(forms, key=lambda form: -form.item.area):
        if form not in matches:
            continue
        smaller = (other for other in matches if other.key is None and other.item.area < form.item.area / 4)
        parts = [
            other
            for other in smaller
            if other.item.is_raised
            and other.item.patch.top > form.fit.solid.bottom + thresholds.CONTACT
            and np.mean(signed_distance(form.fit.solid, other.item.patch.points[::3]) < thresholds.RAISED)
            > _ON_IT
        ]
        if parts:
            whole = replace(form, item=form.item.joined(part.item for part in parts))
            matches = [whole if match is form else match for match in matches if match not in parts]
    return matches


def _fitted_box(item: Item, around: Solid) -> Solid:
    """Square to its upright faces if it has any, as wide as its outline, and large enough for its points."""
    patch = item.patch
    walls = patch.points[patch.points[:, 2] < patch.bottom + _LOWER * (patch.top - patch.bottom)]
    sides = (
        rectangle(replace(patch, points=walls)) if len(walls) > thresholds.MIN_PIXELS else rectangle(patch)
    )
    fit = align(sides.solid(Kind.BOX, around.bottom, around.top), patch, resize=True, floor=around.bottom)
    if fit.misfit > _BOX_LIKE:
        return around
    frame, half = Pose.at(fit.solid.center, fit.solid.yaw), np.array(fit.solid.shape.size) / 2
    low, high = span(frame.local(patch.points))
    low, high = np.minimum(low, -half), np.maximum(high, half)
    low[2], high[2] = around.bottom - frame.position[2], around.top - frame.position[2]
    return Solid(Shape(Kind.OTHER, tuple(high - low)), frame @ Pose.at((low + high) / 2))


def _points(item: Item) -> Array:
    """Smoothed, and without flying pixels, which smoothing moves, or any that show the far room."""
    view, pixels = item.view, item.pixels
    rows, columns = np.divmod(pixels, view.arm.shape[1])
    inside = rows - rows.min(), columns - columns.min()
    depth = np.zeros((inside[0].max() + 1, inside[1].max() + 1), np.float32)
    depth[inside] = view.frame.depth.take(pixels)
    read, smooth = depth[inside], blur(depth, depth > 0)[inside]
    steady = thinned(
        np.flatnonzero(np.abs(smooth - read) < 2 * item.patch.noise + thresholds.CONTACT), _MAX_POINTS
    )
    depths = smooth if item.patch.noise > thresholds.SURFACE_TOLERANCE / 2 else read
    points = item.patch.eye + view.rays(pixels[steady]) * depths[steady, None]
    near = np.linalg.norm(points - item.patch.points[0], axis=1) < thresholds.REACH / 2
    return np.vstack([item.patch.points, points[near]])


def _top_face(shape: Shape) -> Array:
    x, y = (np.linspace(-side / 2, side / 2, int(side / _CELL) + 2) for side in shape.size[:2])
    return np.stack(np.meshgrid(x, y, [shape.size[2] / 2]), axis=-1).reshape(-1, 3)


def _carved(item: Item, around: Solid, points: Array) -> Solid | None:
    frame = Pose.at((*around.center[:2], around.bottom), around.yaw)
    local = frame.local(points)
    local = local[local[:, 2] > thresholds.CONTACT]
    if len(local) < thresholds.MIN_PIXELS:
        return None
    cell = max(_CELL, float(np.ptp(local[:, :2], axis=0).max()) / _CELLS_ACROSS, 2 * item.patch.pixel_size)
    for grid in ever_coarser(local, cell, lambda places: _are_hidden(item, frame.apply(places))):
        if np.nansum(grid.heights) > _SOLID * grid.heights.size * np.nanmax(grid.heights):
            break
        if boxes := grid.boxes(max(thresholds.RAISED, around.height / 4)):
            return Solid.of_pieces([box.moved(frame @ box.pose) for box in boxes], frame.rotation)
    return None


def _are_hidden(item: Item, points: Array) -> Array:
    """Which of the points lie behind the item's own surface."""
    view = item.view
    seen, size = view.camera_pose.local(points), np.array(view.arm.shape[::-1])
    columns, rows = view.frame.intrinsics.project(seen).round().clip(0, size - 1).astype(int).T
    pixels = rows * size[0] + columns
    own = item.pixels.take(np.searchsorted(item.pixels, pixels), mode="clip") == pixels
    return own & (view.frame.depth.take(pixels) < seen[:, 2])
