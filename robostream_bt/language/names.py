"""Reads a name, as a goal's relation or a tree's port gives one."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import lru_cache

from robostream_bt.errors import InputError
from robostream_bt.language.grammar import Grammar, Parser
from robostream_bt.language.noun_phrase import grammar_with, preferring
from robostream_bt.language.open_nouns import with_open_nouns
from robostream_bt.language.selector import Selector
from robostream_bt.language.words import Word, read_words
from robostream_bt.relations import Predicate, Predicates
from robostream_bt.robot import Cell

MAX_WORDS = 40

_THE = Word("the", "the", {})


def read_name(text: str, cell: Cell, own: Predicates) -> list[Selector]:
    """Every way to read it. Unknown words at its end are a noun, for the scene to judge."""
    grammar = _grammar(tuple(own.values()))
    words = read_words(text, cell, grammar.vocabulary)
    if len(words) > MAX_WORDS:
        raise InputError(f"a name has at most {MAX_WORDS} words")
    if words and words[-1].text.isdecimal() and "noun" not in words[-1].classes:
        words[-1] = Word(id := f"#{words[-1].text}", id, {"id": id})
    for attempt in _attempts(words, grammar.vocabulary):
        for tried in (attempt, [_THE, *attempt]):
            if found := Parser(grammar, tried).read_all("thing"):
                return preferring(own, found)
    return []


def _attempts(words: list[Word], vocabulary: Collection[str]) -> Iterator[list[Word]]:
    """A name that only a model knows, such as "chips", is taken as it is written, and not for a plural."""
    joined = with_open_nouns([_THE, *words], vocabulary)[1:]
    yield [word if word in words else replace(word, classes={"noun": word.text}) for word in joined]
    for start in reversed(range(len(words))):
        noun = " ".join(word.text for word in words[start:])
        yield [*words[:start], Word("", "", {"noun": noun})]


@lru_cache(maxsize=8)
def _grammar(own: tuple[Predicate, ...]) -> Grammar:
    return grammar_with((), {}, own)
