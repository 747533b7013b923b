"""Move and resize a solid until it lies on a patch: robust Gauss-Newton on depths and outline together.

The unknowns are a shift along the solid's own axes, a change of its size, and a turn about the vertical.
Nothing tilts, so what starts level stays exactly level.
"""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from robostream_bt.geometry import Array, Kind, Pose, Solid
from robostream_bt.perception import thresholds
from robostream_bt.perception.patch import Patch
from robostream_bt.perception.residuals import Residuals, residuals

_ITERATIONS = 8
_CONVERGED = 0.0003  # m
_MAX_STEP = 0.015  # m
_MIN_SIZE = 0.004  # m
_START_DEVIATION, _WRAP_DEVIATION, _FIXED = 0.006, 0.002, 1e-5  # m, of the three kinds of prior
_LEVER = 0.03  # m; a turn is measured by how far it moves a point this far out

#: How each side of the bounding box (-x, -y, -z, +x, +y, +z) moves outwards with the unknowns.
_SIDES = np.hstack([np.vstack([-np.eye(3), np.eye(3)]), np.vstack([np.eye(3)] * 2) / 2, np.zeros((6, 1))])


@dataclass(frozen=True, eq=False)
class Fit:
    """A solid, and how well it explains a patch.

    Attributes:
        misfit: the share of the evidence that contradicts it.
        cost: near 1 for a perfect fit; for choosing between shapes.
        measured: whether the view fixes each side: the four upright ones together, the bottom, the top.
    """

    solid: Solid
    misfit: float
    cost: float
    measured: tuple[bool, bool, bool] = (False, False, False)

    @property
    def explains(self) -> bool:
        return self.misfit <= thresholds.MAX_MISFIT

    @property
    def whole(self) -> bool:
        return all(self.measured)


def align(start: Solid, patch: Patch, resize: bool, floor: float | None = None) -> Fit:
    """The solid nearest to ``start`` that fits the patch best.

    Args:
        resize: whether its size is unknown too.
        floor: the z at which its bottom is known to be, if it is.
    """
    solid, basis = start, _basis(start, resize)
    travelled = np.zeros(7)
    for iteration in range(_ITERATIONS):
        found = residuals(solid, patch)
        rows, targets = _evidence(solid, found, leniency=max(1.0, 4.0 / 2**iteration))
        prior_rows, prior_targets = _priors(solid, patch, found, travelled, resize, floor)
        system = np.concatenate([rows, prior_rows]) @ basis
        step = basis @ np.linalg.solve(system.T @ system, system.T @ np.concatenate([targets, prior_targets]))
        length = float(np.abs(step).max())
        step *= min(1.0, _MAX_STEP / max(length, 1e-9))
        solid, travelled = _stepped(solid, step), travelled + step
        if length < _CONVERGED:
            break
    else:
        found = residuals(solid, patch)
    measured = _measured(solid, patch, found, basis, floor) if resize else (False, False, False)
    return Fit(solid, found.misfit, found.cost, measured)


def _basis(solid: Solid, resize: bool) -> Array:
    """Columns that span the changes which the shape allows."""
    changes, shape = np.eye(7), solid.shape
    columns = [changes[0], changes[1], changes[2], changes[6]]
    if resize:
        columns += [changes[3] + changes[4]] if shape.round else [changes[3], changes[4]]
        columns += [] if shape.kind is Kind.MARKER else [changes[5]]
    return np.column_stack(columns)


def _evidence(solid: Solid, found: Residuals, leniency: float) -> tuple[Array, Array]:
    """Weighted rows that say how each gap closes with the unknowns, and the gaps."""
    errors = found.gaps / found.deviations
    weights = found.used / (found.deviations * (1 + (errors / (3 * leniency)) ** 2))
    x, y, z = solid.pose.rotation[2] / _LEVER
    swing = (found.points * solid.shape.size) @ np.array([[0, z, -y], [-z, 0, x], [y, -x, 0]])
    rows = np.empty((len(weights), 7))
    rows[:, :3], rows[:, 3:6] = found.normals, found.normals * found.points
    rows[:, 6] = 0 if _spins_freely(solid) else np.einsum("ij,ij->i", swing, found.normals)
    return rows * weights[:, None], found.gaps * weights


def _priors(
    solid: Solid, patch: Patch, found: Residuals, travelled: Array, resize: bool, floor: float | None
) -> tuple[Array, Array]:
    """What holds where the evidence says nothing: stay put, stand on the floor, and claim no hidden bulk."""
    stay = np.vstack([_SIDES, np.eye(7)[6]]) / _START_DEVIATION
    rows, targets = [stay], [-stay @ travelled]
    if floor is not None:
        rows.append(_bottom_row(solid)[None] / _FIXED)
        targets.append(np.array([solid.bottom - floor]) / _FIXED)
    on_surface = found.points[: found.depth_count][~found.wrong[: found.depth_count]]
    if resize and len(on_surface):
        size, eye = np.array(solid.shape.size), solid.pose.local(patch.eye)
        # A side that faces the camera and is not seen touches something, and ends where the pixels end.
        facing = np.concatenate([-eye, eye]) > np.tile(size, 2) / 2
        spare = (0.5 - np.concatenate([-on_surface.min(axis=0), on_surface.max(axis=0)])) * np.tile(size, 2)
        rows.append(_SIDES[facing] / _WRAP_DEVIATION)
        targets.append(-spare[facing] / _WRAP_DEVIATION)
    return np.concatenate(rows), np.concatenate(targets)


def _measured(
    solid: Solid, patch: Patch, found: Residuals, basis: Array, floor: float | None
) -> tuple[bool, bool, bool]:
    """Which sides the evidence alone pins down. An outline against something in front does not count."""
    certain = np.concatenate([np.ones(found.depth_count, bool), patch.free]) & ~found.wrong
    # Where a face is seen edge on or in a sliver, its few rows may be strays from its neighbour.
    rows = _evidence(solid, found, leniency=1.0)[0][certain]
    if floor is not None:
        rows = np.vstack([rows, _bottom_row(solid) / _FIXED])
    system, sides = rows @ basis, _SIDES @ basis
    covariance = np.linalg.inv(system.T @ system + np.eye(basis.shape[1]))
    known = np.einsum("ij,jk,ik->i", sides, covariance, sides) < thresholds.TRUSTED_SIZE**2
    up = np.concatenate([-solid.pose.rotation[2], solid.pose.rotation[2]])
    return bool(known[np.abs(up) < 0.5].all()), bool(known[up.argmin()]), bool(known[up.argmax()])


def _bottom_row(solid: Solid) -> Array:
    """How far the bottom sinks with the unknowns."""
    up = solid.pose.rotation[2]
    return np.concatenate([-up, np.abs(up) / 2, [0]])


def _spins_freely(solid: Solid) -> bool:
    return solid.shape.round and abs(solid.pose.rotation[2, 2]) > 0.99


def _stepped(solid: Solid, step: Array) -> Solid:
    pose = Pose(solid.pose.apply(step[:3]), solid.pose.rotation).turned(step[6] / _LEVER)
    size = np.array(solid.shape.size)
    if not step[3:6].any():
        return Solid(solid.shape, pose)
    x, y, z = np.maximum(size + step[3:6], np.minimum(size, _MIN_SIZE))
    return Solid(replace(solid.shape, size=(x, y, z)), pose)
