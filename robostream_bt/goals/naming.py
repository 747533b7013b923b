"""Finds the objects that a name such as "the left red cube" can mean."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial

from robostream_bt.errors import InputError
from robostream_bt.geometry import WALL, Kind
from robostream_bt.geometry.colors import color_word
from robostream_bt.geometry.symmetry import SAME_SIDE
from robostream_bt.goals import lexicon
from robostream_bt.goals.lexicon import EXTREMES, NOUNS
from robostream_bt.memory import Thing, World, whereabouts
from robostream_bt.memory.catalogue import could_be_cup
from robostream_bt.memory.containers import lid_on
from robostream_bt.relations.support import is_flat, stands_on

Test = lexicon.Test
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
    words, indefinite = lexicon.words_of(name), not lexicon.INDEFINITE.isdisjoint(name.lower().split())
    things = select(world, world.things.values(), words, fitting, several=indefinite) if words else []
    twins = all(are_twins(things[0], other) for other in things[1:])
    hollow = "cup" in words and _by_model(world, things, words)[1] == words and not _are_mugs(things)
    return Match(tuple(things), indefinite or twins, hollow)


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
    things, rest = _by_model(world, *_by_catalogue(world, list(among), words))
    picks = list(filter(lexicon.is_pick, rest))
    pointed_out = any(color_word(word) or lexicon.is_id(word) for word in rest)
    for word in sorted((word for word in rest if word not in picks), key=NOUNS.__contains__):
        nameless = list(filter(lexicon.is_nameless, things)) if pointed_out and word in lexicon.BODIES else []
        things = _narrow(world, things, word, fitting) or (nameless if len(nameless) == 1 else [])
    things = list(filter(fitting, things)) or things
    if not several:
        things = [thing for thing in things if thing.name == " ".join(words)] or things
    if (
        "cup" in rest
        and not _are_mugs(things)
        and not any(EXTREMES.get(word, (None,))[0] in (lexicon.bulk, lexicon.height) for word in picks)
    ):
        things = likely_cups([thing for thing in things if len(rest) > 1 or _looks_like_cup(world, thing)])
    for word in reversed(picks):
        things = pick(world, things, word, count, rank)
    return things


def pick(world: World, things: list[Thing], word: str, count: int = 1, rank: int = 0) -> list[Thing]:
    """The ``count`` that are most as the word says, or the one of that ``rank``, and any that tie."""
    stacked = [thing for thing in things if stands_on(world, thing) or world.resting_on(thing.id)]
    stacked = [thing for thing in stacked if not is_flat(thing)]
    if word == "middle":
        row = sorted(things, key=partial(lexicon.across, world))
        row = sorted(stacked, key=partial(lexicon.level, world)) if len(stacked) > 2 else row
        margin = max(len(row) - count, 0) // 2
        return row[margin : len(row) - margin]
    measure, sign = EXTREMES[word]
    things = (stacked or things) if measure is lexicon.level else things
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
    names = [world.name(id) + _also(thing) for id, thing in world.things.items()]
    names += [f"the place '{place.name}'" for place in world.cell.places]
    return f"there is: {', '.join(names)}" if names else "the table is empty"


def which(world: World, name: str, things: Iterable[Thing]) -> InputError:
    """The error for a name that fits several objects."""
    options = "; ".join(f"{thing.name} {thing.id} {whereabouts(world, thing)}" for thing in things)
    return InputError(
        f"'{name}' fits several objects: {options}. Which one? Give its colour, its number or a word such "
        "as left, top or small, or begin with 'any'"
    )


def require_known_ends(world: World, name: str, thing: Thing) -> None:
    """A body that perception has no word for has its own z up however it lies, so a noun's top is unknown."""
    if lexicon.is_nameless(thing) and (nouns := lexicon.BODIES.intersection(lexicon.words_of(name))):
        raise InputError(
            f"{world.name(thing.id)} does not look like a {min(nouns)}, so its ends cannot be told apart"
        )


def _are_mugs(things: list[Thing]) -> bool:
    return bool(things) and all(map(NOUNS["mug"][0], things))


def _also(thing: Thing) -> str:
    return f" ({thing.names.fitting[0]})" if thing.names and thing.names.fitting else ""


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


def _by_model(world: World, things: list[Thing], words: list[str]) -> tuple[list[Thing], list[str]]:
    """The objects that a model calls so, if the words need one and it has looked, and the other words."""
    wanted, verdicts = lexicon.description(words), [t.names for t in world.things.values() if t.names]
    if not (wanted and verdicts):
        return things, words
    named = [thing for thing in things if thing.names and wanted in thing.names.fitting]
    if wanted in lexicon.EVERYDAY:
        named = [thing for thing in things if thing in named or thing.solid.shape.noun == wanted]
        if not named and (wanted in lexicon.POTS or not any(names.answers([wanted]) for names in verdicts)):
            return things, words
    elif wanted in NOUNS:
        # Geometry keeps the word for the shapes that it knows, unless the real thing is there.
        real = any(thing.solid.shape.kind is Kind.OTHER for thing in named)
        if not real and _narrow(world, list(world.things.values()), wanted, None):
            return things, words
    elif not any(names.answers([wanted]) for names in verdicts):
        raise InputError(f"'{wanted}' was not yet known at the last look, so look again; {inventory(world)}")
    return named, list(filter(lexicon.is_qualifier, words))


def _narrow(world: World, things: list[Thing], word: str, fitting: Test | None) -> list[Thing]:
    if lexicon.is_id(word):
        return [thing for thing in things if thing.id == "#" + word.lstrip("#")]
    if color := color_word(word):
        return [thing for thing in things if thing.color == color]
    if word in lexicon.STATES:
        return [thing for thing in things if lexicon.STATES[word](world, thing)]
    if word not in NOUNS:
        raise InputError(f"'{word}' is no colour, shape or known object; {inventory(world)}")
    readings = [fit for test in NOUNS[word] if (fit := list(filter(test, things)))]
    if word in lexicon.POTS and (lidded := [thing for thing in things if lid_on(world, thing)]):
        readings.insert(0, [thing for thing in things if thing in lidded or NOUNS[word][0](thing)])
    if word == "cup" and (mugs := list(filter(NOUNS["mug"][0], things))):
        # A mug is likelier to be meant than a solid that only may be an upturned cup.
        readings.insert(any(map(NOUNS["cup"][0], things)), mugs)
    suited = [fit for fit in readings if fitting and any(map(fitting, fit))]
    return next(iter(suited or readings), [])
