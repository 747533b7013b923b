"""Scores as RoboChrono's paper gives them (section 3.3), with what guessing would score."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from robostream_bt.geometry import Array
from robostream_sim.benchmark.chrono.questions import Answer, Interval, Item, Kind

FORMAT = 1
LEAST_OVERLAP = 0.5  # temporal IoU at which an interval is right
MOST_UNPARSED = 0.5  # share of unreadable replies from which the paper leaves a result out
_GRID = 200  # points along a video among which a guess picks its two ends


@dataclass(frozen=True)
class Outcome:
    """How one question was answered.

    Attributes:
        reply: the model's, or None if it was not asked or did not answer; ``error`` then says why.
    """

    item: Item
    chance: float
    cstg: Answer | None = None
    model: Answer | None = None
    reply: str | None = None
    error: str | None = None

    def to_json(self) -> dict[str, Any]:
        given = {name: getattr(self, name) for name in ("model", "cstg", "reply", "error")}
        return {"id": self.item.id, "kind": self.item.query.kind, "key": self.item.key} | given


def overlap(start: ArrayLike, end: ArrayLike, key: Interval) -> Array:
    """Temporal intersection over union."""
    shared = np.maximum(np.minimum(end, key.end) - np.maximum(start, key.start), 0)
    return shared / (np.maximum(end, key.end) - np.minimum(start, key.start))


def is_right(answer: Answer | None, key: Answer) -> bool:
    if isinstance(answer, Interval) and isinstance(key, Interval):
        return bool(overlap(*answer, key) >= LEAST_OVERLAP)
    return answer == key


def chance(item: Item) -> float:
    """The score of a letter picked at random, or of an interval between two random moments of the video."""
    if not isinstance(item.key, Interval) or item.query.clip is None:
        return 1 / len(item.query.options)
    moments = (np.arange(_GRID) + 0.5) / _GRID * item.query.clip.seconds
    starts, ends = np.minimum.outer(moments, moments), np.maximum.outer(moments, moments)
    return float(np.mean(overlap(starts, ends, item.key) >= LEAST_OVERLAP))


def summarise(outcomes: Sequence[Outcome], asked_model: bool) -> dict[str, Any]:
    """Each kind's scores, and the mean over the kinds with options. No answer counts as a wrong one."""
    kinds = {
        kind: _figures(group, asked_model)
        for kind in Kind
        if (group := [outcome for outcome in outcomes if outcome.item.query.kind is kind])
    }
    choices = [row for kind, row in kinds.items() if kind is not Kind.ACTION_TIME]
    average = (
        {
            "chance": fmean(row["chance"] for row in choices),
            "model": fmean(row["model"]["score"] for row in choices) if asked_model else None,
        }
        if choices
        else None
    )
    answers = [outcome.to_json() for outcome in outcomes]
    return {"format": FORMAT, "kinds": kinds, "choice_average": average, "answers": answers}


def _figures(group: Sequence[Outcome], asked_model: bool) -> dict[str, Any]:
    replies = [outcome for outcome in group if outcome.reply is not None]
    unparsed = sum(outcome.model is None for outcome in replies)
    model = _score([(outcome.model, outcome.item.key) for outcome in group]) | {
        "unparsed": unparsed,
        "errors": len(group) - len(replies),
        "valid": unparsed < MOST_UNPARSED * len(replies),
    }
    remembered = [(outcome.cstg, outcome.item.key) for outcome in group if outcome.item.memory]
    return {
        "questions": len(group),
        "chance": round(fmean(outcome.chance for outcome in group), 4),
        "model": model if asked_model else None,
        "cstg": _score(remembered) if remembered else None,
    }


def _score(pairs: Sequence[tuple[Answer | None, Answer]]) -> dict[str, Any]:
    right, answered = sum(is_right(*pair) for pair in pairs), sum(answer is not None for answer, _ in pairs)
    return {"asked": len(pairs), "answered": answered, "right": right, "score": right / len(pairs)}
