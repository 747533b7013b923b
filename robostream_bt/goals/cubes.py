"""Identical cubes that stand flush look like one bar or block. A goal that speaks of cubes says otherwise."""

from __future__ import annotations

import re
from itertools import pairwise, product

import numpy as np

from robostream_bt.geometry import Array, Kind, Pose, Shape, Solid
from robostream_bt.geometry.colors import color_word
from robostream_bt.geometry.symmetry import SAME_SIDE
from robostream_bt.memory import Thing, World

_MOST = 36  # cubes that one box is taken for
_SLIVER = 0.012  # m


def flush_cubes(text: str, world: World) -> dict[str, list[Solid]]:
    """For each box that the text may take for cubes and that measures as several of them: its parts.

    The text names their colour; or it speaks of all cubes, and one of their size is in view. The fingers
    cannot get at one cube of a block, so a block is parted into rows, and a row into cubes once it is alone.
    """
    words = re.findall(r"\w+", text.lower())
    pairs = {(color_word(first), second.removesuffix("s")) for first, second in pairwise(words)}
    of_all = any(
        (second == "cubes" and not color_word(first)) or (second == "cube" and first in ("every", "each"))
        for first, second in pairwise(words)
    )
    sides = [min(thing.solid.shape.size) for thing in world.placed if thing.name.endswith(" cube")]

    def is_meant(thing: Thing) -> bool:
        like_another = any(abs(side - min(thing.solid.shape.size)) < SAME_SIDE for side in sides)
        noun = thing.name.split()[-1]
        named = {(thing.color, noun), (None, noun)} & pairs
        listed = thing.name in (known.name for known in world.cell.objects)
        return ((thing.color, "cube") in pairs or (of_all and like_another)) and not (
            named or listed or _is_a_glimpse(world, thing)
        )

    meant = (thing for thing in world.placed if is_meant(thing) or is_row(thing))
    return {
        thing.id: parts
        for thing in meant
        if not (thing.fixed or _is_hemmed_in(world, thing)) and (parts := _parts(thing.solid))
    }


def count_of_cubes(solid: Solid) -> int:
    """How many flush cubes would look just like it; 1 if none would."""
    return int(_counts(solid).prod())


def is_row(thing: Thing) -> bool:
    """Whether memory takes it for a row of cubes."""
    return thing.name.endswith(" cubes")


def _is_a_glimpse(world: World, thing: Thing) -> bool:
    """A part of something thin, such as a handle, is no row if the cubes of its colour have another size.

    Nor is a sliver, which may be the edge of one large cube.
    """
    sides = [min(it.solid.shape.size) for it in world.placed if it.name == f"{thing.color} cube"]
    others = bool(sides) and all(abs(side - min(thing.solid.shape.size)) > SAME_SIDE for side in sides)
    return thing.partial and (others or min(thing.solid.shape.size) < _SLIVER)


def _is_hemmed_in(world: World, thing: Thing) -> bool:
    rows = (other for other in world.around(thing.solid) if is_row(other) and other is not thing)
    level = (other for other in rows if abs(other.solid.bottom - thing.solid.bottom) < SAME_SIDE)
    return any(other.solid.footprint.distance(thing.solid.footprint) < SAME_SIDE for other in level)


def _counts(solid: Solid) -> Array:
    """Of the cubes along each of its sides."""
    size = np.array(solid.shape.size)
    counts = np.round(size / size.min()).astype(int)
    fits = solid.shape.kind is Kind.BOX and counts.prod() <= _MOST and np.ptp(size / counts) <= SAME_SIDE / 2
    return counts if fits else np.ones(3, int)


def _parts(solid: Solid) -> list[Solid]:
    counts = _counts(solid)
    if counts[:2].min() > 1:
        counts[counts[:2].argmin()] = 1
    part = solid.shape.size / counts
    steps = ((np.arange(count) - (count - 1) / 2) * side for count, side in zip(counts, part, strict=True))
    parts = [Solid(Shape(Kind.BOX, tuple(part)), solid.pose @ Pose(np.array(at))) for at in product(*steps)]
    return parts if len(parts) > 1 else []
