"""Draws a mesh into a frame, and sees whether the pixels bear it out."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from robostream_bt.geometry import Array, Pose
from robostream_bt.perception.images import dilate, erode
from robostream_bt.perception.meshes.model import Model
from robostream_bt.perception.objects.items import Item

_MOST_WRONG = 0.04  # share of the pixels that may contradict it
_LEAST_SHOWN = 0.45  # share of it that must be in view
_SUNK = 0.005  # m that it may seem to reach into the table
_TOLERANCE = 0.0015  # m, besides the sensor's noise


@dataclass(frozen=True, eq=False)
class Evidence:
    """What a frame says of a mesh at a pose.

    Attributes:
        pixels: the masks that it accounts for.
        misfit: the share of pixels at which an object's surface is not on it, or the camera sees through it.
        cost: for choosing between poses. Every depth and pixel of the outline that is off adds to it.
        shown: the share of it that is not hidden.
        mostly: whether the item is the largest of those masks.
    """

    pose: Pose
    pixels: Array
    misfit: float
    cost: float
    shown: float
    mostly: bool

    @property
    def bears_out(self) -> bool:
        return self.misfit <= _MOST_WRONG and self.shown >= _LEAST_SHOWN and self.mostly


def evidence(model: Model, pose: Pose, item: Item) -> Evidence:
    view, patch, corners = item.view, item.patch, pose.apply(model.corners)
    window = view.frame.intrinsics.window(view.camera_pose.local(np.vstack([corners, patch.points])), 4)
    pixels = np.arange(view.arm.size).reshape(view.arm.shape)[window]
    if not pixels.size or corners[:, 2].min() < view.table.height - _SUNK:
        return Evidence(pose, item.pixels, 1.0, np.inf, 0.0, False)
    drawn = model.cast(pose, patch.eye, view.rays(pixels.ravel()))[0].reshape(pixels.shape)
    depth, labels, covered = view.frame.depth[window], item.occupied[window], np.isfinite(drawn)
    errors = np.where(covered & (depth > 0), depth - drawn, 0.0)
    tolerance = _TOLERANCE + 2.5 * patch.noise
    seed = np.isin(pixels, item.pixels)
    own = seed | np.isin(labels, _lying_on(labels, covered & (np.abs(errors) < tolerance), item))
    hidden = (
        covered & ~own & (view.arm[window] | (errors < -tolerance) | ((labels > 0) & (errors < tolerance)))
    )
    # At an edge, within the mesh too, a pixel may show either side.
    smooth = erode(covered) & ~dilate(np.hypot(*np.gradient(np.where(covered, drawn, 0))) > tolerance)
    wrong = (own & ~dilate(covered)) | (smooth & own & (np.abs(errors) > tolerance))
    wrong |= erode(covered) & ~dilate(own) & ~hidden & (depth > 0)
    outline = np.count_nonzero((own != covered) & ~hidden)
    spread = np.minimum(np.abs(errors[own & covered]) / tolerance, 1.0) ** 2
    area = max(int(own.sum()), 1)
    return Evidence(
        pose,
        np.union1d(pixels[own], item.pixels),
        int(wrong.sum()) / area,
        float(outline + spread.sum()) / area,
        int((covered & ~hidden).sum()) / max(int(covered.sum()), 1),
        bool(seed.sum() >= np.bincount(labels[own & ~seed], minlength=1).max()),
    )


def _lying_on(labels: Array, agreeing: Array, item: Item) -> Array:
    """The labels of the masks that lie mostly on the mesh, such as its parts of another colour."""
    on_it = np.bincount(labels[agreeing], minlength=1)
    sizes = np.bincount(item.occupied.ravel())[: len(on_it)]
    return np.setdiff1d(np.flatnonzero(on_it > 0.6 * sizes), [0])
