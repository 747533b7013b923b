"""A goal picture with what was understood drawn on it."""

from __future__ import annotations

from pathlib import Path

import numpy as np
from PIL import Image

from robostream_bt.geometry import Frame
from robostream_bt.geometry.surfaces import render_depth
from robostream_bt.goals.goal import Goal
from robostream_bt.goals.picture.image_file import load_color
from robostream_bt.goals.picture.relations import PictureGoal
from robostream_bt.memory import World
from robostream_bt.perception import Observation, draw_labels

_WORDS = {"on": "on", "in": "in", "bridges": "across", "covers": "over"}


def draw_reading(image: str | Path, goal: Goal, world: World) -> Image.Image:
    """The picture with each object outlined where it was read, and named with what it rests on.

    A goal that did not come from :func:`read_picture` has no outlines, and leaves the picture bare.
    """
    solids = goal.pictured if isinstance(goal, PictureGoal) else {}
    color = load_color(image, world.intrinsics)
    labels, nearest = np.zeros(color.shape[:2], np.int32), np.full(color.shape[:2], np.inf, np.float32)
    for number, solid in enumerate(solids.values(), 1):
        window, depth = render_depth(solid, world.intrinsics, world.camera)
        labels[window][depth < nearest[window]] = number
        nearest[window] = np.minimum(nearest[window], depth)
    view = Observation(
        Frame(color, nearest, world.intrinsics), world.camera, world.table_height, labels, (), {}
    )
    return draw_labels(view, {index: _caption(id, goal, world) for index, id in enumerate(solids)})


def _caption(id: str, goal: Goal, world: World) -> str:
    phrases = [
        f"{_WORDS[relation.name]} {' and '.join(map(world.name, relation.arguments[1:]))}"
        for relation in goal.stages[-1]
        if relation.name in _WORDS and relation.arguments[0] == id
    ]
    return " ".join([world.name(id), *phrases])
