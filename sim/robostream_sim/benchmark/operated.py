"""An episode on a real arm: the operator sets it up, and judges it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any

import shapely
from PIL import Image
from rich.console import Console
from rich.prompt import Confirm

from robostream_bt.api import open_run
from robostream_bt.catalogue import open_backend
from robostream_bt.cli.operator import terminal_operator
from robostream_bt.cli.run_monitor import halting_on_signals, tell_outcome
from robostream_bt.errors import ComponentError, InputError, RobostreamError
from robostream_bt.geometry import Kind, Solid
from robostream_bt.goals.request import GoalRequest
from robostream_bt.inspector.terminal import watch
from robostream_bt.runs.directory import private_folder, unused_directory
from robostream_bt.settings import Settings
from robostream_sim.benchmark.episodes import Score, scored
from robostream_sim.benchmark.judge import KNOCKED, Judgement
from robostream_sim.benchmark.suites import SIDE_VIEW, TASKS
from robostream_sim.benchmark.task import Episode

_RESTS = 0.005  # m


def require_operable(names: list[str]) -> None:
    for name in names:
        scene = TASKS[name].episode(0).scene if name in TASKS else None
        if scene is None or scene.disturbances or name in SIDE_VIEW:
            raise InputError(f"'{name}' needs a simulator; an operator can judge such suites as tabletop")


def run_operated(name: str, seed: int, settings: Settings, folder: Path) -> Score:
    """Once the arm has moved, the episode counts, however it ends. Its run is kept in ``folder``."""
    task, console = TASKS[name], Console(stderr=True, highlight=False, markup=False, soft_wrap=True)
    episode, directory = task.episode(seed), folder / f"{name}-{seed}-{unused_directory().name}"
    console.print(f"\n{name}, seed {seed}: {task.summary}", style="bold")
    with closing(open_backend(settings, episode.scene)) as backend:
        if episode.pictured:
            _have_built(console, "the goal, for the camera to take its picture", episode.pictured)
            private_folder(folder)
            Image.fromarray(backend.camera.capture().color).save(picture := Path(f"{directory}-goal.png"))
        request = GoalRequest(image=str(picture)) if episode.pictured else task.request(seed, backend, folder)
        _have_built(console, "the start", {item.name: item.solid for item in episode.scene.objects})
        given: dict[str, Any] = settings.model_dump(exclude_unset=True) | {"seed": seed}
        with (
            open_run(
                goal=request, out=directory, operator=terminal_operator(), connected=backend, **given
            ) as run,
            watch(run.executive.journal, console),
            halting_on_signals(run.executive),
        ):
            result = run.execute()
    tell_outcome(result, console)
    if not result.steps and result.status == "halted":
        raise KeyboardInterrupt
    if not result.steps and result.exit_status == ComponentError.exit_status:
        raise ComponentError(result.reason)
    judgement = _judgement(console, episode)
    success = result.status == "success" and judgement.fault is None
    stopped = result.exit_status == ComponentError.exit_status
    score = scored(name, seed, replace(result, exit_status=1), success, judgement, episode.optimum)
    return replace(score, kind="motion") if stopped else score


def layout(solids: Mapping[str, Solid]) -> Iterator[str]:
    """A line for each piece, lowest first, in the robot's base frame."""
    for name, solid in sorted(solids.items(), key=lambda item: round(item[1].bottom, 3)):
        size = " × ".join(f"{side * 1000:.0f}" for side in solid.shape.size)
        under = {other: it for other, it in solids.items() if other != name and _bears(it, solid)}
        word = "in" if any(it.shape.kind is Kind.TRAY for it in under.values()) else "on"
        x, y, _ = solid.center
        place = f"{word} {' and '.join(under)}" if under else f"at x {x:.2f} m, y {y:.2f} m"
        yield f"{name} ({size} mm) {place}"


def _bears(lower: Solid, upper: Solid) -> bool:
    level = lower.bottom if lower.shape.kind is Kind.TRAY else lower.top
    overlap = shapely.intersection(lower.footprint, upper.footprint).area
    return bool(overlap > 0 and upper.bottom > lower.bottom and abs(upper.bottom - level) < _RESTS)


def _have_built(console: Console, what: str, solids: Mapping[str, Solid]) -> None:
    console.print("\n  ".join([f"Lay out {what}:", *layout(solids)]))
    while not _asked(console, "Is it laid out, and is everyone clear of the arm?"):
        pass


def _judgement(console: Console, episode: Episode) -> Judgement:
    stages = (" and ".join(map(str, stage)) for stage in episode.stages)
    goal = "Does the table look as in the goal's picture?"
    if not _asked(
        console, goal if episode.pictured else f"Did each hold in its turn: {'; then '.join(stages)}?"
    ):
        return Judgement("the operator says that the goal was not reached")
    if _asked(console, f"Was anything else knocked more than {KNOCKED * 1000:.0f} mm?"):
        return Judgement("the operator says that something was knocked", knocked=True)
    return Judgement(None)


def _asked(console: Console, question: str) -> bool:
    try:
        return Confirm.ask(question, console=console, case_sensitive=False)
    except EOFError:
        raise RobostreamError("nobody answers; run the same command again in a terminal to go on") from None
