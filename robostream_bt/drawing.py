"""What the project's pictures share: colours, lines of text, tags, and sheets of captioned panels."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache

from PIL import Image, ImageDraw, ImageFont

INK, FAINT, PAPER, GOOD, BAD = "#1c2330", "#5b6575", "#f6f7f9", "#1a7f37", "#c62828"
GUTTER = 14  # pixels between panels, and around them
TAG_PADDING = 3  # pixels around a tag's text

_LINE_SPACING = 1.45  # times the size of the text

font = cache(ImageFont.load_default)


@dataclass(frozen=True)
class Text:
    """One line, whose ``size`` is in pixels."""

    words: str
    size: int = 16
    color: str = INK

    def draw(self, picture: Image.Image, at: tuple[int, int], room: int) -> None:
        """From its top left corner, cut short where it would be wider than ``room``."""
        picture.paste(self.color, at, _mask(self.words, self.size, room))

    @property
    def tag_size(self) -> tuple[int, int]:
        width, height = font(self.size).getlength(self.words), font(self.size).getbbox("Ag")[3]
        return math.ceil(width) + 2 * TAG_PADDING, int(height) + 2 * TAG_PADDING

    def draw_tag(self, pen: ImageDraw.ImageDraw, at: tuple[float, float]) -> None:
        """On a black plate, so that it can be read over a camera's picture."""
        (left, top), (width, height) = at, self.tag_size
        pen.rounded_rectangle((left, top, left + width, top + height), TAG_PADDING, "black", self.color)
        pen.text((left + TAG_PADDING, top + TAG_PADDING - 1), self.words, self.color, font(self.size))


@dataclass(frozen=True)
class Panel:
    picture: Image.Image
    caption: Sequence[Text]


def contact_sheet(panels: Sequence[Panel], columns: int, heading: Sequence[Text] = ()) -> Image.Image:
    """Panels in rows, each above its caption."""
    width = max(panel.picture.width for panel in panels) + GUTTER
    height = max(panel.picture.height + _height(panel.caption) for panel in panels) + GUTTER
    top, rows = GUTTER + _height(heading), math.ceil(len(panels) / columns)
    sheet = Image.new("RGB", (GUTTER + columns * width, top + rows * height), PAPER)
    _draw_lines(sheet, heading, GUTTER, GUTTER, sheet.width - 2 * GUTTER)
    for index, panel in enumerate(panels):
        x, y = GUTTER + index % columns * width, top + index // columns * height
        sheet.paste(panel.picture, (x, y))
        _draw_lines(sheet, panel.caption, x, y + panel.picture.height + GUTTER // 2, panel.picture.width)
    return sheet


def _height(lines: Sequence[Text]) -> int:
    return sum(round(line.size * _LINE_SPACING) for line in lines) + bool(lines) * GUTTER // 2


def _draw_lines(picture: Image.Image, lines: Sequence[Text], x: int, y: int, room: int) -> None:
    for line in lines:
        line.draw(picture, (x, y), room)
        y += round(line.size * _LINE_SPACING)


@lru_cache(maxsize=32)  # a film shows the same words on picture after picture
def _mask(words: str, size: int, room: int) -> Image.Image:
    shown = " ".join(words[: room // 3].splitlines())
    while font(size).getlength(shown) > room and len(shown) > 3:
        shown = shown[:-4] + "..."
    mask = Image.new("L", (room, round(size * _LINE_SPACING)))
    ImageDraw.Draw(mask).text((0, 0), shown, 255, font(size))
    return mask
