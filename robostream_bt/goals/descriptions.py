"""The part of a name that only a model can judge, such as "cereal box" in "the left cereal box"."""

from __future__ import annotations

from collections.abc import Iterator

from robostream_bt.goals.english.clauses import GRAMMAR
from robostream_bt.goals.english.open_nouns import with_open_nouns
from robostream_bt.goals.english.words import read_words
from robostream_bt.goals.lexicon import description, words_of
from robostream_bt.goals.syntax import Phrase
from robostream_bt.memory import TABLE
from robostream_bt.relations import BUILT_IN
from robostream_bt.robot import Cell


def in_name(name: str, cell: Cell) -> Iterator[str]:
    """What to look for, if anything, so that this name can be resolved."""
    words = words_of(name)
    text = " ".join(words)
    listed = any(f" {known.name} " in f" {text} " for known in cell.objects)
    if not (listed or text in (TABLE, "all", "everything", "it") or cell.place(text)) and (
        wanted := description(words)
    ):
        yield wanted


def in_relation(phrase: Phrase, cell: Cell) -> Iterator[str]:
    predicate = BUILT_IN.get(phrase.relation)
    for position, name in enumerate(phrase.names):
        if predicate is None or predicate.parameter(position).word(cell, name) is None:
            yield from in_name(name, cell)


def in_sentence(text: str, cell: Cell) -> Iterator[str]:
    for word in with_open_nouns(read_words(text, cell, GRAMMAR.vocabulary), GRAMMAR.vocabulary):
        if noun := word.classes.get("noun") or word.classes.get("nouns"):
            yield from in_name(str(noun), cell)
