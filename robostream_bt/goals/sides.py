"""Left, right, front and back, as the camera's picture shows them."""

from __future__ import annotations

import numpy as np

from robostream_bt.geometry import Array, Pose

#: To be on one side of something: at least this far (m) that way, and at most twice as far off that line.
SIDE_DISTANCE = 0.02
SIDES = {"left_of": (-1, 0), "right_of": (1, 0), "in_front_of": (0, -1), "behind": (0, 1)}
#: The relations that put their first object beside others.
BESIDE = ("near", "between", *SIDES)


def side_direction(camera: Pose, side: str) -> Array:
    """The level unit vector that points to that side in the camera's picture."""
    x, y = camera.rotation[:2, 0] / np.linalg.norm(camera.rotation[:2, 0])
    return np.array(SIDES[side]) @ np.array([[x, y], [-y, x]])


def on_side(camera: Pose, side: str, centers: Array, reference: Array) -> Array:
    """Which of the (..., 3) centres lie on that side of the reference, on the table and in the picture."""
    x, y = side_direction(camera, side)
    offset = centers[..., :2] - reference[:2]
    along, across = offset @ (x, y), np.abs(offset @ (-y, x))
    seen, anchor = camera.local(centers), camera.local(reference)
    shift = (seen[..., 0] / seen[..., 2] - anchor[0] / anchor[2]) * SIDES[side][0]
    return (along >= SIDE_DISTANCE) & (across <= 2 * along) & (shift >= 0)
