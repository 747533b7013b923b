"""Scenes, tree files and true-pose judgements for the tests of composed tasks."""

import math
from pathlib import Path

EXAMPLES = Path(__file__).parents[2] / "examples"

#: Green stands on red. Blue, a smaller yellow cube and a cup stand alone.
SCENE = """\
format: 1
objects:
  - {name: red, shape: box, size: [0.04, 0.04, 0.04], color: red, at: [0.55, 0.0]}
  - {name: green, shape: box, size: [0.04, 0.04, 0.04], color: green, on_top_of: red}
  - {name: blue, shape: box, size: [0.04, 0.04, 0.04], color: blue, at: [0.43, -0.17]}
  - {name: yellow, shape: box, size: [0.03, 0.03, 0.03], color: yellow, at: [0.42, 0.15]}
  - {name: cup, shape: cup, size: [0.068, 0.068, 0.06], color: brown, at: [0.60, -0.22]}
"""
MOVE = '<PlaceOn object="blue cube" on="green cube"/>'


def document(*lines):
    """A file whose one tree is a Sequence of these lines, the first of them on line 2."""
    start = '<root BTCPP_format="4"><BehaviorTree ID="Main"><Sequence>'
    return "\n".join([start, *lines, "</Sequence></BehaviorTree></root>"])


def apart(first, second):
    """The level distance between two true poses, or points."""
    return math.dist(first[:2], second[:2])


def stands_on(truth, upper, lower):
    """For pieces up to 4 cm high."""
    return apart(truth[upper], truth[lower]) < 0.012 and 0.01 < truth[upper][2] - truth[lower][2] < 0.042
