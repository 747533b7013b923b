"""Reads a question in English, with the parser that reads goals."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from robostream_bt.asking.english import claims, descriptions, names, selections
from robostream_bt.asking.english.wording import MAX_WORDS, words_in
from robostream_bt.goals.english.patterns import Grammar, Parser
from robostream_bt.goals.english.words import NotUnderstoodError, Word
from robostream_bt.goals.lexicon import description
from robostream_bt.robot import Cell

_PARTS = (names, claims, selections, descriptions)
_GRAMMAR = Grammar(
    (rule for part in _PARTS for rule in part.RULES),
    {name: pattern for part in _PARTS for name, pattern in part.FRAGMENTS.items()},
)


def readings(text: str, cell: Cell, rule: str = "question") -> list[Any]:
    """Every way in which the rule reads all of the text. Raises NotUnderstoodError if there is none."""
    words = words_in(text, cell, _GRAMMAR.vocabulary)
    if len(words) > MAX_WORDS:
        raise NotUnderstoodError(f"the graph reads questions of at most {MAX_WORDS} words")
    parser = Parser(_GRAMMAR, words)
    if found := [value for end, value in parser.read(rule, 0) if end == len(words)]:
        return found
    raise NotUnderstoodError(f"the question is not understood{_from(words[parser.reached :])}")


def open_nouns(text: str, cell: Cell) -> Iterator[str]:
    """The nouns that a segmenter's model should look for."""
    for word in words_in(text, cell, _GRAMMAR.vocabulary):
        noun = str(word.classes.get("noun") or word.classes.get("nouns") or "")
        if description(noun.split()) and all(noun != known.name for known in cell.objects):
            yield noun


def _from(words: Sequence[Word]) -> str:
    return f" from '{' '.join(word.text for word in words[:4])}' on" if words else ""
