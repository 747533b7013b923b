"""What is found of a claim: true, false or unknown."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

from robostream_bt.errors import InputError
from robostream_bt.memory import Thing

#: None is unknown.
Truth = bool | None


@dataclass(frozen=True)
class Finding:
    """Whether something is so, and the fact that decides it, or why it is unknown."""

    holds: Truth
    fact: str = ""

    def __bool__(self) -> bool:
        """Unknown is not true."""
        return bool(self.holds)


class UndecidedError(InputError):
    """The words are understood, but these objects tie, or too little is known of them."""

    def __init__(self, reason: str, *things: Thing, tie: bool = False) -> None:
        super().__init__(reason)
        self.things, self.tie = things, tie


def any_of(truths: Iterable[Truth]) -> Truth:
    values = list(truths)
    return True if True in values else None if None in values else False


def all_of(truths: Iterable[Truth]) -> Truth:
    values = list(truths)
    return False if False in values else None if None in values else True
