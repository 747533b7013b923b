"""Which way up a body is and which way it faces, where its form tells."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from robostream_bt.geometry import Array, Kind, Pose, Solid
from robostream_bt.geometry.mass import own_center_of_mass
from robostream_bt.perception import thresholds
from robostream_bt.perception.bodies.cloud import UP

_PARALLEL = 0.99
_SECTION = 0.006  # m; a shorter one may be no more than a step that smoothing has rounded


@dataclass(frozen=True)
class _Profile:
    """How wide a body is along an axis, with each piece's start, end and width."""

    starts: Array
    stops: Array
    widths: Array

    @classmethod
    def of(cls, pieces: Sequence[Solid], along: Array, across: Array) -> _Profile:
        ends = np.array([np.sort(piece.vertices @ along)[[0, -1]] for piece in pieces])
        widths = np.array([np.ptp(piece.vertices @ across) for piece in pieces])
        return cls(ends[:, 0] - ends.min(), ends[:, 1] - ends.min(), widths)

    @property
    def length(self) -> float:
        return float(self.stops.max())

    def at(self, share: float) -> float:
        """The width so far along, as a share of the greatest."""
        place = share * self.length
        away = np.maximum(np.maximum(self.starts - place, place - self.stops), 0)
        return float(self.widths[away == away.min()].max() / self.widths.max())


def body_of(pieces: Sequence[Solid]) -> Solid:
    """The pieces as one solid, with z up when it is upright and +x at its front."""
    if len(pieces) == 1:
        return pieces[0]
    rules = (_handled_vessel, _knobbed_plate, _headed, _necked_or_tapered)
    return next(filter(None, (rule(pieces) for rule in rules)), None) or _unframed(pieces)


def _handled_vessel(pieces: Sequence[Solid]) -> Solid | None:
    """A deep round vessel with a narrow handle that is shorter than the vessel is wide."""
    vessel, *handle = pieces
    across, _, height = vessel.shape.size
    if vessel.shape.kind is not Kind.TRAY or not across / 2 < height < 2.5 * across:
        return None
    low, high = (
        end(vessel.pose.local(np.vstack([p.vertices for p in handle])), axis=0) for end in (np.min, np.max)
    )
    # Where it lies, the handle's underside is hidden, and so a loop may be fitted too thick.
    unseen = len(handle) > 1 and abs(vessel.pose.rotation[2, 2]) < _PARALLEL
    narrow = max(-low[1], high[1]) < min(thresholds.SLENDER / (1 if unseen else 2), across / 4)
    beside = max(-low[2], high[2]) < height / 2 + thresholds.CONTACT
    if not (narrow and beside and low[0] > 0 and thresholds.RAISED < high[0] - across / 2 < across):
        return None
    return Solid.of_pieces(pieces, vessel.pose.rotation, framed=True)


def _knobbed_plate(pieces: Sequence[Solid]) -> Solid | None:
    """A thin plate with a knob on its middle."""
    plate, *others = sorted(pieces, key=lambda piece: -piece.footprint.area)
    knob = [piece for piece in others if piece.footprint.area < plate.footprint.area / 4]
    top = max(piece.top for piece in pieces if piece not in knob)
    width, thickness = min(plate.shape.size[:2]), top - min(piece.bottom for piece in pieces)
    thin = 2 * thresholds.MARKER_THICKNESS < thickness < width / 5
    if not (knob and thin and plate.pose.rotation[2, 2] > _PARALLEL and is_knob(knob, plate, top)):
        return None
    round = all(piece.shape.round for piece in pieces)
    return Solid.of_pieces(pieces, np.eye(3) if round else _long_axes(plate), framed=True, round=round)


def is_knob(pieces: Sequence[Solid], plate: Solid, level: float) -> bool:
    """Whether they are a small grip on the middle of a plate whose top is at this height."""
    low, high = (end(np.vstack([piece.vertices for piece in pieces]), axis=0) for end in (np.min, np.max))
    width = min(plate.shape.size[:2])
    # A cube of a size to be handled alone is more likely a cube on a slab.
    limit = thresholds.KNOB if any(piece.shape.round for piece in pieces) else thresholds.SLENDER
    small = min(max(pieces, key=lambda piece: piece.height).shape.size[:2]) < min(limit, width / 2)
    central = np.linalg.norm((low + high)[:2] / 2 - plate.center[:2]) < width / 10
    return bool(small and central and thresholds.CONTACT < high[2] - level < 0.6 * width)


