"""The grammar of questions that ask which, how many, or whether."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import Any

from robostream_bt.asking.english.names import rule, same
from robostream_bt.asking.english.terms import Condition, Group, Query, Ranking
from robostream_bt.asking.measures import COMPARATIVES, SUPERLATIVES

FRAGMENTS = {
    "DO": "does | do | IS",
    "KIND": "[(kind | kinds | type | types | sort) of]",
    "SUBJECT": "<subject:group>",
    "CLAIMS": "<claims+:claim> {[or] <claims+:claim>} or <claims+:claim> | <claims+:claim> [or not]",
    "AMONG": "(of | among | between | out of) (<among:list> | <among:group>)",
    "ONWARDS": "[the] (left | right | top | bottom | front | back)",
    "THERE": """IS [there | present] | there IS | (can | do) (you | we) (see | count) | can be seen
        | does the (scene | picture | image) (contain | show | have)""",
}
_ALL = Group(plural=True)


def query(kind: str, subject: Group = _ALL, **fields: Any) -> Query:
    return Query(kind, subject, **fields)


def _which(name: Group | None = None, among: Group | None = None, claim: Group | None = None) -> Query | None:
    if among and not (among.plural or among.listed):
        return None  # as in "on top of the cube", which is no choice among cubes
    subject = replace(among, plural=True) if among else name or Group()
    if among and name and (name.conditions or name.rankings):
        return None
    if among and name and name.words:
        subject = subject.that(Condition("is", (name,)))
    several = bool(name and name.plural)
    if claim is None and not (several or subject.rankings):
        return None
    return Query("which", subject, (claim,) if claim else (), detail="several" * several)


def _from_its_end(name: str, other: Group, which: Group | None = None) -> Query | None:
    """As in "what is the red cube on"."""
    return _which(which, claim=Group().that(Condition(name, (other,))))


def _nearest(
    subject: Group, word: str, among: Group | None = None, name: Group | None = None
) -> Query | None:
    measure, sign = (COMPARATIVES | SUPERLATIVES)[word]
    claim = Group(rankings=(Ranking(measure, sign, origin=subject),))
    return _which(name, among, claim) if measure == "distance" else None


def _is(subject: Group, claims: tuple[Group, ...]) -> Query | None:
    """Neither "is it taller" nor the first half of "is it on the left or right of the cup" stands alone."""
    unfinished = any(ranking.of_two for claim in claims for ranking in claim.rankings)
    mixed = len({bool(claim.rankings) for claim in claims}) > 1
    return None if unfinished or mixed else Query("is", subject, claims)


def _this_or_that(subject: Group, names: tuple[str, ...], other: Group) -> Query:
    return Query("is", subject, tuple(Group().that(Condition(name, (other,))) for name in names))


def _more_or_less(subject: Group, words: tuple[str, ...], other: Group) -> Query:
    compared = (Condition("more", (other,), word, Ranking(*COMPARATIVES[word])) for word in words)
    return Query("is", subject, tuple(Group().that(condition) for condition in compared))


def _mutual(subject: Group, name: str, detail: str = "") -> Query:
    return Query("mutual", subject, (Group().that(Condition(name, detail=detail)),))


def _in_row(kind: str, measure: str, sign: str = "1", among: Group = _ALL, subject: Group = _ALL) -> Query:
    return Query(kind, subject, other=replace(among, plural=True, rankings=(Ranking(measure, int(sign)),)))


_WHICH = """
    [AMONG] (which | what) KIND [<name>] [AMONG] [IS [there] | has been] <claim> [AMONG | <among:list>]
    (which | what) KIND <name:group> IS <claim>
    (which | what) KIND <name> THERE | (list | name | identify) <name:group> [AMONG]"""
_FROM_ITS_END = """
    (what | which) [<which:name>] DO <other:group> [SET | stand | lie]
    ... (ON <name=bears> | IN <name=contains> | (UNDER | covered by | hidden (by | UNDER)) <name=over>)
    (what | which) [<which:name>] DO <other:group>
    ... ((cover | hide) <name=hidden_by> | (contain | hold) <name=in>)
    (what | which) [<which:name>] DO <other:pointer> POINTING [TOWARDS] <name=pointed at>
    (what | which) [<which:name>] DO <other:group> have (on (it | top [of it]) <name=on> | IN it <name=in>)
    TOWARDS (what | which) [<which:name>] DO <other:pointer> POINTING <name=pointed at>
    ON (what | which) [<which:name>] DO <other:group> [SET | stand | lie] <name=bears>
    IN which <which:name> IS <other:group> [SET] <name=contains>
    UNDER (what | which) [<which:name>] IS <other:group> [SET | hidden] <name=over>"""
_NEAREST = """
    IS SUBJECT <word:more> (to | from) <among:either>
    (what | which) [<name>] IS SUBJECT (<word:most> | <word:more>) (to | from) [<among:list>]"""
_COUNT = """
    how many [of] SUBJECT [THERE] [<claims+:claim> [IS there | do you see]] | how many IS <claims+:claim>
    (count | [what is] [the] [total] number of) SUBJECT"""
_MUTUAL = """
    DO (<subject:pair> | SUBJECT) ((parallel | aligned) <name=parallel_to> | (touching | touch) <name=touches>
    ... | (perpendicular | at right angles) <name=perpendicular_to> | (near | next to | close to) <name=near>
    ... | POINTING [in] the same (way | direction) <name=same_way_as>
    ... | [of | have] the same ATTRIBUTE <name=same>) [[to | with] (each other | one another)]"""
_MORE = "IS there (more SUBJECT than <other:group> | fewer <other:group> than SUBJECT)"
_SIDE = """
    [TO] [the] (left <value=left_of> | right <value=right_of>) [side] [of]
    in front [of] <value=in_front_of> | behind <value=behind> | above <value=above> | below <value=below>
    ON <value=on> | IN <value=in> | UNDER <value=under>"""
_CLOSEST_PAIR = """
    (which | what) (two | pair of) <subject:name> IS [the]
    ... (nearest | closest | (farthest | furthest) <detail=farthest>)
    ... [together | apart | (to | from) each other]"""
_RANK = """
    [in] (what | which) (position | place | number) IS SUBJECT [in] [AMONG]
    ... [counting] from the WAY [AMONG]"""
_ROW = """
    (list | name | order | sort | what IS [the order of]) <among:name> [in order]
    ... from [the] WAY [to ONWARDS]"""

RULES = (
    rule("question", _which, _WHICH),
    rule("question", partial(_which, _ALL), "what ((do | can) you see | is there)"),
    rule("question", partial(_which, claim=Group().that(Condition("held"))), "what DO ARM hold"),
    rule("question", _which, "IS <among:either> <claim>"),
    rule("question", _from_its_end, _FROM_ITS_END),
    rule("question", _nearest, _NEAREST),
    rule("question", partial(query, "count"), _COUNT),
    rule("question", partial(query, "exists"), "(IS there | (can | do) you see) SUBJECT [<claims+:claim>]"),
    rule("question", partial(query, "more"), _MORE),
    rule("question", _is, "(DO | has | have) <subject:pointer> [been] CLAIMS"),
    rule("question", _is, "(whether | if | is it true that) <subject:pointer> [IS] CLAIMS"),
    rule("question", _this_or_that, "IS SUBJECT [SET] <names+:side> or <names+:side> <other:anchor>"),
    rule("question", _more_or_less, "IS SUBJECT <words+:more> or <words+:more> than <other:group>"),
    rule("question", _mutual, _MUTUAL),
    rule("question", partial(query, "closest pair"), _CLOSEST_PAIR),
    rule("question", partial(_in_row, "rank"), _RANK),
    rule("question", partial(_in_row, "row"), _ROW),
    rule("side", same, _SIDE),
)
