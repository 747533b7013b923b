"""Finds the masks that show a colour which is not their object's, as when a small thing adjoins it."""

from __future__ import annotations

import numpy as np

from robostream_bt.geometry.colors import PALETTE
from robostream_bt.perception.chromaticity import could_be, could_be_one
from robostream_bt.perception.images import erode
from robostream_bt.perception.tokens import Observation

_FEWEST = 6  # pixels, away from any outline


def showing(seen: Observation, color: str) -> set[int]:
    """The indices of those tokens, for one of the twelve colour words."""
    rgb, on_objects = PALETTE[color], seen.labels > 0
    patches = np.zeros_like(on_objects)
    patches[on_objects] = could_be(seen.frame.color[on_objects].astype(np.float32).T, rgb)
    counts = np.bincount(seen.labels[erode(patches)], minlength=len(seen.tokens) + 1)[1:]
    found = np.flatnonzero(counts >= _FEWEST).tolist()
    return {index for index in found if not could_be_one(seen.tokens[index].rgb, rgb)}
