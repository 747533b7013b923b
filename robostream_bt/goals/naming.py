"""Finds the objects that a name such as "the left red cube" can mean."""

from __future__ import annotations

import math
import re
from collections.abc import Callable
from dataclasses import dataclass

from robostream_bt.errors import InputError
from robostream_bt.geometry import Kind
from robostream_bt.geometry.colors import color_word
from robostream_bt.geometry.symmetry import SAME_SIDE
from robostream_bt.memory import TABLE, Thing, World, whereabouts
from robostream_bt.memory.catalogue import could_be_cup

Test = Callable[[Thing], bool]


def _is(*kinds: Kind) -> Test:
    return lambda thing: thing.solid.shape.kind in kinds


def _called(word: str) -> Test:
    return lambda thing: thing.name.split()[-1] == word


_BLOCK = _is(Kind.BOX, Kind.CYLINDER, Kind.PRISM, Kind.OTHER)

#: For each noun, its readings from the narrowest to the widest. The first that fits anything is taken.
NOUNS: dict[str, tuple[Test, ...]] = {
    "cube": (_called("cube"), _is(Kind.BOX)),
    "block": (_BLOCK,),
    "box": (_is(Kind.BOX, Kind.CUP), _is(Kind.TRAY)),
    "cup": (_is(Kind.CUP), lambda thing: could_be_cup(thing.solid)),
    "cylinder": (lambda thing: thing.solid.shape.round and _is(Kind.CYLINDER, Kind.CUP)(thing),),
    **dict.fromkeys(
        ("bar", "beam", "lintel", "plank"),
        (_called("bar"), lambda thing: _is(Kind.BOX)(thing) and not _called("cube")(thing)),
    ),
    **dict.fromkeys(("prism", "roof", "triangle"), (_is(Kind.PRISM),)),
    **dict.fromkeys(("tray", "container", "bin", "bowl"), (_is(Kind.TRAY),)),
    **dict.fromkeys(("marker", "target", "patch"), (_is(Kind.MARKER),)),
    **dict.fromkeys(("object", "thing", "one"), (lambda thing: True,)),
}


def _across(world: World, thing: Thing) -> float:
    x, _, z = world.camera.local(thing.solid.center)
    return x / z


def _away(world: World, thing: Thing) -> float:
    return math.dist(thing.solid.center[:2], world.camera.position[:2])


def _bulk(_: World, thing: Thing) -> float:
    return math.prod(thing.solid.shape.size) ** (1 / 3)


def _level(_: World, thing: Thing) -> float:
    return thing.solid.bottom


def _height(_: World, thing: Thing) -> float:
    return thing.solid.height


#: Words that pick the object with the most (1) or the least (-1) of a measure.
EXTREMES: dict[str, tuple[Callable[[World, Thing], float], int]] = {
    word: (measure, sign)
    for measure, least, most in (
        (_across, "left leftmost", "right rightmost"),
        (_away, "front nearest", "back rear farthest"),
        (_level, "bottom lowest lower", "top highest upper topmost"),
        (_bulk, "small smaller smallest little", "large larger largest big bigger biggest"),
        (_height, "short shorter shortest", "tall taller tallest"),
    )
    for sign, words in ((-1, least), (1, most))
    for word in words.split()
}
_INDEFINITE = {"a", "an", "any", "another"}
_TIE = 0.004  # measures closer than this cannot be told apart


@dataclass(frozen=True)
class Match:
    """The objects that fit a name.

    Attributes:
        any_will_do: the name was indefinite, or the objects are identical twins.
        hollow: the name calls them cups.
    """

    things: tuple[Thing, ...]
    any_will_do: bool
    hollow: bool


