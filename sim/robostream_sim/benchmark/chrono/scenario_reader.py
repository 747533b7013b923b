"""Reads a scenario in RoboChrono's format: qa/ with a file for each kind and three of wording, and media/."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from robostream_bt.errors import InputError, choices
from robostream_bt.files import Schema, read_document, read_text
from robostream_sim.benchmark.chrono import schemas
from robostream_sim.benchmark.chrono.footage import Still
from robostream_sim.benchmark.chrono.questions import Interval, Item, Kind, Option, Query
from robostream_sim.benchmark.chrono.video import Video, require_ffmpeg

MAX_BYTES = 20_000_000

S = TypeVar("S", bound=Schema)
T = TypeVar("T")


def has_episodes(folder: Path) -> bool:
    """They are most of a scenario's size, so RoboChrono lets one download it without them."""
    return (folder / "media" / "episodes").is_dir()


def read_scenario(folder: Path, kinds: Sequence[Kind]) -> Iterator[Item]:
    """Raises InputError."""
    qa = folder / "qa"
    actions = _own(qa / "subtasks.json", _read(qa / "subtasks.json", schemas.Subtasks).entries)
    goal = _own(qa / "scenarios.json", _read(qa / "scenarios.json", schemas.Scenarios).entries).goal
    templates = _read(qa / "dimensions.json", schemas.Dimensions).templates
    scenario = _Scenario(folder, {action.id: action.text for action in actions}, goal)
    for kind in kinds:
        path = qa / f"{kind}.json"
        for index, stored in enumerate(_read(path, schemas.Questions).items):
            if not isinstance(template := templates.get(kind), str):
                raise InputError(f"there is no template for {kind}", qa / "dimensions.json")
            try:
                yield scenario.item(kind, template, stored)
            except ValueError as error:
                raise InputError(f"{stored.id}: {error}", path, _line(path, index)) from None


def check_media(items: Iterable[Item]) -> None:
    """Find a missing file, or a missing ffmpeg, before the first question is asked."""
    for item in items:
        video = [item.query.clip.path] if isinstance(item.query.clip, Video) else []
        for path in (*video, *(still.path for still in item.query.stills)):
            if not path.is_file():
                raise InputError(f"{item.id} needs this file, which is not there; fetch the media too", path)
        if video:
            require_ffmpeg()


def _read(path: Path, schema: type[S]) -> S:
    """The json module is a hundred times faster than ``read_document``, which says where a fault is."""
    text = read_text(path, MAX_BYTES)
    try:
        data = json.loads(text)
        return schema.model_validate({"items": data} if isinstance(data, list) else data)
    except (ValueError, RecursionError) as error:
        if text.lstrip().startswith("["):
            raise InputError(" ".join(str(error).splitlines()[:3])[:300], path) from None
        return read_document(path, schema).content


def _line(path: Path, index: int) -> int | None:
    try:
        return read_document(path, schemas.Questions).error("", "items", index).line
    except InputError:  # it is a bare list, or too large to index
        return None


def _own(path: Path, entries: Mapping[str, T]) -> T:
    """The scenario's entry: the only one, or the one under its folder's name."""
    name = path.parent.parent.resolve().name
    if len(entries) != 1 and name not in entries:
        raise InputError(f"there is no entry for the scenario '{name}'; {choices(name, entries)}", path)
    return entries[name] if name in entries else next(iter(entries.values()))


@dataclass(frozen=True)
class _Scenario:
    """Turns stored ids and paths into words and files. ValueError says what does not fit."""

    folder: Path
    actions: Mapping[str, str]
    goal: str

    def item(self, kind: Kind, template: str, stored: schemas.Question) -> Item:
        given = stored.input
        video = given.clip_path or given.video_path
        clip = Video(self.folder / video) if video else None
        paths = given.image_paths or ([given.image_path] if given.image_path else [])
        pictures = tuple(Still(self.folder / path) for path in paths)
        if not (pictures if kind in (Kind.VIEW_MATCH, Kind.FRAME_ORDER) else clip or pictures):
            raise ValueError("its input names no clip or image")
        if kind is Kind.ACTION_TIME:
            if stored.answer_seconds is None or clip is None:
                raise ValueError("it needs answer_seconds and input.video_path")
            query = Query(kind, clip, action=self._action(stored.subtask), goal=self.goal, template=template)
            return Item(stored.id, query, Interval(stored.answer_seconds.start, stored.answer_seconds.end))
        options = {option.id.upper(): self._option(option, len(pictures)) for option in stored.options}
        if len(options) < max(2, len(stored.options)):
            raise ValueError("it needs two options or more, each with a letter of its own")
        if (key := stored.answer.upper()) not in options:
            raise ValueError(f"the answer '{key}' is none of its options, {', '.join(options)}")
        action = self._action(stored.subtask) if "{subtask}" in template else ""
        query = Query(kind, clip, pictures, options, action, self.goal, stored.target_camera or "", template)
        return Item(stored.id, query, key)

    def _option(self, option: schemas.Option, pictures: int) -> Option:
        if option.image_path:
            return Still(self.folder / option.image_path)
        if option.order and sorted(option.order) != list(range(1, pictures + 1)):
            raise ValueError(f"option {option.id} is no order of its {pictures} images")
        return option.order or self._action(option.subtask)

    def _action(self, id: str | None) -> str:
        if id is None or id not in self.actions:
            raise ValueError(f"subtasks.json has no action '{id or ''}'; {choices(id or '', self.actions)}")
        return self.actions[id]
