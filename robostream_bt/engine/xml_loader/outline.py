"""Resolves each element to its node type or subtree, and checks it against that model."""

from __future__ import annotations

import difflib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

from robostream_bt.engine.limits import MAX_DEPTH
from robostream_bt.engine.model import AUTOREMAP, CHILD_COUNTS, NodeModel
from robostream_bt.engine.ports import InOut
from robostream_bt.engine.registry import Registry
from robostream_bt.engine.status import Kind
from robostream_bt.engine.xml_loader.document import Definition, Document, is_editor_note, refuse_text
from robostream_bt.engine.xml_loader.elements import Element
from robostream_bt.engine.xml_loader.problems import Problems
from robostream_bt.errors import choices

_KINDS = {kind.value: kind for kind in Kind}
_FORMAT_3 = {
    "SequenceStar": "SequenceWithMemory",
    "FallbackStar": "Fallback",
    "RetryUntilSuccesful": "RetryUntilSuccessful",
    "SubTreePlus": "SubTree",
    "BlackboardCheckInt": "Precondition",
    "BlackboardCheckDouble": "Precondition",
    "BlackboardCheckString": "Precondition",
    "BlackboardCheckBool": "Precondition",
}


@dataclass(eq=False)
class Outline:
    """A node as the XML gives it. A subtree's child is the called tree, one object for all its callers.

    ``unknown`` says so if nothing defines the node or subtree; its model is then made from its use.
    ``registered`` is true if the registry has its class.
    """

    element: Element
    model: NodeModel
    settings: dict[str, str]
    unknown: str = ""
    registered: bool = False
    children: list[Outline] = field(default_factory=list, repr=False)
    size: int = 1  # nodes from here down, with subtrees expanded
    characters: int = 0  # in their settings
    height: int = 1

    @property
    def name(self) -> str:
        return self.element.attributes.get("name", "").strip() or self.model.node_id


