"""How a frame follows from the last: what is as it was, what is news, and whether the view is blocked."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from robostream_bt.geometry import Array, Frame
from robostream_bt.perception import thresholds
from robostream_bt.perception.images import pixels_by_label
from robostream_bt.perception.outlines import overlap
from robostream_bt.perception.tokens import Observation
from robostream_bt.perception.view import clean_depth


def still_masks(before: Observation, frame: Frame) -> list[Array]:
    """For each object of an earlier observation that has stayed as it was, its pixels that still show it."""
    if before.frame.depth.shape != frame.depth.shape or before.frame.color.shape != frame.color.shape:
        return []
    masks, frame = [], before.aligned(frame)
    for pixels in pixels_by_label(before.labels):
        if len(still := _unchanged(pixels, before.frame, frame)):
            masks.append(np.zeros(before.labels.shape, bool))
            masks[-1].put(still, True)
    return masks


def has_news(seen: Observation, still: Sequence[Array]) -> bool:
    """Whether it shows something that is neither expected nor as it was."""
    expected = {sighting.token for sighting in seen.sightings.values()}
    return any(
        all(overlap(seen.labels == index + 1, mask) < thresholds.SAME_MASK for mask in still)
        for index in range(len(seen.tokens))
        if index not in expected
    )


def is_obstructed(seen: Observation) -> bool:
    """Whether most of the expected objects are behind something unknown."""
    unexplained = (s for s in seen.sightings.values() if s.blocker is None and s.token is None)
    return 2 * sum(s.blocked > thresholds.OBSTRUCTED for s in unexplained) > len(seen.sightings)


def _unchanged(pixels: Array, before: Frame, now: Frame) -> Array:
    old, new = (clean_depth(frame.depth.take(pixels)) for frame in (before, now))
    shift = (new - old) / np.maximum(old, 0.5) ** 2  # noise grows with the square of distance
    tint = now.color.reshape(-1, 3)[pixels].astype(np.float32) - before.color.reshape(-1, 3)[pixels]
    same = (old > 0) & (new > 0) & (np.abs(shift) < thresholds.STILL_DEPTH)
    same &= np.abs(tint).max(axis=1) < thresholds.STILL_COLOR
    # A thin, pale thing can go and change no pixel by more than noise does. The means show it.
    stayed = (
        same.mean() > thresholds.STILL_SHARE
        and abs(shift[same].mean()) < thresholds.STILL_MEAN_DEPTH
        and np.abs(tint[same].mean(axis=0)).max() < thresholds.STILL_MEAN_COLOR
    )
    return pixels[same & stayed]
