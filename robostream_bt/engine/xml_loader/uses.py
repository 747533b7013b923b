"""Finds each read and write of a key in a tree: by ports, within text, and in scripts."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from dataclasses import dataclass

from robostream_bt.engine.blackboard import Blackboard
from robostream_bt.engine.builtin.subtree import subtree_blackboard
from robostream_bt.engine.model import POSTCONDITIONS, PRECONDITIONS
from robostream_bt.engine.ports import Input, Port, key_in
from robostream_bt.engine.script import Program, ScriptError, parse_script
from robostream_bt.engine.status import Kind
from robostream_bt.engine.templates import KEY
from robostream_bt.engine.xml_loader.outline import Outline

_WATCHERS = ("WasEntryUpdated", "SkipUnlessUpdated", "WaitValueUpdate")
_WITHIN_TEXT = Input("the text", str)  # stands for the port of a key that is filled into text

Trail = tuple[Outline, ...]  # from the root down to a node
Slot = tuple[int, str]  # a blackboard's identity, and a key that it stores


@dataclass(frozen=True)
class Use:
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


def gather_uses(trail: Trail, blackboard: Blackboard, uses: list[Use]) -> None:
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
        gather_uses((*trail, child), inner, uses)
    uses += _condition_uses(trail, blackboard, POSTCONDITIONS)


def _port_uses(trail: Trail, blackboard: Blackboard) -> Iterator[Use]:
    node = trail[-1]
    for port, setting in node.model.with_defaults(node.settings):
        key = key_in(setting, port.name)
        if key and node.model.node_id not in _WATCHERS:
            # An optional in-out port may be what first fills its key.
            if port.reads and not (port.writes and port.default is None):
                yield Use(trail, blackboard, key, False, port)
            if port.writes:
                yield Use(trail, blackboard, key, True, port)
            if node.model.fills(port):
                yield from _given_text_uses(trail, blackboard, key)
        elif node.model.fills(port) and isinstance(setting, str):
            yield from _text_uses(trail, blackboard, setting)
        elif port.type is Program and isinstance(setting, str):
            yield from _script_uses(trail, blackboard, setting)
        elif (node.model.node_id, port.name) == ("SetBlackboard", "output_key"):
            yield Use(trail, blackboard, setting, True)


def _text_uses(trail: Trail, blackboard: Blackboard, text: str) -> Iterator[Use]:
    for key in KEY.findall(text):
        yield Use(trail, blackboard, key, False, _WITHIN_TEXT)
        yield from _given_text_uses(trail, blackboard, key)


def _given_text_uses(trail: Trail, blackboard: Blackboard, key: str) -> Iterator[Use]:
    """The keys within a literal that a subtree was called with are the caller's."""
    if (caller := blackboard.giver(key)) is not None and isinstance(text := blackboard[key], str):
        yield from _text_uses(to_giver(trail, blackboard.locate(key)[1]), caller, text)


def to_giver(trail: Trail, name: str) -> Trail:
    """The trail down to the call that gives a subtree the literal ``name``; all of it if none does."""
    for depth, node in reversed(list(enumerate(trail, 1))):
        if (
            node.model.kind is Kind.SUBTREE
            and name in node.settings
            and not key_in(node.settings[name], name)
        ):
            return trail[:depth]
    return trail


def _condition_uses(trail: Trail, blackboard: Blackboard, names: Collection[str]) -> Iterator[Use]:
    for name in names:
        if name in trail[-1].settings:
            yield from _script_uses(trail, blackboard, trail[-1].settings[name])


def _script_uses(trail: Trail, blackboard: Blackboard, source: str) -> Iterator[Use]:
    try:
        accesses = parse_script(source).accesses
    except ScriptError:
        return  # it has been reported
    for access in accesses:
        yield Use(trail, blackboard, access.key, access.writes)
