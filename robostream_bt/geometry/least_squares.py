"""Robust least squares for registration, where points are matched anew after every step.

SciPy's ``least_squares`` needs the same residuals throughout, and has no loss that ignores an outlier.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from robostream_bt.geometry.pose import Array


@dataclass(frozen=True, eq=False)
class Residuals:
    """``jacobian`` has a row for each of the ``values``, and a column for each parameter."""

    values: Array
    jacobian: Array

    def normal_equations(self, cutoff: float, damping: float) -> tuple[Array, Array]:
        """With Tukey's weights, which leave out any residual beyond ``cutoff``.

        The damping holds still a direction that no residual shows, such as along a flat face.
        """
        weighted = self.jacobian.T * np.clip(1 - (self.values / cutoff) ** 2, 0, None) ** 2
        return weighted @ self.jacobian + damping * np.eye(len(weighted)), -weighted @ self.values

    def step(self, cutoff: float, damping: float) -> Array:
        return np.linalg.solve(*self.normal_equations(cutoff, damping))


Estimate = TypeVar("Estimate")
Measured = TypeVar("Measured", bound=Residuals)


def robust_fit(
    estimate: Estimate,
    measure: Callable[[Estimate, float], Measured],
    moved: Callable[[Estimate, Array], Estimate],
    cutoffs: Sequence[float],
    damping: float,
    tolerance: float,
) -> tuple[Estimate, Measured]:
    """Gauss-Newton, with at most one step for each cutoff. Gives the estimate and the last residuals.

    Args:
        measure: the residuals of an estimate, at a cutoff.
        moved: the estimate after a step in its parameters.
        tolerance: at the last cutoff, it stops once no parameter moves by as much.
    """
    for cutoff in cutoffs:
        residuals = measure(estimate, cutoff)
        estimate = moved(estimate, step := residuals.step(cutoff, damping))
        if cutoff == cutoffs[-1] and np.abs(step).max() < tolerance:
            break
    return estimate, residuals
