"""Judges an episode from true poses. It shares no test of a relation with the executive."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import shapely
from scipy.spatial.distance import cdist

from robostream_bt.geometry import WALL, Kind, Solid
from robostream_bt.goals import Phrase
from robostream_sim.benchmark.task import Episode
from robostream_sim.truth import Moment, Truth

PLACE_DISTANCE = 0.010
PLACE_ANGLE = math.radians(10)
KNOCKED = 0.020
_CONTACT = 0.0015  # m between two true faces
_BESIDE = 0.02  # m
_SIDES = {"left_of": (0, -1), "right_of": (0, 1), "in_front_of": (1, 0), "behind": (-1, 0)}


@dataclass(frozen=True)
class Judgement:
    """``fault`` is None for a success. ``knocked`` says that the fault is an object knocked away."""

    fault: str | None
    knocked: bool = False


def judge(episode: Episode, truth: Truth) -> Judgement:
    """Every stage must hold in its turn, the last at the end, and nothing else may have been knocked away."""
    moments, at = [truth.start, *truth.steps, truth.end or truth.start], 0
    for name, start in truth.start.solids.items():
        travel = max(math.dist(moment.solids[name].center, start.center) for moment in moments)
        if name not in truth.handled | truth.meddled and travel > KNOCKED:
            return Judgement(f"{name} was knocked {travel * 1000:.0f} mm away", knocked=True)
    for number, stage in enumerate(episode.stages, 1):
        candidates = range(len(moments) - 1 if number == len(episode.stages) else at, len(moments))
        unmet = {index: _unmet(stage, moments[index], truth.start, episode.pictured) for index in candidates}
        at = min(unmet, key=lambda index: len(unmet[index]))
        if unmet[at]:
            return Judgement(f"stage {number} was not reached: {', '.join(unmet[at])}")
    return Judgement(None)


def _unmet(
    stage: tuple[Phrase, ...], moment: Moment, start: Moment, pictured: Mapping[str, Solid]
) -> list[str]:
    unmet = [str(phrase) for phrase in stage if not _holds(phrase, moment.solids, start.solids, pictured)]
    return unmet + ["released and still"] * (moment.gripped is not None or not moment.still)


def _holds(
    phrase: Phrase, solids: Mapping[str, Solid], start: Mapping[str, Solid], pictured: Mapping[str, Solid]
) -> bool:
    name = phrase.names[0]
    if phrase.relation == "restored":
        return all(_at_place(solids[piece], start[piece]) for piece in (solids if name == "all" else [name]))
    if phrase.relation == "pictured":
        return _at_place(solids[name], pictured[name])
    first, *others = (solids[piece] for piece in phrase.names)
    if phrase.relation in _SIDES:
        return bool((first.center - others[0].center)[:2] @ _SIDES[phrase.relation] > _BESIDE)
    if phrase.relation == "covers":
        down = first.pose.rotation[2, 2] > 0.99 and first.bottom < others[0].bottom + _CONTACT
        return bool(down and first.footprint.contains(others[0].footprint))
    if phrase.relation == "in":
        return abs(first.bottom - others[0].bottom - WALL) < _CONTACT and others[0].footprint.contains(
            first.footprint
        )
    if phrase.relation in ("on", "bridges"):
        touching = all(
            abs(first.bottom - o.top) < _CONTACT and first.footprint.intersects(o.footprint) for o in others
        )
        return touching and bool(
            shapely.contains_xy(
                shapely.MultiPolygon([o.footprint for o in others]).convex_hull, *first.center[:2]
            )
        )
    raise ValueError(f"the judge has no rule for {phrase}")


def _at_place(solid: Solid, wanted: Solid) -> bool:
    """Near enough, and turned little enough, up to whatever turns map the shape onto itself."""
    if (
        math.dist(solid.center, wanted.center) > PLACE_DISTANCE
        or abs(solid.bottom - wanted.bottom) > _CONTACT
    ):
        return False
    if solid.shape.round:
        alike = float(solid.pose.rotation[:, 2] @ wanted.pose.rotation[:, 2])
        return (abs(alike) if solid.shape.kind is Kind.CYLINDER else alike) > math.cos(PLACE_ANGLE)
    # For level solids, a turn by the angle moves each corner along a chord of its circle about the centre.
    corners, targets = solid.vertices - solid.center, wanted.vertices - wanted.center
    chord = 2 * solid.radius * math.sin(PLACE_ANGLE / 2)
    return bool(np.all(cdist(corners, targets).min(axis=1) <= chord))
