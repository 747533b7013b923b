"""What a goal that speaks of all objects of a kind must keep, to be read again as the scene changes."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from robostream_bt.errors import InputError
from robostream_bt.geometry.colors import color_word
from robostream_bt.goals import nouns
from robostream_bt.language.selector import TAKEN_FROM, Selector
from robostream_bt.memory import Thing, World


@dataclass(frozen=True)
class Quantifier:
    """A phrase such as "every red cube" or "everything in the tray".

    Attributes:
        words, noun: the Selector's.
        members: the objects that it was found to mean.
        holders: the TABLE or the objects that it says they are on or in; none if they may be anywhere.
    """

    words: tuple[str, ...]
    noun: str
    members: tuple[str, ...]
    holders: tuple[str, ...] = ()

    @property
    def colors(self) -> set[str]:
        return set(filter(None, map(color_word, self.words)))

    def describes(self, world: World) -> set[str]:
        """The ids of the objects that its words fit, wherever they are; all, if that cannot be told."""
        try:
            kind = Selector(self.words, self.noun, every=True)
            return {thing.id for thing in nouns.named(world, kind, list(world.things.values()))}
        except InputError:
            return set(world.things)

    def __str__(self) -> str:
        return " ".join((*self.words, self.noun or "object"))


@dataclass(frozen=True)
class Changes:
    """Objects that have come since a goal was first read, and those that someone has taken away.

    Only a quantifier minds them. "The red cube" goes on meaning the one that it meant.
    """

    come: frozenset[str] = frozenset()
    gone: frozenset[str] = frozenset()

    def left_out(self, selector: Selector) -> frozenset[str]:
        return self.gone if is_quantified(selector) else self.come


UNCHANGED = Changes()


@dataclass(frozen=True)
class Scope:
    """A goal's words, and the objects that they were read against.

    Attributes:
        text: a sentence if it is ``spoken``, and otherwise relations.
        named: the objects that its other phrases mean.
        earlier: the topic of the sentence before.
    """

    text: str
    spoken: bool
    things: Mapping[str, Thing]
    quantifiers: tuple[Quantifier, ...]
    named: frozenset[str]
    changes: Changes
    earlier: tuple[str, ...] = ()

    @property
    def members(self) -> set[str]:
        return {id for quantifier in self.quantifiers for id in quantifier.members}


def is_quantified(selector: Selector) -> bool:
    """Whether it means all that fit, however many those turn out to be."""
    return selector.is_description and selector.several and not (selector.count or selector.rankings)


def holder_of(selector: Selector) -> Selector | None:
    """What it says that its objects are on or in, if it says so of one definite thing."""
    places = (
        each.others[0]
        for each in selector.constraints
        if each.name in ("on", "in", TAKEN_FROM) and not (each.negated or each.converse)
    )
    return next((place for place in places if not (place.indefinite or place.landmark)), None)
