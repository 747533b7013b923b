"""The objects that the colours and the noun of a phrase fit."""

from __future__ import annotations

from robostream_bt.asking.english.terms import Group
from robostream_bt.errors import InputError
from robostream_bt.geometry.cabinet import DRAWER
from robostream_bt.geometry.colors import color_word
from robostream_bt.goals import lexicon, naming
from robostream_bt.memory import Thing
from robostream_bt.relations.knowledge import Knowledge

#: Nouns for which a goal makes do with any box, but a count must not.
_EXACT = ("cube", "bar")
_GENERIC = ("object", "thing", "item", "one")
_PARTS = (DRAWER, "button base")


class NothingFitsError(InputError):
    """A name fits no object of the graph. A model may see what is meant."""


def named(known: Knowledge, group: Group, among: list[Thing], exact: bool = False) -> list[Thing]:
    """Those that the group's words fit. With ``exact``, a block does not stand in for a cube."""
    world, words = known.world, list(group.words)
    try:
        several = group.plural or group.indefinite or exact or bool(group.rankings or group.conditions)
        fitting = naming.select(world, world.things.values(), words, several=several)
    except InputError as error:
        raise NothingFitsError(error.cause) from None
    if exact and words and words[-1] in _EXACT:
        fitting = list(filter(lexicon.NOUNS[words[-1]][0], fitting))
    ids = {thing.id for thing in fitting}
    return [thing for thing in among if thing.id in ids]


def wholes(group: Group, things: list[Thing]) -> list[Thing]:
    """Memory holds a cabinet's drawer and a button's base apart, but to a person each pair is one."""
    generic = not group.listed and all(word in _GENERIC or color_word(word) for word in group.words)
    if generic and (group.rankings or (group.plural and not group.conditions)):
        return [thing for thing in things if thing.solid.shape.noun not in _PARTS] or things
    return things
