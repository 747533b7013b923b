"""The parts of a goal that only a model can judge, such as "cereal box" in "the left cereal box"."""

from __future__ import annotations

from collections.abc import Iterator

from robostream_bt.errors import InputError
from robostream_bt.goals.goal import COMMANDS
from robostream_bt.goals.shorthands import SHORTHANDS, names_in
from robostream_bt.goals.syntax import Phrase
from robostream_bt.language.instructions.rules import grammar_of
from robostream_bt.language.names import read_name
from robostream_bt.language.open_nouns import sought, sought_in, with_open_nouns
from robostream_bt.language.selector import Selector
from robostream_bt.language.words import read_words
from robostream_bt.memory import TABLE
from robostream_bt.relations import BUILT_IN, Predicates
from robostream_bt.relations.table_places import read_place
from robostream_bt.robot import Cell

_LONGEST_NAME = 100


def in_name(name: str, cell: Cell, own: Predicates) -> Iterator[str]:
    """What to look for, if anything, so that this name can be resolved."""
    word = " ".join(name.lower().split()).removeprefix("the ")
    if word not in (TABLE, "all", "it") and not read_place(
        cell, word.removeprefix("every ").removeprefix("any ")
    ):
        for selector in read_name(name, cell, own):
            yield from _in_selector(selector, cell)


def own_name(text: str, cell: Cell) -> str:
    """A name that a user would give an object, as goals spell it. Raises InputError if it cannot be one."""
    if len(name := " ".join(text.lower().split()).removeprefix("the ")) > _LONGEST_NAME:
        raise InputError(f"a name may have up to {_LONGEST_NAME} characters")
    if not name.isprintable() or list(in_name(name, cell, {})) != [name]:
        cause = "goals read it as a shape, a place, a description or an object of the cell"
        raise InputError(
            f"{name!r} cannot be taught, as {cause}; choose words of its own, such as 'spare fuse'"
        )
    return name


def in_relation(phrase: Phrase, cell: Cell, own: Predicates) -> Iterator[str]:
    predicate = BUILT_IN.get(phrase.relation)
    if str(phrase) in COMMANDS:
        return
    if phrase.relation in SHORTHANDS and phrase.relation not in own:
        yield from (word for name in names_in(phrase.names, cell) for word in in_name(name, cell, own))
        return
    for position, name in enumerate(phrase.names):
        if predicate is None or predicate.parameter(position).word(cell, name) is None:
            yield from in_name(name, cell, own)


def in_sentence(text: str, cell: Cell, own: Predicates) -> Iterator[str]:
    vocabulary = grammar_of(own).vocabulary
    return sought_in(with_open_nouns(read_words(text, cell, vocabulary), vocabulary), cell)


def _in_selector(selector: Selector, cell: Cell) -> Iterator[str]:
    yield from sought(selector.terms, cell)
    for part in selector.parts:
        yield from _in_selector(part, cell)
