"""Fit a body of several primitives whose places and sizes follow from a few numbers."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from robostream_bt.geometry import Array, Solid
from robostream_bt.perception.fitting.patch import Patch
from robostream_bt.perception.fitting.residuals import Residuals, combined, placed
from robostream_bt.perception.thresholds import MAX_MISFIT

#: An angle is given to a form as how far it moves a point this far out (m), so that all numbers are lengths.
LEVER = 0.05
_ITERATIONS = 9
_LINEAR = 4  # iterations for which the pieces move in proportion to the numbers
_STALLED = 0.96  # A step that leaves more than this share of the cost is the last.
_NO_WORSE = 1.2  # times the cost, for a body with fewer pieces
_NUDGE = 1e-4  # m, for derivatives
_MAX_STEP, _CONVERGED = 0.008, 0.0004  # m
_START_DEVIATION, _FLOOR_DEVIATION = 0.004, 0.0001  # m, of the priors


@dataclass(frozen=True, eq=False)
class Form:
    """A family of bodies, and one member of it.

    Attributes:
        build: gives the pieces, in the base frame.
        pruned: gives the numbers without those of any piece that has proved needless.
    """

    build: Callable[[Array], Sequence[Solid]]
    numbers: Array
    pruned: Callable[[Array], Array] = np.asarray

    @cached_property
    def pieces(self) -> Sequence[Solid]:
        return self.build(self.numbers)

    def against(self, patch: Patch) -> Residuals:
        return combined([placed(piece, patch) for piece in self.pieces])


def refined(start: Form, patch: Patch, floor: float | None = None) -> tuple[Form, Residuals]:
    """The member that fits best near ``start``, by robust Gauss-Newton on depths and outline.

    Args:
        floor: the z on which its lowest piece stands, if that is known.
    """
    form, found = start, start.against(patch)
    best, stay = (form, found), np.eye(len(start.numbers)) / _START_DEVIATION
    for iteration in range(_ITERATIONS):
        errors = found.gaps / found.deviations / (3 * max(1.0, 4.0 / 2**iteration))
        weights = found.used / (found.deviations * (1 + errors**2))
        if iteration % _LINEAR == 0:
            changes = _changes(form)
        closing, rising = _derivatives(form, changes, found)
        rows = [closing * weights[:, None], stay]
        targets = [found.gaps * weights, stay @ (start.numbers - form.numbers)]
        if floor is not None:
            rows.append(rising[None] / _FLOOR_DEVIATION)
            targets.append(np.array([floor - min(piece.bottom for piece in form.pieces)]) / _FLOOR_DEVIATION)
        system = np.concatenate(rows)
        step = np.linalg.solve(system.T @ system, system.T @ np.concatenate(targets))
        form = replace(form, numbers=form.numbers + step.clip(-_MAX_STEP, _MAX_STEP))
        before, found = found.cost, form.against(patch)
        best = min(best, (form, found), key=lambda pair: pair[1].cost)
        if iteration > 1 and (np.abs(step).max() < _CONVERGED or found.cost > _STALLED * before):
            break
    fewer = best[0].pruned(best[0].numbers)
    if len(fewer) < len(start.numbers) and best[1].misfit < 2 * MAX_MISFIT:
        simpler = refined(replace(start, numbers=fewer), patch, floor)
        return simpler if simpler[1].cost < _NO_WORSE * best[1].cost else best
    return best


def _changes(form: Form) -> Array:
    """How the frame of each piece changes with each number."""
    nudged = [_frames(form.build(numbers)) for numbers in form.numbers + _NUDGE * np.eye(len(form.numbers))]
    return (np.array(nudged) - _frames(form.pieces)) / _NUDGE


def _derivatives(form: Form, changes: Array, found: Residuals) -> tuple[Array, Array]:
    """How each gap closes with each number, and how the body's lowest point rises."""
    lowest = int(np.argmin([piece.bottom for piece in form.pieces]))
    corners = form.pieces[lowest].vertices
    points = np.vstack([found.points, corners[corners[:, 2] < corners[:, 2].min() + _NUDGE].mean(axis=0)])
    normals, owners = np.vstack([found.normals, (0, 0, 1)]), np.append(np.asarray(found.owners), lowest)
    rows = np.empty((len(points), len(changes)))
    for index, frame in enumerate(_frames(form.pieces)):
        own = owners == index
        unit = np.linalg.solve(frame[:, :3], (points[own] - frame[:, 3]).T).T
        moves = np.column_stack([unit, np.ones(len(unit))]) @ changes[:, index].transpose(0, 2, 1)
        rows[own] = np.einsum("npk,pk->pn", moves, normals[own])
    return rows[:-1], rows[-1]


def _frames(pieces: Sequence[Solid]) -> Array:
    """For each piece, the 3×4 map from a shape of unit size at the origin to it."""
    frames = np.empty((len(pieces), 3, 4))
    for frame, piece in zip(frames, pieces, strict=True):
        frame[:, :3], frame[:, 3] = piece.pose.rotation * piece.shape.size, piece.center
    return frames
