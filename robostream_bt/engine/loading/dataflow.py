"""Follows the keys through a tree: each must be written before it is read, in a type that fits."""

from __future__ import annotations

import difflib
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Any

from robostream_bt.engine import builtin
from robostream_bt.engine.blackboard import Blackboard
from robostream_bt.engine.builtin.subtree import subtree_blackboard
from robostream_bt.engine.loading.outline import Outline
from robostream_bt.engine.loading.problems import Problems
from robostream_bt.engine.model import POSTCONDITIONS, PRECONDITIONS
from robostream_bt.engine.ports import Input, Port, key_in
from robostream_bt.engine.script import Program, ScriptError, parse_script
from robostream_bt.engine.status import Kind
from robostream_bt.engine.templates import KEY
from robostream_bt.engine.values import CONVERTERS

_SEQUENCES = ("Sequence", "AsyncSequence", "SequenceWithMemory", "ReactiveSequence")
_WATCHERS = ("WasEntryUpdated", "SkipUnlessUpdated", "WaitValueUpdate")
# Built-in nodes that may tick an earlier child after a later one. Any other node may be one that does.
_REVISITING = ("Reactive", "Parallel", "Repeat", "Retry", "Keep", "Loop", "Recovery", "While", "Switch")
_WITHIN_TEXT = Input("the text", str)  # stands for the port of a key that is filled into text

Trail = tuple[Outline, ...]  # from the root down to a node
Slot = tuple[int, str]  # a blackboard's identity, and a key that it stores


@dataclass(frozen=True)
class _Use:
    """One read or write of a key, through a port or (with no port) by a script."""

    trail: Trail
    blackboard: Blackboard
    key: str
    writes: bool
    port: Port | None = None

    @property
    def slot(self) -> Slot:
        board, name = self.blackboard.locate(self.key)
        return id(board), name


def check_dataflow(root: Outline, given: Collection[str], strict: bool, problems: Problems) -> None:
    """Unless ``strict``, a key that is read before it is written is only a warning."""
    main = Blackboard()
    uses: list[_Use] = []
    _gather((root,), main, uses)
    writes: dict[Slot, list[_Use]] = {}
    for use in uses:
        if use.writes:
            writes.setdefault(use.slot, []).append(use)
    written = {(id(main), key) for key in given}
    for use in uses:
        writers = writes.get(use.slot, [])
        if use.writes:
            written.add(use.slot)
        elif use.slot in written:
            _check_type(use, writers, problems)
        elif use.key in use.blackboard:
            _check_literal(use, problems)
        else:
            optional = _can_do_without(use)
            if optional and writers:
                continue
            in_time = any(_may_come_first(writer.trail, use.trail) for writer in writers[:1])
            message = _unwritten(use, writers, [name for _, name in writes] if problems.are_few else [])
            problems.error(message, use.trail[-1].element, tolerated=optional or in_time or not strict)
            written.add(use.slot)  # once for each key is enough


def _gather(trail: Trail, blackboard: Blackboard, uses: list[_Use]) -> None:
    """Add the uses of keys from ``trail[-1]`` down, in the order of a first run."""
    node, inner = trail[-1], blackboard
    uses += _condition_uses(trail, blackboard, PRECONDITIONS)
    if node.model.kind is Kind.SUBTREE and not node.unknown:
        try:
            inner = subtree_blackboard(blackboard, node.settings, node.model)
        except ValueError:
            return  # a bad literal, which has been reported
    else:
        uses += sorted(_port_uses(trail, blackboard), key=lambda use: use.writes and use.port is not None)
    for child in node.children:
        _gather((*trail, child), inner, uses)
    uses += _condition_uses(trail, blackboard, POSTCONDITIONS)


def _port_uses(trail: Trail, blackboard: Blackboard) -> Iterator[_Use]:
    node = trail[-1]
    for port, setting in node.model.with_defaults(node.settings):
        key = key_in(setting, port.name)
        if key and node.model.node_id not in _WATCHERS:
            # An optional in-out port may be what first fills its key.
            if port.reads and not (port.writes and port.default is None):
                yield _Use(trail, blackboard, key, False, port)
            if port.writes:
                yield _Use(trail, blackboard, key, True, port)
            if node.model.fills(port):
                yield from _given_text_uses(trail, blackboard, key)
        elif node.model.fills(port) and isinstance(setting, str):
            yield from _text_uses(trail, blackboard, setting)
        elif port.type is Program and isinstance(setting, str):
            yield from _script_uses(trail, blackboard, setting)
        elif (node.model.node_id, port.name) == ("SetBlackboard", "output_key"):
            yield _Use(trail, blackboard, setting, True)


def _text_uses(trail: Trail, blackboard: Blackboard, text: str) -> Iterator[_Use]:
    for key in KEY.findall(text):
        yield _Use(trail, blackboard, key, False, _WITHIN_TEXT)
        yield from _given_text_uses(trail, blackboard, key)


