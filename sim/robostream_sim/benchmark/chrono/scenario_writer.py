"""Writes questions that were made from runs in RoboChrono's format, one scenario for each run."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from robostream_bt.errors import InputError
from robostream_sim.benchmark.chrono.footage import Reel, Still
from robostream_sim.benchmark.chrono.questions import TEMPLATES, Interval, Item, Kind, Option
from robostream_sim.benchmark.chrono.video import require_ffmpeg, write_video

FORMAT = 1


def write_scenarios(items: Sequence[Item], pool: Path) -> Iterator[Item]:
    """Yields each question as it is written. Raises InputError, or ComponentError without ffmpeg."""
    if any(item.query.template for item in items):
        raise InputError("only questions that are made from runs can be written; give run directories alone")
    if any(item.query.clip for item in items):
        require_ffmpeg()
    scenarios = {name: _Scenario(pool / name) for name in dict.fromkeys(map(_scenario_of, items))}
    if taken := [scenario.folder for scenario in scenarios.values() if scenario.folder.exists()]:
        raise InputError("this exists already; give another --write", taken[0])
    try:
        for item in items:
            scenarios[_scenario_of(item)].add(item)
            yield item
        for scenario in scenarios.values():
            scenario.finish()
    except OSError as error:
        raise InputError(f"cannot write the questions: {error.strerror or error}", pool) from None


def _scenario_of(item: Item) -> str:
    return item.id.partition("/")[0]


class _Scenario:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._stored: dict[Kind, list[dict[str, Any]]] = {kind: [] for kind in Kind}
        self._media: dict[Still | Reel, str] = {}
        self._actions: dict[str, str] = {}
        self._goal = ""

    def add(self, item: Item) -> None:
        query, given = item.query, dict[str, Any]()
        stored: dict[str, Any] = {
            "id": item.id,
            "video_id": item.id.rpartition("/")[0],
            "type": query.kind,
            "input": given,
        }
        if isinstance(query.clip, Reel):
            whole = query.kind is Kind.ACTION_TIME
            path = self._file(query.clip, "episodes" if whole else "clips")
            given["video_path" if whole else "clip_path"] = path
        if query.kind is Kind.VIEW_MATCH:
            given["image_path"], stored["target_camera"] = self._file(query.pictures[0]), query.camera
        elif query.pictures:
            given["image_paths"] = [self._file(picture) for picture in query.pictures]
        if isinstance(item.key, Interval):
            stored["subtask"], stored["answer_seconds"] = self._action(query.action), item.key._asdict()
            stored["answer"] = "-".join(map(_timestamp, item.key))
        else:
            stored["options"] = [{"id": id} | self._option(option) for id, option in query.options.items()]
            stored["answer"] = item.key
        self._goal = query.goal or self._goal
        self._stored[query.kind].append(stored)

    def finish(self) -> None:
        name = self.folder.name
        files: dict[str, Any] = {
            **{kind: {"format": FORMAT, "items": items} for kind, items in self._stored.items()},
            "subtasks": {name: [{"id": id, "text": text} for text, id in self._actions.items()]},
            "scenarios": {name: {"goal": self._goal}},
            "dimensions": {"templates": TEMPLATES},
        }
        (self.folder / "qa").mkdir(parents=True)
        for stem, content in files.items():
            (self.folder / "qa" / f"{stem}.json").write_text(json.dumps(content, indent=1) + "\n")

    def _option(self, option: Option) -> dict[str, Any]:
        if isinstance(option, Still):
            return {"image_path": self._file(option)}
        return {"subtask": self._action(option)} if isinstance(option, str) else {"order": option}

    def _action(self, text: str) -> str:
        words = re.sub(r"\W+", "_", text.lower())
        return self._actions.setdefault(text, f"{len(self._actions):02d}_{words}")

    def _file(self, media: Still | Reel, group: str = "frames") -> str:
        if media not in self._media:
            suffix = "jpg" if isinstance(media, Still) else "mp4"
            self._media[media] = f"media/{group}/{self.folder.name}/{len(self._media):05d}.{suffix}"
            path = self.folder / self._media[media]
            path.parent.mkdir(parents=True, exist_ok=True)
            if isinstance(media, Still):
                media.load().save(path, quality=95)
            else:
                write_video(media, path)
        return self._media[media]


def _timestamp(seconds: float) -> str:
    minutes, rest = divmod(round(seconds * 1000), 60_000)
    return f"{minutes // 60:02d}:{minutes % 60:02d}:{rest / 1000:06.3f}"
