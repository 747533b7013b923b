"""From a picture file to a goal."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from robostream_bt.geometry import Frame
from robostream_bt.goals.picture.absence import find_covers
from robostream_bt.goals.picture.backdrop import find_backdrop
from robostream_bt.goals.picture.canvas import Canvas
from robostream_bt.goals.picture.evidence import gather
from robostream_bt.goals.picture.flaws import find_flaws
from robostream_bt.goals.picture.image_file import ForeignPicture, load_picture
from robostream_bt.goals.picture.lighting import out_of_the_shade
from robostream_bt.goals.picture.relations import PictureGoal, goal_of
from robostream_bt.goals.picture.search import explain
from robostream_bt.goals.picture.sizes import resized
from robostream_bt.goals.picture.twins import share_out
from robostream_bt.goals.picture.ways import righted
from robostream_bt.memory import World
from robostream_bt.perception import Observation
from robostream_bt.perception.color_offset import color_offset
from robostream_bt.perception.images import dilate, shifted

#: If more than this share of a picture is not backdrop, it is of another place.
_CLUTTER = 0.3


def read_picture(
    image: str | Path, depth: str | Path | None, world: World, observation: Observation
) -> PictureGoal:
    """The goal of making the objects of ``world`` stand as a picture from the robot's camera shows them.

    Args:
        depth: the picture's depth image, if there is one.
        observation: the view from which ``world`` is known.

    Raises:
        ForeignPicture: if no arrangement of these objects explains the picture.
        InputError: if a file cannot be read, or the depth does not go with the picture.
    """
    picture = load_picture(image, depth, observation.frame)
    # The robot and the table's edge are in both, and show how far the picture lies beside the depth.
    fixed = observation.frame.depth * ~dilate(observation.labels > 0, 3)
    offset = color_offset(picture.color, fixed, picture.intrinsics.fx, observation.color_offset)
    picture = replace(picture, color=shifted(picture.color, offset))
    try:
        return _read(picture, world, observation)
    except ForeignPicture as refusal:
        if (lit := out_of_the_shade(world, observation)) is not None:
            with suppress(ForeignPicture):
                return _read(picture, lit, observation)
        raise ForeignPicture(refusal.cause, image) from None


def _read(picture: Frame, world: World, observation: Observation) -> PictureGoal:
    backdrop = find_backdrop(picture, world, observation)
    if backdrop.misfit.mean() > _CLUTTER:
        raise ForeignPicture("the picture does not show this table as the robot's camera sees it")
    canvas, flaws = explain(gather(picture, backdrop, world))
    if flaws and canvas.evidence.shadowed.any():
        other, left = explain(canvas.evidence, shadows_last=True)
        canvas, flaws = (canvas, flaws) if left else (other, left)
    for longer in resized(canvas, observation) if flaws else ():
        other, left = explain(replace(canvas.evidence, world=longer))
        if not left:
            world, canvas, flaws = longer, other, left
            break
    found, canvas = canvas, righted(canvas)
    # Arrangements are compared strictly. The best may still be a little off, as the sizes are measured ones.
    if (flaws or canvas is not found) and (flaws := find_flaws(canvas, slack=1)):
        raise ForeignPicture(flaws[0].cause)
    if not canvas.solids:
        raise ForeignPicture("the picture shows none of the objects on the table")
    canvas = Canvas.of(canvas.evidence, share_out(canvas))
    goal = goal_of(world, canvas.solids, find_covers(canvas))
    if not goal.stages[0]:
        raise ForeignPicture("the picture shows no object that the robot can move")
    return goal
