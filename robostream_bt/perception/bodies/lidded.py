"""A lid on a pot of its own colour, which together look like one squat body with a knob."""

from __future__ import annotations

import math
from dataclasses import replace

from robostream_bt.geometry import Kind, Solid
from robostream_bt.geometry.forms import BodyForm, form_of
from robostream_bt.geometry.symmetry import is_upright
from robostream_bt.perception.bodies.body_frames import body_of, is_knob
from robostream_bt.perception.fitting.alignment import Fit
from robostream_bt.perception.objects.items import Item
from robostream_bt.perception.objects.recognition import Match
from robostream_bt.perception.thresholds import CONTACT, DEPTH_STEP, KNOB, POT


def pot_and_lid(item: Item, fit: Fit) -> list[Match]:
    """The two, if the body is a wide, low drum or box with a knob on top."""
    *lower, knob = sorted(fit.solid.pieces, key=lambda piece: piece.top)
    pot, plate = max(lower, key=lambda piece: piece.height), lower[-1]
    width, height = min(pot.shape.size[:2]), plate.top - fit.solid.bottom
    upright = all(is_upright(piece) and piece.shape.kind is not Kind.TRAY for piece in (pot, plate))
    if form_of(fit.solid.shape) is BodyForm.KNOBBED_PLATE or not (
        upright and width > POT and 2 * DEPTH_STEP < height < 1.2 * width
    ):
        return []
    # A block on a larger one looks much the same, but is seldom so low and so well centred.
    made = math.dist(knob.center[:2], plate.center[:2]) < CONTACT / 2 and knob.top - plate.top < KNOB
    if not (made and is_knob([knob], plate, plate.top)):
        return []
    seam = plate.bottom if plate.height < DEPTH_STEP else plate.top - CONTACT
    solids = [_between(pot, fit.solid.bottom, seam), body_of([_between(plate, seam, plate.top), knob])]
    parts = zip(item.shared_out(solids), solids, strict=True)
    found = [Match(part, replace(fit, solid=solid), remembered=True) for part, solid in parts if part]
    return found if len(found) == len(solids) else []


def _between(solid: Solid, bottom: float, top: float) -> Solid:
    shape = replace(solid.shape, size=(*solid.shape.size[:2], top - bottom))
    return Solid(shape, solid.pose.shifted((0, 0, (bottom + top) / 2 - solid.center[2])))
