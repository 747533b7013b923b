"""The grammar of questions."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from robostream_bt.language.grammar import Grammar, Parser
from robostream_bt.language.noun_phrase import grammar_with, preferring
from robostream_bt.language.open_nouns import sought_in
from robostream_bt.language.questions import descriptions, selections
from robostream_bt.language.questions.wording import MAX_WORDS, words_in
from robostream_bt.language.words import NotUnderstoodError
from robostream_bt.relations import Predicate, Predicates
from robostream_bt.robot import Cell


def readings(text: str, cell: Cell, own: Predicates, rule: str = "question") -> list[Any]:
    """Every way in which the rule reads all of the text. Raises NotUnderstoodError if there is none."""
    grammar = _grammar(tuple(own.values()))
    words = words_in(text, cell, grammar.vocabulary, own)
    if len(words) > MAX_WORDS:
        raise NotUnderstoodError(f"the graph reads questions of at most {MAX_WORDS} words")
    parser = Parser(grammar, words)
    if found := parser.read_all(rule):
        return preferring(own, found)
    rest = " ".join(word.text for word in words[parser.reached :][:4])
    raise NotUnderstoodError("the question is not understood" + f" from '{rest}' on" * bool(rest))


def open_nouns(text: str, cell: Cell, own: Predicates) -> Iterator[str]:
    """The nouns that a segmenter's model should look for."""
    return sought_in(words_in(text, cell, _grammar(tuple(own.values())).vocabulary, own), cell)


@lru_cache(maxsize=8)
def _grammar(own: tuple[Predicate, ...]) -> Grammar:
    rules = (*selections.RULES, *selections.gapped_rules(own), *descriptions.RULES)
    return grammar_with(rules, selections.FRAGMENTS | descriptions.FRAGMENTS, own)
