"""The headings under which nodes are listed."""

from __future__ import annotations

from dataclasses import dataclass

from robostream_bt.engine.status import Kind


@dataclass(frozen=True)
class NodeGroup:
    """Nodes that do one job. ``internal`` ones are parts of the program, which a task seldom names."""

    title: str
    internal: bool = False


OWN = NodeGroup("Your own")

_BUILT_IN = {
    Kind.CONTROL: NodeGroup("Order and choose among children (controls)"),
    Kind.DECORATOR: NodeGroup("Repeat, limit or guard a child (decorators)"),
}
_BUILT_IN_LEAVES = NodeGroup("Use the blackboard, sleep, or give a fixed result")

BUILT_IN_GROUPS = (*_BUILT_IN.values(), _BUILT_IN_LEAVES)


def built_in_group(kind: Kind) -> NodeGroup:
    return _BUILT_IN.get(kind, _BUILT_IN_LEAVES)
