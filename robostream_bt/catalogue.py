"""Gathers the installed backends, predicates, skills, nodes and example trees, and a user's own."""

from __future__ import annotations

import inspect
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from types import ModuleType

from py_trees.behaviour import Behaviour

from robostream_bt import plugins
from robostream_bt.engine import Node, NodeGroup, Registry, runnable_trees
from robostream_bt.engine.node_group import OWN
from robostream_bt.errors import InputError
from robostream_bt.goals.syntax import RelationsReader, parse_goal
from robostream_bt.nodes import NODES
from robostream_bt.nodes.composition import STEPS, TASK_NODES, skill_node
from robostream_bt.nodes.composition.library import EXECUTIVE_TREE as EXECUTIVE_TREE
from robostream_bt.nodes.composition.library import TREES
from robostream_bt.perception import Detector, ShapeEstimator
from robostream_bt.planning import Skill, Skills
from robostream_bt.planning.grasp import GraspSampler
from robostream_bt.planning.policy import HandPolicy
from robostream_bt.relations import BUILT_IN, Predicate, Predicates
from robostream_bt.relations.custom import by_name, guarded
from robostream_bt.robot import Backend, BackendOptions, EndEffector, Robot, load_robot
from robostream_bt.robot.parallel_gripper import ParallelGripper
from robostream_bt.robot.suction_cup import SuctionCup
from robostream_bt.settings import Settings

EXAMPLES = TREES / "examples"
GOAL_KEYS = ("goal", "say", "image", "depth")

_SHIPPED = "builtin"  # the name of the project's own entry points
_FRAMEWORKS = ("robostream_bt", "py_trees")  # a plugin imports their nodes to use them, not to offer them
_EXECUTIVE = NodeGroup("Parts of the executive's own loop, in executive.xml", internal=True)
_RECOVERY = NodeGroup("Recover from a failure (subtrees)")

Declaration = Predicate | Skill | type[Behaviour]


@dataclass(frozen=True)
class Example:
    """A shipped tree. ``NAME.xml`` comes with ``NAME.scene.yaml``, and perhaps with ``NAME.cell.yaml``."""

    tree: Path

    @property
    def summary(self) -> str:
        return " ".join(runnable_trees(self.tree).values())

    @property
    def scene(self) -> Path:
        return self.tree.with_suffix(".scene.yaml")

    @property
    def cell(self) -> Path | None:
        path = self.tree.with_suffix(".cell.yaml")
        return path if path.is_file() else None


def examples() -> dict[str, Example]:
    return {path.stem: Example(path) for path in sorted(EXAMPLES.glob("*.xml"))}


def open_backend(
    settings: Settings,
    scene: object = None,
    directory: Path | None = None,
    resume: bool = False,
    trusted: bool = True,
) -> Backend:
    """Connect to the robot, or start the simulator, that the settings name. The caller closes it."""
    options = BackendOptions(
        load_robot(settings.robot),
        scene,
        settings.seed,
        settings.realtime,
        directory,
        Path(settings.backend_config) if settings.backend_config else None,
        resume,
        robot_named="robot" in settings.model_fields_set,
        trusted=trusted,
    )
    return plugins.load("backends", settings.backend)(options)


def load_predicates(modules: Iterable[str] = ()) -> Predicates:
    """The user's own: those of every entry point, and those that the modules declare."""
    declared = by_name(each for each in _declarations(modules) if isinstance(each, Predicate))
    return {name: guarded(predicate) for name, predicate in declared.items()}


def load_skills(modules: Iterable[str] = ()) -> Skills:
    """The skills of every entry point and of the modules, and those that follow from a predicate's region."""
    skills: dict[str, Skill] = {}
    modules = tuple(modules)
    regional = [each for each in load_predicates(modules).values() if each.region]
    derived = [derive(each) for each in regional for derive in plugins.load_all("region_skills")]
    for skill in (*_declarations(modules), *derived):
        if (
            isinstance(skill, Skill)
            and skills.setdefault(skill.name, skill) is not skill
            and not skill.gives_way
        ):
            raise InputError(f"two skills are named '{skill.name}'; rename one")
    return skills


def load_end_effector(settings: Settings, robot: Robot) -> EndEffector:
    """The one that the settings name, or else that of the robot's own tool."""
    if not (robot.fingers or robot.cup or (settings.end_effector and settings.grasp_sampler)):
        cause = f"the tool of '{robot.name}' has neither fingers nor a cup"
        raise InputError(f"{cause}; name its classes in the settings 'end_effector' and 'grasp_sampler'")
    if settings.end_effector:
        return plugins.part(EndEffector, "end_effectors", settings.end_effector, settings.plugins)(robot)
    return SuctionCup(robot) if robot.cup else ParallelGripper(robot)


