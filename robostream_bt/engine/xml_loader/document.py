"""Reads a tree file and those it includes into tree definitions and node declarations."""

from __future__ import annotations

import difflib
import os
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from pathlib import Path

from robostream_bt.engine.limits import MAX_INCLUDE_DEPTH
from robostream_bt.engine.model import AUTOREMAP, CHILD_COUNTS, CONDITIONS, NodeModel
from robostream_bt.engine.status import Kind
from robostream_bt.engine.values import shown
from robostream_bt.engine.xml_loader.declarations import read_declarations
from robostream_bt.engine.xml_loader.elements import Element, read_elements
from robostream_bt.engine.xml_loader.problems import Problems
from robostream_bt.errors import InputError, choices

# Notes that Groot2 and BehaviorTree.CPP leave on an element. They have no effect on a run.
_OUR_ATTRIBUTES = (*CONDITIONS, AUTOREMAP.name)

_SECTIONS = ("BehaviorTree", "TreeNodesModel", "include")


@dataclass(frozen=True)
class Definition:
    """A <BehaviorTree>. ``declared`` is its <SubTree> entry in a TreeNodesModel, if it has one."""

    tree_id: str
    element: Element
    declared: NodeModel | None = None

    @property
    def model(self) -> NodeModel:
        model = self.declared or NodeModel(self.tree_id, Kind.SUBTREE, {}, CHILD_COUNTS[Kind.SUBTREE])
        return replace(
            model, description=model.description or self.element.attributes.get("_description", "")
        )


@dataclass
class Document:
    """All that a file and its includes hold. ``root`` is None if the file could not be read."""

    root: Element | None = None
    files: list[Path] = field(default_factory=list)
    trees: dict[str, Definition] = field(default_factory=dict)
    declarations: dict[str, NodeModel] = field(default_factory=dict)
    subtree_declarations: dict[str, NodeModel] = field(default_factory=dict)

    @property
    def main(self) -> str | None:
        """The tree that the file names as its main one, or else its only one."""
        if self.root is None:
            return None
        own = [tree_id for tree_id, tree in self.trees.items() if tree.element.file == self.root.file]
        candidates = own or list(self.trees)
        named = self.root.attributes.get("main_tree_to_execute", "").strip()
        return named or (candidates[0] if len(candidates) == 1 else None)


def read_document(path: Path, problems: Problems) -> Document:
    reader = _Reader(problems)
    document = reader.document
    document.root = reader.read(path, including=())
    for tree_id, definition in document.trees.items():
        document.trees[tree_id] = replace(definition, declared=document.subtree_declarations.get(tree_id))
    return document


def refuse_text(element: Element, problems: Problems) -> None:
    if text := element.text.strip():
        problems.error(f"stray text {shown(text)} in <{element.tag}>; a comment is <!-- ... -->", element)


class _Reader:
    def __init__(self, problems: Problems) -> None:
        self.document = Document()
        self._problems = problems
        self._seen: set[Path] = set()

    def read(self, path: Path, including: tuple[Path, ...]) -> Element | None:
        try:
            root = read_elements(path)
        except InputError as error:
            self._problems.add(error)
            return None
        if root.tag != "root":
            self._problems.error(f'the outermost tag must be <root BTCPP_format="4">, not <{root.tag}>', root)
            return None
        self.document.files.append(path)
        self._seen.add(path.resolve())
        self._check_root(root)
        for section in root.children:
            if section.tag == "BehaviorTree":
                self._define(section)
            elif section.tag == "TreeNodesModel":
                self._declare(section)
            elif section.tag == "include":
                self._include(section, (*including, path.resolve()))
            else:
                cause = f"<{section.tag}> cannot stand in <root>; {choices(section.tag, _SECTIONS)}"
                self._problems.error(cause, section)
        return root

    def _check_root(self, root: Element) -> None:
        self._check_attributes(root, ("BTCPP_format", "main_tree_to_execute", "project_name"))
        version = root.attributes.get("BTCPP_format")
        if version is None:
            self._problems.warning('<root> lacks BTCPP_format="4"; it is read as format 4', root)
        elif version.strip() != "4":
            self._problems.error(f"BTCPP_format {shown(version)} is not supported; only format 4 is", root)

    def _define(self, element: Element) -> None:
        self._check_attributes(element, ("ID",))
        trees = self.document.trees
        tree_id = element.attributes.get("ID", "").strip() or f"BehaviorTree_{len(trees)}"
        if len(element.children) != 1:
            cause = f"the tree '{tree_id}' takes exactly 1 child, but has {len(element.children)}"
            self._problems.error(cause + ("; put them in a Sequence" if element.children else ""), element)
        earlier = trees.setdefault(tree_id, Definition(tree_id, element)).element
        if earlier is not element:
            self._problems.error(
                f"the tree '{tree_id}' is already defined at {earlier.file}:{earlier.line}", element
            )

    def _declare(self, section: Element) -> None:
        document = self.document
        for model in read_declarations(section, self._problems):
            known = document.subtree_declarations if model.kind is Kind.SUBTREE else document.declarations
            earlier = known.get(model.node_id, model)
            known[model.node_id] = replace(model, ports={**earlier.ports, **model.ports})

    def _include(self, element: Element, including: tuple[Path, ...]) -> None:
        self._check_attributes(element, ("path", "ros_pkg"))
        try:
            path = _included_path(element)
        except (ValueError, OSError) as error:
            self._problems.error(str(error), element)
            return
        if path.resolve() in including:
            cycle = [*including[including.index(path.resolve()) :], path]
            self._problems.error(
                f"the includes form a cycle: {' -> '.join(file.name for file in cycle)}", element
            )
        elif len(including) > MAX_INCLUDE_DEPTH:
            self._problems.error(f"includes are nested deeper than the limit of {MAX_INCLUDE_DEPTH}", element)
        elif path.resolve() not in self._seen:
            self.read(path, including)

    def _check_attributes(self, element: Element, valid: Collection[str]) -> None:
        refuse_text(element, self._problems)
        for name in element.attributes:
            if name not in valid and not is_editor_note(name) and not name.startswith(("xmlns", "xsi:")):
                self._problems.error(
                    f"<{element.tag}> has no attribute '{name}'; {choices(name, valid)}", element
                )


def is_editor_note(attribute: str) -> bool:
    """Whether it is an editor's own, such as ``_collapsed``. One that is nearly ours is a misspelling."""
    ours = [name.lower() for name in _OUR_ATTRIBUTES]
    return attribute.startswith("_") and not difflib.get_close_matches(attribute.lower(), ours, cutoff=0.7)


def _included_path(element: Element) -> Path:
    """The file of an <include>: beside the including file, or in a ROS package's share directory."""
    name = element.attributes.get("path", "").strip().replace("\\", "/")
    if not name or element.children:
        raise ValueError('an include is written <include path="file.xml"/>')
    folder = element.file.parent
    if (package := element.attributes.get("ros_pkg")) and not Path(name).is_absolute():
        prefixes = filter(None, os.environ.get("AMENT_PREFIX_PATH", "").split(os.pathsep))
        shares = [share for prefix in prefixes if (share := Path(prefix, "share", package)).is_dir()]
        if not shares:
            raise ValueError(f"the ROS package '{package}' is not on AMENT_PREFIX_PATH; source its workspace")
        folder = shares[0]
    if not (folder / name).is_file():
        raise ValueError(f"the included file {folder / name} does not exist")
    return folder / name
