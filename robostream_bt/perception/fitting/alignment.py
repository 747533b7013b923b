"""Move and resize a solid until it lies on a patch: robust Gauss-Newton on depths and outline together.

The unknowns are a shift along the solid's own axes, a change of its size, and a turn about the vertical.
Nothing tilts, so what starts level stays exactly level.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cache
from typing import NamedTuple

import numpy as np

from robostream_bt.geometry import Array, Kind, Pose, Solid
from robostream_bt.perception import thresholds
from robostream_bt.perception.fitting.patch import Patch
from robostream_bt.perception.fitting.polytope import dots
from robostream_bt.perception.fitting.residuals import Residuals, residuals

_ITERATIONS = 8
_CONVERGED = 0.7  # A step below this share of the outline's deviation is the last.
_STALLED = 0.97  # So is one that leaves more than this share of the cost.
_STALLED_PRINTED = 0.88  # The same for printed objects, which are no exact shapes anyway.
_MAX_STEP = 0.015  # m
_MIN_SIZE = 0.004  # m
_START_DEVIATION, _WRAP_DEVIATION, _FLOOR_DEVIATION, _FIXED = 0.006, 0.002, 0.0005, 1e-5  # m, of the priors
_LEVER = 0.03  # m; a turn is measured by how far it moves a point this far out

#: How each side of the bounding box (-x, -y, -z, +x, +y, +z) moves outwards with the unknowns.
_SIDES = np.hstack([np.vstack([-np.eye(3), np.eye(3)]), np.vstack([np.eye(3)] * 2) / 2, np.zeros((6, 1))])
_STAY = np.vstack([_SIDES, np.eye(7)[6]]) / _START_DEVIATION


class Measured(NamedTuple):
    """Which of a solid's faces the view fixes."""

    sides: bool = False
    bottom: bool = False
    top: bool = False


@dataclass(frozen=True, eq=False)
class Fit:
    """A solid, and how well it explains a patch.

    Attributes:
        misfit: the share of the evidence that contradicts it.
        cost: near 1 for a perfect fit; for choosing between shapes.
        unseen_sides: the outward axes, in its own frame, of the upright sides that the view does not fix.
    """

    solid: Solid
    misfit: float
    cost: float
    measured: Measured
    unseen_sides: tuple[Array, ...] = ()

    @property
    def explains(self) -> bool:
        """A shadow can take a bite out of a marker's outline, which only its colour gives."""
        bitten = self.solid.shape.kind is Kind.MARKER and self.measured.sides
        return self.misfit <= thresholds.MAX_MISFIT * (1.5 if bitten else 1)

    @property
    def whole(self) -> bool:
        return all(self.measured)


def align(start: Solid, patch: Patch, resize: bool, floor: float | None = None) -> Fit:
    """The solid nearest to ``start`` that fits the patch best.

    Args:
        resize: whether its size is unknown too.
        floor: the z at which its bottom is known to be, if it is.
    """
    solid, basis = start, _basis(start.shape.kind, start.shape.round, resize)
    found, travelled = residuals(solid, patch), np.zeros(7)
    patience, stalled = (2, _STALLED) if patch.plain else (1, _STALLED_PRINTED)
    for iteration in range(_ITERATIONS):
        rows, targets = _evidence(solid, found, leniency=max(1.0, 4.0 / 2**iteration))
        prior_rows, prior_targets = _priors(solid, patch, found, travelled, resize, floor)
        curvature = basis.T @ (rows.T @ rows + prior_rows.T @ prior_rows) @ basis
        step = basis @ np.linalg.solve(curvature, (targets @ rows + prior_targets @ prior_rows) @ basis)
        length = float(np.abs(step).max())
        step *= min(1.0, _MAX_STEP / max(length, 1e-9))
        solid, travelled = _stepped(solid, step), travelled + step
        if length < _CONVERGED * found.deviations[-1]:
            break
        before, found = found, residuals(solid, patch)
        if iteration >= patience and found.cost > stalled * before.cost:
            break
    if not resize:
        return Fit(solid, found.misfit, found.cost, Measured())
    fixed, outward = _fixed_sides(solid, patch, found, basis, floor), _SIDES[:, :3]
    up = outward @ solid.pose.rotation[2]
    unseen = tuple(outward[~fixed & (np.abs(up) < 0.5)])
    measured = Measured(not unseen, bool(fixed[up.argmin()]), bool(fixed[up.argmax()]))
    return Fit(solid, found.misfit, found.cost, measured, unseen)


