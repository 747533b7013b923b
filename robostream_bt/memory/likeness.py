"""How two objects compare side by side."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from robostream_bt.geometry.colors import PALETTE, RGB
from robostream_bt.geometry.symmetry import SAME_SIDE
from robostream_bt.memory.world import Thing
from robostream_bt.perception.chromaticity import brightness, could_be

#: The ratio of brightness from which two are of different shades: that of white to halfway to grey.
_OTHER_SHADE = 2 * max(PALETTE["white"]) / (max(PALETTE["white"]) + max(PALETTE["grey"]))
#: A small object's sides differ plainly by this share of their length, if that is more than the noise (m).
_OTHER_SIZE, _SIZE_NOISE = 0.15, 0.002
#: Degrees in RGB from a word's typical colour, within which an object is plainly and just barely of it.
_TYPICAL, _BORDERLINE = 5.0, 11.0


def are_twins(first: Thing, second: Thing) -> bool:
    """Whether they look alike side by side, so that either will do for the other."""
    sides = zip(sorted(first.solid.shape.size), sorted(second.solid.shape.size), strict=True)
    alike = all(abs(a - b) < np.clip(_OTHER_SIZE * max(a, b), _SIZE_NOISE, SAME_SIDE) for a, b in sides)
    return alike and first.name == second.name and have_one_color(first, second)


def have_one_color(first: Thing, second: Thing) -> bool:
    """Whether they have the same hue and shade, and not only the same colour word."""
    shaded = _is_lighter(first, second) or _is_lighter(second, first)
    same_hue = bool(could_be(np.array(first.rgb, np.float32), second.rgb))
    return first.color == second.color and same_hue and not shaded


def with_shades_told_apart(things: Mapping[str, Thing]) -> dict[str, Thing]:
    """What passes for white by itself is grey beside a namesake that is plainly whiter."""
    whites = [thing for thing in things.values() if thing.color == "white" and thing.plain]
    return dict(things) | {
        thing.id: replace(thing, color="grey", name=f"grey {thing.name.removeprefix('white ')}")
        for thing in whites
        if thing.name.startswith("white ")
        and any(other.name == thing.name and _is_lighter(other, thing) for other in whites)
    }


def truest_to_their_color(things: list[Thing]) -> list[Thing]:
    """Beside a plainly red object, one that lies between red and another colour is not "the red one"."""
    off = [_degrees_between(thing.rgb, PALETTE.get(thing.color, thing.rgb)) for thing in things]
    plainly = min(off, default=0.0) < _TYPICAL
    truest = (
        thing
        for thing, angle in zip(things, off, strict=True)
        if angle < _TYPICAL or (angle < _BORDERLINE and not _is_typical_of_any(thing.rgb))
    )
    return list(truest) if plainly else things


def _is_typical_of_any(rgb: RGB) -> bool:
    return any(_degrees_between(rgb, typical) < _TYPICAL / 2 for typical in PALETTE.values())


def _degrees_between(first: RGB, second: RGB) -> float:
    return math.degrees(math.atan2(np.linalg.norm(np.cross(first, second)), np.dot(first, second)))


def _is_lighter(first: Thing, second: Thing) -> bool:
    return bool(brightness(np.array(first.rgb)) > _OTHER_SHADE * brightness(np.array(second.rgb)))
