"""Compare a frame with what memory expects it to show, pixel by pixel."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from robostream_bt.geometry import Array, Frame, Kind, Pose, Solid
from robostream_bt.geometry.colors import RGB
from robostream_bt.geometry.surfaces import raycast
from robostream_bt.perception import thresholds
from robostream_bt.perception.arm import hides, padded
from robostream_bt.perception.chromaticity import color_of, could_be, differs_faintly, other_shade, outshines
from robostream_bt.perception.images import erode, thinned
from robostream_bt.perception.tokens import Expectation, Sighting
from robostream_bt.perception.view import View, clean_depth

_MIN_SAMPLES, _MAX_SAMPLES, _MAX_RAYS = 10, 200, 1500
_TYPICAL_NOISE = 0.003  # m at 1 m, for a frame whose noise was not measured

_Samples = tuple[Array, Array, Array]  # pixels, their expected depths, and which are on the arm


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
        key: _classified(
            frame, camera_pose, expected[key], (pixels, depth, hidden), _TYPICAL_NOISE, lit=None
        ).sighting()
        for (key, (pixels, depth)), hidden in zip(sampled.items(), shares, strict=True)
    }


def compare(view: View, known: Expectation) -> Comparison:
    """As :func:`look`, for one object, with the view's arm and its measured noise."""
    pixels, depth = _samples(view.frame, view.camera_pose, known.solid)
    return _classified(
        view.frame,
        view.camera_pose,
        known,
        (pixels, depth, view.arm.take(pixels)),
        view.table.noise,
        lit=not len(pixels) or view.light_at(pixels) == 1,
    )


def _samples(frame: Frame, camera_pose: Pose, solid: Solid) -> tuple[Array, Array]:
    """Pixels of the solid and their depths, away from the outline, where a small error changes everything."""
    lens = frame.intrinsics
    rows, columns = (
        np.arange(side.start, side.stop) for side in lens.window(camera_pose.local(solid.vertices))
    )
    step = max(1, math.isqrt(len(rows) * len(columns) // _MAX_RAYS))
    pixels = rows[::step, None] * lens.width + columns[::step]
    rays = lens.rays.reshape(-1, 3).take(pixels.ravel(), axis=0)
    depth = raycast(solid.moved(camera_pose.inverse() @ solid.pose), np.zeros(3), rays)
    covered = np.isfinite(depth).reshape(pixels.shape)
    inner = erode(covered) if covered.size else covered
    chosen = thinned(np.flatnonzero(inner if inner.any() else covered), _MAX_SAMPLES)
    return pixels.take(chosen), depth.take(chosen)


def _on_arm(frame: Frame, camera_pose: Pose, arm: Sequence[Solid], pixels: Array) -> Array:
    rays = frame.intrinsics.rays.reshape(-1, 3)[pixels] @ camera_pose.rotation.T
    lengths, nearest = np.einsum("ij,ij->i", rays, rays), np.full(len(pixels), np.inf)
    for link in map(padded, arm):
        offset = link.center - camera_pose.position
        passing = offset @ offset - (rays @ offset) ** 2 / lengths
        close = np.flatnonzero(passing < np.sum(np.square(link.shape.size)) / 4)
        if len(close):
            nearest[close] = np.minimum(nearest[close], raycast(link, camera_pose.position, rays[close]))
    return hides(nearest, clean_depth(frame.depth.take(pixels)))


def _classified(
    frame: Frame, camera_pose: Pose, known: Expectation, samples: _Samples, noise: float, lit: bool | None
) -> Comparison:
    """``lit``: whether a top is in the light, and None while the arm's shadow comes and goes."""
    pixels, depth, on_arm = samples
    measured = clean_depth(frame.depth.take(pixels))
    colors = frame.color.reshape(-1, 3).take(pixels, axis=0).astype(np.float32, order="F")
    solid, deviation = known.solid, noise * depth**2
    by_color = known.plain or solid.height < thresholds.RAISED
    alike = could_be(colors.T, known.rgb) if by_color else np.ones(len(pixels), bool)
    rough = not known.plain or solid.shape.is_rough
    tolerance = (thresholds.RAISED if rough else thresholds.PRESENCE_TOLERANCE) + 2 * deviation
    # Another colour only just in front is more likely something that rests on it than something in its place.
    blocked = on_arm | ((measured > 0) & (measured < depth - np.where(alike, tolerance, deviation)))
    seen = (measured > 0) & ~blocked
    present = seen & alike & (measured <= depth + tolerance)
    if by_color and np.count_nonzero(present) >= _MIN_SAMPLES:
        climb = frame.intrinsics.rays.reshape(-1, 3)[pixels[present]] @ camera_pose.rotation[2]
        on_top = camera_pose.position[2] + depth[present] * climb > known.solid.top - 1e-4
        shown = color_of(colors[present])
        too_dark = lit and on_top.mean() > 0.25 and outshines(known.rgb, shown)  # a side may be dark anyway
        too_light = (lit is not None or solid.height < thresholds.RAISED) and outshines(shown, known.rgb)
        if too_dark or too_light or is_bare_table(frame, camera_pose, known, shown):
            present[:] = False
    return Comparison(pixels, present, blocked, seen & ~present)


def is_bare_table(
    frame: Frame, camera_pose: Pose, known: Expectation, shown: RGB, rimless: bool = False
) -> bool:
    """Whether its place looks like the table. Depth hardly tells a marker or a tray's floor from that.

    ``rimless`` says that no rim has been found there.
    """
    if (solid := known.solid).shape.kind not in (Kind.MARKER, Kind.TRAY):
        return False
    around = camera_pose.local(solid.center + 1.3 * (solid.vertices - solid.center))
    columns, rows = frame.intrinsics.project(around).round().astype(int).T
    ring = frame.color[rows.clip(0, frame.intrinsics.height - 1), columns.clip(0, frame.intrinsics.width - 1)]
    now, own = (
        differs_faintly(np.array(rgb, np.float32), ring.T.astype(np.float32)).mean() < 0.25
        for rgb in (shown, known.rgb)
    )
    # A tray may have the table's colour, and then only its rim tells.
    return bool(
        now and (solid.shape.kind is Kind.MARKER or (not own and (rimless or other_shade(shown, known.rgb))))
    )
