"""A picture of a calibration tour, from above and from the side, to look at before the arm moves."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import shapely
from PIL import Image, ImageDraw, ImageFont

from robostream_bt.calibration.tour import Tour
from robostream_bt.geometry import Array, Solid

_SIDE, _HEADER, _MARGIN = 1200, 130, 60  # pixels, at twice the final size so that lines come out smooth
_INK, _FAINT, _PAPER = "#1c2330", "#5b6575", "#f6f7f9"
_SWEPT, _ROBOT, _HAND, _PATH, _FORBIDDEN, _ALLOWED = (
    "#e2e6ec",
    "#b4bcc9",
    "#b9d3f2",
    "#1f63c4",
    "#c62828",
    "#1a7f37",
)
_LEGEND = (
    ("robot now", _FAINT),
    ("hand at each pose, and its path", _PATH),
    ("workspace", _ALLOWED),
    ("keep-out", _FORBIDDEN),
)


@dataclass(frozen=True)
class _Panel:
    """Draws two of the base frame's axes about ``center``, in a square whose left edge is ``left``."""

    pen: ImageDraw.ImageDraw
    axes: list[int]
    left: int
    center: Array
    scale: float

    def pixels(self, points: Array) -> list[tuple[float, float]]:
        flat = (points - self.center)[:, self.axes] * (self.scale, -self.scale)
        return [(x + self.left + _SIDE / 2, y + _HEADER + _SIDE / 2) for x, y in flat.tolist()]

    def solids(self, solids: Sequence[Solid], fill: str | None, outline: str | None = None) -> None:
        for solid in solids:
            hull = shapely.convex_hull(shapely.linestrings(self.pixels(solid.vertices)))
            self.pen.polygon(list(hull.exterior.coords), fill, outline, width=3)

    def text(self, point: Array, text: str, color: str, anchor: str = "mm") -> None:
        self.pen.text(self.pixels(point[None])[0], text, color, ImageFont.load_default(24), anchor)


def draw_tour(tour: Tour) -> Image.Image:
    world, width = tour.start.world, tour.start.width
    postures = np.vstack([path[np.linspace(0, len(path) - 1, 12).astype(int)] for path in tour.paths])
    swept = [solid for posture in postures for solid in world.robot.solids(posture, width)]
    corners = np.vstack([solid.vertices for solid in swept])
    low, high = corners.min(axis=0), corners.max(axis=0)
    trace = np.array([world.robot.tool_pose(posture).position for posture in postures])
    sheet = Image.new("RGB", (2 * _SIDE, _HEADER + _SIDE), _PAPER)
    for left, axes, title in (
        (0, [0, 1], "From above: x right, y up"),
        (_SIDE, [0, 2], "From the side: x right, z up"),
    ):
        picture = sheet.copy()  # a large workspace or keep-out must not spill into the other panel
        scale = (_SIDE - 2 * _MARGIN) / (high - low).max()
        panel = _Panel(ImageDraw.Draw(picture), axes, left, (low + high) / 2, scale)
        panel.solids(swept, _SWEPT)
        _draw_cell(panel, tour, low, high)
        panel.pen.line(panel.pixels(trace), _PATH, width=3, joint="curve")
        _number_stops(panel, tour)
        panel.pen.text((left + _MARGIN, _HEADER + 8), title, _INK, ImageFont.load_default(30))
        window = (left, _HEADER, left + _SIDE, _HEADER + _SIDE)
        sheet.paste(picture.crop(window), window)
    _draw_header(ImageDraw.Draw(sheet), low, high)
    return sheet.reduce(2)


def _draw_cell(panel: _Panel, tour: Tour, low: Array, high: Array) -> None:
    world, width = tour.start.world, tour.start.width
    panel.solids(world.robot.solids(tour.start.positions, width), _ROBOT)
    for stop in tour.stops:
        panel.solids([solid.moved(stop @ solid.pose) for solid in world.robot.hand(width)], _HAND)
    if 2 in panel.axes:
        ends = np.array([[low[0], 0, world.table_height], [high[0], 0, world.table_height]])
        panel.pen.line(panel.pixels(ends), _INK, width=4)
    if world.cell.workspace is not None:
        panel.solids([world.cell.workspace.solid], None, _ALLOWED)
    panel.solids([zone.solid for zone in world.cell.keep_out], None, _FORBIDDEN)


def _number_stops(panel: _Panel, tour: Tour) -> None:
    for number, stop in enumerate(tour.stops, 1):
        [(x, y)] = panel.pixels(stop.position[None])
        panel.pen.ellipse((x - 19, y - 19, x + 19, y + 19), _PATH, _PAPER, width=2)
        panel.text(stop.position, str(number), _PAPER)


def _draw_header(pen: ImageDraw.ImageDraw, low: Array, high: Array) -> None:
    extent = f"x {low[0]:.2f} to {high[0]:.2f}, y {low[1]:.2f} to {high[1]:.2f}, z up to {high[2]:.2f} m"
    pen.text(
        (_MARGIN, 20), f"Clear the grey space that the arm sweeps: {extent}", _INK, ImageFont.load_default(40)
    )
    font, x = ImageFont.load_default(28), float(_MARGIN)
    for label, color in _LEGEND:
        pen.text((x, 80), label, color, font)
        x += pen.textlength(label, font) + 50
