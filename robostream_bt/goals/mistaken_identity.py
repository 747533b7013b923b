"""Notices that an object is not what it looked like when a goal's words were taken to mean it."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from robostream_bt.geometry import Kind
from robostream_bt.geometry.colors import SHADED, color_word
from robostream_bt.language.lexicon import BODIES, is_nameless
from robostream_bt.memory import Thing
from robostream_bt.perception.chromaticity import color_names

SMALL = 0.025  # m, under which an object's colour and shape are easily misread


@dataclass
class Looks:
    """How each object of a goal looked ``first``, and how it last did while still ``unlifted``."""

    first: dict[str, Thing] = field(default_factory=dict)
    unlifted: dict[str, Thing] = field(default_factory=dict)

    def mistake(self, words: str, things: list[Thing]) -> str | None:
        """Take in how they look now. Says why the words may not mean one of them after all."""
        for now in things:
            first = self.first.setdefault(now.id, now)
            unlifted = self.unlifted[now.id] = self.unlifted.get(now.id, now) if now.lifted else now
            for was, differs in (
                (first, _has_another_color),
                (first, _has_another_form),
                (unlifted, _has_another_shape),
            ):
                if differs(was, now, words.lower()):
                    return f"could not confirm that it was the {was.name}: it now looks like a {now.name}"
        return None


def _has_another_color(was: Thing, now: Thing, words: str) -> bool:
    """Neither a shadow nor a little more light would make the one of the other."""
    said = {color_word(word) for word in re.findall(r"\w+", words)}
    possible = {now.color, *color_names(now.rgb)}
    by_color = was.color in said and was.name != now.name and now.plain and now.names is None
    return by_color and possible.isdisjoint({was.color, SHADED.get(was.color)})


def _has_another_form(was: Thing, now: Thing, words: str) -> bool:
    """A lump stands in for a mug or a spoon by its colour alone, until it shows what it is."""
    nouns = {noun for noun in BODIES if f"{was.color} {noun}" in words}
    _, middle, long = sorted(now.solid.shape.size)
    angular = now.solid.shape.kind is Kind.PRISM or (now.solid.shape.kind is Kind.BOX and long < 2 * middle)
    other = angular or now.label in BODIES - nouns
    return bool(nouns) and is_nameless(was) and was.names is None and other and not (now.partial or now.askew)


def _has_another_shape(was: Thing, now: Thing, words: str) -> bool:
    """A small cube and a small cylinder look alike until one has been taken to where it is seen better."""
    kinds = {was.solid.shape.kind, now.solid.shape.kind}
    clear = not (now.partial or now.askew) and max(now.solid.shape.size) < SMALL
    return clear and kinds == {Kind.BOX, Kind.CYLINDER} and was.name in words and now.name not in words
