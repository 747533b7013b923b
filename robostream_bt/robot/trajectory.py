"""Timed joint motion."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from robostream_bt.geometry import Array

RAMP = 0.4  # s in which a motion that was stopped gathers its speed again
_SAMPLE = 0.02  # s
_KNOTS = 17


@dataclass(frozen=True, eq=False)
class Trajectory:
    """Samples from rest to rest: ``times`` (N,) from 0, ``positions`` and ``velocities`` (N, joints)."""

    times: Array
    positions: Array
    velocities: Array

    @property
    def duration(self) -> float:
        return float(self.times[-1])

    @cached_property
    def outline(self) -> Trajectory:
        """A few of its samples, evenly spread along the path. The journal keeps these, for a replay."""
        along = np.append(0.0, np.cumsum(np.linalg.norm(np.diff(self.positions, axis=0), axis=1)))
        knots = np.arange(len(along))
        if len(along) > _KNOTS:
            inner = np.searchsorted(along, np.linspace(0, along[-1], _KNOTS)[1:-1])
            knots = np.unique([0, *inner, len(along) - 1])
        positions = self.positions[knots]
        positions[1:-1] = positions[1:-1].round(4)
        return Trajectory(self.times[knots], positions, np.zeros_like(positions))

    def at(self, time: float) -> tuple[Array, Array]:
        """Positions and velocities at ``time``, held at the ends."""
        index = min(max(int(np.searchsorted(self.times, time)), 1), len(self.times) - 1)
        before, after = self.times[index - 1], self.times[index]
        share = min(max((time - before) / (after - before), 0.0), 1.0)
        weights, rows = np.array([1 - share, share]), slice(index - 1, index + 1)
        return weights @ self.positions[rows], weights @ self.velocities[rows]

    def slowed(self, share: float) -> Trajectory:
        """The same path at this share of the speed."""
        return Trajectory(self.times / share, self.positions, self.velocities * share)

    def remainder(self, positions: Array) -> Trajectory:
        """The rest of the path for an arm that was stopped on it at ``positions``, again from rest."""
        moments = np.append(np.arange(0, self.duration, _SAMPLE / 4), self.duration)
        reached = min(moments, key=lambda moment: float(np.abs(self.at(moment)[0] - positions).max()))
        times = np.linspace(0, duration := self.duration - reached + RAMP, round(duration / _SAMPLE) + 1)
        # The path's own clock speeds up from standstill, while the arm's small offset from the path fades.
        ramp = np.minimum(times / RAMP, 1)
        rate, rate_change = ramp**2 * (3 - 2 * ramp), 6 * ramp * (1 - ramp) / RAMP
        clock = reached + RAMP * ramp**3 * (1 - ramp / 2) + np.maximum(times - RAMP, 0)
        path, speeds = (np.array(rows) for rows in zip(*map(self.at, clock), strict=True))
        offset = positions - path[0]
        return Trajectory(
            times, path + np.outer(1 - rate, offset), speeds * rate[:, None] - np.outer(rate_change, offset)
        )
