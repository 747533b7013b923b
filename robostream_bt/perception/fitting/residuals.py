"""How far a patch's depths and outline are from a solid, and where on the solid."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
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
        points = pose.rotation @ self.points.T + pose.position[:, None]
        normals = pose.rotation @ self.normals.T
        return Residuals(
            self.gaps,
            points.T,
            normals.T,
            self.deviations,
            self.used,
            self.wrong,
            self.depth_count,
            self.owners,
        )

    @property
    def misfit(self) -> float:
        """The share of the depths or of the outline that contradicts the solid, whichever is larger."""
        parts = self.wrong[: self.depth_count], self.wrong[self.depth_count :]
        return max(np.count_nonzero(part) / max(len(part), 1) for part in parts)

    @property
    def hollow(self) -> bool:
        """Whether a good share of the depths lie on surfaces that face inwards, as only a tray has."""
        inwards = (dots(self.normals.T, self.points.T) < 0) & ~self.wrong
        return bool(np.count_nonzero(inwards[: self.depth_count]) > thresholds.MAX_MISFIT * self.depth_count)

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

    to_local = solid.pose.rotation.T
    rays = to_local @ patch.rays.T
    reach, normals = hull.entries(rays)
    points = hull.eye + rays * reach
    on_solid = hull.contains(points, margin)
    if solid.shape.kind is Kind.TRAY:
        reach, normals = hull.through_opening(rays, reach, normals, patch.depths)
        points = hull.eye + rays * reach
    approach = -dots(normals, rays)
    gaps = (reach - patch.depths) * approach
    deviations = patch.noise * np.maximum(approach, _GRAZING) + slack / 2
    wrong = ~on_solid | (np.abs(gaps) > 2 * deviations + thresholds.SURFACE_TOLERANCE)
    if not len(patch.outline):
        return Residuals(gaps, points.T, normals.T, deviations, on_solid, wrong, len(gaps))

    edge_gaps, edge_points, edge_normals = hull.silhouette(to_local @ patch.outline.T)
    binding = patch.free | (edge_gaps > 0)
    edge_deviations = np.full(len(edge_gaps), _OUTLINE_NOISE * patch.pixel_size + slack / 2)
    return Residuals(
        np.concatenate([gaps, edge_gaps]),
        np.concatenate([points, edge_points], axis=1).T,
        np.concatenate([normals, edge_normals], axis=1).T,
        np.concatenate([deviations, edge_deviations]),
        np.concatenate([on_solid, binding]),
        np.concatenate([wrong, binding & (np.abs(edge_gaps) > margin)]),
        len(gaps),
    )


def placed(solid: Solid, patch: Patch) -> Residuals:
    """As :func:`residuals`, in the base frame."""
    return residuals(solid, patch).carried(solid.pose)


def combined(each: Sequence[Residuals]) -> Residuals:
    """Of a body, from its pieces' in one frame. A depth or an outline is that of the piece nearest to it."""
    count, rows = each[0].depth_count, np.arange(len(each[0].gaps))
    gaps, used = np.array([one.gaps for one in each]), np.array([one.used for one in each])
    owners = np.where(rows < count, np.abs(gaps) + ~used, gaps).argmin(axis=0)
    chosen = owners * len(rows) + rows
    fields = ((one.gaps, one.points.T, one.normals.T, one.deviations, one.used, one.wrong) for one in each)
    gaps, points, normals, deviations, used, wrong = (
        np.concatenate(field, axis=-1).take(chosen, axis=-1).T for field in zip(*fields, strict=True)
    )
    return Residuals(gaps, points, normals, deviations, used, wrong, count, owners)


def outline_gaps(solid: Solid, eye: Array, rays: Array) -> Array:
    """Metres by which each ray from ``eye`` passes outside the solid's silhouette."""
    if solid.shape.pieces:
        return np.min([outline_gaps(piece, eye, rays) for piece in solid.pieces], axis=0)
    return Hull.of(solid, eye).silhouette(solid.pose.rotation.T @ rays.T)[0]
