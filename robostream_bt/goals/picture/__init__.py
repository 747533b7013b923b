"""Reading a goal from a picture of the wanted arrangement. docs/reference/goals.md describes it."""

from robostream_bt.goals.picture.image_file import ForeignPicture
from robostream_bt.goals.picture.overlay import draw_reading
from robostream_bt.goals.picture.reader import read_picture
from robostream_bt.goals.picture.relations import PICTURE, PictureGoal

__all__ = ["PICTURE", "ForeignPicture", "PictureGoal", "draw_reading", "read_picture"]
