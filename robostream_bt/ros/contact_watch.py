"""Decides, from the force on the tool, when one motion must stop."""

from __future__ import annotations

from enum import Enum, auto
from typing import Protocol

import numpy as np

from robostream_bt.geometry import Array
from robostream_bt.robot import Robot
from robostream_bt.ros.config import RosConfig

#: The share of the arm's own thresholds at which a motion is stopped, so that it is at rest before a reflex.
HEADROOM = 0.7
_REWEIGH = 0.05  # rad of free motion after which efforts count afresh, as the arm's weight shifts
_RISE = 1.0  # N by which a force past the thresholds' share must have grown, so that the arm can back off


class Feeling(Enum):
    NOTHING = auto()
    CONTACT = auto()  # the force has changed by the motion's limit
    CEILING = auto()  # it has not, but is near the arm's own thresholds
    NUMB = auto()  # it is unknown


class ForceSense(Protocol):
    @property
    def positions(self) -> Array: ...
    @property
    def noise(self) -> float: ...

    def load(self) -> Array | None:
        """The force on the tool, or the joints' efforts; None while it is unknown."""


class ContactWatch:
    """``free`` says that the motion is to meet nothing."""

    def __init__(self, sense: ForceSense, config: RosConfig, robot: Robot, limit: float, free: bool) -> None:
        self._sense, self._config, self._robot, self._free = sense, config, robot, free
        self._noise = sense.noise
        self._limit = max(limit + config.contact_margin, self._noise)
        self._start, self._weighed_at = sense.load(), sense.positions

    def feel(self) -> Feeling:
        load, positions = self._sense.load(), self._sense.positions
        if load is None:
            return Feeling.NUMB
        start = self._start = load if self._start is None else self._start
        change = load - start
        if self._config.contact == "effort":
            change = np.linalg.lstsq(self._robot.jacobian(positions)[1].T, change, rcond=None)[0][:3]
            if self._free and np.abs(positions - self._weighed_at).max() > _REWEIGH:
                self._start, self._weighed_at = load, positions
        if self._config.contact == "effort" or self._config.driver == "ur":
            load, start = change, 0 * change  # Efforts have the arm's weight in them, and a sensor its bias.
        if np.linalg.norm(change) > self._limit:
            return Feeling.CONTACT
        growing = np.linalg.norm(load) > np.linalg.norm(start) + _RISE + self._noise
        blind = self._free and self._config.contact == "effort"  # They include its inertia too.
        return (
            Feeling.CEILING if growing and not blind and self._is_near(load, positions) else Feeling.NOTHING
        )

    def _is_near(self, force: Array, positions: Array) -> bool:
        config = self._config
        if config.collision_force is None:
            return False
        if np.linalg.norm(force) > HEADROOM * config.collision_force:
            return True
        if config.driver != "franka" or len(config.collision_torques) != len(positions):
            return False
        torques = force @ self._robot.jacobian(positions)[1][:3]
        return bool(np.any(np.abs(torques) > HEADROOM * np.array(config.collision_torques)))
