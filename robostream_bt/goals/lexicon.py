"""The words that names are made of, and what each asks of an object."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Sequence

from robostream_bt.geometry import Kind
from robostream_bt.geometry.colors import color_word
from robostream_bt.geometry.symmetry import Posture, posture
from robostream_bt.memory import Thing, World
from robostream_bt.memory.catalogue import could_be_cup
from robostream_bt.memory.containers import can_open, is_closed, is_drawer, is_open, lid_on
from robostream_bt.relations.support import is_tray

Test = Callable[[Thing], bool]


def _is(*kinds: Kind) -> Test:
    return lambda thing: thing.solid.shape.kind in kinds


def _plain(*kinds: Kind) -> Test:
    """A button is no cylinder, nor a cabinet a box, to someone who sees it."""
    return lambda thing: thing.solid.shape.kind in kinds and not thing.solid.shape.noun


def _known_as(noun: str) -> Test:
    return lambda thing: thing.solid.shape.noun == noun


def _called(word: str) -> Test:
    return lambda thing: thing.name.split()[-1] == word


is_button = _known_as("button")
is_cylinder = _plain(Kind.CYLINDER)
#: Whether it is no primitive, and perception has no word for it.
is_nameless = _plain(Kind.OTHER)

#: A tray is a plate up to this depth, as a share of its width.
_SHALLOW = 0.22


def _tray(*, deep: bool, round: bool | None = None) -> Test:
    def test(thing: Thing) -> bool:
        shape = thing.solid.shape
        is_deep = shape.size[2] > _SHALLOW * min(shape.size[:2])
        return _plain(Kind.TRAY)(thing) and is_deep == deep and round in (None, shape.round)

    return test


def is_pot(world: World, thing: Thing) -> bool:
    """Whether a lid belongs on it: it is a deep tray, or has one on."""
    return _tray(deep=True)(thing) or lid_on(world, thing) is not None


#: Names of a vessel. Any that has a lid on fits them.
POTS = frozenset({"pot", "jar", "saucepan", "pan"})
#: Nouns that perception gives to bodies that are no primitive. A colour may stand in where it gave none.
BODIES = frozenset({"mug", "bottle", "spoon", "carrot", "lid"})
#: Nouns for which a model's word counts for more than a likeness of shape.
EVERYDAY = BODIES | POTS | {"can", "tin"}

#: For each noun, its readings from the narrowest to the widest. The first that fits anything is taken.
NOUNS: dict[str, tuple[Test, ...]] = {
    "cube": (_called("cube"), lambda thing: _plain(Kind.BOX)(thing) and not _called("bar")(thing)),
    **dict.fromkeys(("block", "brick", "piece"), (_plain(Kind.BOX, Kind.CYLINDER, Kind.PRISM, Kind.OTHER),)),
    "square": (_is(Kind.MARKER), _called("cube")),
    "box": (_plain(Kind.BOX, Kind.CUP), _is(Kind.TRAY)),
    "cup": (
        _is(Kind.CUP),
        lambda thing: could_be_cup(thing.solid) and not thing.solid.shape.noun,
        _plain(Kind.CYLINDER),  # one that has fallen over with its mouth away from the camera
    ),
    "cylinder": (lambda thing: thing.solid.shape.round and _plain(Kind.CYLINDER, Kind.CUP)(thing),),
    **dict.fromkeys(
        ("bar", "beam", "lintel", "plank"),
        (_called("bar"), lambda thing: _plain(Kind.BOX)(thing) and not _called("cube")(thing)),
    ),
    **dict.fromkeys(("prism", "roof", "triangle", "wedge"), (_is(Kind.PRISM),)),
    **dict.fromkeys(("tray", "container"), (_plain(Kind.TRAY), is_tray)),
    **dict.fromkeys(
        ("plate", "dish", "saucer"), (_tray(deep=False, round=True), _tray(deep=False), _plain(Kind.TRAY))
    ),
    **dict.fromkeys(
        ("basket", "bin", "crate"), (_tray(deep=True, round=False), _tray(deep=True), _plain(Kind.TRAY))
    ),
    "bowl": (_tray(deep=True, round=True), _plain(Kind.TRAY)),
    **dict.fromkeys(POTS, (_tray(deep=True, round=True), _tray(deep=True))),
    **{noun: (_known_as(noun),) for noun in (*BODIES, "button", "drawer")},
    **dict.fromkeys(("cabinet", "cupboard"), (_known_as("cabinet"), is_drawer)),
    **dict.fromkeys(("can", "tin"), (is_cylinder,)),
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


def _stands(way: Posture) -> Callable[[World, Thing], bool]:
    return lambda _, thing: posture(thing.solid) is way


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
#: Words for how an object stands, or whether it is open.
STATES: dict[str, Callable[[World, Thing], bool]] = {
    **dict.fromkeys(("upright", "standing"), _stands(Posture.UPRIGHT)),
    **dict.fromkeys(("lying", "fallen"), _stands(Posture.LYING)),
    "open": lambda world, thing: can_open(thing) and not is_closed(world, thing),
    "closed": lambda world, thing: can_open(thing) and not is_open(world, thing),
}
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
    return is_pick(word) or is_id(word) or word in STATES or color_word(word) is not None


def description(words: Sequence[str]) -> str:
    """The part of a name for a model to judge, such as "cereal box" in "left red cereal box", if any."""
    kind = [word for word in words if not is_qualifier(word)]
    return " ".join(kind) if any(word not in NOUNS or word in VESSELS | EVERYDAY for word in kind) else ""
