"""Knows a push button by its looks: a small low disc in the middle of a dark base."""

from __future__ import annotations

import math
from collections.abc import Container, Mapping
from dataclasses import replace

from robostream_bt.geometry import Kind
from robostream_bt.geometry.symmetry import is_upright, outline
from robostream_bt.memory.world import Thing

BUTTON = "button"
_HIGHEST_CAP = 0.024  # m: lower than any block that is picked up
_WIDEST_CAP = 0.07  # m
_DARK = 100  # the brightest channel of a base, of 255
_RIM = 0.004  # m that a base stands out around its cap at the least


def with_buttons(things: Mapping[str, Thing], moved: Container[str] = ()) -> dict[str, Thing]:
    """The things, with each button and its base named as such, and fixed. What has ``moved`` is none."""
    known = dict(things)
    for cap in things.values():
        base = things.get(cap.supports[0]) if len(cap.supports) == 1 else None
        if base is not None and cap.id not in moved and _is_button(cap, base):
            known |= {cap.id: _as(cap, BUTTON), base.id: _as(base, "button base")}
    return known


def _is_button(cap: Thing, base: Thing) -> bool:
    if max(base.rgb) > _DARK or base.solid.shape.kind not in (Kind.BOX, Kind.CYLINDER):
        return False
    solid, width = cap.solid, max(outline(cap.solid))
    disc = solid.shape.kind is Kind.CYLINDER and is_upright(solid)
    low = solid.height < min(_HIGHEST_CAP, width) and width < _WIDEST_CAP
    rim = (min(outline(base.solid)) - width) / 2
    return disc and low and rim > _RIM and math.dist(solid.center[:2], base.solid.center[:2]) < rim


def _as(thing: Thing, noun: str) -> Thing:
    solid = replace(thing.solid, shape=replace(thing.solid.shape, noun=noun))
    return replace(thing, name=f"{thing.color} {noun}", solid=solid, fixed=True)
