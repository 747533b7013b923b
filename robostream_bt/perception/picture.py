"""The colour frame with each object outlined and labelled, for people and for vision-language models."""

from __future__ import annotations

import math
from collections.abc import Mapping

import numpy as np
from PIL import Image, ImageDraw

from robostream_bt.drawing import Text
from robostream_bt.geometry import Array
from robostream_bt.perception.images import dilate, erode, thinned
from robostream_bt.perception.tokens import Observation

Box = tuple[int, int, int, int]  # left, top, right, bottom

_PADDING = 3  # pixels between labels
_DIRECTIONS = 16
_DISTANCES = (8, 20, 36, 56, 80, 110, 150, 200)  # pixels from an object at which its label is tried


def draw_labels(observation: Observation, names: Mapping[int, str]) -> Image.Image:
    """Outline every token, and write ``names[i]`` beside ``tokens[i]`` with a line that points to it."""
    labels = observation.labels
    picture = Image.fromarray(_outlined(observation.frame.color, labels))
    draw = ImageDraw.Draw(picture)
    taken = np.where(labels > 0, 1, 0).astype(np.int32)
    placed = []
    for index, name in sorted(names.items()):
        mask = labels == index + 1
        if index < 0 or not mask.any():
            continue
        anchor, label = _deepest_pixel(mask), Text(name, max(11, picture.width // 44), "white")
        box = _free_place(taken, mask, anchor, label.tag_size)
        left, top, right, bottom = box
        taken[max(top - _PADDING, 0) : bottom + _PADDING, max(left - _PADDING, 0) : right + _PADDING] = 100
        placed.append((label, anchor, box))
    for _, (x, y), box in placed:
        draw.line([(x, y), _nearest(box, x, y)], fill="black", width=3)
        draw.line([(x, y), _nearest(box, x, y)], fill="white")
        draw.ellipse((x - 2, y - 2, x + 2, y + 2), fill="white", outline="black")
    for label, _, box in placed:
        label.draw_tag(draw, box[:2])
    return picture


def _outlined(color: Array, labels: Array) -> Array:
    """A white line around each mask and a dark one around that, so that it shows on any table."""
    border = np.zeros(labels.shape, bool)
    border[:, 1:] = labels[:, 1:] != labels[:, :-1]
    border[1:] |= labels[1:] != labels[:-1]
    outlined = color.copy()
    outlined[dilate(border) & (labels == 0)] //= 4
    outlined[border] = 255
    return outlined


def _deepest_pixel(mask: Array) -> tuple[int, int]:
    """The (x, y) of a pixel well inside the mask, which its centroid need not be."""
    rows, columns = np.nonzero(mask)
    core = np.pad(mask[rows.min() : rows.max() + 1, columns.min() : columns.max() + 1], 1)
    while (smaller := erode(core)).any():
        core = smaller
    y, x = np.argwhere(core)[core.sum() // 2] - 1
    return int(x + columns.min()), int(y + rows.min())


def _free_place(taken: Array, mask: Array, anchor: tuple[int, int], size: tuple[int, int]) -> Box:
    """The place for a label that covers least, and whose line is short and crosses little."""
    (height, width), (x, y) = taken.shape, anchor
    rows, columns = thinned(np.argwhere(mask), 200).T

    def place(angle: float, distance: int) -> Box:
        cos, sin = math.cos(angle), math.sin(angle)
        reach = distance + float(np.max((columns - x) * cos + (rows - y) * sin))
        left = round(x + cos * (reach + size[0] / 2) - size[0] / 2)
        top = round(y + sin * (reach + size[1] / 2) - size[1] / 2)
        left, top = max(min(left, width - size[0] - 1), 0), max(min(top, height - size[1] - 1), 0)
        return left, top, left + size[0], top + size[1]

    def cost(box: Box) -> float:
        end = _nearest(box, x, y)
        xs, ys = np.linspace(anchor, end, 12).astype(int).T
        crossed = np.mean((taken[ys, xs] > 0) & ~mask[ys, xs])
        return float(
            taken[box[1] : box[3], box[0] : box[2]].sum() + math.dist(anchor, end) * (1 + 3 * crossed)
        )

    angles = np.arange(_DIRECTIONS) * math.tau / _DIRECTIONS
    return min((place(angle, distance) for distance in _DISTANCES for angle in angles), key=cost)


def _nearest(box: Box, x: int, y: int) -> tuple[int, int]:
    return min(max(x, box[0]), box[2]), min(max(y, box[1]), box[3])
