"""Follows the keys through a tree: each must be written before it is read, in a type that fits."""

from __future__ import annotations

import difflib
from collections.abc import Collection, Mapping
from typing import Any

from robostream_bt.engine import builtin
from robostream_bt.engine.blackboard import Blackboard
from robostream_bt.engine.model import PRECONDITIONS
from robostream_bt.engine.ports import Port
from robostream_bt.engine.status import Kind
from robostream_bt.engine.values import CONVERTERS
from robostream_bt.engine.xml_loader.outline import Outline
from robostream_bt.engine.xml_loader.problems import Problems
from robostream_bt.engine.xml_loader.uses import Slot, Trail, Use, gather_uses, to_giver
from robostream_bt.errors import choices

_SEQUENCES = ("Sequence", "AsyncSequence", "SequenceWithMemory", "ReactiveSequence")
# Built-in nodes that may tick an earlier child after a later one. Any other node may be one that does.
_REVISITING = ("Reactive", "Parallel", "Repeat", "Retry", "Keep", "Loop", "Recovery", "While", "Switch")


def check_dataflow(
    root: Outline, given: Collection[str], values: Mapping[str, Any], strict: bool, problems: Problems
) -> None:
    """Unless ``strict``, a key that is read before it is written is only a warning.

    ``values`` are those of the ``given`` keys that are known. Each must be read, by ports that it suits.
    """
    main = Blackboard(values)
    uses: list[Use] = []
    gather_uses((root,), main, uses)
    writes: dict[Slot, list[Use]] = {}
    for use in uses:
        if use.writes:
            writes.setdefault(use.slot, []).append(use)
    used = {name for board, name in (use.slot for use in uses) if board == id(main)}
    for key in values.keys() - used:
        problems.error(f"'{key}' is given, but the tree does not use it; {choices(key, used)}", root.element)
    written = {(id(main), key) for key in given if key not in values}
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


def _check_type(read: Use, writers: list[Use], problems: Problems) -> None:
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


def _check_literal(read: Use, problems: Problems) -> None:
    """A value given to a subtree must suit the port that reads it. The fault is the caller's."""
    if read.port is None:
        return
    try:
        read.port.convert(read.blackboard[read.key])
    except ValueError as error:
        name = read.slot[1]
        giver = to_giver(read.trail, name)[-1]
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


def _can_do_without(read: Use) -> bool:
    """Whether a node's author made the port optional. Of a node that is only declared, this is not known."""
    node = read.trail[-1]
    return read.port is not None and read.port.default is None and node.registered and not _is_builtin(node)


def _is_builtin(node: Outline) -> bool:
    return node.model.node_id in builtin.__all__


def _unwritten(read: Use, writers: list[Use], written_keys: list[str]) -> str:
    start = f"{read.trail[-1].model.node_id} reads {{{read.key}}}"
    if writers:
        return f"{start} before anything writes it; the first to do so is {_place(writers[0], read)}"
    if read.key in written_keys:
        return (
            f'{start}, which only another tree writes; pass it to the SubTree as {read.key}="{{{read.key}}}"'
        )
    nearest = difflib.get_close_matches(read.key, written_keys, n=1)
    return f"{start}, which nothing writes" + (f"; did you mean '{nearest[0]}'?" if nearest else "")


def _place(use: Use, seen_from: Use) -> str:
    node = use.trail[-1]
    same_file = node.element.file == seen_from.trail[-1].element.file
    return f"{node.model.node_id} at {'line ' if same_file else f'{node.element.file}:'}{node.element.line}"
