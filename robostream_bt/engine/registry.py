"""The node types and library trees that XML files may use."""

from __future__ import annotations

import inspect
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from py_trees.behaviour import Behaviour

from robostream_bt.engine import builtin
from robostream_bt.engine.adapter import Adapter
from robostream_bt.engine.model import NodeModel
from robostream_bt.engine.node import Node
from robostream_bt.engine.node_group import BUILT_IN_GROUPS, OWN, NodeGroup, built_in_group
from robostream_bt.engine.status import Kind
from robostream_bt.engine.xml_loader.document import Definition, read_document
from robostream_bt.engine.xml_loader.problems import Problems
from robostream_bt.errors import InputError

Factory = TypeVar("Factory", bound=Callable[..., Behaviour])

_XML_NAME = re.compile(r"[^\W\d_][\w.-]*")


class Registry:
    """Starts with the built-in nodes. Registries share nothing with each other.

    ``given_keys`` are the keys that the program puts on the main blackboard before the first tick, so
    that the checker lets a tree read them.
    """

    def __init__(self) -> None:
        classes: list[type[Node]] = [getattr(builtin, name) for name in builtin.__all__]
        self.classes = {cls.node_id: cls for cls in classes if cls.kind is not Kind.SUBTREE}
        self.trees: dict[str, Definition] = {}
        self.given_keys: set[str] = set()
        self._node_groups = {node_id: built_in_group(cls.kind) for node_id, cls in self.classes.items()}
        self._tree_groups: dict[str, NodeGroup] = {}

    def add(self, factory: Factory, node_id: str | None = None, group: NodeGroup = OWN) -> Factory:
        """Register a Node class, or a py_trees leaf: anything that ``factory(name=...)`` makes one of.

        Returns ``factory``, so that this can decorate a class.
        """
        cls = _node_class(factory, node_id)
        _check_declaration(cls)
        earlier = self.classes.get(cls.node_id)
        if earlier is None or (earlier.gives_way and not cls.gives_way):
            self.classes[cls.node_id], self._node_groups[cls.node_id] = cls, group
        elif earlier is not cls and (earlier.gives_way or not cls.gives_way):
            raise InputError(f"a node '{cls.node_id}' is already registered; give this one another node_id")
        return factory

    def add_library(self, xml_path: str | Path, group: NodeGroup = OWN) -> None:
        """Let every file call the trees of this one as subtrees, with no include."""
        problems = Problems()
        document = read_document(Path(xml_path), problems)
        for tree_id, definition in document.trees.items():
            earlier = self.trees.get(tree_id, definition).element
            if earlier.file.resolve() != definition.element.file.resolve():
                problems.error(
                    f"the library {earlier.file} already has a tree '{tree_id}'", definition.element
                )
        problems.raise_errors()
        self.trees |= document.trees
        self._tree_groups = dict.fromkeys(document.trees, group) | self._tree_groups

    def models(self) -> list[NodeModel]:
        """Every node type and library tree, by kind and then by ID. A node hides the tree of its ID."""
        models = [cls.model() for cls in self.classes.values()]
        models += [tree.model for tree_id, tree in self.trees.items() if tree_id not in self.classes]
        return sorted(models, key=lambda model: (model.kind, model.node_id))

    def group(self, node_id: str) -> NodeGroup:
        """The heading of a node type or library tree."""
        return self._node_groups.get(node_id) or self._tree_groups.get(node_id, OWN)

    def groups(self) -> list[NodeGroup]:
        """In the order of a listing: a user's own, then as they were added, the built-in, the internal."""
        used = dict.fromkeys([*self._node_groups.values(), *self._tree_groups.values()])
        rank = {OWN: -1} | {group: number for number, group in enumerate(BUILT_IN_GROUPS, 1)}
        return sorted(used, key=lambda group: (group.internal, rank.get(group, 0)))

    def present_id(self, node_id: str) -> str:
        """The ID of the node that a tree means, which may have been renamed since the tree was written."""
        if node_id in self.classes:
            return node_id
        return next((id for id, cls in self.classes.items() if node_id in cls.former_ids), node_id)

    def is_builtin(self, node_id: str) -> bool:
        return node_id in builtin.__all__


def _node_class(factory: Callable[..., Behaviour], node_id: str | None) -> type[Node]:
    if isinstance(factory, type) and issubclass(factory, Node):
        if node_id in (None, factory.node_id):
            return factory
        return type(factory.__name__, (factory,), {"node_id": node_id, "__doc__": factory.__doc__})
    leaf_id = node_id or getattr(factory, "__name__", "")
    try:
        inspect.signature(factory).bind(name=leaf_id)
    except TypeError as error:
        fix = "register a function of 'name' that builds it, with a node_id"
        raise InputError(f"{factory!r} cannot be built from a name alone ({error}); {fix}") from None

    class Leaf(Adapter):
        __doc__ = factory.__doc__ if hasattr(factory, "__name__") else None
        node_id = leaf_id

        def __init__(self, /, name: str | None = None, **conditions: Any) -> None:
            super().__init__(factory(name=name or leaf_id), **conditions)
            self.node_id = leaf_id

    return Leaf


def _check_declaration(cls: type[Node]) -> None:
    if not _XML_NAME.fullmatch(cls.node_id) or cls.node_id in list(Kind):
        raise InputError(f"'{cls.node_id}' cannot be an XML tag; give the node another node_id")
    if inspect.isabstract(cls):
        raise InputError(f"{cls.node_id} must override {', '.join(sorted(cls.__abstractmethods__))}()")
    if not isinstance(cls.ports, tuple | list):
        raise InputError(f"the ports of {cls.node_id} must be a tuple; is a comma missing?")
    names = [port.name for port in cls.ports]
    for name in names:
        if name in ("name", "ID") or not _XML_NAME.fullmatch(name):
            raise InputError(f"{cls.node_id} cannot have a port called '{name}'")
        if names.count(name) > 1:
            raise InputError(f"{cls.node_id} declares the port '{name}' twice")
