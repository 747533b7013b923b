"""Answers a question about a run, a frame or a simulated scene."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any

from robostream_bt.api.single_frame import base_of, cell_of, perceive_frame
from robostream_bt.catalogue import load_predicates, open_backend
from robostream_bt.errors import InputError
from robostream_bt.geometry import Frame
from robostream_bt.language.questions import open_nouns
from robostream_bt.models.factory import open_model
from robostream_bt.perception import read_frame
from robostream_bt.queries import Answer, Knowledge, Wording, answer, read_wording
from robostream_bt.queries.sources import of_frame, of_run
from robostream_bt.relations import Predicates
from robostream_bt.robot import load_robot
from robostream_bt.runs.journal import FILE_NAME as JOURNAL
from robostream_bt.runs.journal import read_journal
from robostream_bt.runs.seal import is_own
from robostream_bt.settings import Settings, load_settings
from robostream_bt.tasks import world_task

_SNAPSHOT = ("color.png", "depth.png", "camera.json")


def ask(
    source: str | Path | Frame | None,
    question: str,
    *,
    options: Sequence[str] = (),
    step: int | None = None,
    scene: str | Path | None = None,
    config: Path | None = None,
    **settings: Any,
) -> Answer:
    """Answer a spatial question from the CSTG, or by a configured model where the graph cannot read it.

    Args:
        source: a run's directory, a snapshot's, or a frame. With None, the backend takes a frame.
        options: those of a multiple-choice question, unless the question lists them.
        step: ask of a run as it was after this step; 0 is its start.
        scene: a scene file or an outside simulator's task, for a simulator to take the frame of.
        settings: any of Settings, such as ``endpoint``, ``cell``, ``segmenter`` or ``plugins``. A run's
            own plugins are loaded only if they are named here.

    Raises:
        InputError: if the question is not understood, or a name fits nothing or several objects.
    """
    run = Path(source) if isinstance(source, str | Path) and Path(source, JOURNAL).is_file() else None
    wording = read_wording(question, options, step)
    chosen = load_settings(settings, config, look_here=not (run and _brought_its_config(run)))
    own = load_predicates(chosen.plugins)
    if source is not None and scene is not None:
        raise InputError("ask about one thing: a run, a frame, or a scene file")
    if run is not None:
        known = of_run(run, wording.step, own)
    elif wording.step:
        raise InputError("one frame has no steps; ask a run's directory about a step")
    else:
        known = _from_frame(source, scene, chosen, wording, own)
    kind = "local" if chosen.chosen_planner == "local" else "endpoint"
    return answer(known, wording, partial(open_model, chosen), kind)


def _brought_its_config(run: Path) -> bool:
    """Whether a config file here lies in the run, and names code or a server that the user did not."""
    if not Path.cwd().is_relative_to(run.resolve()):
        return False
    if not is_own(run, start := next(read_journal(run), {})):
        return True
    here = load_settings({}).portable().model_dump(mode="json")
    return any(here[name] and here[name] != start["settings"][name] for name in ("plugins", "endpoint"))


def _from_frame(
    source: str | Path | Frame | None,
    scene: str | Path | None,
    settings: Settings,
    wording: Wording,
    own: Predicates,
) -> Knowledge:
    cell = cell_of(settings)
    if source is None:
        world = task.open(settings) if (task := world_task(scene)) else None
        cell = world.cell if world and not settings.cell else cell
        with closing(world.backend if world else open_backend(settings, scene)) as backend:
            robot, frame = backend.robot, backend.camera.capture()
            arm = robot.solids(backend.arm.state().positions, backend.gripper.state().width)
    else:
        frame = source if isinstance(source, Frame) else _snapshot(Path(source))
        robot, arm = load_robot(settings.robot), base_of(settings.robot)
    words = [word for text in (wording.plain, *wording.options) for word in open_nouns(text, cell, own)]
    seen = perceive_frame(frame, settings, cell, arm, list(dict.fromkeys(words)), on_demand=True)
    return of_frame(seen, robot, cell, own)


def _snapshot(folder: Path) -> Frame:
    color, depth, camera = (folder / name for name in _SNAPSHOT)
    if not color.is_file():
        wanted = f"a run's directory, with {JOURNAL}, or a snapshot's, with {', '.join(_SNAPSHOT)}"
        raise InputError(
            f"{'this is not' if folder.exists() else 'it does not exist; give'} {wanted}", folder
        )
    return read_frame(color, depth, camera)
