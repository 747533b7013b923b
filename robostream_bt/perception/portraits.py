"""Square pictures of single objects, as a photographer would take them, for a model to name."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

import numpy as np
from PIL import Image

from robostream_bt.geometry import Array, Frame, Pose, Solid
from robostream_bt.geometry.surfaces import signed_distance
from robostream_bt.perception.images import dilate

SIDE = 224  # pixels
_FEWEST, _MOST = 150, 40  # pixels of a mask, and portraits of one frame
_REACH, _FOOT = 0.012, 0.004  # m around a shape that may be of its object, and m above its support
_SURROUNDINGS = 1.2  # its side over the object's
_OVERHEAD = 0.1  # the sine of the angle from straight down within which the picture's own top will do


def portraits(
    frame: Frame, pose: Pose, labels: Array, wanted: Iterable[int]
) -> dict[int, tuple[Image.Image, int]]:
    """For each of these indices that shows well enough, its picture and the size of its mask."""
    sizes = np.bincount(labels.ravel())
    shown = (index for index in wanted if index + 1 < len(sizes) and sizes[index + 1] >= _FEWEST)
    largest = sorted(shown, key=lambda index: -sizes[index + 1])[:_MOST]
    return {it: (_portrait(frame, pose, labels, labels == it + 1), int(sizes[it + 1])) for it in largest}


def labels_of(frame: Frame, pose: Pose, solids: Sequence[Solid]) -> Array:
    """Another camera's masks of objects whose shapes are known: ``i + 1`` where it sees ``solids[i]``."""
    labels, nearest = np.zeros(frame.depth.shape, np.int32), np.full(frame.depth.shape, _REACH)
    for number, solid in enumerate(solids, 1):
        if (corners := pose.local(solid.vertices))[:, 2].min() <= 0:
            continue
        window = frame.intrinsics.window(corners, margin=12)
        depth = frame.depth[window]
        points = pose.apply((frame.intrinsics.rays[window] * depth[..., None]).reshape(-1, 3))
        gaps = signed_distance(solid, points).reshape(depth.shape)
        raised = points[:, 2].reshape(depth.shape) > solid.bottom + min(_FOOT, solid.height / 4)
        own = (depth > 0) & raised & (gaps < nearest[window])
        labels[window][own], nearest[window][own] = number, gaps[own]
    return labels


def _portrait(frame: Frame, pose: Pose, labels: Array, mask: Array) -> Image.Image:
    """From the camera's place, aimed at the object and held level. Other objects are painted out."""
    lens, color = frame.intrinsics, frame.color.copy()
    others = dilate(labels > 0) & ~dilate(mask)
    bare = dilate(mask, 8) & ~dilate(mask | others)
    background = np.median(color[bare] if bare.any() else color[::8, ::8].reshape(-1, 3), axis=0).astype(int)
    color[others] = background
    rays = lens.rays[mask].astype(float)
    axes = _aimed(rays.mean(axis=0), pose.rotation[2])
    turned = rays @ axes
    spots = turned[:, :2] / turned[:, 2:]
    side = _SURROUNDINGS * np.ptp(spots, axis=0).max() + 4 / lens.fx
    left, top = (spots.min(axis=0) + spots.max(axis=0) - side) / 2
    projection = np.array([[lens.fx, 0, lens.cx + 0.5], [0, lens.fy, lens.cy + 0.5], [0, 0, 1]])
    warp = projection @ axes @ np.array([[side / SIDE, 0, left], [0, side / SIDE, top], [0, 0, 1]])
    return Image.fromarray(color).transform(
        (SIDE, SIDE),
        Image.Transform.PERSPECTIVE,
        (warp / warp[2, 2]).ravel()[:8].tolist(),
        Image.Resampling.BICUBIC,
        fillcolor=tuple(background.tolist()),
    )


def _aimed(towards: Array, up: Array) -> Array:
    """The axes of a camera that looks that way, as columns."""
    forward = towards / np.linalg.norm(towards)
    right = np.cross(forward, up)
    right = right if np.linalg.norm(right) > _OVERHEAD else np.cross((0, 1, 0), forward)
    right /= np.linalg.norm(right)
    return np.column_stack([right, np.cross(forward, right), forward])
