"""Learns what is left of the camera's calibration error, from placed objects and from further cameras."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np

from robostream_bt.geometry import Array, Pose

_PRIOR = 0.003  # m: the usual error of a calibration
_NOISE = 0.0012  # m: of one placement and its measurement
_DRIFT = 0.0005  # m: how much the error differs from one part of the table to the next
#: What no placement shows fades back to the prior at this rate. Otherwise it would wander without bound.
_KEPT = (1 - (_DRIFT / _PRIOR) ** 2) ** 0.5
_MOUNT, _TILT = 0.0012, 0.004  # m, and m for each metre of its distance, by which a further camera errs
_ACCIDENT = 0.012  # m: a miss beyond this is no calibration error


@dataclass(eq=False)
class HandEye:
    """A Kalman filter on the horizontal offset from where the arm finds things to where the camera sees them.

    The fingers centre an object along the line they close on, but along the pads it keeps the error that
    it was picked with, and that error turns with the hand.
    """

    mean: Array = field(default_factory=lambda: np.zeros(2))
    covariance: Array = field(default_factory=lambda: np.eye(2) * _PRIOR**2)

    @property
    def offset(self) -> Array:
        return np.append(self.mean, 0.0)

    def doubt(self, pick: Pose, release: Pose) -> Array:
        """The covariance of where an object will end, as seen, if it is carried from one to the other."""
        return (effect := _effect(pick, release)) @ self.covariance @ effect.T

    def learn(self, pick: Pose, release: Pose, miss: Array) -> None:
        """Take in one placement: the tool's two poses, and the seen centre less the intended one."""
        if np.linalg.norm(miss) > _ACCIDENT:
            return
        effect = _effect(pick, release)
        mean, covariance = _KEPT * self.mean, _KEPT**2 * self.covariance + np.eye(2) * _DRIFT**2
        surprise = miss[:2] + effect @ (self.mean - mean)  # the motion allowed for the unfaded estimate
        gain = covariance @ effect.T @ np.linalg.inv(effect @ covariance @ effect.T + np.eye(2) * _NOISE**2)
        self.mean = mean + gain @ surprise
        self.covariance = (np.eye(2) - gain @ effect) @ covariance

    def cross_check(self, shift: Array, distance: float) -> None:
        """Take in how far from a further camera's positions the first one's are, for objects so far from it.

        That camera makes the same error each time, so it counts only until as much is known as it can tell.
        """
        variance = _MOUNT**2 + (_TILT * distance) ** 2
        if np.linalg.eigvalsh(self.covariance)[0] > 1.5 * variance:
            gain = self.covariance @ np.linalg.inv(self.covariance + np.eye(2) * variance)
            self.mean = self.mean + gain @ (shift[:2] - self.mean)
            self.covariance = (np.eye(2) - gain) @ self.covariance


def _effect(pick: Pose, release: Pose) -> Array:
    return np.eye(2) - release.rotation[:2, ::2] @ pick.rotation[:2, ::2].T
