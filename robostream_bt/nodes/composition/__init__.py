"""The nodes that tasks are written in. Each is an XML tag and a Python class alike."""

from robostream_bt.engine import Node, NodeGroup
from robostream_bt.nodes.composition.goals import Achieve, RememberScene, RestoreScene
from robostream_bt.nodes.composition.library import Look, TaskMacro
from robostream_bt.nodes.composition.mission import Mission
from robostream_bt.nodes.composition.motions import (
    MOTION_NODES,
    CloseGripper,
    GoTo,
    LookFrom,
    MoveRelative,
    MoveUntilContact,
    OpenGripper,
)
from robostream_bt.nodes.composition.name_object import NameObject
from robostream_bt.nodes.composition.object_queries import FindObject, FindObjects, ForEachObject
from robostream_bt.nodes.composition.operator import AskOperator, Fail, Tell
from robostream_bt.nodes.composition.place_queries import FindPlace
from robostream_bt.nodes.composition.policy import Policy
from robostream_bt.nodes.composition.relations import Holds
from robostream_bt.nodes.composition.steps import skill_node
from robostream_bt.nodes.composition.wait_until import WaitForChange
from robostream_bt.nodes.signals import (
    SIGNAL_NODES,
    HttpRequest,
    Interlock,
    ReadSignal,
    RosAction,
    RosGetParameter,
    RosPublish,
    RosService,
    RosSetParameter,
    RosSubscribe,
    SetSignal,
    SignalIs,
    WaitForSignal,
)

#: The nodes of the installed skills join this group.
STEPS = NodeGroup("Handle an object, in one checked step")

TASK_NODES: dict[NodeGroup, tuple[type[Node], ...]] = {
    NodeGroup("Reach a goal"): (Achieve, Policy, RememberScene, RestoreScene),
    STEPS: (),
    NodeGroup("Look, find and test"): (
        *(Look, WaitForChange, Holds),
        *(FindObject, FindObjects, ForEachObject, FindPlace, NameObject),
    ),
    NodeGroup("Move the arm and the gripper"): MOTION_NODES,
    NodeGroup("Talk to the operator"): (AskOperator, Tell, Fail),
    NodeGroup("Talk to machines, servers and ROS"): SIGNAL_NODES,
}

__all__ = [
    "STEPS",
    "TASK_NODES",
    "Achieve",
    "AskOperator",
    "CloseGripper",
    "Fail",
    "FindObject",
    "FindObjects",
    "FindPlace",
    "ForEachObject",
    "GoTo",
    "Holds",
    "HttpRequest",
    "Interlock",
    "Look",
    "LookFrom",
    "Mission",
    "MoveRelative",
    "MoveUntilContact",
    "NameObject",
    "OpenGripper",
    "Policy",
    "ReadSignal",
    "RememberScene",
    "RestoreScene",
    "RosAction",
    "RosGetParameter",
    "RosPublish",
    "RosService",
    "RosSetParameter",
    "RosSubscribe",
    "SetSignal",
    "SignalIs",
    "TaskMacro",
    "Tell",
    "WaitForChange",
    "WaitForSignal",
    "skill_node",
]
