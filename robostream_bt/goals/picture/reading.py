"""From a picture file to a goal."""

from __future__ import annotations

from pathlib import Path

from robostream_bt.goals.picture.absence import find_covers
from robostream_bt.goals.picture.backdrop import find_backdrop
from robostream_bt.goals.picture.canvas import Canvas
from robostream_bt.goals.picture.evidence import gather
from robostream_bt.goals.picture.loading import ForeignPicture, load_picture
from robostream_bt.goals.picture.meaning import PictureGoal, goal_of
from robostream_bt.goals.picture.search import explain
from robostream_bt.goals.picture.twins import share_out
from robostream_bt.memory import World
from robostream_bt.perception import Observation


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
    evidence = gather(picture, find_backdrop(picture, world, observation), world)
    try:
        canvas, flaws = explain(evidence)
        if flaws:
            raise ForeignPicture(flaws[0].cause)
        if not canvas.solids:
            raise ForeignPicture("the picture shows none of the objects on the table")
        canvas = Canvas.of(evidence, share_out(canvas))
        goal = goal_of(world, canvas.solids, find_covers(canvas))
        if not goal.stages[0]:
            raise ForeignPicture("the picture shows no object that the robot can move")
    except ForeignPicture as refusal:
        raise ForeignPicture(refusal.cause, image) from None
    return goal
