"""A pot with its lid on looks solid. The lid gives it away."""

from __future__ import annotations

from dataclasses import replace
from itertools import permutations, product

from robostream_bt.geometry import Kind
from robostream_bt.geometry.forms import BodyForm, form_of
from robostream_bt.geometry.lids import closes, misfit
from robostream_bt.geometry.symmetry import is_upright
from robostream_bt.perception.objects.assembly import groups
from robostream_bt.perception.objects.claims import unanswered
from robostream_bt.perception.objects.items import Item
from robostream_bt.perception.objects.recognition import Expected, Match, is_near, recognize
from robostream_bt.perception.objects.support import stretched
from robostream_bt.perception.thresholds import DEPTH_STEP


def recalled_with_covers(items: list[Item], expected: Expected) -> list[Match]:
    """Each expected lid on an expected vessel of its own colour. No edge in the picture parts the two."""
    pairs = [
        {lid_key: lid, key: vessel}
        for (lid_key, lid), (key, vessel) in permutations(expected.items(), 2)
        if form_of(lid.solid.shape) is BodyForm.KNOBBED_PLATE and closes(lid.solid, vessel.solid)
    ]
    matches: list[Match] = []
    for group, pair in product(groups(items) if pairs else (), pairs):
        free = unanswered(pair, matches) == pair
        if free and all(any(is_near(item, known) for item in group) for known in pair.values()):
            whole = group[0].joined(group[1:])
            found = recognize([whole], pair, single=[whole])
            matches += found if {match.key for match in found} == pair.keys() else []
    return matches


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
