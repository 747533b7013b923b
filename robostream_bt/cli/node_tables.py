"""The tables that ``robostream nodes`` prints."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

from rich.console import Console
from rich.table import Table
from rich.text import Text

from robostream_bt.engine import NodeGroup
from robostream_bt.errors import InputError, suggestion

#: A node as ``engine.list_nodes`` gives it.
Listed = dict[str, Any]


def named_node(nodes: Sequence[Listed], node_id: str) -> Listed:
    """Raises InputError."""
    known = {node["id"]: node for node in nodes}
    if node_id not in known:
        raise InputError(
            f"unknown node '{node_id}'; {suggestion(node_id, known)}'robostream nodes' lists them"
        )
    return known[node_id]


def print_groups(nodes: Sequence[Listed], groups: Iterable[NodeGroup]) -> None:
    console, shown = Console(highlight=False), 0
    for group in groups:
        members = sorted(
            (node for node in nodes if node["group"] == group.title), key=lambda node: node["id"]
        )
        if not members:
            continue
        table = Table(box=None, show_header=False, padding=(0, 0, 0, 2))
        table.add_column(style="cyan", no_wrap=True)
        table.add_column(overflow="fold")
        for node in members:
            table.add_row(Text(node["id"]), _summary(node))
        console.print(Text(group.title, "bold"), table, "")
        shown += len(members)
    print("A port in [brackets] is optional. 'robostream nodes ID' explains a node's ports.")
    if shown < len(nodes):
        print(f"--all adds the {len(nodes) - shown} parts of the executive's own loop.")


def print_ports(node: Listed) -> None:
    print(f"{node['id']} ({node['kind']}): {node['description']}")
    table = Table(box=None, pad_edge=False)
    for heading in ("Port", "Direction", "Type", "Default", "Meaning"):
        table.add_column(heading, no_wrap=heading == "Port", overflow="fold")
    for port in node["ports"]:
        default = "required" if port["required"] else port["default"] or ""
        table.add_row(
            *map(Text, (port["name"], port["direction"], port["type"], default, port["description"]))
        )
    if node["ports"]:
        Console().print(table)


def _summary(node: Listed) -> Text:
    ports = [port["name"] if port["required"] else f"[{port['name']}]" for port in node["ports"]]
    lines = [Text(node["description"]), Text(f"Ports: {' '.join(ports)}" if ports else "", "dim")]
    return Text("\n").join(filter(None, lines))
