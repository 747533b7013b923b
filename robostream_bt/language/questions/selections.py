"""The grammar of questions that ask which, how many, or whether."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise
from typing import Any

from robostream_bt.language.grammar import Rule, rule, same
from robostream_bt.language.lexicon import COMPARATIVES, PLAIN, SUPERLATIVES
from robostream_bt.language.noun_phrase import listed, pattern_of
from robostream_bt.language.questions.query import Query
from robostream_bt.language.selector import IS_A, MORE_THAN, Constraint, Ranking, Selector
from robostream_bt.relations import BUILT_IN, Predicate
from robostream_bt.relations.manipulation import ARM

FRAGMENTS = {
    "ON": "on | upon | atop | on [the] top of",
    "IN": "in | inside [of] | within | contained in",
    "UNDER": "under | underneath | beneath",
    "TOWARDS": "to | at | toward | towards",
    "ARM": ARM,
    "DO": "does | do | IS",
    "KIND": "[(kind | kinds | type | types | sort) of]",
    "SUBJECT": "<subject:thing>",
    "CLAIMS": "<claims+:claim> {[or] <claims+:claim>} or <claims+:claim> | <claims+:claim> [or not]",
    "AMONG": "(of | among | between | out of) (<among:list> | <among:thing>)",
    "ONWARDS": "[the] (left | right | top | bottom | front | back)",
    "THERE": """IS [there | present] | there IS | (can | do) (you | we) (see | count) | can be seen
        | does the (scene | picture | image) (contain | show | have)""",
}
_ASKS_FOR_OTHER = "(what | which) [<which:name>] DO <other:pointer> [SET | stand | lie]"
_ALL = Selector(plural=True)
_EACH_OTHER = Selector(pronoun="each other")


def query(kind: str, subject: Selector = _ALL, **fields: Any) -> Query:
    return Query(kind, subject, **fields)


def _which(
    name: Selector | None = None, among: Selector | None = None, claim: Selector | None = None
) -> Query | None:
    if among and not (among.many or among.listed):
        return None  # as in "on top of the cube", which is no choice among cubes
    subject = replace(among, plural=True) if among else name or Selector()
    if among and name and (name.constraints or name.rankings):
        return None
    if among and name and name.terms:
        subject = subject.that(Constraint(IS_A, (name,)))
    several = bool(name and name.many)
    if claim is None and not (several or subject.rankings):
        return None
    return Query("which", subject, (claim,) if claim else (), detail="several" * several)


def gapped_rules(own: Sequence[Predicate]) -> Iterator[Rule]:
    """Questions that ask for a predicate's second object, as "what is the red cube on" does."""
    for predicate in (each for each in (*own, *BUILT_IN.values()) if each.arity == 2):
        ending = f" {predicate.letters[1]}"
        for phrase in (
            phrase.removesuffix(ending) for phrase in predicate.phrases if phrase.endswith(ending)
        ):
            pattern = f"{_ASKS_FOR_OTHER} {pattern_of(phrase, '', '')}"
            yield Rule("question", partial(_from_its_end, predicate.name, converse=True), pattern)


def _from_its_end(
    name: str, other: Selector, which: Selector | None = None, converse: bool = False
) -> Query | None:
    return _which(which, claim=Selector().that(Constraint(name, (other,), converse=converse)))


def _nearest(
    subject: Selector, word: str, among: Selector | None = None, name: Selector | None = None
) -> Query | None:
    measure, sign = (COMPARATIVES | SUPERLATIVES)[word]
    claim = Selector(rankings=(Ranking(measure, sign, origin=subject),))
    return _which(name, among, claim) if measure == "distance" else None


def _is(subject: Selector, claims: tuple[Selector, ...]) -> Query | None:
    """Neither "is it taller" nor the first half of "is it on the left or right of the cup" stands alone."""
    unfinished = any(ranking.of_two for claim in claims for ranking in claim.rankings)
    mixed = len({bool(claim.rankings) for claim in claims}) > 1
    return None if unfinished or mixed else Query("is", subject, claims)


def _this_or_that(subject: Selector, names: tuple[str, ...], other: Selector) -> Query:
    return Query("is", subject, tuple(Selector().that(Constraint(name, (other,))) for name in names))


def _more_or_less(subject: Selector, words: tuple[str, ...], other: Selector) -> Query:
    compared = (Constraint(MORE_THAN, (other,), word, Ranking(*COMPARATIVES[word])) for word in words)
    return Query("is", subject, tuple(Selector().that(constraint) for constraint in compared))


def _mutual(subject: Selector, name: str, detail: str = "") -> Query:
    return Query("mutual", subject, (Selector().that(Constraint(name, detail=detail)),))


