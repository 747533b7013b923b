"""Follow an object behind what hides it, to a corner that shows on the other side.

Such a glimpse is too small for a mask or a fit of its own, but it tells how far the object reaches.
"""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from robostream_bt.geometry import Array, Kind, Shape, Solid
from robostream_bt.geometry.surfaces import raycast, render_depth
from robostream_bt.perception import thresholds
from robostream_bt.perception.chromaticity import could_be, is_tinted
from robostream_bt.perception.fitting.alignment import align
from robostream_bt.perception.fitting.choice import floor_under
from robostream_bt.perception.objects.items import Item
from robostream_bt.perception.objects.recognition import Match

_STEP = 0.002  # m between the lengths that are tried: about a pixel


def extended(solid: Solid, side: Array, extra: float) -> Solid:
    """With one side, given as an outward axis of its own frame, moved out and the others in place."""
    x, y, z = solid.shape.size + extra * np.abs(side)
    pose = solid.pose.shifted(solid.pose.rotation @ side * extra / 2)
    return Solid(replace(solid.shape, size=(x, y, z)), pose)


def with_glimpses(matches: list[Match]) -> list[Match]:
    """Each new box or tray with an unseen side moved out to where its colour shows again."""
    if not matches:
        return matches
    taken, found = matches[0].item.view.arm.copy(), []
    for match in matches:
        taken.put(match.item.pixels, True)
    for match in matches:
        shape = match.fit.solid.shape
        square = shape.kind in (Kind.BOX, Kind.TRAY) and not shape.round
        sides = match.fit.unseen_sides if square and match.item.plain and not match.remembered else ()
        found.append(next(filter(None, (_followed(match, side, taken) for side in sides)), match))
        taken.put(found[-1].item.pixels, True)
    return found


def _followed(match: Match, side: Array, taken: Array) -> Match | None:
    item, solid = match.item, match.fit.solid
    hull = Solid(Shape(Kind.BOX, solid.shape.size), solid.pose)
    pixels, alike = _beyond(item, hull, side, taken)
    if np.count_nonzero(alike) < thresholds.GLIMPSE:
        return None
    rays, extras = item.view.rays(pixels), np.arange(_STEP, thresholds.HIDDEN_LENGTH, _STEP)
    covered = np.isfinite([raycast(extended(hull, side, extra), item.patch.eye, rays) for extra in extras])
    scores = covered @ np.where(alike, 1, -1)
    best = int(scores.argmax())
    if scores[best] < thresholds.GLIMPSE:
        return None
    union = item.remasked(np.union1d(item.pixels, pixels[covered[best] & alike])) or item
    floor = floor_under(union.patch, item.view.table.height)
    fit = align(extended(solid, side, extras[best]), union.patch, resize=True, floor=floor)
    return replace(match, item=union, fit=fit) if fit.explains else None


def _beyond(item: Item, hull: Solid, side: Array, taken: Array) -> tuple[Array, Array]:
    """The pixels in which a longer object would show, and which of them have its colour and depth."""
    view, longest = item.view, extended(hull, side, thresholds.HIDDEN_LENGTH)
    (rows, columns), depth = render_depth(longest, view.frame.intrinsics, view.camera_pose)
    row, column = np.nonzero(np.isfinite(depth))
    pixels = (row + rows.start) * taken.shape[1] + column + columns.start
    reading, surface = view.frame.depth.take(pixels), depth[row, column]
    own = item.pixels.take(np.searchsorted(item.pixels, pixels), mode="clip") == pixels
    clear = own | ~(taken.take(pixels) | ((reading > 0) & (reading < surface - thresholds.BEHIND)))
    pixels = pixels[clear]
    colors = view.colors(pixels).T
    alike = could_be(colors, item.rgb) & is_tinted(colors, view.table.rgb) & ~view.is_bare(pixels)
    alike |= own[clear]
    if np.count_nonzero(alike & ~own[clear]) < thresholds.GLIMPSE and item.fit.explains:
        return pixels[:0], alike[:0]
    beyond = np.isinf(raycast(hull, item.patch.eye, view.rays(pixels)))
    return pixels[beyond], alike[beyond]
