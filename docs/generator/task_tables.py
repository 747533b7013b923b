"""Tables of what a task is made of: nodes, skills and relations."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from markup import codes, sentence, table

from robostream_bt.cli.options import node_registry
from robostream_bt.engine import list_nodes
from robostream_bt.nodes.composition import STEPS
from robostream_bt.nodes.composition.steps import node_id_of
from robostream_bt.relations import Predicate
from robostream_bt.relations.builtin import BUILT_IN
from robostream_skills import SKILLS

#: Most ports take this, so the pages say it once.
_AN_OBJECT = "an object's name or id"


def nodes() -> str:
    """By group, as ``robostream nodes --all`` has them."""
    registry, sections = node_registry(None), []
    listed = sorted(list_nodes(registry), key=lambda node: node["id"])
    for group in registry.groups():
        members = [node for node in listed if node["group"] == group.title]
        if group is STEPS:
            body = f"{codes(node['id'] for node in members)}. These are [the skills](skills.md)."
        elif group.internal:
            body = f"{codes(node['id'] for node in members)}. `robostream nodes ID` describes each."
        else:
            body = _node_table(members)
        if members:
            sections.append(f"## {group.title}\n\n{body}")
    return "\n\n".join(sections)


def skills() -> str:
    listed = {node["id"]: node for node in list_nodes(node_registry(None))}
    rows = []
    for skill in SKILLS:
        node = listed[node_id_of(skill.name)]
        rows.append(
            (f"`{skill.name}`<br>`{node['id']}`", skill.summary, "<br>".join(map(_port, node["ports"])))
        )
    return table(("Skill and node", "What it does", "Arguments"), rows)


def relations() -> str:
    def of(predicates: Iterable[Predicate]) -> str:
        return table(
            ("Relation", "Meaning"), [(f"`{each.form}`", sentence(each.meaning)) for each in predicates]
        )

    return "\n\n".join(
        (
            "## Relations that a goal can ask for",
            of(each for each in BUILT_IN.values() if each.goal),
            "## Relations that can only be tested",
            of(each for each in BUILT_IN.values() if not each.goal),
        )
    )


def _node_table(members: list[dict[str, Any]]) -> str:
    """A port that several nodes declare alike is explained at the first."""
    rows, explained = [], set()
    for node in members:
        ports = []
        for port in node["ports"]:
            ports.append(_port(port, explain=(port["name"], port["description"]) not in explained))
            explained.add((port["name"], port["description"]))
        rows.append((f"`{node['id']}`", sentence(node["description"]), "<br>".join(ports)))
    return table(("Node", "What it does", "Ports"), rows)


def _port(port: dict[str, Any], explain: bool = True) -> str:
    name = f"`{port['name']}={port['default']}`" if port["default"] else f"`{port['name']}`"
    name = f"→{name}" if port["direction"] == "output" else f"**{name}**" if port["required"] else name
    meaning = port["description"] if explain and port["description"] != _AN_OBJECT else ""
    return f"{name}: {meaning}" if meaning else name
