"""The sighting of an expected object, once the frame's tokens are known."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from robostream_bt.geometry import Array
from robostream_bt.geometry.surfaces import signed_distance
from robostream_bt.perception.chromaticity import color_of, other_shade
from robostream_bt.perception.sightings import Comparison, compare, is_bare_table
from robostream_bt.perception.thresholds import CONTACT, DEPTH_STEP
from robostream_bt.perception.tokens import Expectation, Sighting, Token
from robostream_bt.perception.view import View


def sighting_of(
    key: str,
    known: Expectation,
    view: View,
    labels: Array,
    tokens: Sequence[Token],
    keys: Sequence[str | None],
) -> Sighting:
    """The comparison of pixels, less those that belong to something else. ``keys[i]`` is ``tokens[i]``'s.

    The table or another object may show the right colour at the right depth. A cup's wall does so for the
    cube under it.
    """
    seen = compare(view, known)
    shown = labels.take(seen.pixels) - 1
    present, blocked, absent = seen.present & (shown >= 0), seen.blocked.copy(), seen.absent.copy()
    for index in np.unique(shown[present]):
        if not _may_be(tokens[index], known, claimed=keys[index] not in (key, None)):
            mistaken = present & (shown == index)
            # A mat or a coaster hardly shows beside its load, and passes for a part of what it lies on.
            reach = CONTACT / 2 + known.solid.height * (known.solid.height < DEPTH_STEP)
            encloses = signed_distance(tokens[index].solid, known.solid.vertices).max() < reach
            (blocked if encloses and keys[index] not in (key, None) else absent)[mistaken] = True
            present &= ~mistaken
    own = keys.index(key) if key in keys else None
    if own is not None and known.plain and other_shade(tokens[own].rgb, known.rgb):
        own = None
    if key not in keys and 2 * np.count_nonzero(bare := seen.present & (shown < 0)) > len(shown):
        color = color_of(view.frame.color.reshape(-1, 3)[seen.pixels[bare]].astype(np.float32))
        absent |= bare & is_bare_table(view.frame, view.camera_pose, known, color, rimless=True)
    blocker = int(np.bincount(shown[blocked & (shown != own)] + 1, minlength=1).argmax()) - 1
    return Comparison(seen.pixels, present, blocked, absent).sighting(blocker if blocker >= 0 else None, own)


def _may_be(token: Token, known: Expectation, claimed: bool) -> bool:
    """A token that another key has claimed may still be this object, given twice, if it has its size."""
    sizes = np.subtract(sorted(token.solid.shape.size), sorted(known.solid.shape.size))
    return not (known.plain and other_shade(token.rgb, known.rgb)) and (
        not claimed or np.abs(sizes).max() < CONTACT
    )
