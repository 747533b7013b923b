"""A picture of a calibration tour, from above and from the side, to look at before the arm moves."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import shapely
from PIL import Image, ImageDraw

from robostream_bt.calibration.tour import Tour
from robostream_bt.drawing import BAD, FAINT, GOOD, INK, PAPER, Panel, Text, contact_sheet, font
from robostream_bt.geometry import Array, Solid

_SIDE, _MARGIN = 1200, 60  # pixels, at twice the final size so that lines come out smooth
_SWEPT, _ROBOT, _HAND, _PATH = "#e2e6ec", "#b4bcc9", "#b9d3f2", "#1f63c4"
_LEGEND = (
    "Dark grey: the robot now. Blue: the hand at each pose, and its path. Green: workspace. Red: keep-out."
)


@dataclass(frozen=True)
class _Projection:
    """Draws two of the base frame's axes about ``center``."""

    pen: ImageDraw.ImageDraw
    axes: list[int]
    center: Array
    scale: float

    def pixels(self, points: Array) -> list[tuple[float, float]]:
        flat = (points - self.center)[:, self.axes] * (self.scale, -self.scale) + _SIDE / 2
        return [(x, y) for x, y in flat.tolist()]

    def solids(self, solids: Sequence[Solid], fill: str | None, outline: str | None = None) -> None:
        for solid in solids:
            hull = shapely.convex_hull(shapely.linestrings(self.pixels(solid.vertices)))
            self.pen.polygon(list(hull.exterior.coords), fill, outline, width=3)


def draw_tour(tour: Tour) -> Image.Image:
    world, width = tour.start.world, tour.start.width
    postures = np.vstack([path[np.linspace(0, len(path) - 1, 12).astype(int)] for path in tour.paths])
    swept = [solid for posture in postures for solid in world.robot.solids(posture, width)]
    corners = np.vstack([solid.vertices for solid in swept])
    low, high = corners.min(axis=0), corners.max(axis=0)
    trace = np.array([world.robot.tool_pose(posture).position for posture in postures])
    panels, scale = [], (_SIDE - 2 * _MARGIN) / (high - low).max()
    for axes, title in (([0, 1], "From above: x right, y up"), ([0, 2], "From the side: x right, z up")):
        picture = Image.new("RGB", (_SIDE, _SIDE), PAPER)
        view = _Projection(ImageDraw.Draw(picture), axes, (low + high) / 2, scale)
        view.solids(swept, _SWEPT)
        _draw_cell(view, tour, low, high)
        view.pen.line(view.pixels(trace), _PATH, width=3, joint="curve")
        for number, (x, y) in enumerate(view.pixels(np.array([stop.position for stop in tour.stops])), 1):
            view.pen.ellipse((x - 19, y - 19, x + 19, y + 19), _PATH, PAPER, width=2)
            view.pen.text((x, y), str(number), PAPER, font(24), "mm")
        panels.append(Panel(picture.reduce(2), [Text(title)]))
    extent = f"x {low[0]:.2f} to {high[0]:.2f}, y {low[1]:.2f} to {high[1]:.2f}, z up to {high[2]:.2f} m"
    heading = [Text(f"Clear the grey space that the arm sweeps: {extent}", 20), Text(_LEGEND, 14, FAINT)]
    return contact_sheet(panels, 2, heading)


def _draw_cell(view: _Projection, tour: Tour, low: Array, high: Array) -> None:
    world, width = tour.start.world, tour.start.width
    view.solids(world.robot.solids(tour.start.positions, width), _ROBOT)
    for stop in tour.stops:
        view.solids([solid.moved(stop @ solid.pose) for solid in world.robot.hand(width)], _HAND)
    if 2 in view.axes:
        ends = np.array([[low[0], 0, world.table_height], [high[0], 0, world.table_height]])
        view.pen.line(view.pixels(ends), INK, width=4)
    if world.cell.workspace is not None:
        view.solids([world.cell.workspace.solid], None, GOOD)
    view.solids([zone.solid for zone in world.cell.keep_out], None, BAD)
