"""Compare a frame with what memory expects it to show, pixel by pixel."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from robostream_bt.geometry import Array, Frame, Pose, Solid
from robostream_bt.geometry.surfaces import raycast, render_depth
from robostream_bt.perception import thresholds
from robostream_bt.perception.arm import hides, padded
from robostream_bt.perception.images import erode, thinned
from robostream_bt.perception.paint import could_be, outshines, paint_of
from robostream_bt.perception.tokens import Expectation, Sighting
from robostream_bt.perception.view import View

_MIN_SAMPLES, _MAX_SAMPLES = 10, 200
_TYPICAL_NOISE = 0.003  # m at 1 m, for a frame whose noise was not measured


@dataclass(frozen=True, eq=False)
class Comparison:
    """Samples of an expected object's pixels. Those that are in none of the three classes have no depth."""

    pixels: Array
    present: Array
    blocked: Array
    absent: Array

    def sighting(self, blocker: int | None = None, token: int | None = None) -> Sighting:
        total = max(len(self.pixels), 1)
        present, blocked, absent = (
            int(part.sum()) / total for part in (self.present, self.blocked, self.absent)
        )
        return Sighting(present, blocked, absent, blocker, token)


def look(
    frame: Frame, camera_pose: Pose, expected: Mapping[str, Expectation], arm: Sequence[Solid] = ()
) -> dict[str, Sighting]:
    """What the frame shows of each expected object, without segmenting it: quick enough for a guard.

    Args:
        camera_pose: the levelled pose of an earlier observation, or else the calibration.
        arm: the robot's shapes at the moment of the frame.
    """
    sampled = {key: _samples(frame, camera_pose, known.solid) for key, known in expected.items()}
    if not sampled:
        return {}
    on_arm = _on_arm(frame, camera_pose, arm, np.concatenate([pixels for pixels, _ in sampled.values()]))
    shares = np.split(on_arm, np.cumsum([len(pixels) for pixels, _ in sampled.values()])[:-1])
    return {
        key: _classified(frame, camera_pose, expected[key], pixels, depth, hidden, _TYPICAL_NOISE).sighting()
        for (key, (pixels, depth)), hidden in zip(sampled.items(), shares, strict=True)
    }


def compare(view: View, known: Expectation) -> Comparison:
    """As :func:`look`, for one object, with the view's arm and its measured noise."""
    pixels, depth = _samples(view.frame, view.camera_pose, known.solid)
    return _classified(
        view.frame, view.camera_pose, known, pixels, depth, view.arm.take(pixels), view.table.noise
    )


def _samples(frame: Frame, camera_pose: Pose, solid: Solid) -> tuple[Array, Array]:
    """Pixels of the solid and their depths, away from the outline, where a small error changes everything."""
    (rows, columns), depth = render_depth(solid, frame.intrinsics, camera_pose)
    covered = np.isfinite(depth)
    inner = erode(covered) if covered.size else covered
    chosen = thinned(np.flatnonzero(inner if inner.any() else covered), _MAX_SAMPLES)
    row, column = np.divmod(chosen, max(depth.shape[1], 1))
    return (row + rows.start) * frame.intrinsics.width + column + columns.start, depth.take(chosen)


def _on_arm(frame: Frame, camera_pose: Pose, arm: Sequence[Solid], pixels: Array) -> Array:
    rays = frame.intrinsics.rays.reshape(-1, 3)[pixels] @ camera_pose.rotation.T
    lengths, nearest = np.einsum("ij,ij->i", rays, rays), np.full(len(pixels), np.inf)
    for link in map(padded, arm):
        offset = link.center - camera_pose.position
        passing = offset @ offset - (rays @ offset) ** 2 / lengths
        close = np.flatnonzero(passing < np.sum(np.square(link.shape.size)) / 4)
        if len(close):
            nearest[close] = np.minimum(nearest[close], raycast(link, camera_pose.position, rays[close]))
    return hides(nearest, np.nan_to_num(frame.depth.take(pixels), posinf=0))


def _classified(
    frame: Frame,
    camera_pose: Pose,
    known: Expectation,
    pixels: Array,
    depth: Array,
    on_arm: Array,
    noise: float,
) -> Comparison:
    measured = np.nan_to_num(frame.depth.take(pixels), posinf=0)
    tolerance = thresholds.PRESENCE_TOLERANCE + 2 * noise * depth**2
    blocked = on_arm | ((measured > 0) & (measured < depth - tolerance))
    seen = (measured > 0) & ~blocked
    colors = frame.color.reshape(-1, 3)[pixels].astype(np.float32)
    present = seen & could_be(colors.T, known.rgb) & (measured <= depth + tolerance)
    heights = camera_pose.position[2] + depth * (
        frame.intrinsics.rays.reshape(-1, 3)[pixels] @ camera_pose.rotation[2]
    )
    if _other_shade(colors[present], heights[present] > known.solid.top - 1e-4, known):
        present[:] = False
    return Comparison(pixels, present, blocked, seen & ~present)


def _other_shade(colors: Array, on_top: Array, known: Expectation) -> bool:
    """Whether it is too light for the paint, or its top too dark: white for grey, or brown for orange."""
    if len(colors) < _MIN_SAMPLES:
        return False
    seen = paint_of(colors)
    return outshines(seen, known.rgb) or (on_top.mean() > 0.25 and outshines(known.rgb, seen))
