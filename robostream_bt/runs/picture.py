"""One picture of a whole run, drawn from its journal: the scene at the start and after each step."""

from __future__ import annotations

from pathlib import Path

import numpy as np
from PIL import Image

from robostream_bt.drawing import BAD, FAINT, GOOD, INK, Panel, Text, contact_sheet
from robostream_bt.runs.directory import Entry, private_file
from robostream_bt.runs.journal import Record, read_journal
from robostream_bt.runs.result import read_notes
from robostream_bt.runs.untrusted import kept_picture

FILE_NAME = Entry.RUN_PICTURE
MAX_PANELS = 16
_PANEL = (420, 300)


def draw_run(directory: Path) -> Path | None:
    """Write run.png, unless the run saw nothing."""
    panels: list[tuple[str, str, Record]] = []
    end: Record = {}
    goal, latest = "", None
    for record in read_journal(directory):
        if record["type"] == "scene":
            latest = record
            panels = panels or [("Start", INK, record)]
        elif record["type"] == "step" and record["outcome"] != "running" and latest:
            fine = record["outcome"] == "ok"
            caption = f"{record['number']}. {record['directive']}" + (
                "" if fine else f": {record['outcome']}"
            )
            if len(panels) > 1 and panels[-1][0].startswith(f"{record['number']}. "):
                panels.pop()  # a resumed run may end a step a second time
            panels.append((caption, INK if fine else BAD, latest))
        elif record["type"] == "start":
            goal, end = request(record), {}
        elif record["type"] == "goal":
            goal = record["text"]
        elif record["type"] == "end":
            end = record["result"]
        elif record["type"] == "resume":
            end = {}
    panels = panels[:1] + panels[1:][1 - MAX_PANELS :]
    views = {scene["frame"]: kept_picture(directory, f"{scene['frame']}/color.png") for *_, scene in panels}
    pictures = {frame: view for frame, view in views.items() if view is not None}
    panels = [panel for panel in panels if panel[2]["frame"] in pictures]
    if not panels:
        return None
    crop = _crop(directory, pictures)
    cropped = {name: view.resize(_PANEL, Image.Resampling.LANCZOS, crop) for name, view in pictures.items()}
    drawn = [
        Panel(cropped[scene["frame"]], [Text(caption, 16, color), Text(_remembered(scene), 13, FAINT)])
        for caption, color, scene in panels
    ]
    heading = [Text(goal, 22), Text(verdict(end), 17, GOOD if end.get("status") == "success" else BAD)]
    heading += [Text(note) for note in read_notes(directory, end)]
    contact_sheet(drawn, min(4, max(2, len(drawn))), heading).save(private_file(directory / FILE_NAME))
    return directory / FILE_NAME


def request(start: Record) -> str:
    """What a run was asked for, as its title for as long as no goal has been made of that."""
    given = (start.get("launch") or {}).get("blackboard", {})
    unnamed = "A goal picture" if given.get("image") else "A behavior tree"
    return str(given.get("say") or given.get("goal") or unnamed)


def verdict(result: Record) -> str:
    """A run's result in a few words. That of an unfinished run is empty."""
    ground = result.get("reason") or result.get("verified") or "no goal was checked"
    return f"{result.get('status', 'unfinished')}: {ground}"


def _remembered(scene: Record) -> str:
    hidden = "; ".join(f"{t['name']} is {t['where']}" for t in scene["things"] if t["presence"] == "hidden")
    return hidden and f"Remembered: {hidden}"


def _crop(directory: Path, pictures: dict[str, Image.Image]) -> tuple[float, float, float, float]:
    """One window, in the panels' proportions, that holds every object in every panel."""
    labels = (
        kept_picture(directory, f"{frame}/labels.png") or view.convert("L")
        for frame, view in pictures.items()
    )
    masks = np.any([np.asarray(picture) for picture in labels], axis=0)
    pixels = np.argwhere(masks if masks.any() else ~masks)[:, ::-1]
    size, low, high = np.array(masks.shape[::-1]), pixels.min(axis=0), pixels.max(axis=0)
    half = min(((high - low + 80) / _PANEL).max(), (size / _PANEL).min()) * np.array(_PANEL) / 2
    center = np.clip((low + high) / 2, half, size - half)
    (left, top), (right, bottom) = np.maximum(center - half, 0), np.minimum(center + half, size)
    return float(left), float(top), float(right), float(bottom)