def _headed(pieces: Sequence[Solid]) -> Solid | None:
    """Low and long: a narrow handle, and at one end a bowl that is flat and no wider than it is long."""
    bowl = max(pieces, key=lambda piece: piece.footprint.area / piece.radius)
    shaft = max(pieces, key=lambda piece: piece.radius)
    axes = _long_axes(shaft, towards=bowl.center - shaft.center)
    profile, height = _Profile.of(pieces, *axes.T[:2]), np.ptp(np.vstack([p.vertices for p in pieces])[:, 2])
    width, reach = profile.widths.max(), np.ptp(bowl.vertices @ axes[:, 0])
    narrow = max(profile.at(share) for share in (0.05, 0.25, 0.45)) < 0.65 and profile.at(0.9) > 0.8
    in_line = abs((bowl.center - shaft.center) @ axes[:, 1]) < width / 5
    if not (narrow and in_line and height < 0.7 * width and width < min(profile.length / 2, 1.4 * reach)):
        return None
    return Solid.of_pieces(pieces, axes, framed=True)


def _necked_or_tapered(pieces: Sequence[Solid]) -> Solid | None:
    """Round about one axis and narrow at one end. A bottle keeps its width to a neck; a carrot tapers."""
    thick = max(pieces, key=lambda piece: piece.shape.size[0])
    across, _, along = thick.pose.rotation.T
    for piece in pieces:
        aside = np.hypot(*thick.pose.local(piece.center)[:2]) + piece.shape.size[0] / 2
        in_line = abs(piece.pose.rotation[:, 2] @ along) > _PARALLEL
        if not (piece.shape.round and in_line and aside < thick.shape.size[0] / 2 + thresholds.CONTACT):
            return None
    profile = _Profile.of(pieces, along, across)
    along = along if profile.at(0.9) + profile.at(0.7) < profile.at(0.1) + profile.at(0.3) else -along
    profile, width = _Profile.of(pieces, along, across), thick.shape.size[0]
    tip, side = min(profile.at(0.9), profile.at(0.97)), np.cross(along, across)
    middling = np.mean([0.57 < profile.at(share) < 0.95 for share in np.linspace(0.02, 0.98, 25)])
    # A bottle's shoulder is short, and its neck stays in the air when it lies.
    sags = max(pieces, key=lambda piece: piece.center @ along).bottom < thick.bottom + (1 - tip) * width / 4
    stepped = np.count_nonzero(np.diff(profile.widths[np.argsort(profile.starts)]) < -width / 8) > 2
    gradual = middling > 0.25 or (middling > 0.1 and (sags or (stepped and tip < 0.35)))
    tapers = gradual and profile.at(0.4) > 0.6 and tip < 0.75
    if abs(along[2]) < 0.5 and width > thresholds.MIN_WIDTH and tapers and profile.length > 2.4 * width:
        return Solid.of_pieces(pieces, np.column_stack([along, np.cross(UP, along), UP]), framed=True)
    # With no shoulder, only a neck too thin for a block tells a bottle from a cylinder on another.
    sections = profile.widths[profile.stops - profile.starts > _SECTION] / width
    shoulder = np.any((sections > tip + 0.12) & (sections < 0.9))
    necked = tip < 0.65 and (
        sections.min(initial=1) * width < thresholds.NECK or shoulder or abs(along[2]) < 0.5
    )
    if not (necked and profile.at(0.4) > 0.85 and profile.length > 1.25 * width):
        return None
    centred = [_on_axis(piece, thick) for piece in pieces]
    return Solid.of_pieces(centred, np.column_stack([across, side, along]), framed=True, round=True)


def _on_axis(piece: Solid, other: Solid) -> Solid:
    return piece.moved(Pose(other.pose.apply(other.pose.local(piece.center) * UP), other.pose.rotation))


def _unframed(pieces: Sequence[Solid]) -> Solid:
    """As it stands, with +x along its length and away from its heavier end."""
    body = Solid.of_pieces(pieces, _long_axes(max(pieces, key=lambda piece: piece.radius)))
    x, y, _ = body.shape.size
    heavy = body.pose.rotation @ own_center_of_mass(body.shape)
    along = body.pose.rotation[:, int(y > x + thresholds.CONTACT)]
    along = -along if along @ heavy > 0 else along
    body = Solid.of_pieces(pieces, np.column_stack([along, np.cross(UP, along), UP]))
    coaxial = all(p.shape.round and np.allclose(p.center[:2], body.center[:2], atol=1e-3) for p in pieces)
    upright = all(abs(piece.pose.rotation[2, 2]) > _PARALLEL for piece in pieces)
    return replace(body, shape=replace(body.shape, round=coaxial and upright))


def _long_axes(piece: Solid, towards: Array = UP) -> Array:
    """Level axes whose x is the piece's longest level one."""
    level = np.abs(piece.pose.rotation[2]) < 0.5
    along = piece.pose.rotation[:, int(np.argmax(level * piece.shape.size))] * (1, 1, 0)
    along *= (-1 if along @ towards < 0 else 1) / np.linalg.norm(along)
    return np.column_stack([along, np.cross(UP, along), UP])
