"""Ticks a tree with scripted leaves and a simulated clock, so that nothing real is touched."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, repeat
from pathlib import Path
from typing import Any

import pydantic

from robostream_bt.engine import builtin
from robostream_bt.engine.kinds import Action
from robostream_bt.engine.model import CONDITIONS
from robostream_bt.engine.node import Node
from robostream_bt.engine.ports import key_in
from robostream_bt.engine.registry import Registry
from robostream_bt.engine.status import IDLE, RUNNING, Kind, Status
from robostream_bt.engine.tree import Tree
from robostream_bt.engine.values import shown
from robostream_bt.engine.xml_loader.loader import build, read_main
from robostream_bt.engine.xml_loader.outline import Outline
from robostream_bt.engine.xml_loader.problems import Problems
from robostream_bt.errors import InputError, choices
from robostream_bt.files import Document, Schema, read_document, read_text

MAX_TICKS = 10_000
PERIOD = 0.01  # simulated seconds from one tick to the next


@dataclass(frozen=True)
class DryRun:
    """``trace`` has ``name:STATUS`` for each tick of a scripted leaf, and ``name:HALTED`` for each halt."""

    status: Status
    trace: list[str]
    ticks: int
    unused: list[str]  # names among the leaves that fit no node


class _LeavesFile(Schema):
    model_config = pydantic.ConfigDict(extra="allow")

    @pydantic.model_validator(mode="before")
    @classmethod
    def _known_keys(cls, data: Any) -> Any:
        return {str(name): script for name, script in data.items()}  # names are kept as they are spelled


@dataclass(frozen=True)
class Leaves:
    """For each leaf's name, the statuses that it returns: one a tick, the last repeating."""

    scripts: Mapping[str, Sequence[Status]]
    source: Document[_LeavesFile] | None = None

    def error(self, name: str, cause: str) -> InputError:
        return self.source.error(cause, name) if self.source else InputError(cause)


def read_leaves(path: str | Path) -> Leaves:
    """Read a JSON or YAML object from names to a status or a list of them."""
    if ":" not in (text := read_text(path)) and "".join(text.split()) != "{}":
        example = '{"grasp": ["RUNNING", "SUCCESS"]}'
        raise InputError(
            f"expected an object from each leaf's name to its statuses, as in {example}", path, 1
        )
    document = read_document(path, _LeavesFile)
    valid = [status.name for status in Status if status is not IDLE]
    scripts = {}
    for name, script in (document.content.model_extra or {}).items():
        words = script if isinstance(script, list) else [script]
        if not words:
            raise document.error(f"'{name}' needs at least one status", name)
        for index, word in enumerate(words):
            if not isinstance(word, str) or word.strip().upper() not in valid:
                cause = f"{shown(word)} is no status for '{name}'; {choices(str(word).upper(), valid)}"
                raise document.error(cause, name, index)
        scripts[name] = [Status[word.strip().upper()] for word in words]
    return Leaves(scripts, document)


def dry_run(
    path: str | Path,
    registry: Registry,
    leaves: Leaves,
    *,
    main: str | None = None,
    blackboard: Mapping[str, Any] | None = None,
    max_ticks: int = MAX_TICKS,
    period: float = PERIOD,
) -> DryRun:
    """Tick a file's tree until it is done, or give RUNNING after ``max_ticks``.

    A leaf or subtree whose name or ID is in ``leaves`` is scripted. Of the other leaves, only the
    built-in ones may run.
    """
    problems = Problems()
    checked = read_main(Path(path), registry, problems, main, allow_unknown=True)
    cast = _Cast(leaves, registry, problems)
    root = build(checked, registry, problems, cast.stand_in)
    ticks, status = 0, RUNNING
    tree = Tree(root, clock=lambda: ticks * period, blackboard=blackboard)
    while status is RUNNING and ticks < max_ticks:
        status = tree.tick()
        ticks += 1
    return DryRun(status, cast.trace, ticks, cast.unused())


def _conditions(outline: Outline) -> dict[str, Any]:
    return {name: value for name, value in outline.settings.items() if name in CONDITIONS}


class _ScriptedLeaf(Action):
    def __init__(self, outline: Outline, script: Iterator[Status], trace: list[str]) -> None:
        super().__init__(name=outline.name, **_conditions(outline))
        self._is_condition = outline.model.kind is Kind.CONDITION
        self._script = script
        self._trace = trace

    def on_tick(self) -> Status:
        return self.on_start() if self._is_condition else super().on_tick()

    def on_start(self) -> Status:
        status = next(self._script)
        self._trace.append(f"{self.name}:{status}")
        return status

    def on_running(self) -> Status:
        return self.on_start()

    def on_halted(self) -> None:
        self._trace.append(f"{self.name}:HALTED")


class _RunOnce(builtin.Sequence):
    """Stands in for a parent that needs a robot. Its outputs are empty or zero."""

    def __init__(self, outline: Outline, children: list[Node]) -> None:
        super().__init__(*children, name=outline.name, **_conditions(outline))
        self._outputs = {
            key: port.type() if port.type in (str, int, float, bool) else None
            for name, port in outline.model.ports.items()
            if port.writes and (key := key_in(outline.settings.get(name), name))
        }

    def on_tick(self) -> Status:
        if self.state is not RUNNING:
            self.blackboard.update(self._outputs)
        return super().on_tick()


class _Cast:
    """Hands out the scripted leaves. Leaves of one name draw on one script."""

    def __init__(self, leaves: Leaves, registry: Registry, problems: Problems) -> None:
        self.trace: list[str] = []
        self._leaves = leaves
        self._registry = registry
        self._problems = problems
        self._scripts = {name: chain(script, repeat(script[-1])) for name, script in leaves.scripts.items()}
        self._names: set[str] = set()

    def stand_in(self, outline: Outline, build_child: Callable[[Outline], Node | None]) -> Node | None:
        model = outline.model
        if model.kind in (Kind.CONTROL, Kind.DECORATOR):
            if not self._registry.classes.get(model.node_id, Node).needs_services:
                return None
            children = [child for child in map(build_child, outline.children) if child is not None]
            return _RunOnce(outline, children) if len(children) == len(outline.children) else None
        self._names |= {outline.name, model.node_id}
        key = outline.name if outline.name in self._scripts else model.node_id
        if key in self._scripts:
            if model.kind is Kind.CONDITION and RUNNING in self._leaves.scripts[key]:
                self._problems.add(
                    self._leaves.error(key, f"'{key}' is a condition, which cannot be RUNNING")
                )
            return _ScriptedLeaf(outline, self._scripts[key], self.trace)
        if outline.children or self._registry.is_builtin(model.node_id):
            return None
        cause = (
            f"the leaf '{outline.name}' has no script of what it returns; "
            f"""give --leaves a JSON file with {{"{outline.name}": ["SUCCESS"]}}"""
        )
        self._problems.error(f"{cause} ({outline.unknown})" if outline.unknown else cause, outline.element)
        return _ScriptedLeaf(outline, iter(()), self.trace)

    def unused(self) -> list[str]:
        return [name for name in self._scripts if name not in self._names]
