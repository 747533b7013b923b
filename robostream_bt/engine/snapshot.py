"""A tree's progress as JSON data, and the way back."""

from __future__ import annotations

import copy
import hashlib
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from robostream_bt.engine.adapter import Adapter
from robostream_bt.engine.blackboard import Blackboard
from robostream_bt.engine.node import Node
from robostream_bt.engine.status import IDLE, RUNNING, Status
from robostream_bt.errors import InputError

FORMAT = 1

Codec = Callable[[Any], Any] | None


def take(nodes: Sequence[Node], encode: Codec) -> dict[str, Any]:
    progress = {}
    for node in nodes:
        if (data := node.save()) or node.state is not IDLE:
            progress[node.path] = {"state": node.state.name, "data": data}
    boards: dict[str, dict[str, Any]] = {}
    unsaved = []
    for blackboard in blackboards(nodes):
        entries = boards[blackboard.scope] = {}
        for key, value in blackboard.items():
            try:
                entries[key] = {"revision": blackboard.revisions[key], **_stored(value, encode)}
            except TypeError:
                unsaved.append({"scope": blackboard.scope, "key": key})
    return {
        "format": FORMAT,
        "structure": _fingerprint(nodes),
        "nodes": progress,
        "blackboards": boards,
        "unsaved": unsaved,
    }


def apply(nodes: Sequence[Node], saved: Mapping[str, Any], decode: Codec) -> None:
    if any(node.state is RUNNING for node in nodes):
        raise InputError("a running tree cannot be restored; halt it first")
    if saved.get("format") != FORMAT:
        raise InputError(f"the saved tree state has format {saved.get('format')!r}, not {FORMAT}")
    if saved.get("structure") != _fingerprint(nodes):
        raise InputError("the state was saved from a tree with other nodes than this one has")
    try:
        for blackboard in blackboards(nodes):
            unsaved = [entry["key"] for entry in saved["unsaved"] if entry["scope"] == blackboard.scope]
            _fill(blackboard, saved["blackboards"][blackboard.scope], unsaved, decode)
        _resume(nodes[0], saved["nodes"], may_run=True)
    except (KeyError, TypeError, AttributeError) as error:
        raise InputError(f"the saved tree state is damaged: {error!r}") from error


def _resume(node: Node, progress: Mapping[str, Any], may_run: bool) -> None:
    entry = progress.get(node.path, {"state": IDLE.name, "data": {}})
    state = Status[entry["state"]]
    if isinstance(node, Adapter) or (not node.children and not entry["data"]):
        may_run = False  # its work ended with the old process
    if state is not RUNNING or may_run:
        if entry["data"]:
            node.restore(entry["data"])
        node.set_state(state)
    for child in () if node.restarts_children else node.children:
        _resume(child, progress, may_run)


def _fill(blackboard: Blackboard, entries: Mapping[str, Any], unsaved: list[str], decode: Codec) -> None:
    """A key that could not be saved keeps the value that the new tree was given, if it was given one."""
    blackboard.entries = {key: value for key, value in blackboard.items() if key in unsaved}
    for key, entry in entries.items():
        if "value" in entry:
            blackboard.entries[key] = copy.deepcopy(entry["value"])
        elif decode is not None:
            blackboard.entries[key] = decode(entry["encoded"])
        else:
            raise InputError(f"the key '{key}' was saved through 'encode', so restoring needs 'decode'")
        blackboard.revisions[key] = entry["revision"]


def blackboards(nodes: Sequence[Node]) -> Iterator[Blackboard]:
    """The main blackboard, and that of each SubTree or Macro."""
    yield nodes[0].blackboard
    for node in nodes:
        if node.children and node.children[0].blackboard is not node.blackboard:
            yield node.children[0].blackboard


def _stored(value: Any, encode: Codec) -> dict[str, Any]:
    if is_json(value):
        return {"value": copy.deepcopy(value)}
    if encode is None:
        raise TypeError(f"{type(value).__name__} is no JSON data")
    return {"encoded": encode(value)}


def is_json(value: Any) -> bool:
    """Whether JSON gives ``value`` back as it is. A tuple, for one, would come back as a list."""
    if type(value) is list:
        return all(map(is_json, value))
    if type(value) is dict:
        return all(type(key) is str and is_json(item) for key, item in value.items())
    return math.isfinite(value) if isinstance(value, float) else type(value) in (str, int, bool, type(None))


def _fingerprint(nodes: Sequence[Node]) -> str:
    return hashlib.sha256(repr([(node.path, node.node_id) for node in nodes]).encode()).hexdigest()[:16]
