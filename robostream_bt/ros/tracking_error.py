"""What measured joint positions say of a motion."""

from __future__ import annotations

import numpy as np

from robostream_bt.geometry import Array


class Stillness:
    """For how many ``seconds`` some values have stayed within a tolerance."""

    def __init__(self, tolerance: float) -> None:
        self._tolerance = tolerance
        self._anchor: tuple[float, Array] | None = None
        self.seconds = 0.0

    def see(self, time: float, values: Array) -> float:
        if self._anchor is None or np.abs(values - self._anchor[1]).max() > self._tolerance:
            self._anchor = time, values
        self.seconds = time - self._anchor[0]
        return self.seconds


def off_path(path: Array, positions: Array) -> Array:
    """Each joint's distance from the path's nearest point. Time plays no part: a controller may scale it."""
    starts, steps = path[:-1], np.diff(path, axis=0)
    along = ((positions - starts) * steps).sum(axis=1) / np.maximum((steps * steps).sum(axis=1), 1e-18)
    misses = np.abs(starts + np.clip(along, 0, 1)[:, None] * steps - positions)
    return misses[misses.max(axis=1).argmin()]
