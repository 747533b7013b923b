"""What a question says, before it is held against any scene."""

from __future__ import annotations

from dataclasses import dataclass

from robostream_bt.language.selector import Selector


@dataclass(frozen=True)
class Query:
    """A whole question.

    Attributes:
        kind: which way of answering it takes.
        claims: what is asked of the subject: one claim, or several to choose from.
        other: the second object, of a distance, an angle or a position.
        detail: which measure, attribute or part is meant.
    """

    kind: str
    subject: Selector
    claims: tuple[Selector, ...] = ()
    other: Selector | None = None
    detail: str = ""
