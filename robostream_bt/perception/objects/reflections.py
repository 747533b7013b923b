"""A glossy table mirrors what stands on it, and such a patch of colour is no marker."""

from __future__ import annotations

import numpy as np

from robostream_bt.geometry import Kind
from robostream_bt.geometry.surfaces import raycast
from robostream_bt.perception.images import thinned
from robostream_bt.perception.objects.recognition import Match
from robostream_bt.perception.segmentation.relief import has_thickness

_SAMPLES = 60
_MIRRORED = 0.8  # share of its rays that go on from the table to an object


def without_reflections(matches: list[Match]) -> list[Match]:
    return [match for match in matches if not _is_reflection(match, matches)]


def _is_reflection(match: Match, everything: list[Match]) -> bool:
    if match.key is not None or match.fit.solid.shape.kind is not Kind.MARKER:
        return False
    view = match.item.view
    mirrored_eye = view.camera_pose.position - (0, 0, 2 * view.elevation)
    rays = view.rays(thinned(match.item.pixels, _SAMPLES)) * (1, 1, -1)
    meets = np.zeros(len(rays), bool)
    for other in everything:
        if other.fit.solid.shape.kind is not Kind.MARKER:
            meets |= np.isfinite(raycast(other.fit.solid, mirrored_eye, rays))
    return bool(meets.mean() > _MIRRORED) and not has_thickness(view, match.item.pixels)
