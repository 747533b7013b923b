"""The latest transforms of /tf and /tf_static, which is all that a fixed camera needs of TF."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np

from robostream_bt.geometry import Pose


class Transforms:
    def __init__(self) -> None:
        self._parents: dict[str, tuple[str, Pose]] = {}

    def add(self, stamped_transforms: Iterable[Any]) -> None:
        """As tf2 does, this ignores a leading slash, and a transform that is none."""
        for stamped in stamped_transforms:
            shift, turn = stamped.transform.translation, stamped.transform.rotation
            values = np.array([shift.x, shift.y, shift.z, turn.x, turn.y, turn.z, turn.w])
            if np.isfinite(values).all() and values[3:].any():
                parent = stamped.header.frame_id.lstrip("/")
                self._parents[stamped.child_frame_id.lstrip("/")] = parent, Pose.from_list(values)

    def pose(self, frame: str, within: str) -> Pose | None:
        """Where ``frame`` is, or None if nothing joins the two."""
        of_frame, of_within = self._ancestors(frame), self._ancestors(within)
        shared = next((name for name in of_frame if name in of_within), None)
        return None if shared is None else of_within[shared].inverse() @ of_frame[shared]

    def _ancestors(self, frame: str) -> dict[str, Pose]:
        """The frame's pose in itself and in each frame above it, nearest first."""
        frame = frame.lstrip("/")
        poses = {frame: Pose()}
        while frame in self._parents and self._parents[frame][0] not in poses:
            parent, step = self._parents[frame]
            poses[parent], frame = step @ poses[frame], parent
        return poses
