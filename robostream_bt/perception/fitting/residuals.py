"""How far a patch's depths and outline are from a solid, and where on the solid."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from robostream_bt.geometry import Array, Kind, Pose, Solid
from robostream_bt.geometry.surfaces import as_tray, shows_inside
from robostream_bt.perception import thresholds
from robostream_bt.perception.fitting.patch import Patch
from robostream_bt.perception.fitting.polytope import Hull, dots

_GRAZING = 0.35  # A depth counts as no more exact than at this cosine between ray and normal.
_OUTLINE_NOISE = 0.45  # pixels
_OUTLIER_COST = 16


@dataclass(frozen=True, eq=False)
class Residuals:
    """One row for each depth of a patch, then one for each sample of its outline, in the solid's frame.

    Attributes:
        gaps: metres by which the evidence lies outside the solid.
        points: the places on the solid that the rows speak of.
        normals: the directions in which the gaps are measured.
        deviations: the gap that noise alone would typically make.
        used: false where a row says nothing: a ray beside the solid, or a hidden outline within it.
        wrong: where the evidence contradicts the solid.
        depth_count: how many of the rows are depths.
        owners: of several solids, the index of the one that each row speaks of.
    """

    gaps: Array
    points: Array
    normals: Array
    deviations: Array
    used: Array
    wrong: Array
    depth_count: int
    owners: Array | None = None

    def carried(self, pose: Pose) -> Residuals:
        """In the frame in which the solid has this pose."""
        return replace(self, points=pose.apply(self.points), normals=self.normals @ pose.rotation.T)

    @property
    def misfit(self) -> float:
        """The share of the depths or of the outline that contradicts the solid, whichever is larger."""
        parts = self.wrong[: self.depth_count], self.wrong[self.depth_count :]
        return max(np.count_nonzero(part) / max(len(part), 1) for part in parts)

    @property
    def hollow(self) -> bool:
        """Whether a good share of the depths lie on surfaces that face inwards, as only a tray has."""
        inwards = (dots(self.normals, self.points) < 0) & ~self.wrong
        return bool(inwards[: self.depth_count].mean() > thresholds.MAX_MISFIT)

    @cached_property
    def cost(self) -> float:
        """The mean squared gap in deviations, with outliers capped. It is near 1 for a perfect fit."""
        squares = np.minimum((self.gaps / self.deviations) ** 2, _OUTLIER_COST)
        missed = np.count_nonzero(self.wrong & ~self.used)
        return float(squares @ self.used + _OUTLIER_COST * missed) / len(squares)


def residuals(solid: Solid, patch: Patch) -> Residuals:
    if solid.shape.pieces:
        return combined([placed(piece, patch) for piece in solid.pieces]).carried(solid.pose.inverse())
    if shows_inside(solid, patch.eye):
        return placed(as_tray(solid), patch).carried(solid.pose.inverse())
    hull = Hull.of(solid, patch.eye)
    _, width, length = sorted(solid.shape.size)
    slack = thresholds.FORM_ERROR * (max(width - thresholds.BLOCK_SIZE, 0) if patch.plain else length)
    margin = thresholds.OUTLINE_TOLERANCE * patch.pixel_size + slack

    rays = patch.rays @ solid.pose.rotation
    reach, normals = hull.entries(rays)
    on_solid = hull.contains(hull.eye + rays * reach[:, None], margin)
    if solid.shape.kind is Kind.TRAY:
        reach, normals = hull.through_opening(rays, reach, normals, patch.depths)
    approach = -dots(normals, rays)
    depth_gaps = (reach - patch.depths) * approach
    depth_deviations = patch.noise * np.maximum(approach, _GRAZING) + slack / 2
    depth_wrong = ~on_solid | (np.abs(depth_gaps) > 2 * depth_deviations + thresholds.SURFACE_TOLERANCE)

    edge_gaps, edge_points, edge_normals = hull.silhouette(patch.outline @ solid.pose.rotation)
    binding = patch.free | (edge_gaps > 0)
    edge_deviations = np.full(len(edge_gaps), _OUTLINE_NOISE * patch.pixel_size + slack / 2)
    return Residuals(
        np.concatenate([depth_gaps, edge_gaps]),
        np.concatenate([hull.eye + rays * reach[:, None], edge_points]),
        np.concatenate([normals, edge_normals]),
        np.concatenate([depth_deviations, edge_deviations]),
        np.concatenate([on_solid, binding]),
        np.concatenate([depth_wrong, binding & (np.abs(edge_gaps) > margin)]),
        len(rays),
    )


def placed(solid: Solid, patch: Patch) -> Residuals:
    """As :func:`residuals`, in the base frame."""
    return residuals(solid, patch).carried(solid.pose)


def combined(each: Sequence[Residuals]) -> Residuals:
    """Of a body, from its pieces' in one frame. A depth or an outline is that of the piece nearest to it."""
    count, rows = each[0].depth_count, np.arange(len(each[0].gaps))
    gaps, used = np.array([one.gaps for one in each]), np.array([one.used for one in each])
    owners = np.where(rows < count, np.abs(gaps) + ~used, gaps).argmin(axis=0)
    fields = zip(*((one.points, one.normals, one.deviations, one.wrong) for one in each), strict=True)
    points, normals, deviations, wrong = (np.array(field)[owners, rows] for field in fields)
    return Residuals(
        gaps[owners, rows], points, normals, deviations, used[owners, rows], wrong, count, owners
    )


def outline_gaps(solid: Solid, eye: Array, rays: Array) -> Array:
    """Metres by which each ray from ``eye`` passes outside the solid's silhouette."""
    if solid.shape.pieces:
        return np.min([outline_gaps(piece, eye, rays) for piece in solid.pieces], axis=0)
    return Hull.of(solid, eye).silhouette(rays @ solid.pose.rotation)[0]
