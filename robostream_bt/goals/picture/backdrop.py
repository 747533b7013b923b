"""What a picture would show with no object in it: the table, the robot and the room."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from robostream_bt.geometry import Array, Frame
from robostream_bt.geometry.surfaces import render_depth
from robostream_bt.goals.picture.table_colors import LEAST_SPREAD, SPREAD, fit_table, length
from robostream_bt.memory import World
from robostream_bt.perception import Observation
from robostream_bt.perception.chromaticity import brightness, chromatic_contrast, could_be
from robostream_bt.perception.images import components, dilate, erode

#: A reading this near (m) to the table's plane is on it, even at the far edge, where depth is noisy.
_ON_TABLE = 0.03
#: Pixels beside the table's edge and the robot that may show either, for blur and calibration error.
_FRINGE = 3
#: The robot measures the light if this many of its pixels show, and its top is brighter than this level.
_ROBOT_PIXELS, _ROBOT_LEVEL = 400, 80
#: The percentile of the robot's levels that its upward faces have, whatever side the light comes from.
_ROBOT_TOP = 92
#: Robots are white, grey or black: within this angle (rad) of the light's own colour.
_NEUTRAL = 0.08


@dataclass(frozen=True, eq=False)
class Backdrop:
    """Images are (height, width), with colour channels before that.

    Attributes:
        on_table: where the camera has a clear view of the table, but for the objects.
        table: the colour of the bare table in the picture.
        misfit: from 0 where the picture shows the backdrop to 1 where it plainly does not.
        light: the picture's light over the present light, for each channel.
        patterned: whether the table has several colours.
    """

    on_table: Array
    table: Array
    misfit: Array
    light: Array
    patterned: bool


def find_backdrop(picture: Frame, world: World, observation: Observation) -> Backdrop:
    """The present frame says where the table and the robot are, and the picture what they looked like."""
    color, now = smoothed(picture.color), smoothed(observation.frame.color)
    robot, objects = _robot_mask(world), dilate(observation.labels > 0, _FRINGE)
    on_table = erode(_table_mask(world, observation.frame.depth, objects) & ~robot, _FRINGE)
    table, spread, patterned = fit_table(color, on_table)
    misfit = np.clip(length(color - table) / (SPREAD * spread) - 1, 0, 1)
    light = _light(color, now, erode(robot, _FRINGE) & ~objects)
    # What is on the table now and is no object, such as the arm's shadow, may be in the picture too.
    change = np.clip(length(color - now * light[:, None, None]) / (SPREAD * spread) - 1, 0, 1)
    misfit = np.where(on_table & ~objects, np.minimum(misfit, change), misfit)
    shown, was = color[:, ~on_table] / light[:, None], now[:, ~on_table]
    neutral = chromatic_contrast(shown, np.full(3, 128, np.float32), _NEUTRAL) < 1
    unchanged = could_be(shown, was) & ~objects[~on_table]
    blurred = erode(dilate(on_table, 2 * _FRINGE))[~on_table] & _is_blend(shown, table[:, ~on_table], light)
    misfit[~on_table] *= ~(neutral | unchanged | blurred)
    return Backdrop(on_table, table, misfit, light, patterned)


def smoothed(color: Array) -> Array:
    """A colour image with its channels first, and medians of three against noise, which keep edges sharp."""
    image = np.pad(color.transpose(2, 0, 1), ((0, 0), (1, 1), (1, 1)), "edge")
    for _ in range(2):
        before, own, after = image[:, :-2], image[:, 1:-1], image[:, 2:]
        image = np.minimum(np.maximum(own, np.minimum(before, after)), np.maximum(before, after)).swapaxes(
            1, 2
        )
    return image.astype(np.float32, order="C")


def heights(world: World, rays: Array, depth: Array) -> Array:
    """How far above the table the points at these depths are."""
    climb = rays @ world.camera.rotation[2].astype(np.float32)
    return np.float32(world.camera.position[2] - world.table_height) + depth * climb


def _robot_mask(world: World) -> Array:
    mask = np.zeros((world.intrinsics.height, world.intrinsics.width), bool)
    for link in world.robot.solids(world.robot.home, world.robot.max_width):
        window, depth = render_depth(link, world.intrinsics, world.camera)
        mask[window] |= np.isfinite(depth)
    return mask


def _table_mask(world: World, depth: Array, objects: Array) -> Array:
    level = (depth > 0) & (np.abs(heights(world, world.intrinsics.rays, depth)) < _ON_TABLE)
    elsewhere = (depth > 0) & ~level & ~objects
    # Specks are flying pixels, and small holes are missing readings.
    unknown = erode(depth == 0, 2) & ~objects
    return components(elsewhere | unknown, min_pixels=100)[0] == 0


def _light(color: Array, now: Array, robot: Array) -> Array:
    """The robot is the one thing that has the same albedo and place in both frames."""
    if robot.sum() >= _ROBOT_PIXELS:
        then, today = (np.percentile(image[:, robot], _ROBOT_TOP, axis=1) for image in (color, now))
        if min(brightness(then), brightness(today)) > _ROBOT_LEVEL:
            return ((then + 1) / (today + 1)).astype(np.float32)
    return np.ones(3, np.float32)


def _is_blend(shown: Array, table: Array, light: Array) -> Array:
    """Whether each colour is a mixture of the table's and a neutral one."""
    tint, table_tint = (color - color.mean(axis=0) for color in (shown, table / light[:, None]))
    share = np.clip((tint * table_tint).sum(axis=0) / ((table_tint**2).sum(axis=0) + 1), 0, 1)
    return length(tint - share * table_tint) < 2 * SPREAD * LEAST_SPREAD
