"""Gathers the questions, and has them answered."""

from __future__ import annotations

import random
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from robostream_bt.errors import ComponentError, InputError
from robostream_bt.models.chat import Model, ModelUnavailableError
from robostream_bt.runs.journal import FILE_NAME
from robostream_sim.benchmark.chrono.film import HOW_TO_FILM
from robostream_sim.benchmark.chrono.model_query import as_question, read_answer
from robostream_sim.benchmark.chrono.question_generator import make_items
from robostream_sim.benchmark.chrono.questions import Item, Kind
from robostream_sim.benchmark.chrono.recorded_run import read_recording
from robostream_sim.benchmark.chrono.scenario_reader import check_media, has_episodes, read_scenario
from robostream_sim.benchmark.chrono.scores import Outcome, chance

PATIENCE = 3  # questions in a row that a model may fail to answer


@dataclass(frozen=True)
class Quiz:
    """The questions to ask, and for each wanted kind that has none, why."""

    items: Sequence[Item]
    missing: dict[Kind, str]


def gather(sources: Sequence[Path], kinds: Sequence[Kind], most: int, seed: int) -> Quiz:
    """At most ``most`` questions of each kind, drawn from all the sources. Raises InputError."""
    items: list[Item] = []
    reasons: dict[Kind, str] = {}
    for name, folder in _named(folder for source in sources for folder in _folders(source)).items():
        if (folder / FILE_NAME).is_file():
            run = read_recording(folder, name)
            items += make_items(run, kinds, seed)
            if not any(segment.wrist for segment in run.segments):
                reasons[Kind.VIEW_MATCH] = f"it needs a second camera: {HOW_TO_FILM}"
            if not run.goal:
                reasons[Kind.NEXT_ACTION_WITH_GOAL] = "the run had no goal"
        elif has_episodes(folder):
            items += read_scenario(folder, kinds)
        else:
            items += read_scenario(folder, [kind for kind in kinds if kind is not Kind.ACTION_TIME])
            reasons[Kind.ACTION_TIME] = "it needs the scenario's media/episodes, which is not there"
    chosen: list[Item] = []
    missing = {}
    for kind in kinds:
        pool = [item for item in items if item.query.kind is kind]
        drawn = random.Random(seed).sample(range(len(pool)), min(most, len(pool)))
        chosen += [pool[index] for index in sorted(drawn)]
        if not pool:
            missing[kind] = reasons.get(kind, "there are too few finished steps with pictures to ask about")
    check_media(chosen)
    return Quiz(chosen, missing)


def _folders(source: Path) -> list[Path]:
    if not source.is_dir():
        raise InputError("this is no folder; give a run directory or a RoboChrono scenario", source)
    for pattern in (".", "*", "scenarios/*"):
        inside = [source] if pattern == "." else sorted(source.glob(pattern))
        if found := [path for path in inside if (path / FILE_NAME).is_file() or (path / "qa").is_dir()]:
            return found
    cause = f"neither this folder nor one in it has a run's {FILE_NAME} or a RoboChrono scenario's qa/"
    raise InputError(cause, source)


def _named(folders: Iterable[Path]) -> dict[str, Path]:
    """Each folder once, under a name of its own that is safe in ids and paths."""
    named: dict[str, Path] = {}
    for real, folder in {folder.resolve(): folder for folder in folders}.items():
        name = re.sub(r"[^a-z0-9]+", "_", real.name.lower()).strip("_") or "run"
        while name in named:
            name += f"_{len(named)}"
        named[name] = folder
    return named


def answer(items: Iterable[Item], model: Model | None, most_frames: int) -> Iterator[Outcome]:
    """Ask memory and the model each question in turn. Raises ComponentError if the model stays away."""
    failures = 0
    for item in items:
        outcome = Outcome(item, chance(item), item.memory(item.query) if item.memory else None)
        if model is not None:
            try:
                reply = model.ask(as_question(item.query, most_frames)).text
            except ModelUnavailableError as error:
                outcome, failures = replace(outcome, error=str(error)), failures + 1
            else:
                outcome, failures = replace(outcome, model=read_answer(item.query, reply), reply=reply), 0
        yield outcome
        if failures == PATIENCE:
            raise ComponentError(f"{PATIENCE} questions in a row went unanswered: {outcome.error}")
