"""The grammar of names, such as "the second cube from the left", in the notation of ``english.patterns``."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from robostream_bt.asking.english.terms import Group, Ranking
from robostream_bt.asking.measures import COMPARATIVES, PLAIN, SUPERLATIVES
from robostream_bt.goals.english.patterns import Rule

FRAGMENTS = {
    "IS": "is | are",
    "THE": "the | this | that | these | those",
    "ARTICLE": """THE | (a | an | any | some) <indefinite=> | another <indefinite=> <other=>
        | (all | both) [[of] THE] <plural=> | (every | each) <plural=> | any of THE <indefinite=>""",
    "MODIFIER": """<words+:hue> [coloured] | <rankings+:adjective> | <count> | (other | remaining) <other=>
        | <conditions+:quality> | following""",
    "HEAD": """<words+:noun> | <words+:nouns> <plural=> | one | ones <plural=> | <words+:stranger>
        | [<words+:noun>] <words+:id>""",
    "TABLE": "[the] (table | tabletop | table top | desk | surface | ground | floor | table surface)",
    "CAMERA": "[the] (camera | viewer | observer) | me | us | you",
    "TO": "to | on | at | in",
    "WAY": """left <measure=across> <sign=-1> | right <measure=across> | front <measure=away> <sign=-1>
        | (back | rear) <measure=away> | top <measure=top> | bottom <measure=bottom> <sign=-1>""",
    "PLAIN": " | ".join(f"{word} <word={word}>" for word in PLAIN),
}


def rule(name: str, build: Callable[..., Any], pattern: str) -> Rule:
    """Each line is one alternative, and goes on in the next if that begins with ``...``."""
    return Rule(name, build, " | ".join(map(str.strip, pattern.strip().splitlines())).replace("| ...", ""))


def same(value: Any) -> Any:
    return value


def ranking(word: str = "", measure: str = "", sign: int | str = 1, **fields: Any) -> Ranking | None:
    measure, sign = (PLAIN | COMPARATIVES | SUPERLATIVES)[word] if word else (measure, sign)
    fields["half"] = fields.get("half") or word in ("top", "bottom")
    return None if "origin" in fields and measure != "distance" else Ranking(measure, int(sign), **fields)


def _group(**fields: Any) -> Group:
    group = Group(**fields)
    return replace(group, plural=group.plural or group.count > 1)


def _qualified(name: Group, claim: Group | None = None) -> Group:
    if claim is None:
        return name
    words, rankings = claim.words + name.words, name.rankings + claim.rankings
    return replace(name.that(*claim.conditions), words=words, rankings=rankings)


def _counted(name: Group, rank: int, order: Ranking | None = None, **way: Any) -> Group | None:
    if (order := order or ranking(**way)) is None:
        return None
    return replace(name, rankings=(replace(order, rank=rank), *name.rankings), bare=False)


def _measured_from(name: Group, origin: Group) -> Group | None:
    """As in "the nearest cube to the cup"."""
    if [each.measure for each in name.rankings[:1]] != ["distance"]:
        return None
    return replace(name, rankings=(replace(name.rankings[0], origin=origin), *name.rankings[1:]))


_NAME = """
    (ARTICLE | <bare=>) {MODIFIER} HEAD
    THE ([<count>] <rankings+:superlative> | <count> | <rankings+:counted>)
    (anything | something) <indefinite=> [else <other=>]
    (everything [else <other=>] | [all] the (others | rest) <other=>) <plural=>
    (these | them | the following) <plural=>"""
_LANDMARK = """
    CAMERA <landmark=camera> | TABLE <landmark=table> | [the] <landmark:place>
    the (robot | (robot | arm) ['s] base | base of the (robot | arm)) <landmark=robot>"""
_ORDER = """
    ([<rank>] <word:most> | <word:more> <of_two=>) ([[away] (to | from)] <origin:anchor> | [away | up])
    ([<rank>] (most | farthest | furthest) | (more | farther | further) <of_two=>) [TO the] WAY
    (<rank> [one] | number <rank:count>) from the WAY | [TO] the (far | very) WAY [side | end]
    (TO the WAY [side] | in front <measure=away> <sign=-1> | on top <measure=top>) <half=>
    ((TO the | on) top <word=top> | TO the bottom <word=bottom>) of the (tower | stack | pile)
    (in | at) the (middle | centre) <measure=middle>
    (on | at) the (leftmost <word=leftmost> | rightmost <word=rightmost>) [side]"""

RULES = (
    rule("superlative", ranking, "[<rank>] <word:most>"),
    rule("counted", ranking, "<rank> [one] from the WAY"),
    rule("adjective", ranking, "[<rank>] <word:most> | <word:more> | [far] PLAIN"),
    rule("adjective", ranking, "(middle | centre | central) <measure=middle>"),
    rule("order", ranking, _ORDER),
    rule("name", _group, _NAME),
    rule("group", _qualified, "<name> [<claim:spot> | (that | which) [IS] <claim>]"),
    rule("group", _counted, "[THE] <rank> <name> (from the WAY | <order>)"),
    rule("group", _measured_from, "<name> [away] (to | from) <origin:anchor>"),
    rule("landmark", Group, _LANDMARK),
    rule("anchor", same, "<value:group> | <value:landmark>"),
    rule("pair", Group, "<listed+:anchor> and <listed+:anchor>"),
    rule("either", Group, "<listed+:anchor> or [to | from] <listed+:anchor>"),
    rule("list", _group, "<listed+:group> {<listed+:group>} (or | and) <listed+:group> <plural=>"),
)