def find(world: World, name: str, fitting: Test | None = None) -> Match:
    """The objects that fit; perhaps none. ``fitting`` narrows them to those that suit their role, if any do."""
    words = name.lower().replace("#", " #").split()
    indefinite = bool(_INDEFINITE.intersection(words))
    words = [word for word in words if word != "the" and word not in _INDEFINITE]
    things, words = _by_catalogue(world, words)
    picks = [word for word in words if word in EXTREMES or word == "middle"]
    for word in sorted((word for word in words if word not in picks), key=NOUNS.__contains__):
        things = _narrow(things, word, name, world)
    if "cup" in words and fitting is None:
        things = _likely_cups(things)
    things = list(filter(fitting, things)) or things
    for word in reversed(picks):
        things = _pick(world, things, word)
    if "cup" in words:
        things = [thing for thing in things if thing.solid.shape.round] or things
    twins = all(are_twins(things[0], other) for other in things[1:])
    return Match(tuple(things), indefinite or twins, "cup" in words)


def find_one(world: World, name: str, fitting: Test | None = None) -> Match:
    """As ``find``, but an InputError unless one object fits, or any of several will do."""
    match = find(world, name, fitting)
    if not match.things:
        raise InputError(f"nothing in view fits '{name}'; {_inventory(world)}")
    if len(match.things) > 1 and not match.any_will_do:
        options = "; ".join(f"{thing.name} {thing.id} {whereabouts(world, thing)}" for thing in match.things)
        raise InputError(
            f"'{name}' fits several objects: {options}. Which one? Give its colour, its number or a word such "
            "as left, top or small, or begin with 'any'"
        )
    return match


def are_twins(first: Thing, second: Thing) -> bool:
    sides = zip(first.solid.shape.size, second.solid.shape.size, strict=True)
    return (
        first.name == second.name
        and first.color == second.color
        and all(abs(a - b) < SAME_SIDE for a, b in sides)
    )


def _inventory(world: World) -> str:
    names = [*map(world.name, world.things), *(f"the place '{place.name}'" for place in world.cell.places)]
    return f"there is: {', '.join(names)}" if names else "the table is empty"


def _by_catalogue(world: World, words: list[str]) -> tuple[list[Thing], list[str]]:
    """The objects with the catalogue name that the words hold, if they hold one, and the other words."""
    text = f" {' '.join(words)} "
    for known in sorted(world.cell.objects, key=lambda known: -len(known.name)):
        if f" {known.name} " in text:
            named = [thing for thing in world.things.values() if thing.name == known.name]
            if named or known.name.split()[-1] not in NOUNS:
                return named, text.replace(f" {known.name} ", " ", 1).split()
    return list(world.things.values()), words


def _narrow(things: list[Thing], word: str, name: str, world: World) -> list[Thing]:
    if re.fullmatch(r"#?\d+", word):
        return [thing for thing in things if thing.id == "#" + word.lstrip("#")]
    if color := color_word(word):
        return [thing for thing in things if thing.color == color]
    if word in NOUNS:
        return next((fit for test in NOUNS[word] if (fit := list(filter(test, things)))), [])
    raise InputError(f"'{word}' in '{name}' is no colour, shape or known object; {_inventory(world)}")


def _likely_cups(things: list[Thing]) -> list[Thing]:
    """A cup looks like a solid, so of several, it is one that stands out in size."""
    widest = max((min(thing.solid.shape.size[:2]) for thing in things), default=0.0)
    return [thing for thing in things if min(thing.solid.shape.size[:2]) > widest - 2 * SAME_SIDE]


def _pick(world: World, things: list[Thing], word: str) -> list[Thing]:
    def stacked(thing: Thing) -> bool:
        return bool(world.resting_on(thing.id)) or thing.supports != (TABLE,)

    if word == "middle":
        tower = [thing for thing in things if stacked(thing)]
        measure = _level if len(tower) > 2 else _across
        row = sorted(tower if len(tower) > 2 else things, key=lambda thing: measure(world, thing))
        return row[(len(row) - 1) // 2 : len(row) // 2 + 1]
    measure, sign = EXTREMES[word]
    if measure is _level:
        things = [thing for thing in things if stacked(thing)] or things
        things = [thing for thing in things if sign > 0 or world.resting_on(thing.id)] or things
    best = max((sign * measure(world, thing) for thing in things), default=0.0)
    return [thing for thing in things if sign * measure(world, thing) > best - _TIE]
