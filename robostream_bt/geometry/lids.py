"""Whether a lid fits a vessel, and whether it is on."""

from __future__ import annotations

from robostream_bt.geometry.shapes import WALL, Solid
from robostream_bt.geometry.symmetry import is_upright

_OVERHANG = 0.03  # m by which a vessel's own lid may be wider than it
_SEATED = 0.005  # m between a lid's underside and the rim that it rests on
_CHINK = 0.002  # m of the opening that may seem to show beside a lid, by the error of the two fits


def misfit(lid: Solid, vessel: Solid) -> float:
    """By how much (m) the lid is too narrow to rest on the rim, or too wide to be its own. 0 if it fits."""
    sides = zip(sorted(lid.shape.size[:2]), sorted(vessel.shape.size[:2]), strict=True)
    return max(max(rim - WALL - plate, plate - rim - _OVERHANG, 0.0) for plate, rim in sides)


def closes(lid: Solid, vessel: Solid) -> bool:
    """Whether the lid lies on the rim, knob up, and over all of the opening."""
    seated = is_upright(lid) and abs(lid.bottom - vessel.top) < _SEATED
    return seated and bool(lid.footprint.contains(vessel.footprint.buffer(-WALL - _CHINK)))