def _of_each_other(subject: Selector, relation: Constraint) -> Query | None:
    if relation.others != (_EACH_OTHER,):
        return None
    return Query("mutual", subject, (Selector().that(replace(relation, others=())),))


def _in_row(kind: str, word: str, among: Selector = _ALL, subject: Selector = _ALL) -> Query:
    return Query(kind, subject, other=replace(among, plural=True, rankings=(Ranking(*PLAIN[word]),)))


def _list(items: tuple[Selector, ...]) -> Selector | None:
    """Its commas are gone, so each item but the first is marked by its article or follows a noun."""
    joined = any(later.bare and not earlier.noun for earlier, later in pairwise(items[:-1]))
    return None if joined else replace(listed(items), plural=True)


_ASKED_NAME = """
    (some {MODIFIER} HEAD | (anything | something) [else <other=>]) <indefinite=>
    (these | them | the following) <plural=>"""
_WHICH = """
    [AMONG] (which | what) KIND [<name>] [AMONG] [IS [there] | has been] <claim> [AMONG | <among:list>]
    (which | what) KIND <name:thing> IS <claim>
    (which | what) KIND <name> THERE | (list | name | identify) <name:thing> [AMONG]"""
_FROM_ITS_END = """
    (what | which) [<which:name>] DO <other:thing>
    ... ((cover | hide) <name=hidden_by> | (contain | hold) <name=in>)
    (what | which) [<which:name>] DO <other:thing> have (on (it | top [of it]) <name=on> | IN it <name=in>)
    TOWARDS (what | which) [<which:name>] DO <other:pointer> POINTING <name=points> <converse=>
    ON (what | which) [<which:name>] DO <other:thing> [SET | stand | lie] <name=on> <converse=>
    IN which <which:name> IS <other:thing> [SET] <name=in> <converse=>
    UNDER (what | which) [<which:name>] IS <other:thing> [SET | hidden] <name=under> <converse=>"""
_NEAREST = """
    IS SUBJECT <word:more> (to | from) <among:either>
    (what | which) [<name>] IS SUBJECT (<word:most> | <word:more>) (to | from) [<among:list>]"""
_COUNT = """
    how many [of] SUBJECT [THERE] [<claims+:claim> [IS there | do you see]] | how many IS <claims+:claim>
    (count | [what is] [the] [total] number of) SUBJECT"""
_MUTUAL = """
    DO (<subject:pair> | SUBJECT) ((parallel | aligned) <name=parallel_to> | (touching | touch) <name=touches>
    ... | (perpendicular | at right angles) <name=perpendicular_to> | near <name=near>
    ... | POINTING [in] the same (way | direction) <name=same_way_as>
    ... | [of | have] the same ATTRIBUTE <name=the same as>) [(to | with) (each other | one another)]"""
_MORE = "IS there (more SUBJECT than <other:thing> | fewer <other:thing> than SUBJECT)"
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
    rule("question", partial(_which, claim=Selector().that(Constraint("held"))), "what DO ARM hold"),
    rule("question", _which, "IS <among:either> <claim>"),
    rule("question", _from_its_end, _FROM_ITS_END),
    rule("question", _nearest, _NEAREST),
    rule("question", partial(query, "count"), _COUNT),
    rule("question", partial(query, "exists"), "(IS there | (can | do) you see) SUBJECT [<claims+:claim>]"),
    rule("question", partial(query, "more"), _MORE),
    rule("question", _is, "(DO | has | have) <subject:pointer> [been] CLAIMS"),
    rule("question", _is, "(whether | if | is it true that) <subject:pointer> [IS] CLAIMS"),
    rule("question", _this_or_that, "IS SUBJECT [SET] <names+:side> or <names+:side> <other:anchor>"),
    rule("question", _more_or_less, "IS SUBJECT <words+:more> or <words+:more> than <other:thing>"),
    rule("question", _mutual, _MUTUAL),
    rule("question", partial(query, "closest pair"), _CLOSEST_PAIR),
    rule("question", partial(_in_row, "rank"), _RANK),
    rule("question", partial(_in_row, "row"), _ROW),
    rule("question", _of_each_other, "DO (<subject:pair> | SUBJECT) [SET] <relation>"),
    rule("side", same, _SIDE),
    rule("either", listed, "<items+:anchor> or [to | from] <items+:anchor>"),
    rule("list", _list, "<items+:thing> {<items+:thing>} (or | and) <items+:thing>"),
    rule("name", Selector, _ASKED_NAME),
    rule("target", lambda: _EACH_OTHER, "each other | one another"),
    rule("landmark", Selector, "you <landmark=camera> | [the] floor <landmark=table>"),
)
