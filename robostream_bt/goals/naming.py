"""Finds the objects that a name such as "the tall white box" can mean."""

from __future__ import annotations

from dataclasses import dataclass

from robostream_bt.errors import InputError
from robostream_bt.geometry import Kind
from robostream_bt.goals import nouns, resolver
from robostream_bt.language import lexicon
from robostream_bt.language.lexicon import Test
from robostream_bt.language.names import read_name
from robostream_bt.language.selector import Selector
from robostream_bt.memory import Thing, World, inventory
from robostream_bt.relations.knowledge import Knowledge


@dataclass(frozen=True)
class Match:
    """The objects that fit a name.

    Attributes:
        any_will_do: the name was indefinite, or the objects are identical twins.
        hollow: the name calls them cups.
        several: the name speaks of more than one.
        doubt: why it is not known whether another fits, if it is not.
    """

    things: tuple[Thing, ...]
    any_will_do: bool = False
    hollow: bool = False
    several: bool = False
    doubt: str = ""


def find(world: World, name: str, fitting: Test | None = None, *, moved: bool = False) -> Match:
    """The objects that fit, perhaps none. InputError if the name can be read in ways that disagree.

    Args:
        fitting: narrows them to those that suit a role, if any do.
        moved: it names what is to be moved, so that "the largest object" is no tray or fixture.
    """
    matches, errors = [], []
    for selector in read_name(name, world.cell, world.predicates):
        try:
            matches.append(_match(world, selector, fitting or ranked_objects(selector, moved)))
        except InputError as error:
            errors.append(error)
    if errors and not any(match.things for match in matches):
        raise errors[0]
    found = {tuple(thing.id for thing in match.things): match for match in matches if match.things}
    if len(found) > 1:
        raise nouns.which(world, name, map(world.__getitem__, dict.fromkeys(sum(found, ()))))
    return next(iter((*found.values(), *matches)), Match(()))


def find_one(world: World, name: str, fitting: Test | None = None, *, moved: bool = False) -> Match:
    """As ``find``, but an InputError unless one object fits, or any of several will do."""
    match = find(world, name, fitting, moved=moved)
    if not match.things:
        cause = (
            f"it is not known what fits '{name}': {match.doubt}"
            if match.doubt
            else f"nothing in view fits '{name}'"
        )
        raise InputError(f"{cause}; {inventory(world)}")
    if match.several:
        raise InputError(f"'{name}' speaks of several objects, and one is needed here; name each in turn")
    if len(match.things) > 1 and not match.any_will_do:
        raise nouns.which(world, name, match.things)
    return match


def ranked_objects(selector: Selector, moved: bool) -> Test | None:
    """What counts as an object in "the smallest object": never a marker, which is only a patch."""
    if not (selector.rankings and selector.noun in lexicon.GENERAL_NOUNS):
        return None
    return nouns.is_loose if moved else lambda thing: thing.solid.shape.kind is not Kind.MARKER


def require_known_ends(world: World, name: str, thing: Thing) -> None:
    """A body that perception has no word for has its own z up however it lies, so a noun's top is unknown."""
    if not lexicon.is_nameless(thing):
        return
    if bodies := lexicon.BODIES.intersection(
        each.noun for each in read_name(name, world.cell, world.predicates)
    ):
        raise InputError(
            f"{world.name(thing.id)} does not look like a {min(bodies)}, so its ends cannot be told apart"
        )


def _match(world: World, selector: Selector, fitting: Test | None) -> Match:
    found = resolver.find(Knowledge(world, acting=True), selector, fitting=fitting)
    things = found.things
    twins = all(nouns.are_twins(things[0], other) for other in things[1:])
    hollow = nouns.are_called_cups(world, selector, things)
    doubt = found.doubts[0] if found.maybe else ""
    return Match(tuple(things), selector.indefinite or twins, hollow, selector.several, doubt)
