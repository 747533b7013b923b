"""What there is to know of one kind of relation. Modules of them are gathered in ``relations``."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from robostream_bt.memory import Relation, Thing, World

#: Whether a relation, given first, rules out another one that names one of its objects.
Clash = Callable[[World, Relation, Relation], bool]


@dataclass(frozen=True)
class Meaning:
    """How a relation is written, what it says, and how it is tested.

    Attributes:
        test: takes the world and the arguments.
        word: reads a later argument that is no object, such as a place or a direction; None if it is one.
        words: those that ``word`` reads, to offer for an argument that is neither one of them nor an object.
        roles: by position, what an object is like that can take that part. It decides between namesakes.
        excludes: what cannot hold together with it.
        in_hand: it can be true of an object that the gripper holds.
    """

    form: str
    says: str
    test: Callable[..., bool]
    word: Callable[[World, str], str | None] = lambda world, text: None
    words: str = ""
    roles: Mapping[int, Callable[[Thing], bool]] = field(default_factory=dict)
    excludes: Clash = lambda world, own, other: False
    in_hand: bool = False

    @property
    def arity(self) -> int:
        return self.form.count(",") + 1


def of_its_subject(*names: str) -> Clash:
    """Rules out these relations where their first object is the same."""
    return lambda world, own, other: other.name in names and other.arguments[0] == own.arguments[0]


def onto_its_subject(*names: str) -> Clash:
    """Rules out these relations where they put something on, in or over its first object."""
    return lambda world, own, other: other.name in names and own.arguments[0] in other.arguments[1:]
