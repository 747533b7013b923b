"""A benchmark task is data. A seed makes an episode of it."""

from __future__ import annotations

import zlib
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from robostream_bt.errors import InputError
from robostream_bt.geometry import Array, Kind, Shape, Solid
from robostream_bt.goals import Phrase, Stages, parse_goal
from robostream_bt.goals.request import GoalRequest
from robostream_bt.robot import Backend
from robostream_sim.benchmark.faults import seeded_fault
from robostream_sim.benchmark.structures import Structure, arrange
from robostream_sim.scene import Scene, SceneObject, shade


@dataclass(frozen=True)
class Episode:
    """A scene, what the judge wants of it in scene names, and the pictured poses if there is a picture."""

    scene: Scene
    stages: Stages
    pictured: Mapping[str, Solid]


@dataclass(frozen=True)
class Task:
    """Each piece's name begins with its colour. The goal is ``goal``, ``say`` or a picture of ``end``.

    Attributes:
        solution: a shortest one, as (piece, the piece that it goes on or over, or "") for each move.
        judged: the stages in the pieces' names. For a picture they follow from ``end``.
        disturbed: whether each episode has one seeded fault.
    """

    summary: str
    pieces: Mapping[str, Shape]
    start: tuple[Structure, ...]
    solution: tuple[tuple[str, str], ...]
    end: tuple[Structure, ...] = ()
    goal: str | None = None
    say: str | None = None
    judged: str | None = None
    disturbed: bool = False

    def episode(self, seed: int) -> Episode:
        random = np.random.default_rng([seed, zlib.crc32(" ".join(self.pieces).encode()), len(self.start)])
        while True:
            start = arrange(self.start, self.pieces, random)
            end = arrange(self.end, self.pieces, random, start) if start and self.end else {}
            if start and end is not None:
                break
        objects = tuple(
            SceneObject(name, solid, shade(name.split()[0], random)) for name, solid in start.items()
        )
        faults = (seeded_fault(self.solution, self.pieces, start, random),) if self.disturbed else ()
        stages = (self._pictured_stage(),) if self.end else parse_goal(self.judged or self.goal or "")
        return Episode(Scene(objects, faults), stages, end)

    def scene(self, seed: int) -> Scene:
        return self.episode(seed).scene

    def request(self, seed: int, backend: Backend, directory: Path) -> GoalRequest:
        if not self.end:
            return GoalRequest(self.goal, self.say)
        color = _goal_picture(self.episode(seed), backend, seed)
        try:
            directory.mkdir(parents=True, exist_ok=True)
            Image.fromarray(color).save(directory / "goal.png", compress_level=1)
        except OSError as error:
            raise InputError(f"cannot write the goal picture here: {error.strerror}", directory) from None
        return GoalRequest(image=str(directory / "goal.png"))

    def _pictured_stage(self) -> tuple[Phrase, ...]:
        phrases = []
        for slot in (slot for structure in self.end for slot in structure.slots):
            if slot.on:
                in_tray = self.pieces[slot.on[0]].kind is Kind.TRAY
                phrases.append(
                    Phrase(
                        "bridges" if len(slot.on) > 1 else "in" if in_tray else "on", (slot.piece, *slot.on)
                    )
                )
            elif self.pieces[slot.piece].kind not in (Kind.TRAY, Kind.MARKER):
                phrases.append(Phrase("pictured", (slot.piece,)))
        return tuple(phrases)


def _goal_picture(episode: Episode, backend: Any, seed: int) -> Array:
    """In the light of the backend that runs the episode, if it can ``photograph`` these pieces."""
    if hasattr(backend, "photograph") and backend.truth().keys() == episode.pictured.keys():
        return backend.photograph({name: solid.pose for name, solid in episode.pictured.items()})
    from robostream_sim.embedded.backend import EmbeddedBackend  # MuJoCo is not needed to list tasks

    wanted = (replace(item, solid=episode.pictured[item.name]) for item in episode.scene.objects)
    return EmbeddedBackend(Scene(tuple(wanted)), backend.robot, seed).camera.capture().color
