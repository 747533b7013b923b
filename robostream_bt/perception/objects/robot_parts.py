"""Leaves out what the arm's mask has missed: a bulging robot, or an arm in an unknown posture."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.spatial.distance import cdist

from robostream_bt.geometry import Array, Solid
from robostream_bt.geometry.surfaces import signed_distance
from robostream_bt.perception import thresholds
from robostream_bt.perception.chromaticity import is_neutral
from robostream_bt.perception.images import thinned
from robostream_bt.perception.objects.borders import Borders, linked_groups
from robostream_bt.perception.objects.items import Item

_SAMPLES = 60  # points of each piece
_EDGE = 4  # pixels at the picture's edge, which a mask may stop short of
_FRINGE = (2, 5)  # pixels from the mask
_MOSTLY = 0.8
_HIGH = 0.8 * thresholds.POST  # above the table, where little that stands on it reaches


def without_robot(pieces: list[Item], arm: Sequence[Solid], known: Collection[Item] = ()) -> list[Item]:
    """``arm`` has the shapes whose places are known, which may be those of the base alone, or none.

    The ``known`` items are objects, and may carry others.
    """
    raised = [piece for piece in pieces if piece.is_raised]
    if not raised:
        return pieces
    heaps = _heaps(raised)
    if unposed := bool(arm) and all(map(_is_of_base, arm)):
        heaps = [part for heap in heaps for part in ([heap] if heap.clings_to(arm) else heap.parted())]
    robot = [heap for heap in heaps if heap.comes_from_outside or heap.clings_to(arm)]
    if arm:
        bearers = [*heaps, *(_Heap([item]) for item in known)]
        robot += [heap for heap in heaps if heap not in robot and heap.is_grey and heap.hovers(bearers)]
    for link in robot:  # The list grows as it is read.
        robot += [heap for heap in heaps if heap not in robot and heap.continues(link)]
    robot += [heap for heap in heaps if heap.is_fringe or (unposed and any(map(heap.is_finger_of, robot)))]
    dropped = {piece for heap in robot for piece in heap.without_furniture(arm)}
    return [piece for piece in pieces if piece not in dropped]


def _is_of_base(link: Solid) -> bool:
    return bool(np.hypot(*link.center[:2]) < 2 * thresholds.BASE_RADIUS)


def _heaps(pieces: list[Item]) -> list[_Heap]:
    if not pieces:
        return []
    return [_Heap([pieces[index] for index in group]) for group in linked_groups(Borders.of(pieces).touching)]


@dataclass(frozen=True, eq=False)
class _Heap:
    """Pieces that touch."""

    pieces: list[Item]

    @cached_property
    def points(self) -> Array:
        return np.vstack([thinned(piece.patch.points, _SAMPLES) for piece in self.pieces])

    @cached_property
    def pixels(self) -> Array:
        return np.concatenate([piece.pixels for piece in self.pieces])

    @cached_property
    def heights(self) -> tuple[float, float]:
        """Of its bottom and its top, above the table."""
        table = self.pieces[0].view.table.height
        return min(p.patch.bottom for p in self.pieces) - table, max(p.patch.top for p in self.pieces) - table

    @property
    def is_afloat(self) -> bool:
        return self.heights[0] > thresholds.AFLOAT

    @property
    def is_grey(self) -> bool:
        """Something coloured in the gripper is an object."""
        return bool(is_neutral(np.array(max(self.pieces, key=lambda piece: piece.area).rgb)))

    @property
    def comes_from_outside(self) -> bool:
        """Whether it hangs into the picture, or rises out of it as a post does."""
        rows, columns = np.divmod(self.pixels, width := self.pieces[0].view.arm.shape[1])
        cut_above = rows.min() < _EDGE
        if self.heights[0] > thresholds.HOVERING:
            cut = cut_above or columns.min() < _EDGE or columns.max() >= width - _EDGE
            return bool(
                cut and (self._is_open_below or (cut_above and self.heights[0] > thresholds.POST / 2))
            )
        foot = self.points[self.points[:, 2] < self.points[:, 2].min() + thresholds.POST / 3, :2]
        return bool(cut_above and self.heights[1] > thresholds.POST > np.hypot(*np.ptp(foot, axis=0)))

    @property
    def is_fringe(self) -> bool:
        """Whether it is a line along the arm's mask. Flying pixels there trail far behind the arm."""
        arm, pixels = self.pieces[0].view.arm, thinned(self.pixels, _SAMPLES)
        steps = np.outer(_FRINGE, (1, -1, arm.shape[1], -arm.shape[1])).reshape(-1, 1)
        beside = arm.take(pixels + steps, mode="clip").any(axis=0)
        return bool(beside.mean() > _MOSTLY and np.ptp(self.points, axis=0).max() > thresholds.HEAP_GAP)

    def clings_to(self, arm: Sequence[Solid]) -> bool:
        """Whether it lies along the robot's shapes, off the table or at the base, or rises from the base."""
        base = [link for link in arm if _is_of_base(link)]
        reach = np.ptp(self.points, axis=0).max() + thresholds.BULGE
        near = [
            link
            for link in (arm if self.is_afloat else base)
            if np.linalg.norm(link.center - self.points[0]) < reach + max(link.shape.size)
        ]
        if not near:
            return False
        close = np.min([signed_distance(link, self.points) for link in near], axis=0) < thresholds.BULGE
        at_base = close & (np.hypot(*self.points[:, :2].T) < 2 * thresholds.BASE_RADIUS)
        return bool(
            close.mean() > _MOSTLY
            or (
                at_base.any() and (self.heights[1] > thresholds.POST or self.heights[0] > thresholds.HOVERING)
            )
            or at_base.mean() > 0.5
        )

    def without_furniture(self, arm: Sequence[Solid]) -> list[Item]:
        """Its pieces, less those that only touch the robot, and stand on the table away from its base."""
        low = [piece for piece in self.pieces if piece.patch.top - piece.view.table.height < thresholds.POST]
        away = [
            piece
            for piece in low
            if np.hypot(*piece.patch.points[:, :2].T).mean() > 2 * thresholds.BASE_RADIUS
        ]
        if not (away and self.clings_to(arm)):
            return self.pieces
        standing = {piece for heap in _heaps(away) if not heap.is_afloat for piece in heap.pieces}
        return [piece for piece in self.pieces if piece not in standing]

    def hovers(self, others: list[_Heap]) -> bool:
        """Whether the camera sees through under it, and nothing lower is near enough to carry it."""
        bottom = self.heights[0]
        if bottom < thresholds.HOVERING or not (bottom > _HIGH or self._is_open_below):
            return False
        return not any(
            other.heights[0] < thresholds.HOVERING and self._gap(other) < thresholds.LINK_GAP
            for other in others
        )

    def continues(self, link: _Heap) -> bool:
        high = self.heights[0] > (thresholds.AFLOAT if self.is_grey else thresholds.POST / 2)
        return high and self._gap(link) < thresholds.LINK_GAP

    def parted(self) -> list[_Heap]:
        """An arm that reaches into the picture, and what it touches on the table; or else the whole heap."""
        if self.heights[0] > thresholds.HOVERING or self.heights[1] < thresholds.POST:
            return [self]
        table, broad = self.pieces[0].view.table.height, thresholds.BULKY_PIECE**2
        hanging = [
            piece
            for piece in self.pieces
            if piece.patch.bottom - table > (_HIGH if piece.area > broad else thresholds.HOVERING)
        ]
        arms = [heap for heap in _heaps(hanging) if heap.comes_from_outside]
        rest = _heaps([piece for piece in self.pieces if not any(piece in arm.pieces for arm in arms)])
        return [self] if any(heap.heights[1] > thresholds.POST for heap in rest) else [*arms, *rest]

    def is_finger_of(self, hand: _Heap) -> bool:
        """Whether it is slender and grey, stands right under the hand, and rises out of sight behind it."""
        if not (hand.is_afloat and self.is_grey) or self._gap(hand) > thresholds.LINK_GAP:
            return False
        stride = _EDGE * self.pieces[0].view.arm.shape[1]
        above = np.setdiff1d(self.pixels - stride, self.pixels)
        under = cdist(self.points[:, :2], hand.points[:, :2]).min(axis=1).max() < thresholds.LINK_GAP
        slender = np.ptp(self.points[:, :2], axis=0).max() < thresholds.SLAB
        return bool(slender and under and np.isin(above, hand.pixels).mean() > 0.5)

    def _gap(self, other: _Heap) -> float:
        return float(cdist(self.points, other.points).min())

    @cached_property
    def _is_open_below(self) -> bool:
        return self.pieces[0].view.is_open_below(self.pixels)
