"""Surfaces that are more than one matt colour: prints, textures and gloss."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, get_args

import numpy as np
from scipy.spatial import KDTree

from robostream_bt.geometry import Array
from robostream_bt.geometry.colors import RGB

Motif = Literal["stripes", "checks", "spots", "blotches", "label"]
MOTIFS: tuple[Motif, ...] = get_args(Motif)


@dataclass(frozen=True)
class Print:
    """Further colours, laid over a surface's own.

    Attributes:
        period: after which the motif repeats (m). A label is one band of half that height about z = 0.
        turn: of the motif about z (rad).
    """

    motif: Motif
    inks: tuple[RGB, ...]
    period: float
    turn: float = 0.0

    def over(self, paint: Array, points: Array) -> Array:
        """The colour at each of these (N, 3) points."""
        cos, sin = math.cos(self.turn), math.sin(self.turn)
        x, y, z = np.array([[cos, sin, 0], [-sin, cos, 0], [0, 0, 1]]) @ points.T / self.period
        wobble = np.sin(5.1 * x + 2 * np.sin(3.3 * y + z)) + np.sin(4.3 * y + 2 * np.sin(3.7 * z + x))
        match self.motif:
            case "stripes":
                inked, ink = (x + z) % 1 < 0.5, x + z
            case "checks":
                inked, ink = (
                    (np.floor(2 * x + 0.37) + np.floor(2 * y + 0.37) + np.floor(2 * z + 0.37)) % 2 > 0,
                    x,
                )
            case "spots":
                inked, ink = sum((axis - np.round(axis)) ** 2 for axis in (x, y, z)) < 0.1, x + y + z + 0.5
            case "blotches":
                inked, ink = wobble > 0.4, 2 * wobble
            case "label":
                inked, ink = np.abs(z) < 0.25, np.sin(40 * (x + y)) * np.sin(35 * z) + 0.6 > 1
        inks = np.array(self.inks, float).take(np.floor(ink).astype(int), axis=0, mode="wrap")
        return np.where(inked[:, None], inks, paint)


@dataclass(frozen=True)
class Texture:
    """A mesh's colours, at many points of its surface."""

    points: tuple[tuple[float, float, float], ...]
    colors: tuple[RGB, ...]

    def at(self, points: Array) -> Array:
        tree, colors = self._index
        return colors.take(tree.query(points)[1], axis=0)

    @cached_property
    def _index(self) -> tuple[KDTree, Array]:
        return KDTree(self.points), np.array(self.colors)


@dataclass(frozen=True)
class Finish:
    printed: Print | None = None
    texture: Texture | None = None
    shiny: bool = False

    def over(self, paint: Array, points: Array) -> Array:
        """The colour at each of these (N, 3) points of the object's frame."""
        paint = paint if self.texture is None else self.texture.at(points)
        return paint if self.printed is None else self.printed.over(paint, points)
