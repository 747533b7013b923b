"""A benchmark task is data. A seed makes an episode of it."""

from __future__ import annotations

import zlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from robostream_bt.errors import InputError
from robostream_bt.geometry import Array, Kind, Shape, Solid
from robostream_bt.goals import Phrase, Stages
from robostream_bt.goals.request import GoalRequest
from robostream_bt.robot import Backend
from robostream_bt.runs.directory import private_folder
from robostream_sim.benchmark.faults import seeded_fault
from robostream_sim.benchmark.rules import SIDES, Facts, stages_of
from robostream_sim.benchmark.structures import Structure, arrange
from robostream_sim.layout import turned_camera
from robostream_sim.scene import Scene, SceneObject, shade
from robostream_sim.scene.mechanisms import Mechanism
from robostream_sim.truth import Moment, Truth


@dataclass(frozen=True)
class Episode:
    """A scene, and what the judge wants of it in scene names.

    Attributes:
        pictured: the poses in the goal's picture, if there is one.
        optimum: the least number of moves.
    """

    scene: Scene
    stages: Stages
    pictured: Mapping[str, Solid]
    optimum: int = 0


@dataclass(frozen=True)
class Task:
    """Each piece's name begins with its colour. The goal is ``goal``, ``say`` or a picture of ``end``.

    Attributes:
        solution: a shortest one, as (piece, the piece that it goes on or over, or "") for each move.
        judged: the stages in the pieces' names. For a picture they follow from ``end``.
        disturbed: whether each episode has one seeded fault.
        mechanisms: the pieces that are drawers or buttons. Their shapes are the room that they take up.
        camera_turn: how far (degrees) the camera is carried to one side, which the seed picks.
        moves: the least number, where no ``solution`` is given.
    """

    summary: str
    pieces: Mapping[str, Shape]
    start: tuple[Structure, ...]
    solution: tuple[tuple[str, str], ...] = ()
    end: tuple[Structure, ...] = ()
    goal: str | None = None
    say: str | None = None
    judged: str | None = None
    disturbed: bool = False
    mechanisms: Mapping[str, Mechanism] = field(default_factory=dict)
    camera_turn: float = 0.0
    moves: int = 0

    def episode(self, seed: int) -> Episode:
        random = np.random.default_rng([seed, zlib.crc32(" ".join(self.pieces).encode()), len(self.start)])
        camera = turned_camera(self.camera_turn * (-1) ** seed)
        stages = (self._pictured_stage(),) if self.end else stages_of(self.judged or self.goal or "")
        while True:
            start = arrange(self.start, self.pieces, random, camera)
            end = arrange(self.end, self.pieces, random, camera, start) if start and self.end else {}
            if not start or end is None:
                continue
            objects = tuple(item for name in start for item in self._objects(name, start[name], random))
            faults = (seeded_fault(self.solution, self.pieces, start, random),) if self.disturbed else ()
            episode = Episode(Scene(objects, faults, camera), stages, end, len(self.solution) or self.moves)
            if self.end or not _partly_solved(episode):
                return episode

    def scene(self, seed: int) -> Scene:
        return self.episode(seed).scene

    def request(self, seed: int, backend: Backend, directory: Path) -> GoalRequest:
        if not self.end:
            return GoalRequest(self.goal, self.say)
        color = _goal_picture(self.episode(seed), backend, seed)
        try:
            private_folder(directory)
            Image.fromarray(color).save(directory / "goal.png", compress_level=1)
        except OSError as error:
            raise InputError(f"cannot write the goal picture here: {error.strerror}", directory) from None
        return GoalRequest(image=str(directory / "goal.png"))

    def _objects(self, name: str, solid: Solid, random: np.random.Generator) -> tuple[SceneObject, ...]:
        paint = shade(name.split()[0], random)
        if name in self.mechanisms:
            return self.mechanisms[name].objects(name, solid, paint)
        return (SceneObject(name, solid, paint),)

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


@dataclass(frozen=True)
class VariedTask:
    """A task whose objects and sentence are drawn by the seed as well."""

    summary: str
    draw: Callable[[np.random.Generator], Task]

    def episode(self, seed: int) -> Episode:
        return self._drawn(seed).episode(seed)

    def scene(self, seed: int) -> Scene:
        return self.episode(seed).scene

    def request(self, seed: int, backend: Backend, directory: Path) -> GoalRequest:
        return self._drawn(seed).request(seed, backend, directory)

    def _drawn(self, seed: int) -> Task:
        return self.draw(np.random.default_rng([seed, zlib.crc32(self.summary.encode())]))


def _partly_solved(episode: Episode) -> bool:
    """Whether the luck of the layout has met a place or a heading that the first stage asks for."""
    truth = Truth(Moment({item.name: item.solid for item in episode.scene.objects}))
    facts, by_luck = Facts(episode.scene, truth, truth.start), (*SIDES, "near", "points")
    return any(facts.holds(phrase) for phrase in episode.stages[0] if phrase.relation in by_luck)


def _goal_picture(episode: Episode, backend: Any, seed: int) -> Array:
    """In the light of the backend that runs the episode, if it can ``photograph`` these pieces."""
    if hasattr(backend, "photograph") and backend.truth().keys() == episode.pictured.keys():
        return backend.photograph({name: solid.pose for name, solid in episode.pictured.items()})
    from robostream_sim.embedded.backend import EmbeddedBackend  # MuJoCo is not needed to list tasks

    wrist_only = list(getattr(backend, "cameras", ())) == ["wrist"]
    wanted = (replace(item, solid=episode.pictured[item.name]) for item in episode.scene.objects)
    return (
        EmbeddedBackend(
            replace(episode.scene, objects=tuple(wanted), disturbances=()),
            backend.robot,
            seed,
            wrist_only=wrist_only,
        )
        .camera.capture()
        .color
    )
