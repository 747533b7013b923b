"""Nodes that hand a goal to the planner, and that keep an arrangement to return to."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from typing import Any

from robostream_bt.engine import Action, Input, Node, Sequence, Status
from robostream_bt.engine.templates import KEY
from robostream_bt.memory import START
from robostream_bt.nodes.bases import RobotNode
from robostream_bt.nodes.composition.library import TaskMacro, look_if_stale, nodes_of
from robostream_bt.nodes.goal_nodes import ReadGoal

_USUAL_SNAPSHOT = "remembered"


class Achieve(TaskMacro):
    """Reach a goal with the planner: look, choose, check, act and look again, until it is seen to hold.

    Fails, with the gripper emptied, if the goal cannot be reached or a step keeps going wrong.
    """

    ports = tuple(port for port in ReadGoal.ports if port.reads)

    @classmethod
    def faults(cls, settings: Mapping[str, Any], children: int) -> Iterator[str]:
        yield from super().faults(settings, children)
        if not any(settings.get(port) for port in ("goal", "say", "image")):
            yield f"{cls.node_id} needs one of the ports 'goal', 'say' and 'image'"

    def expand(self) -> Node:
        return nodes_of("Achieve")


def _snapshot_name(text: str) -> str:
    """The name as a goal would spell it."""
    name = " ".join(text.lower().split())
    if not re.fullmatch(r"\w[\w #-]*", KEY.sub("key", name)):
        raise ValueError(f"a snapshot's name is made of letters, digits, spaces and hyphens, not {text!r}")
    return name


def _new_snapshot_name(text: str) -> str:
    if (name := _snapshot_name(text)) == START:
        raise ValueError(f"'{START}' is the scene as it was first seen; choose another name")
    return name


_NEW_SNAPSHOT = Input("snapshot", str, _USUAL_SNAPSHOT, "the name to keep it under", _new_snapshot_name)


class TakeSnapshot(RobotNode, Action):
    """Keep the arrangement that memory holds."""

    ports = (_NEW_SNAPSHOT,)

    def on_start(self) -> Status:
        self.context.memory.remember(self.read("snapshot"))
        return Status.SUCCESS


class RememberScene(TaskMacro):
    """Keep every object's pose and support as a snapshot, in place of any earlier one of that name."""

    ports = (_NEW_SNAPSHOT,)

    def expand(self) -> Node:
        return Sequence(look_if_stale(), TakeSnapshot(snapshot="{snapshot}"), name="remember")


class RestoreScene(TaskMacro):
    """Have the planner put objects back as a snapshot has them, hidden ones too."""

    ports = (
        Input("snapshot", str, _USUAL_SNAPSHOT, f"from RememberScene, or '{START}'", _snapshot_name),
        Input("object", str, "all", "the one object to put back, or 'all'"),
    )

    def expand(self) -> Node:
        return Achieve(goal="restored({object}, {snapshot})")
