"""Arrangements of named pieces, and seeded ways of standing them on the table."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise, product

import numpy as np
import shapely

from robostream_bt.geometry import Pose, Shape, Solid
from robostream_bt.geometry.surfaces import render_depth
from robostream_sim.layout import INTRINSICS, WORK_AREA
from robostream_sim.scene import height_on, resting

#: Two structures stand at least this far apart (m).
SPACING = 0.025
#: No structure hides more than this share of what the camera would see of another's piece.
MOST_HIDDEN = 0.5
_TRIES = 200


@dataclass(frozen=True)
class Slot:
    """A piece's place along its structure's x axis, what it stands on, and its pitch in degrees."""

    piece: str
    x: float = 0.0
    on: tuple[str, ...] = ()
    pitch: float = 0.0


@dataclass(frozen=True)
class Structure:
    """Pieces that stand together, each listed after what it stands on.

    Attributes:
        heading: the least and greatest heading (degrees) that it may be given.
        x, y: the least and greatest that it may be given.
    """

    slots: tuple[Slot, ...]
    heading: tuple[float, float] = (-180, 180)
    x: tuple[float, float] = (WORK_AREA[0][0], WORK_AREA[1][0])
    y: tuple[float, float] = (WORK_AREA[0][1], WORK_AREA[1][1])

    def solids(self, shapes: Mapping[str, Shape], pose: Pose) -> dict[str, Solid]:
        """The pieces, with the first one over ``pose``."""
        solids: dict[str, Solid] = {}
        for slot in self.slots:
            place = Pose.at((slot.x - self.slots[0].x, 0, 0), pitch=math.radians(slot.pitch))
            solid = Solid(shapes[slot.piece], pose @ place)
            solids[slot.piece] = resting(
                solid, max((height_on(solids[n], solid) for n in slot.on), default=0.0)
            )
        return solids


def tower(*pieces: str) -> Structure:
    """Bottom first."""
    return Structure((Slot(pieces[0]), *(Slot(upper, on=(lower,)) for lower, upper in pairwise(pieces))))


def apart(*pieces: str) -> tuple[Structure, ...]:
    return tuple(tower(piece) for piece in pieces)


def side_by_side(base: str, *pieces: str, pitch: float = 0.056) -> Structure:
    """Pieces in a row, on or in a base."""
    row = (Slot(piece, (n - (len(pieces) - 1) / 2) * pitch, (base,)) for n, piece in enumerate(pieces))
    return Structure((Slot(base), *row))


def gate(left: Sequence[str], right: Sequence[str], *above: str, span: float = 0.08) -> Structure:
    """Two columns, a lintel across them and a tower on that, facing the camera so that both columns show."""
    slots = [
        replace(slot, x=x) for column, x in ((left, 0.0), (right, span)) for slot in tower(*column).slots
    ]
    if above:
        slots.append(Slot(above[0], span / 2, (left[-1], right[-1])))
        slots += [replace(slot, x=span / 2) for slot in tower(*above).slots[1:]]
    return Structure(tuple(slots), heading=(45, 135))


def arrange(
    structures: Sequence[Structure],
    shapes: Mapping[str, Shape],
    random: np.random.Generator,
    camera: Pose,
    start: Mapping[str, Solid] | None = None,
) -> dict[str, Solid] | None:
    """Stand the structures at seeded, well separated and visible places; None if these do not fit.

    Given a ``start``, a structure whose first piece is on the table there is built where that piece stands,
    and no other piece is put where one stands at the start.
    """
    start = start or {}
    anchors = {s: start[s.slots[0].piece] for s in structures if s.slots[0].piece in start}
    anchors = {structure: solid for structure, solid in anchors.items() if solid.bottom < 1e-6}
    groups: list[dict[str, Solid]] = []
    for structure in sorted(structures, key=lambda structure: structure not in anchors):
        for _ in range(1 if structure in anchors else _TRIES):
            group = structure.solids(
                shapes, anchors[structure].pose if structure in anchors else _anywhere(structure, random)
            )
            others = [solid for placed in groups for solid in placed.values()]
            others += [
                solid
                for name, solid in start.items()
                if structure not in anchors or _is_bystander(name, solid, group, anchors[structure])
            ]
            if _has_room(group, others):
                groups.append(group)
                break
        else:
            return None
    return (
        {name: solid for group in groups for name, solid in group.items()}
        if _all_show(groups, camera)
        else None
    )


def _is_bystander(name: str, solid: Solid, group: Mapping[str, Solid], anchor: Solid) -> bool:
    """Whether a piece of the start neither is the anchor's neighbour by design nor stays in this group."""
    stays = name in group and math.dist(group[name].center, solid.center) < 1e-6
    return (
        len(group) > 1
        and not stays
        and solid.bottom < 1e-6
        and solid.footprint.distance(anchor.footprint) >= SPACING
    )


def _anywhere(structure: Structure, random: np.random.Generator) -> Pose:
    x, y = random.uniform(*structure.x), random.uniform(*structure.y)
    return Pose.at((x, y, 0), math.radians(random.uniform(*structure.heading)))


def _has_room(group: Mapping[str, Solid], others: Sequence[Solid]) -> bool:
    area = shapely.box(*WORK_AREA[0], *WORK_AREA[1])
    inside = all(area.contains(solid.footprint) for solid in group.values())
    return inside and all(
        a.footprint.distance(b.footprint) >= SPACING for a, b in product(group.values(), others)
    )


def _all_show(groups: Sequence[Mapping[str, Solid]], camera: Pose) -> bool:
    views = [[render_depth(solid, INTRINSICS, camera) for solid in group.values()] for group in groups]
    nearest = np.full((len(groups), INTRINSICS.height, INTRINSICS.width), np.inf, np.float32)
    for layer, pieces in zip(nearest, views, strict=True):
        for window, depth in pieces:
            layer[window] = np.minimum(layer[window], depth)
    everything = nearest.min(axis=0)
    for layer, pieces in zip(nearest, views, strict=True):
        for window, depth in pieces:
            own = np.isfinite(depth) & (depth <= layer[window] + 1e-4)
            if np.sum(own & (everything[window] < depth - 1e-4)) > MOST_HIDDEN * own.sum():
                return False
    return True