class Resolver:
    """Makes the outlines of one document's trees. Its work grows with the text, not with the expansion."""

    def __init__(
        self, document: Document, registry: Registry, problems: Problems, allow_unknown: bool
    ) -> None:
        self.trees: Mapping[str, Definition] = registry.trees | document.trees
        self.called: set[str] = set()
        self._document = document
        self._registry = registry
        self._problems = problems
        self._allow_unknown = allow_unknown
        self._outlines: dict[str, Outline | None] = {}
        self._calling: list[str] = []

    def tree(self, tree_id: str, depth: int = 1) -> Outline | None:
        """The outline of a tree's root node, or None if the tree is empty."""
        if tree_id not in self._outlines:
            self._calling.append(tree_id)
            self._outlines[tree_id] = None
            for element in self.trees[tree_id].element.children:
                self._outlines[tree_id] = self._node(element, depth)
            self._calling.pop()
        return self._outlines[tree_id]

    def spare_trees(self) -> None:
        """Check the trees that have not been asked for. They never run, so their nodes may be unknown."""
        self._allow_unknown = True
        for tree_id in self.trees:
            self.tree(tree_id)

    def _node(self, element: Element, depth: int) -> Outline:
        outline = self._resolved(element)
        if depth <= MAX_DEPTH and outline.model.kind is not Kind.SUBTREE:
            for child in element.children:
                outline.children.append(self._node(child, depth + 1))
        elif depth <= MAX_DEPTH and not outline.unknown and not self._closes_cycle(outline):
            called = self.tree(outline.model.node_id, depth + 1)
            outline.children += [called] if called else []
        outline.size += sum(child.size for child in outline.children)
        outline.characters = sum(map(len, outline.settings.values()))
        outline.characters += sum(child.characters for child in outline.children)
        outline.height += max((child.height for child in outline.children), default=0)
        if depth + outline.height - 1 > MAX_DEPTH:
            self._problems.error(
                f"with its subtrees, this is nested deeper than the limit of {MAX_DEPTH}", element
            )
            outline.children, outline.height = [], 0  # reported once, not again at every ancestor
        return outline

    def _resolved(self, element: Element) -> Outline:
        refuse_text(element, self._problems)
        kind = _KINDS.get(element.tag)
        node_id = element.attributes.get("ID", "").strip() if kind else element.tag
        not_ports = ("name", *filter(is_editor_note, element.attributes), *(["ID"] if kind else []))
        settings = {name: value for name, value in element.attributes.items() if name not in not_ports}
        if not node_id:
            unknown = f"<{element.tag}> needs an ID"
            self._problems.error(unknown, element)
            return Outline(element, _guessed(element.tag, kind, element, settings), settings, unknown)
        resolve = self._subtree if kind is Kind.SUBTREE else self._plain_node
        return resolve(element, node_id, settings)

    def _plain_node(self, element: Element, node_id: str, settings: dict[str, str]) -> Outline:
        node_id = self._registry.present_id(node_id)
        kind, cls = _KINDS.get(element.tag), self._registry.classes.get(node_id)
        declared = self._document.declarations.get(node_id)
        if cls and cls.gives_way and declared and declared.ports.keys() - cls.model().ports.keys():
            cls = None  # the file means a node of its own
        declared = cls.model() if cls else declared
        model = declared or _guessed(node_id, kind, element, settings)
        unknown = "" if declared else f"unknown node '{node_id}'; {self._advice(node_id)}"
        if unknown:
            tolerated = self._allow_unknown and node_id not in _FORMAT_3
            self._problems.error(unknown, element, tolerated=tolerated)
        elif kind is not None and CHILD_COUNTS[kind] != CHILD_COUNTS[model.kind]:
            self._problems.error(f"{node_id} is of the kind {model.kind}, not {kind}", element)
        self._report((cls or model).faults(settings, len(element.children)), element)
        return Outline(element, model, settings, unknown, registered=cls is not None)

    def _subtree(self, element: Element, tree_id: str, settings: dict[str, str]) -> Outline:
        self.called.add(tree_id)
        definition = self.trees.get(tree_id)
        unknown = "" if definition else f"unknown tree '{tree_id}'"
        if unknown:
            unknown += f"; {choices(tree_id, self.trees)}" if self._problems.are_few else ""
            self._problems.error(unknown, element, tolerated=self._allow_unknown)
        declared = definition.declared if definition else self._document.subtree_declarations.get(tree_id)
        model = (
            declared if declared and declared.ports else _guessed(tree_id, Kind.SUBTREE, element, settings)
        )
        ports, rest = dict(model.ports), dict(settings)
        try:
            if AUTOREMAP.convert(rest.pop(AUTOREMAP.name, False)):
                ports = {
                    name: replace(port, default=None) if port.required else port
                    for name, port in ports.items()
                }
        except ValueError as error:
            self._problems.error(f"{AUTOREMAP.name} of {tree_id}: {error}", element)
        self._report(replace(model, ports=ports).faults(rest, len(element.children)), element)
        return Outline(element, model, settings, unknown)

    def _closes_cycle(self, call: Outline) -> bool:
        tree_id = call.model.node_id
        if tree_id in self._calling:
            cycle = " -> ".join([*self._calling[self._calling.index(tree_id) :], tree_id])
            self._problems.error(f"the subtrees form a cycle: {cycle}", call.element)
        return tree_id in self._calling

    def _advice(self, node_id: str) -> str:
        if node_id in _FORMAT_3:
            return f"it belongs to format 3, and format 4 has {_FORMAT_3[node_id]}"
        if node_id in self.trees:
            return f'a tree is called with <SubTree ID="{node_id}"/>'
        if self._problems.are_few:
            valid = [*self._registry.classes, *self._document.declarations, "SubTree"]
            names = {name.lower(): name for name in valid}
            if nearest := difflib.get_close_matches(node_id.lower(), names, n=1):
                return f"did you mean '{names[nearest[0]]}'?"
        return (
            "if it is your own, load it with --plugin FILE.py or install its package; "
            "if it is another program's, declare it in a TreeNodesModel"
        )

    def _report(self, faults: Iterable[str], element: Element) -> None:
        for fault in faults:
            self._problems.error(fault, element)


def _guessed(node_id: str, kind: Kind | None, element: Element, settings: Mapping[str, str]) -> NodeModel:
    """A model that fits the element as it stands: each attribute is a port that may be read and written."""
    kind = kind or (Kind.ACTION, Kind.DECORATOR, Kind.CONTROL)[min(len(element.children), 2)]
    ports = {name: InOut(name, object, None) for name in settings if not name.startswith("_")}
    return NodeModel(node_id, kind, ports, CHILD_COUNTS[kind])
