"""An odd shape may pass for several blocks. A goal that calls it "the red object" says otherwise."""

from __future__ import annotations

import re
from collections.abc import Iterator

import networkx as nx

from robostream_bt.geometry.colors import color_word
from robostream_bt.geometry.symmetry import is_upright
from robostream_bt.memory import Thing, World
from robostream_bt.memory.contact import overlap
from robostream_bt.memory.likeness import have_one_color

_ONE_OBJECT = re.compile(
    r"(?:^|[(,]|\bthe\b)\s*(\w+) (?:object|thing|item)\s*(?=[),.]|$|(?:on|in|into|onto|to)\b)"
)


def parts_of_one(text: str, world: World) -> Iterator[list[Thing]]:
    """For each such name, all that has its colour, if that is of one shade and hangs together. Lowest first.

    Blocks of one kind and posture are left apart, since a tower of them is far likelier than one such object.
    """
    for color in sorted(set(filter(None, map(color_word, _ONE_OBJECT.findall(text.lower()))))):
        parts = sorted((it for it in world.placed if it.color == color), key=lambda it: it.solid.bottom)
        kinds = {(it.name, is_upright(it.solid)) for it in parts}
        if len(kinds) < 2 or any(it.lifted or it.fixed or it.label for it in parts):
            continue
        joints = nx.Graph((one.id, other.id) for one in parts for other in parts if _are_joined(one, other))
        if len(joints) == len(parts) and nx.is_connected(joints):
            yield parts


def _are_joined(lower: Thing, upper: Thing) -> bool:
    meet = lower.id in upper.supports or overlap(lower.solid, upper.solid)
    return meet and have_one_color(lower, upper)
