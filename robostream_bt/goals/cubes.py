"""Identical cubes that stand flush look like one bar. A goal that calls them cubes says otherwise."""

from __future__ import annotations

import re
from itertools import pairwise

import numpy as np

from robostream_bt.geometry import Kind, Pose, Shape, Solid
from robostream_bt.geometry.colors import color_word
from robostream_bt.geometry.symmetry import SAME_SIDE
from robostream_bt.memory import World


def flush_cubes(text: str, world: World) -> dict[str, list[Solid]]:
    """For each box that the text takes for cubes and that measures as a row of them: those cubes."""
    words = re.findall(r"\w+", text.lower())
    pairs = {(color_word(first), second.removesuffix("s")) for first, second in pairwise(words)}
    return {
        thing.id: cubes
        for thing in world.placed
        if (thing.color, "cube") in pairs
        and (thing.color, thing.name.split()[-1]) not in pairs
        and thing.name not in (known.name for known in world.cell.objects)
        and (cubes := _as_cubes(thing.solid))
    }


def _as_cubes(solid: Solid) -> list[Solid]:
    size = np.array(solid.shape.size)
    count = round(size.max() / size.min())
    axis, cube = np.eye(3)[size.argmax()], np.where(size == size.max(), size / count, size)
    if solid.shape.kind is not Kind.BOX or count < 2 or np.ptp(cube) > SAME_SIDE / 2:
        return []
    steps = (np.arange(count) - (count - 1) / 2) * size.max() / count
    return [Solid(Shape(Kind.BOX, tuple(cube)), solid.pose @ Pose(axis * step)) for step in steps]
