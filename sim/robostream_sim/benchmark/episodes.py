"""Runs one episode, and sorts its failure into the paper's five kinds."""

from __future__ import annotations

import tempfile
from contextlib import closing
from dataclasses import asdict, dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from robostream_bt.catalogue import open_backend
from robostream_bt.errors import ComponentError, InputError
from robostream_bt.executive import Executive
from robostream_bt.models.chat import Model
from robostream_bt.models.factory import open_model
from robostream_bt.robot import ContactJudge
from robostream_bt.runs.result import Result
from robostream_bt.settings import Settings
from robostream_bt.tasks import WorldTask, find_task
from robostream_sim.benchmark.clutter import TASKS as CLUTTER
from robostream_sim.benchmark.judge import Judgement, judge
from robostream_sim.benchmark.random_suite.generator import TASKS as RANDOM
from robostream_sim.benchmark.random_suite.verdict import judge_random
from robostream_sim.benchmark.suites import TASKS

#: The tasks whose scenes are drawn, which are judged by contacts.
DRAWN = RANDOM | CLUTTER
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
        late: an outside simulator's check passed, but only after its step limit. That is no success.
        steps: how many that simulator took.
        verdict: the fields of the random suite's Verdict.
    """

    task: str
    seed: int
    success: bool
    claimed: bool
    moves: int
    optimum: int | None
    kind: str | None
    reason: str | None
    model_calls: int
    refusals: int
    stand_ins: int
    seconds: dict[str, float]
    prompt_tokens: int | None = None
    cached_tokens: int | None = None
    late: bool = False
    steps: int | None = None
    verdict: dict[str, Any] | None = None

    @property
    def possible(self) -> bool:
        return self.verdict is None or self.verdict["impossible"] is None


def run_episode(name: str, seed: int, settings: Settings) -> Score:
    """Raises ComponentError if the backend or the model is not there, as that says nothing of the task."""
    model = _local_model(settings) if settings.chosen_planner == "local" else None
    settings = settings.model_copy(update={"seed": seed, "realtime": False, "approve": False})
    if name in DRAWN:
        return _run_drawn(name, settings, model)
    if name not in TASKS and isinstance(outside := find_task(name), WorldTask):
        return _run_outside(name, outside, settings, model)
    task = TASKS[name]
    episode = task.episode(seed)
    with (
        tempfile.TemporaryDirectory() as folder,
        closing(open_backend(settings, episode.scene)) as backend,
    ):
        if not hasattr(backend, "record"):
            raise InputError(f"the backend '{settings.backend}' knows no true poses, so nothing can judge it")
        request = task.request(seed, backend, Path(folder))
        with closing(Executive(backend, settings, model=model)) as executive:
            result = executive.achieve(request)
        backend.annotate(result.to_json())
    judgement = judge(episode, backend.record)
    success = result.status == "success" and judgement.fault is None
    return scored(name, seed, result, success, judgement, episode.optimum)


def _run_drawn(name: str, settings: Settings, model: Model | None) -> Score:
    episode = DRAWN[name].episode(settings.seed)
    with closing(open_backend(settings, episode.scene)) as backend:
        if not (isinstance(backend, ContactJudge) and hasattr(backend, "record")):
            raise InputError(f"the backend '{settings.backend}' knows no contacts; use --backend mujoco")
        with closing(Executive(backend, settings, model=model)) as executive:
            try:
                result = executive.achieve(episode.request)
            except InputError as error:  # a goal that it cannot read is one that it did not reach
                result = Result(reason=str(error), exit_status=error.exit_status)
        verdict = judge_random(episode, backend.record, backend.robot, backend.annotate(result.to_json()))
    judgement = Judgement(verdict.unmet, knocked=bool(verdict.harmed))
    score = scored(name, settings.seed, result, verdict.outcome == "done", judgement, None)
    return replace(score, verdict=asdict(verdict))


def _run_outside(name: str, task: WorldTask, settings: Settings, model: Model | None) -> Score:
    """The simulator's own check decides, whatever the executive claims."""
    world = task.open(settings)
    with closing(world.backend) as backend:
        if world.request is None:
            raise InputError(f"the adapter gives '{name}' no goal")
        with closing(Executive(backend, world.settings, model=model, cell=world.cell)) as executive:
            result = executive.achieve(world.request)
        report = backend.annotate(result.to_json())
    late = bool(report.get("late"))
    judgement = Judgement(fault=" ".join(report.get("notes", ())))
    score = scored(name, settings.seed, result, report["judged"] and not late, judgement, None)
    return replace(
        score, late=late, kind="motion" if late else score.kind, steps=report.get("simulator_steps")
    )


def scored(
    name: str, seed: int, result: Result, success: bool, judgement: Judgement, optimum: int | None
) -> Score:
    if result.exit_status == ComponentError.exit_status:
        raise ComponentError(result.reason)
    claimed = result.status == "success"
    stand_ins = sum(step.source == "search" for step in result.steps) * (result.planner != "search")
    kind, reason = (None, None) if success else (_kind(result, judgement), result.reason or judgement.fault)
    return Score(
        name,
        seed,
        success,
        claimed,
        len(result.steps),
        optimum,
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
