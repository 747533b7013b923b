"""The seam for whatever knows the shape of some objects better than the fitting of primitives does."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

from robostream_bt.geometry import Array, Solid
from robostream_bt.geometry.colors import RGB
from robostream_bt.perception.objects.items import Item
from robostream_bt.perception.tokens import Expectation
from robostream_bt.perception.view import View


@dataclass(frozen=True, eq=False)
class Cluster:
    """Masks of one colour that touch, or a single mask of several colours."""

    items: Sequence[Item]

    @property
    def view(self) -> View:
        return self.items[0].view

    @cached_property
    def whole(self) -> Item:
        return self.items[0].joined(self.items[1:])

    @property
    def points(self) -> Array:
        """(N, 3) samples of its visible surface, in the base frame."""
        return self.whole.patch.points

    @property
    def rgb(self) -> RGB:
        return self.whole.rgb


@dataclass(frozen=True, eq=False)
class Estimate:
    """One object. Its shape is taken as it is.

    Attributes:
        item: its mask, if that is not simply its share of the cluster. Pixels that are left go to others.
        key: of the expectation that it answers. Without one, memory works out which object it is.
        rgb: its colour, if that is known better than its own pixels tell it.
    """

    solid: Solid
    item: Item | None = None
    key: str | None = None
    rgb: RGB | None = None


class ShapeEstimator(Protocol):
    """It is asked of every cluster in every frame, so it should be quick."""

    def estimate(self, cluster: Cluster, expected: Mapping[str, Expectation]) -> Sequence[Estimate]:
        """The objects that it knows in the cluster. With none, the next estimator is asked."""
        ...
