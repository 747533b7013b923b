"""Timed joint motion."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from robostream_bt.geometry import Array


@dataclass(frozen=True, eq=False)
class Trajectory:
    """Samples from rest to rest: ``times`` (N,) from 0, ``positions`` and ``velocities`` (N, joints)."""

    times: Array
    positions: Array
    velocities: Array

    @property
    def duration(self) -> float:
        return float(self.times[-1])

    def at(self, time: float) -> tuple[Array, Array]:
        """Positions and velocities at ``time``, held at the ends."""
        index = min(max(int(np.searchsorted(self.times, time)), 1), len(self.times) - 1)
        before, after = self.times[index - 1], self.times[index]
        share = min(max((time - before) / (after - before), 0.0), 1.0)
        weights, rows = np.array([1 - share, share]), slice(index - 1, index + 1)
        return weights @ self.positions[rows], weights @ self.velocities[rows]
