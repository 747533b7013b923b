"""What a model says of a frame: masks, and the names that fit them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from robostream_bt.geometry import Array
from robostream_bt.perception.names import Names
from robostream_bt.perception.thresholds import SAME_MASK
from robostream_bt.perception.tokens import Observation


@dataclass(frozen=True, eq=False)
class Outline:
    """One object: ``mask`` is (height, width) and true on it, and ``names`` has the best first."""

    mask: Array
    names: tuple[str, ...] = ()

    def to_json(self) -> dict[str, Any]:
        """The mask goes as the lengths of its runs, row by row, beginning with a false one."""
        edges = np.flatnonzero(np.diff(self.mask.ravel(), prepend=False))
        runs = np.diff(edges, prepend=0, append=self.mask.size).tolist()
        return {"names": list(self.names), "shape": list(self.mask.shape), "runs": runs}

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> Outline:
        mask = np.repeat(np.arange(len(fields["runs"])) % 2 == 1, fields["runs"])
        return cls(mask.reshape(fields["shape"]), tuple(fields["names"]))


def overlap(first: Array, second: Array) -> float:
    """The intersection of two masks over their union."""
    return int(np.count_nonzero(first & second)) / max(int(np.count_nonzero(first | second)), 1)


def named(seen: Observation, outlines: Sequence[Outline], sought: Sequence[str]) -> Observation:
    """The observation with names on every token. An outline gives its own to one token at most."""
    masks = [seen.labels == number for number in range(1, len(seen.tokens) + 1)]
    fitting: list[dict[str, None]] = [{} for _ in masks]
    for outline in outlines:
        shares = [overlap(mask, outline.mask) for mask in masks]
        if max(shares, default=0) >= SAME_MASK:
            fitting[int(np.argmax(shares))] |= dict.fromkeys(outline.names)
    pairs = enumerate(zip(seen.tokens, fitting, strict=True))
    return with_names(
        seen, {n: Names(tuple(own), tuple(sought), it.pixels) for n, (it, own) in pairs}, sought
    )


def with_names(seen: Observation, names: Mapping[int, Names], sought: Sequence[str]) -> Observation:
    """By the tokens' indices. Nothing fits any other token."""
    tokens = (
        replace(token, names=names.get(index, Names((), tuple(sought), token.pixels)))
        for index, token in enumerate(seen.tokens)
    )
    return replace(seen, tokens=tuple(tokens))
