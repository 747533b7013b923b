"""A policy that needs no weights: it lifts what is red. docs/guides/extend-it.md runs it."""

import numpy as np

STRIDE, ROWS = 0.01, 12  # m in one action, and actions in one chunk


class LiftRed:
    def reset(self):
        self.target = None

    def act(self, percept):
        if self.target is None:  # Later the hand hides it.
            self.target = middle_of_red(next(iter(percept.frames.values())))
        offset = self.target - percept.tool.position
        if percept.width < 0.06:
            return [[0, 0, STRIDE, 0, 0, 0, 0]] * ROWS
        if np.linalg.norm(offset) < 0.004:
            return [[0, 0, 0, 0, 0, 0, 0]]
        if np.linalg.norm(offset[:2]) > 0.003:
            offset[2] = 0  # first over it, and then down
        step = offset / max(ROWS, np.linalg.norm(offset) / STRIDE)
        return [[*step, 0, 0, 0, 1]] * ROWS


def middle_of_red(frame):
    red, green, _ = frame.color.transpose(2, 0, 1).astype(int)
    mask = (red > 3 * green) & (frame.depth > 0)
    points = frame.camera_to_base.apply(frame.intrinsics.rays[mask] * frame.depth[mask, None])
    top = points[points[:, 2] > np.quantile(points[:, 2], 0.9) - 0.005]
    return np.median(top, axis=0) * (1, 1, 0.5)
