"""A run as an animation: the camera's latest picture, beside memory and the arm, with captions."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from PIL import Image, ImageOps

from robostream_bt.drawing import BAD, FAINT, GOOD, INK, PAPER, Text
from robostream_bt.inspector.export.playback import Playback
from robostream_bt.inspector.export.sketch import Sketch
from robostream_bt.inspector.lines import Story, printable
from robostream_bt.runs.journal import Record
from robostream_bt.runs.picture import request, verdict
from robostream_bt.runs.untrusted import making_sense

BEAT = 0.08  # s that one picture is shown for; a GIF counts in hundredths
_PANE, _MARGIN, _HEADER, _FOOTER = (416, 312), 12, 64, 62
SIZE = (2 * _PANE[0] + 3 * _MARGIN, _HEADER + _PANE[1] + _FOOTER)
_TO_READ, _AT_END = 8, 35  # beats that news, and the last picture, stay for
_COLORS = {"bad": BAD, "good": GOOD}


@dataclass(frozen=True)
class Still:
    picture: Image.Image
    beats: int


def shoot(playback: Playback, speed: float) -> Iterator[Still]:
    """One picture at a time. Spells in which nothing moves are cut, and it lingers on what goes wrong."""
    film = _Film(playback, speed)
    due, changed, beats = 0.0, False, 1
    for record in playback:
        with making_sense(playback.directory, record):
            if changed and record["time"] > film.time and (record["time"] >= due or beats > 1):
                yield Still(film.picture(), beats)
                due, changed, beats = max(due, film.time) + BEAT * speed, False, 1
            wanted = film.take(record)
        changed, beats = changed or wanted > 0, max(beats, wanted)
    yield Still(film.picture(), _AT_END)


class _Film:
    def __init__(self, playback: Playback, speed: float) -> None:
        self._playback, self._speed, self._story = playback, speed, Story()
        self._sketch: Sketch | None = None
        self._view, self._view_title = Image.new("RGB", _PANE, FAINT), "Camera: no picture"
        self._goal = self._hidden = ""
        self._step, self._news = ("Looking", INK), ("", FAINT)
        self.time = 0.0

    def take(self, record: Record) -> int:
        """For how many beats the record deserves to be shown, which is none if it changes nothing."""
        self.time, lines = record["time"], self._story.take(record)
        match record:
            case {"type": "start"}:
                self._goal, self._step = request(record), ("Looking", INK)
                return 0
            case {"type": "inbox"}:
                return int(self._sketch is not None and ("arm" in record or "gripper" in record))
            case {"type": "scene"}:
                if self._sketch is None and self._playback.camera is not None:
                    self._sketch = Sketch(self._playback, self._playback.camera, _PANE)
                hidden = (thing for thing in record["things"] if thing["presence"] in ("hidden", "held"))
                self._hidden = "; ".join(f"{thing['name']} is {thing['where']}" for thing in hidden)
                self._show(f"{record['frame']}/color.png")
                return _TO_READ // 2
            case {"type": "glimpse"}:
                self._show(record["picture"])
            case {"type": "goal"}:
                self._goal = f"Goal: {record['text']}"
            case {"type": "step", "outcome": "running"}:
                self._step = (
                    f"Step {record['number']}: {record['directive']}, chosen by {record['source']}",
                    INK,
                )
            case {"type": "end", "result": result}:
                self._step = verdict(result), GOOD if result["status"] == "success" else BAD
            case _ if lines and self._sketch is not None:
                self._news = f"{self.time:.1f} s   {lines[-1].text}", _COLORS.get(lines[-1].tone, FAINT)
                return _TO_READ * (1 + (lines[-1].tone == "bad"))
            case _:
                return 0
        return 1

    def picture(self) -> Image.Image:
        sheet = Image.new("RGB", SIZE, PAPER)
        right, below, wide = 2 * _MARGIN + _PANE[0], _HEADER + _PANE[1], SIZE[0] - 2 * _MARGIN
        sheet.paste(self._view, (_MARGIN, _HEADER))
        if self._sketch is not None:
            sheet.paste(self._sketch.draw(), (right, _HEADER))
        for text, color, size, room, at in (
            (self._goal, INK, 19, wide - 150, (_MARGIN, 10)),
            (f"{self.time:.1f} s, shown at {self._speed:g}x", FAINT, 13, 140, (SIZE[0] - 140, 15)),
            (self._view_title, FAINT, 13, _PANE[0], (_MARGIN, _HEADER - 20)),
            (
                f"Memory: {self._hidden}" if self._hidden else "Memory",
                FAINT,
                13,
                _PANE[0],
                (right, _HEADER - 20),
            ),
            (*self._step, 17, wide, (_MARGIN, below + 9)),
            (*self._news, 14, wide, (_MARGIN, below + 35)),
        ):
            Text(printable(text[:room]), size, color).draw(sheet, at, room)
        return sheet

    def _show(self, name: str) -> None:
        if picture := self._playback.picture(name):
            self._view = ImageOps.pad(picture.convert("RGB"), _PANE, Image.Resampling.BILINEAR, PAPER)
            self._view_title = f"Camera, at {self.time:.1f} s"
