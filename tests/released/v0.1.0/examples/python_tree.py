"""A task built in Python, with an ordinary py_trees behaviour in it: python examples/python_tree.py"""

from pathlib import Path

from py_trees.behaviours import TickCounter
from py_trees.common import Status

from robostream_bt import Achieve, PlaceOn, Sequence, run

SCENE = Path(__file__).with_name("row.scene.yaml")

tree = Sequence(
    PlaceOn(object="green cube", on="red cube"),
    TickCounter("let it settle", duration=5, completion_status=Status.SUCCESS),
    Achieve(goal="on(blue cube, green cube)"),
)
result = run(tree, scene=SCENE)
print(result.status, *(step.directive for step in result.steps), sep="\n")
