"""The steps of a run that only plans, and the picture of them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

from robostream_bt.drawing import Panel, Text, contact_sheet
from robostream_bt.geometry import Array, Pose
from robostream_bt.perception import Observation
from robostream_bt.runs.directory import Entry, private_file

PICTURE = Entry.PLAN_PICTURE

_MOST_PANELS, _COLUMNS = 12, 3
_PATH, _GRASP, _RELEASE = "#00b7ff", "#ff2d95", "#19e06b"
_FINGER = 0.04  # m


@dataclass
class PlannedStep:
    """Poses are the tool's position and x, y, z, w quaternion in the base frame.

    Attributes:
        width: between the fingers at the grasp.
        path: the tool's positions.
        seconds: for which the arm would move at full speed.
        problem: why no motion was found, if none was.
    """

    directive: str
    grasp: list[float] | None = None
    release: list[float] | None = None
    width: float | None = None
    path: list[list[float]] = field(default_factory=list)
    seconds: float = 0.0
    problem: str | None = None

    def __str__(self) -> str:
        poses = {"grasp": self.grasp, "let go": self.release}
        places = [
            f"{name} at {', '.join(f'{v:.3f}' for v in pose[:3])}" for name, pose in poses.items() if pose
        ]
        return "; ".join([self.directive, *places, self.problem or f"{self.seconds:.1f} s of motion"])


def draw_plan(observation: Observation, steps: Sequence[PlannedStep], path: Path) -> None:
    """A panel for each of the first steps: its path and its fingers, over the scene as it is now."""
    panels = [_panel(observation, number, step) for number, step in enumerate(steps[:_MOST_PANELS], 1)]
    contact_sheet(panels, min(len(panels), _COLUMNS)).save(private_file(path))


def _panel(observation: Observation, number: int, step: PlannedStep) -> Panel:
    frame = observation.frame
    draw = ImageDraw.Draw(picture := Image.fromarray(frame.color))

    def line(points: Array, color: str, width: int) -> list[list[float]]:
        local = observation.camera_pose.local(points.reshape(-1, 3))
        pixels = frame.intrinsics.project(local[local[:, 2] > 0]).tolist()
        draw.line(list(map(tuple, pixels)), color, width, joint="curve")
        return pixels

    line(np.array(step.path), _PATH, 3)
    half = (step.width or _FINGER) / 2
    fingers = np.array([[0, -half, 0], [0, -half, -_FINGER], [0, half, -_FINGER], [0, half, 0]])
    for word, pose, color in (("grasp", step.grasp, _GRASP), ("let go", step.release, _RELEASE)):
        if pose is not None and (pixels := line(Pose.from_list(pose).apply(fingers), color, 4)):
            corner = np.max(pixels, axis=0)[0] + 6, np.min(pixels, axis=0)[1]
            Text(word, 14, color).draw_tag(draw, corner)
    return Panel(picture, [Text(f"{number}. {step.directive}")])
