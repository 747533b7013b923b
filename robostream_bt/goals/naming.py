"""Finds the objects that a name such as "the left red cube" can mean."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial

from robostream_bt.errors import InputError
from robostream_bt.geometry import WALL, Kind
from robostream_bt.geometry.colors import color_word
from robostream_bt.geometry.symmetry import SAME_SIDE
from robostream_bt.memory import TABLE, Thing, World, whereabouts
from robostream_bt.memory.catalogue import could_be_cup

Test = Callable[[Thing], bool]


def _is(*kinds: Kind) -> Test:
    return lambda thing: thing.solid.shape.kind in kinds


def _called(word: str) -> Test:
    return lambda thing: thing.name.split()[-1] == word


is_tray = _is(Kind.TRAY)
#: Whether it is something to put blocks on or in, and no block itself.
is_flat = _is(Kind.TRAY, Kind.MARKER)

#: For each noun, its readings from the narrowest to the widest. The first that fits anything is taken.
NOUNS: dict[str, tuple[Test, ...]] = {
    "cube": (_called("cube"), lambda thing: _is(Kind.BOX)(thing) and not _called("bar")(thing)),
    **dict.fromkeys(("block", "brick", "piece"), (_is(Kind.BOX, Kind.CYLINDER, Kind.PRISM, Kind.OTHER),)),
    "square": (_is(Kind.MARKER), _called("cube")),
    "box": (_is(Kind.BOX, Kind.CUP), _is(Kind.TRAY)),
    "cup": (_is(Kind.CUP), lambda thing: could_be_cup(thing.solid)),
    "cylinder": (lambda thing: thing.solid.shape.round and _is(Kind.CYLINDER, Kind.CUP)(thing),),
    **dict.fromkeys(
        ("bar", "beam", "lintel", "plank"),
        (_called("bar"), lambda thing: _is(Kind.BOX)(thing) and not _called("cube")(thing)),
    ),
    **dict.fromkeys(("prism", "roof", "triangle", "wedge"), (_is(Kind.PRISM),)),
    **dict.fromkeys(("tray", "container", "bin", "bowl", "basket", "dish", "plate"), (is_tray,)),
    **dict.fromkeys(("marker", "target", "patch", "mat", "pad"), (_is(Kind.MARKER),)),
    **dict.fromkeys(("object", "thing", "item", "one"), (lambda thing: True,)),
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


def _length(_: World, thing: Thing) -> float:
    return max(thing.solid.shape.size)


#: Words that pick the object with the most (1) or the least (-1) of a measure.
EXTREMES: dict[str, tuple[Callable[[World, Thing], float], int]] = {
    word: (measure, sign)
    for measure, least, most in (
        (_across, "left leftmost", "right rightmost"),
        (_away, "front frontmost nearest closest", "back rear rearmost farthest furthest"),
        (_level, "bottom lowest lower bottommost", "top highest higher upper topmost uppermost"),
        (_bulk, "small smaller smallest little", "large larger largest big bigger biggest"),
        (_height, "short shorter shortest", "tall taller tallest"),
        (_length, "", "long longer longest"),
    )
    for sign, words in ((-1, least), (1, most))
    for word in words.split()
}
_INDEFINITE = {"a", "an", "any", "another"}
#: Measures closer than this (m) cannot be told apart.
TIE = 0.004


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
    """The objects that fit, perhaps none. ``fitting`` narrows them to those that suit a role, if any do."""
    words = name.lower().replace("#", " #").split()
    indefinite = bool(_INDEFINITE.intersection(words))
    words = [word for word in words if word != "the" and word not in _INDEFINITE]
    things = select(world, world.things.values(), words, fitting, several=indefinite) if words else []
    twins = all(are_twins(things[0], other) for other in things[1:])
    return Match(tuple(things), indefinite or twins, "cup" in words)


def find_one(world: World, name: str, fitting: Test | None = None) -> Match:
    """As ``find``, but an InputError unless one object fits, or any of several will do."""
    match = find(world, name, fitting)
    if not match.things:
        raise InputError(f"nothing in view fits '{name}'; {inventory(world)}")
    if len(match.things) > 1 and not match.any_will_do:
        raise which(world, name, match.things)
    return match


def select(
    world: World,
    among: Iterable[Thing],
    words: list[str],
    fitting: Test | None = None,
    *,
    several: bool = False,
    count: int = 1,
    rank: int = 0,
) -> list[Thing]:
    """Those that the words fit. With ``several``, "red block" also fits a red cube beside a red block."""
    things, rest = _by_catalogue(world, list(among), words)
    picks = [word for word in rest if word in EXTREMES or word == "middle"]
    for word in sorted((word for word in rest if word not in picks), key=NOUNS.__contains__):
        things = _narrow(world, things, word, fitting)
    things = list(filter(fitting, things)) or things
    if not several:
        things = [thing for thing in things if thing.name == " ".join(words)] or things
    if "cup" in rest and not any(EXTREMES.get(word, (None,))[0] in (_bulk, _height) for word in picks):
        things = likely_cups([thing for thing in things if len(rest) > 1 or _looks_like_cup(world, thing)])
    for word in reversed(picks):
        things = pick(world, things, word, count, rank)
    return things


def pick(world: World, things: list[Thing], word: str, count: int = 1, rank: int = 0) -> list[Thing]:
    """The ``count`` that are most as the word says, or the one of that ``rank``, and any that tie."""
    stacked = [thing for thing in things if stands_on(world, thing) or world.resting_on(thing.id)]
    stacked = [thing for thing in stacked if not is_flat(thing)]
    if word == "middle":
        row = sorted(things, key=partial(_across, world))
        row = sorted(stacked, key=partial(_level, world)) if len(stacked) > 2 else row
        margin = max(len(row) - count, 0) // 2
        return row[margin : len(row) - margin]
    measure, sign = EXTREMES[word]
    things = (stacked or things) if measure is _level else things
    scores = {thing.id: sign * measure(world, thing) for thing in things}
    best = (
        sorted(scores.values(), reverse=True)[rank - 1 : rank] if rank else sorted(scores.values())[-count:]
    )
    return [thing for thing in things if best and min(best) - TIE < scores[thing.id] < max(best) + TIE]


def are_twins(first: Thing, second: Thing) -> bool:
    sides = zip(sorted(first.solid.shape.size), sorted(second.solid.shape.size), strict=True)
    return (
        first.name == second.name
        and first.color == second.color
        and all(abs(a - b) < SAME_SIDE for a, b in sides)
    )


def stands_on(world: World, thing: Thing) -> list[Thing]:
    """The blocks that it rests on: none if it is on the table, on a marker or in a tray."""
    return [world[id] for id in thing.supports if id != TABLE and not is_flat(world[id])]


def could_cover(things: Sequence[Thing]) -> Test:
    """A test for what may be a cup that is wide enough to go over one of these."""
    least = min((_width(thing) for thing in things), default=0.0) + 2 * WALL
    return lambda cup: could_be_cup(cup.solid) and _width(cup) > least


def _looks_like_cup(world: World, thing: Thing) -> bool:
    """With no other word to go by, a box is a cup only if something here would go under it."""
    others = (_width(other) for other in world.things.values() if not is_flat(other))
    roomy = _width(thing) > min(others) + 2 * WALL + SAME_SIDE
    return thing.solid.shape.round or thing.solid.shape.kind is Kind.CUP or roomy


def likely_cups(things: list[Thing]) -> list[Thing]:
    """A cup looks like a solid, so of several it is among the widest, and round if any of those is."""
    widest = [thing for thing in things if _width(thing) > max(map(_width, things)) - 2 * SAME_SIDE]
    return [thing for thing in widest if thing.solid.shape.round] or widest


def inventory(world: World) -> str:
    """The end of a message about a name that fits nothing."""
    names = [*map(world.name, world.things), *(f"the place '{place.name}'" for place in world.cell.places)]
    return f"there is: {', '.join(names)}" if names else "the table is empty"


def which(world: World, name: str, things: Iterable[Thing]) -> InputError:
    """The error for a name that fits several objects."""
    options = "; ".join(f"{thing.name} {thing.id} {whereabouts(world, thing)}" for thing in things)
    return InputError(
        f"'{name}' fits several objects: {options}. Which one? Give its colour, its number or a word such "
        "as left, top or small, or begin with 'any'"
    )


def _width(thing: Thing) -> float:
    return min(thing.solid.shape.size[:2])


def _by_catalogue(world: World, things: list[Thing], words: list[str]) -> tuple[list[Thing], list[str]]:
    """The objects with the catalogue name that the words hold, if they hold one, and the other words."""
    text = f" {' '.join(words)} "
    for known in sorted(world.cell.objects, key=lambda known: -len(known.name)):
        if f" {known.name} " in text:
            named = [thing for thing in things if thing.name == known.name]
            if named or not all(word in NOUNS or color_word(word) for word in known.name.split()):
                return named, text.replace(f" {known.name} ", " ", 1).split()
    return things, words


def _narrow(world: World, things: list[Thing], word: str, fitting: Test | None) -> list[Thing]:
    if re.fullmatch(r"#?\d+", word):
        return [thing for thing in things if thing.id == "#" + word.lstrip("#")]
    if color := color_word(word):
        return [thing for thing in things if thing.color == color]
    if word not in NOUNS:
        raise InputError(f"'{word}' is no colour, shape or known object; {inventory(world)}")
    readings = [fit for test in NOUNS[word] if (fit := list(filter(test, things)))]
    suited = [fit for fit in readings if fitting and any(map(fitting, fit))]
    return next(iter(suited or readings), [])
