"""The grammar of what is said of an object, such as "upright" or "left of the cup"."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from robostream_bt.asking.english.names import ranking, rule, same
from robostream_bt.asking.english.terms import Condition, Group, Ranking
from robostream_bt.asking.measures import COMPARATIVES
from robostream_bt.memory import TABLE
from robostream_bt.relations.knowledge import UNITS

FRAGMENTS = {
    "SET": """sitting | sits | sit | resting | rests | rest | placed | located | positioned | situated
        | stacked | stored | kept | hiding | appears | appear | comes | seems""",
    "JUST": "directly | just | immediately",
    "ON": "on | upon | atop | on [the] top of",
    "IN": "in | inside [of] | within | contained in",
    "UNDER": "under | underneath | beneath",
    "SIDE": """[TO] [the] left [side] of <name=left_of> | [TO] [the] right [side] of <name=right_of>
        | (in | TO the) front of <name=in_front_of>
        | (behind | in back of | TO the (back | rear) of) <name=behind>""",
    "POINTING": "point | face | oriented | aim | turned",
    "TOWARDS": "to | at | toward | towards",
    "ARM": "the [robot ['s]] (gripper | hand | arm) | the robot",
    "ATTRIBUTE": """colour <detail=colour> | shape <detail=shape> | size <detail=size>
        | height <detail=height> | width <detail=width> | length <detail=length>""",
}


def _compared(order: Ranking, other: Group) -> Condition | None:
    return Condition("more", (other,), ranking=order) if order.of_two else None


def _nearer(word: str, others: tuple[Group, ...]) -> Condition | None:
    measure, sign = COMPARATIVES[word]
    return Condition("nearer to", others[::-sign]) if measure == "distance" else None


def _within(number: str, unit: str, **fields: Any) -> Condition:
    return Condition("within", detail=float(number) * UNITS[unit], **fields)


def _negated(claim: Group) -> Group | None:
    if claim.rankings or len(claim.conditions) + bool(claim.words) != 1:
        return None
    condition = claim.conditions[0] if claim.conditions else Condition("is", (claim,))
    return Group().that(replace(condition, negated=not condition.negated))


def _joined(claims: tuple[Group, ...]) -> Group | None:
    if any(claim.rankings or claim.words for claim in claims):
        return None
    return Group().that(*(condition for claim in claims for condition in claim.conditions))


_QUALITY = """
    (upright | vertical | stand [up | upright | on end] | [the] right (way | side) up) <name=upright>
    (lie [down | flat] | [lie] on (its | their) (side | sides) | horizontal | flat) <name=lying>
    (fallen [over | down] | (knocked | tipped) over | toppled) <name=lying>
    (upside down | inverted | upturned | overturned) <name=upside_down>
    (tilted | leaning | askew) <name=tilted> | round <name=round> | empty <name=empty> | clear <name=clear>
    (open | pulled out) <name=open> | (closed | shut) <name=closed> | (pressed | pushed down) <name=pressed>
    (visible | in view | in sight) <name=visible> | (hidden | occluded | out of sight) <name=hidden>
    covered <name=covered> | uncovered <name=covered> <negated=> | stacked <name=stacked>
    ([being] (held | grasped | gripped) [by ARM] | (in | inside) ARM) <name=held>"""
_RELATION = """
    [JUST <detail=directly>] (SIDE | ON <name=on> | (above | over) <name=above> | below <name=below>)
    ... <others+:anchor>
    [JUST] (IN <name=in> | UNDER <name=under>) <others+:group>
    TO <others+:group> 's (left <name=left_of> | right <name=right_of>)
    (covered | hidden) (by | UNDER | IN) <name=hidden_by> <others+:group>
    (covering | covers | hiding | hides) <name=hides> <others+:group>
    (supporting | supports | support) <name=bears> <others+:group>
    (has | have | with) <others+:group> (on (it | top [of it]) <name=bears> | IN it <name=contains>)
    (containing | contains | contain | holds) <name=contains> <others+:group>
    (touching | touches | touch | in contact with) <name=touches> <others+:anchor>
    [JUST | right] (next to | beside | near [to] | close to | adjacent to) <name=near> <others+:group>
    [in] between <name=between> (<others+:pair> | <others+:group>)
    [of | with | has | have] the same ATTRIBUTE as <name=same> <others+:group>
    as (tall <detail=height> | wide <detail=width> | long <detail=length> | (big | large) <detail=size>)
    ... as <name=same> <others+:group>
    POINTING <name=points> ([TOWARDS] [the] <detail:direction> | [TOWARDS] <others+:anchor>)
    POINTING [in] the same (way | direction) as <name=same_way_as> <others+:group>
    (parallel (to | with) | aligned with) <name=parallel_to> <others+:group>
    (perpendicular | at right angles | at a right angle) to <name=perpendicular_to> <others+:group>"""
_WITHIN = "(within | less than | (closer | nearer) than) <number> <unit> (of | from | to) <others+:anchor>"
_NEARER = "<word:more> (to | from) <others+:anchor> than [it is] (to | from) <others+:anchor>"
_FLANK = """
    (left [side] | leftward | leftwards) <value=left>
    (right [side] | rightward | rightwards) <value=right>"""
_DEPTH = """
    (front | forward | forwards) <value=front>
    (back | backward | backwards | rear | behind | away [from CAMERA]) <value=back>"""
_SIMPLE = """
    [placed] <conditions+:quality> [<conditions+:grounded>] | <words+:hue> [coloured | in colour]
    the <rankings+:order> | (has | have) the <rankings+:greatest>"""
_GREATEST = """
    ((greatest | largest | biggest) | (least | smallest) <sign=-1>)
    ... (height <measure=height> | width <measure=width> | length <measure=length>
    ... | (size | volume) <measure=size>)"""

RULES = (
    rule("quality", Condition, _QUALITY),
    rule("relation", Condition, _RELATION),
    rule("relation", _within, _WITHIN),
    rule("relation", _compared, "<order> than <other:group> [IS]"),
    rule("relation", _nearer, _NEARER),
    rule("direction", lambda ways: " ".join(ways), "[<ways+:depth> [and [to the]]] <ways+:flank>"),
    rule(
        "direction", same, "(up | upward | upwards) <value=up> | (down | downward | downwards) <value=down>"
    ),
    rule("direction", same, "<value:depth>"),
    rule("flank", same, _FLANK),
    rule("depth", same, _DEPTH),
    rule("passing", Condition, "(stand <name=upright> | lie <name=lying>) <passing=>"),
    rule("grounded", lambda: Condition("on", (Group(landmark=TABLE),)), "on TABLE"),
    rule("greatest", ranking, _GREATEST),
    rule("spot", Group, "([SET] | <conditions+:passing>) (<conditions+:relation> | <rankings+:order>)"),
    rule("spot", lambda: Group().that(Condition("stacked")), "in (the | a) (tower | stack | pile)"),
    rule("simple", same, "<value:spot>"),
    rule("simple", Group, _SIMPLE),
    rule("claim", same, "<value:simple>"),
    rule("claim", lambda group: None if group.bare and not group.plural else group, "<group>"),
    rule("claim", _negated, "not <claim>"),
    rule("claim", _joined, "[both] <claims+:simple> (and | but) <claims+:claim>"),
)
