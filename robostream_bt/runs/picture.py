"""One picture of a whole run, drawn from its journal: the scene at the start and after each step."""

from __future__ import annotations

import math
import textwrap
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from robostream_bt.runs.journal import Record, read_journal

FILE_NAME = "run.png"
MAX_PANELS = 16
_PANEL = (420, 300)
_CAPTION, _HEADER, _GUTTER = 68, 92, 14
_INK, _FAINT, _PAPER = "#1c2330", "#5b6575", "#f6f7f9"
_GOOD, _BAD = "#1a7f37", "#c62828"


def draw_run(directory: Path) -> Path | None:
    """Write run.png, unless the run saw nothing."""
    panels: list[tuple[str, str, Record]] = []
    goal, latest, end = "", None, {}
    for record in read_journal(directory):
        if record["type"] == "scene":
            latest = record
            panels = panels or [("Start", _INK, record)]
        elif record["type"] == "step" and record["outcome"] != "running" and latest:
            fine = record["outcome"] == "ok"
            caption = f"{record['number']}. {record['directive']}" + (
                "" if fine else f": {record['outcome']}"
            )
            panels.append((caption, _INK if fine else _BAD, latest))
        elif record["type"] == "goal":
            goal = record["text"]
        elif record["type"] == "end":
            end = record["result"]
    panels = [panel for panel in panels if (directory / panel[2]["frame"]).is_dir()]
    if not panels:
        return None
    panels = panels[:1] + panels[1:][1 - MAX_PANELS :]
    columns = min(4, max(2, len(panels)))
    width, height = _PANEL[0] + _GUTTER, _PANEL[1] + _CAPTION
    sheet = Image.new(
        "RGB", (columns * width + _GUTTER, _HEADER + math.ceil(len(panels) / columns) * height), _PAPER
    )
    pen, letters = ImageDraw.Draw(sheet), sheet.width // 9
    ground = end.get("reason") or end.get("verified") or "no goal was checked"
    verdict = f"{end.get('status', 'unfinished')}: {ground}"
    _write(pen, (_GUTTER, 14), textwrap.shorten(goal or "A behavior tree", sheet.width // 11), 22, _INK)
    _write(
        pen,
        (_GUTTER, 50),
        textwrap.shorten(verdict, letters),
        17,
        _GOOD if end.get("status") == "success" else _BAD,
    )
    crop = _crop(directory, [scene for _, _, scene in panels])
    for index, (caption, color, scene) in enumerate(panels):
        x, y = _GUTTER + index % columns * width, _HEADER + index // columns * height
        sheet.paste(
            Image.open(directory / scene["frame"] / "color.png").resize(
                _PANEL, Image.Resampling.LANCZOS, crop
            ),
            (x, y),
        )
        hidden = "; ".join(
            f"{t['name']} is {t['where']}" for t in scene["things"] if t["presence"] == "hidden"
        )
        _write(pen, (x, y + _PANEL[1] + 7), textwrap.shorten(caption, 54), 16, color)
        _write(
            pen, (x, y + _PANEL[1] + 30), textwrap.shorten(hidden and f"Remembered: {hidden}", 68), 13, _FAINT
        )
    sheet.save(directory / FILE_NAME)
    return directory / FILE_NAME


def _write(pen: ImageDraw.ImageDraw, at: tuple[int, int], text: str, size: int, color: str) -> None:
    pen.text(at, text, fill=color, font=ImageFont.load_default(size))


def _crop(directory: Path, scenes: list[Record]) -> tuple[float, float, float, float]:
    """One window, in the panels' proportions, that holds every object in every panel."""
    masks = np.any(
        [np.asarray(Image.open(directory / scene["frame"] / "labels.png")) for scene in scenes], axis=0
    )
    pixels = np.argwhere(masks if masks.any() else ~masks)[:, ::-1]
    size, low, high = np.array(masks.shape[::-1]), pixels.min(axis=0), pixels.max(axis=0)
    half = min(((high - low + 80) / _PANEL).max(), (size / _PANEL).min()) * np.array(_PANEL) / 2
    center = np.clip((low + high) / 2, half, size - half)
    (left, top), (right, bottom) = np.maximum(center - half, 0), np.minimum(center + half, size)
    return float(left), float(top), float(right), float(bottom)
