"""The frames that show an object where it stands now, and which of two shapes they bear out."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto

import numpy as np

from robostream_bt.geometry import Array, Frame, Pose, Solid
from robostream_bt.geometry.surfaces import least_distance, raycast, signed_distance
from robostream_bt.memory.track import Track
from robostream_bt.perception import thresholds
from robostream_bt.perception.free_space import readings
from robostream_bt.perception.images import erode
from robostream_bt.perception.view import clean_depth

_KEPT = 6  # frames of further cameras
_STRIDE = 0.0025  # m between samples, and so the width of the outline that is left out
_MOST_ACROSS = 48  # samples
_PLAINLY = 0.6  # share of the other's misfit that the better shape stays under
_NOISE = 0.015  # share of the area in view that even the true shape may get wrong
_LEAST_SHOWN = thresholds.SMALLEST**2
_OMISSION = 2.0  # times as bad as to fill empty space, since the hand would meet what is left out


class Preference(Enum):
    NEW = auto()
    EITHER = auto()
    KNOWN = auto()


@dataclass(frozen=True, eq=False)
class Keyframe:
    """A frame, with its camera's pose in the first camera's reckoning."""

    frame: Frame
    camera: Pose
    table_height: float

    def sample(self, corners: Array, stride: float = _STRIDE) -> Samples:
        """The readings in the part of the picture that holds these points."""
        lens, local = self.frame.intrinsics, self.camera.local(corners)
        rows, columns = lens.window(local, margin=2)
        pixel = max(float(local[:, 2].mean()), stride) / abs(lens.fx)
        across = max(rows.stop - rows.start, columns.stop - columns.start)
        step = max(1, round(stride / pixel), round(across * _STRIDE / stride / _MOST_ACROSS))
        grid = np.s_[rows.start : rows.stop : step, columns.start : columns.stop : step]
        rays = lens.rays[grid] @ self.camera.rotation.T
        return Samples(self, rays, clean_depth(self.frame.depth[grid]), (step * pixel) ** 2)

    def takes_in(self, solid: Solid) -> bool:
        """Whether all of it is within the picture."""
        return not np.isnan(readings(self.frame, self.camera, solid.vertices)[1]).any()

    def shows(self, solid: Solid, others: Sequence[Solid]) -> bool:
        """Whether anything stands in its place that is none of the others."""
        samples = self.sample(solid.vertices)
        return bool(samples.unclaimed(samples.on(solid), others).sum() * samples.area > _LEAST_SHOWN)


@dataclass(frozen=True, eq=False)
class Samples:
    """A grid of rays in the base frame, the depth along each, and the ``area`` (m²) that one stands for."""

    view: Keyframe
    rays: Array
    depth: Array
    area: float

    @property
    def points(self) -> Array:
        return (self.view.camera.position + self.rays * self.depth[..., None]).reshape(-1, 3)

    @property
    def errors(self) -> Array:
        """How far from a surface each of the ``points`` may be and still show it."""
        return thresholds.PRESENCE_TOLERANCE + thresholds.DEPTH_NOISE * self.depth.ravel() ** 2

    def on(self, solid: Solid) -> Array:
        """Which of the points lie on it or in it, and are no part of the table."""
        points, errors = self.points, self.errors
        raised = (self.depth.ravel() > 0) & (points[:, 2] > self.view.table_height + errors)
        raised[raised] = signed_distance(solid, points[raised]) < errors[raised]
        return raised

    def unclaimed(self, chosen: Array, others: Sequence[Solid]) -> Array:
        """Those of the chosen points that show none of the other objects."""
        left, errors = chosen.copy(), self.errors[chosen]
        left[chosen] = least_distance(others, self.points[chosen], errors.max(initial=0.0)) > errors
        return left

    def past(self, solid: Solid) -> Array:
        """Which rays go right through it."""
        if not self.depth.size:
            return np.zeros(0, bool)
        surface = raycast(solid, self.view.camera.position, self.rays.reshape(-1, 3))
        inner = erode(np.isfinite(surface).reshape(self.depth.shape)).ravel()
        behind = inner & (self.depth.ravel() > surface + self.errors)
        # Along a face that it only grazes, a ray may end well behind the surface, and yet right by it.
        behind[behind] = np.abs(signed_distance(solid, self.points[behind])) > self.errors[behind]
        return behind


def preferred(views: Iterable[Keyframe], new: Solid, known: Solid, others: Sequence[Solid]) -> Preference:
    """Which shape the views bear out. One is wrong where they see through it, or see what it lacks."""
    misfits, shown = np.zeros(2), 0.0
    for view in views:
        samples = view.sample(np.vstack([new.vertices, known.vertices]))
        covered = [samples.on(solid) for solid in (new, known)]
        own = samples.unclaimed(covered[0] | covered[1], others)
        through = [samples.past(solid) for solid in (new, known)]
        omitted = [own & ~it for it in covered]
        misfits += samples.area * (np.sum(through, axis=1) + _OMISSION * np.sum(omitted, axis=1))
        shown += samples.area * np.count_nonzero(own | through[0] | through[1])
    if misfits.min() + _NOISE * shown >= _PLAINLY * misfits.max():
        return Preference.EITHER
    return Preference.NEW if misfits[0] < misfits[1] else Preference.KNOWN


class Keyframes:
    """The first camera's latest frame, and the last few of the further ones. None outlasts the process."""

    def __init__(self) -> None:
        self._first: list[tuple[Keyframe, dict[str, int]]] = []
        self._further: list[tuple[Keyframe, dict[str, int]]] = []

    def add(self, view: Keyframe, tracks: Mapping[str, Track], *, further: bool) -> None:
        """Call it once the tracks have taken the frame in."""
        entry = view, {id: track.moves for id, track in tracks.items()}
        if further:
            self._further = [*self._further, entry][-_KEPT:]
        else:
            self._first = [entry]

    def first(self, track: Track) -> list[Keyframe]:
        """If the object has not moved since."""
        return [view for view, moves in self._first if moves.get(track.id) == track.moves]

    def further(self, track: Track) -> list[Keyframe]:
        """Those since the object last moved."""
        return [view for view, moves in self._further if moves.get(track.id) == track.moves]
