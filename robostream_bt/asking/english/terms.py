"""What a question says, before it is held against any scene."""

from __future__ import annotations

from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Ranking:
    """Picks what has the most (sign 1) or the least (-1) of a measure, or the second most, and so on.

    Attributes:
        origin: from what a distance is measured.
        half: it was said as a place: "on the left" is that half of the picture, "on top" is of a tower.
        of_two: it was said as "taller", which says nothing of one object alone.
    """

    measure: str
    sign: int = 1
    rank: int = 1
    origin: Group | None = None
    half: bool = False
    of_two: bool = False


@dataclass(frozen=True)
class Condition:
    """A test of one object, perhaps against others.

    Attributes:
        detail: the direction, attribute or distance (m) that the test needs, if any.
        ranking: the measure by which "more" compares.
        passing: it may be only a way of speaking, as "lying" is in "what is lying in the tray".
    """

    name: str
    others: tuple[Group, ...] = ()
    detail: str | float = ""
    ranking: Ranking | None = None
    negated: bool = False
    passing: bool = False


@dataclass(frozen=True)
class Group:
    """The objects that a phrase picks out. With nothing set, it is every object.

    Attributes:
        words: colours, ids and a noun, as ``goals.naming`` takes them.
        listed: the alternatives, in "the cup or the tray".
        landmark: the table, the camera, the robot or a named place, if it is no object.
        other: it leaves out the object that it is held against.
        bare: it has no article.
        count: how many it says there are, if it does.
    """

    words: tuple[str, ...] = ()
    conditions: tuple[Condition, ...] = ()
    rankings: tuple[Ranking, ...] = ()
    listed: tuple[Group, ...] = ()
    landmark: str = ""
    plural: bool = False
    indefinite: bool = False
    other: bool = False
    bare: bool = False
    count: int = 0

    @property
    def label(self) -> str:
        """A word for a claim that was one of several, such as "upright", "left" or "red"."""
        details = (str(each.detail or each.name).replace("_", " ") for each in self.conditions)
        halves = ("left" if each.sign < 0 else "right" for each in self.rankings if each.measure == "across")
        return next(iter((" ".join(self.words),) * bool(self.words) + (*details, *halves)), "").removesuffix(
            " of"
        )

    def that(self, *conditions: Condition) -> Group:
        return replace(self, conditions=self.conditions + conditions)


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
    subject: Group
    claims: tuple[Group, ...] = ()
    other: Group | None = None
    detail: str = ""
