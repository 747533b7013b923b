"""The ways in which a phase can end other than planned."""

from __future__ import annotations

from robostream_bt.planning import Lift, Move
from robostream_bt.robot import Trajectory


class Mishap(Exception):
    """A phase did not go as planned. ``outcome`` is the step's."""

    def __init__(self, outcome: str, reason: str) -> None:
        super().__init__(reason)
        self.outcome = outcome


class Collision(Mishap):
    """The arm has met something on this motion that it was not to meet, and still bears on it."""

    def __init__(self, reason: str, phase: Move | Lift, trajectory: Trajectory) -> None:
        super().__init__("blocked", reason)
        self.phase, self.trajectory = phase, trajectory
