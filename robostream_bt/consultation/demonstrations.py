"""Reads recorded runs as demonstrations for a model (RoboICL, section 3.3)."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Annotated

import numpy as np
import pydantic
from PIL import Image

from robostream_bt.errors import InputError
from robostream_bt.geometry import Pose
from robostream_bt.models.chat import Part, section
from robostream_bt.perception import Observation, draw_labels, read_frame
from robostream_bt.perception.frames import read_depth
from robostream_bt.planning.history import Interaction, Moment, narrate, object_row
from robostream_bt.runs.inbox import Inbox
from robostream_bt.runs.journal import FILE_NAME, read_journal
from robostream_bt.settings import Settings

#: The most steps, and goals, that are shown of one run.
MAX_BLOCKS = 12
_FILES = ("color.png", "depth.png", "camera.json", "labels.png")


class _Thing(pydantic.BaseModel):
    id: str
    name: str
    presence: str
    supports: tuple[str, ...]
    cover: str | None
    label: int


class _Scene(pydantic.BaseModel):
    frame: Annotated[str, pydantic.Field(pattern=r"^frames/[\w-]+$")]
    things: list[_Thing]


class _Step(pydantic.BaseModel):
    number: int
    action: dict[str, str]
    outcome: str
    reason: str | None


def read_demonstrations(settings: Settings) -> tuple[Part, ...]:
    """The beginning of every prompt. The runs share ``demo_images`` pictures. Raises InputError."""
    runs, budget = settings.demos, settings.demo_images
    if runs and settings.chosen_planner == "search" and not settings.endpoint:
        raise InputError(
            "--demo shows runs to a model, and there is none; give --endpoint or --planner local"
        )
    if 0 < budget < 2 * len(runs):
        raise InputError(f"demo_images is {budget}, but a demonstration needs 2; give {2 * len(runs)}, or 0")
    parts: list[Part] = []
    for index, run in enumerate(runs):
        share = budget // len(runs) + (index < budget % len(runs))
        goals, steps = _read(Path(run), with_pictures=budget > 0)
        parts += section(f"Demonstration {index + 1}", [{"goal": goal} for goal in goals] or [{"goal": None}])
        parts += narrate(sample(steps, share), range(1, steps[-1].number + 1))
    return tuple(parts)


def journalled(parts: tuple[Part, ...], inbox: Inbox) -> tuple[Part, ...]:
    """Within a job: these parts. A replay gets their text from the journal, and so needs no other run."""
    return inbox.outside(
        "demonstrations",
        lambda: parts,
        lambda given: [part if isinstance(part, str) else None for part in given],
        lambda texts: tuple(Image.new("RGB", (1, 1)) if text is None else text for text in texts),
    )


def sample(steps: Sequence[Interaction], pictures: int) -> list[Interaction]:
    """As many steps as the pictures suffice for, evenly spread from the first to the last."""
    for count in range(min(len(steps), MAX_BLOCKS), 1, -1):
        chosen = [steps[round(n * (len(steps) - 1) / (count - 1))] for n in range(count)]
        if len({m for step in chosen for m in (step.before, step.after) if m.draw}) <= pictures:
            return chosen
    return [steps[0]]


def _read(run: Path, with_pictures: bool) -> tuple[list[str], list[Interaction]]:
    goals: dict[str, None] = {}
    before: dict[int, _Scene] = {}
    ended: dict[int, _Step] = {}
    scene, succeeded = None, False
    try:
        for record in read_journal(run):
            if record["type"] == "goal":
                goals[str(record["text"])] = None
            elif record["type"] == "scene":
                scene = _Scene(**record)
            elif record["type"] == "step" and scene is not None:
                step = _Step(**record)
                before.setdefault(step.number, scene)
                ended[step.number] = step
            elif record["type"] == "end":
                succeeded = record["result"]["status"] == "success"
    except (pydantic.ValidationError, LookupError, TypeError):
        cause = "this record lacks what a demonstration needs; record the run again"
        raise InputError(cause, run / FILE_NAME, record["n"] + 1) from None
    if not (succeeded and ended and scene):
        raise InputError("a demonstration must be a run that took steps and ended in success", run)
    moments = [_moment(run, seen, with_pictures) for seen in (*before.values(), scene)]
    return list(goals)[:MAX_BLOCKS], list(_interactions(list(ended.values()), moments))


def _interactions(steps: Sequence[_Step], moments: Sequence[Moment]) -> Iterator[Interaction]:
    for step, before, after in zip(steps, moments, moments[1:], strict=False):
        yield Interaction(step.number, before, step.action, step.outcome, step.reason, after)


def _moment(run: Path, scene: _Scene, with_picture: bool) -> Moment:
    """It has no picture if the disk quota has dropped its frame."""
    rows = tuple(object_row(t.id, t.name, t.presence, t.supports, t.cover) for t in scene.things)
    files = [run / scene.frame / name for name in _FILES]
    drawable = with_picture and all(file.is_file() for file in files)
    return Moment(
        rows, partial(_draw, files, {t.label - 1: t.id for t in scene.things}) if drawable else None
    )


def _draw(files: Sequence[Path], ids: dict[int, str]) -> Image.Image:
    frame, labels = read_frame(*files[:3]), read_depth(files[3]).astype(np.int32)
    if labels.shape != frame.depth.shape:
        raise InputError("these labels are not of the frame's size", files[3])
    return draw_labels(Observation(frame, Pose(), 0.0, labels, (), {}), ids)
