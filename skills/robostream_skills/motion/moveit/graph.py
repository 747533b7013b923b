"""Questions to the move_groups on the ROS graph. Nothing is published, and nothing of theirs is changed."""

from __future__ import annotations

import time
from collections.abc import Sequence
from typing import Any

from moveit_msgs.srv import GetPlanningScene
from rcl_interfaces.srv import GetParameters, GetParameterTypes
from rclpy.parameter import parameter_value_to_python
from rclpy.qos import DurabilityPolicy, QoSProfile
from std_msgs.msg import String

from robostream_bt.ros.connection import Connection

# The nodes that run already are taken to be known once no more have come for a while. On a busy computer,
# Fast DDS takes over 3 s to find some.
_DISCOVERY, _QUIET, _LONGEST_DISCOVERY = 5.0, 2.0, 20.0  # s
_POLL = 0.1  # s
_ANSWER = 10.0  # s
_ASK_AGAIN = 2.5  # s: DDS drops the answer to a client that the server has not heard of yet


class Graph:
    """A question that gets no answer raises ComponentError."""

    def __init__(self) -> None:
        self._connection = Connection.anonymous("robostream_scene")
        self._connection.start()
        self._joined, self._settled = time.monotonic(), False
        self._clients: dict[str, Any] = {}

    def move_groups(self) -> set[str]:
        if not self._settled:
            self._settle()
        nodes = self._connection.node.get_node_names_and_namespaces()
        return {f"{namespace.rstrip('/')}/{name}" for name, namespace in nodes if name == "move_group"}

    def scene(self, node: str) -> Any:
        """With all its components, which is what an empty request asks for."""
        return self._call(GetPlanningScene, _beside(node, "get_planning_scene")).scene

    def parameters(self, node: str, names: Sequence[str]) -> dict[str, Any]:
        """Those that are set. If one that is asked for is declared but unset, rclcpp gives none at all."""
        kinds = self._call(GetParameterTypes, f"{node}/get_parameter_types", names=list(names)).types
        present = [name for name, kind in zip(names, kinds, strict=True) if kind]
        values = self._call(GetParameters, f"{node}/get_parameters", names=present).values
        return dict(zip(present, map(parameter_value_to_python, values), strict=True))

    def urdf(self, node: str) -> str:
        """From its parameter or else from the topic, as move_group itself has it."""
        if text := self.parameters(node, ["robot_description"]).get("robot_description"):
            return str(text)
        topic, heard = _beside(node, "robot_description"), list[Any]()
        latched = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
        self._connection.node.create_subscription(String, topic, heard.append, latched)
        self._connection.wait_for(lambda: None if heard else f"nothing has come on {topic}", _ANSWER)
        return str(heard[0].data)

    def close(self) -> None:
        self._connection.close()

    def _settle(self) -> None:
        known, grew = set[Any](), self._joined
        while (now := time.monotonic()) < self._joined + _LONGEST_DISCOVERY:
            if new := set(self._connection.node.get_node_names_and_namespaces()) - known:
                known, grew = known | new, now
            if now > max(self._joined + _DISCOVERY, grew + _QUIET):
                break
            time.sleep(_POLL)
        self._settled = True

    def _call(self, kind: Any, service: str, **fields: Any) -> Any:
        if service not in self._clients:
            self._clients[service] = self._connection.node.create_client(kind, service)
        client, calls, due = self._clients[service], list[Any](), 0.0

        def unanswered() -> str | None:
            nonlocal due
            if any(call.done() for call in calls):
                return None
            if time.monotonic() > due and client.service_is_ready():
                due = time.monotonic() + _ASK_AGAIN
                self._connection.soon(lambda: calls.append(client.call_async(kind.Request(**fields))))
            return f"{service} has not answered for {_ANSWER:g} s"

        self._connection.wait_for(unanswered, _ANSWER)
        return next(call for call in calls if call.done()).result()


def _beside(node: str, name: str) -> str:
    return f"{node.rpartition('/')[0]}/{name}"