def load_grasp_sampler(settings: Settings) -> GraspSampler | None:
    """None for the skills' own."""
    name = settings.grasp_sampler
    return plugins.part(GraspSampler, "grasp_samplers", name, settings.plugins)() if name else None


def node_registry(modules: Iterable[str] = ()) -> Registry:
    """Every node and library tree that an XML file may use: ours, one for each skill, and the user's own."""
    registry, modules = Registry(), tuple(modules)
    groups: dict[NodeGroup, list[type[Behaviour]]] = {group: [*nodes] for group, nodes in TASK_NODES.items()}
    groups |= {_EXECUTIVE: [*NODES], OWN: []}
    shipped = list(_offered(plugins.load("skills", _SHIPPED)))
    for skill in load_skills(modules).values():
        groups[STEPS if skill in shipped else OWN].append(skill_node(skill))
    groups[OWN] += [node for node in _declarations(modules) if isinstance(node, type)]
    own = load_predicates(modules)
    for group, nodes in groups.items():
        for node in nodes:
            registry.add(_knowing(node, own), group=group)
    for library in sorted(TREES.glob("*.xml")):
        registry.add_library(library, _EXECUTIVE if library == EXECUTIVE_TREE else _RECOVERY)
    registry.given_keys.update(GOAL_KEYS)
    return registry


def check_relations(root: Behaviour, own: Predicates) -> None:
    """Of a tree that was built in Python, before the user's predicates were known. Raises InputError."""
    for node in (node for node in root.iterate() if isinstance(node, Node)):
        for port in (port for port in node.ports if isinstance(port.parse, RelationsReader)):
            if value := node.wiring.literals.get(port.name):
                text = value if isinstance(value, str) else " and ".join(map(str, value))
                parse_goal(text, own, condition=not isinstance(value, str))


def _knowing(node: type[Behaviour], own: Predicates) -> type[Behaviour]:
    """The node with ports that refuse a relation which is neither built in nor one of these."""
    if not (issubclass(node, Node) and isinstance(node.ports, tuple)):
        return node
    ports = tuple(
        replace(port, parse=replace(port.parse, own=own)) if isinstance(port.parse, RelationsReader) else port
        for port in node.ports
    )
    same = {"node_id": node.node_id, "__doc__": node.__doc__, "__module__": node.__module__}
    return node if ports == node.ports else type(node.__name__, (node,), same | {"ports": ports})


def _declarations(modules: Iterable[str]) -> list[Declaration]:
    """Each once, however many ways lead to it. A user's come first, and so search prefers their skills."""
    found: list[Declaration] = []
    for name in modules:
        module = plugins.import_module(name)
        if not (declared := list(_offered(module))) and not any(map(_is_part, vars(module).values())):
            raise InputError(
                "this plugin declares no Skill and no node class, relation, detector, gripper or policy; "
                "give one a name at the top level of the file. 'robostream new' writes an example",
                name,
            )
        found += declared
    for group in ("predicates", "skills", "nodes"):
        for name in sorted(plugins.names(group), key=lambda name: name == _SHIPPED):
            found += _offered(plugins.load(group, name))
    return list(dict.fromkeys(found))


def _offered(offer: object) -> Iterator[Declaration]:
    """An offer is a declaration, a module that has some, or a sequence of offers."""
    if isinstance(offer, ModuleType):
        public = [value for name, value in vars(offer).items() if not name.startswith("_")]
        yield from (
            value
            for value in public
            if isinstance(value, Skill) or _is_own_predicate(value) or _is_own_node(value)
        )
    elif isinstance(offer, Predicate | Skill) or (isinstance(offer, type) and issubclass(offer, Behaviour)):
        yield offer
    elif isinstance(offer, list | tuple):
        for part in offer:
            yield from _offered(part)
    else:
        raise InputError(f"an entry point gives {offer!r}: no Predicate, Skill, node class, module or list")


def _is_part(value: object) -> bool:
    seams = EndEffector, GraspSampler, Detector, ShapeEstimator, HandPolicy
    return isinstance(value, type) and any(not plugins.lacking(value, seam) for seam in seams)


def _is_own_predicate(value: object) -> bool:
    """A plugin may import a built-in one, to build on its test."""
    return isinstance(value, Predicate) and BUILT_IN.get(value.name) is not value


def _is_own_node(value: object) -> bool:
    """An abstract class that nothing derives from counts, so that the registry says what it lacks."""
    if not (isinstance(value, type) and issubclass(value, Behaviour)):
        return False
    is_base = inspect.isabstract(value) and bool(value.__subclasses__())
    return value.__module__.partition(".")[0] not in _FRAMEWORKS and not is_base
