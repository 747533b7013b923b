"""Taking from a picture the length of an object whose end is hidden on the table now."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import takewhile

import numpy as np

from robostream_bt.geometry import Array, Kind, Solid
from robostream_bt.geometry.surfaces import render_depth
from robostream_bt.goals.picture.canvas import Canvas
from robostream_bt.goals.picture.evidence import WRONG, opened
from robostream_bt.goals.picture.figure import Figure
from robostream_bt.goals.picture.pose_fit import Fitter
from robostream_bt.goals.picture.proposals import propose
from robostream_bt.memory import Thing, World
from robostream_bt.perception import Observation
from robostream_bt.perception.images import dilate, erode
from robostream_bt.perception.objects.glimpses import extended
from robostream_bt.perception.thresholds import CONTACT, HIDDEN_LENGTH

_SIDES = np.array([(1.0, 0, 0), (-1, 0, 0), (0, 1, 0), (0, -1, 0)])
#: Lengths are tried this far apart (m), first roughly and then near the best.
_ROUGH, _FINE = 0.008, 0.002
#: A longer object is not ruled out if no more than this many of its pixels would have shown.
_UNNOTICED = 15
#: An unexplained patch speaks of an object if this many of its pixels have that albedo.
_TELLING = 20


def resized(canvas: Canvas, observation: Observation) -> Iterator[World]:
    """Worlds in each of which one partly seen object is as long as the picture shows it, largest first.

    ``canvas`` is the best arrangement with the sizes as they are. An object grows at one side only, and
    only into space that the observation does not show.
    """
    world = canvas.evidence.world
    for thing in sorted(world.placed, key=lambda thing: -thing.solid.radius):
        painted = opened(canvas.evidence.albedos[thing.id].misfit < WRONG)
        unexplained = painted & canvas.wrong
        if not _may_be_longer(thing, observation) or unexplained.sum() < _TELLING:
            continue
        # Without the rest for a tray, since what was read as standing in too short a tray is misplaced.
        rest = canvas.without(*(canvas.solids if thing.solid.shape.kind is Kind.TRAY else [thing.id]))
        if (solid := _best_length(rest, thing, observation, painted & rest.wrong)) is not thing.solid:
            yield replace(world, things={**world.things, thing.id: replace(thing, solid=solid)})


def _may_be_longer(thing: Thing, observation: Observation) -> bool:
    shape = thing.solid.shape
    if shape.kind not in (Kind.BOX, Kind.TRAY) or shape.round or thing.solid.pose.rotation[2, 2] < 0.999:
        return False
    return any(
        not token.whole and math.dist(token.solid.center, thing.solid.center) < CONTACT
        for token in observation.tokens
    )


def _best_length(rest: Canvas, thing: Thing, observation: Observation, patch: Array) -> Solid:
    def gain(solid: Solid) -> float:
        return _gain(rest, thing.id, solid, patch)

    options = [(side, extra) for side in _SIDES for extra in _room(thing.solid, side, observation)]
    if not options:
        return thing.solid
    side, rough = max(options, key=lambda option: gain(extended(thing.solid, *option)))
    near = (extended(thing.solid, side, rough + step * _FINE) for step in range(-2, 4))
    return max(
        [thing.solid, *(solid for solid in near if _is_hidden(solid, thing.solid, observation))], key=gain
    )


def _room(solid: Solid, side: Array, observation: Observation) -> Iterator[float]:
    """The distances by which this side could be further out than it was fitted."""
    extras = map(float, np.arange(_ROUGH, HIDDEN_LENGTH, _ROUGH))
    return takewhile(lambda extra: _is_hidden(extended(solid, side, extra), solid, observation), extras)


def _is_hidden(longer: Solid, fitted: Solid, observation: Observation) -> bool:
    """Whether all that the longer one adds to the outline lies behind other things."""
    frame = observation.frame
    depths = np.full((2, *frame.depth.shape), np.inf, np.float32)
    for image, solid in zip(depths, (longer, fitted), strict=True):
        window, depth = render_depth(solid, frame.intrinsics, observation.camera_pose)
        image[window] = depth
    added = erode(np.isfinite(depths[0])) & ~dilate(np.isfinite(depths[1]))
    return bool(np.count_nonzero(added & (frame.depth > depths[0] - CONTACT)) <= _UNNOTICED)


def _gain(rest: Canvas, id: str, solid: Solid, patch: Array) -> float:
    """How much of the picture the solid explains at its best place on the patch."""
    proposals = propose(rest, id, [Figure.of(solid)], patch)
    if not proposals:
        return -math.inf
    best = max(proposals, key=lambda proposal: proposal.gain).solid
    fitter = Fitter.among(rest, id, Figure.of(best), best.bottom, best.center[None, :2])
    return fitter.gain(fitter.polish(np.array([*best.center[:2], 0.0])))
