"""Reads a question and answers it from the CSTG. Where two readings give two answers, it gives neither."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from robostream_bt.errors import InputError
from robostream_bt.language.questions import readings
from robostream_bt.language.questions.query import Query
from robostream_bt.language.words import NotUnderstoodError
from robostream_bt.memory import Presence
from robostream_bt.queries import pairs, properties, selections
from robostream_bt.queries.answer import Answer, Type
from robostream_bt.queries.selections import said
from robostream_bt.relations.finding import UndecidedError
from robostream_bt.relations.knowledge import Knowledge

EXAMPLES = (
    "which object is nearest to the cup?",
    "how many cubes are left of the tray?",
    "how far is the red cube from the blue cube?",
    "is the bottle upright?",
    "which way does the bar point?",
    "what is under the cup?",
)
_ANSWERERS: dict[str, tuple[Callable[[Knowledge, Query], Answer], Type]] = {
    "which": (selections.which, "objects"),
    "count": (selections.count, "count"),
    "exists": (selections.exists, "boolean"),
    "more": (selections.more, "boolean"),
    "is": (selections.is_it, "boolean"),
    "mutual": (pairs.mutual, "boolean"),
    "rank": (pairs.rank, "count"),
    "closest pair": (pairs.closest_pair, "objects"),
    "row": (pairs.row, "objects"),
    "where": (properties.where, "position"),
    "side": (properties.side, "word"),
    "distance": (properties.distance, "length"),
    "extent": (properties.extent, "length"),
    "level": (properties.level, "length"),
    "tower": (properties.tower, "length"),
    "opening": (properties.opening, "length"),
    "difference": (properties.difference, "length"),
    "attribute": (properties.attribute, "word"),
    "heading": (properties.heading, "word"),
    "orientation": (properties.orientation, "word"),
    "posture": (properties.posture, "word"),
    "angle": (properties.angle, "angle"),
}


def from_graph(known: Knowledge, text: str) -> tuple[Query, Answer]:
    """The reading and its answer. Raises InputError."""
    answers, errors = [], []
    for query in readings(text, known.world.cell, known.world.predicates):
        try:
            answers.append((query, answer_to(known, query)))
        except InputError as error:
            errors.append(error)
    if not answers:
        raise errors[0]
    if any(
        (answer.value, answer.status) != (answers[0][1].value, answers[0][1].status) for _, answer in answers
    ):
        raise NotUnderstoodError("the question can be read in ways that have different answers")
    query, answer = answers[0]
    return query, _with_grounds(known, answer)


def answer_to(known: Knowledge, query: Query) -> Answer:
    answerer, type = _ANSWERERS[query.kind]
    try:
        answer = answerer(known, query)
    except UndecidedError as undecided:
        text = said("" if undecided.tie else "unknown", undecided.cause)
        answer = Answer(text, type, None, undecided.things, "tie" if undecided.tie else "unknown")
    return replace(answer, objects=tuple(filter(known.has, answer.objects)))


def _with_grounds(known: Knowledge, answer: Answer) -> Answer:
    if not (hidden := [thing for thing in answer.objects if thing.presence is Presence.HIDDEN]):
        return answer
    note = said(f"this is remembered: {known.the(*hidden)} cannot be seen")
    return replace(answer, text=f"{answer.text} {note}", remembered=True)