def _given_text_uses(trail: Trail, blackboard: Blackboard, key: str) -> Iterator[_Use]:
    """The keys within a literal that a subtree was called with are the caller's."""
    if (caller := blackboard.giver(key)) is not None and isinstance(text := blackboard[key], str):
        yield from _text_uses(_to_giver(trail, blackboard.locate(key)[1]), caller, text)


def _to_giver(trail: Trail, name: str) -> Trail:
    """The trail down to the call that gives a subtree the literal ``name``; all of it if none does."""
    for depth, node in reversed(list(enumerate(trail, 1))):
        if (
            node.model.kind is Kind.SUBTREE
            and name in node.settings
            and not key_in(node.settings[name], name)
        ):
            return trail[:depth]
    return trail


def _condition_uses(trail: Trail, blackboard: Blackboard, names: Collection[str]) -> Iterator[_Use]:
    for name in names:
        if name in trail[-1].settings:
            yield from _script_uses(trail, blackboard, trail[-1].settings[name])


def _script_uses(trail: Trail, blackboard: Blackboard, source: str) -> Iterator[_Use]:
    try:
        accesses = parse_script(source).accesses
    except ScriptError:
        return  # it has been reported
    for access in accesses:
        yield _Use(trail, blackboard, access.key, access.writes)


def _check_type(read: _Use, writers: list[_Use], problems: Problems) -> None:
    if read.port is None or not writers:
        return
    if not any(writer.port is None or _fits(writer.port.type, read.port) for writer in writers):
        node, source = read.trail[-1], writers[0]
        assert source.port is not None
        wanted = f"{read.port.name} of {node.model.node_id} takes {read.port.type_name}"
        found = f"{_place(source, read)} writes {source.port.type_name} to {{{read.key}}}"
        problems.error(f"{wanted}, but {found}", node.element)


def _fits(written: Any, port: Port) -> bool:
    if object in (written, port.type) or not (isinstance(written, type) and isinstance(port.type, type)):
        return True
    if written in CONVERTERS:
        return port.type in CONVERTERS or port.parse is not None or hasattr(port.type, "__members__")
    try:
        return (
            issubclass(written, port.type)
            or issubclass(port.type, written)
            or (port.type is str and hasattr(written, "__members__"))
        )
    except TypeError:  # a protocol, which cannot be tested
        return True


def _check_literal(read: _Use, problems: Problems) -> None:
    """A value given to a subtree must suit the port that reads it. The fault is the caller's."""
    if read.port is None:
        return
    try:
        read.port.convert(read.blackboard[read.key])
    except ValueError as error:
        name = read.slot[1]
        giver = _to_giver(read.trail, name)[-1]
        problems.error(f"{name} of {giver.model.node_id}: {error}", giver.element)


def _may_come_first(write: Trail, read: Trail) -> bool:
    """Whether a write that stands after a read can still happen before it, in a loop or in parallel."""
    pairs = enumerate(zip(write, read, strict=False))
    shared = next((depth for depth, (one, other) in pairs if one is not other), min(len(write), len(read)))
    revisited = any(
        not _is_builtin(node) or node.model.node_id.startswith(_REVISITING)
        for node in read[: min(shared, len(read) - 1)]
        if node.model.kind is not Kind.SUBTREE
    )
    guarded = any(name in node.settings for node in read[shared:] for name in PRECONDITIONS)
    branched = any(node.model.node_id not in _SEQUENCES for node in read[shared - 1 : -1])
    return revisited and (guarded or branched)


def _can_do_without(read: _Use) -> bool:
    """Whether a node's author made the port optional. Of a node that is only declared, this is not known."""
    node = read.trail[-1]
    return read.port is not None and read.port.default is None and node.registered and not _is_builtin(node)


def _is_builtin(node: Outline) -> bool:
    return node.model.node_id in builtin.__all__


def _unwritten(read: _Use, writers: list[_Use], written_keys: list[str]) -> str:
    start = f"{read.trail[-1].model.node_id} reads {{{read.key}}}"
    if writers:
        return f"{start} before anything writes it; the first to do so is {_place(writers[0], read)}"
    if read.key in written_keys:
        return (
            f'{start}, which only another tree writes; pass it to the SubTree as {read.key}="{{{read.key}}}"'
        )
    nearest = difflib.get_close_matches(read.key, written_keys, n=1)
    return f"{start}, which nothing writes" + (f"; did you mean '{nearest[0]}'?" if nearest else "")


def _place(use: _Use, seen_from: _Use) -> str:
    node = use.trail[-1]
    same_file = node.element.file == seen_from.trail[-1].element.file
    return f"{node.model.node_id} at {'line ' if same_file else f'{node.element.file}:'}{node.element.line}"
