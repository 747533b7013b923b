"""The words that names are made of, and what each asks of an object."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Sequence
from itertools import pairwise

from scipy.spatial import ConvexHull

from robostream_bt.geometry import Kind
from robostream_bt.geometry.cavities import cavities
from robostream_bt.geometry.colors import color_word
from robostream_bt.memory import Thing, World
from robostream_bt.memory.catalogue import could_be_cup
from robostream_bt.memory.containers import lid_on, opens_on_joint
from robostream_bt.relations.support import is_tray

Test = Callable[[Thing], bool]


def _is(*kinds: Kind) -> Test:
    return lambda thing: thing.solid.shape.kind in kinds


def _plain(*kinds: Kind) -> Test:
    """A button is no cylinder, nor a cabinet a box, to someone who sees it."""
    return lambda thing: thing.solid.shape.kind in kinds and not _is_more(thing)


def _is_more(thing: Thing) -> bool:
    return bool(thing.label or thing.children)


def _known_as(noun: str) -> Test:
    return lambda thing: thing.label == noun


def _called(*words: str) -> Test:
    return lambda thing: thing.name.split()[-1] in words


is_cylinder = _plain(Kind.CYLINDER)
#: Whether it is no primitive, and perception has no word for it.
is_nameless = _plain(Kind.OTHER)

#: A tray is a plate up to this depth, as a share of its width.
_SHALLOW = 0.22
#: Shares of the box around a body, on either side of a cylinder's 0.79.
_ROUND, _BOXY = 0.65, 0.83
_ALIKE = 1.15  # the ratio up to which two sides are one diameter
#: The widths (m) of cups: the least that is usual, the least at all, and the most.
NARROWEST_CUP, _TINIEST_CUP, _WIDEST_CUP = 0.043, 0.028, 0.1
_DISC = 0.125  # of its width, the most that a plate is high


def _tray(*, deep: bool, round: bool | None = None) -> Test:
    def test(thing: Thing) -> bool:
        shape = thing.solid.shape
        is_deep = shape.size[2] > _SHALLOW * min(shape.size[:2])
        hollow = _plain(Kind.TRAY)(thing) or (is_nameless(thing) and len(cavities(thing.solid)) == 1)
        return hollow and is_deep == deep and round in (None, shape.round)

    return test


def _filled_share(thing: Thing) -> float:
    """How much of the box around it a nameless body takes up; 0 if only that box is known."""
    shape = thing.solid.shape
    if not (is_nameless(thing) and shape.pieces):
        return 0.0
    return ConvexHull(shape.vertices, qhull_options="QJ").volume / math.prod(shape.size)


def _is_boxy(thing: Thing) -> bool:
    """As a carton is, for all its gable."""
    return _filled_share(thing) > _BOXY


def _is_round(thing: Thing) -> bool:
    """As a can is, for all its rim: as wide as it is deep, and as full as a cylinder."""
    alike = any(wide < _ALIKE * deep for deep, wide in pairwise(sorted(thing.solid.shape.size)))
    return alike and _ROUND < _filled_share(thing) <= _BOXY


def _is_disc(thing: Thing) -> bool:
    """As a plate is whose rim is too low to be seen."""
    width, _, height = thing.solid.shape.size
    return thing.solid.shape.kind is Kind.CYLINDER and height < _DISC * width


def _may_be_a_cup(thing: Thing, width: float) -> bool:
    """Whether it could be an upturned one that is wider than that."""
    x, y, height = thing.solid.shape.size
    return could_be_cup(thing.solid) and not _is_more(thing) and min(x, y) > width and height > _TINIEST_CUP


def _is_open_cup(thing: Thing) -> bool:
    width, length, height = thing.solid.shape.size
    return _plain(Kind.TRAY)(thing) and max(width, length) < _WIDEST_CUP and height > max(width, length) / 2


def is_pot(world: World, thing: Thing) -> bool:
    """Whether a lid belongs on it: it is a deep tray, or has one on."""
    return _tray(deep=True)(thing) or lid_on(world, thing) is not None


#: Names of a vessel. Any that has a lid on fits them.
POTS = frozenset({"pot", "jar", "saucepan", "pan"})
#: Nouns that perception gives to bodies that are no primitive. A colour may stand in where it gave none.
BODIES = frozenset({"mug", "bottle", "spoon", "carrot", "lid"})
#: Nouns for which a model's word counts for more than a likeness of shape.
EVERYDAY = BODIES | POTS | {"can", "tin"}

#: Nouns that fit anything, as no noun at all does.
GENERAL_NOUNS = ("", "object", "thing", "item", "one")

#: Nouns of which geometry is a better judge than any model.
PLAIN_SHAPES = frozenset({"cube", "block", "bar", "beam", "cylinder", "prism", *GENERAL_NOUNS})

#: For each noun, its readings from the narrowest to the widest. The first that fits anything is taken.
NOUNS: dict[str, tuple[Test, ...]] = {
    "cube": (_called("cube", "cubes"), lambda thing: _plain(Kind.BOX)(thing) and not _called("bar")(thing)),
    **dict.fromkeys(("block", "brick", "piece"), (_plain(Kind.BOX, Kind.CYLINDER, Kind.PRISM, Kind.OTHER),)),
    "square": (_is(Kind.MARKER), _called("cube")),
    "box": (lambda thing: _plain(Kind.BOX, Kind.CUP)(thing) or _is_boxy(thing), _is(Kind.TRAY)),
    "cup": (
        _is(Kind.CUP),
        lambda thing: _may_be_a_cup(thing, NARROWEST_CUP) or _is_open_cup(thing),
        # One may have fallen over with its mouth away from the camera.
        lambda thing: is_cylinder(thing) and min(thing.solid.shape.size[:2]) > NARROWEST_CUP,
        lambda thing: _may_be_a_cup(thing, _TINIEST_CUP),
        lambda thing: is_cylinder(thing) and min(thing.solid.shape.size) > _TINIEST_CUP,
    ),
    "cylinder": (lambda thing: thing.solid.shape.round and _plain(Kind.CYLINDER, Kind.CUP)(thing), _is_round),
    **dict.fromkeys(
        ("bar", "beam", "lintel", "plank"),
        (_called("bar"), lambda thing: _plain(Kind.BOX)(thing) and not _called("cube")(thing)),
    ),
    **dict.fromkeys(("prism", "roof", "triangle", "wedge"), (_is(Kind.PRISM), _called("prism"))),
    **dict.fromkeys(("tray", "container"), (_plain(Kind.TRAY), is_tray)),
    **dict.fromkeys(
        ("plate", "dish", "saucer"),
        (_tray(deep=False, round=True), _tray(deep=False), _plain(Kind.TRAY), _is_disc),
    ),
    **dict.fromkeys(
        ("basket", "bin", "crate"), (_tray(deep=True, round=False), _tray(deep=True), _plain(Kind.TRAY))
    ),
    "bowl": (_tray(deep=True, round=True), _plain(Kind.TRAY)),
    **dict.fromkeys(POTS, (_tray(deep=True, round=True), _tray(deep=True))),
    **{noun: (_known_as(noun),) for noun in (*BODIES, "button", "knob", "drawer", "door")},
    **dict.fromkeys(("cabinet", "cupboard"), (_known_as("cabinet"), opens_on_joint)),
    **dict.fromkeys(("can", "tin"), (lambda thing: is_cylinder(thing) or _is_round(thing),)),
    **dict.fromkeys(("marker", "target", "patch", "mat", "pad"), (_is(Kind.MARKER),)),
    **dict.fromkeys(GENERAL_NOUNS[1:], (lambda thing: True,)),
}


def _words(*rows: tuple[str, str, str]) -> dict[str, tuple[str, int]]:
    return {
        word: (measure, sign)
        for measure, least, most in rows
        for sign, words in ((-1, least), (1, most))
        for word in words.split()
    }


#: Each word's measure, and whether it asks for more (1) or less (-1) of it.
COMPARATIVES = _words(
    ("distance", "nearer closer", "farther further"),
    ("top", "lower", "higher"),
    ("height", "shorter", "taller"),
    ("width", "narrower", "wider broader"),
    ("length", "", "longer"),
    ("thickness", "thinner flatter", "thicker"),
    ("size", "smaller", "larger bigger"),
)
SUPERLATIVES = _words(
    ("across", "leftmost", "rightmost"),
    ("away", "frontmost foremost", "rearmost backmost"),
    ("distance", "nearest closest", "farthest furthest"),
    ("top", "", "highest"),
    ("bottom", "lowest", ""),
    ("level", "bottommost", "topmost uppermost"),
    ("height", "shortest", "tallest"),
    ("width", "narrowest", "widest broadest"),
    ("length", "", "longest"),
    ("thickness", "thinnest flattest", "thickest"),
    ("size", "smallest tiniest", "largest biggest"),
)
#: Plain words that pick an object as a superlative does: "the left cube", "the small cube".
PLAIN = _words(
    ("across", "left", "right"),
    ("away", "front", "back rear"),
    ("level", "bottom lower", "top upper"),
    ("middle", "", "middle centre center central"),
    ("width", "narrow", "wide"),
    ("thickness", "thin", "thick"),
    ("height", "short", "tall"),
    ("length", "", "long"),
    ("size", "small little tiny", "large big"),
)
#: Nouns that geometry has only a stand-in for, such as a tray for a bowl. A model may know the real thing.
VESSELS = frozenset({"cup", "bowl", "plate", "dish", "basket", "bin", "container"})

#: Nouns for which a model's word counts only where geometry finds nothing of the kind.
FURNITURE = frozenset({"cabinet", "cupboard"})


def is_id(word: str) -> bool:
    return bool(re.fullmatch(r"#?\d+", word))


def is_qualifier(word: str) -> bool:
    """Whether it tells objects of one kind apart, and says nothing of the kind."""
    return is_id(word) or color_word(word) is not None


def description(words: Sequence[str]) -> str:
    """A name without its numbers, such as "red cereal box", if it is for a model to judge."""
    phrase = " ".join(word for word in words if not is_id(word))
    kind = without_colors(phrase).split()
    return phrase if any(word not in NOUNS or word in VESSELS | EVERYDAY | FURNITURE for word in kind) else ""


def without_colors(phrase: str) -> str:
    return " ".join(word for word in phrase.split() if not color_word(word)).removeprefix("and ")
