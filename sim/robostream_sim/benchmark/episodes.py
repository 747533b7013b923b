"""Runs one episode, and sorts its failure into the paper's five kinds."""

from __future__ import annotations

import tempfile
from contextlib import closing
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from robostream_bt.catalogue import open_backend
from robostream_bt.errors import ComponentError, InputError
from robostream_bt.executive import Executive
from robostream_bt.models.chat import Model
from robostream_bt.models.factory import open_model
from robostream_bt.runs.result import Result
from robostream_bt.settings import Settings
from robostream_sim.benchmark.judge import Judgement, judge
from robostream_sim.benchmark.suites import TASKS

FAILURE_KINDS = ("perception", "planning", "grasp", "placement", "motion")
_KIND_OF_OUTCOME = {
    "missed": "grasp",
    "slipped": "grasp",
    "misplaced": "placement",
    "blocked": "placement",
    "fault": "motion",
}


@dataclass(frozen=True)
class Score:
    """One judged episode.

    Attributes:
        claimed: whether the executive reported success.
        kind, reason: of the failure, if the judge saw one.
        refusals: of the planner's own directives.
        stand_ins: how many steps search took for a model.
        seconds: wall time by stage.
    """

    task: str
    seed: int
    success: bool
    claimed: bool
    moves: int
    optimum: int
    kind: str | None
    reason: str | None
    model_calls: int
    refusals: int
    stand_ins: int
    seconds: dict[str, float]
    prompt_tokens: int | None = None
    cached_tokens: int | None = None


def run_episode(name: str, seed: int, settings: Settings) -> Score:
    """Raises ComponentError if the backend or the model is not there, as that says nothing of the task."""
    task = TASKS[name]
    episode = task.episode(seed)
    model = _local_model(settings) if settings.chosen_planner == "local" else None
    settings = settings.model_copy(update={"seed": seed, "realtime": False, "approve": False})
    with (
        tempfile.TemporaryDirectory() as folder,
        closing(open_backend(settings, episode.scene)) as backend,
    ):
        if not hasattr(backend, "record"):
            raise InputError(f"the backend '{settings.backend}' knows no true poses, so nothing can judge it")
        request = task.request(seed, backend, Path(folder))
        result = Executive(backend, settings, model=model).achieve(request)
        backend.annotate(result.to_json())
    if result.exit_status == ComponentError.exit_status:
        raise ComponentError(result.reason)
    judgement = judge(episode, backend.record)
    claimed = result.status == "success"
    success = claimed and judgement.fault is None
    stand_ins = sum(step.source == "search" for step in result.steps) * (result.planner != "search")
    kind, reason = (None, None) if success else (_kind(result, judgement), result.reason or judgement.fault)
    return Score(
        name,
        seed,
        success,
        claimed,
        len(result.steps),
        episode.optimum,
        kind,
        reason,
        result.model_calls,
        sum(refused.source != "search" or result.planner == "search" for refused in result.refused),
        stand_ins,
        result.seconds,
        result.prompt_tokens,
        result.cached_tokens,
    )


@lru_cache(maxsize=1)
def _local_model(settings: Settings) -> Model | None:
    """A worker loads it once for all of its episodes."""
    return open_model(settings)


def _kind(result: Result, judgement: Judgement) -> str:
    """By the last thing that went wrong. A false success is a fault of perception."""
    if judgement.knocked:
        return "motion"
    if result.steps and result.steps[-1].outcome in _KIND_OF_OUTCOME:
        return _KIND_OF_OUTCOME[result.steps[-1].outcome]
    if (
        result.status == "success"
        or result.exit_status == InputError.exit_status
        or "in view" in (result.reason or "")
    ):
        return "perception"
    return "motion" if "collision-free" in (result.reason or "") else "planning"
