"""The grammar of questions that ask where, how far, how big, what colour or which way."""

from __future__ import annotations

from functools import partial

from robostream_bt.language.grammar import rule, same
from robostream_bt.language.lexicon import COMPARATIVES
from robostream_bt.language.questions.query import Query
from robostream_bt.language.questions.selections import query
from robostream_bt.language.selector import Selector
from robostream_bt.perception.names import FRONTS

FRAGMENTS = {
    "WHAT_IS": "what IS | (give | measure | find | estimate | calculate | report) [me]",
    "SEEN_FROM": "(relative | compared | in relation | with respect) (to | with) | from",
    "EXTENT": """height <detail=height> | (width | diameter) <detail=width> | length <detail=length>
        | thickness <detail=thickness> | (size | dimensions) <detail=size>""",
    "HOW": """tall <detail=height> | (wide | broad) <detail=width> | long <detail=length>
        | thick <detail=thickness> | (big | large) <detail=size>""",
    "PART": "top <detail=top> | centre <detail=centre> | (bottom | underside | base) <detail=bottom>",
    "ALOFT": "(above | off | from | over) TABLE",
    "DISTANCE": """[straight line | euclidean | centre to centre] distance | separation
        | (gap | clearance | [free] space | room | (shortest | minimum | edge to edge) distance) <detail=gap>
        | horizontal distance <detail=level>""",
    "BOTH": "<subject:end> (and | to | from) <other:end> | SUBJECT",
    "LOOKS": "colour <detail=colour> | shape <detail=shape>",
    "HEADING": "heading | direction",
    "AIMED": "[the (HEADING | orientation | orientations | directions | headings | [long] (axis | axes)) of]",
    "END": " | ".join(f"{end} <noun={end}>" for end in FRONTS.values()),
}
_QUESTIONS = {
    "where": """
        where IS SUBJECT [SET] | where SUBJECT IS | (locate | [where (can | do) i] find) SUBJECT
        WHAT_IS (the (position | location | coordinates) of SUBJECT | SUBJECT 's (position | location))""",
    "side": """
        (where IS | WHAT_IS the [relative] (position | location) of) SUBJECT [SET] SEEN_FROM <other:anchor>
        [on | to] (which | what) side of <other:thing> IS SUBJECT [on | SET]
        [in] (which | what) direction IS SUBJECT SEEN_FROM <other:anchor>
        SEEN_FROM <other:thing> where IS SUBJECT
        what is the [spatial] (relation | relationship) (between | of) SUBJECT (and | to) <other:thing>""",
    "distance": """
        how (far | close | near) [away | apart] IS BOTH [apart | away] [from each other]
        how far [away] IS <subject:end> away from <other:end> | how far is it (from | between) BOTH
        how (far | close) [away] (from | to) <other:end> IS <subject:end>
        how far <subject:end> IS from <other:end>
        [WHAT_IS] [the] DISTANCE (between | from | of | separating) [the (centres | centers) of] BOTH
        (how (big | large | wide | much) [IS the] | what) DISTANCE [IS [there]] (between | separates) BOTH""",
    "extent": """
        how HOW (IS SUBJECT | SUBJECT IS) | what EXTENT (IS SUBJECT | DO SUBJECT have)
        [WHAT_IS] ([the] EXTENT of SUBJECT | SUBJECT 's EXTENT)""",
    "level": """
        how high [up] IS SUBJECT | how (high | far) [up] IS the PART of SUBJECT [ALOFT]
        how (high | far) (IS SUBJECT ALOFT | ALOFT IS SUBJECT) <detail=bottom>
        how (high | far) ALOFT IS the PART of SUBJECT | WHAT_IS the height of the PART of SUBJECT [ALOFT]""",
    "tower": "(how (tall | high) IS | WHAT_IS the height of) the (tower | stack | pile)",
    "opening": "how (far | much | wide) (IS SUBJECT (open | [pulled] out) | (open | out) IS SUBJECT)",
    "difference": "WHAT_IS the (difference in EXTENT | EXTENT difference) (between | of) BOTH",
    "attribute": """
        (what | which) LOOKS (IS SUBJECT | SUBJECT IS | DO SUBJECT have | has SUBJECT)
        [WHAT_IS] ([the] LOOKS of SUBJECT | SUBJECT 's LOOKS)""",
    "heading": """
        ([in | TOWARDS] (which | what) (way | direction | side) | where)
        ... (DO <subject:pointer> | <subject:pointer> [IS]) POINTING [TOWARDS | in]
        on (which | what) side IS <subject:end of>
        WHAT_IS (the HEADING of <subject:pointer> | <subject:pointer> 's HEADING)""",
    "orientation": """
        WHAT_IS (the orientation of <subject:pointer> | <subject:pointer> 's orientation)
        how IS <subject:pointer> (oriented | turned)""",
    "posture": "(which | what) way up IS SUBJECT | WHAT_IS the posture of SUBJECT",
    "angle": """
        [WHAT_IS | how (big | large | wide) IS] [the] [relative]
        ... (angle [difference] | difference in (orientation | heading | angle)) between AIMED
        ... (<subject:pointer> and AIMED (<other:pointer> | <other:landmark>) | SUBJECT)
        what angle DO (SUBJECT (make | form) with <other:anchor> | BOTH (make | form))
        [by] how many degrees DO BOTH (differ | apart) [in (orientation | HEADING)]
        how many degrees IS [there] between BOTH
        (WHAT_IS the angle of | at what angle IS) SUBJECT (to | SEEN_FROM) <other:anchor>""",
}
_DIFFERENCE = "[by] how much <word:more> (IS SUBJECT than <other:thing> | than <other:thing> IS SUBJECT)"


def _difference(word: str, subject: Selector, other: Selector) -> Query | None:
    measure, _ = COMPARATIVES[word]
    return None if measure == "distance" else Query("difference", subject, other=other, detail=measure)


def _owner(noun: str, owner: Selector) -> Selector | None:
    """The end that points stands for its owner."""
    return owner if FRONTS.get(owner.noun) == noun else None


RULES = (
    *(rule("question", partial(query, kind), pattern) for kind, pattern in _QUESTIONS.items()),
    rule("question", _difference, _DIFFERENCE),
    rule("end", same, "[the centre of] <value:anchor>"),
    rule("end of", _owner, "the END of <owner:thing> | <owner:thing> ['s] END"),
    rule("pointer", same, "<value:thing> | <value:end of>"),
)
