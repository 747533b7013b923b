"""Leave out a robot whose joint positions are not known, as in a frame from disk.

Its arm is what stands on nothing and hangs together with its base, with the edge of the picture, or
with a part that is seen to hover.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.spatial import KDTree

from robostream_bt.geometry import Array, Solid
from robostream_bt.geometry.surfaces import signed_distance
from robostream_bt.perception import thresholds
from robostream_bt.perception.chromaticity import is_neutral
from robostream_bt.perception.images import pixels_by_label, thinned
from robostream_bt.perception.segmentation.segmenter import Segmenter
from robostream_bt.perception.view import View

_SAMPLES = 600
_COMPANY = 4  # nearest points, by which one is judged to lie alone
_BORDER = 4  # pixels at the picture's edge, which a mask may stop short of


class WithoutArm:
    """The masks of another segmenter, less those on an arm in any posture.

    Args:
        base: the robot's shapes that no joint moves. Give them to ``observe`` as ``arm`` too.
    """

    def __init__(self, segmenter: Segmenter, base: Sequence[Solid]) -> None:
        self._segmenter, self._base = segmenter, base

    def segment(self, view: View) -> Array:
        labels = self._segmenter.segment(view) * ~view.arm
        pieces = [piece for pixels in pixels_by_label(labels) if (piece := _Piece.of(view, pixels))]
        standing = [piece for piece in pieces if piece.bottom < view.table.height + thresholds.AFLOAT]
        for lower in standing:  # The list grows as it is read, here and below.
            standing += [piece for piece in pieces if piece not in standing and piece.rests_on(lower)]
        loose = [piece for piece in pieces if piece not in standing]
        arm = [piece for piece in loose if piece.at_border or self._is_at_base(piece)]
        arm += [piece for piece in loose if piece not in arm and piece.neutral and piece.hovers(standing)]
        for link in arm:
            # Something coloured in the gripper is an object.
            arm += [piece for piece in loose if piece not in arm and piece.neutral and piece.adjoins(link)]
        for link in arm:
            labels.put(link.pixels, 0)
        return labels

    def _is_at_base(self, piece: _Piece) -> bool:
        return any(signed_distance(solid, piece.points).min() < thresholds.LINK_GAP for solid in self._base)


@dataclass(frozen=True, eq=False)
class _Piece:
    pixels: Array
    points: Array
    bottom: float
    neutral: bool
    at_border: bool
    open_below: bool

    @classmethod
    def of(cls, view: View, pixels: Array) -> _Piece | None:
        samples = thinned(pixels, _SAMPLES)
        points = view.points(samples)
        if len(points) < _COMPANY:
            return None
        # A flying pixel lies alone, and may lie as low as the table.
        spacing = KDTree(points).query(points, k=[_COMPANY])[0][:, 0]
        points = points[spacing <= 3 * np.median(spacing)]
        height, width = view.arm.shape
        rows, columns = np.divmod(pixels, width)
        inset = min(rows.min(), columns.min(), height - 1 - rows.max(), width - 1 - columns.max())
        neutral = bool(is_neutral(np.median(view.colors(samples), axis=0)))
        bottom = float(np.quantile(points[:, 2], 0.03))
        return cls(pixels, points, bottom, neutral, bool(inset < _BORDER), _is_open_below(view, pixels))

    def hovers(self, standing: list[_Piece]) -> bool:
        """Whether the camera sees through under it, and nothing lower is near enough to carry it."""
        carriers = (lower for lower in standing if lower.bottom < self.bottom)
        return self.open_below and not any(self.adjoins(lower) for lower in carriers)

    def adjoins(self, other: _Piece) -> bool:
        return bool(KDTree(other.points).query(self.points)[0].min() < thresholds.LINK_GAP)

    def rests_on(self, lower: _Piece) -> bool:
        """Whether its foot is at the other's top, which fingers that hold a thing by its sides are not."""
        top = float(np.quantile(lower.points[:, 2], 0.97))
        foot = self.points[self.points[:, 2] < self.bottom + thresholds.AFLOAT]
        level = -thresholds.RAISED < self.bottom - top < thresholds.AFLOAT
        return level and bool(KDTree(lower.points).query(foot)[0].min() < thresholds.HEAP_GAP)


def _is_open_below(view: View, pixels: Array) -> bool:
    """Whether the picture just below most of its lower edge shows something well behind it."""
    depth, stride = view.frame.depth, _BORDER * view.arm.shape[1]
    edge = pixels[~np.isin(pixels + stride, pixels)]
    own, below = depth.take(edge), depth.take(edge + stride, mode="clip")
    gaps = (below - own)[(own > 0) & (below > 0)]
    return bool(np.count_nonzero(gaps > thresholds.HEAP_GAP) > len(gaps) / 2)
