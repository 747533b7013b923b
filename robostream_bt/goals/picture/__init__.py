"""Reading a goal from a picture of the wanted arrangement. docs/goal-images.md describes it."""

from robostream_bt.goals.picture.drawing import draw_reading
from robostream_bt.goals.picture.loading import ForeignPicture
from robostream_bt.goals.picture.meaning import PICTURE, PictureGoal
from robostream_bt.goals.picture.reading import read_picture

__all__ = ["PICTURE", "ForeignPicture", "PictureGoal", "draw_reading", "read_picture"]
