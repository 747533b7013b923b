"""The words that names are made of, and what each asks of an object."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Sequence

from robostream_bt.geometry import Kind
from robostream_bt.geometry.colors import color_word
from robostream_bt.memory import Thing, World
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


def across(world: World, thing: Thing) -> float:
    x, _, z = world.camera.local(thing.solid.center)
    return x / z


def _away(world: World, thing: Thing) -> float:
    return math.dist(thing.solid.center[:2], world.camera.position[:2])


def bulk(_: World, thing: Thing) -> float:
    return math.prod(thing.solid.shape.size) ** (1 / 3)


def level(_: World, thing: Thing) -> float:
    return thing.solid.bottom


def height(_: World, thing: Thing) -> float:
    return thing.solid.height


def _length(_: World, thing: Thing) -> float:
    return max(thing.solid.shape.size)


#: Words that pick the object with the most (1) or the least (-1) of a measure.
EXTREMES: dict[str, tuple[Callable[[World, Thing], float], int]] = {
    word: (measure, sign)
    for measure, least, most in (
        (across, "left leftmost", "right rightmost"),
        (_away, "front frontmost nearest closest", "back rear rearmost farthest furthest"),
        (level, "bottom lowest lower bottommost", "top highest higher upper topmost uppermost"),
        (bulk, "small smaller smallest little", "large larger largest big bigger biggest"),
        (height, "short shorter shortest", "tall taller tallest"),
        (_length, "", "long longer longest"),
    )
    for sign, words in ((-1, least), (1, most))
    for word in words.split()
}
INDEFINITE = frozenset({"a", "an", "any", "another"})
#: Nouns that geometry has only a stand-in for, such as a tray for a bowl. A model may know the real thing.
VESSELS = frozenset({"cup", "bowl", "plate", "dish", "basket", "bin", "container"})


def words_of(name: str) -> list[str]:
    """Without the articles."""
    return [word for word in name.lower().replace("#", " #").split() if word not in {"the", *INDEFINITE}]


def is_id(word: str) -> bool:
    return bool(re.fullmatch(r"#?\d+", word))


def is_pick(word: str) -> bool:
    return word in EXTREMES or word == "middle"


def is_qualifier(word: str) -> bool:
    """Whether it tells objects of one kind apart, and says nothing of the kind."""
    return is_pick(word) or is_id(word) or color_word(word) is not None


def description(words: Sequence[str]) -> str:
    """The part of a name for a model to judge, such as "cereal box" in "left red cereal box", if any."""
    kind = [word for word in words if not is_qualifier(word)]
    return " ".join(kind) if any(word not in NOUNS or word in VESSELS for word in kind) else ""
