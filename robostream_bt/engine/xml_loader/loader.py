"""Checks a tree file, and builds its nodes."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from robostream_bt.engine.builtin import SubTree
from robostream_bt.engine.builtin.subtree import subtree_blackboard
from robostream_bt.engine.limits import MAX_CHARACTERS, MAX_NODES
from robostream_bt.engine.model import NodeModel
from robostream_bt.engine.node import Node
from robostream_bt.engine.registry import Registry
from robostream_bt.engine.status import Kind
from robostream_bt.engine.xml_loader.dataflow import check_dataflow
from robostream_bt.engine.xml_loader.document import Document, read_document
from robostream_bt.engine.xml_loader.outline import Outline, Resolver
from robostream_bt.engine.xml_loader.problems import Problem, Problems
from robostream_bt.errors import InputError, choices

StandIn = Callable[[Outline, Callable[[Outline], Node | None]], Node | None]


class MainTree(NamedTuple):
    model: NodeModel
    root: Outline


def load_tree(
    path: str | Path, registry: Registry, main: str | None = None, *, given: Collection[str] | None = None
) -> Node:
    """The root node of a file's main tree, or of the tree ``main``. Raises InvalidTree with every error.

    Pass the keys that the blackboard will start with as ``given`` to have any other key refused that
    is read before it is written. If it is a mapping, its values must also be used, and suit their ports.
    """
    problems = Problems()
    return build(read_main(Path(path), registry, problems, main, given=given), registry, problems)


def runnable_trees(path: str | Path) -> dict[str, str]:
    """The ID and description of a file's main tree, or of all its trees if it has no main one."""
    document = read_document(Path(path), Problems())
    return {
        tree_id: tree.model.description
        for tree_id, tree in document.trees.items()
        if document.main in (None, tree_id)
    }


def tree_files(path: str | Path) -> list[Path]:
    """The file, and those that it includes."""
    return read_document(Path(path), Problems()).files


def check_tree(
    path: str | Path,
    registry: Registry,
    *,
    models: Iterable[str | Path] = (),
    allow_unknown: bool = False,
    given: Collection[str] = (),
) -> list[Problem]:
    """Every problem of every tree in a file and its includes, by file and line.

    ``models`` are files that declare foreign nodes. With them, or with ``allow_unknown``, the tree is
    another program's, which may fill the blackboard: a key that is read unwritten is only a warning.
    """
    problems = Problems()
    document = read_document(Path(path), problems)
    foreign = [read_document(Path(file), problems) for file in models]
    for declaring in foreign:
        document.declarations = declaring.declarations | document.declarations
        document.subtree_declarations = declaring.subtree_declarations | document.subtree_declarations
    if document.root and not (document.trees or document.declarations or document.subtree_declarations):
        problems.error("the file has no <BehaviorTree>", document.root)
    resolver = Resolver(document, registry, problems, allow_unknown)
    strict = not (allow_unknown or foreign)
    _check(document, resolver, document.main, {*given, *registry.given_keys}, {}, strict, problems)
    return problems.in_order()


def read_main(
    path: Path,
    registry: Registry,
    problems: Problems,
    main: str | None = None,
    *,
    allow_unknown: bool = False,
    given: Collection[str] | None = None,
) -> MainTree:
    """The one tree that is to run, checked. Raises InvalidTree with every error."""
    document = read_document(path, problems)
    resolver = Resolver(document, registry, problems, allow_unknown)
    main = main or document.main
    if main is None and document.root and document.trees:
        fix = f"set main_tree_to_execute, or choose one of {', '.join(document.trees)} with --main"
        problems.error(f"the file has {len(document.trees)} trees and no main one; {fix}", document.root)
    elif main is None and document.root:
        problems.error("the file has no <BehaviorTree>", document.root)
    keys = {*(given or ()), *registry.given_keys}
    values = given if isinstance(given, Mapping) else {}
    _check(document, resolver, main, keys, values, given is not None, problems)
    if given is not None and (definition := resolver.trees.get(str(main))):
        for name, port in definition.model.ports.items():
            if port.required and name not in keys:
                cause = f"'{main}' needs a value for its port '{name}'; give --set {name}=VALUE"
                problems.error(cause, definition.element)
    problems.raise_errors()
    outline = resolver.tree(str(main))
    assert outline is not None, "an empty or missing tree is among the errors"
    return MainTree(resolver.trees[str(main)].model, outline)


def build(tree: MainTree, registry: Registry, problems: Problems, stand_in: StandIn | None = None) -> Node:
    """The nodes of a checked tree. ``stand_in`` may build a node of its own for any part."""

    def built(part: Outline) -> Node | None:
        if stand_in and (replacement := stand_in(part, built)):
            return replacement
        children = list(map(built, part.children))
        node_id, cls = part.model.node_id, registry.classes.get(part.model.node_id)
        nodes = [child for child in children if child is not None]
        if part.model.kind is Kind.SUBTREE and not part.unknown:
            if not nodes:
                return None
            call = SubTree(nodes[0], part.model, name=part.name, **part.settings)
            call.origin = part.element.file, part.element.line
            return call
        try:
            if cls is None or part.unknown:
                raise InputError(
                    part.unknown or f"nothing implements '{node_id}'; load its code with --plugin FILE.py"
                )
            if len(nodes) == len(children):
                node = cls(*nodes, name=part.name, **part.settings)
                node.origin = part.element.file, part.element.line
                return node
        except InputError as error:
            problems.error(error.cause, part.element)
        except Exception as error:  # a user's constructor can raise anything
            problems.error(f"{node_id} could not be built: {type(error).__name__}: {error}", part.element)
        return None

    root = built(tree.root)
    problems.raise_errors()
    assert root is not None, "a node that was not built is among the errors"
    root.blackboard.update(subtree_blackboard(root.blackboard, {}, tree.model))  # its ports' defaults
    return root


def _check(
    document: Document,
    resolver: Resolver,
    main: str | None,
    given: set[str],
    values: Mapping[str, Any],
    strict: bool,
    problems: Problems,
) -> None:
    """Resolve every tree, then follow the keys through the main one, or through each that none calls."""
    if document.root is None:
        return
    for tree_id in [main] if main and main in resolver.trees else document.trees:
        resolver.tree(tree_id)
    resolver.spare_trees()
    if main is not None and main not in resolver.trees:
        problems.error(f"there is no tree '{main}' to run; {choices(main, document.trees)}", document.root)
        return
    entries = [main] if main else [tree_id for tree_id in document.trees if tree_id not in resolver.called]
    nodes = characters = 0
    for tree_id in entries:
        definition, outline = resolver.trees[tree_id], resolver.tree(tree_id)
        if outline is None:
            continue
        nodes, characters = nodes + outline.size, characters + outline.characters
        if nodes > MAX_NODES or characters > MAX_CHARACTERS:
            limit = f"{MAX_NODES:,} nodes" if nodes > MAX_NODES else f"{MAX_CHARACTERS:,} characters"
            cause = f"with its subtrees expanded, '{tree_id}' goes past the limit of {limit}"
            problems.error(cause, definition.element)
            return
        inputs = {name for name, port in definition.model.ports.items() if port.reads}
        # One of several trees may be written to be called from elsewhere, with its keys filled.
        check_dataflow(outline, given | inputs, values, strict and len(entries) == 1, problems)
