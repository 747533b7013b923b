"""Judges an episode from true poses, by the rules in ``rules``."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

from robostream_bt.goals import Phrase, Stages
from robostream_sim.benchmark.rules import Facts
from robostream_sim.benchmark.task import Episode
from robostream_sim.truth import Truth

KNOCKED = 0.020


@dataclass(frozen=True)
class Judgement:
    """``fault`` is None for a success. ``knocked`` says that the fault is an object knocked away."""

    fault: str | None
    knocked: bool = False


def judge(episode: Episode, truth: Truth) -> Judgement:
    """Every stage must hold in its turn, the last at the end, and nothing else may have been knocked away."""
    moments = [truth.start, *truth.steps, truth.end or truth.start]
    facts = [Facts(episode.scene, truth, moment, episode.pictured) for moment in moments]
    for name in sorted(truth.start.solids.keys() - _acted_on(episode, truth)):
        travel = max(
            math.dist(now[name].center, facts[0][name].center) for now in facts if not _rides(name, now)
        )
        if travel > KNOCKED:
            return Judgement(f"{name} was knocked {travel * 1000:.0f} mm away", knocked=True)
    return Judgement(unmet_stage(episode.stages, facts))


def unmet_stage(stages: Stages, facts: Sequence[Facts]) -> str | None:
    """What is lacking, unless every stage holds at some moment in its turn, and the last at the last."""
    at = 0
    for number, stage in enumerate(stages, 1):
        candidates = range(len(facts) - 1 if number == len(stages) else at, len(facts))
        unmet = {index: _unmet(stage, facts[index]) for index in candidates}
        at = min(unmet, key=lambda index: len(unmet[index]))
        if unmet[at]:
            return f"stage {number} was not reached: {', '.join(unmet[at])}"
    return None


def _acted_on(episode: Episode, truth: Truth) -> set[str]:
    """What was gripped or disturbed, or is to be moved without a grip."""
    phrases = (phrase for stage in episode.stages for phrase in stage)
    slid = {phrase.names[0] for phrase in phrases if phrase.relation in ("pushed", "open", "closed")}
    return truth.handled | truth.meddled | slid


def _rides(name: str, facts: Facts) -> bool:
    """Whether it lies in a drawer, after the start, and so has moved with that."""
    drawers = (item.name for item in facts.scene.objects if item.solid.shape.label == "drawer")
    return facts.now is not facts.truth.start and any(facts.holds(Phrase("in", (name, d))) for d in drawers)


def _unmet(stage: tuple[Phrase, ...], facts: Facts) -> list[str]:
    unmet = [str(phrase) for phrase in stage if not facts.holds(phrase)]
    released = facts.now.gripped is None or Phrase("held", (facts.now.gripped,)) in stage
    return unmet + ["released and still"] * (not (released and facts.now.still))
