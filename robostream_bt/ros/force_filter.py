"""A noisy force reading, which may fail for a while, as the arm's contact limits need it."""

from __future__ import annotations

from collections import deque

import numpy as np

from robostream_bt.geometry import Array

_WINDOW, _RESTING = 0.03, 0.3  # s of readings for the present force, and for that at rest
_FEWEST = 3  # readings, whose median passes over one that is wild
_SIGMAS = 5.0  # by which the filtered force practically never strays by chance


class ForceFilter:
    """A Franka near a singularity gives a wrench of exactly zero, and mock hardware gives no numbers."""

    def __init__(self) -> None:
        self._readings: deque[tuple[float, Array]] = deque(maxlen=300)

    def add(self, time: float, wrench: Array) -> None:
        if np.isfinite(wrench).all() and wrench.any():
            self._readings.append((time, wrench[:3]))
        else:
            self._readings.clear()

    @property
    def force(self) -> Array | None:
        """None while it is unknown."""
        latest = _within(list(self._readings), _WINDOW)
        return np.median(latest, axis=0) if len(latest) >= _FEWEST else None

    @property
    def noise(self) -> float:
        """The change (N) that chance can give between two values of ``force``.

        From the steps between readings, so that a force that rises steadily counts for little.
        """
        if len(readings := list(self._readings)) < _FEWEST:  # Another thread adds to them.
            return 0.0
        steps = np.diff(_within(readings, _RESTING), axis=0)
        spread = np.linalg.norm(np.median(np.abs(steps - np.median(steps, axis=0)), axis=0))
        return float(_SIGMAS * spread / np.sqrt(min(len(_within(readings, _WINDOW)), 2 * _FEWEST)))


def _within(readings: list[tuple[float, Array]], seconds: float) -> Array:
    count = sum(time > readings[-1][0] - seconds for time, _ in readings)
    return np.array([force for _, force in readings[-max(count, _FEWEST) :]])
