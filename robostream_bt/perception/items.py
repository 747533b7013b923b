"""Masks on their way to becoming tokens."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from robostream_bt.geometry import Array, Solid
from robostream_bt.geometry.colors import RGB
from robostream_bt.geometry.surfaces import raycast, signed_distance
from robostream_bt.perception.alignment import Fit
from robostream_bt.perception.fitting import fit_shape
from robostream_bt.perception.images import thinned
from robostream_bt.perception.paint import could_be, paint_of
from robostream_bt.perception.patch import Patch, sample
from robostream_bt.perception.thresholds import PLAIN_SHARE
from robostream_bt.perception.view import View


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

    @cached_property
    def rgb(self) -> RGB:
        return paint_of(self.view.colors(thinned(self.pixels, 200)))

    @cached_property
    def plain(self) -> bool:
        """Whether it has one paint all over."""
        return bool(could_be(self.view.colors(thinned(self.pixels, 100)).T, self.rgb).mean() > PLAIN_SHARE)

    @cached_property
    def fit(self) -> Fit:
        return fit_shape(self.patch, self.view.table.height)

    def joined(self, others: Iterable[Item]) -> Item:
        extra = [other.pixels for other in others]
        return (self.remasked(np.sort(np.concatenate([self.pixels, *extra]))) or self) if extra else self

    def remasked(self, pixels: Array) -> Item | None:
        return Item.of(self.view, self.occupied, pixels)

    def shared_out(self, solids: Sequence[Solid]) -> list[Item | None]:
        """The part of the mask that shows each solid. A pixel that shows none goes to the nearest."""
        rays, eye = self.view.rays(self.pixels), self.patch.eye
        depths = np.array([raycast(solid, eye, rays) for solid in solids])
        owner, missed = depths.argmin(axis=0), np.isinf(depths).all(axis=0)
        if missed.any():
            reading = self.view.frame.depth.take(self.pixels[missed])
            points = (
                eye + rays[missed] * np.where(reading > 0, reading, np.median(self.patch.depths))[:, None]
            )
            owner[missed] = np.argmin([signed_distance(solid, points) for solid in solids], axis=0)
        return [self.remasked(self.pixels[owner == index]) for index in range(len(solids))]
