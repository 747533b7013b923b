"""The objects that the colours, ids and noun of a selector fit."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace

from robostream_bt.errors import InputError
from robostream_bt.geometry import WALL, Kind
from robostream_bt.geometry.colors import color_word
from robostream_bt.geometry.symmetry import SAME_SIDE
from robostream_bt.goals.model_names import by_model
from robostream_bt.goals.name_errors import AmbiguousNameError, NothingFitsError, UnclearError
from robostream_bt.language import lexicon
from robostream_bt.language.lexicon import NOUNS, Test
from robostream_bt.language.open_nouns import model_hint
from robostream_bt.language.selector import Selector
from robostream_bt.memory import Thing, World, inventory, whereabouts
from robostream_bt.memory.catalogue import could_be_cup
from robostream_bt.memory.containers import lid_on
from robostream_bt.memory.likeness import truest_to_their_color
from robostream_bt.perception import Token, describe
from robostream_bt.perception.chromaticity import color_name, color_names
from robostream_bt.relations.measures import SIZES
from robostream_bt.relations.support import is_flat

#: Nouns for which a goal makes do with any box, but a count must not.
_EXACT = ("cube", "bar")
_SHAPES = (*_EXACT, "cylinder")
_OVERLIT = 0.9  # of its brightness, which a thing may truly have


def named(
    world: World, selector: Selector, among: Sequence[Thing], fitting: Test | None = None, exact: bool = False
) -> list[Thing]:
    """Those that the words fit best. ``fitting`` narrows them to those that suit a role, if any do.

    With ``exact``, nothing stands in for a kind that is not among them, as a block may for a cube.
    """
    if " or " in selector.noun:
        each = (replace(selector, noun=noun) for noun in selector.noun.split(" or "))
        fitting_any = {thing.id for it in each for thing in named(world, it, among, fitting, exact)}
        return [thing for thing in among if thing.id in fitting_any]
    words = selector.terms
    definite = not (exact or selector.many or selector.indefinite or selector.rankings)
    things, rest = _by_catalogue(world, list(world.things.values() if exact else among), words)
    things, rest = by_model(world, things, rest, definite)
    colors = set(filter(None, map(color_word, rest)))
    lumps = [thing for thing in things if colors == {thing.color} and _may_be_a_tilted_cup(thing)]
    pointed_out = any(map(lexicon.is_qualifier, rest))
    for word in sorted(rest, key=NOUNS.__contains__):
        nameless = list(filter(lexicon.is_nameless, things)) if pointed_out and word in lexicon.BODIES else []
        things = _narrow(world, things, word, fitting) or (nameless if len(nameless) == 1 else [])
    things = list(filter(fitting, things)) or things
    if definite and rest == words:  # "The red block" is not the red cube beside it.
        things = [thing for thing in things if thing.name == " ".join(words)] or things
        things = truest_to_their_color(things) if colors else things
    if (
        "cup" in rest
        and not _are_mugs(things)
        and all(each.measure not in SIZES for each in selector.rankings)
    ):
        described = len(rest) > 1 or selector.rankings
        if described and not selector.rankings:  # Few cups are square, and few cubes are cups.
            things = [
                it for it in things if it.solid.shape.round and _width(it) > lexicon.NARROWEST_CUP
            ] or things
        things = [thing for thing in things if described or _looks_like_cup(world, thing)]
        if fitting or not described or any(it.solid.shape.round for it in things):
            things = likely_cups(things)  # Of two boxes, the wider is no likelier to be hollow.
        if definite and things and all(it.solid.shape.kind is not Kind.CUP for it in things):
            things += [lump for lump in lumps if lump not in things]
    if exact and selector.noun in _EXACT:
        things = list(filter(NOUNS[selector.noun][0], things))
    ids = {thing.id for thing in things}
    return [thing for thing in among if thing.id in ids]


def are_called_cups(world: World, selector: Selector, things: list[Thing]) -> bool:
    """Whether the selector takes them for upturned cups."""
    words = selector.terms
    return "cup" in words and by_model(world, things, words, False)[1] == words and not _are_mugs(things)


def fits_loosely(selector: Selector, thing: Thing) -> bool:
    """Whether it only stands in for the shape that the noun names, as a block may for a cube."""
    return selector.noun in _SHAPES and not NOUNS[selector.noun][0](thing) and thing.names is None


def could_be_called(names: Iterable[str], token: Token) -> bool:
    """Whether perception's own words for the token are the colour and the noun of one of these names."""
    thing = Thing("", describe(token.color, token.solid.shape), token.color, token.rgb, token.solid)
    return any(is_called(name, thing) for name in names)


def is_called(name: str, thing: Thing) -> bool:
    """Whether it has the name's colour, and is what the name's noun means first."""
    words = name.split()
    colors, nouns = set(filter(None, map(color_word, words))), [word for word in words if word in NOUNS]
    return bool(nouns) and colors <= {thing.color} and all(NOUNS[noun][0](thing) for noun in nouns)


