"""What a picture means for the objects that it does not show."""

from __future__ import annotations

import math
from collections.abc import Mapping

from robostream_bt.geometry import WALL, Kind, Solid
from robostream_bt.geometry.symmetry import outline, turn_between
from robostream_bt.goals.picture.canvas import Canvas
from robostream_bt.goals.picture.image_file import ForeignPicture
from robostream_bt.memory import Thing, World
from robostream_bt.memory.catalogue import could_be_cup

#: An object may seem to stick out from under a cup by this much (m), for the error of both fits.
_PLAY = 0.003
#: An object that would show fewer pixels than this can be in a picture unnoticed.
_UNNOTICED = 60


def find_covers(canvas: Canvas) -> dict[str, str]:
    """For each missing object that stands where the picture has a cup, that cup.

    Any other missing object is no part of the goal, provided that the picture cannot be hiding it in a
    place that matters.

    Raises:
        ForeignPicture: if the picture may have it under a cup, under a wider object, or in a tray.
    """
    world, covers = canvas.evidence.world, {}
    missing = [thing for id, thing in world.things.items() if id not in canvas.solids]
    for thing in missing:
        cups = [id for id, solid in canvas.solids.items() if _has_room(solid, thing.solid)]
        if over := [id for id in cups if id == thing.cover or _is_over(canvas.solids[id], thing.solid)]:
            covers[thing.id] = over[0]
    for thing in (thing for thing in missing if thing.id not in covers):
        hideouts = [
            *(f"under {world.name(id)}" for id in _moved_cups(world, canvas.solids, covers, thing)),
            *(f"under {world.name(id)}" for id in _possible_loads(canvas, thing)),
            *(f"in {world.name(id)}" for id in _camouflaging_trays(canvas, thing)),
        ]
        if hideouts:
            raise ForeignPicture(
                f"the picture does not show {world.name(thing.id)}, which may or may not be "
                f"{hideouts[0]}; give this goal in words or relations"
            )
    return covers


def _has_room(cup: Solid, solid: Solid) -> bool:
    inside = min(outline(cup)) - 2 * WALL + _PLAY
    across = 2 * solid.radius if cup.shape.round else max(outline(solid))
    tall = cup.height - WALL + _PLAY > solid.height
    return could_be_cup(cup) and solid.shape.kind is not Kind.MARKER and tall and inside > across


def _is_over(cup: Solid, solid: Solid) -> bool:
    level = abs(cup.bottom - solid.bottom) < 2 * _PLAY
    return level and bool(cup.footprint.buffer(_PLAY).contains(solid.footprint))


def _moved_cups(
    world: World, solids: Mapping[str, Solid], covers: Mapping[str, str], thing: Thing
) -> list[str]:
    """The empty cups that have been moved, perhaps to cover the object."""
    return [
        id
        for id, solid in solids.items()
        if _has_room(solid, thing.solid)
        and id not in covers.values()
        and math.dist(solid.center, world[id].solid.center) > 3 * _PLAY
    ]


def _possible_loads(canvas: Canvas, thing: Thing) -> list[str]:
    """The objects that would look the same nearer to the camera, on top of this one and hiding it."""
    eye, found = canvas.evidence.world.camera.position, []
    for id, solid in canvas.solids.items():
        if {solid.shape.kind, thing.solid.shape.kind} & {Kind.MARKER, Kind.TRAY}:
            continue
        sight = eye - solid.center
        raised = solid.moved(solid.pose.shifted(sight * thing.solid.height / sight[2]))
        offset = (*(raised.center - thing.solid.center)[:2], solid.bottom - thing.solid.bottom)
        under = thing.solid.moved(thing.solid.pose.shifted(offset).turned(turn_between(thing.solid, raised)))
        if Canvas.of(canvas.evidence, {id: raised}).exposure(under) < _UNNOTICED:
            found.append(id)
    return found


def _camouflaging_trays(canvas: Canvas, thing: Thing) -> list[str]:
    """The trays of the object's own colour, in which only faint edges would give it away."""
    return [
        id
        for id, solid in canvas.solids.items()
        if solid.shape.kind is Kind.TRAY
        and canvas.evidence.world[id].color == thing.color
        and thing.solid.radius < solid.radius
    ]
