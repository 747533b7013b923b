"""RLBench's camera conventions, turned into ours."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np

from robostream_bt.geometry import Array, Frame, Intrinsics, Pose

#: CoppeliaSim's camera has x to the left and y up, which RLBench writes as negative focal lengths.
HALF_TURN = Pose(rotation=np.diag([-1.0, -1.0, 1.0]))
_FAR = 0.9999  # of the way to the far plane, from where a pixel has met nothing


def decode(color: Array, depth: Array, misc: Mapping[str, Any], base: Pose, camera: str = "front") -> Frame:
    """An observation's picture as a frame.

    Args:
        depth: from 0 at the near clipping plane to 1 at the far one.
        misc: the observation's ``misc``, with that camera's intrinsics, extrinsics, near and far.
        base: the robot's base frame in RLBench's world.
    """
    matrix, to_world, near, far = (
        misc[f"{camera}_camera_{part}"] for part in ("intrinsics", "extrinsics", "near", "far")
    )
    (fx, _, cx), (_, fy, cy), _ = np.asarray(matrix, float).tolist()
    metres = np.where(depth < _FAR, near + depth * (far - near), 0).astype(np.float32)
    lens = Intrinsics(depth.shape[1], depth.shape[0], -fx, -fy, cx, cy)
    return Frame(color, metres, lens, base.inverse() @ Pose.from_matrix(to_world) @ HALF_TURN)
