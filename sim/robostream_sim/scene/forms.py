"""Everyday objects, built from primitives. Each stands upright, with its front along +x."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence

import numpy as np

from robostream_bt.geometry import WALL, Kind, Piece, Pose, Shape, Solid

Size = tuple[float, float, float]

_HANDLE = 0.008  # m: the thickness of a mug's handle
_TAPER = (1.0, 0.9, 0.72, 0.5)  # a carrot's thickness along its length


def assembled(parts: Sequence[Solid], noun: str = "") -> Solid:
    """One body of these parts, where they stand."""
    corners = np.vstack([part.vertices for part in parts])
    center = (corners.min(axis=0) + corners.max(axis=0)) / 2
    pieces = tuple(Piece.of(part.moved(part.pose.shifted(-center))) for part in parts)
    return Solid(
        Shape(Kind.OTHER, tuple(np.ptp(corners, axis=0)), False, pieces, noun, bool(noun)), Pose.at(center)
    )


def form(noun: str, size: Size) -> Shape:
    """One of FORMS with this outer extent. ValueError if it cannot have those proportions."""
    return assembled(FORMS[noun](*size), noun).shape


def block(size: Size, x: float, y: float, bottom: float, kind: Kind = Kind.BOX) -> Solid:
    return Solid(Shape(kind, size), Pose.at((x, y, bottom + size[2] / 2)))


def disc(across: float, high: float, bottom: float, x: float = 0.0, kind: Kind = Kind.CYLINDER) -> Solid:
    return Solid(Shape(kind, (across, across, high), round=True), Pose.at((x, 0, bottom + high / 2)))


def require(possible: bool, rule: str) -> None:
    if not possible:
        raise ValueError(rule)


def _mug(length: float, across: float, height: float) -> list[Solid]:
    out = length - across
    require(
        out >= 2 * _HANDLE - 1e-9 and min(across, height) >= 0.03,
        "a mug's size is [diameter + handle, diameter, height], at least [0.03 + 0.016, 0.03, 0.03]",
    )
    arm, middle = (out + WALL - _HANDLE, 1.5 * _HANDLE, _HANDLE), (across + out - WALL - _HANDLE) / 2
    low, high = 0.2 * height, 0.85 * height
    return [
        disc(across, height, 0, kind=Kind.TRAY),
        block(arm, middle, 0, low),
        block(arm, middle, 0, high - _HANDLE),
        block((_HANDLE, arm[1], high - low), across / 2 + out - _HANDLE / 2, 0, low),
    ]


def _bottle(across: float, same: float, height: float) -> list[Solid]:
    require(across == same < height, "a bottle's size is [diameter, diameter, a greater height]")
    body, shoulder = 0.64 * height, 0.1 * height
    return [
        disc(across, body, 0),
        disc(0.72 * across, shoulder, body),
        disc(0.44 * across, height - body - shoulder, body + shoulder),
    ]


def _spoon(length: float, width: float, height: float) -> list[Solid]:
    require(
        length >= 2 * width and width >= 0.015 and height > 2 * WALL,
        "a spoon's size is [length, width, height], at least [twice the width, 0.015, 0.007]",
    )
    handle = length - width + WALL
    return [
        disc(width, height, 0, kind=Kind.TRAY),
        block((handle, 0.4 * width, 0.75 * height), WALL - (width + handle) / 2, 0, 0),
    ]


def _carrot(length: float, across: float, same: float) -> list[Solid]:
    require(
        across == same <= length / 2,
        "a carrot's size is [length, diameter, diameter], twice as long as thick",
    )
    step = length / len(_TAPER)
    return [
        Solid(
            Shape(Kind.CYLINDER, (thick, thick, step)), Pose.at((n * step, 0, thick / 2), pitch=math.pi / 2)
        )
        for n, thick in enumerate(share * across for share in _TAPER)
    ]


def _lid(length: float, width: float, height: float, square: bool = False) -> list[Solid]:
    require(
        (square or length == width) and min(length, width) >= 0.04 and height >= 0.015,
        "a lid's size is [diameter, diameter, height with its knob], at least [0.04, 0.04, 0.015]",
    )
    plate, knob = 0.005, min(max(min(length, width) / 4, 0.018), 0.028)
    below = block((length, width, plate), 0, 0, 0) if square else disc(length, plate, 0)
    return [below, disc(knob, height - plate, plate)]


def square_lid(size: Size) -> Shape:
    return assembled(_lid(*size, square=True), "lid").shape


FORMS: dict[str, Callable[[float, float, float], list[Solid]]] = {
    "mug": _mug,
    "bottle": _bottle,
    "spoon": _spoon,
    "carrot": _carrot,
    "lid": _lid,
}
