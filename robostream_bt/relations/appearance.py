"""The predicates that say how an object looks, and whether it can be seen."""

from __future__ import annotations

from robostream_bt.memory import Presence
from robostream_bt.relations.finding import Finding
from robostream_bt.relations.predicate import descriptive

PREDICATES = (
    descriptive(
        "visible(A)",
        "A was in view at the last look",
        lambda known, a: Finding(a.presence is Presence.SEEN, known.where(a)),
        wording=("visible", "in view", "in sight"),
        anywhere=True,
    ),
    descriptive(
        "hidden(A)",
        "A is remembered, and something is in the way",
        lambda known, a: Finding(a.presence is Presence.HIDDEN or a.cover is not None, known.where(a)),
        wording=("hidden", "occluded", "out of sight"),
        anywhere=True,
        conceals=True,
    ),
    descriptive(
        "hidden_by(A, B)",
        "B is over A, or in the camera's way",
        lambda known, a, b: Finding(b.id in (a.cover, a.hidden_by), known.where(a)),
        wording="(covered | hidden) (by | under | underneath | beneath | in | inside) B",
        converse="(covering | covers | hiding | hides) A",
        structural=True,
        conceals=True,
        of_any=True,
    ),
    descriptive(
        "round(A)",
        "A is circular about its own axis",
        lambda known, a: Finding(a.solid.shape.round, f"it is {known.the(a)}"),
        anywhere=True,
    ),
)
