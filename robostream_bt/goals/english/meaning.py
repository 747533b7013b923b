"""What phrases and clauses say, before it is known which objects they mean."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class Name:
    """A description, such as "the other two red cubes in the tray".

    Attributes:
        amount: "the", "any" or "all"; empty with no article.
        other: it leaves out what has been mentioned.
        matching: it has the colour of the object that is being moved.
        rank: 2 for "the second from the top".
        where: the place that it is in.
        bare: it has no noun or colour, as "the left", and so may be a place and no object.
    """

    words: tuple[str, ...] = ()
    noun: str = ""
    amount: str = ""
    plural: bool = False
    count: int = 0
    rank: int = 0
    other: bool = False
    matching: bool = False
    hidden: bool = False
    bare: bool = False
    where: Where | None = None
    excepted: Mention | None = None

    @property
    def several(self) -> bool:
        return self.amount != "any" and (self.plural or self.amount == "all" or self.count > 1)

    def __str__(self) -> str:
        marks = [mark for mark in ("other", "matching", "hidden") if getattr(self, mark)]
        noun = self.noun or ("" if self.words else "block")
        return " ".join(filter(None, (*marks, *self.words, noun, str(self.where or ""))))


@dataclass(frozen=True)
class Tower:
    """Such as "the stack", "both towers" or "the left tower"."""

    words: tuple[str, ...] = ()
    plural: bool = False
    original: bool = False

    def __str__(self) -> str:
        return " ".join((*self.words, "towers" if self.plural else "tower"))


@dataclass(frozen=True)
class Pronoun:
    """``unsaid`` marks the missing word in "pick up A and place on B"."""

    plural: bool = False
    unsaid: bool = False

    def __str__(self) -> str:
        return "them" if self.plural else "it"


@dataclass(frozen=True)
class Listing:
    items: tuple[Mention, ...]

    def __str__(self) -> str:
        return " and ".join(map(str, self.items))


Mention = Name | Tower | Pronoun | Listing


@dataclass(frozen=True)
class Where:
    """A place: a relation to a ``target``, to the table or a named ``place``, or one such as "aside" alone.

    ``past`` marks "that was on the red cube".
    """

    relation: str
    target: Mention | None = None
    place: str = ""
    past: bool = False

    def __str__(self) -> str:
        return f"{self.relation.replace('_', ' ')} {self.target or self.place}".strip()


@dataclass(frozen=True)
class Stance:
    """One thing that is said of how an object is to stand or point.

    Attributes:
        posture: "upright", "lying", "upside_down", "righted" for the right way up, or "over" for the other.
        way: "left", "right", "front", "back", "up" or "down"; or, with a ``target``, "at" it, "away" from it,
            the same way "as" it, or "along" or "across" it.
        part: the end that is to point that way, such as "handle", and whose it is said to be.
        degrees: how far to turn it, in the ``sense`` "clockwise" or "anticlockwise" from above.
    """

    posture: str = ""
    way: str = ""
    target: Mention | None = None
    part: str = ""
    owner: Mention | None = None
    degrees: float = 0.0
    sense: str = ""


@dataclass(frozen=True)
class Put:
    """``verbless`` marks a clause such as "and the blue one on the red one".

    ``leaning`` is the posture that the verb suggests, as "lay" does of a bottle and not of a cube.
    """

    things: Mention
    places: tuple[Where, ...]
    source: Where | None = None
    verbless: bool = False
    singly: bool = False
    stances: tuple[Stance, ...] = ()
    leaning: str = ""
    pushed: bool = False


@dataclass(frozen=True)
class Take:
    """With ``off``, the things end on the table. Without it, the next clause may say where they go.

    If none does, a verb that ``lifts`` leaves them in the hand. One that ``keeps`` asks for that in any case.
    """

    things: Mention
    source: Where | None = None
    off: bool = False
    lifts: bool = False
    keeps: bool = False


@dataclass(frozen=True)
class Layer:
    """Part of a tower, and its ``level``: "bottom", "middle", "top", or "next" above the one named before."""

    things: Mention
    level: str = "next"
    on: Mention | None = None


@dataclass(frozen=True)
class Stack:
    """``orders`` holds any of "same", "original", "reverse", "downward", "shrinking" and "growing"."""

    things: Mention | None = None
    places: tuple[Where, ...] = ()
    orders: tuple[str, ...] = ()
    layers: tuple[Layer, ...] = ()
    again: bool = False
    size: int = 0


@dataclass(frozen=True)
class Unstack:
    things: Mention = Tower()


@dataclass(frozen=True)
class Swap:
    things: Mention


@dataclass(frozen=True)
class Cover:
    things: Mention
    cup: Mention | None = None
    verbless: bool = False


@dataclass(frozen=True)
class Uncover:
    things: Mention


@dataclass(frozen=True)
class Restore:
    """With no things, the whole scene."""

    things: Mention | None = None


@dataclass(frozen=True)
class Turn:
    things: Mention
    stances: tuple[Stance, ...]


@dataclass(frozen=True)
class Press:
    things: Mention


@dataclass(frozen=True)
class Open:
    """``state`` is "open" or "closed". With ``by``, the words suit only a "lid", or a drawer's "sliding"."""

    things: Mention
    state: str
    by: str = ""


@dataclass(frozen=True)
class Likewise:
    """The clause before, said of these things: "do the same with B", or if ``verbless``, "then B"."""

    things: Mention
    verbless: bool = False


Clause = Put | Take | Stack | Unstack | Swap | Cover | Uncover | Restore | Turn | Press | Open
