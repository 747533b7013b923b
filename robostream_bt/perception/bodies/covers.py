"""A vessel under a knobbed plate looks solid, or one with the plate. The knob gives it away."""

from __future__ import annotations

import math
from dataclasses import replace
from itertools import product

from robostream_bt.geometry import Kind, Solid
from robostream_bt.geometry.forms import BodyForm, form_of
from robostream_bt.geometry.lids import closes, misfit
from robostream_bt.geometry.symmetry import is_upright
from robostream_bt.perception.bodies.body_frames import body_of, is_knob
from robostream_bt.perception.fitting.alignment import Fit
from robostream_bt.perception.objects.assembly import groups
from robostream_bt.perception.objects.claims import unanswered
from robostream_bt.perception.objects.items import Item
from robostream_bt.perception.objects.recognition import Expected, Match, is_near, recognize
from robostream_bt.perception.objects.support import stretched
from robostream_bt.perception.thresholds import CONTACT, DEPTH_STEP, KNOB, POT


def recalled_with_covers(items: list[Item], expected: Expected) -> list[Match]:
    """Each expected lid on an expected vessel of its own colour. No edge in the picture parts the two."""
    pairs = [
        {lid_key: lid, key: vessel}
        for lid_key, lid in expected.items()
        if form_of(lid.solid.shape) is BodyForm.KNOBBED_PLATE
        for key, vessel in expected.items()
        if closes(lid.solid, vessel.solid)
    ]
    matches: list[Match] = []
    for group, pair in product(groups(items) if pairs else (), pairs):
        free = unanswered(pair, matches) == pair
        if free and all(any(is_near(item, known) for item in group) for known in pair.values()):
            whole = group[0].joined(group[1:])
            found = recognize([whole], pair, single=[whole])
            matches += found if {match.key for match in found} == pair.keys() else []
    return matches


def vessel_and_cover(item: Item, fit: Fit) -> list[Match]:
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


def with_vessels_under_covers(matches: list[Match]) -> list[Match]:
    """Each box or cylinder that a lid of its size lies on is taken to be open above."""
    lids = [match.fit.solid for match in matches if form_of(match.fit.solid.shape) is BodyForm.KNOBBED_PLATE]

    def opened(match: Match) -> Match:
        solid = match.fit.solid
        plain = solid.shape.kind in (Kind.BOX, Kind.CYLINDER) and is_upright(solid)
        for lid in lids if plain else ():
            # A lid that overhangs hides the top of the wall, which may then be fitted too low.
            pot = (
                stretched(solid, solid.bottom, lid.bottom)
                if 0 < lid.bottom - solid.top < DEPTH_STEP
                else solid
            )
            if not misfit(lid, pot) and closes(lid, pot):
                pot = replace(pot, shape=replace(pot.shape, kind=Kind.TRAY))
                return replace(match, fit=replace(match.fit, solid=pot))
        return match

    return list(map(opened, matches))