@cache
def _basis(kind: Kind, round: bool, resize: bool) -> Array:
    """Columns that span the changes which the shape allows."""
    changes = np.eye(7)
    columns = [changes[0], changes[1], changes[2], changes[6]]
    if resize:
        columns += [changes[3] + changes[4]] if round else [changes[3], changes[4]]
        columns += [] if kind is Kind.MARKER else [changes[5]]
    return np.column_stack(columns)


def _evidence(solid: Solid, found: Residuals, leniency: float) -> tuple[Array, Array]:
    """Weighted rows that say how each gap closes with the unknowns, and the gaps."""
    errors = found.gaps / found.deviations
    weights = found.used / (found.deviations * (1 + (errors / (3 * leniency)) ** 2))
    x, y, z = solid.pose.rotation[2] / _LEVER
    points, normals = found.points.T, found.normals.T
    rows = np.zeros((7, len(weights)))
    rows[:3], rows[3:6] = normals, normals * points / np.array(solid.shape.size)[:, None]
    if not _spins_freely(solid):
        rows[6] = dots(np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]]) @ points, normals)
    return (rows * weights).T, found.gaps * weights


def _priors(
    solid: Solid, patch: Patch, found: Residuals, travelled: Array, resize: bool, floor: float | None
) -> tuple[Array, Array]:
    """What holds where the evidence says nothing: stay put, stand on the floor, and claim no hidden bulk."""
    rows, targets = [_STAY], [-_STAY @ travelled]
    if floor is not None:
        # A marker or a tray's floor may lie between, unless it is one itself.
        deviation = _FIXED if solid.shape.kind in (Kind.MARKER, Kind.TRAY) else _FLOOR_DEVIATION
        row = _bottom_row(solid)
        bottom = solid.center[2] - row[3:6] @ solid.shape.size
        rows.append(row[None] / deviation)
        targets.append(np.array([bottom - floor]) / deviation)
    if resize and (on_surface := np.flatnonzero(~found.wrong[: found.depth_count])).size:
        # A side that faces the camera and is not seen touches something, and ends where the pixels end.
        outward, half = _SIDES[:, :3], _SIDES[:, 3:6] @ solid.shape.size
        facing = outward @ solid.pose.local(patch.eye) > half
        spare = half[facing] - (outward[facing] @ found.points.T.take(on_surface, axis=1)).max(axis=1)
        rows.append(_SIDES[facing] / _WRAP_DEVIATION)
        targets.append((patch.pixel_size / 2 - spare) / _WRAP_DEVIATION)
    return np.concatenate(rows), np.concatenate(targets)


def _fixed_sides(solid: Solid, patch: Patch, found: Residuals, basis: Array, floor: float | None) -> Array:
    """Which sides the evidence alone pins down. An outline against something in front does not count."""
    # Nor does a depth so near to an edge that it may belong to either face.
    inset = np.array(solid.shape.size)[:, None] / 2 - np.abs(found.points.T[:, : found.depth_count])
    mid_face = (inset < 2 * patch.pixel_size).sum(axis=0) < 2
    rows = _evidence(solid, found, leniency=1.0)[0].T * (
        np.concatenate([mid_face, patch.free]) & ~found.wrong
    )
    information, sides = rows @ rows.T, _SIDES @ basis
    if floor is not None:
        grounded = _bottom_row(solid) / _FIXED
        information += grounded[:, None] * grounded
    covariance = np.linalg.inv(basis.T @ information @ basis + np.eye(basis.shape[1]))
    return np.einsum("ij,jk,ik->i", sides, covariance, sides) < thresholds.TRUSTED_SIZE**2


def _bottom_row(solid: Solid) -> Array:
    """How far the bottom sinks with the unknowns."""
    up = solid.pose.rotation[2]
    reach = np.abs(up) / 2
    if solid.shape.round:  # However it has rolled, its side is a radius from its axis.
        reach[:2] = np.hypot(up[0], up[1]) / 4
    return np.concatenate([-up, reach, [0]])


def _spins_freely(solid: Solid) -> bool:
    return solid.shape.round and abs(solid.pose.rotation[2, 2]) > 0.99


def _stepped(solid: Solid, step: Array) -> Solid:
    pose = Pose(solid.pose.apply(step[:3]), solid.pose.rotation).turned(step[6] / _LEVER)
    size = np.array(solid.shape.size)
    if not step[3:6].any():
        return Solid(solid.shape, pose)
    x, y, z = np.maximum(size + step[3:6], np.minimum(size, _MIN_SIZE))
    return Solid(replace(solid.shape, size=(x, y, z)), pose)
