"""How far a patch's depths and outline are from a solid, and where on the solid."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from robostream_bt.geometry import WALL, Array, Kind, Solid
from robostream_bt.perception import thresholds
from robostream_bt.perception.patch import Patch
from robostream_bt.perception.polytope import Polytope, polytope

_GRAZING = 0.35  # A depth counts as no more exact than at this cosine between ray and normal.
_OUTLINE_NOISE = 0.45  # pixels
_FORM_ERROR = 0.012  # Real things depart from their ideal shape by about this share of their size.


@dataclass(frozen=True, eq=False)
class Residuals:
    """One row for each depth of a patch, then one for each sample of its outline, in the solid's frame.

    Attributes:
        gaps: metres by which the evidence lies outside the solid.
        points: the places on the solid that the rows speak of, as shares of its size from its centre.
        normals: the directions in which the gaps are measured.
        deviations: the gap that noise alone would typically make.
        used: false where a row says nothing: a ray beside the solid, or a hidden outline within it.
        wrong: where the evidence contradicts the solid.
        depth_count: how many of the rows are depths.
    """

    gaps: Array
    points: Array
    normals: Array
    deviations: Array
    used: Array
    wrong: Array
    depth_count: int

    @property
    def misfit(self) -> float:
        """The share of the depths or of the outline that contradicts the solid, whichever is larger."""
        parts = self.wrong[: self.depth_count], self.wrong[self.depth_count :]
        return max(np.count_nonzero(part) / max(len(part), 1) for part in parts)

    @property
    def hollow(self) -> bool:
        """Whether a good share of the depths lie on surfaces that face inwards, as only a tray has."""
        inwards = np.einsum("ij,ij->i", self.normals, self.points) < 0
        return bool(np.mean((inwards & ~self.wrong)[: self.depth_count]) > thresholds.MAX_MISFIT)

    @property
    def cost(self) -> float:
        """The mean squared gap in deviations, with outliers capped. It is near 1 for a perfect fit."""
        squares = np.minimum((self.gaps / self.deviations) ** 2 * self.used, 16)
        return float(np.where(self.wrong & ~self.used, 16, squares).mean())


def residuals(solid: Solid, patch: Patch) -> Residuals:
    hull, size = polytope(solid.shape), np.array(solid.shape.size)
    eye, rotation = solid.pose.local(patch.eye), solid.pose.rotation
    rays, outline = patch.rays @ rotation, patch.outline @ rotation
    facing = hull.normals @ (eye / size) > hull.offsets
    if not facing.any():  # The camera is inside, which contradicts everything.
        facing = hull.normals[:, 2] > 0
    slack = _FORM_ERROR * float(size.max()) if size.max() > 0.1 else 0.0

    hollow = solid.shape.kind is Kind.TRAY
    reach, normals = _first_hits(hull, facing, size, eye, rays, hollow, patch.depths)
    hits = (eye + rays * reach[:, None]) / size
    approach = -np.einsum("ij,ij->i", normals, rays)
    depth_gaps = (reach - patch.depths) * approach
    depth_deviations = patch.noise * np.maximum(approach, _GRAZING) + slack / 2
    beside = np.abs(hits * size) - size / 2 if len(hull.offsets) == 6 else None
    if beside is None:
        scaled = hull.normals / size
        beside = (hits @ hull.normals.T - hull.offsets) / np.sqrt(np.einsum("ij,ij->i", scaled, scaled))
    on_solid = (beside > thresholds.OUTLINE_TOLERANCE * patch.pixel_size + slack) @ np.ones(
        beside.shape[1]
    ) == 0
    depth_wrong = ~on_solid | (np.abs(depth_gaps) > 2 * depth_deviations + thresholds.SURFACE_TOLERANCE)

    edge_gaps, edge_points, edge_normals = _silhouette(hull, facing, size, eye, outline)
    binding = patch.free | (edge_gaps > 0)
    edge_wrong = binding & (np.abs(edge_gaps) > thresholds.OUTLINE_TOLERANCE * patch.pixel_size + slack)
    edge_deviations = np.full(len(outline), _OUTLINE_NOISE * patch.pixel_size + slack / 2)
    return Residuals(
        np.concatenate([depth_gaps, edge_gaps]),
        np.concatenate([hits, edge_points / size]),
        np.concatenate([normals, edge_normals]),
        np.concatenate([depth_deviations, edge_deviations]),
        np.concatenate([on_solid, binding]),
        np.concatenate([depth_wrong, edge_wrong]),
        len(rays),
    )


def _first_hits(
    hull: Polytope, facing: Array, size: Array, eye: Array, rays: Array, hollow: bool, depths: Array
) -> tuple[Array, Array]:
    """The depth at which each ray enters the solid's planes, and the normal there."""
    normals = hull.normals / size
    lengths = np.sqrt(np.einsum("ij,ij->i", normals, normals))
    normals, offsets = normals / lengths[:, None], hull.offsets / lengths
    front, each = normals[facing], np.arange(len(rays))
    crossings = (offsets[facing] - front @ eye) / np.minimum(rays @ front.T, -1e-6)
    face = crossings.argmax(axis=1)
    reach, hit_normals = crossings[each, face], front[face]
    if not hollow:
        return reach, hit_normals
    # A ray through a tray's opening goes on to the inside of a wall or the floor. The rim is too thin to
    # tell by position which rays pass it, so each takes the surface that is nearer to its reading.
    walls, limits = normals[:-1], offsets[:-1] - WALL
    rate = rays @ walls.T
    crossings = np.where(rate > 1e-6, (limits - walls @ eye) / np.maximum(rate, 1e-6), np.inf)
    face = crossings.argmin(axis=1)
    inner = crossings[each, face]
    rim = (eye + rays * reach[:, None]) @ walls[:-1].T - limits[:-1]
    clear = rim.max(axis=1) < -WALL / 2
    through = (hit_normals[:, 2] > 0.5) & (inner > reach) & (clear | (depths > (reach + inner) / 2))
    through &= np.isfinite(inner)
    return np.where(through, inner, reach), np.where(through[:, None], -walls[face], hit_normals)


def _silhouette(hull: Polytope, facing: Array, size: Array, eye: Array, rays: Array) -> tuple[Array, ...]:
    """How far each ray passes outside the silhouette, the edge's point there, and the outward direction."""
    first, second = facing[hull.edge_faces].T
    ends = hull.edges[first != second] * size
    start, along = ends[:, 0] - eye, ends[:, 1] - ends[:, 0]
    sheets = start[:, [1, 2, 0]] * along[:, [2, 0, 1]] - start[:, [2, 0, 1]] * along[:, [1, 2, 0]]
    sheets *= (np.sign(sheets @ eye) / (np.sqrt(np.einsum("ij,ij->i", sheets, sheets)) + 1e-15))[:, None]
    angles = rays @ sheets.T
    edge = angles.argmax(axis=1)
    start, along = start[edge], along[edge]
    # Where the ray and the edge come closest.
    dot = lambda a, b: np.einsum("ij,ij->i", a, b)  # noqa: E731
    ray_ray, ray_edge, ray_start = dot(rays, rays), dot(rays, along), dot(rays, start)
    share = (ray_start * ray_edge - dot(start, along) * ray_ray) / (
        dot(along, along) * ray_ray - ray_edge**2 + 1e-15
    )
    share = np.clip(share, 0, 1)
    depth = (ray_start + share * ray_edge) / ray_ray
    return angles[np.arange(len(rays)), edge] * depth, eye + start + along * share[:, None], sheets[edge]
