"""The nodes that tasks are written in. Each is an XML tag and a Python class alike."""

from robostream_bt.nodes.composing.goals import Achieve, RememberScene, RestoreScene
from robostream_bt.nodes.composing.library import Look, TaskMacro
from robostream_bt.nodes.composing.mission import Mission
from robostream_bt.nodes.composing.object_queries import FindObject, FindObjects, ForEachObject
from robostream_bt.nodes.composing.operator import AskOperator, Fail, Tell
from robostream_bt.nodes.composing.relations import Holds
from robostream_bt.nodes.composing.steps import skill_node
from robostream_bt.nodes.composing.wait_until import WaitForChange

TASK_NODES = (
    *(Achieve, Look, RememberScene, RestoreScene),
    *(Holds, FindObject, FindObjects, ForEachObject),
    *(WaitForChange, AskOperator, Tell, Fail),
)

__all__ = [
    "TASK_NODES",
    "Achieve",
    "AskOperator",
    "Fail",
    "FindObject",
    "FindObjects",
    "ForEachObject",
    "Holds",
    "Look",
    "Mission",
    "RememberScene",
    "RestoreScene",
    "TaskMacro",
    "Tell",
    "WaitForChange",
    "skill_node",
]