def is_loose(thing: Thing) -> bool:
    """Whether it is an object to move, and no fixture, tray or marker."""
    return not thing.fixed and not is_flat(thing)


def could_cover(things: Sequence[Thing]) -> Test:
    """A test for what may be a cup that is wide enough to go over one of these."""
    least = min((_width(thing) for thing in things), default=0.0) + 2 * WALL
    return lambda cup: could_be_cup(cup.solid) and _width(cup) > least


def _may_be_a_tilted_cup(thing: Thing) -> bool:
    """It then has as good a claim to the word as a solid that is only taken to be hollow."""
    return thing.solid.shape.is_rough and thing.plain and min(thing.solid.shape.size) > lexicon.NARROWEST_CUP


def _looks_like_cup(world: World, thing: Thing) -> bool:
    """With no other word to go by, a box is a cup only if something here would go under it."""
    others = (_width(other) for other in world.things.values() if not is_flat(other))
    roomy = _width(thing) > min(others) + 2 * WALL + SAME_SIDE
    return thing.solid.shape.round or thing.solid.shape.kind is Kind.CUP or roomy


def likely_cups(things: list[Thing]) -> list[Thing]:
    """A cup looks like a solid, so of several it is among the widest, and round if any of those is."""
    widest = [thing for thing in things if _width(thing) > max(map(_width, things)) - 2 * SAME_SIDE]
    return [thing for thing in widest if thing.solid.shape.round] or widest


def which(world: World, name: str, things: Iterable[Thing]) -> InputError:
    """The error for a name that fits several objects."""
    things = list(things)
    options = "; ".join(f"{thing.name} {thing.id} {whereabouts(world, thing)}" for thing in things)
    error = AmbiguousNameError(
        f"'{name}' fits several objects: {options}. Which one? Give its colour, its number or a word such "
        "as left, top or small, or begin with 'any'"
    )
    error.name, error.ids = name, tuple(thing.id for thing in things)
    return error


def undecided(world: World, name: str, things: Sequence[Thing]) -> InputError:
    """As ``which``; but one that asks for a closer look first, if that could tell them apart."""
    error, unclear = which(world, name, things), (it.partial or it.solid.shape.is_rough for it in things)
    rated = (it.names and it.names.scores for it in things)
    return (
        UnclearError(str(error)).about(name) if world.further_cameras and any((*unclear, *rated)) else error
    )


def _are_mugs(things: list[Thing]) -> bool:
    return bool(things) and all(map(NOUNS["mug"][0], things))


def _width(thing: Thing) -> float:
    return min(thing.solid.shape.size[:2])


def _by_catalogue(world: World, things: list[Thing], words: list[str]) -> tuple[list[Thing], list[str]]:
    """The objects with the listed or given name that the words hold, if any, and the other words."""
    text = f" {' '.join(words)} "
    given = (
        it.name
        for it in world.things.values()
        if it.renamed or not (it.names or it.name.startswith(it.color))
    )
    for name in sorted(
        {*(known.name for known in world.cell.objects), *given}, key=lambda it: (-len(it), it)
    ):
        if f" {name} " in text:
            named = [thing for thing in things if thing.name == name]
            if named or not all(word in NOUNS or color_word(word) for word in name.split()):
                return named, text.replace(f" {name} ", " ", 1).split()
    return things, words


def _narrow(world: World, things: list[Thing], word: str, fitting: Test | None) -> list[Thing]:
    if lexicon.is_id(word):
        return [thing for thing in things if thing.id == "#" + word.lstrip("#")]
    if color := color_word(word):
        if any(thing.color == color for thing in world.things.values()):
            return [thing for thing in things if thing.color == color]
        lights = () if world.further_cameras else (_OVERLIT,)  # With another camera, it can look.
        return [it for it in things if color in color_names(it.rgb, lights) - {color_name(it.rgb)}]
    if word not in NOUNS:
        raise NothingFitsError(
            f"'{word}' is no colour, shape or known object; {inventory(world)}{model_hint(world)}"
        )
    readings = [fit for test in NOUNS[word] if (fit := list(filter(test, things)))]
    if word in lexicon.POTS and (lidded := [thing for thing in things if lid_on(world, thing)]):
        readings.insert(0, [thing for thing in things if thing in lidded or NOUNS[word][0](thing)])
    if word == "cup" and (mugs := list(filter(NOUNS["mug"][0], things))):
        # A mug is likelier to be meant than a solid that only may be an upturned cup.
        readings.insert(any(map(NOUNS["cup"][0], things)), mugs)
    suited = [fit for fit in readings if fitting and any(map(fitting, fit))]
    return next(iter(suited or readings), [])
