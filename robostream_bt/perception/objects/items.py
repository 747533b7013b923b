"""Masks on their way to becoming tokens."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from robostream_bt.geometry import Array, Solid
from robostream_bt.geometry.colors import RGB
from robostream_bt.geometry.surfaces import raycast, signed_distance
from robostream_bt.perception.fitting.alignment import Fit
from robostream_bt.perception.fitting.choice import fit_shape
from robostream_bt.perception.fitting.patch import Patch, sample
from robostream_bt.perception.fitting.residuals import outline_gaps, residuals
from robostream_bt.perception.images import outvoted, ring
from robostream_bt.perception.thresholds import (
    AFLOAT,
    CONTACT,
    DEPTH_STEP,
    LIFTED,
    LUMP,
    MAX_MISFIT,
    MIN_WIDTH,
    RAISED,
    SMALLEST,
    SURFACE_TOLERANCE,
)
from robostream_bt.perception.view import View

_CLEAR = 3  # pixels from a mask at which nothing of it shows
_MOSTLY = 0.55


@dataclass(frozen=True, eq=False)
class Item:
    """A mask that may be an object, or a piece of one. Its fit is worked out when first asked for.

    Attributes:
        occupied: (height, width), above 0 on every object in the view.
    """

    view: View
    occupied: Array
    patch: Patch

    @classmethod
    def of(cls, view: View, occupied: Array, pixels: Array) -> Item | None:
        """None if too few of the pixels have a depth."""
        patch = sample(view, occupied, pixels) if len(pixels) else None
        return None if patch is None else cls(view, occupied, patch)

    @property
    def pixels(self) -> Array:
        return self.patch.pixels

    @property
    def rgb(self) -> RGB:
        return self.patch.rgb

    @property
    def plain(self) -> bool:
        return self.patch.plain

    @cached_property
    def fit(self) -> Fit:
        return fit_shape(self.patch, self.view.table.height)

    @property
    def area(self) -> float:
        """Square metres that it covers, as seen from the camera."""
        return len(self.pixels) * self.patch.pixel_size**2

    @property
    def is_speck(self) -> bool:
        """Whether it is too small to be a new object."""
        return self.area < MIN_WIDTH**2 and not self.stands_proud

    @cached_property
    def stands_proud(self) -> bool:
        """Whether it is small and rises from a level surface, as a die does and a print does not."""
        if not SMALLEST**2 < self.area < LUMP**2:
            return False
        around = self.view.heights(ring(self.pixels, self.occupied.shape, _CLEAR))
        around = around[np.isfinite(around)]
        # Some may be past the edge of what it stands on. If it is low too, it is likelier that thing's rim.
        tall = self.patch.top - self.patch.bottom > MIN_WIDTH
        near = around[around > self.patch.bottom - AFLOAT] if tall else around
        if 4 * len(near) <= len(around):
            return False
        level = float(np.median(near))
        even = np.mean(np.abs(near - level) < SURFACE_TOLERANCE + self.patch.noise) > _MOSTLY
        stands = -CONTACT < self.patch.bottom - level < DEPTH_STEP and self.extent < 2 * LUMP
        return bool(even and stands and self.patch.top - level > SMALLEST - SURFACE_TOLERANCE)

    @cached_property
    def is_raised(self) -> bool:
        """Whether it is higher than a marker or a shadow."""
        table = self.view.table.height
        return self.patch.top > table + RAISED or float(np.median(self.patch.points[:, 2])) > table + LIFTED

    @cached_property
    def extent(self) -> float:
        """The diagonal of the box around its points, in metres."""
        return float(np.linalg.norm(np.ptp(self.patch.points, axis=0)))

    @property
    def touches_arm(self) -> bool:
        width = self.view.arm.shape[1]
        return any(self.view.arm.take(self.pixels + step, mode="clip").any() for step in (-width, -1, 1))

    def lies_on(self, solid: Solid) -> bool:
        """Whether the solid accounts for its depths. Its outline may be a cut, and says nothing."""
        return residuals(solid, self.patch.interior()).misfit <= 2 * MAX_MISFIT

    def joined(self, others: Iterable[Item]) -> Item:
        extra = [other.pixels for other in others]
        return (self.remasked(np.sort(np.concatenate([self.pixels, *extra]))) or self) if extra else self

    def remasked(self, pixels: Array) -> Item | None:
        return self if np.array_equal(pixels, self.pixels) else Item.of(self.view, self.occupied, pixels)

    def shared_out(self, solids: Sequence[Solid]) -> list[Item | None]:
        """The part of the mask that shows each solid. A pixel that fits none goes to the nearest."""
        rays, eye = self.view.rays(self.pixels), self.patch.eye
        depths = np.array([raycast(solid, eye, rays) for solid in solids])
        owner, missed = depths.argmin(axis=0), np.isinf(depths).all(axis=0)
        if missed.any():
            owner[missed] = np.argmin([outline_gaps(solid, eye, rays[missed]) for solid in solids], axis=0)
        readings = self.view.frame.depth.take(self.pixels)
        belied = (readings > 0) & ~missed & (np.abs(depths.min(axis=0) - readings) > DEPTH_STEP)
        points = self.view.points(self.pixels[belied])
        owner[belied] = np.argmin([np.abs(signed_distance(solid, points)) for solid in solids], axis=0)
        # Strays, and slivers along a shared edge, would make up much of a part's outline.
        owner = outvoted(self.pixels, owner, self.occupied.shape[1])
        return [self.remasked(self.pixels[owner == index]) for index in range(len(solids))]
