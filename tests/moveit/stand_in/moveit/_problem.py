"""What both planners need of one request."""

import numpy as np

SAMPLING_TIME = 0.1  # s: Pilz's sampling_time and TOTG's resample_dt


class Refusal(Exception):
    """Its argument is the name of a MoveItErrorCodes constant."""


class Problem:
    def __init__(self, scene, group, state, options):
        self.scene, self.group, self.state, self.options = scene, group, state, options
        self.model = scene.robot_model
        self.joints = self.model._groups[group].active_joint_model_names
        self.start = self.vector(state)
        limits = [self.model._limits[name] for name in self.joints]
        self.lower, self.upper, self.velocity, self.acceleration = (
            np.array([getattr(limit, key) for limit in limits])
            for key in ("lower", "upper", "velocity", "acceleration")
        )

    def vector(self, state):
        return np.array([state._positions[name] for name in self.joints])

    def named(self, vector):
        return self.state._positions | dict(zip(self.joints, vector, strict=True))

    def within_bounds(self, vector):
        return bool(np.all((vector >= self.lower) & (vector <= self.upper)))

    def collides(self, vector, itself_only=False):
        return self.scene._collides(self.named(vector), self.state._attached, self.group, itself_only)


def trapezoid(length, speed, acceleration):
    """The duration, and the share of the way at a time."""
    length = max(length, np.finfo(float).eps)
    ramp = min(speed / acceleration, np.sqrt(length / acceleration))
    duration = length / (acceleration * ramp) + ramp

    def share(time):
        rising, falling = np.clip(time, 0, ramp), np.clip(duration - time, 0, ramp)
        cruising = np.clip(time, ramp, duration - ramp) - ramp
        return acceleration * ((rising**2 + ramp**2 - falling**2) / 2 + ramp * cruising) / length

    return duration, share


def sample_times(duration):
    return np.append(np.arange(0, duration - 1e-5, SAMPLING_TIME), duration)
