"""What each ray of a fixed lens meets, cast again only where something has moved."""

from __future__ import annotations

from itertools import product

import mujoco
import numpy as np
from scipy import ndimage

from robostream_bt.geometry import Array, Intrinsics, Pose

HORIZON = 100.0  # m, beyond which a ray meets nothing
MOVING, STILL = (np.eye(6, dtype=np.uint8)[group] for group in (0, 2))
_CORNERS = np.array(list(product((-1, 1), repeat=3)))


def cast(view: mujoco.MjData, origin: Array, rays: Array, groups: Array) -> tuple[Array, Array, Array]:
    """The geom, depth and normal that each ray meets. The geom is -1 where it meets none."""
    count = len(rays)
    geoms, depth, normals = np.empty(count, np.int32), np.empty(count), np.empty(3 * count)
    mujoco.mj_multiRay(
        view.model, view, origin, rays.ravel(), groups, True, -1, geoms, depth, normals, count, HORIZON
    )
    return geoms, depth, normals.reshape(-1, 3)


class Raster:
    """The robot and the objects, as one lens sees them. Its arrays have a row for each pixel.

    Attributes:
        geoms: -1 where there is none.
        depth: along the lens's axis, and ``HORIZON`` where there is no geom.
        covered: (height, width), the pixels that any geom's box may cover.
    """

    def __init__(self, view: mujoco.MjData, lens: Intrinsics, pose: Pose) -> None:
        self._view, self.lens, self.pose = view, lens, pose
        self.rays = lens.rays.reshape(-1, 3).astype(float) @ pose.rotation.T
        self.geoms, self.depth = np.full(len(self.rays), -1), np.full(len(self.rays), HORIZON)
        self.normals = np.zeros_like(self.rays)
        self.covered = np.zeros((lens.height, lens.width), bool)
        self._drawn = np.flatnonzero(view.model.geom_group == 0)
        self._poses = np.full((len(self._drawn), 12), np.nan)  # each geom's, when it was last drawn
        self._windows = [(slice(0), slice(0))] * len(self._drawn)

    def update(self) -> None:
        """Bring it up to date with the view."""
        stale = self._moved()
        self.covered[:] = False
        for window in self._windows:
            self.covered[window] = True
        left = np.flatnonzero(stale & ~self.covered)
        self.geoms[left], self.depth[left] = -1, HORIZON
        pixels = np.flatnonzero(stale & self.covered)
        geoms, depth, normals = cast(self._view, self.pose.position, self.rays.take(pixels, axis=0), MOVING)
        self.geoms[pixels], self.normals[pixels] = geoms, normals
        self.depth[pixels] = np.where(geoms < 0, HORIZON, depth)

    def clumps(self) -> list[tuple[slice, slice]]:
        """The box around each connected part of what is ``covered``."""
        rows, columns = (
            np.unique(
                [
                    0,
                    *(
                        end
                        for window in self._windows
                        for end in (window[axis].start or 0, window[axis].stop)
                    ),
                    size,
                ]
            )
            for axis, size in enumerate(self.covered.shape)
        )
        cells = self.covered[
            np.ix_(rows[:-1], columns[:-1])
        ]  # Between two edges of windows, nothing changes.
        return [
            (slice(rows[down.start], rows[down.stop]), slice(columns[right.start], columns[right.stop]))
            for down, right in ndimage.find_objects(ndimage.label(cells)[0])
        ]

    def _moved(self) -> Array:
        """The pixels that geoms have left or reached since the last time."""
        stale, view = np.zeros_like(self.covered), self._view
        poses = np.hstack([view.geom_xpos[self._drawn], view.geom_xmat[self._drawn]])
        moved = np.flatnonzero((poses != self._poses).any(axis=1))
        boxes, turns = view.model.geom_aabb[self._drawn[moved], None], poses[moved, 3:].reshape(-1, 3, 3)
        corners = (boxes[..., :3] + _CORNERS * boxes[..., 3:]) @ turns.swapaxes(1, 2) + poses[moved, None, :3]
        for index, window in zip(moved, self.lens.windows(self.pose.local(corners), margin=2), strict=True):
            stale[self._windows[index]] = stale[window] = True
            self._windows[index] = window
        self._poses = poses
        return stale
