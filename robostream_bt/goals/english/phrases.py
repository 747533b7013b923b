"""The grammar of objects and places, in the notation of ``patterns``."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from robostream_bt.goals.english.meaning import Listing, Mention, Name, Pronoun, Tower, Where
from robostream_bt.goals.english.patterns import Rule

FRAGMENTS = {
    "THE": "the | this | that | these | those | my",
    "ARTICLE": """THE <amount=the>
        | (a | an | any | one | (one | any | any one | either) of THE) <amount=any>
        | another <amount=any> <other=>
        | (all | each | every | each one | every one | every single) [[of] THE] <amount=all>
        | both [[of] THE] <amount=all> <count:pair>
        | [all] the (rest | remainder) of the <amount=all> <other=>
        | (its | their) [own | respective] <matching=>""",
    "MATCHING": """matching | corresponding | respective | (same | matching | like) (colour | coloured)
        | colour (matched | matching)""",
    "MODIFIER": """<words+:hue> [coloured] | <words+:extreme> | <count> | centre <words+=middle> | very
        | (other | remaining | leftover) <other=> | MATCHING <matching=> | (hidden | covered) <hidden=>
        | (next | new top) <words+=top> <other=>""",
    "HEAD": """<noun> | <noun:nouns> <plural=> | one | ones <plural=> | <noun:stranger>
        | [<noun>] <words+:id> | same (<noun> | one)
        | (target | goal) (area | zone | marker | spot | position | location | square) <noun=target>""",
    "HEADLESS": """[ARTICLE] {MODIFIER} <words+:hue>
        | THE <amount=the> [other <other=>] (<words+:extreme> [<count>] | <count> [<words+:extreme>]) <bare=>
        | another <amount=any> <other=> | the (other | remaining) <other=>
        | [all] [the] (others | rest | remainder) <other=> <plural=>
        | (everything | all | it all | each | each one) <amount=all>
        | (everything | anything) else <amount=all> <other=> | (whatever | what) <amount=all>""",
    "OWN_COLOUR": """(of | with | in | that has | having) (the | its | their | a) [own]
            [same | matching | corresponding]
            colour [as (it | itself | them | the <ignored:noun>)]
        | (of | with) (matching | same) colour
        | ((that | which) (matches | match) | matching) [(its | their) [own] colour | it | them [in colour]]
        | (that | which) (is | are) the same colour [as it] | whose colour matches [it | its own]""",
    "AT_AN_END": """[(that | which) (is | are)] (
        (on | at | to) the [far] (left <words+=left> | right <words+=right>) [[hand] side]
        | (on | at) [the] [very] (top <words+=top> | bottom <words+=bottom>)
        | in the (middle | centre) <words+=middle>
        | (in | at) [the] front <words+=front> | (in | at) the (back | rear) <words+=back>
        | (closest | nearest) to the camera <words+=front>
        | (farthest | furthest) from the camera <words+=back>)""",
    "EXCEPT": "[,] (except [for] | but [not] | apart from | other than)",
    "AND": ", | and | , and | plus | as well as",
    "TOWER": "tower | stack | pile | column | structure",
    "JUST": "directly | right | just | straight | squarely | immediately",
    "ON": "on | onto | on to | upon | atop | (on | onto | to) [the] top of",
    "IN": "in | into | in to | inside [of] | within",
    "OFF": "off [of] | from | out of | from (ON | IN) | (off | from) the top of",
    "TABLE": "[the] ((table | desk | counter) [top | surface] | tabletop | countertop | surface | ground)",
    "LEFT": "[to | on | at] [the] left [[hand] side]",
    "RIGHT": "[to | on | at] [the] right [[hand] side]",
    "SIDE": """LEFT of <relation=left_of> | RIGHT of <relation=right_of>
        | (in | to the | at the) front of <relation=in_front_of>
        | (behind | in back of | (to | at) the (back | rear) of) <relation=behind>
        | (next to | beside | near [to] | close to | by | alongside | adjacent to | in proximity to)
            <relation=near>""",
    "ITS_SIDE": """(to | on) <target:its> (left <relation=left_of> | right <relation=right_of>) [side]""",
    "BELOW": "under | underneath | beneath | below",
    "RESTING": "[currently | now] [sitting | standing | lying | resting | located]",
    "WAS": """[originally | first] (was | were | stood | started [out] | began | came from | used to be
            | belongs
        | belong) [originally | before | at first | (at | in) the (start | beginning) | standing]""",
    "ORIGINAL": "original | initial | starting | old | former | previous | start",
    "POSITION": "place | places | position | positions | spot | spots | location | locations",
    "HOME": """[to] where (it | they | you found (it | them)) [WAS]
        | (to | IN | on | at) (its | their | the) [ORIGINAL] POSITION | in place
        | (as | how | the way | to how | to the way) (it | they) WAS""",
}

_POSITIONS = frozenset({"left", "right", "front", "back", "rear", "middle", "top", "bottom"})


def _name(ignored: str = "", **fields: Any) -> Name:
    return Name(**fields)


def _part_of(owner: Name, noun: str) -> Name | None:
    """Such as "the pot's lid" or "the cabinet drawer"."""
    return Name(noun=noun, amount="the", where=Where("from", owner)) if noun in ("lid", "drawer") else None


def _target(thing: Mention) -> Mention | None:
    """To put something "on the left" is not to put it on the leftmost object."""
    return (
        None
        if isinstance(thing, Name) and thing.bare and not thing.count and _POSITIONS.intersection(thing.words)
        else thing
    )


def _listing(items: tuple[Mention, ...]) -> Mention:
    """In "both the red and blue cubes", the last noun serves for all, and "both" counts the list."""
    if len(items) == 2 and isinstance(first := items[0], Name) and first.amount == "all" and not first.plural:
        items = (replace(first, count=0, amount="the") if first.count == 2 else first, items[1])
    if isinstance(last := items[-1], Name):
        items = tuple(
            replace(item, noun=last.noun, plural=last.plural and item.amount != "any")
            if isinstance(item, Name) and item.words and not item.noun and last.noun
            else item
            for item in items
        )
    return Listing(items) if len(items) > 1 else last


RULES = (
    Rule("pair", lambda: 2, ""),
    Rule("its", Pronoun, "its"),
    Rule("its", lambda thing: thing, "<thing> 's"),
    Rule("towers", Tower, "<plural=>"),
    Rule("thing", Pronoun, "it | that | this"),
    Rule(
        "thing",
        Pronoun,
        """([(all | both | each | each one) of] (them | those | these) [all | both | each] | both | they)
            <plural=>""",
    ),
    Rule(
        "thing",
        Tower,
        """[THE] [whole | entire | same | ORIGINAL <original=>] [<words+:extreme>] TOWER [of (blocks | cubes)]
        | [both [of] | all [of]] [THE] [two] (towers | stacks | piles | columns | pillars) <plural=>""",
    ),
    Rule(
        "thing",
        _name,
        """([ARTICLE [<words+:state>]] {MODIFIER} HEAD | HEADLESS) [AT_AN_END] [OWN_COLOUR <matching=>]
            [<where:qualifier>] [EXCEPT <excepted:things>]
        | [the] <rank> [<noun> | one] from the <words+:extreme> [<where:qualifier>]
        | [the] <rank> <words+:extreme> (<noun> | one)""",
    ),
    Rule("thing", _part_of, "<owner:whole> 's <noun> | [the] <owner:whole> <noun>"),
    Rule("whole", Name, "[THE <amount=the>] {MODIFIER} <noun>"),
    Rule("target", _target, "<thing>"),
    Rule("targets", _listing, "<items+:target> {AND <items+:thing>} | <items+:thing> and <items+:target>"),
    Rule("two", _listing, "<items+:thing> and <items+:thing>"),
    Rule("two", lambda thing: thing if getattr(thing, "plural", False) else None, "<thing>"),
    Rule("things", _listing, "<items+:thing> {AND <items+:thing>}"),
    Rule(
        "qualifier",
        Where,
        """[(that | which) (is | are) | that's | is | [that | which] (was | were) [originally] <past=>]
            RESTING [JUST] (
            (ON <relation=on> | IN <relation=in> | BELOW <relation=under>
                | (above | over | covering) <relation=over>
                | SIDE | (closest | nearest) [to] <relation=near> | (farthest | furthest) from <relation=far>)
                <target>
            | ON TABLE <relation=on> <place=table> | (ON | IN | at) [the] <place> <relation=on>)
        | (of | from) <target> <relation=from>""",
    ),
    Rule("source", Where, "OFF <relation=from> (<target> | TABLE <place=table> | [the] <place>)"),
    Rule(
        "beside",
        Where,
        """[JUST] (SIDE <target> | ITS_SIDE)""",
    ),
    Rule("table", Where, "(ON | to) TABLE <relation=on> <place=table>"),
    Rule(
        "where",
        Where,
        """[JUST] (
            (ON | to) TABLE <relation=on> <place=table> | (ON | IN | to | at) [the] <place> <relation=on>
            | LEFT <relation=left_of> | RIGHT <relation=right_of> | SIDE <target> | ITS_SIDE
            | (on | at | to) [the] [very] top <relation=top> | there <relation=there>
            | (IN | on) the same POSITION <relation=there>
            | (aside | away | [off] to (the | one) side | out of the way) <relation=aside>
            | (ON <relation=on> | IN <relation=in> | (to | at) <relation=to> | BELOW <relation=under>
                | (over [[the] top of] | above) <relation=over>) <target>
            | (ON | over | across | spanning | bridging) [the tops of] <target:targets> <relation=across>
            | [in] between <target:two> <relation=between>
            | (inside | in) <relation=inside>
            | across [the] (top | tops) <target:towers> <relation=across>
            | [to] where <target> (WAS | is [now]) <relation=instead>
            | in (<target:its> [ORIGINAL] POSITION | [the] place of <target>) <relation=instead>
        )""",
    ),
)
