"""The user's move_group: which one it is, and what it knows."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from pydantic import ValidationError

from robostream_bt.errors import ComponentError, InputError, listing
from robostream_bt.files import first_problem
from robostream_bt.robot.urdf import parse
from robostream_bt.ros.packages import require
from robostream_skills.motion.moveit.configuration import CONFIG_VARIABLE, Configuration
from robostream_skills.motion.moveit.limits import PLANNING, Limits, parameter_names
from robostream_skills.motion.moveit.scene_reader import SceneReader
from robostream_skills.motion.moveit.surroundings import Surroundings

if TYPE_CHECKING:
    from robostream_skills.motion.moveit.graph import Graph

_FILE = f"in the file that {CONFIG_VARIABLE} names"


@dataclass(frozen=True)
class _Found:
    node: str
    limits: Limits
    reader: SceneReader


class MoveGroup:
    """The one that the configuration names, or else the one whose robot has this arm's joints.

    It may be started at any time. Once it has been found, it must answer.
    """

    def __init__(self, graph: Graph, configuration: Configuration) -> None:
        self._graph, self._configuration = graph, configuration
        self._found: _Found | None = None
        self._seen: set[str] = set()

    @property
    def limits(self) -> Limits:
        return self._found.limits if self._found else Limits()

    def surroundings(self) -> Surroundings:
        """As they are now. Raises ComponentError or InputError, and never gives an older or empty scene."""
        try:
            self._search()
            scene = self._found and self._graph.scene(self._found.node)
        except ComponentError as error:
            remedy = f"start it again, or set 'move_group: false' {_FILE}"
            raise ComponentError(f"move_group's obstacles are not known, as {error}; {remedy}") from None
        if self._found:
            return self._found.reader.read(scene)
        if self._configuration.move_group is True:
            raise ComponentError(f"no move_group is running for the joints {self._joints}; start it")
        return Surroundings()

    def close(self) -> None:
        self._graph.close()

    @property
    def _joints(self) -> str:
        joints = self._configuration.description.joints
        return f"{joints[0]} to {joints[-1]}"

    def _search(self) -> None:
        named = self._configuration.move_group
        nodes = {named} if isinstance(named, str) else self._graph.move_groups()
        for node in sorted(nodes - self._seen):
            if set(self._configuration.description.joints) <= set(
                self._graph.scene(node).robot_state.joint_state.name
            ):
                self._take(node)
            elif node == named:
                raise InputError(f"the robot of {node} lacks the joints {self._joints}; check 'move_group'")
            self._seen.add(node)

    def _take(self, node: str) -> None:
        if self._found:
            both = listing([self._found.node, node])
            raise InputError(f"{both} both have the joints {self._joints}; set 'move_group' {_FILE}")
        urdf = parse(self._graph.urdf(node), f"the robot_description of {node}")
        tree: dict[str, Any] = {}
        for name, value in self._graph.parameters(node, parameter_names(self._configuration.robot)).items():
            *keys, last = name.removeprefix(f"{PLANNING}.").split(".")
            branch = tree
            for key in keys:
                branch = branch.setdefault(key, {})
            branch[last] = value
        try:
            limits = Limits.model_validate(tree)
        except ValidationError as invalid:
            raise InputError(f"{PLANNING}.{first_problem(invalid)[1]}", node) from None
        self._found = _Found(node, limits, SceneReader(node, urdf, self._configuration))


def watch(configuration: Configuration) -> MoveGroup:
    """Join ROS, with a node that only asks."""
    for module in ("rclpy", "moveit_msgs.srv"):
        require(module)
    from robostream_skills.motion.moveit.graph import Graph

    return MoveGroup(Graph(), configuration)
