"""Answers spatial questions from the CSTG, as 6-DoF SpatialBench poses them."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from robostream_bt.goals.name_errors import NothingFitsError
from robostream_bt.language.questions.wording import Wording, read_wording
from robostream_bt.language.words import NotUnderstoodError
from robostream_bt.models.chat import Model
from robostream_bt.queries.answer import Answer
from robostream_bt.queries.by_graph import EXAMPLES, from_graph
from robostream_bt.queries.by_model import from_model
from robostream_bt.queries.options import with_choice
from robostream_bt.relations.knowledge import UNITS, Knowledge

__all__ = ["Answer", "Knowledge", "Wording", "answer", "read_wording"]


def answer(
    known: Knowledge,
    wording: Wording,
    open_model: Callable[[], Model | None] = lambda: None,
    source: str = "",
) -> Answer:
    """From the graph if it can read the question, and else from the model, which is opened only then.

    Raises InputError if there is no model for such a question, or if a name fits several objects.
    """
    if wording.unit in UNITS:
        known = replace(known, unit=wording.unit)
    try:
        query, found = from_graph(known, wording.plain)
    except (NotUnderstoodError, NothingFitsError) as error:
        if (model := open_model()) is not None:
            return from_model(known, wording, model, source, error.cause)
        if isinstance(error, NothingFitsError):
            raise
        advice = (
            "Have a model take it with --endpoint URL, load your relation with --plugin, or ask like this:"
        )
        raise NotUnderstoodError("\n  ".join((f"{error.cause}. {advice}", *EXAMPLES))) from None
    return with_choice(known, query, found, wording.options, wording.unit) if wording.options else found
