"""Decides which objects a name means, by setting a model's scores for all of them against each other.

A score says little by itself: it differs more between names than between a right and a wrong object.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

import numpy as np

from robostream_bt.geometry import Shape
from robostream_bt.perception.names import Names

#: Logits. Under the first, a name means nothing that is there. Under the second, it needs a wider lead.
_FLOOR, _SURE = -5.5, -3.0
#: The lead over another object that settles it, if the best one's score is sure; and at the least if not.
_LEAD, _WIDER_LEAD = 1.0, 2.5
_OF_A_KIND = 3.0  # by which another object of the same kind may be behind
_SAME_SIZE = 1.15  # ratio
_SAME_CATEGORY = 2  # An object is of a kind that is among so many of its best general names.

Key = TypeVar("Key")


def shared_out(rivals: Mapping[Key, tuple[Names, Shape]]) -> dict[Key, Names]:
    """With each rated name ``fitting`` only what it means, and a ``maybe`` of the close rivals."""
    won: dict[Key, list[str]] = {key: [] for key in rivals}
    close: dict[Key, list[str]] = {key: [] for key in rivals}
    for word in dict.fromkeys(word for names, _ in rivals.values() for word, _ in names.scores):
        best, best_shape = max(rivals.values(), key=lambda rival: rival[0].score(word))
        top = best.score(word)
        lead = _LEAD if top >= _SURE else _WIDER_LEAD + _SURE - top
        for key, (names, shape) in rivals.items() if top >= _FLOOR else ():
            behind = top - names.score(word)
            alike = word in names.fitting and (_is_of_kind(names, word) or _same_size(shape, best_shape))
            if behind == 0 or (alike and behind < _OF_A_KIND and names.score(word) >= _FLOOR):
                won[key].append(word)
            elif behind < lead:
                close[key].append(word)
    return {key: _with_verdicts(names, won[key], close[key]) for key, (names, _) in rivals.items()}


def likeliest(rivals: Mapping[Key, Names], word: str) -> list[Key]:
    """Of objects that a name fits, those that "the" could mean. A kind such as "mug" means all alike."""
    best = max((names.score(word) for names in rivals.values()), default=0.0)
    return [
        key
        for key, names in rivals.items()
        if word not in dict(names.scores) or best - names.score(word) < _LEAD or names.kinds[:1] == (word,)
    ]


def _with_verdicts(names: Names, won: Sequence[str], close: Sequence[str]) -> Names:
    if not names.scores:
        return names
    others = (name for name in names.fitting if name not in dict(names.scores))
    return replace(names, fitting=(*sorted(won, key=names.score, reverse=True), *others), maybe=tuple(close))


def _is_of_kind(names: Names, word: str) -> bool:
    return any(f" {word}".endswith(f" {kind}") for kind in names.kinds[:_SAME_CATEGORY])


def _same_size(first: Shape, second: Shape) -> bool:
    return bool(np.abs(np.log(np.sort(first.size) / np.sort(second.size))).max() < np.log(_SAME_SIZE))
